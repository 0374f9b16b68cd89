package verify

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/advice"
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
)

// policyRun runs the policies of a block that stands alone.
type policyRun struct {
	*checker
	lab   example.Lab
	block *block
	// waiting holds the policies that have yet to reach the scheduler.
	waiting []*example.Member
}

// runPolicies runs a block as a whole if it has workloads, and then each policy that claimed none of them
// on stand-ins.
func (c *checker) runPolicies(ctx context.Context, lab example.Lab, b *block, members []*example.Member) error {
	r := policyRun{checker: c, lab: lab, block: b}
	var runnable []*example.Member
	for _, m := range members {
		usable := !m.Admission.Refused() && !m.Source.ShapeOnly() && !m.IsCRD()
		if usable {
			runnable = append(runnable, m)
		}
		switch {
		case !m.IsPropagationPolicy() || m.Source.Output || m.AtFault():
		case b.tabled[m.Source]:
			c.file.Counts.PoliciesRun++
		case usable:
			r.waiting = append(r.waiting, m)
		default:
			c.leaveUnchecked(b.text.Span(m.Source.Span()), notRun+partialReason(m), false)
		}
	}
	isOverride := func(m *example.Member) bool { return m.IsOverridePolicy() }
	if len(r.waiting) == 0 && !slices.ContainsFunc(runnable, isOverride) {
		return nil
	}

	whole := lab.Of(*b.arguments, runnable)
	if len(whole.Where(engine.Ref.IsTemplate)) > 0 && !b.reviewed {
		if err := r.runTogether(ctx, whole); err != nil {
			return err
		}
	}
	for _, policy := range slices.Clone(r.waiting) {
		if err := r.runAlone(ctx, whole, policy); err != nil {
			return err
		}
	}
	return nil
}

const notRun = "the policy was not run: "

func (r *policyRun) runTogether(ctx context.Context, whole *example.Example) error {
	staged, err := whole.WithAwaitedOverrides().ForKarmada(ctx)
	if err == nil {
		err = r.review(ctx, staged)
	}
	if err != nil {
		first := r.block.sources[slices.IndexFunc(r.block.sources, func(s *example.Source) bool { return s.IsPropagationPolicy() || s.IsOverridePolicy() })]
		r.waiting = nil
		return r.stoppedBy(err, r.block, first, notRun)
	}
	return nil
}

func (r *policyRun) runAlone(ctx context.Context, whole *example.Example, policy *example.Member) error {
	staged, err := whole.Alone(ctx, policy)
	if err == nil {
		err = r.review(ctx, staged)
	}
	if err == nil && slices.Contains(r.waiting, policy) {
		err = example.Undecided("it does not claim even a stand-in that is made for its selectors")
	}
	return r.stoppedBy(err, r.block, policy.Source, notRun)
}

func (r *policyRun) review(ctx context.Context, staged *example.Example) error {
	placements, err := advice.Review(ctx, staged, engine.Ref{}, r.surroundings(r.block))
	if err != nil {
		return err
	}
	for _, placed := range placements {
		at := slices.Index(r.waiting, placed.Policy)
		if at < 0 {
			continue
		}
		r.waiting = slices.Delete(r.waiting, at, at+1)
		if stall := placed.Binding.Stalled; stall != nil {
			r.leaveUnchecked(r.block.text.Span(placed.Policy.Source.Span()), notRun+stall.Reason, false)
			continue
		}
		r.file.Counts.PoliciesRun++
		if _, inTable := r.block.tabled[placed.Policy.Source]; inTable {
			continue
		}
		if placed.Binding.Failure != "" {
			if err := advice.Unschedulable(ctx, r.lab, placed); err != nil {
				return err
			}
		}
		if err := r.recordResult(ctx, staged, placed); err != nil {
			return err
		}
	}
	return nil
}

func (r *policyRun) recordResult(ctx context.Context, staged *example.Example, placed advice.Placement) error {
	if r.Keep < KeepProofs {
		return nil
	}
	proof, err := claim.Compute(ctx, staged, staged.Member(placed.Binding.Object).Ref, r.Keep >= KeepEvidence)
	proof.Heading, proof.Versions = r.block.section().Heading, r.engine.Versions()
	if r.block.fence != nil {
		proof.Target = r.block.fence.Span
	}
	if err == nil {
		r.record(r.block.text.Span(placed.Policy.Source.Span()), proof)
	}
	return err
}

// surroundings gathers the objects of a page's other blocks.
func (c *checker) surroundings(alone *block) advice.Surroundings {
	var around advice.Surroundings
	for _, b := range c.blocks {
		if b == alone || b.taken != "" {
			continue
		}
		if around.Elsewhere = append(around.Elsewhere, b.sources...); b.fence.Section == alone.fence.Section {
			around.Beside = append(around.Beside, b.sources...)
		}
	}
	return around
}
