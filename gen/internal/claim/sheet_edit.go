package claim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// A stated row has one edit, whichever findings carry it, so that any set of fixes can be applied together.

// render writes a whole new table.
func (s *sheet) render() string {
	lines := []string{joinCells(s.headers(s.columns)), "|" + strings.Join(s.delimiters(s.columns), "|") + "|"}
	for _, row := range s.rows {
		lines = append(lines, joinCells(freshCells(row, s.columns)))
	}
	return strings.Join(lines, "\n")
}

func joinCells(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func (s *sheet) headers(columns []column) []string {
	var cells []string
	for _, c := range columns {
		cells = append(cells, page.CellOfText(c.name))
	}
	return cells
}

func (s *sheet) delimiters(columns []column) []string {
	var cells []string
	for _, c := range columns {
		if c.place || slices.Contains(numericColumns, c) {
			cells = append(cells, "---:")
		} else {
			cells = append(cells, "---")
		}
	}
	return cells
}

var numericColumns = []column{replicasColumn, weightColumn, scoreColumn, totalColumn, podsColumn}

func freshCells(row sheetRow, columns []column) []string {
	var cells []string
	for _, c := range columns {
		cells = append(cells, row.cells[c].markdown(""))
	}
	return cells
}

// widening returns the edits that add the missing columns to every line.
func (s *sheet) widening() []diag.Edit {
	added := s.columns[s.stated:]
	if len(added) == 0 {
		return nil
	}
	edits := []diag.Edit{
		s.splice(&s.table.Header, nil, s.headers(added), " "),
		s.splice(&s.table.Delimiter, nil, s.delimiters(added), padding(s.table.Delimiter)),
	}
	for _, row := range s.rows {
		if row.stated != nil {
			edits = append(edits, s.rewriting(row))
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

// rewriting mends a row's wrong cells, and adds those that it lacks.
func (s *sheet) rewriting(row sheetRow) diag.Edit {
	var changed []diag.Edit
	for i, stated := range row.stated.Cells {
		if c := s.columns[i]; s.isWrong(row, c) {
			text := row.cells[c].markdown(stated.Markdown)
			// An empty cell's one space becomes its left padding.
			if stated.Markdown == "" && bytes.HasPrefix(s.Page.Source[stated.Span.Start-1:], []byte(" |")) {
				text += " "
			}
			changed = append(changed, diag.Edit{Span: stated.Span, Text: text})
		}
	}
	return s.splice(row.stated, changed, freshCells(row, s.columns[len(row.stated.Cells):]), " ")
}

func (s *sheet) splice(row *page.Row, changed []diag.Edit, added []string, pad string) diag.Edit {
	for i := range changed {
		changed[i].Start -= row.Span.Start
		changed[i].End -= row.Span.Start
	}
	text := string(diag.Apply(s.Page.Source[row.Span.Start:row.Span.End], changed))
	for _, cell := range added {
		if row.Closed {
			text += pad + cell + pad + "|"
		} else {
			text += pad + "|" + pad + cell
		}
	}
	// With no pipe before it, a dash or a number with a dot would start a list.
	if !row.Opened && row != &s.table.Delimiter && strings.HasPrefix(text, "- ") {
		text = "| " + text
	}
	return diag.Edit{Span: row.Span, Text: text}
}

// insertions put each missing row after the stated one that comes before it.
func (s *sheet) insertions() []diag.Edit {
	var edits []diag.Edit
	after, lineBreak := s.table.Delimiter.Span.End, s.Page.LineBreak(s.table.Delimiter.Span.Start)
	for _, row := range s.rows {
		if row.stated != nil {
			after = row.stated.Span.End
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].Start != after {
			edits = append(edits, diag.Edit{Span: diag.Span{Start: after, End: after}})
		}
		edits[len(edits)-1].Text += lineBreak + joinCells(freshCells(row, s.columns))
	}
	return edits
}

// removal deletes a row with the line break before it.
func (s *sheet) removal(row *page.Row) diag.Edit {
	start := s.table.Delimiter.Span.End
	for _, earlier := range s.table.Rows {
		if earlier.Span.End < row.Span.Start {
			start = earlier.Span.End
		}
	}
	return diag.Edit{Span: diag.Span{Start: start, End: row.Span.End}}
}
