package karmada

import (
	"cmp"
	"maps"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/overridemanager"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// Changed wakes the controllers that a change would wake. It follows the watches and predicates in
// each controller's SetupWithManager, which need a running manager.
func (w *world) Changed(old, current client.Object) {
	object := cmp.Or(current, old)
	if _, isWork := object.(*workv1alpha1.Work); isWork {
		return
	}
	w.queue.changes++
	key := store.KeyOf(object)
	respecified := old == nil || current == nil || old.GetGeneration() != current.GetGeneration()

	switch object.(type) {
	case *unstructured.Unstructured:
		w.templateChanged(key, old, current)
	case *workv1alpha2.ResourceBinding, *workv1alpha2.ClusterResourceBinding:
		w.bindingChanged(key, old, current, respecified)
	case *clusterv1alpha1.Cluster:
		w.clusterChanged(key, old, current, respecified)
	case *configv1alpha1.ResourceInterpreterCustomization:
		w.interpreter.custom = nil
	}
	if !respecified {
		return
	}
	switch object.(type) {
	case *policyv1alpha1.PropagationPolicy, *policyv1alpha1.ClusterPropagationPolicy:
		w.wake(policyDetector, key)
		w.wakePreemptors(old, current)
	case *policyv1alpha1.OverridePolicy, *policyv1alpha1.ClusterOverridePolicy:
		w.overrideChanged(old)
		w.overrideChanged(current)
	case *appsv1alpha1.WorkloadRebalancer:
		w.wake(rebalancerController, key)
	case *policyv1alpha1.FederatedResourceQuota:
		w.wakeQuotas()
	case *policyv1alpha1.ClusterTaintPolicy:
		if current != nil && w.Settings.Enabled(features.Failover) {
			w.wakeAll(taintPolicyController, w.store.OfKind(clusterKind))
		}
	}
}

func (w *world) wakeAll(c controller, objects []client.Object) {
	for _, object := range objects {
		w.wake(c, store.KeyOf(object))
	}
}

func (w *world) wakeQuotas() {
	if w.Settings.Enabled(features.FederatedQuotaEnforcement) {
		w.wakeAll(quotaController, w.store.OfKind(quotaKind))
	}
}

func (w *world) templateChanged(key store.Key, old, current client.Object) {
	if template := cmp.Or(current, old).(*unstructured.Unstructured); w.detector.watchesKind(template) && w.detector.watchesNamespace(template) {
		if old == nil || current == nil {
			w.detector.upstream.OnAdd(template, false)
		} else {
			w.detector.upstream.OnUpdate(old, current)
		}
	}
	if current == nil {
		// The garbage collector's part: a template owns its binding.
		w.store.Remove(bindingKey(key))
	}
	if key.GroupKind == namespaceKind {
		w.wake(namespaceController, key)
	}
	for _, dependent := range store.All[*workv1alpha2.ResourceBinding](w.store) {
		if _, distributed := dependent.Annotations[util.DependenciesAnnotationKey]; distributed && dependent.Namespace == key.Namespace {
			w.wake(dependenciesDistributor, store.KeyOf(dependent))
		}
	}
}

func (w *world) bindingChanged(key store.Key, old, current client.Object, respecified bool) {
	before, existed := asBinding(old)
	after, exists := asBinding(current)
	w.scheduler.bindingChanged(before, after)
	if !exists {
		w.wakeQuotas()
		return
	}
	if len(after.spec.GracefulEvictionTasks) > 0 {
		w.wake(gracefulEvictionController, key)
	}
	// Works are made only on request, but a binding cannot go until its controller lets it.
	if respecified && (w.Ask.Deliver || after.GetDeletionTimestamp() != nil) {
		w.wake(bindingController, key)
	}
	if respecified && existed && key.GroupKind == bindingKind && w.Settings.Enabled(features.PropagateDeps) &&
		(before.spec.PropagateDeps || after.spec.PropagateDeps) {
		w.wake(dependenciesDistributor, key)
	}
}

func (w *world) clusterChanged(key store.Key, old, current client.Object, respecified bool) {
	if current == nil {
		return
	}
	if w.Settings.Enabled(features.Failover) && len(store.All[*policyv1alpha1.ClusterTaintPolicy](w.store)) > 0 &&
		(old == nil || conditionsDiffer(old.(*clusterv1alpha1.Cluster), current.(*clusterv1alpha1.Cluster))) {
		w.wake(taintPolicyController, key)
	}
	if old == nil {
		// The scheduler takes no notice of a cluster that joins. It does when the cluster first
		// reports, since that lifts the not-ready taint.
		w.scheduler.clusterChanged(current.(*clusterv1alpha1.Cluster))
		w.wakeAll(namespaceController, w.store.OfKind(namespaceKind))
	} else if respecified || !maps.Equal(old.GetLabels(), current.GetLabels()) {
		w.scheduler.clusterChanged(old.(*clusterv1alpha1.Cluster))
		w.scheduler.clusterChanged(current.(*clusterv1alpha1.Cluster))
	}
}

// wakePreemptors queues the policies that may take over from one whose priority fell, highest first.
func (w *world) wakePreemptors(old, current client.Object) {
	if old == nil || current == nil || !w.Settings.Enabled(features.PolicyPreemption) {
		return
	}
	was, is := asPolicy(old).priority(), asPolicy(current).priority()
	for _, object := range w.store.OfKind(store.KeyOf(current).GroupKind) {
		other := asPolicy(object)
		if other.GetNamespace() == current.GetNamespace() && other.spec.Preemption == policyv1alpha1.PreemptAlways &&
			is < other.priority() && other.priority() < was {
			w.queue.add(task{controller: policyDetector, key: store.KeyOf(object), rank: -int64(other.priority())})
		}
	}
}

func (w *world) overrideChanged(object client.Object) {
	policy, exists := object.(overridemanager.GeneralOverridePolicy)
	if !exists || !w.Ask.Deliver {
		return
	}
	selectors := policy.GetOverrideSpec().ResourceSelectors
	for _, b := range w.bindings() {
		template := w.template(b.templateKey())
		if template != nil && (policy.GetNamespace() == "" || policy.GetNamespace() == b.GetNamespace()) &&
			(len(selectors) == 0 || util.ResourceMatchSelectors(template, selectors...)) {
			w.wake(bindingController, b.key())
		}
	}
	if policy.GetNamespace() == "" {
		w.wakeAll(namespaceController, w.store.OfKind(namespaceKind))
	}
}
