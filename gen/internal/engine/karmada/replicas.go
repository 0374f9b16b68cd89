package karmada

import (
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// startWithReplicas gives the workload another count before any controller has seen it.
func (sim *simulation) startWithReplicas(count int32) {
	key, revised := sim.revise(count)
	if revised == nil {
		return
	}
	r := sim.records[key]
	if key.GroupKind == jobKind {
		// completions defaults to 1 only while parallelism is unset, and would cap the count.
		if _, written := jsontree.Get(jsontree.DecodeMap(r.applied), util.SpecField, util.CompletionsField); !written {
			unstructured.RemoveNestedField(revised.Object, util.SpecField, util.CompletionsField)
		}
	}
	// Kubernetes' own workloads take any count within our limit. A CRD may not.
	if !nativeInterpreter().HookEnabled(revised.GroupVersionKind(), configv1alpha1.InterpreterOperationInterpretReplica) {
		sim.spend(costPerAdmission)
		for _, fault := range sim.Server.Create(engine.Object{Ref: r.ref, JSON: sim.encode(revised)}).Faults {
			if fault.Kind.Rejects() {
				sim.abort(engine.BadRequest, &r.ref, fault.Path, "%s is refused with %d replicas: %s", r.ref, count, fault.Message)
			}
		}
	}
	sim.store.Reseed(revised)
}

// scale is `kubectl scale`.
func (sim *simulation) scale(count int32) []engine.Rejection {
	if key, revised := sim.revise(count); revised != nil {
		return sim.update(key, revised.GetAPIVersion(), sim.encode(revised))
	}
	return nil
}

// revise returns a copy of the workload with another count, or nil if there is nothing to change.
func (sim *simulation) revise(count int32) (store.Key, *unstructured.Unstructured) {
	key, _ := sim.find(sim.Request.Workload)
	workload := sim.template(key)
	if workload == nil {
		sim.abort(engine.BadRequest, nil, "", "the replicas of %s cannot be set: no such workload exists at that point", sim.Request.Workload)
		return key, nil
	}
	ref, revised := &sim.records[key].ref, workload.DeepCopy()
	var err error
	if sim.interpreter.HookEnabled(workload.GroupVersionKind(), configv1alpha1.InterpreterOperationReviseReplica) {
		revised, err = sim.interpreter.ReviseReplica(revised, int64(count))
	} else if _, found, _ := unstructured.NestedInt64(workload.Object, util.SpecField, util.ReplicasField); found {
		err = helper.ApplyReplica(revised, int64(count), util.ReplicasField)
	} else {
		if sim.readReplicas(workload) != count {
			sim.abort(engine.BadRequest, ref, "kind", "%s cannot be given %d replicas: it has no spec.replicas, and no interpreter revises its kind", ref, count)
		}
		return key, nil
	}
	switch {
	case err != nil:
		sim.abort(engine.BadRequest, ref, "", "the replicas of %s cannot be set: %v", ref, err)
	case store.KeyOf(revised) != key:
		sim.abort(engine.BadRequest, ref, "", "the replicas of %s cannot be set: its interpreter returns another object", ref)
	default:
		return key, revised
	}
	return key, nil
}

// hasReplicas follows applyReplicaInterpretation: a kind with components has no count of its own.
func (sim *simulation) hasReplicas(template *unstructured.Unstructured) bool {
	kind := template.GroupVersionKind()
	if sim.Settings.Enabled(features.MultiplePodTemplatesScheduling) && sim.interpreter.HookEnabled(kind, configv1alpha1.InterpreterOperationInterpretComponent) {
		return false
	}
	return sim.interpreter.HookEnabled(kind, configv1alpha1.InterpreterOperationInterpretReplica)
}

// readReplicas returns the count of an object that Karmada has not read, or 0 if that takes a webhook or fails.
func (sim *simulation) readReplicas(template *unstructured.Unstructured) int32 {
	if _, webhook := sim.interpreter.lookUp(template.GroupVersionKind(), configv1alpha1.InterpreterOperationInterpretReplica); webhook != nil || !sim.hasReplicas(template) {
		return 0
	}
	replicas, _, _ := sim.interpreter.GetReplicas(template)
	return replicas
}
