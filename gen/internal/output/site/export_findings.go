package site

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// exportedFinding is an error or a warning about text that has no mark which could hold it.
type exportedFinding struct {
	ID string `json:"id"`
	// Start and End are the byte offsets of the block below which it stands.
	Start    int           `json:"start"`
	End      int           `json:"end"`
	Severity diag.Severity `json:"severity"`
	Rule     diag.Rule     `json:"rule"`
	Message  string        `json:"message"`
	HTML     string        `json:"html"`
}

// blockFor returns the block that holds an offset, or else the next one, or else the last.
func blockFor(blocks []markdown.Block, offset int) markdown.Block {
	at, _ := slices.BinarySearchFunc(blocks, offset, func(block markdown.Block, offset int) int { return block.End - offset })
	return blocks[min(at, len(blocks)-1)]
}

// findingsOutside lists the findings that no mark shows.
func (p *sitePage) findingsOutside(marks []exportedMark, blocks []markdown.Block) (outside []exportedFinding) {
	if len(blocks) == 0 {
		end := len(p.file.Source)
		blocks = []markdown.Block{{Span: diag.Span{Start: end, End: end}}}
	}
	for i, found := range p.findings {
		html := findingShortcode(i)
		if !slices.ContainsFunc(marks, func(mark exportedMark) bool { return strings.Contains(mark.HTML, html) }) {
			block := blockFor(blocks, found.offset)
			outside = append(outside, exportedFinding{found.ID, block.Start, block.End, found.Severity, found.Rule, found.Message, html})
		}
	}
	return outside
}

// quotedFindings has each finding in code repeat its line, since another generator draws the block and marks no line in it.
func (p *sitePage) quotedFindings(blocks []markdown.Block) []shownFinding {
	findings, lines := slices.Clone(p.findings), diag.NewLines(p.file.Source)
	for i, found := range findings {
		if len(blocks) == 0 || found.Missing {
			continue
		}
		block, line := blockFor(blocks, found.offset), lines.Span(found.Line)
		text := strings.TrimLeft(string(p.file.Source[line.Start:line.End]), " \t>")
		if block.IsCode && block.Start < line.Start && line.End < block.End && !slices.Equal(strings.Fields(text), strings.Fields(found.Stated)) {
			findings[i].Quoted = text
		}
	}
	return findings
}
