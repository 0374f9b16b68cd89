package block

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// contest is a workload that several policies select.
type contest struct {
	*check.Contest
	// supposed is set for a stand-in that they all select only because it was given their labels.
	supposed bool
}

// rivalry finds the workloads that a block's policies compete for.
type rivalry struct {
	*blockRun
	// policies are the block's own, and then their rivals in the section's other blocks.
	policies []*scenario.Object
	// written holds the workloads of the block and of its section.
	written  []*scenario.Object
	contests []contest
	// tried holds the stand-ins that have been put to the engine, by their JSON.
	tried map[string]bool
	// unsettled holds the policies that could not be run together.
	unsettled []*scenario.Object
}

// findRivals tries the workloads that the page shows, and then stand-ins for the policies' selectors.
func (a *blockRun) findRivals() (*rivalry, error) {
	r := &rivalry{blockRun: a, policies: a.whole.Where(engine.Ref.IsPropagationPolicy), tried: map[string]bool{}}
	others, err := r.admitBeside(a.rivalsBeside())
	r.policies = append(r.policies, others...)
	if err != nil || len(r.policies) < 2 {
		return r, err
	}
	workloads, err := r.admitBeside(slices.DeleteFunc(slices.Clone(a.beside), func(d *manifest.Document) bool {
		return !d.IsTemplate() || a.whole.Find(d.Ref) != nil || !slices.ContainsFunc(r.policies, selectsKind(d.Kind))
	}))
	if err != nil {
		return r, err
	}
	r.written = append(a.whole.Where(engine.Ref.IsTemplate), workloads...)
	for _, workload := range r.written {
		err = r.try(workload, false)
		if err != nil {
			return r, err
		}
	}
	return r, r.tryStandIns()
}

// rivalsBeside returns the policies of the section's other blocks, if the section is about which one wins: one has a
// priority, and no name is used twice. Otherwise they are alternatives.
func (a *blockRun) rivalsBeside() []*manifest.Document {
	isNoPolicy := func(d *manifest.Document) bool { return !d.IsPropagationPolicy() }
	seen, hasPriority := map[engine.Ref]bool{}, false
	for _, policy := range slices.DeleteFunc(slices.Concat(a.Block.Documents, a.beside), isNoPolicy) {
		if seen[scenario.Identity(policy.Ref)] {
			return nil
		}
		seen[scenario.Identity(policy.Ref)] = true
		_, stated := jsontree.Get(policy.Tree, "spec", "priority")
		hasPriority = hasPriority || stated
	}
	if !hasPriority {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.beside), isNoPolicy)
}

func selectsKind(kind string) func(*scenario.Object) bool {
	return func(policy *scenario.Object) bool {
		return slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool { return selector["kind"] == kind })
	}
}

// admitBeside returns those of other blocks' objects that can be run. Their own blocks report their faults.
func (r *rivalry) admitBeside(documents []*manifest.Document) ([]*scenario.Object, error) {
	var objects []*scenario.Object
	for _, source := range plan.SourcesOf(documents, diag.Nowhere) {
		source.MayBeExcerpt = true
		object, err := r.runner.Admit(r.ctx, source)
		if err != nil && !diag.IsInputError(err) {
			return nil, err
		}
		if err == nil && !object.Admission.Rejected() && !source.ShapeOnly() {
			objects = append(objects, object)
		}
	}
	return r.runner.Of(r.Args, objects).Objects, nil
}

// tryStandIns tries each stand-in as it is, and then with the labels that the other policies select: a policy that names
// a workload competes with one that selects by labels, unless the page shows that it does not.
func (r *rivalry) tryStandIns() error {
	// Each block of a section must come to the same contests.
	byName := slices.SortedStableFunc(slices.Values(r.policies), func(a, b *scenario.Object) int { return strings.Compare(a.String(), b.String()) })
	var standIns []*scenario.Object
	for _, policy := range byName {
		for _, selector := range policy.Selectors()[:min(len(policy.Selectors()), scenario.MaxStandIns)] {
			standIn, err := r.whole.StandIn(r.ctx, policy, selector)
			if err != nil && !diag.IsInputError(err) {
				return err
			}
			if err == nil && !standIn.Admission.Rejected() && !r.isWritten(standIn.Ref) && !r.hasWritten(policy) {
				standIns = append(standIns, standIn)
			}
		}
	}
	for _, standIn := range standIns {
		err := r.try(standIn, false)
		if err != nil {
			return err
		}
	}
	for _, standIn := range standIns {
		if slices.ContainsFunc(r.contests, func(c contest) bool { return c.Workload.Source != nil && c.Workload.Kind == standIn.Kind }) {
			continue // the page shows what its policies compete for
		}
		err := r.try(standIn.WithLabelsFor(byName), true)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rivalry) isWritten(ref engine.Ref) bool {
	return slices.ContainsFunc(r.written, func(o *scenario.Object) bool { return o.Same(ref) })
}

// hasWritten reports whether a policy takes or competes for a workload that the page shows, and so needs no stand-in.
func (r *rivalry) hasWritten(policy *scenario.Object) bool {
	return slices.ContainsFunc(r.ran, func(run policyRun) bool { return run.policy == policy && len(run.staged.StandIns()) == 0 }) ||
		slices.ContainsFunc(r.contests, func(c contest) bool { return c.Workload.Source != nil && slices.Contains(c.Policies, policy) })
}

// try enters the contest over a workload, if there is one.
func (r *rivalry) try(workload *scenario.Object, supposed bool) error {
	if r.tried[string(workload.JSON)] {
		return nil
	}
	r.tried[string(workload.JSON)] = true
	policies := slices.DeleteFunc(slices.Clone(r.policies), func(policy *scenario.Object) bool { return !policy.MaySelect(workload) })
	if len(policies) < 2 || !slices.ContainsFunc(policies, r.isOwn) {
		return nil
	}
	found, err := check.ContestOver(r.ctx, r.stage(policies, workload), workload)
	if diag.IsInputError(err) {
		r.unsettled = append(r.unsettled, policies...)
		return nil
	}
	if found == nil || !slices.ContainsFunc(found.Policies, r.isOwn) {
		return err
	}
	found.Staged = r.stage(found.Policies, workload)
	r.contests = append(r.contests, contest{found, supposed})
	return nil
}

// stage runs a workload of the block with the rest of the block, and any other with its policies alone.
func (r *rivalry) stage(policies []*scenario.Object, workload *scenario.Object) *scenario.Scenario {
	if !r.isOwn(workload) {
		return r.whole.Around(policies, workload)
	}
	others := slices.DeleteFunc(slices.Clone(policies), r.isOwn)
	return r.whole.WithObjects(slices.Concat(r.whole.Objects, others)).WithAwaitedOverrides().WithFleet()
}

func (r *rivalry) isOwn(o *scenario.Object) bool { return slices.Contains(r.whole.Objects, o) }

// covers reports whether a contest shows what becomes of a workload that a policy took when it was run without its rivals.
func (r *rivalry) covers(policy, workload *scenario.Object) bool {
	if workload.Source == nil && r.hasWritten(policy) {
		return true
	}
	return r.isRepeated(policy, workload) || slices.ContainsFunc(r.contests, func(c contest) bool {
		return bytes.Equal(c.Workload.JSON, workload.JSON) && slices.Contains(c.Policies, policy)
	})
}

// isRepeated reports whether a policy that names a workload keeps it when that has the labels of its rivals too.
func (r *rivalry) isRepeated(winner, workload *scenario.Object) bool {
	isNamed := slices.ContainsFunc(winner.Selectors(), func(selector jsontree.Map) bool { return selector["name"] == workload.Name })
	return isNamed && slices.ContainsFunc(r.contests, func(c contest) bool {
		return c.supposed && c.Workload != workload && c.Winner == winner && c.Workload.Same(workload.Ref)
	})
}
