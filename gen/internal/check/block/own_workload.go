package block

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// workloadsAround returns the objects of other blocks that have a kind which a block's policies select: those above it
// from the nearest on, and then those below.
func workloadsAround(b *plan.Block, holders []*plan.Block) []*manifest.Document {
	var kinds []string
	for _, document := range slices.Concat(b.Documents, b.Parts) {
		if document.IsPropagationPolicy() {
			for _, selector := range jsontree.Maps(document.Tree, "spec", "resourceSelectors") {
				kinds = append(kinds, jsontree.At[string](selector, "kind"))
			}
		}
	}
	var above, below []*manifest.Document
	for _, other := range holders {
		for _, document := range other.Documents {
			switch {
			case other == b || other.Owner != nil || !slices.Contains(kinds, document.Kind):
			case other.Offset() < b.Offset():
				above = append(above, document)
			default:
				below = append(below, document)
			}
		}
	}
	slices.Reverse(above)
	return append(above, below...)
}

// computeOnOwnWorkload runs policies on the first workload of the page that they claim, and that has the kind of their
// stand-in. It returns nil if there is none.
func (r *rivalry) computeOnOwnWorkload(policies []*scenario.Object, standIn *scenario.Object) (*check.Result, error) {
	workloads, err := r.admitBeside(r.Workloads)
	if err != nil {
		return nil, err
	}
	for _, workload := range workloads {
		if workload.Kind != standIn.Kind || slices.ContainsFunc(policies, func(policy *scenario.Object) bool { return !policy.MaySelect(workload) }) {
			continue
		}
		result, err := r.computeAmong(policies, workload)
		if diag.IsInputError(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if result.Split.Any(func(outcome check.SplitBranch) bool { return outcome.Policy != "" }) {
			return &result, nil
		}
	}
	return nil, nil
}

func (r *rivalry) computeAmong(policies []*scenario.Object, workload *scenario.Object) (check.Result, error) {
	staged := r.stage(policies, workload)
	if len(policies) > 1 {
		contest := check.Contest{Staged: staged, Workload: workload}
		return contest.Compute(r.ctx, r.ForSite)
	}
	return check.Compute(r.ctx, staged, workload.Ref, r.ForSite)
}
