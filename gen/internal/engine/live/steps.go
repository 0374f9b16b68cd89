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

// take makes a step's changes, and returns once the controllers have dealt with them.
func (w *world) take(ctx context.Context, step engine.Step) (refusals []engine.Refusal, err error) {
	if err := w.reportUsage(ctx, w.usage()); err != nil {
		return nil, err
	}
	var changes []func() error
	if step.Scale != nil {
		changes = append(changes, func() error { return w.scale(ctx, *step.Scale) })
	}
	for _, object := range step.Apply {
		changes = append(changes, func() error { return w.apply(ctx, object) })
	}
	for _, change := range step.Taint {
		changes = append(changes, func() error { return w.taint(ctx, change) })
	}
	note := func(err error) error {
		if refusal, ok := errors.AsType[*refusalError](err); ok {
			refusals, err = append(refusals, refusal.Refusal), nil
		}
		return err
	}
	if step.Delete != nil {
		err = note(w.delete(ctx, *step.Delete))
	} else {
		err = w.plane.Unseen(func() error {
			for _, change := range changes {
				if err := note(change()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	return refusals, w.settle(ctx)
}

// target returns the object that a step names.
func (w *world) target(object engine.Ref) (*entry, relay.Record, error) {
	present := w.objects.find(object)
	if !w.exists(present) {
		return nil, relay.Record{}, problemf(engine.Unanswerable, nil, "the live control plane does not hold %s at that step", object)
	}
	record, err := w.changeable(present)
	return present, record, err
}

// edit changes fields of an object and leaves its last applied manifest as it is, as kubectl scale and taint do.
func (w *world) edit(ctx context.Context, present *entry, edited jsontree.Map) error {
	return w.replace(ctx, present, engine.Object{Ref: present.Ref, JSON: jsontree.Encode(edited)}, edited)
}

func (w *world) scale(ctx context.Context, count int32) error {
	workload, record, err := w.target(w.ask.Workload)
	if err != nil {
		return err
	}
	scaled, err := withReplicas(engine.Object{Ref: workload.Ref, JSON: record.JSON}, count)
	if err != nil {
		return err
	}
	return w.edit(ctx, workload, jsontree.DecodeMap(scaled.JSON))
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

func (w *world) apply(ctx context.Context, object engine.Object) error {
	if !w.canStore(object.Ref) || object.IsCRD() {
		judged, err := w.admit(ctx, object)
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
	present := w.objects.find(object.Ref)
	if !w.exists(present) {
		return w.add(ctx, object)
	}
	if err := w.update(ctx, present, object); err != nil || !object.IsCluster() {
		return err
	}
	return w.report(ctx, present)
}

func (w *world) taint(ctx context.Context, change engine.TaintChange) error {
	cluster, record, err := w.target(engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: change.Cluster})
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
	if err := w.edit(ctx, cluster, edited); err != nil {
		return err
	}
	return w.report(ctx, cluster)
}

// delete lets Karmada's finalizers run, and plays the garbage collector and the namespace controller.
func (w *world) delete(ctx context.Context, object engine.Ref) error {
	present, record, err := w.target(object)
	if err != nil {
		return err
	}
	doomed := []relay.Record{record}
	for _, other := range w.objects {
		if inside, exists := w.plane.Relay.Record(other.path); exists && !other.borrowed && isNamespace(object) && other.Namespace == object.Name {
			doomed = append(doomed, inside)
		}
	}
	for i := 0; i < len(doomed); i++ {
		reply, err := w.plane.Call(ctx, http.MethodDelete, doomed[i].Path, jsontree.Map{"propagationPolicy": "Background"})
		if err != nil {
			return err
		}
		if i == 0 && !reply.OK() {
			return &refusalError{engine.Refusal{Object: present.Ref, Faults: w.locate(present.applied, verdictOf(reply))}}
		}
		doomed = append(doomed, slices.DeleteFunc(w.plane.Relay.Records(bindingResources...), func(binding relay.Record) bool {
			return !slices.Contains(binding.Meta.Owners, relay.Owner{UID: doomed[i].Meta.UID})
		})...)
	}
	if err := w.settle(ctx); err != nil {
		return err
	}
	// The finalizers that are left belong to controllers that do not run here.
	for _, record := range doomed {
		if left, exists := w.plane.Relay.Record(record.Path); exists && left.Meta.UID == record.Meta.UID {
			if err := w.plane.Remove(ctx, left); err != nil {
				return err
			}
		}
	}
	return nil
}
