package block

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/plan"
)

// coverage is what a page's claims have already done with a block.
type coverage struct {
	// Reviewed is set if one has put the block to Karmada, and ByTable if that was a table of placements.
	Reviewed, ByTable bool
	// OverLimit is set if one has found its example past a limit, which a second run would only report again.
	OverLimit bool
	// Placed holds the indexes of the block's policies that placed something in such a table.
	Placed []int
}

func coverageOf(pass *check.Pass, b *plan.Block) (covered coverage) {
	for _, claim := range pass.Page.ClaimsOn(b) {
		result := pass.ResultOf(claim)
		overLimit := slices.ContainsFunc(result.Diagnostics, func(found diag.Diagnostic) bool { return found.In == 0 && found.Rule == diag.Limit })
		covered.OverLimit = covered.OverLimit || overLimit
		covered.Reviewed = covered.Reviewed || overLimit || result.Reviewed != nil
		if result.Reviewed == nil || !claim.Verb.ShowsPlacement {
			continue
		}
		covered.ByTable = true
		for _, placed := range result.Reviewed.Placements {
			at := slices.Index(b.Sources, placed.Policy.Source)
			if at >= 0 && placed.Binding.Stalled == nil {
				covered.Placed = append(covered.Placed, at)
			}
		}
	}
	return covered
}
