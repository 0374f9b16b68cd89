package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// trial requires both engines to find the same set of histories.
func (c *comparison) trial(n int, own, live engine.Trial) {
	ours, theirs := outlines(own, false), outlines(live, false)
	if !slices.Equal(ours, theirs) {
		c.differ("trial %d: in process\n%s\nlive\n%s", n+1, strings.Join(ours, "\n  or\n"), strings.Join(theirs, "\n  or\n"))
		return
	}
	if len(ours) > 1 {
		c.compared["ties, with every outcome"]++
	}
	for _, history := range live.Histories {
		i := slices.IndexFunc(own.Histories, func(candidate engine.History) bool { return outline(candidate, true) == outline(history, true) })
		if i < 0 {
			c.differ("trial %d: in process\n%s\nlive\n%s", n+1, strings.Join(outlines(own, true), "\n  or\n"), outline(history, true))
			continue
		}
		for step, state := range history.States {
			for j, binding := range state.Bindings {
				c.compared["placements"]++
				c.deliveries(own.Histories[i].States[step].Bindings[j], binding)
			}
		}
	}
}

func outlines(trial engine.Trial, messages bool) []string {
	var all []string
	for _, history := range trial.Histories {
		all = append(all, outline(history, messages))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// outline writes all that an API shows of a history, but for the manifests: a line a binding.
func outline(history engine.History, messages bool) string {
	var lines []string
	for step, state := range history.States {
		for _, refusal := range state.Refusals {
			lines = append(lines, fmt.Sprintf("  step %d: %s is refused", step, refusal.Object))
		}
		for _, binding := range state.Bindings {
			lines = append(lines, fmt.Sprintf("  step %d: %s %s", step, binding.Object, describe(binding, messages)))
		}
	}
	return strings.Join(lines, "\n")
}

func describe(binding engine.Binding, messages bool) string {
	text := fmt.Sprint(binding.Targets)
	if binding.Policy != nil {
		text += fmt.Sprintf(" by %s, %s", binding.Policy, binding.SchedulingType)
		if binding.HasReplicas && binding.Stalled == nil {
			text += fmt.Sprintf(", %d replicas", binding.Replicas)
		}
	}
	if binding.Group != "" {
		text += ", group " + binding.Group
	}
	if len(binding.RequiredBy) > 0 {
		text += fmt.Sprint(", follows ", binding.RequiredBy)
	}
	if binding.Stalled != nil {
		text += ", stalled"
	}
	if binding.Failure != "" {
		if text += ", failed"; messages {
			text += ": " + binding.Failure
		}
	}
	for _, delivery := range binding.Deliveries {
		// A Work lists its overrides by name. Their order shows in the manifest.
		overrides := slices.SortedFunc(slices.Values(delivery.Overrides), func(a, b engine.Ref) int { return strings.Compare(a.String(), b.String()) })
		text += fmt.Sprintf("; to %s with %v", delivery.Cluster, overrides)
		switch {
		case delivery.Failure != "":
			text += ", failed"
		case len(delivery.Faults) > 0:
			text += ", refused"
		case delivery.Suspended:
			text += ", suspended"
		}
	}
	return text
}

func (c *comparison) deliveries(own, live engine.Binding) {
	for i, delivery := range live.Deliveries {
		c.compared["delivered manifests, field by field"]++
		c.manifests(fmt.Sprintf("%s as %s receives it", live.Object, delivery.Cluster), own.Deliveries[i].JSON, delivery.JSON)
	}
}
