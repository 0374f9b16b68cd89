package explain

import (
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
)

// OfResult explains the result of an example in a page, or returns nil if nothing is known of how it came about.
// A recorded result, or one with no evidence, has its inputs and each row's policy, group and split.
func OfResult(result *check.Result) *Explanation {
	if result.Evidence != nil && !result.Versions.Recorded {
		return Of(result.Evidence).From(result.Versions)
	}
	if result.Split == nil || len(result.Inputs) == 0 {
		return nil
	}
	explanation := &Explanation{Settings: result.Settings}
	for _, input := range result.Inputs {
		explanation.Inputs = append(explanation.Inputs, Input{Object: input.Ref, Origin: input.Origin, Traits: input.Traits})
	}
	for i, row := range result.Split.Rows {
		stage := Stage{Placements: []Placement{placementOf(result, row)}}
		if isStep := result.Split.Rows[0].Label != strconv.Itoa(result.Split.Rows[0].Replicas); isStep && i > 0 {
			stage.Step = row.Label
			explanation.Trials[0].Stages = append(explanation.Trials[0].Stages, stage)
			continue
		}
		trial := Trial{Branches: 1, Stages: []Stage{stage}}
		if result.Split.Counted {
			trial.Replicas = new(int32(row.Replicas))
		}
		explanation.Trials = append(explanation.Trials, trial)
	}
	return explanation.From(result.Versions)
}

// firstWithUIDTies is the release from which the workload's UID breaks ties.
const firstWithUIDTies engine.Release = "v1.16"

// From words an explanation for the release that gave it, and returns it.
func (e *Explanation) From(versions engine.Versions) *Explanation {
	for _, trial := range e.Trials {
		for _, stage := range trial.Stages {
			for _, placement := range stage.Placements {
				for i := range placement.Decisions {
					placement.Decisions[i].randomTies = versions.Release() != "" && versions.Release().Before(firstWithUIDTies)
				}
			}
		}
	}
	return e
}

func placementOf(result *check.Result, row check.SplitRow) Placement {
	placement := Placement{Object: result.Subject}
	for _, outcome := range row.Outcomes {
		binding := engine.Binding{HasReplicas: result.Split.Counted, Replicas: int32(row.Replicas), Group: outcome.Group, Failure: outcome.Failure}
		for _, input := range result.Inputs {
			if input.IsPropagationPolicy() && (input.Name == outcome.Policy || input.String() == outcome.Policy) {
				binding.Policy = &input.Ref
			}
		}
		for i, share := range outcome.Shares {
			if share > 0 {
				binding.Targets = append(binding.Targets, engine.Target{Cluster: result.Split.Places[i], Replicas: int32(share)})
			}
		}
		// A table does not say which outcome of one step leads to which of the next.
		placement.add(binding, 1)
	}
	return placement
}
