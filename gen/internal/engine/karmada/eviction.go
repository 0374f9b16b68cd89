package karmada

import (
	"cmp"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/controllers/gracefuleviction"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util/helper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

type eviction struct {
	binding store.Key
	cluster string
}

// evict stands in for the taint manager, whose workers are unexported and read the real clock.
// It reports whether it evicted anything.
func (w *world) evict() (evicted bool) {
	if !w.Settings.Enabled(features.Failover) || !w.Settings.EnableTaintManager || !w.Settings.EnableNoExecuteTaintEviction {
		return false
	}
	for _, b := range w.bindings() {
		for _, target := range b.spec.Clusters {
			switch left := w.tolerance(b, target.Name); {
			case left == 0:
				w.evictFrom(eviction{b.key(), target.Name})
				evicted = true
			case left > 0 && left <= maxWait:
				w.alarm(left)
			}
		}
	}
	return evicted
}

// tolerance follows needEviction. It returns how long a binding may stay on a cluster, negative for ever.
func (w *world) tolerance(b binding, name string) time.Duration {
	cluster, exists := w.store.Find(clusterKey(name)).(*clusterv1alpha1.Cluster)
	if !exists || !helper.HasNoExecuteTaints(cluster.Spec.Taints) {
		return -1
	}
	placement, _ := helper.GetAppliedPlacement(b.GetAnnotations())
	taints := helper.GetNoExecuteTaints(cluster.Spec.Taints)
	tolerated, tolerations := helper.GetMatchingTolerations(taints, placement.ClusterTolerations)
	if !tolerated {
		return 0
	}
	return helper.GetMinTolerationTimeWithCurrentTime(taints, tolerations, w.now)
}

// evictFrom follows syncBindingEviction.
func (w *world) evictFrom(e eviction) {
	stored, _ := asBinding(w.store.Find(e.binding))
	b, ref := stored.editable(), w.subject(e.binding)
	if w.evicted[e] {
		w.refuse(engine.NeedsMembers, ref, "", "the result depends on timing: the scheduler puts %s back on %s, "+
			"whose taint it tolerates, and the taint manager evicts it again because the toleration has run out", ref, e.cluster)
		return
	}
	if w.evicted == nil {
		w.evicted = map[eviction]bool{}
	}
	w.evicted[e] = true

	mode := policyv1alpha1.PurgeMode(w.Settings.NoExecuteTaintEvictionPurgeMode)
	if failover := b.spec.Failover; failover != nil && failover.Cluster != nil {
		mode = failover.Cluster.PurgeMode
		if failover.Cluster.StatePreservation != nil && w.Settings.Enabled(features.StatefulFailoverInjection) {
			w.refuse(engine.NeedsMembers, w.claimant(b.Object), "spec.failover.cluster.statePreservation",
				"statePreservation reads the status of %s on %s, which needs a running member cluster", ref, e.cluster)
			return
		}
	}
	b.spec.GracefulEvictCluster(e.cluster, workv1alpha2.NewTaskOptions(
		workv1alpha2.WithPurgeMode(cmp.Or(mode, policyv1alpha1.PurgeModeGracefully)),
		workv1alpha2.WithProducer(workv1alpha2.EvictionProducerTaintManager),
		workv1alpha2.WithReason(workv1alpha2.EvictionReasonTaintUntolerated)))
	for i := range b.spec.GracefulEvictionTasks {
		task := &b.spec.GracefulEvictionTasks[i]
		task.CreationTimestamp = cmp.Or(task.CreationTimestamp, &metav1.Time{Time: w.now})
	}
	// This only gives quota back, which is never refused.
	_ = w.store.Client().Update(w.ctx, b.Object)

	w.alarm(w.Settings.GracefulEvictionTimeout)
	w.doubt = cmp.Or(w.doubt, newProblem(engine.NeedsMembers, ref, "",
		"the result depends on pod health: %s stays barred from %s until its pods are healthy elsewhere or %s has passed "+
			"(graceful eviction); wait that long before the next step", ref, e.cluster, w.Settings.GracefulEvictionTimeout))
}

// assessEvictions runs the graceful eviction controller, which ends an eviction once the binding's
// clusters are healthy or its time is up.
func (w *world) assessEvictions(key store.Key) error {
	stored, exists := asBinding(w.store.Find(key))
	if !exists {
		return nil
	}
	if w.members == healthyAtOnce {
		b := stored.editable()
		b.status.AggregatedStatus = nil
		for _, target := range b.spec.Clusters {
			b.status.AggregatedStatus = append(b.status.AggregatedStatus,
				workv1alpha2.AggregatedStatusItem{ClusterName: target.Name, Health: workv1alpha2.ResourceHealthy})
		}
		w.store.Put(b.Object)
	}
	// The controller reads the real clock, so its timeout makes up the difference.
	timeout := w.Settings.GracefulEvictionTimeout + time.Since(w.tick())
	if key.GroupKind == clusterBindingKind {
		return w.call(&gracefuleviction.CRBGracefulEvictionController{Client: w.store.Client(), EventRecorder: noEvents{}, GracefulEvictionTimeout: timeout}, key)
	}
	return w.call(&gracefuleviction.RBGracefulEvictionController{Client: w.store.Client(), EventRecorder: noEvents{}, GracefulEvictionTimeout: timeout}, key)
}
