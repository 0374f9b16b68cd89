package verify

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/advice"
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// runPolicies runs a block as a whole if it has workloads, and then each policy that claimed none of them
// on stand-ins.
func (a *alone) runPolicies(ctx context.Context, members []*example.Member) error {
	var runnable []*example.Member
	for _, source := range a.fleet {
		cluster, err := a.lab.Admit(ctx, &example.Source{Document: source.Document, Report: func(diag.Diagnostic) {}})
		if err != nil {
			return a.stoppedBy(err, a.sources[0], a.leaveUnrun)
		}
		if !cluster.Admission.Refused() {
			runnable = append(runnable, cluster)
		}
	}
	for _, m := range members {
		usable := !m.Admission.Refused() && !m.Source.ShapeOnly() && !m.IsCRD()
		if usable {
			runnable = append(runnable, m)
		}
		switch {
		case !m.IsPropagationPolicy() || m.Source.Output || m.AtFault():
		case a.covered.tabled[m.Source.Document]:
			a.counts.PoliciesRun++
		case a.covered.overLimit:
		case usable:
			a.waiting = append(a.waiting, m)
		default:
			a.leaveUnrun(m.Source.Span(), partialReason(m))
		}
	}
	whole := a.lab.Of(a.arguments, runnable)
	policies := slices.Concat(a.waiting, whole.Where(engine.Ref.IsOverridePolicy))
	for _, policy := range policies {
		if err := advice.IdleSelectors(ctx, whole, policy); err != nil {
			return a.stoppedBy(err, policy.Source, a.leaveUnrun)
		}
	}
	if len(policies) > 0 && len(whole.Where(engine.Ref.IsTemplate)) > 0 && !a.covered.reviewed {
		staged, err := whole.WithAwaitedOverrides().ForKarmada(ctx)
		if err == nil {
			err = a.review(ctx, staged)
		}
		if err != nil {
			return a.stoppedBy(err, policies[0].Source, a.leaveUnrun)
		}
	}
	for _, policy := range slices.Clone(a.waiting) {
		if err := a.runOnStandIns(ctx, whole, policy); err != nil {
			return err
		}
	}
	return nil
}

func (a *alone) leaveUnrun(at diag.Span, why string) {
	a.unchecked = append(a.unchecked, manifest.Fragment{Span: at, Reason: "the policy was not run: " + why})
}

func (a *alone) runOnStandIns(ctx context.Context, whole *example.Example, policy *example.Member) error {
	staged, err := whole.Alone(ctx, policy)
	if err == nil {
		err = a.review(ctx, staged)
	}
	if err == nil && slices.Contains(a.waiting, policy) {
		err = example.Undecided("it does not claim even a stand-in that is made for its selectors")
	}
	return a.stoppedBy(err, policy.Source, a.leaveUnrun)
}

func (a *alone) review(ctx context.Context, staged *example.Example) error {
	placements, err := advice.Review(ctx, staged, engine.Ref{}, a.around)
	for _, placed := range placements {
		if at := slices.Index(a.waiting, placed.Policy); at >= 0 && err == nil {
			a.waiting = slices.Delete(a.waiting, at, at+1)
			err = a.conclude(ctx, staged, placed)
		}
	}
	return err
}

func (a *alone) conclude(ctx context.Context, staged *example.Example, placed advice.Placement) error {
	source := placed.Policy.Source
	if stall := placed.Binding.Stalled; stall != nil {
		a.leaveUnrun(source.Span(), stall.Reason)
		return nil
	}
	a.counts.PoliciesRun++
	if _, inTable := a.covered.tabled[source.Document]; inTable {
		return nil
	}
	if placed.Binding.Failure != "" {
		if err := advice.Unschedulable(ctx, a.lab, placed); err != nil {
			return err
		}
	}
	if a.keep < KeepProofs {
		return nil
	}
	proof, err := claim.Compute(ctx, staged, staged.Member(placed.Binding.Object).Ref, a.keep >= KeepEvidence)
	if proof.Target = source.Span(); err == nil {
		a.results = append(a.results, proof)
	}
	return err
}
