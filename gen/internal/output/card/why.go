package card

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Case is the answer to "Why?" for one count or one step.
type Case struct {
	Label string `json:"label"`
	// Replicas is -1 for a case that the slider does not have. Rows are the indexes of the table's rows that it explains.
	Replicas int             `json:"replicas"`
	Rows     []int           `json:"rows,omitempty"`
	Reasons  []*explain.Node `json:"reasons"`
}

// CasesOf explains each count of the slider, or each step, and says which case to show first.
func CasesOf(result check.Result) (cases []Case, first int) {
	explanation := explain.Of(cmp.Or(result.SweepEvidence, result.Evidence)).From(result.Versions)
	for _, unshown := range result.Unshown {
		dropValues(explanation, unshown)
	}
	var rows []check.SplitRow
	if result.Split != nil {
		rows = result.Split.Rows
	}
	// A reader wants the cause first, then the scheduler's reasons, and admission's defaults last.
	admission := explanation.Admission(false)
	add := func(label string, replicas int, explained []int, part explain.Explanation) {
		var causes []*explain.Node
		// A cause may quote any value.
		if len(result.Unshown) == 0 {
			causes = part.Causes()
		}
		cases = append(cases, Case{label, replicas, explained, slices.Concat(causes, part.Scheduling(false), admission)})
	}
	trials := explanation.Trials
	if len(trials) <= 1 {
		add("Every step", -1, nil, *explanation)
		for i := 0; len(trials) == 1 && len(trials[0].Stages) > 1 && i < min(len(trials[0].Stages), len(rows)); i++ {
			stage := explain.Trial{Branches: trials[0].Branches, Stages: trials[0].Stages[i : i+1]}
			add(rows[i].Label, -1, []int{i}, explain.Explanation{Trials: []explain.Trial{stage}})
		}
		return cases, 0
	}
	for i, trial := range trials {
		count := int(*trial.Replicas)
		if slices.ContainsFunc(cases, func(c Case) bool { return c.Replicas == count }) {
			continue
		}
		var explained []int
		for at, row := range rows {
			if row.Replicas == count {
				explained = append(explained, at)
			}
		}
		if slices.Contains(explained, len(rows)-1) {
			first = len(cases)
		}
		label := fmt.Sprintf("%d replicas", count)
		if count == 1 {
			label = "1 replica"
		}
		add(label, count, explained, explain.Explanation{Trials: trials[i : i+1]})
	}
	return cases, first
}

// dropValues removes the defaults and the changes that would quote what the page does not show.
func dropValues(explanation *explain.Explanation, unshown scenario.Unshown) {
	for i, input := range explanation.Inputs {
		if input.Object.Same(unshown.Object) {
			explanation.Inputs[i].Defaults = slices.DeleteFunc(input.Defaults, func(filled explain.Default) bool { return unshown.Covers(filled.Field) })
		}
	}
	for _, trial := range explanation.Trials {
		for _, stage := range trial.Stages {
			for _, placement := range stage.Placements {
				dropChanges(placement, unshown)
			}
		}
	}
}

func dropChanges(placement explain.Placement, unshown scenario.Unshown) {
	for _, decision := range placement.Decisions {
		for _, split := range decision.Splits {
			for i, delivery := range split.Deliveries {
				split.Deliveries[i].Changes = slices.DeleteFunc(delivery.Changes, func(change explain.Change) bool { return unshown.Covers(change.Field) })
			}
		}
	}
}
