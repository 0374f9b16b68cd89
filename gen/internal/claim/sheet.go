package claim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// column is a column that a verb's table may have.
type column struct {
	name string
	// place is set for a cluster, whose name may be any word.
	place bool
}

// authors is a column that docproof leaves alone.
var authors = column{name: none}

// sheet lays the truth over the table that a page has, if any.
type sheet struct {
	*trial
	table *page.Table
	// columns holds the stated columns, and then those that must be added.
	columns []column
	stated  int
	// missing says why each added column is needed. It is empty where a row says so.
	missing []string
	rows    []sheetRow
	// surplus are stated rows that should not be there.
	surplus []*page.Row
}

type sheetRow struct {
	// about names the row in a message, as in "with 3 replicas".
	about string
	// stated is nil for a row that the page lacks.
	stated *page.Row
	cells  map[column]cell
	tie    bool
	// untold is a failure that the table has no column for.
	untold string
}

// errNoted stops a claim whose findings are already made.
var errNoted = example.Undecided("the table is at fault")

// newSheet reads a table's header. A directive with no table gets the fresh columns.
func (t *trial) newSheet(known, fresh []column, isResult func(column) bool) (*sheet, error) {
	s := &sheet{trial: t, table: t.Directive.Table}
	// Were a new table written here, the old one would stay on the page unchecked.
	if later := t.Directive.LaterTable; later != nil &&
		(len(later.Header.Cells) == len(t.Arguments.Columns) || slices.ContainsFunc(known, func(c column) bool { return hasHeader(later, c) })) {
		return nil, example.Lacks("`%s` must stand right before its table, and there is text between them", t.Directive.Verb)
	}
	given := t.Arguments.Columns
	var headers []page.Cell
	if s.table != nil {
		headers = s.table.Header.Cells
	} else if headers = make([]page.Cell, len(given)); len(given) == 0 {
		s.columns = fresh
		return s, nil
	}
	if len(given) > len(headers) {
		return nil, example.Lacks("`columns` names %d columns, and the table has %d", len(given), len(headers))
	}
	var names []string
	for _, c := range known {
		names = append(names, c.name)
	}
	for i, header := range headers {
		name, span := squeeze(header.Text), header.Span
		if i < len(given) {
			name, span = given[i], t.Directive.Span
		}
		found := slices.IndexFunc(known, func(c column) bool { return strings.EqualFold(c.name, name) && !slices.Contains(s.columns, c) })
		switch {
		case i < len(given) && name == none:
			s.columns = append(s.columns, authors)
		case found >= 0:
			s.columns = append(s.columns, known[found])
		case slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }):
			t.note(diag.Newf(diag.Directive, span, "the column %q is there twice", name))
		default:
			t.note(diag.Newf(diag.Directive, span, "unknown column %q", name).
				WithHelp(spelling.Hint(name, names[:min(len(names), 20)]) + " (`columns` renames a column, or marks it as your own)"))
		}
	}
	for _, row := range s.statedRows() {
		if len(row.Cells) > len(headers) {
			t.note(diag.Newf(diag.Directive, row.Cells[len(headers)].Span, "the row has more cells than the header, and readers do not see the rest").
				WithHelp(`write a pipe inside a cell as \|`))
		}
	}
	if len(t.Diagnostics) > 0 {
		return nil, errNoted
	}
	if s.table != nil {
		s.stated = len(s.columns)
	}
	if !slices.ContainsFunc(s.columns, isResult) {
		for _, c := range fresh {
			s.require(c, "")
		}
		if s.table != nil {
			t.note(diag.Newf(diag.Directive, t.Directive.Span, "the table has no result column, so it claims nothing"))
		}
	}
	return s, nil
}

func hasHeader(table *page.Table, c column) bool {
	return slices.ContainsFunc(table.Header.Cells, func(header page.Cell) bool { return strings.EqualFold(squeeze(header.Text), c.name) })
}

func (s *sheet) statedRows() []*page.Row {
	var rows []*page.Row
	for i := 0; s.table != nil && i < len(s.table.Rows); i++ {
		rows = append(rows, &s.table.Rows[i])
	}
	return rows
}

func (s *sheet) has(c column) bool { return slices.Contains(s.columns, c) }

func (s *sheet) states(c column) bool { return slices.Contains(s.columns[:s.stated], c) }

// require adds a column that the table cannot do without.
func (s *sheet) require(c column, why string) {
	if s.has(c) {
		return
	}
	if s.columns = append(s.columns, c); why != "" {
		s.missing = append(s.missing, why)
	}
}

// cell returns a stated cell. One that a short row lacks is empty, and at the row's end.
func (s *sheet) cell(row *page.Row, c column) page.Cell {
	if i := slices.Index(s.columns, c); i < len(row.Cells) {
		return row.Cells[i]
	}
	return page.Cell{Span: diag.Span{Start: row.Span.End - 1, End: row.Span.End}}
}

func (s *sheet) isWrong(row sheetRow, c column) bool {
	return c != authors && !row.cells[c].holds(s.cell(row.stated, c).Text)
}

// judge notes every difference between the page and the truth, each with the edits that mend it.
func (s *sheet) judge() {
	s.Actual = s.actual()
	if s.table == nil {
		note := diag.Newf(diag.Directive, s.Directive.Span, "`%s` is not followed by a table", s.Directive.Verb)
		note.Fix = resultFix(s.Page.InsertAfter(s.Directive, s.render()))
		s.note(note)
		return
	}
	widening := s.widening()
	for i := range s.Diagnostics {
		s.Diagnostics[i].Fix = resultFix(widening...)
	}
	if len(s.missing) > 0 {
		s.note(diag.Diagnostic{Rule: diag.Diverged, Span: s.table.Header.Span, Message: strings.Join(s.missing, "; "), Fix: resultFix(widening...)})
	}
	s.judgeMissingRows(widening)
	for _, row := range s.rows {
		if row.stated != nil {
			s.judgeRow(row, widening)
		}
	}
	for _, row := range s.surplus {
		s.note(diag.Diagnostic{
			Rule: diag.Diverged, Span: row.Span, Message: "the directive's `replicas` or `steps` give no such row", Fix: resultFix(s.removal(row)),
		})
	}
}

func (s *sheet) judgeMissingRows(widening []diag.Edit) {
	var absent []string
	for _, row := range s.rows {
		if row.stated == nil {
			absent = append(absent, row.about)
		}
	}
	if len(absent) == 0 {
		return
	}
	const listed = 3
	if len(absent) > listed {
		absent = append(absent[:listed], fmt.Sprintf("%d more", len(absent)-listed))
	}
	note := diag.Newf(diag.Diverged, s.table.Header.Span, "the table lacks a row for %s", strings.Join(absent, ", "))
	if len(s.table.Rows) == 0 {
		note = diag.Newf(diag.Directive, s.Directive.Span, "the table has no rows, so it claims nothing")
	}
	note.Fix = resultFix(slices.Concat(widening, s.insertions())...)
	s.note(note)
}

func (s *sheet) judgeRow(row sheetRow, widening []diag.Edit) {
	var (
		wrong          []column
		stated, actual []string
	)
	for _, c := range s.columns[:s.stated] {
		if s.isWrong(row, c) {
			wrong = append(wrong, c)
			stated = append(stated, c.name+": "+s.cell(row.stated, c).Text)
			actual = append(actual, c.name+": "+row.cells[c].text)
		}
	}
	note := diag.Diagnostic{Rule: diag.Diverged, Span: row.stated.Span, Fix: resultFix(s.rewriting(row))}
	switch {
	case row.untold != "":
		note.Message = fmt.Sprintf("%s: scheduling fails, and the table does not say so: %s", row.about, row.untold)
		note.Fix = resultFix(widening...)
	case len(wrong) == 0:
		return
	default:
		first, truth := s.cell(row.stated, wrong[0]), row.cells[wrong[0]]
		note.Span, note.Stated, note.Actual = first.Span, strings.Join(stated, ", "), strings.Join(actual, ", ")
		note.Message = fmt.Sprintf("%s: %s is %s, not %s", row.about, wrong[0].name, quoted(truth.text), quoted(first.Text))
		if len(wrong) == 1 && truth.isVague(first.Text) {
			note.Rule, note.Message = diag.Directive, fmt.Sprintf("%s: %q is too short to name a message; quote at least %d characters of it", row.about, first.Text, minQuoted)
		} else if row.tie && strings.Contains(note.Actual, " or ") {
			note.Message += "; it is a tie"
			note.Help = "a tie can go any of these ways, so the row lists them all, larger first"
		}
	}
	s.note(note)
}

// quoted sets off a value in a message, unless it is a plain number.
func quoted(text string) string {
	if text != "" && strings.Trim(text, "0123456789") == "" {
		return text
	}
	return `"` + text + `"`
}

func resultFix(edits ...diag.Edit) *diag.Fix {
	return &diag.Fix{Kind: diag.FixResult, Edits: edits}
}

func (s *sheet) actual() Table {
	var table Table
	columns := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return c == authors })
	for _, c := range columns {
		table.Header = append(table.Header, c.name)
	}
	for _, row := range s.rows {
		var cells []string
		for _, c := range columns {
			cells = append(cells, row.cells[c].text)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
