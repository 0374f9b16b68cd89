package table

import (
	"bytes"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// A stated row has one edit, whichever findings carry it, so that any set of fixes can be applied together.

// render writes a whole new table.
func (d *Diff) render() string {
	lines := []string{joinCells(headers(d.Columns)), "|" + strings.Join(delimiters(d.Columns), "|") + "|"}
	for _, row := range d.Rows {
		lines = append(lines, joinCells(freshCells(row, d.Columns)))
	}
	return strings.Join(lines, "\n")
}

func joinCells(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func headers(columns []Column) (cells []string) {
	for _, c := range columns {
		cells = append(cells, page.CellOfText(c.Name))
	}
	return cells
}

func delimiters(columns []Column) (cells []string) {
	for _, c := range columns {
		if cells = append(cells, "---"); c.Place || c.Numeric {
			cells[len(cells)-1] += ":"
		}
	}
	return cells
}

func freshCells(row Row, columns []Column) []string {
	var cells []string
	for _, c := range columns {
		cells = append(cells, row.Cells[c].markdown(""))
	}
	return cells
}

// widening returns the edits that add the missing columns to every line.
func (d *Diff) widening() []diag.Edit {
	added := d.Columns[d.stated:]
	if len(added) == 0 {
		return nil
	}
	edits := []diag.Edit{
		d.splice(&d.table.Header, nil, headers(added), " "),
		d.splice(&d.table.Delimiter, nil, delimiters(added), padding(d.table.Delimiter)),
	}
	for _, row := range d.Rows {
		if row.Stated != nil {
			edits = append(edits, d.rewriting(row))
		}
	}
	return edits
}

func padding(row page.Row) string {
	if row.Opened && row.Cells[0].Span.Start == row.Span.Start+1 {
		return ""
	}
	return " "
}

// rewriting fixes a row's wrong cells, and adds those that it lacks.
func (d *Diff) rewriting(row Row) diag.Edit {
	var changed []diag.Edit
	for i, stated := range row.Stated.Cells {
		if c := d.Columns[i]; d.isWrong(row, c) {
			text, _ := row.Cells[c].corrected(stated, c)
			// An empty cell's one space becomes its left padding.
			if stated.Markdown == "" && bytes.HasPrefix(d.Page.Source[stated.Span.Start-1:], []byte(" |")) {
				text += " "
			}
			changed = append(changed, diag.Edit{Span: stated.Span, Text: text})
		}
	}
	return d.splice(row.Stated, changed, freshCells(row, d.Columns[len(row.Stated.Cells):]), " ")
}

func (d *Diff) splice(row *page.Row, changed []diag.Edit, added []string, pad string) diag.Edit {
	for i := range changed {
		changed[i].Start -= row.Span.Start
		changed[i].End -= row.Span.Start
	}
	text := string(diag.Apply(d.Page.Source[row.Span.Start:row.Span.End], changed))
	for _, cell := range added {
		if row.Closed {
			text += pad + cell + pad + "|"
		} else {
			text += pad + "|" + pad + cell
		}
	}
	// With no pipe before it, a dash or a number with a dot would start a list.
	if !row.Opened && row != &d.table.Delimiter && strings.HasPrefix(text, "- ") {
		text = "| " + text
	}
	return diag.Edit{Span: row.Span, Text: text}
}

// insertions put each missing row after the stated one that comes before it.
func (d *Diff) insertions() []diag.Edit {
	var edits []diag.Edit
	after, lineBreak := d.table.Delimiter.Span.End, d.Page.LineBreak(d.table.Delimiter.Span.Start)
	for _, row := range d.Rows {
		if row.Stated != nil {
			after = row.Stated.Span.End
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].Start != after {
			edits = append(edits, diag.Edit{Span: diag.Span{Start: after, End: after}})
		}
		edits[len(edits)-1].Text += lineBreak + joinCells(freshCells(row, d.Columns))
	}
	return edits
}

// removal deletes a row with the line break before it.
func (d *Diff) removal(row *page.Row) diag.Edit {
	start := d.table.Delimiter.Span.End
	for _, earlier := range d.table.Rows {
		if earlier.Span.End < row.Span.Start {
			start = earlier.Span.End
		}
	}
	return diag.Edit{Span: diag.Span{Start: start, End: row.Span.End}}
}
