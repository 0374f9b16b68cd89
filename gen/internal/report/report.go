// Package report prints the outcome of a run, a file a format.
package report

import (
	"github.com/docproof/docproof/gen/internal/verify"
)

// Run is what a report is made from.
type Run struct {
	*verify.Report
	// Version is docproof's own.
	Version string
	// Repository is the absolute folder that paths start from in the formats that a code host reads.
	Repository string
	// Verbose lists what was left unchecked.
	Verbose bool
	// Colour adds terminal colours to the text format.
	Colour bool
	// Updated lists the files that `update` rewrote, as findings name them.
	Updated []string
}

// Format names a way to print a run.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// Formats lists the formats' names.
var Formats = []string{string(Text), string(JSON)}

// Render prints a run.
func (f Format) Render(run Run) ([]byte, error) {
	switch f {
	case JSON:
		return renderJSON(run)
	default:
		return renderText(run), nil
	}
}
