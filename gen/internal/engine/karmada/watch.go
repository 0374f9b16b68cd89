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

// Changed enqueues the work that a change causes. It follows the watches and predicates in
// each controller's SetupWithManager, which need a running manager.
func (sim *simulation) Changed(old, current client.Object) {
	object := cmp.Or(current, old)
	if _, isWork := object.(*workv1alpha1.Work); isWork {
		return
	}
	sim.queue.changes++
	key := store.KeyOf(object)
	respecified := old == nil || current == nil || old.GetGeneration() != current.GetGeneration()

	switch object.(type) {
	case *unstructured.Unstructured:
		sim.templateChanged(key, old, current)
	case *workv1alpha2.ResourceBinding, *workv1alpha2.ClusterResourceBinding:
		sim.bindingChanged(key, old, current, respecified)
	case *clusterv1alpha1.Cluster:
		sim.clusterChanged(key, old, current, respecified)
	case *configv1alpha1.ResourceInterpreterCustomization:
		sim.interpreter.custom = nil
	}
	if !respecified {
		return
	}
	switch object.(type) {
	case *policyv1alpha1.PropagationPolicy, *policyv1alpha1.ClusterPropagationPolicy:
		sim.enqueue(policyDetector, key)
		sim.enqueuePreemptors(old, current)
	case *policyv1alpha1.OverridePolicy, *policyv1alpha1.ClusterOverridePolicy:
		sim.overrideChanged(old)
		sim.overrideChanged(current)
	case *appsv1alpha1.WorkloadRebalancer:
		sim.enqueue(rebalancerController, key)
	case *policyv1alpha1.FederatedResourceQuota:
		sim.enqueueQuotas()
	case *policyv1alpha1.ClusterTaintPolicy:
		if current != nil && sim.Settings.Enabled(features.Failover) {
			sim.enqueueAll(taintPolicyController, sim.store.OfKind(clusterKind))
		}
	}
}

func (sim *simulation) enqueueAll(c controller, objects []client.Object) {
	for _, object := range objects {
		sim.enqueue(c, store.KeyOf(object))
	}
}

func (sim *simulation) enqueueQuotas() {
	if sim.Settings.Enabled(features.FederatedQuotaEnforcement) {
		sim.enqueueAll(quotaController, sim.store.OfKind(quotaKind))
	}
}

func (sim *simulation) templateChanged(key store.Key, old, current client.Object) {
	if template := cmp.Or(current, old).(*unstructured.Unstructured); sim.detector.watchesKind(template) && sim.detector.watchesNamespace(template) {
		if old == nil || current == nil {
			sim.detector.upstream.OnAdd(template, false)
		} else {
			sim.detector.upstream.OnUpdate(old, current)
		}
	}
	if current == nil {
		// The garbage collector's part: a template owns its binding.
		sim.store.Remove(bindingKey(key))
	}
	if key.GroupKind == namespaceKind {
		sim.enqueue(namespaceController, key)
	}
	for _, dependent := range store.All[*workv1alpha2.ResourceBinding](sim.store) {
		if _, distributed := dependent.Annotations[util.DependenciesAnnotationKey]; distributed && dependent.Namespace == key.Namespace {
			sim.enqueue(dependenciesDistributor, store.KeyOf(dependent))
		}
	}
}

func (sim *simulation) bindingChanged(key store.Key, old, current client.Object, respecified bool) {
	before, existed := asBinding(old)
	after, exists := asBinding(current)
	sim.scheduler.bindingChanged(before, after)
	if !exists {
		sim.enqueueQuotas()
		return
	}
	if len(after.spec.GracefulEvictionTasks) > 0 {
		sim.enqueue(gracefulEvictionController, key)
	}
	// Works are made only on request, but a binding cannot go until its controller lets it.
	if respecified && (sim.Request.Deliver || after.GetDeletionTimestamp() != nil) {
		sim.enqueue(bindingController, key)
	}
	if respecified && existed && key.GroupKind == bindingKind && sim.Settings.Enabled(features.PropagateDeps) &&
		(before.spec.PropagateDeps || after.spec.PropagateDeps) {
		sim.enqueue(dependenciesDistributor, key)
	}
}

func (sim *simulation) clusterChanged(key store.Key, old, current client.Object, respecified bool) {
	if current == nil {
		return
	}
	if sim.Settings.Enabled(features.Failover) && len(store.All[*policyv1alpha1.ClusterTaintPolicy](sim.store)) > 0 &&
		(old == nil || conditionsDiffer(old.(*clusterv1alpha1.Cluster), current.(*clusterv1alpha1.Cluster))) {
		sim.enqueue(taintPolicyController, key)
	}
	if old == nil {
		// The scheduler takes no notice of a cluster that joins. It does when the cluster first
		// reports, since that lifts the not-ready taint.
		sim.scheduler.clusterChanged(current.(*clusterv1alpha1.Cluster))
		sim.enqueueAll(namespaceController, sim.store.OfKind(namespaceKind))
	} else if respecified || !maps.Equal(old.GetLabels(), current.GetLabels()) {
		sim.scheduler.clusterChanged(old.(*clusterv1alpha1.Cluster))
		sim.scheduler.clusterChanged(current.(*clusterv1alpha1.Cluster))
	}
}

// enqueuePreemptors queues the policies that may take over from one whose priority fell, highest first.
func (sim *simulation) enqueuePreemptors(old, current client.Object) {
	if old == nil || current == nil || !sim.Settings.Enabled(features.PolicyPreemption) {
		return
	}
	was, is := asPolicy(old).priority(), asPolicy(current).priority()
	for _, object := range sim.store.OfKind(store.KeyOf(current).GroupKind) {
		other := asPolicy(object)
		if other.GetNamespace() == current.GetNamespace() && other.spec.Preemption == policyv1alpha1.PreemptAlways &&
			is < other.priority() && other.priority() < was {
			sim.queue.add(task{controller: policyDetector, key: store.KeyOf(object), rank: -int64(other.priority())})
		}
	}
}

func (sim *simulation) overrideChanged(object client.Object) {
	policy, exists := object.(overridemanager.GeneralOverridePolicy)
	if !exists || !sim.Request.Deliver {
		return
	}
	selectors := policy.GetOverrideSpec().ResourceSelectors
	for _, b := range sim.bindings() {
		template := sim.template(b.templateKey())
		if template != nil && (policy.GetNamespace() == "" || policy.GetNamespace() == b.GetNamespace()) &&
			(len(selectors) == 0 || util.ResourceMatchSelectors(template, selectors...)) {
			sim.enqueue(bindingController, b.key())
		}
	}
	if policy.GetNamespace() == "" {
		sim.enqueueAll(namespaceController, sim.store.OfKind(namespaceKind))
	}
}
