package nodes

import (
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// choices holds why the workload's pods take their nodes, from the first way through the ties that reaches each kind of node.
type choices struct {
	all      []engine.Choice
	hasFirst bool
	// reached holds the classes of the nodes that a later pod has been the first to go to.
	reached map[int]bool
}

// noteChoice is called when a pod of a batch is bound to a node.
func (s *search) noteChoice(at state, i int, cycle *scheduling.Cycle, node int) {
	noted := &s.results.choices
	if !s.batches[i].own || s.batches[i].daemonNodes != nil || noted.reached[s.classes[node]] {
		return
	}
	// favourite is the node with pods of the workload that its first pod found best.
	favourite, placed := -1, 0
	for _, pod := range at.pods {
		holder := int(pod.node)
		switch {
		case !s.batches[pod.batch].own:
			continue
		case holder == node:
			return
		case favourite < 0 || at.view != nil && at.view.verdicts[holder].Total > at.view.verdicts[favourite].Total:
			favourite = holder
		}
		placed++
	}
	if placed == 0 {
		if !noted.hasFirst {
			noted.all = append(noted.all, s.scheduler.FirstChoices(cycle, node)...)
		}
		noted.hasFirst = true
		return
	}
	choice, decided := s.scheduler.Choice(cycle, node, favourite)
	if decided {
		choice.Pod = placed + 1
		noted.all = append(noted.all, choice)
		noted.reached[s.classes[node]] = true
	}
}
