package translation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// results pairs the directives that state a table or a value, in order.
func (c *comparison) results() {
	stating := func(p Page) []*page.Directive {
		return slices.DeleteFunc(slices.Clone(p.Directives), func(d *page.Directive) bool { return d.Table == nil && d.Code == nil })
	}
	ours, theirs := stating(c.translated), stating(c.source)
	if !slices.EqualFunc(ours, theirs, func(a, b *page.Directive) bool { return a.Verb == b.Verb }) {
		c.report(diag.Span{}, "claims", "the translation does not claim the same results as %s: it has %d tables and values under directives, and that has %d",
			c.source.Name, len(ours), len(theirs))
		return
	}
	for i, own := range ours {
		switch other := theirs[i]; {
		case own.Table != nil && other.Table != nil:
			c.tables(own.Table, other.Table)
		case own.Code != nil && other.Code != nil && own.Code.Text != other.Code.Text:
			c.report(own.Code.Span, "value", "the value is %q, and %s has %q", own.Code.Text, c.where(other.Code.Span), other.Code.Text)
		}
	}
}

// counts matches a cell that no language words differently.
var counts = regexp.MustCompile(`^\d+( or \d+)*$`)

// tables reports the first cell that differs, of those that hold counts or code.
func (c *comparison) tables(own, other *page.Table) {
	if len(own.Rows) != len(other.Rows) {
		c.report(own.Header.Span, "rows", "the table has %d rows, and the one at %s has %d", len(own.Rows), c.where(other.Span), len(other.Rows))
		return
	}
	for i, row := range other.Rows {
		for j, cell := range row.Cells[:min(len(row.Cells), len(other.Header.Cells))] {
			// A column that keeps its header may have moved.
			at := slices.IndexFunc(own.Header.Cells, func(header page.Cell) bool { return header.Text == other.Header.Cells[j].Text })
			if at < 0 {
				at = j
			}
			if at >= len(own.Rows[i].Cells) || !counts.MatchString(cell.Text) && !strings.HasPrefix(cell.Markdown, "`") {
				continue
			}
			if mine := own.Rows[i].Cells[at]; mine.Text != cell.Text && !isTranslated(mine.Text) {
				c.report(mine.Span, "cell", "the cell is %q, and %s has %q", mine.Text, c.where(cell.Span), cell.Text)
				return
			}
		}
	}
}
