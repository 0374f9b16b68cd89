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
func (sim *simulation) evict() (evicted bool) {
	if !sim.Settings.Enabled(features.Failover) || !sim.Settings.EnableTaintManager || !sim.Settings.EnableNoExecuteTaintEviction {
		return false
	}
	for _, b := range sim.bindings() {
		for _, target := range b.spec.Clusters {
			switch left := sim.tolerance(b, target.Name); {
			case left == 0:
				sim.evictFrom(eviction{b.key(), target.Name})
				evicted = true
			case left > 0 && left <= maxWait:
				sim.setTimer(left)
			}
		}
	}
	return evicted
}

// tolerance follows needEviction. It returns how long a binding may stay on a cluster, negative for ever.
func (sim *simulation) tolerance(b binding, name string) time.Duration {
	cluster, exists := sim.store.Find(clusterKey(name)).(*clusterv1alpha1.Cluster)
	if !exists || !helper.HasNoExecuteTaints(cluster.Spec.Taints) {
		return -1
	}
	placement, _ := helper.GetAppliedPlacement(b.GetAnnotations())
	taints := helper.GetNoExecuteTaints(cluster.Spec.Taints)
	tolerated, tolerations := helper.GetMatchingTolerations(taints, placement.ClusterTolerations)
	if !tolerated {
		return 0
	}
	return helper.GetMinTolerationTimeWithCurrentTime(taints, tolerations, sim.now)
}

// evictFrom follows syncBindingEviction.
func (sim *simulation) evictFrom(e eviction) {
	stored, _ := asBinding(sim.store.Find(e.binding))
	b, ref := stored.editable(), sim.subject(e.binding)
	if sim.evicted[e] {
		sim.abort(engine.NeedsMembers, ref, "", "the result depends on timing: the scheduler puts %s back on %s, "+
			"whose taint it tolerates, and the taint manager evicts it again because the toleration has run out", ref, e.cluster)
		return
	}
	sim.evicted[e] = true

	mode := policyv1alpha1.PurgeMode(sim.Settings.NoExecuteTaintEvictionPurgeMode)
	if failover := b.spec.Failover; failover != nil && failover.Cluster != nil {
		mode = failover.Cluster.PurgeMode
		if failover.Cluster.StatePreservation != nil && sim.Settings.Enabled(features.StatefulFailoverInjection) {
			sim.abort(engine.NeedsMembers, sim.claimingPolicyRef(b.Object), "spec.failover.cluster.statePreservation",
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
		task.CreationTimestamp = cmp.Or(task.CreationTimestamp, &metav1.Time{Time: sim.now})
	}
	// This only gives quota back, which is never refused.
	_ = sim.store.Client().Update(sim.ctx, b.Object)

	sim.setTimer(sim.Settings.GracefulEvictionTimeout)
	sim.healthProblem = cmp.Or(sim.healthProblem, newProblem(engine.NeedsMembers, ref, "",
		"the result depends on pod health: %s stays barred from %s until its pods are healthy elsewhere or %s has passed "+
			"(graceful eviction); wait that long before the next step", ref, e.cluster, sim.Settings.GracefulEvictionTimeout))
}

// assessEvictions runs the graceful eviction controller, which ends an eviction once the binding's
// clusters are healthy or its time is up.
func (sim *simulation) assessEvictions(key store.Key) error {
	stored, exists := asBinding(sim.store.Find(key))
	if !exists {
		return nil
	}
	if sim.members == healthyAtOnce {
		b := stored.editable()
		b.status.AggregatedStatus = nil
		for _, target := range b.spec.Clusters {
			b.status.AggregatedStatus = append(b.status.AggregatedStatus,
				workv1alpha2.AggregatedStatusItem{ClusterName: target.Name, Health: workv1alpha2.ResourceHealthy})
		}
		sim.store.Put(b.Object)
	}
	// The controller reads the real clock, so its timeout makes up the difference.
	timeout := sim.Settings.GracefulEvictionTimeout + time.Since(sim.tick())
	if key.GroupKind == clusterBindingKind {
		return sim.call(&gracefuleviction.CRBGracefulEvictionController{Client: sim.store.Client(), EventRecorder: noEvents, GracefulEvictionTimeout: timeout}, key)
	}
	return sim.call(&gracefuleviction.RBGracefulEvictionController{Client: sim.store.Client(), EventRecorder: noEvents, GracefulEvictionTimeout: timeout}, key)
}
