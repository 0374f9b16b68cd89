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
	// fixed counts the first choices, which advance leaves as they are.
	fixed int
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
	for len(c.made) > c.fixed {
		last := &c.made[len(c.made)-1]
		if last.taken++; last.taken < last.options {
			return true
		}
		c.made = c.made[:len(c.made)-1]
	}
	return false
}

// branch returns the series that begin with the choices made so far.
func (c *choices) branch() *choices {
	return &choices{made: slices.Clone(c.made[:c.next]), fixed: c.next}
}

// trial finds every history of the example, with the workload's replicas set to count unless that is nil.
func (e *explorer) trial(count *int32) engine.Trial {
	found := e.histories(count)
	if e.problem == needsMembers {
		e.problem, e.withMembers = nil, true
		found = e.histories(count)
	}
	var trial engine.Trial
	for _, outcome := range slices.Sorted(maps.Keys(found)) {
		trial.Histories = append(trial.Histories, found[outcome])
	}
	slices.SortStableFunc(trial.Histories, LargerFirst)
	return trial
}

// histories returns the distinct histories by outcome.
func (e *explorer) histories(count *int32) map[string]engine.History {
	found := map[string]engine.History{}
	series := &choices{}
	for more := true; more && e.problem == nil; more = series.advance() {
		history := newSimulation(e, series).run(count)
		outcome := outcomeOf(history)
		if _, seen := found[outcome]; !seen {
			e.spend(int64(len(outcome)) * costPerResultByte)
			found[outcome] = history
		}
	}
	return found
}

// outcomeOf encodes a history without the account of how it came about.
func outcomeOf(history engine.History) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, state := range history.States {
		// Results are plain data, and a buffer takes every write.
		_ = encoder.Encode(engine.State{Refusals: state.Refusals, Reply: state.Reply, Objects: state.Objects, Preserved: state.Preserved})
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
