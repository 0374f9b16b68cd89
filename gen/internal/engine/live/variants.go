package live

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// failureVariants returns a history with each wording of its failures. Where two filters refuse one cluster,
// the message blames whichever ran first, an order that is drawn when the scheduler starts. If the
// linked engine found this very history among others that differ only in that, they all count, so
// that the answer is the same from run to run. Otherwise the history stands alone.
func failureVariants(seen engine.History, linked []engine.History) []engine.History {
	if !slices.ContainsFunc(linked, func(other engine.History) bool { return samePlacements(seen, other, true) }) {
		return []engine.History{seen}
	}
	var all []engine.History
	for _, other := range linked {
		if !samePlacements(seen, other, false) {
			continue
		}
		states := slices.Clone(seen.States)
		for i := range states {
			states[i].Bindings = slices.Clone(states[i].Bindings)
			for j := range states[i].Bindings {
				states[i].Bindings[j].Failure = other.States[i].Bindings[j].Failure
			}
		}
		all = append(all, engine.History{States: states})
	}
	return all
}

func samePlacements(a, b engine.History, verbatim bool) bool {
	return slices.EqualFunc(a.States, b.States, func(a, b engine.State) bool {
		return slices.EqualFunc(a.Bindings, b.Bindings, func(a, b engine.Binding) bool {
			return slices.Equal(a.Targets, b.Targets) && (a.Failure == b.Failure || !verbatim && a.Failure != "" && b.Failure != "")
		})
	})
}
