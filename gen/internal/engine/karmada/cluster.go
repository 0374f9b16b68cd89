package karmada

import (
	"context"
	"slices"
	"strings"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	clustercontroller "github.com/karmada-io/karmada/pkg/controllers/cluster"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/karmada-io/karmada/pkg/util/names"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	controllerconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var clusterKind = store.KeyOf(&clusterv1alpha1.Cluster{}).GroupKind

func clusterKey(name string) store.Key {
	return store.Key{GroupKind: clusterKind, ObjectKey: client.ObjectKey{Name: name}}
}

func (sim *simulation) cluster(name string) *clusterv1alpha1.Cluster {
	cluster, _ := sim.store.Find(clusterKey(name)).(*clusterv1alpha1.Cluster)
	return cluster
}

// CompleteCluster fills in what a cluster's status leaves out. It serves the given kinds, and it is
// ready unless it has the taint that Karmada gives a cluster that is not.
func CompleteCluster(cluster *clusterv1alpha1.Cluster, kinds []engine.Ref) {
	status := &cluster.Status
	if meta.FindStatusCondition(status.Conditions, clusterv1alpha1.ClusterConditionReady) == nil {
		setReady(cluster, readinessByTaint(cluster))
	}
	if len(status.APIEnablements) > 0 {
		return
	}
	for _, kind := range kinds {
		if !kind.IsCluster() && !kind.IsPropagationPolicy() {
			status.APIEnablements = append(status.APIEnablements, enablementOf(kind))
		}
	}
}

func enablementOf(kind engine.Ref) clusterv1alpha1.APIEnablement {
	return clusterv1alpha1.APIEnablement{GroupVersion: kind.APIVersion, Resources: []clusterv1alpha1.APIResource{{Name: strings.ToLower(kind.Kind), Kind: kind.Kind}}}
}

// readinessByTaint returns the only Ready status under which the cluster controller leaves a cluster's taints alone.
func readinessByTaint(cluster *clusterv1alpha1.Cluster) metav1.ConditionStatus {
	switch {
	case helper.TaintExists(cluster.Spec.Taints, clustercontroller.NotReadyTaintTemplateForSched):
		return metav1.ConditionFalse
	case helper.TaintExists(cluster.Spec.Taints, clustercontroller.UnreachableTaintTemplateForSched):
		return metav1.ConditionUnknown
	}
	return metav1.ConditionTrue
}

// setReady follows generateReadyCondition, and for Unknown tryUpdateClusterHealth.
func setReady(cluster *clusterv1alpha1.Cluster, status metav1.ConditionStatus) {
	condition := metav1.Condition{Type: clusterv1alpha1.ClusterConditionReady, Status: status, LastTransitionTime: metav1.NewTime(epoch)}
	switch status {
	case metav1.ConditionTrue:
		condition.Reason, condition.Message = "ClusterReady", "cluster is healthy and ready to accept workloads"
	case metav1.ConditionFalse:
		condition.Reason, condition.Message = "ClusterNotReachable", "cluster is not reachable"
	default:
		condition.Reason, condition.Message = "ClusterStatusUnknown", "Cluster status controller stopped posting cluster status."
	}
	meta.SetStatusCondition(&cluster.Status.Conditions, condition)
}

// inferReadiness keeps the readiness that a page leaves out in step with the taints that it writes.
func (sim *simulation) inferReadiness(old, cluster *clusterv1alpha1.Cluster) {
	if readinessByTaint(old) == readinessByTaint(cluster) {
		return
	}
	written := jsontree.Maps(jsontree.DecodeMap(sim.records[store.KeyOf(old)].applied), "status", "conditions")
	stated := slices.ContainsFunc(written, func(condition jsontree.Map) bool { return condition["type"] == clusterv1alpha1.ClusterConditionReady })
	switch m := sim.members[cluster.Name]; {
	case conditionsDiffer(old, cluster):
	case !stated && !sim.inCommand && (m == nil || !m.Down()):
		setReady(cluster, readinessByTaint(cluster))
	case util.IsClusterReady(&cluster.Status):
		sim.noteNoEffect("the cluster controller lifts this taint at once, because %s is ready; the step {down: %[1]s} is an outage", cluster.Name)
	}
}

// newClusterController returns upstream's controller. Only SetupWithManager makes its map of cluster
// health, so that is called with a manager on which it fails straight afterwards.
func newClusterController(objects *store.Store) *clustercontroller.Controller {
	controller := &clustercontroller.Controller{
		Client: executionSpaces{objects.Client(), objects}, EventRecorder: noEvents, CleanupCheckInterval: time.Second,
	}
	_ = controller.SetupWithManager(noManager{})
	return controller
}

// noManager knows no kinds, so that no controller can be built on it.
type noManager struct{ manager.Manager }

func (noManager) GetControllerOptions() controllerconfig.Controller {
	return controllerconfig.Controller{}
}
func (noManager) GetScheme() *runtime.Scheme { return runtime.NewScheme() }
func (noManager) Add(manager.Runnable) error { return nil }

// joinCluster returns a new cluster with the finalizer and taints that the cluster controller gives it.
// It needs no other object, so the starting clusters are done once for all simulations.
func (e *explorer) joinCluster(cluster *clusterv1alpha1.Cluster) *clusterv1alpha1.Cluster {
	controllerutil.AddFinalizer(cluster, util.ClusterControllerFinalizer)
	if util.IsClusterReady(&cluster.Status) && len(cluster.Spec.Taints) == 0 {
		return cluster
	}
	alone := store.New(noHooks{})
	alone.Seed(cluster)
	// Nothing refuses a write to this store.
	_, _ = newClusterController(alone).Reconcile(e.ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cluster)})
	return store.All[*clusterv1alpha1.Cluster](alone)[0]
}

// executionSpaces stands in for the namespaces that hold the clusters' Works, and for the controller
// that empties a deleted namespace. One exists while its cluster stays or any Work is left.
type executionSpaces struct {
	client.Client
	store *store.Store
}

func (c executionSpaces) works(namespace string) []client.Object {
	return slices.DeleteFunc(c.store.OfKind(workKind), func(work client.Object) bool { return work.GetNamespace() != namespace })
}

func (c executionSpaces) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if _, isNamespace := into.(*corev1.Namespace); isNamespace && (acceptsWorks(c.store, key.Name) || len(c.works(key.Name)) > 0) {
		return nil
	}
	return c.Client.Get(ctx, key, into)
}

func (c executionSpaces) Delete(_ context.Context, namespace client.Object, _ ...client.DeleteOption) error {
	for _, work := range c.works(namespace.GetName()) {
		c.store.Remove(store.KeyOf(work))
	}
	return nil
}

func acceptsWorks(objects *store.Store, executionSpace string) bool {
	cluster := objects.Find(clusterKey(strings.TrimPrefix(executionSpace, names.ExecutionSpacePrefix)))
	return cluster != nil && cluster.GetDeletionTimestamp() == nil
}

// setTaintTimes puts a cluster's taints on the simulated clock: those that old lacks were added now.
func setTaintTimes(old, cluster *clusterv1alpha1.Cluster, now time.Time) {
	for i := range cluster.Spec.Taints {
		taint := &cluster.Spec.Taints[i]
		taint.TimeAdded = &metav1.Time{Time: now}
		if old == nil {
			continue
		}
		if j := slices.IndexFunc(old.Spec.Taints, func(other corev1.Taint) bool { return other.MatchTaint(taint) }); j >= 0 {
			taint.TimeAdded = old.Spec.Taints[j].TimeAdded
		}
	}
}

func conditionsDiffer(a, b *clusterv1alpha1.Cluster) bool {
	return !equality.Semantic.DeepEqual(a.Status.Conditions, b.Status.Conditions)
}

func (sim *simulation) isLeaving(target workv1alpha2.TargetCluster) bool {
	cluster := sim.cluster(target.Name)
	return cluster != nil && cluster.DeletionTimestamp != nil
}
