package live

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	// quietRuns is how many runs in a row must show nothing new, for each outcome seen so far. An even tie between
	// two clusters is then missed once in 130,000 times.
	quietRuns = 16
	// maxRuns bounds the runs of one trial.
	maxRuns = 400
)

// repeat finds the outcomes of a scheduler that breaks ties at random. Seen holds those of the first runs.
func repeat(seen []engine.Branch, run func() (engine.Branch, error)) ([]engine.Branch, error) {
	if !slices.ContainsFunc(seen, mayBeTie) {
		return seen, nil
	}
	for runs, quiet := 0, 0; quiet < quietRuns*len(seen); runs++ {
		if runs+quietRuns*len(seen)-quiet > maxRuns {
			return nil, problemf(engine.Unanswerable, nil, "this release breaks ties at random, and the example has too many outcomes to find by repeating it")
		}
		branch, err := run()
		if err != nil {
			return nil, err
		}
		if quiet++; !slices.ContainsFunc(seen, func(other engine.Branch) bool { return jsontree.Equal(other, branch) }) {
			seen, quiet = append(seen, branch), 0
		}
	}
	return seen, nil
}

// mayBeTie spares most runs. A tie decides which cluster gets one replica that is left over, so it leaves two shares
// one apart, or two changes of a share. A cluster that got nothing is not in the binding, and counts as 0.
func mayBeTie(branch engine.Branch) bool {
	for step, state := range branch.States {
		for _, binding := range state.Bindings {
			if binding.SchedulingType == "Duplicated" {
				continue
			}
			shares, changes := map[string]int32{"": 0}, map[string]int32{"": 0}
			for _, target := range binding.Targets {
				shares[target.Cluster], changes[target.Cluster] = target.Replicas, target.Replicas
			}
			before, _ := branch.States[max(step-1, 0)].Binding(binding.Object)
			for _, target := range before.Targets {
				changes[target.Cluster] -= target.Replicas
			}
			if hasNeighbours(shares) || hasNeighbours(changes) {
				return true
			}
		}
	}
	return false
}

func hasNeighbours(counts map[string]int32) bool {
	for _, a := range counts {
		for _, b := range counts {
			if a == b+1 {
				return true
			}
		}
	}
	return false
}
