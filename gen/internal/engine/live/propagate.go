package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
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
		if err != nil {
			return err
		}
		x.result.Trials = append(x.result.Trials, trial)
	}
	return x.withTimeout(ctx, func(ctx context.Context) error { return x.plane.Cleanup(ctx, 0) })
}

func (p *propagation) prepare(ctx context.Context) error {
	if err := p.checkClock(); err != nil {
		return err
	}
	if err := p.providePlaceholderCRDs(ctx); err != nil {
		return err
	}
	objects := p.everyObject()
	for _, object := range objects {
		selects := func(policy engine.Object) bool {
			return policy.IsPropagationPolicy() && slices.ContainsFunc(jsontree.Maps(jsontree.DecodeMap(policy.JSON), "spec", "resourceSelectors"),
				func(selector jsontree.Map) bool { return selector["kind"] == object.Kind })
		}
		if !p.canStore(object.Ref) && slices.ContainsFunc(objects, selects) {
			return problemf(engine.Unanswerable, &object.Ref, "a live control plane does not store %s, so it cannot propagate it", object.Ref)
		}
	}
	// Members' namespaces need not exist, and Works are most of all writes.
	if p.spec.Deliver || slices.ContainsFunc(objects, func(object engine.Object) bool { return isNamespace(object.Ref) }) {
		p.plane.Relay.Discard("namespaces")
	} else {
		p.plane.Relay.Discard("namespaces", works)
	}
	return p.plane.StartControllers(ctx, plane.Karmada)
}

var errWait = problemf(engine.Unanswerable, nil, "a live control plane's clock cannot be moved on")

// checkClock refuses an example whose answer would depend on how fast the machine is, or take minutes.
func (p *propagation) checkClock() error {
	if slices.ContainsFunc(p.spec.Steps, func(step engine.Step) bool { return step.WaitSeconds != nil }) {
		return errWait
	}
	soon := p.flags.GracefulEvictionTimeout < time.Minute
	for _, object := range p.everyObject() {
		for _, toleration := range jsontree.Maps(jsontree.DecodeMap(object.JSON), "spec", "placement", "clusterTolerations") {
			seconds, _ := jsontree.Int(toleration, "tolerationSeconds")
			soon = soon || 0 < seconds && seconds < 60
		}
	}
	if soon && p.flags.EnableNoExecuteTaintEviction {
		return problemf(engine.Unanswerable, nil, "a toleration or eviction of under a minute could run out while the live example runs")
	}
	return nil
}

// trial runs the example with whatever UIDs come, and then with every other order of ties that could matter.
func (p *propagation) trial(ctx context.Context, count *int32) (engine.Trial, error) {
	var trial engine.Trial
	first := &trialRun{}
	for flips := 0; flips < 1<<min(len(first.divided), maxCombinedTies); flips++ {
		r := &trialRun{propagation: p, descending: map[engine.Ref]bool{}}
		for i, workload := range first.divided {
			r.descending[workload] = first.descending[workload] != (flips>>min(i, maxCombinedTies-1)&1 == 1)
		}
		var history engine.History
		if err := p.withTimeout(ctx, func(ctx context.Context) (err error) {
			history, err = r.run(ctx, count)
			return err
		}); err != nil {
			return trial, err
		}
		if flips == 0 {
			first = r
		}
		for _, variant := range failureVariants(history, p.linkedHistories()) {
			if !slices.ContainsFunc(trial.Histories, func(seen engine.History) bool { return jsontree.Equal(seen, variant) }) {
				trial.Histories = append(trial.Histories, variant)
			}
		}
	}
	slices.SortStableFunc(trial.Histories, karmada.LargerFirst)
	return trial, nil
}

// linkedHistories are the linked engine's for the trial that is under way, if it has any.
func (p *propagation) linkedHistories() []engine.History {
	if n := len(p.result.Trials); n < len(p.linkedResult.Trials) {
		return p.linkedResult.Trials[n].Histories
	}
	return nil
}

func (r *trialRun) run(ctx context.Context, count *int32) (history engine.History, err error) {
	if err := r.start(ctx, count); err != nil {
		return history, asProblem(err)
	}
	var refusals []engine.Refusal
	for n := 0; ; n++ {
		state, err := r.observe(ctx, n)
		if err != nil {
			return history, err
		}
		state.Refusals = refusals
		if history.States = append(history.States, state); n == len(r.spec.Steps) {
			break
		}
		if refusals, err = r.applyStep(ctx, r.spec.Steps[n]); err != nil {
			return history, err
		}
	}
	if len(r.spec.Steps) > 0 || slices.ContainsFunc(r.fixtures, func(fixture *storedObject) bool { return !isPassive(fixture.Ref) }) {
		r.fixtures, r.fixturesEnd = nil, 0
	}
	return history, r.plane.Cleanup(ctx, r.fixturesEnd)
}

// isPassive reports whether an object stays as it is while workloads come and go.
func isPassive(object engine.Ref) bool {
	return object.IsCluster() || object.IsPropagationPolicy() || object.IsOverridePolicy() || object.Kind == "ResourceInterpreterCustomization"
}

// start stores the starting state. Templates come once the controllers know all else, which is how
// they would find things if everything had been there before they started.
func (r *trialRun) start(ctx context.Context, count *int32) error {
	objects := slices.DeleteFunc(slices.Clone(r.request.Objects), func(object engine.Object) bool {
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
					if err := r.add(ctx, object); err != nil {
						return err
					}
				}
			}
			return r.reportJoining(ctx)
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
		return slices.IndexFunc(objects, func(object engine.Object) bool { return object.Ref == e.applied.Ref })
	}
	slices.SortFunc(r.objects, func(a, b *storedObject) int { return cmp.Compare(position(a), position(b)) })
	return r.converge(ctx)
}

// add stores a new object.
func (r *trialRun) add(ctx context.Context, object engine.Object) error {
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
		return err
	}
	if gone := r.objects.find(made.Ref); gone != nil {
		*gone = *made
	} else {
		r.objects = append(r.objects, made)
	}
	if object.IsCluster() {
		r.joining = append(r.joining, made)
	}
	return nil
}

// exists reports whether an object has not been deleted.
func (r *trialRun) exists(object *storedObject) bool {
	if object == nil {
		return false
	}
	_, stored := r.plane.Relay.Record(object.path)
	return stored || object.readOnly
}

func isNamespace(object engine.Ref) bool {
	return object.APIVersion == "v1" && object.Kind == "Namespace"
}
