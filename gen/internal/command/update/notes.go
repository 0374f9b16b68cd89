package update

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

// remark is something to tell the author of a place in the page as it was read.
type remark struct {
	offset int
	text   string
}

// noteCorrected passes on a finding's help, which may tell that the page's value was right and a step is missing.
func (d *draft) noteCorrected(found diag.Finding) {
	d.corrected = append(d.corrected, found)
	said := func(other remark) bool { return other.text == "corrected, but read it: "+found.Help }
	if found.Rule == diag.StaleOutput && found.Help != "" && !slices.ContainsFunc(d.remarks, said) {
		d.remarks = append(d.remarks, remark{d.placeOf(found.Fix).Start, "corrected, but read it: " + found.Help})
	}
}

// fills returns the fixes that write outputs, and notes the blanks that are left.
func (d *draft) fills(blanks []check.Blank) (fixes []*diag.Fix) {
	d.unfilled = nil
	for _, blank := range blanks {
		at := d.asRead(blank.Span).Start
		switch {
		case blank.Unfilled != "":
			d.unfilled = append(d.unfilled, remark{at, "not filled in: " + blank.Unfilled})
		case blank.Edit == nil:
		case d.isUnsettled(diag.ResultFix(*blank.Edit)):
			d.unfilled = append(d.unfilled, remark{at, "not filled in: what it prints would not be read as its output here"})
		default:
			fixes = append(fixes, diag.ResultFix(*blank.Edit))
			if blank.Fails {
				d.remarks = append(d.remarks, remark{at, "the command prints an error, which is now in its output"})
			}
		}
	}
	return fixes
}

// notes gives the lines of the page as it will be.
func (d *draft) notes() (notes []string) {
	remarks := slices.Concat(d.remarks, d.unfilled)
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(a.offset, b.offset) })
	lines := diag.NewLines(d.After)
	for _, one := range remarks {
		for _, edits := range d.rounds {
			one.offset = after(edits, one.offset)
		}
		notes = append(notes, fmt.Sprintf("%s:%d: %s", d.Path, lines.Number(one.offset), one.text))
	}
	return notes
}

// after returns where an offset is once some edits are made.
func after(edits []diag.Edit, offset int) int {
	growth := 0
	for _, edit := range edits {
		if edit.Start < offset {
			growth += len(edit.Text) - (min(edit.End, offset) - edit.Start)
		}
	}
	return offset + growth
}
