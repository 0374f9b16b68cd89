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
// get as the pending timers fire. A simulation cannot be copied, so another is run up to the same point.
func (sim *simulation) laterReplies(count *int32, first int) [][]engine.Reply {
	steps := sim.Request.Steps[first:]
	if end := slices.IndexFunc(steps, func(step engine.Step) bool { return !step.Reads() }); end >= 0 {
		steps = steps[:end]
	}
	later := make([][]engine.Reply, len(steps))
	series := sim.choices.branch()
	for more := true; more && sim.problem == nil; more = series.advance() {
		fork := newSimulation(sim.explorer, series)
		sim.step = 0
		fork.start(count)
		sim.step = first + 1
		for _, step := range sim.Request.Steps[:first] {
			if !step.Reads() {
				fork.runStep(step)
			}
		}
		began := fork.now
		for moment := 0; moment < engine.MaxLaterMoments && sim.problem == nil && fork.hasPendingTimers(); moment++ {
			at, _ := fork.nextTimer(epoch.Add(maxWait))
			fork.wait(at.Sub(fork.now))
			fork.runUntilIdle()
			for i, step := range steps {
				reply := fork.runCommand(*step.Command)
				if sim.problem != nil {
					reply = &engine.Reply{Unsupported: sim.problem.Message}
				}
				reply.AfterSeconds = int64(at.Sub(began).Round(time.Second) / time.Second)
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
