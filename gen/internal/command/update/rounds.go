package update

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// maxTries bounds the corrections of one place. A fix can uncover another, as a new column uncovers its cells.
const maxTries = 6

var unsettledHelp = rewrite.LeftAlone("result", "it is still wrong after each correction")

// draft is a page on its way to being correct. Its spans and offsets are those of the page as it was read.
type draft struct {
	Change
	// limits counts the limits that the page was past to begin with.
	limits int
	// rounds holds the edits that were applied, in order, each in the offsets of its own round.
	rounds [][]diag.Edit
	// tries counts the rounds in which a fix began at an offset.
	tries map[int]int
	// unsettled are the places that are left as they were.
	unsettled []diag.Span
	// corrected are the findings whose fixes were applied.
	corrected []diag.Finding
	// remarks are about the corrections and the outputs that were written, and unfilled about those that could not be.
	remarks, unfilled []remark
}

func (d *draft) startOver() {
	*d = draft{Change: d.Change, limits: d.limits, unsettled: d.unsettled, tries: map[int]int{}}
	d.After = d.Before
}

// advance applies a round of fixes, and reports whether the page must be checked again. If a fix keeps coming
// back, it starts over without that one.
func (d *draft) advance(findings []diag.Finding, blanks []check.Blank) bool {
	var fixes []*diag.Fix
	for _, found := range findings {
		if !d.isUnsettled(found.Fix) {
			fixes = append(fixes, found.Fix)
			d.noteCorrected(found)
		}
	}
	// A new output takes its names from those that the page has, so these are corrected first.
	if len(fixes) == 0 {
		fixes = d.fills(blanks)
	}
	var edits []diag.Edit
	var stuck []diag.Span
	tried := map[int]bool{}
	for _, fix := range fixes {
		place := d.placeOf(fix)
		if d.tries[place.Start] == maxTries {
			stuck = append(stuck, place)
		}
		tried[place.Start] = true
		edits = append(edits, fix.Edits...)
	}
	if len(stuck) > 0 {
		d.unsettled = append(d.unsettled, stuck...)
		d.startOver()
		return true
	}
	for start := range tried {
		d.tries[start]++
	}
	if len(edits) > 0 {
		d.After, d.rounds = diag.Apply(d.After, edits), append(d.rounds, diag.Applicable(edits))
	}
	return len(edits) > 0
}

func (d *draft) isUnsettled(fix *diag.Fix) bool {
	place := d.placeOf(fix)
	return slices.ContainsFunc(d.unsettled, func(other diag.Span) bool { return place.Start <= other.End && other.Start <= place.End })
}

// placeOf returns the span that holds all of a fix's edits.
func (d *draft) placeOf(fix *diag.Fix) diag.Span {
	return d.asRead(diag.Span{
		Start: slices.MinFunc(fix.Edits, func(a, b diag.Edit) int { return cmp.Compare(a.Start, b.Start) }).Start,
		End:   slices.MaxFunc(fix.Edits, func(a, b diag.Edit) int { return cmp.Compare(a.End, b.End) }).End,
	})
}

// asRead moves a span from the page as it is now to the page as it was read.
func (d *draft) asRead(place diag.Span) diag.Span {
	for _, edits := range slices.Backward(d.rounds) {
		place = diag.Span{Start: before(edits, place.Start).Start, End: before(edits, place.End).End}
	}
	return place
}

// before returns where an offset was before some edits. In the text of an edit, that is all that the edit replaced.
func before(edits []diag.Edit, offset int) diag.Span {
	for _, edit := range edits {
		switch {
		case offset < edit.Start:
			return diag.Span{Start: offset, End: offset}
		case offset <= edit.Start+len(edit.Text):
			return edit.Span
		}
		offset -= len(edit.Text) - (edit.End - edit.Start)
	}
	return diag.Span{Start: offset, End: offset}
}

// explain takes the fix from each finding that does not settle, and returns those findings.
func (d *draft) explain(file *driver.File) (left []diag.Finding) {
	for i, found := range file.Findings {
		if found.Fix != nil && len(found.Fix.Edits) > 0 && d.isUnsettled(found.Fix) {
			file.Findings[i].Fix, file.Findings[i].Help = nil, unsettledHelp
			left = append(left, file.Findings[i])
		}
	}
	return left
}
