package karmada

import (
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
)

// hasPendingTimers reports whether waiting could change what a command shows.
func (sim *simulation) hasPendingTimers() bool {
	for t, at := range sim.timers {
		if t.controller != assumptionExpiry && at.Sub(epoch) < maxWait {
			return true
		}
	}
	return false
}

// laterReplies returns, for each of the reading commands that begin at a step, the replies that it would
// get as the pending timers fire.
func (sim *simulation) laterReplies(first int) [][]engine.Reply {
	steps := sim.Request.Steps[first:]
	if end := slices.IndexFunc(steps, func(step engine.Step) bool { return !step.Reads() }); end >= 0 {
		steps = steps[:end]
	}
	later := make([][]engine.Reply, len(steps))
	series := &choices{}
	for more := true; more && sim.problem == nil; more = series.advance() {
		fork := sim.fork(series)
		began := fork.now
		for moment := 0; moment < engine.MaxLaterMoments && sim.problem == nil && fork.hasPendingTimers(); moment++ {
			at, _ := fork.nextTimer(epoch.Add(maxWait))
			// A wait is of whole seconds, and so takes in the timers that are only ticks apart.
			after := at.Sub(began).Round(time.Second)
			fork.wait(max(at.Sub(fork.now), began.Add(after).Sub(fork.now)))
			fork.runUntilIdle()
			fork.checkMembers()
			bindings := fork.observe(engine.State{}).Bindings
			for i, step := range steps {
				reply := fork.runCommand(*step.Command)
				if sim.problem != nil {
					reply = &engine.Reply{Unsupported: sim.problem.Message}
				}
				reply.AfterSeconds = int64(after / time.Second)
				reply.Bindings = bindings
				later[i] = append(later[i], *reply)
			}
		}
		fork.release()
		if sim.problem != nil && sim.problem.Kind == engine.Unsupported {
			// The branch need never get that far.
			sim.problem = nil
		}
	}
	return later
}
