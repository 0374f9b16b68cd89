package live

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// maxCombinedTies is how many divided workloads have their tie orders combined in every way.
// Further ones go with the last of those.
const maxCombinedTies = 4

// propagation is an example on Karmada's controllers.
type propagation struct {
	*example
	spec engine.Propagate
	// fixtures are the clusters, policies and so on. They are stored before the templates, and stay
	// from one run to the next unless steps may have changed them.
	fixtures storedObjects
	// fixturesEnd is the relay's count of changes once they were stored.
	fixturesEnd int
}

// trialRun is one run from the start.
type trialRun struct {
	*propagation
	clock
	// objects are in the order that they were first applied.
	objects storedObjects
	// descending holds each template's order of ties. One that is not set beforehand takes that of its first UID.
	descending map[engine.Ref]bool
	// divided lists the workloads whose replicas were divided, so that their tie order may matter.
	divided []engine.Ref
	// used is what the members have last reported as running.
	used usage
	// joining are the clusters that have not reported yet.
	joining storedObjects
	// reachable holds what the last down or up step made of a cluster.
	reachable map[string]bool
	// outageTaints holds the key of the not-ready or unreachable taint that the page gives a cluster.
	outageTaints map[string]string
	// sentTo holds the clusters that have received an object under preserveResourcesOnDeletion.
	sentTo map[engine.Ref]sets.Set[string]
	// seen holds the UID of every object that this run has written.
	seen map[string]bool
	// rejections and reply are those of the last step.
	rejections []engine.Rejection
	reply      *engine.Reply
	session    *kubectl.Session
}

func (p *propagation) newRun() *trialRun {
	return &trialRun{
		propagation: p, clock: newClock(), descending: map[engine.Ref]bool{}, sentTo: map[engine.Ref]sets.Set[string]{},
		seen: map[string]bool{}, reachable: map[string]bool{}, outageTaints: map[string]string{},
	}
}

func (x *example) propagate(ctx context.Context) error {
	p := &propagation{example: x, spec: *x.request.Propagate}
	if err := x.withTimeout(ctx, p.prepare); err != nil {
		return err
	}
	counts := []*int32{nil}
	if len(p.spec.Replicas) > 0 {
		counts = nil
		for _, count := range p.spec.Replicas {
			counts = append(counts, &count)
		}
	}
	for _, count := range counts {
		trial, err := p.trial(ctx, count)
		if x.result.Trials = append(x.result.Trials, trial); err != nil {
			return err
		}
	}
	return x.withTimeout(ctx, func(ctx context.Context) error { return x.cleanup(ctx, 0) })
}

// missingControllers names, by the kind that they act on, the controllers that need more than an ideal member serves.
var missingControllers = map[string]string{
	"FederatedHPA": "the FederatedHPA controller", "MultiClusterService": "the MultiClusterService controllers",
}

func (p *propagation) prepare(ctx context.Context) error {
	if err := p.providePlaceholderCRDs(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(p.spec.Dumped, func(dumped engine.Dumped) bool { return dumped.Binding != nil }) {
		return problemf(engine.Unanswerable, nil, "a live control plane cannot start from the bindings of a dump")
	}
	objects := p.everyObject()
	for _, object := range objects {
		selects := func(policy engine.Object) bool {
			return policy.IsPropagationPolicy() && slices.ContainsFunc(jsontree.Maps(jsontree.DecodeMap(policy.JSON), "spec", "resourceSelectors"),
				func(selector jsontree.Map) bool { return selector["kind"] == object.Kind })
		}
		if controller := missingControllers[object.Kind]; controller != "" && object.IsKarmada() {
			return problemf(engine.Unanswerable, &object.Ref, "a live control plane does not run %s", controller)
		}
		// v1.13 was seen to end one such example in two ways, the rarer of which repeating would often miss.
		if p.randomTies && object.Kind == "WorkloadRebalancer" {
			return problemf(engine.Unanswerable, &object.Ref, "on this release, what a WorkloadRebalancer does differs from run to run")
		}
		if !p.canStore(object.Ref) && slices.ContainsFunc(objects, selects) {
			return problemf(engine.Unanswerable, &object.Ref, "a live control plane does not store %s, so it cannot propagate it", object.Ref)
		}
	}
	// Works are most of all writes, and nothing reads them if there are no members.
	if !p.usesMembers() && !p.spec.Deliver && !slices.ContainsFunc(objects, func(object engine.Object) bool { return isNamespace(object.Ref) }) {
		p.plane.Relay.Discard("namespaces", works)
	}
	return p.plane.StartControllers(ctx, plane.Karmada)
}

// trial runs the example with whatever UIDs come, and then with every other order of ties that could matter, or
// again and again if the release breaks ties at random.
func (p *propagation) trial(ctx context.Context, count *int32) (engine.Trial, error) {
	var trial engine.Trial
	var stopped error
	first := &trialRun{}
	for flips := 0; flips < 1<<min(len(first.divided), maxCombinedTies); flips++ {
		r := p.newRun()
		for i, workload := range first.divided {
			r.descending[workload] = first.descending[workload] != (flips>>min(i, maxCombinedTies-1)&1 == 1)
		}
		var branch engine.Branch
		err := p.withTimeout(ctx, func(ctx context.Context) (err error) {
			branch, err = r.run(ctx, count)
			return err
		})
		if known, ok := errors.AsType[*problemError](err); ok && known.Step > 0 && p.hasCommands() {
			// The states before the problem still count, in every order of ties.
			stopped, p.spec.Steps = err, p.spec.Steps[:known.Step-1]
			for i := range trial.Branches {
				trial.Branches[i].States = trial.Branches[i].States[:known.Step]
			}
		} else if err != nil {
			return engine.Trial{}, err
		}
		if flips == 0 && !p.randomTies {
			first = r
		}
		if !slices.ContainsFunc(trial.Branches, func(seen engine.Branch) bool { return jsontree.Equal(seen, branch) }) {
			trial.Branches = append(trial.Branches, branch)
		}
	}
	if p.randomTies {
		var err error
		trial.Branches, err = repeat(trial.Branches, func() (branch engine.Branch, err error) {
			err = p.withTimeout(ctx, func(ctx context.Context) (err error) {
				branch, err = p.newRun().run(ctx, count)
				return err
			})
			return branch, err
		})
		if err != nil {
			return engine.Trial{}, err
		}
	}
	slices.SortStableFunc(trial.Branches, karmada.LargerFirst)
	return trial, stopped
}

// run returns the states before a problem too.
func (r *trialRun) run(ctx context.Context, count *int32) (branch engine.Branch, err error) {
	if err := r.start(ctx, count); err != nil {
		return branch, asProblem(err)
	}
	for n := 0; err == nil; n++ {
		var state engine.State
		if n > 0 {
			err = r.applyStep(ctx, r.spec.Steps[n-1])
		}
		if err == nil {
			state, err = r.observe(ctx)
		}
		if known, ok := errors.AsType[*problemError](err); ok {
			problem := known.Problem
			problem.Step = n
			return branch, errors.Join(&problemError{problem}, r.finish(ctx))
		}
		if branch.States = append(branch.States, state); err == nil && n == len(r.spec.Steps) {
			return branch, r.finish(ctx)
		}
	}
	return branch, err
}

// finish removes what the next run cannot use again.
func (r *trialRun) finish(ctx context.Context) error {
	if r.usesMembers() || slices.ContainsFunc(r.fixtures, func(fixture *storedObject) bool { return !isPassive(fixture.Ref) }) {
		r.fixtures, r.fixturesEnd = nil, 0
	}
	return r.cleanup(ctx, r.fixturesEnd)
}

// isPassive reports whether an object stays as it is while workloads come and go.
func isPassive(object engine.Ref) bool {
	return object.IsCluster() || object.IsPropagationPolicy() || object.IsOverridePolicy() || object.Kind == "ResourceInterpreterCustomization"
}

// start stores the starting state. Templates come once the controllers know all else, which is how
// they would find things if everything had been there before they started.
func (r *trialRun) start(ctx context.Context, count *int32) error {
	r.resetMembers()
	objects := slices.DeleteFunc(r.inOrder(), func(object engine.Object) bool {
		// Bindings and Works on a page show what Karmada wrote. Here it writes its own.
		return object.Group() == workGroup || !r.canStore(object.Ref)
	})
	if i := slices.IndexFunc(objects, func(object engine.Object) bool { return object.Same(r.spec.Workload) }); i >= 0 && count != nil {
		var err error
		if objects[i], err = withReplicas(objects[i], *count); err != nil {
			return err
		}
	}
	storeAll := func(karmadas bool) error {
		return r.plane.Batch(func() error {
			for _, object := range objects {
				if object.IsKarmada() == karmadas {
					if _, err := r.add(ctx, object); err != nil {
						return err
					}
				}
			}
			_, err := r.reportJoining(ctx)
			return err
		})
	}
	if r.objects = slices.Clone(r.fixtures); r.fixtures == nil {
		if err := storeAll(true); err != nil {
			return err
		}
		if err := r.plane.Quiesce(ctx); err != nil {
			return err
		}
		counters, err := r.plane.Relay.Flush(ctx)
		if err != nil {
			return err
		}
		r.fixtures, r.fixturesEnd = slices.Clone(r.objects), counters.Changes
	}
	if err := storeAll(false); err != nil {
		return err
	}
	position := func(e *storedObject) int {
		return slices.IndexFunc(r.request.Objects, func(object engine.Object) bool { return object.Ref == e.applied.Ref })
	}
	slices.SortFunc(r.objects, func(a, b *storedObject) int { return cmp.Compare(position(a), position(b)) })
	return r.converge(ctx)
}

// add stores a new object.
func (r *trialRun) add(ctx context.Context, object engine.Object) (*storedObject, error) {
	if object.Kind == "WorkloadRebalancer" {
		r.awaitNextSecond()
	}
	var accept func(uid string) bool
	if object.IsTemplate() {
		accept = func(uid string) bool {
			if _, chosen := r.descending[object.Ref]; !chosen {
				r.descending[object.Ref] = karmada.DescendingTies(uid)
			}
			return r.descending[object.Ref] == karmada.DescendingTies(uid)
		}
	}
	made, err := r.create(ctx, object, accept)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(r.objects, r.objects.find(made.Ref)); i >= 0 {
		r.objects[i] = made
	} else {
		r.objects = append(r.objects, made)
	}
	if object.IsCluster() {
		r.configureMember(made)
		r.joining = append(r.joining, made)
	}
	return made, nil
}

// exists reports whether an object has not been deleted.
func (r *trialRun) exists(object *storedObject) bool {
	if object == nil {
		return false
	}
	_, stored := r.plane.Relay.Record(object.path)
	return stored || object.readOnly
}
