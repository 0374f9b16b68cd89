package download

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// inputsOf returns the objects of a download. What the page shows stays as it is shown. Of any other workload the
// reader knows only the table, so it gets one of the table's counts.
func inputsOf(result check.Result) []scenario.Input {
	inputs := slices.Clone(result.Evidence.Inputs)
	workload, counts := result.Evidence.Counts()
	for i, in := range inputs {
		if len(counts) > 0 && in.Same(workload) && (in.Origin == scenario.Assumed || result.OffPage) {
			inputs[i] = in.WithCount(countFor(in, counts, result.Split))
		}
	}
	return inputs
}

// countFor prefers the counts that are scheduled, and among them the workload's own, and then the last.
func countFor(workload scenario.Input, counts []int32, split *check.Split) int32 {
	fails := func(count int32) bool {
		return split != nil && slices.ContainsFunc(split.Rows, func(row check.SplitRow) bool {
			return row.Replicas == int(count) && row.Outcomes[0].Failure != ""
		})
	}
	scheduled := slices.DeleteFunc(slices.Clone(counts), fails)
	if len(scheduled) > 0 {
		counts = scheduled
	}
	own, given := workload.Count()
	if given && slices.Contains(counts, own) {
		return own
	}
	return counts[len(counts)-1]
}
