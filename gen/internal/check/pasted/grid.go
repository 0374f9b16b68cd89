package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// grid is a pasted table.
type grid struct {
	// header has no cells if the table has none.
	header  row
	columns []string
	rows    []row
}

type row struct {
	line  piece
	cells []piece
}

func (g *grid) cell(r row, column string) string {
	if at := slices.Index(g.columns, column); at >= 0 {
		return r.cells[at].text
	}
	return ""
}

var (
	// A cell may hold single spaces. A table that was typed by hand may have no more than that between cells.
	spacedCell = regexp.MustCompile(`[^\s\x{a0}]+(?: [^\s\x{a0}]+)*`)
	plainCell  = regexp.MustCompile(`[^\s\x{a0}]+`)
	headerLine = regexp.MustCompile(`^[A-Z][A-Z\d\s\x{a0}()/%_.-]+$`)
)

func cut(line piece, cell *regexp.Regexp) []piece {
	var cells []piece
	for _, at := range cell.FindAllStringIndex(line.text, -1) {
		cells = append(cells, piece{line.text[at[0]:at[1]], line.offset + at[0]})
	}
	return cells
}

// newGrid starts a table from its header. Printed are the columns that may have a space in their name.
func newGrid(line piece, printed []string) *grid {
	g := &grid{header: row{line: line}}
	for _, cell := range cut(line, spacedCell) {
		words := cut(cell, plainCell)
		if slices.Contains(printed, cell.text) || !slices.ContainsFunc(words, func(word piece) bool { return slices.Contains(printed, word.text) }) {
			words = []piece{cell}
		}
		g.header.cells = append(g.header.cells, words...)
	}
	for _, cell := range g.header.cells {
		g.columns = append(g.columns, cell.text)
	}
	return g
}

// add reports whether a line can be cut into the table's columns.
func (g *grid) add(line piece) bool {
	spaced := cut(line, spacedCell)
	for _, cells := range [][]piece{spaced, cut(line, plainCell), g.byPosition(line, spaced)} {
		if len(cells) == len(g.columns) {
			g.rows = append(g.rows, row{line, cells})
			return true
		}
	}
	return false
}

// byPosition finds the empty cells of a line whose other cells stand under their headers.
func (g *grid) byPosition(line piece, found []piece) []piece {
	var cells []piece
	for i := range g.header.cells {
		offset := line.offset + g.header.start(i)
		if len(found) > 0 && found[0].offset == offset {
			cells, found = append(cells, found[0]), found[1:]
		} else {
			cells = append(cells, piece{offset: min(offset, line.span().End)})
		}
	}
	if len(found) > 0 {
		return nil
	}
	return cells
}

// start is where a cell starts in its line.
func (r row) start(column int) int { return r.cells[column].offset - r.line.offset }

func (r row) texts() []string {
	texts := make([]string, len(r.cells))
	for i, cell := range r.cells {
		texts[i] = cell.text
	}
	return texts
}

// columnGap is the space that kubectl leaves between columns.
const columnGap = 3

// rewrite returns the edits that give rows new texts, drop those with none, and add rows. Columns stay where
// they are, unless a new cell needs more room.
func (c comparer) rewrite(g *grid, texts, added [][]string) []diag.Edit {
	if g.header.cells == nil && len(g.rows) == 0 {
		return nil
	}
	rows := g.rows
	if g.header.cells != nil {
		rows, texts = slices.Concat([]row{g.header}, rows), slices.Concat([][]string{g.columns}, texts)
	}
	widths, widened := make([]int, len(g.columns)), false
	for i := range len(widths) - 1 {
		widths[i] = rows[0].start(i+1) - rows[0].start(i)
		for n, cells := range slices.Concat(texts, added) {
			if cells != nil && len(cells[i])+2 > widths[i] && (n >= len(rows) || cells[i] != rows[n].cells[i].text) {
				widths[i], widened = len(cells[i])+columnGap, true
			}
		}
	}
	var edits []diag.Edit
	for n, r := range rows {
		switch {
		case texts[n] == nil:
			edits = append(edits, c.removal(r.line))
		case widened || !slices.Equal(texts[n], r.texts()):
			edits = append(edits, diag.Edit{Span: r.line.span(), Text: aligned(texts[n], widths)})
		}
	}
	for _, cells := range added {
		edits = append(edits, c.insertion(rows[len(rows)-1].line, aligned(cells, widths)))
	}
	return joinInsertions(edits)
}

// joinInsertions makes one edit of those that insert at one place, since equal edits count once.
func joinInsertions(edits []diag.Edit) []diag.Edit {
	var joined []diag.Edit
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].Span == edit.Span {
			joined[last].Text += edit.Text
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

func aligned(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell + strings.Repeat(" ", max(widths[i]-len(cell), 2)))
	}
	return strings.TrimRight(line.String(), " ")
}
