package karmada

import (
	"slices"
	"time"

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
