package karmada

import (
	"cmp"
	"context"
	"time"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/controllers/gracefuleviction"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util/helper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// eviction is a binding that must leave a cluster.
type eviction struct {
	binding store.Key
	cluster string
}

// evictionNeeds lists the gates and flags that keep the taint manager from evicting.
func (e *explorer) evictionNeeds() (missing []string) {
	if !e.Settings.Enabled(features.Failover) {
		missing = append(missing, "the gate "+string(features.Failover))
	}
	if !e.Settings.EnableTaintManager {
		missing = append(missing, "the flag enable-taint-manager")
	}
	if !e.Settings.EnableNoExecuteTaintEviction {
		missing = append(missing, "the flag enable-no-execute-taint-eviction")
	}
	return missing
}

// evict stands in for the taint manager, whose workers are unexported and read the real clock.
// It reports whether it evicted anything.
func (sim *simulation) evict() (evicted bool) {
	if !sim.evicts {
		return false
	}
	due, next := sim.dueEvictions()
	if delete(sim.timers, task{controller: taintManager}); next > 0 {
		sim.setTimer(task{controller: taintManager}, next)
	}
	for _, e := range due {
		evicted = sim.evictFrom(e) || evicted
	}
	return evicted
}

// dueEvictions returns the evictions that NoExecute taints call for now, and how long it is until the next, or 0.
func (sim *simulation) dueEvictions() (due []eviction, next time.Duration) {
	for _, b := range sim.bindings() {
		for _, target := range b.spec.Clusters {
			switch left := sim.tolerance(b, target.Name); {
			case left == 0:
				due = append(due, eviction{b.key(), target.Name})
			case left > 0 && left <= maxWait:
				next = min(cmp.Or(next, left), left)
			}
		}
	}
	return due, next
}

// tolerance follows needEviction. It returns how long a binding may stay on a cluster, negative for ever.
func (sim *simulation) tolerance(b binding, name string) time.Duration {
	cluster := sim.cluster(name)
	if cluster == nil || b.GetDeletionTimestamp() != nil || !helper.HasNoExecuteTaints(cluster.Spec.Taints) {
		return -1
	}
	placement, _ := helper.GetAppliedPlacement(b.GetAnnotations())
	if placement == nil {
		return -1
	}
	taints := helper.GetNoExecuteTaints(cluster.Spec.Taints)
	tolerated, tolerations := helper.GetMatchingTolerations(taints, placement.ClusterTolerations)
	if !tolerated {
		return 0
	}
	return helper.GetMinTolerationTimeWithCurrentTime(taints, tolerations, sim.now)
}

// evictFrom follows syncBindingEviction. It reports whether the binding changed.
func (sim *simulation) evictFrom(e eviction) bool {
	if sim.requireMembers(); sim.problem != nil {
		return false
	}
	stored, _ := asBinding(sim.store.Find(e.binding))
	b := stored.editable()
	mode := policyv1alpha1.PurgeMode(sim.Settings.NoExecuteTaintEvictionPurgeMode)
	var state map[string]string
	if failover := b.spec.Failover; failover != nil && failover.Cluster != nil {
		mode = failover.Cluster.PurgeMode
		if rules := failover.Cluster.StatePreservation; sim.preservesState(b, rules, "spec.failover.cluster.statePreservation") {
			// Upstream tries again for as long as the status is missing, or does not fit the rules.
			item, _ := helper.FindTargetStatusItemByCluster(b.status.AggregatedStatus, e.cluster)
			if item.Status == nil {
				return false
			}
			var err error
			if state, err = helper.BuildPreservedLabelState(rules, item.Status.Raw); err != nil {
				return false
			}
		}
	}
	sim.checkFlapping(e, "whose taint it tolerates, and the taint manager evicts it again because the toleration has run out")
	b.spec.GracefulEvictCluster(e.cluster, workv1alpha2.NewTaskOptions(
		workv1alpha2.WithPurgeMode(cmp.Or(mode, policyv1alpha1.PurgeModeGracefully)),
		workv1alpha2.WithProducer(workv1alpha2.EvictionProducerTaintManager),
		workv1alpha2.WithReason(workv1alpha2.EvictionReasonTaintUntolerated),
		workv1alpha2.WithPreservedLabelState(state)))
	if sim.store.Client().Update(sim.ctx, b.Object) != nil {
		return false
	}
	cause, _ := sim.taintEviction(stored, e.cluster)
	sim.noteEviction(stored, cause)
	return true
}

// preservesState reports whether an eviction reads the workload's status.
func (sim *simulation) preservesState(b binding, rules *policyv1alpha1.StatePreservation, path string) bool {
	if rules == nil || len(rules.Rules) == 0 || !sim.Settings.Enabled(features.StatefulFailoverInjection) {
		return false
	}
	if !member.ReportsStatus(b.templateKey().GroupKind) {
		sim.abort(engine.Unsupported, sim.claimingPolicyRef(b.Object), path,
			"statePreservation reads the status of %s, and docproof does not run the controller that writes it", sim.subject(b.key()))
	}
	return true
}

// checkFlapping ends an example in which one eviction would happen over and over with no time between.
func (sim *simulation) checkFlapping(e eviction, why string) {
	if ref := sim.subject(e.binding); sim.evicted[e] {
		sim.abort(engine.Unsupported, ref, "", "the result depends on timing: the scheduler puts %s back on %s, %s", ref, e.cluster, why)
	}
	sim.evicted[e] = true
}

// adjustedBindings is a client for controllers that read the real clock. They are shown bindings
// that adjust has changed, so that they decide as they would at the simulated time.
type adjustedBindings struct {
	client.Client
	store  *store.Store
	adjust func(binding)
}

func (c adjustedBindings) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	err := c.Client.Get(ctx, key, into)
	if b, ok := asBinding(into); ok && err == nil {
		c.adjust(b)
	}
	return err
}

// Update stores the clusters and eviction tasks alone, which is all that these controllers change.
func (c adjustedBindings) Update(ctx context.Context, object client.Object, _ ...client.UpdateOption) error {
	written, _ := asBinding(object)
	stored, _ := asBinding(c.store.Find(written.key()))
	b := stored.editable()
	b.spec.Clusters, b.spec.GracefulEvictionTasks = written.spec.Clusters, written.spec.GracefulEvictionTasks
	return c.Client.Update(ctx, b.Object)
}

func (c adjustedBindings) Patch(ctx context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return c.Update(ctx, object)
}

// setEvictionTimes puts a binding's eviction tasks on the simulated clock: those that old lacks began now.
func setEvictionTimes(old, b binding, now time.Time) {
	for i := range b.spec.GracefulEvictionTasks {
		task := &b.spec.GracefulEvictionTasks[i]
		task.CreationTimestamp = &metav1.Time{Time: now}
		if old.Object == nil {
			continue
		}
		for _, before := range old.spec.GracefulEvictionTasks {
			if before.FromCluster == task.FromCluster {
				task.CreationTimestamp = cmp.Or(before.CreationTimestamp, task.CreationTimestamp)
			}
		}
	}
}

// graceLeft follows the timeout in assessEvictionTasks.
func (sim *simulation) graceLeft(task workv1alpha2.GracefulEvictionTask) time.Duration {
	period := sim.Settings.GracefulEvictionTimeout
	if task.GracePeriodSeconds != nil {
		period = time.Duration(*task.GracePeriodSeconds) * time.Second
	}
	return cmp.Or(task.CreationTimestamp, &metav1.Time{Time: sim.now}).Add(period).Sub(sim.now)
}

// assessEvictions runs the graceful eviction controller, which ends an eviction once the binding's
// clusters are healthy or its time is up.
func (sim *simulation) assessEvictions(t task) (err error) {
	c := adjustedBindings{sim.store.Client(), sim.store, func(b binding) {
		for i, task := range b.spec.GracefulEvictionTasks {
			year := 9000
			if sim.graceLeft(task) <= 0 {
				year = 1000
			}
			b.spec.GracefulEvictionTasks[i].CreationTimestamp = new(metav1.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC))
		}
	}}
	if t.key.GroupKind == clusterBindingKind {
		err = sim.call(&gracefuleviction.CRBGracefulEvictionController{Client: c, EventRecorder: noEvents}, t.key)
	} else {
		err = sim.call(&gracefuleviction.RBGracefulEvictionController{Client: c, EventRecorder: noEvents}, t.key)
	}
	delete(sim.timers, t)
	if b, exists := asBinding(sim.store.Find(t.key)); exists {
		for _, task := range b.spec.GracefulEvictionTasks {
			if left := sim.graceLeft(task); left > 0 && task.SuppressDeletion == nil {
				sim.setEarlierTimer(t, left)
			}
		}
	}
	return err
}
