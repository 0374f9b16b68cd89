package check

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Contest is a workload that several policies select. They are one example, since only one of them places it.
type Contest struct {
	Staged   *scenario.Scenario
	Workload *scenario.Object
	// Policies are in the scenario's order, and Winner is the one that takes the workload.
	Policies []*scenario.Object
	Winner   *scenario.Object
}

// ContestOver asks which of a scenario's policies select a workload. It returns nil unless several do.
func ContestOver(ctx context.Context, staged *scenario.Scenario, workload *scenario.Object) (*Contest, error) {
	evidence, err := staged.Propagate(ctx, engine.Propagate{Explain: true})
	if err != nil {
		return nil, err
	}
	binding, _ := BindingOf(evidence.Result.Trials[0].Branches[0].States[0], staged, workload.Ref)
	if binding.Stalled != nil {
		binding.Policy = &binding.Stalled.Policy
	}
	if binding.Policy == nil || len(binding.Candidates) == 0 {
		return nil, nil
	}
	contest := &Contest{Staged: staged, Workload: workload, Winner: staged.Find(*binding.Policy)}
	selecting := map[*scenario.Object]bool{contest.Winner: true}
	for _, candidate := range binding.Candidates {
		selecting[staged.Find(candidate.Policy)] = true
	}
	contest.Policies = slices.DeleteFunc(staged.Where(engine.Ref.IsPropagationPolicy), func(o *scenario.Object) bool { return !selecting[o] })
	return contest, nil
}

// Compute records where the workload goes, and by which policy.
func (c *Contest) Compute(ctx context.Context, forSite bool) (Result, error) {
	result, err := Compute(ctx, c.Staged, c.Workload.Ref, forSite)
	if err == nil {
		result.Actual = result.Split.TableOf(append(result.Split.FreshColumns(false), PolicyColumn))
	}
	return result, err
}
