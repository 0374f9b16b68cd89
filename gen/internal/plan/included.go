package plan

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
)

// IncludedFile collects the findings that a page's check makes in a file that it includes.
type IncludedFile struct {
	Path        string
	Source      []byte
	Diagnostics []diag.Diagnostic
}

// findingsIn returns the page's one collection for a file.
func (p *Page) findingsIn(file *inclusion.File) *IncludedFile {
	at := slices.IndexFunc(p.Included, func(known *IncludedFile) bool { return known.Path == file.Path })
	if at < 0 {
		at = len(p.Included)
		p.Included = append(p.Included, &IncludedFile{Path: file.Path, Source: file.Source})
	}
	return p.Included[at]
}

// reportShown reports a diagnostic about a text that includes have made, in the file where the fault was written.
func (p *Page) reportShown(text *inclusion.Text, diagnostic diag.Diagnostic) {
	file, moved := text.Move(diagnostic)
	if file.Path == "" {
		p.Report(moved)
		return
	}
	included := p.findingsIn(file)
	included.Diagnostics = append(included.Diagnostics, moved)
}
