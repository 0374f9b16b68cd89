// Package include reads the ways in which site generators let a page show another file: where such a reference
// stands, and which part of the file it selects. It opens no file.
package include

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Syntax is one generator's way to include a file.
type Syntax int

// The syntaxes.
const (
	// Shortcode is Hugo's. Each site or theme defines its own.
	Shortcode Syntax = iota
	// Tag is {% include %}, which two plugins of MkDocs have, and Jekyll.
	Tag
	// Snippet is the scissors of MkDocs.
	Snippet
	// MdBook is {{#include}}.
	MdBook
	// RawLoader is an import or a require call in MDX.
	RawLoader
)

// Reference is a place in a text that names a file.
type Reference struct {
	Span   diag.Span
	Syntax Syntax
	// Name is that of the shortcode or the tag.
	Name string
	// Path is as written, without the selection. Language is what the reference calls the text, if anything.
	Path, Language string
	// Selection is "2:10", or the name of a part that comments in the file mark.
	Selection string
	// After and Before are the texts around the part that a tag shows.
	After, Before string
	// Dedent takes away the indentation that all lines share, and Indent is then put before each line but the first.
	Dedent bool
	Indent string
	// IsFrame is set for the scissors around a list of snippets, and for a comment in it. They show nothing.
	IsFrame bool
	// Unknown is the part of the reference that is not understood, if any is.
	Unknown string
}

// IsWhole reports whether the reference shows all of its file.
func (r Reference) IsWhole() bool { return r.Selection+r.After+r.Before == "" }

// Extension is the file's, in lower case and without its dot.
func (r Reference) Extension() string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(r.Path), "."))
}

// ErrEmpty is the error for a selection that matches nothing.
var ErrEmpty = errors.New("has none of the selected lines")

// Select returns the parts of a file's text that the reference shows, in the order in which it shows them.
// Every line of the text ends in a line feed, and hasFinalEnd says whether the last one did in the file.
func (r Reference) Select(text string, hasFinalEnd bool) ([]diag.Span, error) {
	var parts []diag.Span
	switch r.Syntax {
	case Snippet:
		parts = selectSnippet(text, r.Selection, hasFinalEnd)
	case MdBook:
		parts = selectInBook(text, r.Selection)
	default:
		parts = selectBetween(text, r.After, r.Before)
	}
	if len(parts) == 0 && !r.IsWhole() {
		return nil, ErrEmpty
	}
	return parts, nil
}

// MayBeIn is a quick test for a page with a reference.
func MayBeIn(source []byte) bool {
	if bytes.Contains(source, []byte("8<-")) || bytes.Contains(source, []byte("raw-loader")) {
		return true
	}
	const enough = 80
	for _, mark := range [][]byte{[]byte("{{"), []byte("{%")} {
		for _, rest, found := bytes.Cut(source, mark); found; _, rest, found = bytes.Cut(rest, mark) {
			if opening.Match(rest[:min(len(rest), enough)]) {
				return true
			}
		}
	}
	return false
}

var opening = regexp.MustCompile(`^[<%+-]?\s*(?:#?include|read[fF]ile|code_sample|codenew)`)
