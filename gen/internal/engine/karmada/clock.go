package karmada

import (
	"time"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// setTimer queues a task after the given time, in place of any earlier timer for it.
func (sim *simulation) setTimer(t task, after time.Duration) {
	sim.readsClock = sim.readsClock || t.controller != assumptionExpiry
	sim.timers[t] = sim.now.Add(after)
	if after <= 0 {
		delete(sim.timers, t)
		sim.queue.add(t)
	}
}

// nextTimer returns when the first timer fires, if that is no later than end.
func (sim *simulation) nextTimer(end time.Time) (at time.Time, found bool) {
	for _, due := range sim.timers {
		if !due.After(end) {
			end, found = due, true
		}
	}
	return end, found
}

// wait moves the clock on, and lets the controllers act at every timer on the way.
func (sim *simulation) wait(span time.Duration) {
	sim.checkAutoscalers(span)
	end := sim.now.Add(span)
	for at, found := sim.nextTimer(end); found && sim.problem == nil; at, found = sim.nextTimer(end) {
		sim.advanceTo(at)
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
	sim.used, sim.scheduler.last = sim.usage(), store.Key{}
	sim.readsClock = sim.readsClock || len(sim.evicted) > 0
	clear(sim.evicted)
	sim.queue.changes++
	sim.scheduler.releaseHealthy()
	for t, due := range sim.timers {
		if !due.After(sim.now) {
			delete(sim.timers, t)
			sim.queue.add(t)
		}
	}
}

// setEarlierTimer is setTimer, unless the task has a timer that fires sooner.
func (sim *simulation) setEarlierTimer(t task, after time.Duration) {
	if at, set := sim.timers[t]; !set || at.Sub(sim.now) > after {
		sim.setTimer(t, after)
	}
}
