package check

import (
	"cmp"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
)

// ResultOf is the record of one sentence, or of all the outputs in one block. It has the worst of their statuses.
func ResultOf(verdicts []tutorial.Verdict) Result {
	first := verdicts[0]
	result := Result{Status: Verified, Target: first.Target(), Subject: first.Subject, Settings: first.Settings, Versions: first.Versions}
	var actual []string
	var unchecked, partial string
	differs := false
	for _, verdict := range verdicts {
		if verdict.Actual != "" {
			actual = append(actual, verdict.Actual)
		}
		unchecked, partial = cmp.Or(unchecked, verdict.Unchecked), cmp.Or(partial, verdict.Partial)
		differs = differs || len(verdict.Differences) > 0 && verdict.Unchecked == ""
	}
	if len(actual) > 0 {
		result.Actual = table.Text{Rows: [][]string{{strings.Join(actual, "\n\n")}}}
	}
	switch {
	case differs:
		result.Status = Failed
	case unchecked != "":
		result.Status, result.Reason = Unchecked, unchecked
	case partial != "":
		result.Status, result.Reason = Partial, partial
	}
	return result
}
