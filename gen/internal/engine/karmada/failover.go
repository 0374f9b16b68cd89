package karmada

import (
	"cmp"
	"errors"
	"strings"
	"time"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/controllers/applicationfailover"
	"github.com/karmada-io/karmada/pkg/features"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// checkApplicationFailover starts the members if application failover has had the time to act on their reports.
func (sim *simulation) checkApplicationFailover() {
	for _, b := range sim.bindings() {
		if hasApplicationFailover(b) && sim.now.Sub(epoch) >= toleration(b) {
			sim.requireMembers()
		}
	}
}

func toleration(b binding) time.Duration {
	return time.Duration(ptr.Deref(b.spec.Failover.Application.DecisionConditions.TolerationSeconds, 0)) * time.Second
}

func hasApplicationFailover(b binding) bool {
	return b.Object != nil && b.spec.Failover != nil && b.spec.Failover.Application != nil
}

// failOver runs the application failover controller. That times a failure on the real clock, so
// this follows detectFailure on the simulated one, and shows the controller only the failures that have lasted.
func (sim *simulation) failOver(t task) error {
	delete(sim.timers, t)
	b, _ := asBinding(sim.store.Find(t.key))
	before := sim.unhealthySince[t.key]
	if delete(sim.unhealthySince, t.key); !hasApplicationFailover(b) {
		return nil
	}
	behaviour := b.spec.Failover.Application
	since := map[string]time.Time{}
	var due []workv1alpha2.AggregatedStatusItem
	for _, item := range b.status.AggregatedStatus {
		if name := item.ClusterName; item.Health == workv1alpha2.ResourceUnhealthy && b.spec.TargetContains(name) && !b.spec.ClusterInGracefulEvictionTasks(name) {
			since[name] = cmp.Or(before[name], sim.now)
			if left := since[name].Add(toleration(b)).Sub(sim.now); left > 0 {
				sim.setEarlierTimer(t, left)
			} else {
				due = append(due, item)
			}
		}
	}
	if sim.unhealthySince[t.key] = since; len(due) == 0 {
		return nil
	}

	sim.preservesState(b, behaviour.StatePreservation, "spec.failover.application.statePreservation")
	controller := sim.newFailoverController(t.key, func(shown binding) {
		shown.status.AggregatedStatus, shown.spec.Failover.Application.DecisionConditions.TolerationSeconds = due, new(int32(-1))
	})
	// The first call notes the failures, and the second finds that they have lasted.
	if err := errors.Join(sim.call(controller, t.key), sim.call(controller, t.key)); err != nil {
		if !sim.Settings.Enabled(features.GracefulEviction) && strings.Contains(err.Error(), string(features.GracefulEviction)) {
			sim.noteNoEffect("application failover does not move %s: purgeMode %s needs the gate %s", sim.subject(t.key), behaviour.PurgeMode, features.GracefulEviction)
		}
		return err
	}
	after, _ := asBinding(sim.store.Find(t.key))
	for _, item := range due {
		if !after.spec.TargetContains(item.ClusterName) {
			delete(since, item.ClusterName)
			sim.noteEviction(b, engine.Eviction{From: item.ClusterName, TolerationSeconds: new(int64(toleration(b) / time.Second))})
			sim.checkFlapping(eviction{t.key, item.ClusterName}, "where it is unhealthy, and application failover evicts it again at once")
		}
	}
	return nil
}

// newFailoverController calls SetupWithManager for the map that only it makes. It fails straight afterwards.
func (sim *simulation) newFailoverController(key store.Key, adjust func(binding)) reconcile.Reconciler {
	c := adjustedBindings{sim.store.Client(), sim.store, adjust}
	var controller interface {
		reconcile.Reconciler
		SetupWithManager(manager.Manager) error
	} = &applicationfailover.RBApplicationFailoverController{Client: c, EventRecorder: noEvents, ResourceInterpreter: sim.interpreter}
	if key.GroupKind == clusterBindingKind {
		controller = &applicationfailover.CRBApplicationFailoverController{Client: c, EventRecorder: noEvents, ResourceInterpreter: sim.interpreter}
	}
	_ = controller.SetupWithManager(noManager{})
	return controller
}
