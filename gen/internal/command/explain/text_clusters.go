package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

func (w *writer) trial(trial Trial, oneOfMany bool) {
	depth := 0
	if oneOfMany && trial.Replicas != nil {
		w.heading(depth, "With %s", count(*trial.Replicas, "replica"))
		depth++
	}
	if len(trial.Stages) == 1 {
		w.stage(depth, trial.Stages[0], 0)
		return
	}
	for i, stage := range trial.Stages {
		if i == 0 {
			w.heading(depth, "Start")
		} else {
			w.heading(depth, "Step %d: %s", i, stage.Step)
		}
		w.stage(depth+1, stage, trial.Branches)
	}
}

// stage names the branches of a split when it has fewer than the given number.
func (w *writer) stage(depth int, stage Stage, branches int) {
	for _, refusal := range stage.Refusals {
		w.faults(depth, nameOf(refusal.Object)+" is refused", refusal.Faults)
	}
	if len(stage.Placements) == 0 {
		w.heading(depth, "There is nothing to propagate")
	}
	for _, placement := range stage.Placements {
		if placement.Unchanged {
			w.heading(depth, "%s is not rescheduled, and stays as it was", nameOf(placement.Object))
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
			w.heading(depth, "%s", title)
			w.claim(depth+1, placement.Object, decision)
			w.rounds(depth+1, decision)
			w.splits(depth+1, decision, branches)
		}
	}
}

func (w *writer) claim(depth int, object engine.Ref, decision Decision) {
	switch {
	case decision.Stalled != nil:
		w.line(depth, "Selected by %s, and held back: %s", nameOf(decision.Stalled.Policy), decision.Stalled.Reason)
	case decision.Policy != nil:
		w.line(depth, "Claimed by %s, and scheduled as %s", nameOf(*decision.Policy), decision.SchedulingType)
	case object.Kind == "Namespace" && len(decision.Splits[0].Targets) > 0:
		w.line(depth, "Karmada propagates namespaces with no policy")
	case len(decision.RequiredBy) == 0:
		w.line(depth, "No policy claims it")
	}
	for _, rival := range decision.Candidates {
		w.line(depth+1, "%s matches too: %s", nameOf(rival.Policy), rival.Reason)
	}
	if len(decision.RequiredBy) > 0 {
		w.line(depth, "Follows %s as a dependency", joinEach(decision.RequiredBy, nameOf))
	}
}

func (w *writer) rounds(depth int, decision Decision) {
	for i, round := range decision.Rounds {
		title := "Scheduling"
		if len(decision.Rounds) > 1 {
			title = fmt.Sprintf("Round %d", i+1)
		}
		if round.Group != "" {
			title += " in the group " + round.Group
		}
		w.line(depth, "%s: %s", title, round.Trigger)

		w.clusters(depth+1, round.Clusters)
		if round.Failure != "" && (round.Failure != decision.Failure || i < len(decision.Rounds)-1) {
			w.line(depth+1, "failed: %s", round.Failure)
		}
	}
	for _, index := range decision.IdleWeights {
		w.line(depth, "staticWeightList[%d] matches no eligible cluster, so its weight does not count", index)
	}
	if decision.Failure != "" {
		w.line(depth, "Not scheduled: %s", decision.Failure)
	}
}

func (w *writer) clusters(depth int, verdicts []engine.ClusterVerdict) {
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
	w.candidates(depth, header, clusters)
	if len(passedOver) > 0 {
		w.line(depth, "spreadConstraints select others, and leave out %s", strings.Join(passedOver, ", "))
	}
}

func (w *writer) splits(depth int, decision Decision, branches int) {
	if len(decision.Splits) == 1 {
		w.line(depth, "Result: %s", describeTargets(decision.Splits[0].Targets, decision.Replicas != nil))
		w.deliveries(depth+1, decision.Splits[0].Deliveries)
		return
	}
	w.line(depth, "Result: a tie, which Karmada breaks by the workload's UID")
	lead := "either"
	for _, split := range decision.Splits {
		text := describeTargets(split.Targets, decision.Replicas != nil)
		if len(split.Branches) < branches {
			text += " (" + describeBranches(split) + ")"
		}
		w.line(depth+1, "%-6s %s", lead, text)
		w.deliveries(depth+2, split.Deliveries)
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

func (w *writer) deliveries(depth int, deliveries []Delivery) {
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
		w.line(depth, "%s: %s", delivery.Cluster, strings.Join(notes, "; "))
		for _, change := range delivery.Changes {
			if change.Before != "" {
				w.line(depth+1, "- %s: %s", change.Field, change.Before)
			}
			if change.After != "" {
				w.line(depth+1, "+ %s: %s", change.Field, change.After)
			}
		}
		w.faults(depth+1, "the cluster refuses it", delivery.Faults)
	}
}
