package block

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// runPolicies runs a block as a whole if it has workloads, and then each policy that claimed none of them
// on stand-ins.
func (a *blockRun) runPolicies(objects []*scenario.Object) error {
	var runnable []*scenario.Object
	for _, source := range plan.SourcesOf(a.Fleet, diag.Nowhere) {
		cluster, err := a.runner.Admit(a.ctx, source)
		if err != nil {
			return a.stoppedBy(err, a.sources[0], a.leaveUnrun)
		}
		if !cluster.Admission.Rejected() {
			runnable = append(runnable, cluster)
		}
	}
	for _, o := range objects {
		usable := !o.Admission.Rejected() && !o.Source.ShapeOnly() && !o.IsCRD() && (o.Source.TakenFor == "" || o.IsPropagationPolicy())
		if usable {
			runnable = append(runnable, o)
		}
		switch {
		case !o.IsPropagationPolicy() || o.Source.Output || o.Source.Shared || o.AtFault():
		case slices.Contains(a.Covered.Placed, slices.Index(a.sources, o.Source)):
			a.Counts.PoliciesRun++
		case a.Covered.OverLimit:
		case usable:
			a.waiting = append(a.waiting, o)
		default:
			a.leaveUnrun(o.Source.Span(), partialReason(o))
		}
	}
	whole := a.runner.Of(a.Args, runnable)
	a.whole = whole
	policies := slices.Concat(a.waiting, whole.Where(engine.Ref.IsOverridePolicy))
	pass := &check.BlockPass{RulePass: a.rulePass(whole), Sources: a.sources, Admitted: objects, Unrun: policies}
	err := pass.Apply(a.Rules)
	if err != nil {
		return a.stoppedBy(err, a.sources[0], a.leaveUnrun)
	}
	if len(policies) > 0 && len(whole.Where(engine.Ref.IsTemplate)) > 0 && !a.Covered.Reviewed {
		staged, err := whole.WithAwaitedOverrides().ForKarmada(a.ctx)
		if err == nil {
			err = a.review(staged)
		}
		if err != nil {
			return a.stoppedBy(err, policies[0].Source, a.leaveUnrun)
		}
	}
	for _, policy := range slices.Clone(a.waiting) {
		if err := a.runOnStandIns(whole, policy); err != nil {
			return err
		}
	}
	return nil
}

func (a *blockRun) leaveUnrun(at diag.Span, why reason.Reason) {
	a.Gaps = append(a.Gaps, plan.Gap{Span: at, Reason: why.After("the policy was not run: ")})
}

func (a *blockRun) runOnStandIns(whole *scenario.Scenario, policy *scenario.Object) error {
	staged, err := whole.Standalone(a.ctx, policy)
	if err == nil {
		err = a.review(staged)
	}
	if err == nil && slices.Contains(a.waiting, policy) {
		err = diag.Unchecked(reason.IdlePolicy.With("it does not claim even a stand-in that is made for its selectors"))
	}
	return a.stoppedBy(err, policy.Source, a.leaveUnrun)
}

func (a *blockRun) rulePass(staged *scenario.Scenario) check.RulePass {
	return check.RulePass{Context: a.ctx, Report: a.report, Scenario: staged}
}

func (a *blockRun) review(staged *scenario.Scenario) error {
	pass := &check.ScenarioPass{RulePass: a.rulePass(staged), Runner: a.runner, Stated: a.Covered.ByTable, Beside: a.beside, Interpreters: documentsOf(a.Interpreters)}
	err := pass.Review(a.Rules, engine.Ref{})
	for _, placed := range pass.Placements {
		if at := slices.Index(a.waiting, placed.Policy); at >= 0 && err == nil {
			a.waiting = slices.Delete(a.waiting, at, at+1)
			a.conclude(staged, placed)
		}
	}
	return err
}

func (a *blockRun) conclude(staged *scenario.Scenario, placed check.Placement) {
	stall := placed.Binding.Stalled
	if stall != nil {
		a.leaveUnrun(placed.Policy.Source.Span(), reason.IdlePolicy.With(stall.Reason))
		return
	}
	a.Counts.PoliciesRun++
	a.ran = append(a.ran, policyRun{placed.Policy, staged})
}
