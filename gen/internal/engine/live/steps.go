package live

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// applyStep makes a step's changes, and returns once the controllers have dealt with them.
func (r *trialRun) applyStep(ctx context.Context, step engine.Step) (refusals []engine.Refusal, err error) {
	changes, err := r.changesOf(ctx, step)
	if err == nil {
		err = r.reportUsage(ctx, r.usage())
	}
	if err != nil {
		return nil, err
	}
	batch := r.plane.Batch
	if step.Delete != nil {
		batch = func(change func() error) error { return change() } // It waits for the controllers itself.
	}
	err = batch(func() error {
		for _, change := range changes {
			err := change()
			if refusal, ok := errors.AsType[*refusalError](err); ok {
				refusals = append(refusals, refusal.Refusal)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return refusals, r.converge(ctx)
}

var errUnknownStep = errors.New("the live engine does not handle this kind of step")

// changesOf returns the writes that a step consists of.
func (r *trialRun) changesOf(ctx context.Context, step engine.Step) (changes []func() error, err error) {
	switch {
	case step.Scale != nil:
		changes = append(changes, func() error { return r.scale(ctx, *step.Scale) })
	case step.Delete != nil:
		changes = append(changes, func() error { return r.delete(ctx, *step.Delete) })
	case step.WaitSeconds != nil:
		err = errWait
	case step.Apply == nil && step.Taint == nil:
		err = errUnknownStep
	}
	for _, object := range step.Apply {
		changes = append(changes, func() error { return r.apply(ctx, object) })
	}
	for _, change := range step.Taint {
		changes = append(changes, func() error { return r.taint(ctx, change) })
	}
	return changes, err
}

// target returns the object that a step names.
func (r *trialRun) target(object engine.Ref) (*storedObject, relay.Record, error) {
	present := r.objects.find(object)
	if !r.exists(present) {
		return nil, relay.Record{}, problemf(engine.Unanswerable, nil, "the live control plane does not hold %s at that step", object)
	}
	record, err := r.changeable(present)
	return present, record, err
}

// edit changes fields of an object and leaves its last applied manifest as it is, as kubectl scale and taint do.
func (r *trialRun) edit(ctx context.Context, present *storedObject, edited jsontree.Map) error {
	return r.replace(ctx, present, engine.Object{Ref: present.Ref, JSON: jsontree.Encode(edited)}, edited)
}

func (r *trialRun) scale(ctx context.Context, count int32) error {
	workload, record, err := r.target(r.spec.Workload)
	if err != nil {
		return err
	}
	scaled, err := withReplicas(engine.Object{Ref: workload.Ref, JSON: record.JSON}, count)
	if err != nil {
		return err
	}
	return r.edit(ctx, workload, jsontree.DecodeMap(scaled.JSON))
}

// withReplicas returns a workload with another count.
func withReplicas(workload engine.Object, count int32) (engine.Object, error) {
	manifest, field := jsontree.DecodeMap(workload.JSON), "replicas"
	_, isWritten := jsontree.Int(manifest, "spec", field)
	switch {
	case workload.Group() == "batch" && workload.Kind == "Job":
		field = "parallelism"
	case isWritten, workload.Kind == "ReplicationController", workload.Group() == "apps" && workload.Kind != "DaemonSet":
	case workload.Kind == "Pod" && count == 1:
		return workload, nil
	default:
		return workload, problemf(engine.Unanswerable, &workload.Ref, "%s has no spec.replicas, and no API sets its count", workload.Ref)
	}
	jsontree.Set(manifest, count, "spec", field)
	workload.JSON = jsontree.Encode(manifest)
	return workload, nil
}

func (r *trialRun) apply(ctx context.Context, object engine.Object) error {
	if !r.canStore(object.Ref) || object.IsCRD() {
		judged, err := r.admit(ctx, object)
		if err == nil && judged.Refused() {
			return &refusalError{engine.Refusal{Object: object.Ref, Faults: judged.Faults}}
		} else if err == nil && object.IsCRD() {
			return problemf(engine.Unanswerable, &object.Ref, "a step cannot apply a CRD on a live control plane")
		}
		return err
	}
	if object.Kind == "WorkloadRebalancer" {
		// It acts only if it is newer than the last scheduling, and both times are in whole seconds.
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	present := r.objects.find(object.Ref)
	if !r.exists(present) {
		return r.add(ctx, object)
	}
	if err := r.update(ctx, present, object); err != nil || !object.IsCluster() {
		return err
	}
	return r.report(ctx, present)
}

func (r *trialRun) taint(ctx context.Context, change engine.TaintChange) error {
	cluster, record, err := r.target(engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: change.Cluster})
	if err != nil {
		return err
	}
	edited, taints := jsontree.DecodeMap(record.JSON), jsontree.List{}
	for _, taint := range jsontree.Maps(edited, "spec", "taints") {
		if taint["key"] != change.Key || taint["effect"] != change.Effect && change.Effect != "" {
			taints = append(taints, taint)
		}
	}
	if !change.Remove {
		taints = append(taints, jsontree.Map{"key": change.Key, "value": change.Value, "effect": change.Effect})
	}
	jsontree.Set(edited, taints, "spec", "taints")
	if err := r.edit(ctx, cluster, edited); err != nil {
		return err
	}
	return r.report(ctx, cluster)
}

// delete lets Karmada's finalizers run, and stands in for the garbage collector and the namespace controller.
func (r *trialRun) delete(ctx context.Context, object engine.Ref) error {
	present, record, err := r.target(object)
	if err != nil {
		return err
	}
	deleted := []relay.Record{record}
	for _, other := range r.objects {
		if inside, exists := r.plane.Relay.Record(other.path); exists && !other.readOnly && isNamespace(object) && other.Namespace == object.Name {
			deleted = append(deleted, inside)
		}
	}
	for i := 0; i < len(deleted); i++ {
		reply, err := r.plane.Call(ctx, http.MethodDelete, deleted[i].Path, jsontree.Map{"propagationPolicy": "Background"})
		if err != nil {
			return err
		}
		if i == 0 && !reply.OK() {
			return &refusalError{engine.Refusal{Object: present.Ref, Faults: r.locate(present.applied, verdictOf(reply))}}
		}
		deleted = append(deleted, slices.DeleteFunc(r.plane.Relay.Records(bindingResources...), func(binding relay.Record) bool {
			return !slices.Contains(binding.Meta.Owners, relay.Owner{UID: deleted[i].Meta.UID})
		})...)
	}
	if err := r.converge(ctx); err != nil {
		return err
	}
	// The finalizers that are left belong to controllers that do not run here.
	for _, record := range deleted {
		if left, exists := r.plane.Relay.Record(record.Path); exists && left.Meta.UID == record.Meta.UID {
			if err := r.plane.Remove(ctx, left); err != nil {
				return err
			}
		}
	}
	return nil
}
