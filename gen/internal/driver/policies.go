package driver

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// runPolicies runs a block as a whole if it has workloads, and then each policy that claimed none of them
// on stand-ins.
func (a *blockRun) runPolicies(objects []*scenario.Object) error {
	var runnable []*scenario.Object
	for _, source := range sourcesOf(a.Fleet, diag.Nowhere) {
		cluster, err := a.pass.Runner.Admit(a.pass.Context, source)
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
			a.counts.PoliciesRun++
		case a.Covered.OverLimit:
		case usable:
			a.waiting = append(a.waiting, o)
		default:
			a.leaveUnrun(o.Source.Span(), partialReason(o))
		}
	}
	whole := a.pass.Runner.Of(a.Args, runnable)
	a.whole = whole
	policies := slices.Concat(a.waiting, whole.Where(engine.Ref.IsOverridePolicy))
	pass := a.pass
	pass.Start, pass.Scenario, pass.Unrun, pass.Admitted = a.sources, whole, policies, objects
	if err := runRules(&pass); err != nil {
		return a.stoppedBy(err, a.sources[0], a.leaveUnrun)
	}
	if len(policies) > 0 && len(whole.Where(engine.Ref.IsTemplate)) > 0 && !a.Covered.Reviewed {
		staged, err := whole.WithAwaitedOverrides().ForKarmada(a.pass.Context)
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

func (a *blockRun) leaveUnrun(at diag.Span, why string) {
	a.unchecked = append(a.unchecked, manifest.Fragment{Span: at, Reason: "the policy was not run: " + why})
}

func (a *blockRun) runOnStandIns(whole *scenario.Scenario, policy *scenario.Object) error {
	staged, err := whole.Standalone(a.pass.Context, policy)
	if err == nil {
		err = a.review(staged)
	}
	if err == nil && slices.Contains(a.waiting, policy) {
		err = diag.Uncheckedf("it does not claim even a stand-in that is made for its selectors")
	}
	return a.stoppedBy(err, policy.Source, a.leaveUnrun)
}

func (a *blockRun) review(staged *scenario.Scenario) error {
	pass := a.pass
	pass.Scenario = staged
	placements, err := review(&pass, engine.Ref{})
	for _, placed := range placements {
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
		a.leaveUnrun(placed.Policy.Source.Span(), stall.Reason)
		return
	}
	a.counts.PoliciesRun++
	a.ran = append(a.ran, policyRun{placed.Policy, staged})
}
