package main

import (
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// choice is the value of --format: one of the formats that a command has.
type choice struct {
	format *report.Format
	names  []string
}

func (c choice) Set(name string) error {
	if !slices.Contains(c.names, name) {
		return errors.New(spelling.Hint(name, c.names))
	}
	*c.format = report.Format(name)
	return nil
}

func (c choice) String() string { return string(*c.format) }

func (c choice) Type() string { return "FORMAT" }
