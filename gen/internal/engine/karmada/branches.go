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

// trial finds every branch of the example, with the workload's replicas set to count unless that is nil.
func (e *explorer) trial(count *int32) engine.Trial {
	found := e.branches(count)
	if e.problem == needsMembers {
		e.problem, e.withMembers = nil, true
		found = e.branches(count)
	}
	trial := engine.Trial{Ignores: e.ignored()}
	for _, outcome := range slices.Sorted(maps.Keys(found)) {
		trial.Branches = append(trial.Branches, found[outcome])
	}
	slices.SortStableFunc(trial.Branches, LargerFirst)
	return trial
}

// branches returns the distinct branches by outcome.
func (e *explorer) branches(count *int32) map[string]engine.Branch {
	found := map[string]engine.Branch{}
	series := &choices{}
	for more := true; more && e.problem == nil; more = series.advance() {
		branch := newSimulation(e, series).run(count)
		outcome := outcomeOf(branch)
		if _, seen := found[outcome]; !seen {
			e.spend(int64(len(outcome)) * costPerResultByte)
			found[outcome] = branch
		}
	}
	return found
}

// outcomeOf encodes a branch without the account of how it came about.
func outcomeOf(branch engine.Branch) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, state := range branch.States {
		// Results are plain data, and a buffer takes every write.
		_ = encoder.Encode(engine.State{Rejections: state.Rejections, Reply: state.Reply, Objects: state.Objects, Preserved: state.Preserved})
		for _, binding := range state.Bindings {
			binding.Rounds = nil
			_ = encoder.Encode(binding)
		}
	}
	return out.String()
}

// LargerFirst puts first the branch that gives more to the first cluster, by name, where they differ.
func LargerFirst(a, b engine.Branch) int {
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
