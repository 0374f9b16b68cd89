package block

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// policyRun is a policy that reached the scheduler, and the scenario in which it did.
type policyRun struct {
	policy *scenario.Object
	staged *scenario.Scenario
}

// The titles of results that turn on labels which the page does not give.
const (
	supposedTitle   = check.PlacementTitle + " if it has the labels that these policies select"
	unrivalledTitle = check.PlacementTitle + " without the labels that other policies select"
)

// computeResults says where the workloads of a block with no table go. There is a result for each workload that several
// policies select, and one for each policy that has a workload to itself. No verdict rests on them.
func (a *blockRun) computeResults() error {
	if a.Covered.ByTable || !a.KeepResults || len(a.ran) == 0 {
		return nil
	}
	rivals, err := a.findRivals()
	if err != nil {
		return err
	}
	for _, c := range rivals.contests {
		err = a.computeContest(rivals, c)
		if err != nil {
			return err
		}
	}
	for _, run := range a.ran {
		err = a.stoppedBy(a.computeAlone(rivals, run), run.policy.Source, a.leaveUnrun)
		if err != nil {
			return err
		}
	}
	return nil
}

// computeContest leaves a contest among several blocks to the block of its winner.
func (a *blockRun) computeContest(rivals *rivalry, c contest) error {
	if !rivals.isOwn(c.Winner) || !c.supposed && rivals.isRepeated(c.Winner, c.Workload) {
		return nil
	}
	result, err := c.Compute(a.ctx, a.ForSite)
	if err != nil {
		return a.stoppedBy(err, c.Winner.Source, a.leaveUnrun)
	}
	if c.supposed {
		result.Title = supposedTitle
	} else if c.Workload.Source == nil {
		result.OnOwnWorkload, err = rivals.computeOnOwnWorkload(c.Policies, c.Workload)
		if err != nil {
			return err
		}
	}
	a.addResult(result, slices.DeleteFunc(slices.Clone(c.Policies), func(policy *scenario.Object) bool { return !rivals.isOwn(policy) }))
	return nil
}

// computeAlone shows the first workload that a policy has to itself, if there is one.
func (a *blockRun) computeAlone(rivals *rivalry, run policyRun) error {
	propagation, err := check.Propagate(a.ctx, run.staged, engine.Ref{})
	if err != nil {
		return err
	}
	for policy, binding := range propagation.Claimed(run.staged) {
		workload := run.staged.Find(binding.Object)
		if policy != run.policy || binding.Stalled != nil || rivals.covers(policy, workload) {
			continue
		}
		result, err := check.Compute(a.ctx, run.staged, workload.Ref, a.ForSite)
		if err != nil {
			return err
		}
		if workload.Source == nil {
			result.OnOwnWorkload, err = rivals.computeOnOwnWorkload([]*scenario.Object{policy}, workload)
			if err != nil {
				return err
			}
		}
		switch {
		case slices.Contains(rivals.unsettled, policy):
			result.Title = "What " + policy.String() + " would do alone"
			result.Caveats = append(result.Caveats, "Other policies may select the workload too, and could not be run with this one.")
		case slices.ContainsFunc(rivals.contests, func(c contest) bool { return c.Workload.Same(workload.Ref) && slices.Contains(c.Policies, policy) }):
			result.Title = unrivalledTitle
		}
		a.addResult(result, []*scenario.Object{policy})
		break
	}
	return nil
}

// addResult puts a result at the first of its policies, with the block's warnings but for those about its other policies.
func (a *blockRun) addResult(result check.Result, policies []*scenario.Object) {
	result.Span = policies[0].Source.Span()
	for _, found := range slices.Concat(a.Block.Diagnostics, a.Diagnostics) {
		aboutAnother := slices.ContainsFunc(a.sources, func(s *scenario.Source) bool {
			return s.IsPropagationPolicy() && s.Span().Contains(found.Span.Start) &&
				!slices.ContainsFunc(policies, func(policy *scenario.Object) bool { return policy.Source.Span() == s.Span() })
		})
		if !a.isError(found) && !aboutAnother {
			result.Warnings = append(result.Warnings, found)
		}
	}
	a.computed = append(a.computed, result)
}
