package karmada

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
)

// maxLaterMoments is how many timers fire in the search for later replies. Cron rules never stop.
const maxLaterMoments = 8

// hasPendingTimers reports whether waiting could change what a command shows.
func (sim *simulation) hasPendingTimers() bool {
	for t, at := range sim.timers {
		if t.controller != assumptionExpiry && at.Sub(epoch) < maxWait {
			return true
		}
	}
	return false
}

func reads(step engine.Step) bool { return step.Command != nil && step.Command.Reads() }

// laterReplies returns, for each of the reading commands that begin at a step, the replies that it would
// get as the pending timers fire. A simulation cannot be copied, so another is run up to the same point.
func (sim *simulation) laterReplies(count *int32, first int) [][]engine.Reply {
	steps := sim.Request.Steps[first:]
	if end := slices.IndexFunc(steps, func(step engine.Step) bool { return !reads(step) }); end >= 0 {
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
			if !reads(step) {
				fork.runStep(step)
			}
		}
		began := fork.now
		for moment := 0; moment < maxLaterMoments && sim.problem == nil && fork.hasPendingTimers(); moment++ {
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
			// The history need never get that far.
			sim.problem = nil
		}
	}
	return later
}

// distinctLater returns the replies that differ from the present one and from each other, in order of time.
func distinctLater(present engine.Reply, later []engine.Reply) (distinct []engine.Reply) {
	slices.SortStableFunc(later, func(a, b engine.Reply) int { return cmp.Compare(a.AfterSeconds, b.AfterSeconds) })
	seen := []engine.Reply{present}
	for _, reply := range later {
		timeless := reply
		timeless.AfterSeconds = 0
		if !slices.ContainsFunc(seen, func(other engine.Reply) bool { return reflect.DeepEqual(other, timeless) }) {
			seen, distinct = append(seen, timeless), append(distinct, reply)
		}
	}
	return distinct
}
