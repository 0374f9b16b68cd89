package verbs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// compareInline compares the directive's code span with its value in each outcome.
func (c *claim) compareInline(about string, outcomes []table.Cell, help string) {
	// For numbers, longer first and then later first is larger first.
	slices.SortFunc(outcomes, func(a, b table.Cell) int {
		return cmp.Or(cmp.Compare(len(b.Text), len(a.Text)), cmp.Compare(b.Text, a.Text))
	})
	outcomes = slices.CompactFunc(outcomes, func(a, b table.Cell) bool { return a.Text == b.Text })
	truth, code := outcomes[0], c.Directive.Code
	for _, other := range outcomes[1:] {
		truth = table.Cell{Text: truth.Text + " or " + other.Text, Code: true}
	}
	stated, write := code.Text, page.CodeSpan
	if code.InTable {
		stated, write = code.CellText(), page.CellOfCode
	}
	if c.Actual = oneCell(truth.Text); truth.Holds(stated) {
		return
	}
	found := diag.Diagnostic{
		Rule: diag.Diverged, Span: code.Span, Stated: stated, Actual: truth.Text, Help: help,
		Message: fmt.Sprintf("%s is %s, not %s", about, table.Quoted(truth.Text), table.Quoted(stated)),
	}
	if truth.MayReplace(stated) {
		found.Fix = &diag.Fix{Kind: diag.FixProse, Edits: []diag.Edit{{Span: code.Span, Text: write(truth.Text)}}}
	} else {
		found.Help = joinHelp(help, rewrite.LeftAlone("value", rewrite.WouldDrop(stated)))
	}
	if len(outcomes) > 1 {
		found.Message += "; it is a tie"
	} else if truth.Text == table.None {
		found.Message = fmt.Sprintf("%s is absent, not %s", about, table.Quoted(stated))
	}
	c.Report(found)
}

// joinHelp makes one help of those that there are.
func joinHelp(helps ...string) string {
	return strings.Join(slices.DeleteFunc(helps, func(help string) bool { return help == "" }), "; ")
}
