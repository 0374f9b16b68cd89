package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// trial requires every live branch to be one of ours, and each of ours to be seen live. The order in
// which several workloads are scheduled cannot be chosen live, so there some of ours may stay unseen.
func (c *comparison) trial(n int, own, live engine.Trial) {
	for _, branch := range live.Branches {
		var closest *comparison
		for _, candidate := range own.Branches {
			if outline(candidate, true) != outline(branch, true) {
				continue
			}
			details := newComparison()
			if details.branch(candidate, branch); closest == nil || len(details.differences) < len(closest.differences) {
				closest = &details
			}
		}
		if closest == nil {
			c.differ("trial %d: in process\n%s\nlive\n%s", n+1, strings.Join(outlines(own, true), "\n  or\n"), outline(branch, true))
			return
		}
		c.differences = append(c.differences, closest.differences...)
		c.compared.add(closest.compared)
		c.omitted.add(closest.omitted)
	}
	ours, theirs := outlines(own, false), outlines(live, false)
	switch {
	case len(ours) == len(theirs) && len(ours) > 1:
		c.compared["ties, with every outcome"]++
	case len(ours) == len(theirs):
	case hasSeveralWorkloads(own.Branches[0]):
		c.omitted["outcomes that need another order of several workloads"] += len(ours) - len(theirs)
	default:
		c.unseen = len(c.differences) == 0 || c.unseen
		c.differ("trial %d: in process\n%s\nlive only\n%s", n+1, strings.Join(ours, "\n  or\n"), strings.Join(theirs, "\n  or\n"))
	}
}

func hasSeveralWorkloads(branch engine.Branch) bool {
	return slices.ContainsFunc(branch.States, func(state engine.State) bool {
		return len(slices.DeleteFunc(slices.Clone(state.Bindings), func(b engine.Binding) bool { return b.Policy == nil || !b.HasReplicas && !b.HasComponents })) > 1
	})
}

// branch compares the manifests and replies of two branches with the same outline.
func (c *comparison) branch(own, live engine.Branch) {
	for step, state := range live.States {
		ours := own.States[step]
		for i, binding := range state.Bindings {
			c.compared["placements"]++
			c.deliveries(ours.Bindings[i], binding)
		}
		c.snapshots(fmt.Sprint("step ", step), ours.Objects, state.Objects)
		c.preserved(fmt.Sprint("step ", step), ours, state)
		if ours.Reply != nil && state.Reply != nil {
			c.reply(fmt.Sprint("the reply at step ", step), *ours.Reply, *state.Reply)
		}
	}
}

func outlines(trial engine.Trial, messages bool) []string {
	var all []string
	for _, branch := range trial.Branches {
		all = append(all, outline(branch, messages))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// outline writes all that an API shows of a branch, but for the manifests: a line a binding.
func outline(branch engine.Branch, messages bool) string {
	var lines []string
	for step, state := range branch.States {
		for _, rejection := range state.Rejections {
			lines = append(lines, fmt.Sprintf("  step %d: %s is refused", step, rejection.Object))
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
		// Only a binding shows a count, and one of 0 looks like none.
		if binding.Replicas > 0 && binding.Stalled == nil && len(binding.Targets) > 0 {
			text += fmt.Sprintf(", %d replicas", binding.Replicas)
		}
	}
	if binding.Group != "" {
		text += ", group " + binding.Group
	}
	if len(binding.RequiredBy) > 0 {
		text += fmt.Sprint(", follows ", binding.RequiredBy)
	}
	if len(binding.Suspended) > 0 {
		text += fmt.Sprint(", suspended on ", binding.Suspended)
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
			text += fmt.Sprint(", failed in ", delivery.FailedPolicy)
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
