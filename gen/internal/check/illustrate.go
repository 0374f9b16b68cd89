package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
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
func (r *Result) Illustrate(ctx context.Context, staged *scenario.Scenario, counts []int32) (err error) {
	question := engine.Propagate{Workload: r.Subject, Explain: true, Deliver: slices.ContainsFunc(staged.All(), changesDelivery)}
	if r.Split != nil && r.Split.Counted && len(staged.Args.Steps) == 0 {
		question.Replicas = sweepCounts(r.Split)
		if r.SweepEvidence, err = staged.Propagate(ctx, question); err == nil {
			r.Sweep = SplitFrom(r.SweepEvidence, staged, r.Subject, question.Replicas)
			r.Sweep.Order(r.Split.Places)
		} else if !diag.IsInputError(err) {
			return err
		}
	}
	question.Replicas = counts
	if r.Evidence, err = staged.Propagate(ctx, question); err == nil {
		r.noteSuspension(staged)
	} else if !diag.IsInputError(err) {
		return err
	}
	return nil
}

func changesDelivery(o *scenario.Object) bool {
	return o.IsOverridePolicy() || o.IsPropagationPolicy() && jsontree.At[jsontree.Map](o.Tree, "spec", "suspension") != nil
}

// noteSuspension says where the subject is scheduled and not sent.
func (r *Result) noteSuspension(staged *scenario.Scenario) {
	trials := r.Evidence.Result.Trials
	states := trials[len(trials)-1].Branches[0].States
	held := make([]string, len(states))
	for step, state := range states {
		var clusters []string
		binding, _ := BindingOf(state, staged, r.Subject)
		for _, delivery := range binding.Deliveries {
			if delivery.Suspended {
				clusters = append(clusters, delivery.Cluster)
			}
		}
		held[step] = strings.Join(clusters, ", ")
	}
	throughout := !slices.ContainsFunc(held, func(clusters string) bool { return clusters != held[0] })
	for step, clusters := range held {
		when := ""
		switch {
		case clusters == "" || throughout && step > 0:
			continue
		case !throughout && step == 0:
			when = " at the start"
		case !throughout:
			when = fmt.Sprint(" after step ", step)
		}
		r.Caveats = append(r.Caveats, fmt.Sprintf("Dispatching to %s is suspended%s: the workload is scheduled there, and nothing is sent.", clusters, when))
	}
}

// PlacementTitle heads the card of a result that says where a workload goes.
const PlacementTitle = "Where %s lands"

// Compute records where a policy with no directive sends a workload.
func Compute(ctx context.Context, staged *scenario.Scenario, workload engine.Ref, forSite bool) (Result, error) {
	result := Result{Title: PlacementTitle, Status: Computed, Subject: workload, Settings: staged.Args.Settings, Inputs: staged.Inputs()}
	split, err := SplitOf(ctx, staged, workload, nil)
	if err != nil {
		return result, err
	}
	if result.Split, result.Actual = split, split.Table(); forSite {
		err = result.Illustrate(ctx, staged, nil)
	}
	return result, err
}
