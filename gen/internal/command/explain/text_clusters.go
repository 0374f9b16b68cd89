package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

func (n *Node) trial(trial Trial, oneOfMany bool) {
	if oneOfMany && trial.Replicas != nil {
		n = n.heading("With %s", count(*trial.Replicas, "replica"))
	}
	if len(trial.Stages) == 1 {
		n.stage(trial.Stages[0], 0)
		return
	}
	for i, stage := range trial.Stages {
		if i > 0 {
			n.heading("Step %d: %s", i, stage.Step).stage(stage, trial.Branches)
		} else if len(stage.Placements) > 0 {
			n.heading("Start").stage(stage, trial.Branches)
		}
	}
}

// stage names the branches of a split when it has fewer than the given number.
func (n *Node) stage(stage Stage, branches int) {
	for _, rejection := range stage.Rejections {
		n.faults(nameOf(rejection.Object)+" is refused", rejection.Faults)
	}
	for _, cause := range stage.NoEffect {
		n.line("No effect: %s", cause)
	}
	if len(stage.Placements) == 0 {
		n.heading("There is nothing to propagate")
	}
	for _, placement := range stage.Placements {
		if placement.Unchanged {
			n.heading("%s is not rescheduled, and stays as it was", nameOf(placement.Object))
			continue
		}
		for _, decision := range placement.Decisions {
			title := nameOf(placement.Object)
			if decision.Replicas != nil && decision.Policy != nil {
				title += ", " + count(*decision.Replicas, "replica")
			}
			if len(placement.Decisions) > 1 {
				title += " (" + describeBranches(decision.Splits...) + ")"
			}
			section := n.heading("%s", title)
			section.claim(placement.Object, decision)
			section.rounds(decision)
			section.splits(decision, branches)
		}
	}
}

func (n *Node) claim(object engine.Ref, decision Decision) {
	claim := n
	switch {
	case decision.Stalled != nil:
		claim = n.line("Selected by %s, and held back: %s", nameOf(decision.Stalled.Policy), decision.Stalled.Reason)
	case decision.Policy != nil && decision.SchedulingType == "":
		claim = n.line("Claimed by %s", nameOf(*decision.Policy))
	case decision.Policy != nil:
		claim = n.line("Claimed by %s, and scheduled as %s", nameOf(*decision.Policy), decision.SchedulingType)
	case object.Kind == "Namespace" && len(decision.Splits[0].Targets) > 0:
		n.line("Karmada propagates namespaces with no policy")
	case len(decision.RequiredBy) == 0:
		claim = n.line("No policy claims it")
	}
	for _, other := range decision.Candidates {
		claim.line("%s matches too: %s", nameOf(other.Policy), other.Reason)
	}
	if len(decision.RequiredBy) > 0 {
		n.line("Follows %s as a dependency", joinEach(decision.RequiredBy, nameOf))
	}
}

func (n *Node) rounds(decision Decision) {
	for i, round := range decision.Rounds {
		title := "Scheduling"
		if len(decision.Rounds) > 1 {
			title = fmt.Sprintf("Round %d", i+1)
		}
		if round.Group != "" {
			title += " in the group " + round.Group
		}
		section := n.line("%s: %s", title, round.Trigger)
		section.clusters(round.Clusters)
		if round.Failure != "" && (round.Failure != decision.Failure || i < len(decision.Rounds)-1) {
			section.line("failed: %s", round.Failure)
		}
	}
	for _, index := range decision.IdleWeights {
		n.line("staticWeightList[%d] matches no eligible cluster, so its weight does not count", index)
	}
	if decision.Failure != "" {
		n.line("Not scheduled: %s", decision.Failure)
	}
}

func (n *Node) clusters(verdicts []engine.ClusterVerdict) {
	header := []string{"cluster"}
	estimated := slices.ContainsFunc(verdicts, func(verdict engine.ClusterVerdict) bool { return verdict.Room != nil })
	if estimated {
		header = append(header, "room")
	}
	weighted := slices.ContainsFunc(verdicts, func(verdict engine.ClusterVerdict) bool { return len(verdict.Weights) > 0 })
	if weighted {
		header = append(header, "static weight")
	}
	var (
		clusters   []candidate
		passedOver []string
	)
	for _, verdict := range verdicts {
		cluster := candidate{name: verdict.Cluster, filteredBy: verdict.FilteredBy, reason: verdict.Reason, scores: verdict.Scores}
		if verdict.Room != nil {
			cluster.figures = []string{fmt.Sprint(*verdict.Room)}
		} else if estimated {
			cluster.figures = []string{"-"}
		}
		if weighted {
			cluster.figures = append(cluster.figures, cmp.Or(joinEach(verdict.Weights, func(weight int64) string { return fmt.Sprint(weight) }), "-"))
		}
		if clusters = append(clusters, cluster); verdict.PassedOver {
			passedOver = append(passedOver, verdict.Cluster)
		}
	}
	n.candidates(header, clusters)
	if len(passedOver) > 0 {
		n.line("spreadConstraints select others, and leave out %s", strings.Join(passedOver, ", "))
	}
}

func (n *Node) splits(decision Decision, branches int) {
	if len(decision.Splits) == 1 {
		n.line("Result: %s", describeTargets(decision.Splits[0].Targets, decision.Replicas != nil)).deliveries(decision.Splits[0].Deliveries)
		return
	}
	how := "by the workload's UID"
	if decision.randomTies {
		how = "at random"
	}
	result := n.line("Result: a tie, which Karmada breaks %s", how)
	lead := "either"
	for _, split := range decision.Splits {
		text := describeTargets(split.Targets, decision.Replicas != nil)
		if len(split.Branches) < branches {
			text += " (" + describeBranches(split) + ")"
		}
		result.line("%-6s %s", lead, text).deliveries(split.Deliveries)
		lead = "or"
	}
}

func describeTargets(targets []engine.Target, counted bool) string {
	if len(targets) == 0 {
		return "on no cluster"
	}
	return joinEach(targets, func(target engine.Target) string {
		if counted {
			return fmt.Sprintf("%d on %s", target.Replicas, target.Cluster)
		}
		return "on " + target.Cluster
	})
}

func describeBranches(splits ...Split) string {
	var branches []int
	for _, split := range splits {
		branches = append(branches, split.Branches...)
	}
	slices.Sort(branches)
	return "tie branch " + joinEach(branches, strconv.Itoa)
}

func (n *Node) deliveries(deliveries []Delivery) {
	for _, delivery := range deliveries {
		var notes []string
		if len(delivery.Overrides) > 0 {
			notes = append(notes, "overridden by "+joinEach(delivery.Overrides, nameOf))
		}
		if delivery.Suspended {
			notes = append(notes, "dispatching is suspended")
		}
		if delivery.FailedPolicy != nil {
			notes = append(notes, nameOf(*delivery.FailedPolicy)+" fails: "+delivery.Failure)
		} else if delivery.Failure != "" {
			notes = append(notes, "not delivered: "+delivery.Failure)
		}
		cluster := n.line("%s: %s", delivery.Cluster, strings.Join(notes, "; "))
		for _, change := range delivery.Changes {
			if change.Before != "" {
				cluster.line("- %s: %s", change.Field, change.Before)
			}
			if change.After != "" {
				cluster.line("+ %s: %s", change.Field, change.After)
			}
		}
		cluster.faults("the cluster refuses it", delivery.Faults)
	}
}
