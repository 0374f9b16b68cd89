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
		if !cluster.Admission.Refused() {
			runnable = append(runnable, cluster)
		}
	}
	for _, o := range objects {
		usable := !o.Admission.Refused() && !o.Source.ShapeOnly() && !o.IsCRD() && (o.Source.TakenFor == "" || o.IsPropagationPolicy())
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
			err = a.conclude(staged, placed)
		}
	}
	return err
}

func (a *blockRun) conclude(staged *scenario.Scenario, placed check.Placement) error {
	source := placed.Policy.Source
	if stall := placed.Binding.Stalled; stall != nil {
		a.leaveUnrun(source.Span(), stall.Reason)
		return nil
	}
	a.counts.PoliciesRun++
	if a.Covered.ByTable || a.Keep < KeepResults {
		return nil
	}
	result, err := check.Compute(a.pass.Context, staged, staged.Find(placed.Binding.Object).Ref, a.Keep >= KeepEvidence)
	if err == nil && a.Keep >= KeepEvidence {
		err = result.NoteCompetitors(a.pass.Context, staged, a.whole, placed.Policy)
	}
	if result.Target = source.Span(); err == nil {
		a.results = append(a.results, result)
	}
	return err
}

// shareWarnings gives each result the block's warnings, but for those about its other policies.
func (a *blockRun) shareWarnings() {
	for i, result := range a.results {
		for _, found := range a.diagnostics {
			aboutAnother := slices.ContainsFunc(a.sources, func(s *scenario.Source) bool {
				return s.IsPropagationPolicy() && s.Span() != result.Target && s.Span().Contains(found.Span.Start)
			})
			if !isError(found) && !aboutAnother {
				a.results[i].Warnings = append(a.results[i].Warnings, found)
			}
		}
	}
}
