package pasted

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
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

// lines returns the header, if there is one, and the rows.
func (g *grid) lines() (lines []piece) {
	if g.header.cells != nil {
		lines = append(lines, g.header.line)
	}
	for _, r := range g.rows {
		lines = append(lines, r.line)
	}
	return lines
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
	ways := [][]piece{spaced, cut(line, plainCell), g.byPosition(line, spaced)}
	if g.fitsUnderHeaders(line, ways[2]) {
		ways = ways[2:]
	}
	for _, cells := range ways {
		if len(cells) == len(g.columns) {
			g.rows = append(g.rows, row{line, cells})
			return true
		}
	}
	return false
}

// fitsUnderHeaders reports whether each cell ends before the next header starts, as in a table that the tool has printed.
func (g *grid) fitsUnderHeaders(line piece, cells []piece) bool {
	for i := 1; i < len(cells); i++ {
		if before := cells[i-1]; before.text != "" && line.widthBefore(before)+displaywidth.String(before.text) >= g.header.start(i) {
			return false
		}
	}
	return len(cells) > 1
}

// byPosition finds the empty cells of a line whose other cells stand under their headers.
func (g *grid) byPosition(line piece, found []piece) []piece {
	var cells []piece
	for i := range g.header.cells {
		column := g.header.start(i)
		if len(found) > 0 && line.widthBefore(found[0]) == column {
			cells, found = append(cells, found[0]), found[1:]
		} else {
			cells = append(cells, piece{offset: line.offset + len(displaywidth.TruncateString(line.text, column, ""))})
		}
	}
	if len(found) > 0 {
		return nil
	}
	return cells
}

// widthBefore is how much of a screen's line is taken before a cell.
func (p piece) widthBefore(cell piece) int { return displaywidth.String(p.text[:cell.offset-p.offset]) }

// start is where a cell starts in its line, on a screen.
func (r row) start(column int) int { return r.line.widthBefore(r.cells[column]) }

func (r row) texts() []string {
	texts := make([]string, len(r.cells))
	for i, cell := range r.cells {
		texts[i] = cell.text
	}
	return texts
}

// isSpaced reports whether there is more than one space between any two cells.
func (r row) isSpaced() bool {
	return len(cut(r.line, spacedCell)) >= len(slices.DeleteFunc(r.texts(), isEmpty))
}

func isEmpty(text string) bool { return text == "" }

// tablesAmongNotices judges the tables of an output that may have other lines too.
func (c comparer) tablesAmongNotices() Comparison {
	grids, notices := c.readGrids(c.filtered())
	if len(grids) == 0 || len(notices) == 0 {
		return c.tables()
	}
	c.lines = slices.DeleteFunc(slices.Clone(c.lines), func(line piece) bool { return slices.Contains(notices, line) })
	// A row that cannot be cut into cells is not missing.
	hasUncutRow := c.mayHoldRow(notices)
	c.elided = c.elided || hasUncutRow
	result := c.tables()
	why := reason.NotCompared.With("its line " + strconv.Quote(squeezed(notices[0].text)) + " is no row of the table, and is not compared")
	if !result.Unchecked.IsZero() && hasUncutRow {
		return unchecked(reason.OutputForm.With("a row does not fit its columns"))
	}
	result.passOver(why)
	result.keep(notices[0].text)
	return result
}

// mayHoldRow reports whether one of some lines starts with the first cell of a printed row.
func (c comparer) mayHoldRow(lines []piece) bool {
	var firstCells []engine.Cell
	for _, table := range c.reply.Tables {
		for _, r := range table.Rows {
			firstCells = append(firstCells, r.Cells[:min(len(r.Cells), 1)]...)
		}
	}
	firstCells = slices.CompactFunc(firstCells, isSameCell)
	return slices.ContainsFunc(lines, func(line piece) bool {
		words := cut(line, plainCell)
		return len(words) > 0 && slices.ContainsFunc(firstCells, func(cell engine.Cell) bool { return cell.Matches(words[0].text) })
	})
}

// grids reads the pasted tables, or says why it cannot.
func (c comparer) grids(tables []engine.Table) (grids []*grid, problem string) {
	grids, notices := c.readGrids(tables)
	if len(notices) > 0 {
		return nil, "it is not a table, which its command prints"
	}
	return grids, ""
}

// readGrids also returns the lines that belong to no table.
func (c comparer) readGrids(tables []engine.Table) (grids []*grid, notices []piece) {
	var printed []string
	for _, table := range tables {
		printed = append(printed, table.Columns...)
	}
	isHeadless := len(tables) == 1 && (c.Filter != nil || c.Command.Has("no-headers"))
	var empty []piece
	for i, line := range c.lines {
		first := strings.Fields(line.text)[0]
		isFirst := len(grids) == 0 && (slices.Contains(printed, first) || i == 0 && headerLine.MatchString(line.text) && !c.isHeaderBelow(printed))
		switch {
		case strings.HasPrefix(line.text, noResources) && isReply(line.text), strings.HasPrefix(line.text, noResources) && len(c.lines) == 1:
			empty = append(empty, line)
		case len(grids) > 0 && c.Command.Format() == "custom-columns" && squeezed(line.text) == squeezed(grids[0].header.line.text):
			// karmadactl repeats the header for each cluster.
		case isFirst, headerLine.MatchString(line.text) && (strings.HasPrefix(first, nameColumn) || len(grids) == 0 && shared(strings.Fields(line.text), printed) > 1):
			grids = append(grids, newGrid(line, printed))
		default:
			if len(grids) == 0 && isHeadless {
				grids = append(grids, &grid{columns: tables[0].Columns})
			}
			if len(grids) == 0 || !grids[len(grids)-1].add(line) {
				notices = append(notices, line)
			}
		}
	}
	if len(grids) > 0 {
		notices = append(notices, empty...)
	}
	return grids, notices
}

// isHeaderBelow reports whether the first line has none of the printed columns, and a later one starts with one.
func (c comparer) isHeaderBelow(printed []string) bool {
	return shared(strings.Fields(c.lines[0].text), printed) == 0 &&
		slices.ContainsFunc(c.lines[1:], func(line piece) bool { return slices.Contains(printed, strings.Fields(line.text)[0]) })
}
