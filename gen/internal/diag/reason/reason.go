// Package reason is the table of reasons for which something is unchecked, or verified only in part. Parsers give
// reasons as checks do, so the table stands below both. The manual's page "Why is this unchecked?" explains each.
package reason

import (
	"fmt"
	"maps"
	"slices"
)

// Code names a kind of reason. Reports and records hold it, so it does not change.
type Code string

// Reason is a code with its arguments filled in. The zero value is no reason.
type Reason struct {
	Code Code
	// Text is for the page's author.
	Text string
	// LeftOut is set where more can be said to readers than the code does: see WhatIsLeftOut.
	LeftOut string `json:",omitempty"`
}

// IsZero reports whether there is no reason.
func (r Reason) IsZero() bool { return r.Code == "" }

func (r Reason) String() string { return r.Text }

// wording is a code's text for authors, as a format, and its clause for readers.
type wording struct{ format, forReaders string }

var table = map[Code]wording{}

func define(name, format, forReaders string) Code {
	code := Code(name)
	if table[code] != (wording{}) {
		panic("two reasons have the code " + name)
	}
	table[code] = wording{format, forReaders}
	return code
}

// With makes a reason of the arguments that the code's format takes.
func (c Code) With(args ...any) Reason {
	return Reason{Code: c, Text: fmt.Sprintf(table[c].format, args...)}
}

// Codes lists the whole table, in order.
func Codes() []Code { return slices.Sorted(maps.Keys(table)) }
