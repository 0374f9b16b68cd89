package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/card"
)

// position says where a mark's HTML goes.
type position string

const (
	inPlace     position = "replace"
	belowBlock  position = "below"
	afterInline position = "inline"
)

// exportedMark is a result, or the status of a block.
type exportedMark struct {
	ID string `json:"id"`
	// Start and End are the byte offsets of the table, block, code span or sentence that it is about. For pasted output,
	// Start is where the first output of the block begins.
	Start    int          `json:"start"`
	End      int          `json:"end"`
	Position position     `json:"position"`
	Status   check.Status `json:"status"`
	// Reason is in the author's words, and Summary is what the mark tells readers.
	Reason   string            `json:"reason,omitempty"`
	Summary  string            `json:"summary,omitempty"`
	Code     reason.Code       `json:"code,omitempty"`
	Versions engine.Versions   `json:"versions"`
	Verb     string            `json:"verb,omitempty"`
	Title    string            `json:"title,omitempty"`
	Settings []string          `json:"settings,omitempty"`
	Notes    []note            `json:"notes,omitempty"`
	Header   []string          `json:"header,omitempty"`
	Rows     [][]string        `json:"rows,omitempty"`
	Inputs   []card.InputGroup `json:"inputs,omitempty"`
	Why      []*explain.Node   `json:"why,omitempty"`
	// Files are the paths in the export of the download, of those that it names, and of the example to edit.
	Files []string `json:"files,omitempty"`
	// HTML holds shortcodes until Hugo has run.
	HTML string `json:"html"`
}

// marks lists a rendered page's marks by their ends. Of those that end together, a block's own comes first.
func (p *sitePage) marks() []exportedMark {
	marks := []exportedMark{}
	messages := func(span diag.Span) (shortcodes string) {
		for _, found := range p.findingsIn(span) {
			shortcodes += findingShortcode(slices.Index(p.findings, found))
		}
		return shortcodes
	}
	for i, block := range p.blockResults {
		if !slices.ContainsFunc(p.results, func(result check.Result) bool { return result.Verb != "" && result.Span == block.Span }) {
			marks = append(marks, exportedMark{
				ID: blockID(i), Start: block.Span.Start, End: block.Span.End, Position: belowBlock, Status: block.Status, Reason: block.Why(), Code: block.Reason.Code,
				Summary: p.blocks[i].Reason, Versions: block.Versions, HTML: fmt.Sprintf("{{< manifest %d />}}", i) + messages(block.Span),
			})
		}
	}
	for i, result := range p.results {
		shown := p.cards[i]
		made := exportedMark{
			ID: shown.ID, Start: result.Span.Start, End: result.Span.End, Position: belowBlock, Status: result.Status, Reason: result.Reason.Text, Code: result.Reason.Code,
			Summary: shown.Reason, Versions: result.Versions, Verb: result.Verb, Title: shown.Title, Settings: shown.Settings, Notes: shown.Notes,
			Header: result.Actual.Header, Rows: result.Actual.Rows, Inputs: shown.Inputs, Why: shown.Why,
		}
		for _, file := range shown.files {
			made.Files = append(made.Files, ownFolder+"examples/"+file.Name)
		}
		if shown.Example != "" {
			made.Files = append(made.Files, strings.TrimPrefix(shown.Example, exportBase))
		}
		opening, closing := shortcode("result", i)
		_, inner, isFramed := strings.Cut(p.body, opening)
		inner, _, _ = strings.Cut(inner, closing)
		switch {
		case result.Inline:
			made.Position, made.HTML = afterInline, fmt.Sprintf("{{< value %d />}}", i)
		case result.Verb == "":
			made.HTML = fmt.Sprintf("{{< result %d />}}", i)
		case result.Verb == outputVerb:
			made.HTML = fmt.Sprintf("{{< output %d />}}", i) + messages(result.Span)
			if len(result.Parts) > 0 {
				made.Start = result.Parts[0].Span.Start // the commands above it are input
			}
		// Only the other generator knows where a table's links lead, and how it draws code.
		case isFramed && strings.HasPrefix(inner, `<div class="table"`) && !strings.Contains(inner, "<a ") && !strings.Contains(inner, "<img ") && !strings.Contains(inner, "{{< value"):
			made.Position, made.HTML = inPlace, opening+inner+closing
		default:
			made.HTML = fmt.Sprintf("{{< result %d />}}", i) + messages(result.Span)
		}
		marks = append(marks, made)
	}
	slices.SortStableFunc(marks, func(a, b exportedMark) int { return a.End - b.End })
	return marks
}
