package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

func (d *Diff) isWrong(row Row, c Column) bool {
	return c != Authors && !row.Cells[c].holdsFor(d.Cell(row.Stated, c))
}

// Compare reports every difference between the page and the truth, each with the edits that fix it.
func (d *Diff) Compare() {
	if d.table == nil {
		found := diag.Newf(diag.Directive, d.Directive.Span, "`%s` is not followed by a table", d.Directive.Verb)
		found.Fix = diag.ResultFix(d.Page.InsertAfter(d.Directive, d.render()))
		d.Report(found)
		return
	}
	if kept, found := d.textInTheWay(); found {
		report := d.Report
		defer func() { d.Report = report }()
		d.Report = func(found diag.Diagnostic) {
			line := diag.NewLines(d.Page.Source).Number(kept.Span.Start)
			found.Fix, found.Help = nil, rewrite.LeftAlone("table", fmt.Sprintf("%s from line %d", rewrite.WouldDrop(kept.Markdown), line))
			report(found)
		}
	}
	if rows := d.StatedRows(); len(rows) < len(d.table.Rows) {
		prose := d.table.Rows[len(rows)].Span
		found := diag.Newf(diag.Directive, prose, "this line follows the table with no blank line, so it is shown as a row")
		found.Fix = diag.ResultFix(d.Page.BlankLineBefore(prose.Start))
		d.Report(found)
	}
	widening := d.widening()
	if !slices.ContainsFunc(d.Columns[:d.stated], isResult) {
		d.Report(diag.Diagnostic{Rule: diag.Directive, Span: d.Directive.Span, Message: "the table has no result column, so it claims nothing", Fix: diag.ResultFix(widening...)})
	}
	if len(d.missing) > 0 {
		d.Report(diag.Diagnostic{Rule: diag.Diverged, Span: d.table.Header.Span, Message: strings.Join(d.missing, "; "), Fix: diag.ResultFix(widening...)})
	}
	d.compareMissingRows(widening)
	for _, row := range d.Rows {
		if row.Stated != nil {
			d.compareRow(row, widening)
		}
	}
	for _, row := range d.Surplus {
		d.Report(diag.Diagnostic{
			Rule: diag.Diverged, Span: row.Span, Message: "the directive's `replicas` or `steps` give no such row", Fix: diag.ResultFix(d.removal(row)),
		})
	}
}

// textInTheWay returns a cell whose own text the edits would drop.
func (d *Diff) textInTheWay() (page.Cell, bool) {
	for _, row := range d.Surplus {
		if cell, found := d.OwnText(row); found {
			return cell, true
		}
	}
	for _, row := range d.Rows {
		for i := 0; row.Stated != nil && i < len(row.Stated.Cells); i++ {
			if stated, c := row.Stated.Cells[i], d.Columns[i]; d.isWrong(row, c) {
				if _, ok := row.Cells[c].corrected(stated, c); !ok {
					return stated, true
				}
			}
		}
	}
	return page.Cell{}, false
}

func (d *Diff) compareMissingRows(widening []diag.Edit) {
	var absent, rows []string
	for _, row := range d.Rows {
		if row.Stated == nil {
			absent = append(absent, row.About)
			rows = append(rows, d.inWords(row))
		}
	}
	if len(absent) == 0 {
		return
	}
	const listed = 3
	if len(absent) > listed {
		absent = append(absent[:listed], fmt.Sprintf("%d more", len(absent)-listed))
	}
	found := diag.Newf(diag.Diverged, d.table.Header.Span, "the table lacks a row for %s", strings.Join(absent, ", "))
	found.Actual = strings.Join(rows[:min(len(rows), listed)], "; ")
	if len(d.StatedRows()) == 0 {
		found = diag.Newf(diag.Directive, d.Directive.Span, "the table has no rows, so it claims nothing")
	}
	found.Fix = diag.ResultFix(slices.Concat(widening, d.insertions())...)
	d.Report(found)
}

func (d *Diff) inWords(row Row) string {
	var cells []string
	for _, c := range d.Columns {
		if c != Authors {
			cells = append(cells, c.Name+": "+row.Cells[c].Text)
		}
	}
	return strings.Join(cells, ", ")
}

func (d *Diff) compareRow(row Row, widening []diag.Edit) {
	var (
		wrong          []Column
		stated, actual []string
	)
	for _, c := range d.Columns[:d.stated] {
		if d.isWrong(row, c) {
			wrong = append(wrong, c)
			stated = append(stated, c.Name+": "+d.Cell(row.Stated, c).Text)
			actual = append(actual, c.Name+": "+row.Cells[c].Text)
		}
	}
	found := diag.Diagnostic{Rule: diag.Diverged, Span: row.Stated.Span, Fix: diag.ResultFix(d.rewriting(row))}
	switch {
	case row.Untold != "":
		found.Message = fmt.Sprintf("%s: scheduling fails, and the table does not say so: %s", row.About, row.Untold)
		found.Fix = diag.ResultFix(widening...)
	case len(wrong) == 0:
		return
	default:
		first, truth := d.Cell(row.Stated, wrong[0]), row.Cells[wrong[0]]
		found.Span, found.Stated, found.Actual = first.Span, strings.Join(stated, ", "), strings.Join(actual, ", ")
		found.Message = fmt.Sprintf("%s: %s is %s, not %s", row.About, wrong[0].Name, Quoted(truth.Text), Quoted(Value(first)))
		if len(wrong) == 1 && truth.isVague(first.Text) {
			found.Rule, found.Message = diag.Directive, fmt.Sprintf("%s: %q is too short to name a message; quote at least %d characters of it", row.About, first.Text, MinQuoted)
		} else if row.Tie && strings.Contains(found.Actual, " or ") {
			found.Message += "; it is a tie"
			found.Help = "a tie can go any of these ways, so the row lists them all, larger first"
		}
	}
	d.Report(found)
}

// Quoted sets off a value in a message, unless it is a plain number.
func Quoted(text string) string {
	if text != "" && strings.Trim(text, "0123456789") == "" {
		return text
	}
	return `"` + text + `"`
}

// Text is a table as plain text.
type Text struct {
	Header []string
	Rows   [][]string
	// Differences are the cells in which the page says something else, or nothing.
	Differences []Difference `json:"-"`
}

// Difference is a cell of a Text, and the page's cell for it. That span is empty if the page has none.
type Difference struct {
	Row, Column int
	Stated      diag.Span
}

// Actual returns the true table, without the author's own columns.
func (d *Diff) Actual() Text {
	var table Text
	columns := slices.DeleteFunc(slices.Clone(d.Columns), func(c Column) bool { return c == Authors })
	for _, c := range columns {
		table.Header = append(table.Header, c.Name)
	}
	for _, row := range d.Rows {
		var cells []string
		for _, c := range columns {
			at := Difference{Row: len(table.Rows), Column: len(cells)}
			if d.table != nil && (row.Stated == nil || !d.States(c)) {
				table.Differences = append(table.Differences, at)
			} else if d.table != nil && d.isWrong(row, c) {
				at.Stated = d.Cell(row.Stated, c).Span
				table.Differences = append(table.Differences, at)
			}
			cells = append(cells, row.Cells[c].Text)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
