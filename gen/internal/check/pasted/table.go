package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// Columns that have a meaning here.
const (
	nameColumn    = "NAME"
	clusterColumn = "CLUSTER"
	noResources   = "No resources found"
)

var emptyNamespace = regexp.MustCompile(`^` + noResources + ` in \S+ namespace\.$`)

func (c comparer) tables() Comparison {
	tables := c.filtered()
	if len(c.reply.Tables) == 0 && len(c.reply.Lines) == 1 && len(c.lines) == 1 && emptyNamespace.MatchString(c.lines[0].text) && emptyNamespace.MatchString(c.reply.Lines[0].Text) {
		return c.text()
	}
	grids, problem := c.grids(tables)
	if problem != "" {
		return unchecked(reason.OutputForm.With(problem))
	}
	var pairs []*tablePair
	for _, g := range grids {
		printed := engine.Table{Columns: g.columns}
		isUnprinted := len(tables) == 0
		if !isUnprinted {
			best := 0
			for i, table := range tables {
				if shared(g.columns, table.Columns) > shared(g.columns, tables[best].Columns) {
					best = i
				}
			}
			printed = tables[best]
			tables = slices.Delete(tables, best, best+1)
		}
		pair := newTablePair(c, g, printed)
		pair.unprinted = isUnprinted
		if 2*shared(g.columns, pair.table.Columns) <= len(g.columns) {
			return unchecked(reason.OutputForm.With("its columns are not those of this command"))
		}
		pairs = append(pairs, pair)
	}
	for _, table := range tables {
		pairs = append(pairs, newTablePair(c, &grid{columns: table.Columns}, table))
	}
	result := Comparison{OtherCapacity: true}
	behind := unsettled(pairs)
	if len(grids) == 0 {
		result.Judged++ // that there is nothing
	}
	for _, pair := range pairs {
		before := len(result.Differences)
		pair.loosen(behind)
		pair.match()
		pair.report(&result)
		pair.checkOrder(&result)
		result.Judged += pair.judgedCells()
		if len(result.Differences) > before {
			result.OtherCapacity = result.OtherCapacity && pair.fitsOtherCapacity()
		}
	}
	if len(behind) > 0 {
		others := result.Partial
		result.Partial = takenTooEarly
		if others.Code == reason.OtherObjects {
			result.passOver(others)
		}
	}
	return result.concluded()
}

// judgedCells counts those that could have been wrong. A name counts only beside another, or if the row has nothing unknown.
func (p *tablePair) judgedCells() (count int) {
	for i, actual := range p.partners {
		known, unknown := 0, 0
		for n, column := range p.grid.columns {
			cell := p.expected(p.grid.rows[i], actual, column)
			switch {
			case column == nameColumn || isIncidental(cell, column, p.grid.rows[i].cells[n].text) || cell.Kind == engine.CellAge:
			case cell.Kind == engine.CellUnknown && !strings.HasPrefix(cell.Text, engine.Masked+"/"):
				unknown++
			case engine.IsJudged(cell.Text, p.grid.rows[i].cells[n].text):
				known++
			}
		}
		if known > 0 || unknown == 0 {
			count += known + 1
		}
	}
	return count
}

func shared(stated, printed []string) int {
	return len(slices.DeleteFunc(slices.Clone(stated), func(column string) bool { return !slices.Contains(printed, column) }))
}

// filtered returns the reply's tables with the rows that grep lets through.
func (c comparer) filtered() []engine.Table {
	tables := slices.Clone(c.reply.Tables)
	for i, table := range tables {
		tables[i].Rows = slices.DeleteFunc(slices.Clone(table.Rows), func(r engine.Row) bool { return c.Filter != nil && !c.Filter.MatchString(rowText(r)) })
	}
	return tables
}

func rowText(r engine.Row) string {
	var texts []string
	for _, cell := range r.Cells {
		texts = append(texts, cell.Text)
	}
	return strings.Join(texts, "   ")
}

// tablePair is a pasted table and the one that the command prints.
type tablePair struct {
	comparer
	grid  *grid
	table engine.Table
	rowIndex
	// unprinted is set if the command prints no table for the pasted one.
	unprinted bool
	// partners holds the printed row of each pasted one that has one, by index.
	partners map[int]engine.Row
	// foreign lists the pasted rows of objects that the page does not create.
	foreign []int
	missing []engine.Row
	// open are the workloads that may have more rows than are printed.
	open []engine.Ref
	// passing holds the rows of pods that are starting, stopping or failing, by the offset of their line.
	passing map[int]bool
	// unknown names the columns that are shown and not judged.
	unknown []string
	// absent are the objects of earlier sections that the pasted table has no row of.
	absent []engine.Ref
	// drawn counts the new rows, each of which gets a name of its own.
	drawn int
	// models holds, for each printed cell and column that a new row has, the pasted cell that it is made after.
	models map[string]string
}

func newTablePair(c comparer, stated *grid, printed engine.Table) *tablePair {
	p := &tablePair{comparer: c, grid: stated, table: printed, models: map[string]string{}}
	p.indexRows()
	return p
}

// expected returns the cell that a pasted row is held to.
func (p *tablePair) expected(stated row, actual engine.Row, column string) engine.Cell {
	cell, _ := p.printed(actual, column)
	if p.passing[stated.line.offset] {
		return p.atAnyMoment(cell, column)
	}
	return cell
}

func (p *tablePair) printed(r engine.Row, column string) (engine.Cell, bool) {
	if at := slices.Index(p.table.Columns, column); at >= 0 && at < len(r.Cells) {
		return r.Cells[at], true
	}
	return engine.Cell{}, false
}

// generatedSuffix is what controllers add to a workload's name. Kubernetes leaves vowels out of it.
var generatedSuffix = regexp.MustCompile(`^(?:-[b-df-hj-np-tv-z\d]{5,10}){1,2}$|^-\d+(?:-[b-df-hj-np-tv-z\d]{5})?$`)

func (p *tablePair) isKnown(stated row) bool {
	return len(p.namesakesOf(stated)) > 0 || p.namesKnown(p.grid.cell(stated, nameColumn))
}

func (c comparer) namesKnown(name string) bool {
	return isNamedAfterAny(name, c.Known)
}

// IsNamedAfter reports whether a name, with or without a type before it, is that of an object, or of its pod or its binding.
func IsNamedAfter(name string, object engine.Ref) bool {
	suffix, found := strings.CutPrefix(name[strings.LastIndexByte(name, '/')+1:], object.Name)
	return found && (suffix == "" || suffix == "-"+strings.ToLower(object.Kind) || generatedSuffix.MatchString(suffix))
}

func (p *tablePair) report(result *Comparison) {
	before := len(result.Differences)
	for _, header := range p.grid.header.cells {
		if !slices.Contains(p.table.Columns, header.text) {
			result.differ(header.span(), header.text, strings.Join(p.table.Columns, "   "), "the command prints no column %s", header.text)
		}
	}
	texts := make([][]string, len(p.grid.rows))
	for i, stated := range p.grid.rows {
		actual, paired := p.partners[i]
		switch {
		case paired:
			texts[i] = p.corrected(stated, actual, result)
		case slices.Contains(p.foreign, i):
			texts[i] = stated.texts()
			if i == p.foreign[0] {
				result.passOver(p.whyForeign(p.grid.cell(stated, nameColumn)))
			}
		default:
			result.differ(stated.line.span(), squeezed(stated.line.text), "", "the command does not list this row")
		}
	}
	result.passOver(notSimulated(p.unknown))
	if len(p.absent) > 0 {
		result.passOver(reason.FreshStart.With(p.absent[0]))
	}
	var added [][]string
	last := p.lines[len(p.lines)-1]
	if len(p.grid.rows) > 0 {
		last = p.grid.rows[len(p.grid.rows)-1].line
	}
	for _, actual := range p.missing {
		added = append(added, p.newRow(result, actual, p.grid.columns))
		result.differ(last.span(), "", strings.Join(p.written(actual), " "), "the output lacks a row for %s", p.describe(actual, ""))
	}
	if len(result.Differences) > before {
		p.correct(result, texts, added)
	}
}

func (p *tablePair) whyForeign(name string) reason.Reason {
	rows := "rows such as “" + name + "”"
	if isNamedAfterAny(name, p.open) || p.namesKnown(name) {
		return reason.OtherObjects.With("it is not known how many rows there are like " + name).Covering(rows)
	}
	return reason.OtherObjects.With("it lists " + name + ", which the page does not create").Covering(rows)
}

// incidentalForms holds the columns that tell of one installation, and not of what the page teaches. As with an age, a value
// of the usual form is ignored.
var incidentalForms = map[string]*regexp.Regexp{
	"RESTARTS":       regexp.MustCompile(`^\d+(?: \(\S+ ago\))?$`),
	"IP":             addresses,
	"EXTERNAL-IP":    addresses,
	"NOMINATED NODE": regexp.MustCompile(`^<none>$`),
}

var addresses = regexp.MustCompile(`^(?:<\w+>|[\w,-]*[.:][\w.:,-]*|localhost)$`)

func isIncidental(cell engine.Cell, column, stated string) bool {
	return cell.Kind == engine.CellUnknown && incidentalForms[column] != nil && incidentalForms[column].MatchString(stated)
}

// corrected reports a row's wrong cells as one difference, and returns the row as it should be.
func (p *tablePair) corrected(stated row, actual engine.Row, result *Comparison) []string {
	texts, wrong := stated.texts(), p.wrongCells(stated, actual)
	for i, column := range p.grid.columns {
		cell, _ := p.printed(actual, column)
		if cell.Kind == engine.CellUnknown && !isIncidental(cell, column, texts[i]) {
			p.unknown = append(p.unknown, "its column "+column)
		}
	}
	var was, is []string
	for _, i := range wrong {
		cell, _ := p.printed(actual, p.grid.columns[i])
		was = append(was, p.grid.columns[i]+" "+cmp.Or(texts[i], "empty"))
		is = append(is, p.grid.columns[i]+" "+cmp.Or(Readable(cell.Text), "empty"))
		texts[i] = result.withValues(cell.Text, texts[i], actual.Cluster, strconv.Itoa(stated.line.offset))
		if p.expected(stated, actual, p.grid.columns[i]).Text != cell.Text {
			result.leaveAlone(notSettled)
		}
		if cell.Kind == engine.CellLabels {
			result.leaveAlone("it is not known which other labels the node has")
		}
	}
	if len(wrong) > 0 {
		at := diag.Span{Start: stated.cells[wrong[0]].offset, End: stated.cells[wrong[len(wrong)-1]].span().End}
		result.differ(at, strings.Join(was, ", "), strings.Join(is, ", "), "the command prints another row for %s", p.describe(actual, p.grid.cell(stated, nameColumn)))
	}
	return texts
}

// describe names a row, by the page's own name for it if that is right.
func (p *tablePair) describe(r engine.Row, own string) string {
	name, named := p.printed(r, nameColumn)
	if !named {
		name = r.Cells[0]
	}
	if own != "" && name.Kind == engine.CellGenerated && name.Matches(own) {
		name.Text = own
	}
	if r.Cluster == "" {
		return Readable(name.Text)
	}
	return Readable(name.Text) + " in " + r.Cluster
}
