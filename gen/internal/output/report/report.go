// Package report prints the outcome of a run, a file a format.
package report

import (
	"math"
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/driver"
)

// Run is what a report is made from.
type Run struct {
	*driver.Report
	// Version is docproof's own.
	Version string
	// Repository is the absolute folder that paths start from in the formats that a code host reads.
	Repository string
	// Verbose lists what was left unchecked.
	Verbose bool
	// All prints every finding in full. Otherwise the warnings of a file for whose absolute path Advisory is true are counted.
	All      bool
	Advisory func(string) bool
	// Advice, if set, ends the text format with what to do about the errors.
	Advice *Advice
	// Colour adds terminal colours to the text format.
	Colour bool
	// Updated lists the files that the command rewrote, as findings name them.
	Updated []string
	// Baseline and Since are set if the report was narrowed by one.
	Baseline *baseline.Effect
	Since    *since.Narrowing
}

// hosted names a file as a code host does.
func (r Run) hosted(absolute string) string {
	if path, err := filepath.Rel(r.Repository, absolute); err == nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(absolute)
}

func (r Run) stale() []baseline.Entry {
	if r.Baseline == nil {
		return nil
	}
	return r.Baseline.Stale
}

// Format names a way to print a run.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	GitHub   Format = "github"
	SARIF    Format = "sarif"
	JUnit    Format = "junit"
	Markdown Format = "markdown"
)

// Formats lists the formats' names.
var Formats = []string{string(Text), string(JSON), string(GitHub), string(SARIF), string(JUnit), string(Markdown)}

// Render prints a run.
func (f Format) Render(run Run) ([]byte, error) {
	switch f {
	case JSON:
		return renderJSON(run)
	case GitHub:
		return renderGitHub(run), nil
	case SARIF:
		return renderSARIF(run)
	case JUnit:
		return renderJUnit(run)
	case Markdown:
		return MarkdownWithin(run, math.MaxInt), nil
	default:
		return renderText(run), nil
	}
}
