package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file takes from commands that change nodes what those were like before.

// targets returns the nodes that a command names. That is all of them if it names none.
func (s *survey) targets(asked engine.Command) []*Node {
	names := NamesIn(asked)
	return slices.DeleteFunc(slices.Clone(s.All), func(node *Node) bool { return len(names) > 0 && !slices.Contains(names, node.Name) })
}

// noteChange takes what a command removes or undoes, and that nothing has set, to have been there.
func (s *survey) noteChange(c *command) {
	asked, works := c.Invocation.Command, c.output == nil || !isError(c.output.Text())
	s.changed = true
	for _, node := range s.targets(asked) {
		if !s.settled["status "+node.Name] && (asked.Verb == engine.VerbUncordon || asked.Verb == engine.VerbCordon || asked.Verb == engine.VerbDrain) {
			already := c.output != nil && strings.Contains(c.output.Text(), node.Name+" already")
			node.Cordoned, s.settled["status "+node.Name] = (asked.Verb == engine.VerbUncordon) != already, true
		}
	}
	for _, change := range asked.Changes() {
		key, removes := strings.CutSuffix(change, "-")
		key, effect, _ := strings.Cut(key, ":")
		key, value, _ := strings.Cut(key, "=")
		switch {
		case asked.Verb == engine.VerbLabel && !s.settled["label "+key]:
			s.settled["label "+key] = true
			// Other nodes may have a label that an installer sets.
			if !removes && (!strings.Contains(key, "/") || s.Complete && !asked.Has("overwrite")) {
				s.know(key)
			}
			for _, node := range s.targets(asked) {
				if removes && works {
					setLabel(node, key, "")
				}
			}
		case asked.Verb == engine.VerbTaint:
			for _, node := range s.targets(asked) {
				if removes && works && !s.settled["taint "+key] && !node.TaintsKnown && (len(NamesIn(asked)) > 0 || len(s.All) == 1 || node.Role() != "") {
					node.Taints = append(node.Taints, engine.TaintChange{Key: key, Value: value, Effect: cmp.Or(effect, "NoSchedule")})
					node.TaintsKnown = strings.HasPrefix(key, rolePrefix)
				}
				s.settled["taints "+node.Name] = true
			}
			s.settled["taint "+key] = true
		}
	}
}
