package karmada

import (
	"cmp"
	"maps"
	"slices"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	remedyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/remedy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/karmada-io/karmada/pkg/util/overridemanager"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// Changed enqueues the work that a change causes. It follows the watches and predicates in
// each controller's SetupWithManager, which need a running manager.
func (sim *simulation) Changed(old, current client.Object) {
	object := cmp.Or(current, old)
	if _, isWork := object.(*workv1alpha1.Work); isWork {
		sim.workChanged(old, current)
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
		if sim.withMembers {
			sim.enqueue(quotaSyncController, key)
		}
	case *policyv1alpha1.ClusterTaintPolicy:
		if current != nil && sim.Settings.Enabled(features.Failover) {
			sim.enqueueTargets(old)
			sim.enqueueTargets(current)
		}
	case *remedyv1alpha1.Remedy:
		sim.enqueueAll(remedyController, sim.store.OfKind(clusterKind))
	case *autoscalingv1alpha1.FederatedHPA:
		sim.enqueue(autoscalerController, key)
	case *autoscalingv1alpha1.CronFederatedHPA:
		sim.enqueue(cronController, key)
	}
}

var (
	taintPolicyKind = store.KeyOf(&policyv1alpha1.ClusterTaintPolicy{}).GroupKind
	remedyKind      = store.KeyOf(&remedyv1alpha1.Remedy{}).GroupKind
)

// enqueueTargets queues the clusters that a ClusterTaintPolicy, which may be nil, applies to.
func (sim *simulation) enqueueTargets(object client.Object) {
	policy, exists := object.(*policyv1alpha1.ClusterTaintPolicy)
	for _, cluster := range store.All[*clusterv1alpha1.Cluster](sim.store) {
		if exists && (policy.Spec.TargetClusters == nil || util.ClusterMatches(cluster, *policy.Spec.TargetClusters)) {
			sim.enqueue(taintPolicyController, store.KeyOf(cluster))
		}
	}
}

func (sim *simulation) workChanged(old, current client.Object) {
	if !sim.withMembers {
		return
	}
	sim.parallel.Lock()
	defer sim.parallel.Unlock()
	sim.queue.changes++
	before, _ := old.(*workv1alpha1.Work)
	after, _ := current.(*workv1alpha1.Work)
	work := cmp.Or(after, before)
	if after != nil && (before == nil || before.Generation != after.Generation) {
		sim.enqueue(executionController, store.KeyOf(work))
	}
	if before == nil || after != nil && equality.Semantic.DeepEqual(before.Status, after.Status) {
		return
	}
	if after != nil && !helper.IsResourceApplied(&before.Status) {
		sim.enqueue(workStatusController, store.KeyOf(work))
	}
	if name := work.Annotations[workv1alpha2.ResourceBindingNameAnnotationKey]; name != "" {
		namespace := work.Annotations[workv1alpha2.ResourceBindingNamespaceAnnotationKey]
		sim.enqueue(bindingStatusController, store.Key{GroupKind: bindingKind, ObjectKey: client.ObjectKey{Namespace: namespace, Name: name}})
	}
	if name := work.Annotations[workv1alpha2.ClusterResourceBindingAnnotationKey]; name != "" {
		sim.enqueue(bindingStatusController, store.Key{GroupKind: clusterBindingKind, ObjectKey: client.ObjectKey{Name: name}})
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
		sim.collectGarbage(key)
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
	if existed && ptr.Deref(before.spec.PreserveResourcesOnDeletion, false) && (!exists || slices.ContainsFunc(targetsOf(before.spec), func(target engine.Target) bool {
		return !helper.ObtainBindingSpecExistingClusters(*after.spec).Has(target.Cluster)
	})) {
		sim.preserves = true
		sim.requireMembers()
	}
	if sim.withMembers && (hasApplicationFailover(before) || hasApplicationFailover(after)) {
		sim.enqueue(applicationFailoverController, key)
	}
	if !exists {
		sim.enqueueQuotas()
		return
	}
	if len(after.spec.GracefulEvictionTasks) > 0 {
		sim.enqueue(gracefulEvictionController, key)
	}
	if sim.withMembers && existed && after.status.LastScheduledTime != nil && before.spec.Resource.ResourceVersion != after.spec.Resource.ResourceVersion {
		sim.enqueue(bindingStatusController, key)
	}
	if respecified {
		sim.enqueueAll(autoscalerController, sim.store.OfKind(autoscalerKind))
	}
	// Works are made only on request, but a binding cannot go until its controller lets it.
	if respecified && (sim.makesWorks() || after.GetDeletionTimestamp() != nil) {
		sim.enqueue(bindingController, key)
	}
	if respecified && existed && key.GroupKind == bindingKind && sim.Settings.Enabled(features.PropagateDeps) &&
		(before.spec.PropagateDeps || after.spec.PropagateDeps) {
		sim.enqueue(dependenciesDistributor, key)
	}
}

func (sim *simulation) clusterChanged(key store.Key, old, current client.Object, respecified bool) {
	before, _ := old.(*clusterv1alpha1.Cluster)
	after, _ := current.(*clusterv1alpha1.Cluster)
	// A member reports its CRDs in the middle of a write, and cannot be resized then.
	if before == nil || after == nil || !equality.Semantic.DeepEqual(before.Status.ResourceSummary, after.Status.ResourceSummary) {
		sim.syncMember(key.Name, after)
	}
	if after == nil {
		return
	}
	if before == nil || conditionsDiffer(before, after) {
		if sim.Settings.Enabled(features.Failover) && len(sim.store.OfKind(taintPolicyKind)) > 0 {
			sim.enqueue(taintPolicyController, key)
		}
		if len(sim.store.OfKind(remedyKind)) > 0 {
			sim.enqueue(remedyController, key)
		}
		sim.enqueueAll(autoscalerController, sim.store.OfKind(autoscalerKind))
	}
	if before == nil {
		// The scheduler takes no notice of a cluster that joins. It does when the cluster first
		// reports, since that lifts the not-ready taint.
		sim.scheduler.clusterChanged(after)
		sim.enqueueAll(namespaceController, sim.store.OfKind(namespaceKind))
		if sim.withMembers {
			sim.enqueueAll(quotaSyncController, sim.store.OfKind(quotaKind))
		}
		return
	}
	sim.enqueue(clusterController, key)
	if respecified || !maps.Equal(before.Labels, after.Labels) {
		sim.scheduler.clusterChanged(before)
		sim.scheduler.clusterChanged(after)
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
	if !exists || !sim.makesWorks() {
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
