package karmada

import (
	"maps"

	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	bindingcontroller "github.com/karmada-io/karmada/pkg/controllers/binding"
	"github.com/karmada-io/karmada/pkg/controllers/namespace"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/native/prune"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/names"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var workKind = store.KeyOf(&workv1alpha1.Work{}).GroupKind

// workKey returns the key of an object's Work for a cluster.
func workKey(object store.Key, cluster string) store.Key {
	return store.Key{GroupKind: workKind, ObjectKey: client.ObjectKey{
		Namespace: names.GenerateExecutionSpaceName(cluster), Name: names.GenerateWorkName(object.Kind, object.Name, object.Namespace),
	}}
}

// makeWorks runs the binding controller.
func (sim *simulation) makeWorks(key store.Key) error {
	b, exists := asBinding(sim.store.Find(key))
	if !exists {
		return nil
	}
	r := sim.records[b.templateKey()]
	if sim.checkCompletions(b); sim.problem != nil {
		return nil
	}
	r.panicked = nil
	for cluster, last := range r.attempts {
		last.current = false
		r.attempts[cluster] = last
	}
	controller := bindingcontroller.ResourceBindingController{
		Client: sim.store.Client(), DynamicClient: sim.store.Dynamic(), InformerManager: sim.store.Informers(), RESTMapper: store.Mapper{},
		ResourceInterpreter: sim.interpreter, OverrideManager: recordingOverrides{sim, r}, EventRecorder: noEvents,
	}
	if key.GroupKind == clusterBindingKind {
		r.workError = sim.poll(new(bindingcontroller.ClusterResourceBindingController(controller)), key, errAwaitsPurge)
	} else {
		r.workError = sim.poll(&controller, key, errAwaitsPurge)
	}
	return r.workError
}

// syncNamespace runs the controller that copies namespaces to every cluster, with no policy.
func (sim *simulation) syncNamespace(key store.Key) error {
	r := sim.records[key]
	r.workError = sim.call(&namespace.Controller{
		Client: sim.store.Client(), OverrideManager: recordingOverrides{sim, r}, EventRecorder: noEvents,
		SkippedPropagatingNamespaces: sim.Settings.SkippedPropagatingNamespaces,
	}, key)
	return r.workError
}

// delivery reads the Work that an object has for a cluster.
func (sim *simulation) delivery(key store.Key, cluster string) engine.Delivery {
	r := sim.records[key]
	last := r.attempts[cluster]
	delivery := engine.Delivery{Cluster: cluster}
	var work *workv1alpha1.Work
	if last.after != nil {
		work, _ = sim.store.Find(workKey(store.KeyOf(last.after), cluster)).(*workv1alpha1.Work)
	}
	switch {
	case last.current && last.err != nil:
		delivery.Failure, delivery.FailedPolicy = last.err.Error(), last.failedPolicy
	case r.panicked != nil && !last.current:
		delivery.Failure, delivery.FailedPolicy = r.panicked.err.Error(), r.panicked.failedPolicy
	case r.workError != nil && (!last.current || work == nil):
		delivery.Failure = r.workError.Error()
	}
	if work == nil {
		return delivery
	}

	manifest, err := manifestOf(work)
	if err != nil {
		delivery.Failure = err.Error()
		return delivery
	}
	received := sim.encode(manifest)
	sim.spend(costPerAdmission)
	delivery.JSON, delivery.Faults = admission.MaskJSON(received), sim.Server.Member(received)
	delivery.Overrides, delivery.Suspended = last.applied, ptr.Deref(work.Spec.SuspendDispatching, false)
	if delivery.Base = delivery.JSON; len(last.applied) > 0 {
		delivery.Base = admission.MaskJSON(sim.encode(withoutOverrides(manifest, last)))
	}
	return delivery
}

// withoutOverrides returns the manifest that went into the overrides, with the labels and annotations
// that Karmada added afterwards. It differs from the delivered one by the overrides alone.
func withoutOverrides(delivered *unstructured.Unstructured, last attempt) *unstructured.Unstructured {
	base := last.before.DeepCopy()
	// The same fields were pruned from the delivered manifest.
	_ = prune.RemoveIrrelevantFields(base, prune.RemoveJobTTLSeconds)
	added := func(now, overridden map[string]string) map[string]string {
		maps.DeleteFunc(now, func(key, value string) bool { was, had := overridden[key]; return had && was == value })
		return now
	}
	base.SetLabels(util.DedupeAndMergeLabels(base.GetLabels(), added(delivered.GetLabels(), last.after.GetLabels())))
	base.SetAnnotations(util.DedupeAndMergeAnnotations(base.GetAnnotations(), added(delivered.GetAnnotations(), last.after.GetAnnotations())))
	return base
}
