package scheduling

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// FirstChoices says why a cycle takes a node for a workload's first pod: over the next best, and over one node of
// those that each filter refuses.
func (s *Scheduler) FirstChoices(c *Cycle, taken int, ignored ...string) (choices []engine.Choice) {
	nextBest := -1
	var refused []engine.Choice
	for node := range s.Snapshot.Nodes {
		if !slices.Contains(c.Eligible, node) {
			choice, _ := s.Choice(c, taken, node)
			if !slices.ContainsFunc(refused, func(other engine.Choice) bool { return other.FilteredBy == choice.FilteredBy }) {
				refused = append(refused, choice)
			}
		} else if node != taken && (nextBest < 0 || c.total(node, ignored) > c.total(nextBest, ignored)) {
			nextBest = node
		}
	}
	if nextBest >= 0 {
		choice, decided := s.Choice(c, taken, nextBest, ignored...)
		if decided {
			choices = append(choices, choice)
		}
	}
	return append(choices, refused...)
}

// Choice says why a cycle takes one node and not another, or reports that the two tie. Its Pod is 1.
func (s *Scheduler) Choice(c *Cycle, taken, other int, ignored ...string) (choice engine.Choice, decided bool) {
	choice = engine.Choice{Pod: 1, Node: s.Snapshot.Nodes[taken].Node().Name, Over: s.Snapshot.Nodes[other].Node().Name}
	if !slices.Contains(c.Eligible, other) {
		status := c.Diagnosis.NodeToStatus.Get(choice.Over)
		choice.FilteredBy = status.Plugin()
		choice.Reason = status.Message()
		return choice, true
	}
	lead := c.total(taken, ignored) - c.total(other, ignored)
	if lead <= 0 {
		return choice, false
	}
	others := c.Scores[slices.Index(c.Eligible, other)].Scores
	for i, score := range c.Scores[slices.Index(c.Eligible, taken)].Scores {
		pair := engine.ScorePair{Plugin: score.Name, Node: score.Score, Over: others[i].Score}
		switch {
		case slices.Contains(ignored, score.Name):
		case pair.Node > pair.Over:
			choice.For = append(choice.For, pair)
		case pair.Node < pair.Over:
			choice.Against = append(choice.Against, pair)
		}
	}
	// A plugin decides if the lead is gone without it. If none does alone, they do together.
	deciding := slices.DeleteFunc(slices.Clone(choice.For), func(pair engine.ScorePair) bool { return pair.Node-pair.Over < lead })
	if len(deciding) > 0 {
		choice.For = deciding
	}
	return choice, true
}

// total is the score of an eligible node, less that of some plugins.
func (c *Cycle) total(node int, ignored []string) int64 {
	return totalOf(c.Scores[slices.Index(c.Eligible, node)], ignored)
}
