package check

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// sweepCounts returns the counts that a reader can try: all the small ones, and some up to the largest shown.
func sweepCounts(shown *Split) []int32 {
	const dense, sparse = 20, 20
	largest := 0
	var counts []int32
	for _, row := range shown.Rows {
		largest = max(largest, row.Replicas)
		counts = append(counts, int32(row.Replicas))
	}
	for i := 1; i <= dense; i++ {
		counts = append(counts, int32(i))
	}
	for i := 1; i <= sparse && largest > dense; i++ {
		counts = append(counts, int32(largest*i/sparse))
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// Illustrate adds what only a site shows. The verdict does not rest on it, so what is past a limit is left out.
func (r *Result) Illustrate(ctx context.Context, staged *scenario.Scenario, counts []int32) error {
	var err error
	if r.Split != nil && r.Split.Counted && len(staged.Args.Steps) == 0 {
		if r.Sweep, err = SplitOf(ctx, staged, r.Subject, sweepCounts(r.Split)); err == nil {
			r.Sweep.Order(r.Split.Places)
		} else if !diag.IsInputError(err) {
			return err
		}
	}
	if len(counts) > 0 {
		// So that the download gives a row of the table.
		staged = staged.WithStandInsAt(counts[len(counts)-1])
	}
	deliver := len(staged.Where(engine.Ref.IsOverridePolicy)) > 0
	r.Evidence, err = staged.Propagate(ctx, engine.Propagate{Workload: r.Subject, Replicas: counts, Explain: true, Deliver: deliver})
	if diag.IsInputError(err) {
		return nil
	}
	return err
}

// PlacementTitle heads the card of a result that says where a workload goes.
const PlacementTitle = "Where %s lands"

// Compute records where a policy with no directive sends a workload.
func Compute(ctx context.Context, staged *scenario.Scenario, workload engine.Ref, forSite bool) (Result, error) {
	result := Result{Title: PlacementTitle, Status: Computed, Subject: workload, Settings: staged.Args.Settings}
	split, err := SplitOf(ctx, staged, workload, nil)
	if err != nil {
		return result, err
	}
	if result.Split, result.Actual = split, split.Table(); forSite {
		err = result.Illustrate(ctx, staged, nil)
	}
	return result, err
}
