package pasted

import (
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/engine"
)

// This file finds the printed rows that a pasted one may stand for, without comparing each row with every other.

// rowGroup is printed rows that differ in nothing, as the pods of one Deployment do.
type rowGroup struct {
	engine.Row
	// stem is their name, up to what is generated.
	stem string
	// places are their indexes in the table, and the first few of them are taken by a partner.
	places []int
	taken  int
}

func (g *rowGroup) free() []int { return g.places[g.taken:] }

// groupRows returns the groups in the order of their first rows.
func groupRows(rows []engine.Row) (groups []*rowGroup) {
	byContent := map[string]*rowGroup{}
	for i, r := range rows {
		content := fmt.Sprintf("%#v", r)
		if byContent[content] == nil {
			byContent[content] = &rowGroup{Row: r}
			groups = append(groups, byContent[content])
		}
		byContent[content].places = append(byContent[content].places, i)
	}
	return groups
}

// rowIndex holds the groups of a table by their names.
type rowIndex struct {
	groups []*rowGroup
	// byName holds the groups with a name that only itself or a placeholder fits, and others the rest.
	byName map[string][]*rowGroup
	others []*rowGroup
	// namesakes holds those of each pasted name that has been asked about.
	namesakes map[string][]*rowGroup
	// lastMatches is parallel to the pasted table's columns.
	lastMatches []cellMatch
}

// indexRows is due whenever the printed rows have changed.
func (p *tablePair) indexRows() {
	p.rowIndex = rowIndex{
		groups: groupRows(p.table.Rows), byName: map[string][]*rowGroup{}, namesakes: map[string][]*rowGroup{},
		lastMatches: make([]cellMatch, len(p.grid.columns)),
	}
	for _, group := range p.groups {
		name, isNamed := p.printed(group.Row, nameColumn)
		group.stem = stemOf(name.Text)
		if isNamed && name.Kind == engine.CellExact && len(name.Also) == 0 && match.IsLiteral(name.Text) {
			p.byName[name.Text] = append(p.byName[name.Text], group)
		} else {
			p.others = append(p.others, group)
		}
	}
}

// namesakesOf returns the groups that have a pasted row's name, in order. With no column of names, that is all.
func (p *tablePair) namesakesOf(stated row) []*rowGroup {
	name := p.grid.cell(stated, nameColumn)
	found, isKnown := p.namesakes[name]
	if isKnown {
		return found
	}
	candidates := p.groups
	if match.IsLiteral(name) {
		found = slices.Clone(p.byName[name])
		candidates = p.others
	}
	for _, group := range candidates {
		if p.agreesIn(nameColumn, stated, group.Row) {
			found = append(found, group)
		}
	}
	slices.SortFunc(found, func(a, b *rowGroup) int { return a.places[0] - b.places[0] })
	p.namesakes[name] = found
	return found
}

// agreesIn reports whether two rows do not differ in a column, which either table may lack.
func (p *tablePair) agreesIn(column string, stated row, actual engine.Row) bool {
	at := slices.Index(p.grid.columns, column)
	return at < 0 || !p.isWrong(at, stated, actual)
}

func (p *tablePair) agrees(stated row, actual engine.Row) bool {
	for i := range p.grid.columns {
		if p.isWrong(i, stated, actual) {
			return false
		}
	}
	return true
}

// wrongCells lists the columns of the pasted table in which two rows differ.
func (p *tablePair) wrongCells(stated row, actual engine.Row) (wrong []int) {
	for i := range p.grid.columns {
		if p.isWrong(i, stated, actual) {
			wrong = append(wrong, i)
		}
	}
	return wrong
}

// cellMatch is the outcome of one comparison of cells.
type cellMatch struct {
	printed engine.Cell
	stated  string
	differs bool
}

// isWrong reports whether two rows differ in one of the pasted table's columns. It keeps the last comparison in each,
// since rows that follow each other share most cells, and a generated name is slow to match.
func (p *tablePair) isWrong(at int, stated row, actual engine.Row) bool {
	column := p.grid.columns[at]
	if !slices.Contains(p.table.Columns, column) {
		return false
	}
	cell := p.expected(stated, actual, column)
	text := stated.cells[at].text
	last := &p.lastMatches[at]
	if last.stated != text || !isSameCell(last.printed, cell) {
		*last = cellMatch{printed: cell, stated: text, differs: !cell.Matches(text)}
	}
	return last.differs
}

func isSameCell(a, b engine.Cell) bool {
	return a.Text == b.Text && a.Kind == b.Kind && slices.Equal(a.Also, b.Also) && slices.Equal(a.Keys, b.Keys)
}
