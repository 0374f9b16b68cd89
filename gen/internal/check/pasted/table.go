package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/check/match"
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
		pair := &tablePair{comparer: c, grid: g, table: engine.Table{Columns: g.columns}, unprinted: len(tables) == 0}
		if len(tables) > 0 {
			best := 0
			for i, table := range tables {
				if shared(g.columns, table.Columns) > shared(g.columns, tables[best].Columns) {
					best = i
				}
			}
			pair.table = tables[best]
			tables = slices.Delete(tables, best, best+1)
		}
		if 2*shared(g.columns, pair.table.Columns) <= len(g.columns) {
			return unchecked(reason.OutputForm.With("its columns are not those of this command"))
		}
		pairs = append(pairs, pair)
	}
	for _, table := range tables {
		pairs = append(pairs, &tablePair{comparer: c, grid: &grid{columns: table.Columns}, table: table})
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
}

// wrongCells lists the columns of the pasted table in which two rows differ.
func (p *tablePair) wrongCells(stated row, actual engine.Row) (wrong []int) {
	for i, column := range p.grid.columns {
		if !p.expected(stated, actual, column).Matches(stated.cells[i].text) && slices.Contains(p.table.Columns, column) {
			wrong = append(wrong, i)
		}
	}
	return wrong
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

func (p *tablePair) sameName(stated row, actual engine.Row) bool {
	return !slices.Contains(p.wrongCells(stated, actual), slices.Index(p.grid.columns, nameColumn))
}

// match pairs equal rows, then rows of one name, the most alike first, and then what is left.
func (p *tablePair) match() {
	p.partners, p.missing = map[int]engine.Row{}, slices.Clone(p.table.Rows)
	pairUp := func(fits func(row, engine.Row) bool) {
		for i, stated := range p.grid.rows {
			if _, paired := p.partners[i]; paired {
				continue
			}
			if at := slices.IndexFunc(p.missing, func(actual engine.Row) bool { return fits(stated, actual) }); at >= 0 {
				p.partners[i] = p.missing[at]
				p.missing = slices.Delete(p.missing, at, at+1)
			}
		}
	}
	// A pod that is stopping or has failed is mostly one too many, so it gets only a row that is left over.
	pairUp(func(stated row, actual engine.Row) bool {
		return !p.passing[stated.line.offset] && len(p.wrongCells(stated, actual)) == 0
	})
	pairUp(func(stated row, actual engine.Row) bool {
		return !p.isLeaving(stated) && len(p.wrongCells(stated, actual)) == 0
	})
	pairUp(func(stated row, actual engine.Row) bool {
		return !p.isLeaving(stated) && p.sameName(stated, actual) && !slices.Contains(p.wrongCells(stated, actual), slices.Index(p.grid.columns, clusterColumn))
	})
	pairUp(func(stated row, actual engine.Row) bool {
		return p.isLeaving(stated) && len(p.wrongCells(stated, actual)) == 0
	})
	pairUp(func(stated row, actual engine.Row) bool { return !p.isLeaving(stated) && p.sameName(stated, actual) })
	pairUp(p.isMisspelt)
	p.missing = slices.DeleteFunc(p.missing, func(r engine.Row) bool { return r.Optional || p.elided || p.isAbsent(r.Subject) })
	isOpen := func(stated row) bool {
		return p.isLeaving(stated) || isNamedAfterAny(p.grid.cell(stated, nameColumn), p.open)
	}
	pairUp(func(stated row, _ engine.Row) bool { return !isOpen(stated) })
	for i, stated := range p.grid.rows {
		if _, paired := p.partners[i]; !paired && (!p.isKnown(stated) || isOpen(stated)) {
			p.foreign = append(p.foreign, i)
		}
	}
}

// isMisspelt reports whether a row is a printed one but for a slip in its name, and so no row of another object.
func (p *tablePair) isMisspelt(stated row, actual engine.Row) bool {
	const shortest = 6
	cell, _ := p.printed(actual, nameColumn)
	name := p.grid.cell(stated, nameColumn)
	fixed, _, _ := strings.Cut(engine.ReplaceMasks(cell.Text, "\x00"), "\x00")
	if len(fixed) < shortest || len(name) < len(fixed) || p.isKnown(stated) || len(p.wrongCells(stated, actual)) != 1 {
		return false
	}
	start := name[:len(fixed)]
	return !strings.ContainsFunc(start, unicode.IsDigit) && match.IsMisspelt(start, []string{fixed}) && cell.Matches(fixed+name[len(fixed):])
}

// isAbsent reports whether the table has no row at all of an object that an earlier section made, and notes that.
func (p *tablePair) isAbsent(object engine.Ref) bool {
	isShown := slices.ContainsFunc(p.grid.rows, func(stated row) bool { return IsNamedAfter(p.grid.cell(stated, nameColumn), object) })
	if isShown || !slices.ContainsFunc(p.Earlier, object.Same) {
		return false
	}
	p.absent = append(p.absent, object)
	return true
}

// generatedSuffix is what controllers add to a workload's name. Kubernetes leaves vowels out of it.
var generatedSuffix = regexp.MustCompile(`^(?:-[b-df-hj-np-tv-z\d]{5,10}){1,2}$|^-\d+$`)

func (p *tablePair) isKnown(stated row) bool {
	return slices.ContainsFunc(p.table.Rows, func(actual engine.Row) bool { return p.sameName(stated, actual) }) ||
		p.namesKnown(p.grid.cell(stated, nameColumn))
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
