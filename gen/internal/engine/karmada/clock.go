package karmada

import (
	"slices"
	"time"

	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// alarm has a wait stop after the given time, and returns when that is.
func (w *world) alarm(after time.Duration) time.Time {
	at := w.now.Add(after)
	if i, found := slices.BinarySearchFunc(w.alarms, at, time.Time.Compare); !found {
		w.alarms = slices.Insert(w.alarms, i, at)
	}
	return at
}

// wait moves the clock on, and lets the controllers act at every alarm on the way.
func (w *world) wait(span time.Duration) {
	w.refuseTimedBehaviour(span)
	end := w.now.Add(span)
	for w.problem == nil && len(w.alarms) > 0 && !w.alarms[0].After(end) {
		w.advanceTo(w.alarms[0])
		w.alarms = w.alarms[1:]
		w.settle()
	}
	w.advanceTo(end)
}

// advanceTo begins a new instant, in which the replicas placed so far are running.
func (w *world) advanceTo(at time.Time) {
	if at.After(w.now) {
		w.now = at
	}
	w.tick()
	w.used, w.evicted, w.scheduler.last = w.usage(), nil, store.Key{}
	w.queue.changes++
	w.scheduler.reviewAssumptions()
	for _, b := range w.bindings() {
		if len(b.spec.GracefulEvictionTasks) > 0 {
			w.wake(gracefulEvictionController, b.key())
		}
	}
	for _, key := range w.order {
		if expires := w.records[key].expires; !expires.IsZero() && w.now.After(expires) {
			w.store.Remove(key)
		}
	}
}

// refuseTimedBehaviour refuses a wait in which Karmada would act on what members report, or on the time of day.
func (w *world) refuseTimedBehaviour(span time.Duration) {
	for _, b := range w.bindings() {
		failover := b.spec.Failover
		if failover == nil || failover.Application == nil || len(b.spec.Clusters) == 0 {
			continue
		}
		if tolerated := time.Duration(ptr.Deref(failover.Application.DecisionConditions.TolerationSeconds, 0)) * time.Second; w.now.Add(span).Sub(epoch) >= tolerated {
			w.refuse(engine.NeedsMembers, w.claimant(b.Object), "spec.failover.application",
				"the result depends on pod health: application failover moves %s if it is unhealthy for %s", w.subject(b.key()), tolerated)
		}
	}
	for _, key := range w.order {
		autoscaler := w.template(key)
		if key.Group != autoscalingv1alpha1.GroupName || autoscaler == nil {
			continue
		}
		kind, _, _ := unstructured.NestedString(autoscaler.Object, "spec", "scaleTargetRef", "kind")
		name, _, _ := unstructured.NestedString(autoscaler.Object, "spec", "scaleTargetRef", "name")
		for _, other := range w.order {
			if ref := &w.records[key].ref; other.Kind == kind && other.Name == name && other.Namespace == key.Namespace {
				w.refuse(engine.NeedsMembers, ref, "spec.scaleTargetRef",
					"the result depends on autoscaling: %s acts on pod metrics or the time of day", ref)
			}
		}
	}
}
