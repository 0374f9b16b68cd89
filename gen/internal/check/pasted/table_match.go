package pasted

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/engine"
)

// match pairs equal rows, then rows of one name, the most alike first, and then what is left.
func (p *tablePair) match() {
	p.partners = map[int]engine.Row{}
	isSettled := func(stated row) bool { return !p.passing[stated.line.offset] }
	isStaying := func(stated row) bool { return !p.isLeaving(stated) }
	isStranger := func(stated row) bool { return !p.isKnown(stated) }
	sameCluster := func(stated row, actual engine.Row) bool { return p.agreesIn(clusterColumn, stated, actual) }
	// A pod that is stopping or has failed is mostly one too many, so it gets only a row that is left over.
	p.pairUp(isSettled, p.namesakesOf, p.agrees)
	p.pairUp(isStaying, p.namesakesOf, p.agrees)
	p.pairUp(isStaying, p.namesakesOf, sameCluster)
	p.pairUp(p.isLeaving, p.namesakesOf, p.agrees)
	p.pairUp(isStaying, p.namesakesOf, func(row, engine.Row) bool { return true })
	p.pairUp(isStranger, p.nearNamesakesOf, p.isMisspelt)
	p.missing = slices.DeleteFunc(p.freeRows(), func(r engine.Row) bool { return r.Optional || p.elided || p.isAbsent(r.Subject) })
	for i, stated := range p.grid.rows {
		_, isPaired := p.partners[i]
		switch {
		case isPaired:
		case p.isLeaving(stated) || isNamedAfterAny(p.grid.cell(stated, nameColumn), p.open):
			p.foreign = append(p.foreign, i)
		case len(p.missing) > 0:
			p.partners[i] = p.missing[0]
			p.missing = p.missing[1:]
		case isStranger(stated):
			p.foreign = append(p.foreign, i)
		}
	}
}

// pairUp gives each pasted row that is due, and has no partner yet, the first free row of its candidates that fits.
func (p *tablePair) pairUp(isDue func(row) bool, candidates func(row) []*rowGroup, fits func(row, engine.Row) bool) {
	for i, stated := range p.grid.rows {
		_, isPaired := p.partners[i]
		if isPaired || !isDue(stated) {
			continue
		}
		var first *rowGroup
		for _, group := range candidates(stated) {
			free := group.free()
			if len(free) > 0 && (first == nil || free[0] < first.free()[0]) && fits(stated, group.Row) {
				first = group
			}
		}
		if first != nil {
			p.partners[i] = first.Row
			first.taken++
		}
	}
}

// freeRows returns the printed rows that have no partner, in order.
func (p *tablePair) freeRows() (rows []engine.Row) {
	var places []int
	for _, group := range p.groups {
		places = append(places, group.free()...)
	}
	slices.Sort(places)
	for _, at := range places {
		rows = append(rows, p.table.Rows[at])
	}
	return rows
}

// nearNamesakesOf returns the groups whose names start as that of a pasted row does, but for a slip.
func (p *tablePair) nearNamesakesOf(stated row) (near []*rowGroup) {
	const shortest = 6
	name := p.grid.cell(stated, nameColumn)
	// A name with another number is that of another object.
	digit := strings.IndexFunc(name, unicode.IsDigit)
	if digit >= 0 {
		name = name[:digit]
	}
	for _, group := range p.groups {
		stem := group.stem
		if shortest <= len(stem) && len(stem) <= len(name) && len(group.free()) > 0 && match.IsMisspelt(name[:len(stem)], []string{stem}) {
			near = append(near, group)
		}
	}
	return near
}

// isMisspelt reports whether a row is one of its near namesakes but for the slip, and so no row of another object.
func (p *tablePair) isMisspelt(stated row, actual engine.Row) bool {
	cell, _ := p.printed(actual, nameColumn)
	stem := stemOf(cell.Text)
	return len(p.wrongCells(stated, actual)) == 1 && cell.Matches(stem+p.grid.cell(stated, nameColumn)[len(stem):])
}

// isAbsent reports whether the table has no row at all of an object that an earlier section made, and notes that.
func (p *tablePair) isAbsent(object engine.Ref) bool {
	isOfObject := func(stated row) bool { return IsNamedAfter(p.grid.cell(stated, nameColumn), object) }
	if !slices.ContainsFunc(p.Earlier, object.Same) || slices.ContainsFunc(p.grid.rows, isOfObject) {
		return false
	}
	p.absent = append(p.absent, object)
	return true
}
