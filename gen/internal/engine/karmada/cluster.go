package karmada

import (
	"slices"
	"strings"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	clustercontroller "github.com/karmada-io/karmada/pkg/controllers/cluster"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var clusterKind = store.KeyOf(&clusterv1alpha1.Cluster{}).GroupKind

func clusterKey(name string) store.Key {
	return store.Key{GroupKind: clusterKind, ObjectKey: client.ObjectKey{Name: name}}
}

// CompleteCluster fills in what a cluster's status leaves out: it is ready, and serves the given kinds.
func CompleteCluster(cluster *clusterv1alpha1.Cluster, kinds []engine.Ref) {
	status := &cluster.Status
	if meta.FindStatusCondition(status.Conditions, clusterv1alpha1.ClusterConditionReady) == nil {
		status.Conditions = append(status.Conditions, metav1.Condition{
			Type: clusterv1alpha1.ClusterConditionReady, Status: metav1.ConditionTrue,
			Reason: "ClusterReady", LastTransitionTime: metav1.NewTime(epoch),
		})
	}
	if len(status.APIEnablements) > 0 {
		return
	}
	for _, kind := range kinds {
		if !kind.IsCluster() && !kind.IsPropagationPolicy() {
			status.APIEnablements = append(status.APIEnablements, clusterv1alpha1.APIEnablement{
				GroupVersion: kind.APIVersion,
				Resources:    []clusterv1alpha1.APIResource{{Name: strings.ToLower(kind.Kind), Kind: kind.Kind}},
			})
		}
	}
}

// initCluster does the cluster controller's part: a finalizer, and a taint on a cluster that is not ready.
// It lifts no taint from a ready one, since pages write that taint to mean an outage.
func initCluster(cluster *clusterv1alpha1.Cluster) {
	controllerutil.AddFinalizer(cluster, util.ClusterControllerFinalizer)
	var outage *corev1.Taint
	switch meta.FindStatusCondition(cluster.Status.Conditions, clusterv1alpha1.ClusterConditionReady).Status {
	case metav1.ConditionFalse:
		outage = clustercontroller.NotReadyTaintTemplateForSched
	case metav1.ConditionUnknown:
		outage = clustercontroller.UnreachableTaintTemplateForSched
	default:
		return
	}
	cluster.Spec.Taints = helper.SetCurrentClusterTaints([]*corev1.Taint{outage}, nil, cluster)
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
	return !slices.EqualFunc(a.Status.Conditions, b.Status.Conditions, func(a, b metav1.Condition) bool {
		return a.Type == b.Type && a.Status == b.Status
	})
}

func (sim *simulation) isLeaving(target workv1alpha2.TargetCluster) bool {
	cluster := sim.store.Find(clusterKey(target.Name))
	return cluster != nil && cluster.GetDeletionTimestamp() != nil
}
