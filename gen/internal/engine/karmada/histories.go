package karmada

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// choices walks every series of choices, depth first. A simulation replays the series so far, and takes
// the first option wherever it goes further.
type choices struct {
	made []choice
	next int
}

type choice struct{ taken, options int }

// choose returns a number below options.
func (c *choices) choose(options int) int {
	if options < 2 {
		return 0
	}
	if c.next == len(c.made) {
		c.made = append(c.made, choice{options: options})
	}
	c.next++
	// A script that reads the clock can offer fewer options on a replay.
	return min(c.made[c.next-1].taken, options-1)
}

// advance moves to the next series, and reports whether there is one.
func (c *choices) advance() bool {
	c.next = 0
	for len(c.made) > 0 {
		last := &c.made[len(c.made)-1]
		if last.taken++; last.taken < last.options {
			return true
		}
		c.made = c.made[:len(c.made)-1]
	}
	return false
}

// healthTiming is how soon members report new pods as healthy. Nothing here can know that, so an example
// that waits for a report is run at both extremes, and has an answer only if they agree.
type healthTiming bool

const (
	neverHealthy  healthTiming = false
	healthyAtOnce healthTiming = true
)

// trial finds every history of the example, with the workload's replicas set to count unless that is nil.
func (e *explorer) trial(count *int32) engine.Trial {
	slow, healthProblem := e.histories(count, neverHealthy)
	if healthProblem != nil && e.problem == nil {
		prompt, _ := e.histories(count, healthyAtOnce)
		if e.problem == nil && !slices.Equal(slices.Sorted(maps.Keys(slow)), slices.Sorted(maps.Keys(prompt))) {
			e.problem = healthProblem
		}
	}
	var trial engine.Trial
	for _, outcome := range slices.Sorted(maps.Keys(slow)) {
		trial.Histories = append(trial.Histories, slow[outcome])
	}
	slices.SortStableFunc(trial.Histories, LargerFirst)
	return trial
}

// histories returns the distinct histories by outcome. healthProblem is set if one of them waited for a member.
func (e *explorer) histories(count *int32, members healthTiming) (found map[string]engine.History, healthProblem *engine.Problem) {
	found = map[string]engine.History{}
	series := &choices{}
	for more := true; more && e.problem == nil; more = series.advance() {
		sim := newSimulation(e, series, members)
		history := sim.run(count)
		healthProblem = cmp.Or(healthProblem, sim.healthProblem)
		outcome := outcomeOf(history)
		if _, seen := found[outcome]; !seen {
			e.spend(int64(len(outcome)) * costPerResultByte)
			found[outcome] = history
		}
	}
	return found, healthProblem
}

// outcomeOf encodes a history without the account of how it came about.
func outcomeOf(history engine.History) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, state := range history.States {
		// Results are plain data, and a buffer takes every write.
		_ = encoder.Encode(state.Refusals)
		for _, binding := range state.Bindings {
			binding.Rounds = nil
			_ = encoder.Encode(binding)
		}
	}
	return out.String()
}

// LargerFirst puts first the history that gives more to the first cluster, by name, where they differ.
func LargerFirst(a, b engine.History) int {
	return slices.CompareFunc(a.States, b.States, func(a, b engine.State) int {
		return slices.CompareFunc(a.Bindings, b.Bindings, func(a, b engine.Binding) int {
			for i := range min(len(a.Targets), len(b.Targets)) {
				x, y := a.Targets[i], b.Targets[i]
				if order := cmp.Or(cmp.Compare(x.Cluster, y.Cluster), cmp.Compare(y.Replicas, x.Replicas)); order != 0 {
					return order
				}
			}
			return cmp.Compare(len(b.Targets), len(a.Targets))
		})
	})
}
