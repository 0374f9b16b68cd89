package karmada

import (
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// setTimer makes a wait stop after the given time, and returns when that is.
func (sim *simulation) setTimer(after time.Duration) time.Time {
	at := sim.now.Add(after)
	if i, found := slices.BinarySearchFunc(sim.timers, at, time.Time.Compare); !found {
		sim.timers = slices.Insert(sim.timers, i, at)
	}
	return at
}

// wait moves the clock on, and lets the controllers act at every timer on the way.
func (sim *simulation) wait(span time.Duration) {
	sim.checkTimedBehaviour(span)
	end := sim.now.Add(span)
	for sim.problem == nil && len(sim.timers) > 0 && !sim.timers[0].After(end) {
		sim.advanceTo(sim.timers[0])
		sim.timers = sim.timers[1:]
		sim.runUntilIdle()
	}
	sim.advanceTo(end)
}

// advanceTo begins a new instant, in which the replicas placed so far are running.
func (sim *simulation) advanceTo(at time.Time) {
	if at.After(sim.now) {
		sim.now = at
	}
	sim.tick()
	sim.used, sim.evicted, sim.scheduler.last = sim.usage(), map[eviction]bool{}, store.Key{}
	sim.queue.changes++
	sim.scheduler.reviewAssumptions()
	for _, b := range sim.bindings() {
		if len(b.spec.GracefulEvictionTasks) > 0 {
			sim.enqueue(gracefulEvictionController, b.key())
		}
	}
	for _, key := range sim.order {
		if expires := sim.records[key].expires; !expires.IsZero() && sim.now.After(expires) {
			sim.store.Remove(key)
		}
	}
}
