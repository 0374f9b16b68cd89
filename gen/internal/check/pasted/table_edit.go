package pasted

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// correct adds the edits that give the rows new texts, drop those with none, and add rows.
func (p *tablePair) correct(result *Comparison, texts, added [][]string) {
	p.findTextInTheWay(result, texts)
	switch {
	case len(p.reply.Tables) == 0 && len(p.reply.Lines) > 0 && len(p.foreign) == 0:
		if len(p.lines) > len(p.grid.lines()) || strings.Count(p.Text[p.whole().Start:p.whole().End], "\n") >= len(p.lines) {
			result.leaveAlone("the command lists nothing, and the output holds more than one table's rows")
		}
		result.Edits = []diag.Edit{{Span: p.whole(), Text: p.reply.Lines[0].Text}}
	case strings.HasPrefix(p.lines[0].text, noResources) && len(p.lines) == 1:
		if !isReply(p.lines[0].text) {
			result.keep(p.lines[0].text)
		}
		result.Edits = []diag.Edit{{Span: p.whole(), Text: p.newTables(result)}}
	case len(p.grid.lines()) == 0:
		result.leaveAlone("it lacks a whole table")
	default:
		result.Edits = append(result.Edits, p.rewrite(texts, added)...)
	}
}

func (c comparer) whole() diag.Span {
	return diag.Span{Start: c.lines[0].offset, End: c.lines[len(c.lines)-1].span().End}
}

// findTextInTheWay notes any column, row or cell that would have to go, and is not recognised as the command's.
func (p *tablePair) findTextInTheWay(result *Comparison, texts [][]string) {
	if p.unprinted && len(p.reply.Tables) > 0 {
		result.leaveAlone("it holds more tables than the command prints")
	}
	for _, column := range p.grid.columns {
		if !slices.Contains(p.table.Columns, column) {
			result.keep(column)
		}
	}
	// A row that gets another name is another row. With no column of names, the first stands in.
	name := max(slices.Index(p.grid.columns, nameColumn), 0)
	isUnbroken := p.isUnbroken(p.grid.lines())
	for i, stated := range p.grid.rows {
		if result.LeftAlone != "" {
			return // only the first reason counts
		}
		goes := texts[i] == nil || texts[i][name] != stated.cells[name].text
		if goes && (!isUnbroken || !p.isRow(stated)) {
			result.keep(stated.line.text)
		}
		for n, text := range texts[i] {
			if cell := stated.cells[n].text; text != cell && !p.isValue(cell, text) {
				result.keep(cell)
			}
		}
	}
}

// isRow reports whether a line that has as many words as the table has columns is a row, and holds only values.
func (p *tablePair) isRow(stated row) bool {
	isTypedByHand := p.grid.header.cells != nil && !p.grid.header.isSpaced() && strings.ContainsAny(stated.line.text, "0123456789")
	if !stated.isSpaced() && !isTypedByHand {
		return false
	}
	for i, cell := range stated.cells {
		if !p.fitsColumn(cell.text, p.grid.columns[i]) {
			return false
		}
	}
	return true
}

var restarts = regexp.MustCompile(`^\d+ \(\w+ ago\)$`)

// fitsColumn takes an empty cell only where the command prints one, since a note of one word would be a row otherwise.
func (p *tablePair) fitsColumn(text, column string) bool {
	switch {
	case restarts.MatchString(text):
		return true
	case len(p.table.Rows) == 0:
		return text != "" && p.isValue(text, "")
	}
	return slices.ContainsFunc(p.groups, func(actual *rowGroup) bool {
		cell, _ := p.printed(actual.Row, column)
		return (text != "" || cell.Text == "") && p.isValue(text, cell.Text)
	})
}

// written is a printed row as a finding gives it, in the pasted table's columns. Its age is that of the row above.
func (p *tablePair) written(actual engine.Row) []string {
	texts := make([]string, len(p.grid.columns))
	for i, column := range p.grid.columns {
		cell, _ := p.printed(actual, column)
		texts[i] = Readable(cell.Text)
		if len(p.grid.rows) == 0 || cell.Kind != engine.CellAge && cell.Kind != engine.CellUnknown {
			continue
		}
		above := p.grid.rows[len(p.grid.rows)-1].cells[i].text
		if p.fitsColumn(above, column) {
			texts[i] = above
		}
	}
	return texts
}

// youngAge is that of a new row with none above it.
const youngAge = "12s"

// newRow is a printed row as it goes into the page. Its age, and the hash in its name, are those of the rows that are there.
func (p *tablePair) newRow(result *Comparison, actual engine.Row, columns []string) []string {
	p.drawn++
	texts := make([]string, len(columns))
	for i, column := range columns {
		cell, _ := p.printed(actual, column)
		above := p.modelFor(cell, column)
		switch {
		case cell.Kind == engine.CellAge:
			texts[i] = cmp.Or(above, youngAge)
		case cell.Kind == engine.CellUnknown && usualCells[column] != "":
			texts[i] = usualCells[column]
		case cell.Kind == engine.CellLabels:
			result.leaveAlone("it is not known which other labels the node has")
		default:
			stem := above[:strings.LastIndexByte(above, '-')+1]
			texts[i] = result.withValues(cell.Text, stem, actual.Cluster, actual.Subject.Name, strconv.Itoa(len(p.grid.rows)+p.drawn))
		}
	}
	return texts
}

// modelFor returns the last pasted cell of a column that a printed one could be, or "".
func (p *tablePair) modelFor(cell engine.Cell, column string) string {
	key := fmt.Sprintf("%q %#v", column, cell)
	model, isKnown := p.models[key]
	if isKnown {
		return model
	}
	for _, stated := range slices.Backward(p.grid.rows) {
		own := p.grid.cell(stated, column)
		if cell.Matches(own) && !engine.HasPlaceholder(own) {
			model = own
			break
		}
	}
	p.models[key] = model
	return model
}

// newTables is all that the command prints, for an output that says that it lists nothing.
func (p *tablePair) newTables(result *Comparison) string {
	var tables []string
	for _, table := range p.reply.Tables {
		pair := newTablePair(p.comparer, &grid{}, table)
		rows := [][]string{table.Columns}
		for _, actual := range table.Rows {
			rows = append(rows, pair.newRow(result, actual, table.Columns))
		}
		tables = append(tables, inColumns(rows, minWidth, columnGap))
	}
	return strings.TrimSpace(strings.Join(tables, "\n"))
}

// kubectl leaves columnGap between columns, and makes none narrower than minWidth. minGap is the least that tells cells apart.
const (
	columnGap = 3
	minWidth  = 6
	minGap    = 2
)

// rewrite keeps the columns where they are, unless a new cell needs more room.
func (p *tablePair) rewrite(texts, added [][]string) (edits []diag.Edit) {
	g := p.grid
	rows := g.rows
	if g.header.cells != nil {
		rows, texts = slices.Concat([]row{g.header}, rows), slices.Concat([][]string{g.columns}, texts)
	}
	widths, widened := make([]int, len(g.columns)), false
	for i := range len(widths) - 1 {
		widths[i] = rows[0].start(i+1) - rows[0].start(i)
		for n, cells := range slices.Concat(texts, added) {
			isNew := cells != nil && (n >= len(rows) || cells[i] != rows[n].cells[i].text)
			if isNew && displaywidth.String(cells[i])+minGap > widths[i] {
				widths[i], widened = displaywidth.String(cells[i])+columnGap, true
			}
		}
	}
	write := func(cells []string) string {
		if strings.Contains(rows[0].line.text, "\t") {
			return strings.TrimSpace(strings.Join(cells, "\t"))
		}
		return strings.TrimRight(aligned(cells, widths), " ")
	}
	var removed []piece
	for n, r := range rows {
		switch {
		case texts[n] == nil:
			removed = append(removed, r.line)
		case widened || !slices.Equal(texts[n], r.texts()):
			edits = append(edits, diag.Edit{Span: r.line.span(), Text: write(texts[n])})
		}
	}
	var lines []string
	for _, cells := range added {
		lines = append(lines, write(cells))
	}
	if len(lines) > 0 {
		edits = append(edits, p.insertion(rows[len(rows)-1].line, lines))
	}
	return append(edits, p.removals(removed)...)
}

// aligned pads each cell but the last to the width that its column has on a screen.
func aligned(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell)
		if i < len(cells)-1 {
			line.WriteString(strings.Repeat(" ", max(widths[i]-displaywidth.String(cell), minGap)))
		}
	}
	return line.String()
}
