package release

import (
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func recordedResult(result check.Result) record.Result {
	made := record.Result{Subject: record.ObjectOf(result.Subject), Message: result.Message}
	if actual := result.Actual; len(actual.Header) > 0 {
		made.Table = append([][]string{actual.Header}, actual.Rows...)
	} else if len(actual.Rows) > 0 {
		made.Text = actual.Rows[0][0]
	}
	for _, input := range result.Inputs {
		made.Inputs = append(made.Inputs, record.Input{Object: record.ObjectOf(input.Ref), Origin: string(input.Origin), Traits: input.Traits})
	}
	if result.Split == nil {
		return made
	}
	made.Split = &record.Split{Places: result.Split.Places, Whole: !result.Split.Counted}
	for _, row := range result.Split.Rows {
		kept := record.Row{Replicas: row.Replicas}
		if row.Label != strconv.Itoa(row.Replicas) {
			kept.Step = row.Label
		}
		for _, o := range row.Outcomes {
			kept.Outcomes = append(kept.Outcomes, record.Branch{Shares: o.Shares, Policy: o.Policy, Group: o.Group, Failure: o.Failure, Idle: o.Idle})
		}
		made.Split.Rows = append(made.Split.Rows, kept)
	}
	return made
}

func replayedResult(recorded record.Result, versions engine.Versions) check.Result {
	result := check.Result{Subject: recorded.Subject.Ref(), Message: recorded.Message, Versions: versions}
	if len(recorded.Table) > 0 {
		result.Actual = table.Text{Header: recorded.Table[0], Rows: recorded.Table[1:]}
	} else if recorded.Text != "" {
		result.Actual = table.Text{Rows: [][]string{{recorded.Text}}}
	}
	for _, input := range recorded.Inputs {
		result.Inputs = append(result.Inputs, scenario.Input{Object: engine.Object{Ref: input.Object.Ref()}, Origin: scenario.Origin(input.Origin), Traits: input.Traits})
	}
	if len(result.Inputs) > 0 {
		result.Evidence = &scenario.Evidence{Inputs: result.Inputs}
	}
	if recorded.Split == nil {
		return result
	}
	result.Split = &check.Split{Places: recorded.Split.Places, Counted: !recorded.Split.Whole}
	for _, kept := range recorded.Split.Rows {
		row := check.SplitRow{Label: kept.Step, Replicas: kept.Replicas, Whole: recorded.Split.Whole}
		if row.Label == "" {
			row.Label = strconv.Itoa(kept.Replicas)
		}
		for _, o := range kept.Outcomes {
			row.Outcomes = append(row.Outcomes, check.SplitBranch{Shares: o.Shares, Policy: o.Policy, Group: o.Group, Failure: o.Failure, Idle: o.Idle})
		}
		result.Split.Rows = append(result.Split.Rows, row)
	}
	return result
}
