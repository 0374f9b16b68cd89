// Package table compares the table that a page states with the true one, and makes the edits that correct it.
package table

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Column is a column that a verb's table may have.
type Column struct {
	Name string
	// Place is set for a cluster, whose name may be any word. Such a column is numeric as well.
	Place, Numeric bool
	// Input is set for a column that says what a row is about, and so claims nothing.
	Input bool
	// Free is set if a value may be any text. Elsewhere it is one word or number.
	Free bool
	// Message is set if that text is a message of a scheduler.
	Message bool
}

// Authors is a column that docproof leaves alone.
var Authors = Column{Name: None, Input: true, Free: true}

// Claim is a directive that stands before a table, or where one should be.
type Claim struct {
	Page      *page.Page
	Directive *page.Directive
	// Names are the `columns` argument.
	Names  []string
	Report func(diag.Diagnostic)
}

// Diff holds the stated table, if any, beside the true rows.
type Diff struct {
	Claim
	// Columns holds the stated columns, and then those that must be added.
	Columns []Column
	Rows    []Row
	// Surplus are stated rows that should not be there.
	Surplus []*page.Row

	table  *page.Table
	stated int
	// missing says why each added column is needed. It is empty where a row says so.
	missing []string
}

// Row is the truth about one row.
type Row struct {
	// About names the row in a message, as in "with 3 replicas".
	About string
	// Stated is nil for a row that the page lacks.
	Stated *page.Row
	Cells  map[Column]Cell
	Tie    bool
	// Untold is a failure that the table has no column for.
	Untold string
}

// Read matches a table's header with the known columns. A directive with no table gets the fresh ones.
func Read(claim Claim, known, fresh []Column) (*Diff, error) {
	d := &Diff{Claim: claim, table: claim.Directive.Table}
	// Were a new table written here, the old one would stay on the page unchecked.
	if later := claim.Directive.LaterTable; later != nil &&
		(len(later.Header.Cells) == len(claim.Names) || slices.ContainsFunc(known, func(c Column) bool { return hasHeader(later, c) })) {
		return nil, diag.Invalidf("`%s` must stand right before its table, and there is text between them", claim.Directive.Verb)
	}
	given := claim.Names
	var headers []page.Cell
	if d.table != nil {
		headers = d.table.Header.Cells
	} else if headers = make([]page.Cell, len(given)); len(given) == 0 {
		d.Columns = fresh
		return d, nil
	}
	if len(given) > len(headers) {
		return nil, diag.Invalidf("`columns` names %d columns, and the table has %d", len(given), len(headers))
	}
	var names []string
	for _, c := range known {
		names = append(names, c.Name)
	}
	for i, header := range headers {
		name, span := Squeeze(header.Text), header.Span
		if i < len(given) {
			name, span = given[i], claim.Directive.Span
		}
		found := slices.IndexFunc(known, func(c Column) bool { return strings.EqualFold(c.Name, name) && !slices.Contains(d.Columns, c) })
		switch {
		case i < len(given) && name == None:
			d.Columns = append(d.Columns, Authors)
		case found >= 0:
			d.Columns = append(d.Columns, known[found])
		case slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }):
			claim.Report(diag.Newf(diag.Directive, span, "the column %q is there twice", name))
		default:
			claim.Report(diag.Newf(diag.Directive, span, "unknown column %q", name).
				WithHelp(spelling.Hint(name, names[:min(len(names), 20)]) + " (`columns` renames a column, or marks it as your own)"))
		}
	}
	overfull := false
	for _, row := range d.StatedRows() {
		if len(row.Cells) > len(headers) {
			overfull = true
			claim.Report(diag.Newf(diag.Directive, row.Cells[len(headers)].Span, "the row has more cells than the header, and readers do not see the rest").
				WithHelp(`write a pipe inside a cell as \|`))
		}
	}
	if len(d.Columns) < len(headers) || overfull {
		return nil, diag.ErrReported
	}
	if d.table != nil {
		d.stated = len(d.Columns)
	}
	if !slices.ContainsFunc(d.Columns, isResult) {
		for _, c := range fresh {
			d.Require(c, "")
		}
	}
	return d, nil
}

func isResult(c Column) bool { return !c.Input }

// Includes reports whether the claim has a column, by its header or by the `columns` argument.
func (claim Claim) Includes(c Column) bool {
	return slices.Contains(claim.Names, c.Name) || claim.Directive.Table != nil && hasHeader(claim.Directive.Table, c)
}

func hasHeader(table *page.Table, c Column) bool {
	return slices.ContainsFunc(table.Header.Cells, func(header page.Cell) bool { return strings.EqualFold(Squeeze(header.Text), c.Name) })
}

// StatedRows returns the rows that the page has.
func (d *Diff) StatedRows() []*page.Row {
	var rows []*page.Row
	for i := 0; d.table != nil && i < len(d.table.Rows) && !d.isProse(d.table.Rows[i]); i++ {
		rows = append(rows, &d.table.Rows[i])
	}
	return rows
}

// Has reports whether the table has a column, or is to get it.
func (d *Diff) Has(c Column) bool { return slices.Contains(d.Columns, c) }

// States reports whether the page has a column.
func (d *Diff) States(c Column) bool { return slices.Contains(d.Columns[:d.stated], c) }

// Require adds a column that the table cannot do without.
func (d *Diff) Require(c Column, why string) {
	if d.Has(c) {
		return
	}
	if d.Columns = append(d.Columns, c); why != "" {
		d.missing = append(d.missing, why)
	}
}

// Cell returns a stated cell. One that a short row lacks is empty, and at the row's end.
func (d *Diff) Cell(row *page.Row, c Column) page.Cell {
	if i := slices.Index(d.Columns, c); i < len(row.Cells) {
		return row.Cells[i]
	}
	return page.Cell{Span: diag.Span{Start: row.Span.End - 1, End: row.Span.End}}
}
