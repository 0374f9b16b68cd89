package behaviour

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// proofsOf returns a page's examples. A policy is run on the page's own workload, if there is one for it.
func proofsOf(file *driver.File) []check.Result {
	proofs := file.Marked(check.CardMark)
	for i, proof := range proofs {
		if proof.OnOwnWorkload != nil {
			own := *proof.OnOwnWorkload
			own.Span = proof.Span
			own.Line = proof.Line
			own.Heading = proof.Heading
			proofs[i] = own
		}
	}
	return proofs
}

// standsIn reports whether the workload of a policy with no table was assumed.
func standsIn(proof *check.Result) bool {
	return proof != nil && proof.Status == check.Computed &&
		slices.ContainsFunc(proof.Inputs, func(input scenario.Input) bool { return input.Origin == scenario.Assumed && input.Same(proof.Subject) })
}

// hasAssumedCount reports whether a policy with no table was run at a count of replicas that its page does not give: that
// of a stand-in, or of a workload whose count is left out.
func hasAssumedCount(proof *check.Result, source []byte) bool {
	if proof == nil || proof.Status != check.Computed || proof.Sweep == nil {
		return false
	}
	isCompleted := slices.ContainsFunc(proof.Inputs, func(input scenario.Input) bool {
		return input.Origin == scenario.Completed && input.Same(proof.Subject)
	})
	counting := regexp.MustCompile(`(?:replicas|parallelism)"?:\s*` + strconv.Itoa(proof.Split.Rows[0].Replicas) + `\b`)
	return standsIn(proof) || isCompleted && !counting.Match(source)
}

// withoutAssumedCount replaces the results for a count of replicas that the page never gave.
func (e Example) withoutAssumedCount(before, after []byte) Example {
	if e.Same() || e.Delivered {
		return e
	}
	var sides []*check.Result
	var counted table.Text
	if hasAssumedCount(e.Before, before) {
		e.Before = new(*e.Before)
		sides = append(sides, e.Before)
	} else if e.Before != nil {
		counted = e.Before.Actual
	}
	if hasAssumedCount(e.After, after) {
		e.After = new(*e.After)
		sides = append(sides, e.After)
	} else if e.After != nil {
		counted = e.After.Actual
	}
	e.Uncounted = len(sides) > 0
	switch {
	case e.Swept || !e.Uncounted:
	case len(atCountsOf(counted, sides[0]).Rows) > 0:
		sides[0].Actual = atCountsOf(counted, sides[0])
	case !slices.ContainsFunc(sides, func(side *check.Result) bool { return !isAlikeAtAnyCount(side.Sweep) }):
		for _, side := range sides {
			side.Actual = atAnyCount(side)
		}
	case len(sides) == 1:
		sides[0].Actual = rowsNotIn(swept(sides[0]), table.Text{})
	default:
		was, is := swept(e.Before), swept(e.After)
		e.Before.Actual = rowsNotIn(was, is)
		e.After.Actual = rowsNotIn(is, was)
	}
	return e
}

// swept is a result over its range of counts, with the policy that wins if the result names that.
func swept(proof *check.Result) table.Text {
	columns := proof.Sweep.FreshColumns(false)
	if namesPolicy(proof.Actual) {
		columns = append(columns, check.PolicyColumn)
	}
	return proof.Sweep.TableOf(columns)
}

// atCountsOf is a result at the counts that another version of it has.
func atCountsOf(other table.Text, proof *check.Result) table.Text {
	shown := swept(proof)
	shown.Rows = slices.DeleteFunc(shown.Rows, func(row []string) bool {
		return !slices.ContainsFunc(other.Rows, func(cells []string) bool { return cells[0] == row[0] })
	})
	return shown
}

// isAlikeAtAnyCount reports whether the same clusters get all of the replicas at every count, and the others none.
func isAlikeAtAnyCount(sweep *check.Split) bool {
	first := sweep.Rows[0].Outcomes[0]
	for _, row := range sweep.Rows {
		for _, outcome := range row.Outcomes {
			isAlike := slices.EqualFunc(outcome.Shares, first.Shares, func(share, atFirst int) bool { return share == min(atFirst, 1)*row.Replicas })
			if !isAlike || outcome.Failure != first.Failure {
				return false
			}
		}
	}
	return true
}

// atAnyCount words a result that isAlikeAtAnyCount.
func atAnyCount(proof *check.Result) table.Text {
	shown := swept(proof)
	row := slices.Clone(shown.Rows[0])
	row[0] = "any"
	for i, share := range proof.Sweep.Rows[0].Outcomes[0].Shares {
		row[1+i] = "none"
		if share > 0 {
			row[1+i] = "all"
		}
	}
	return table.Text{Header: shown.Header, Rows: [][]string{row}}
}

// assumedClusters lists the clusters of a result that were assumed, and that no version of the page names.
func assumedClusters(proof *check.Result, versions ...[]byte) (names []string) {
	for _, input := range proof.Inputs {
		isNamed := func(source []byte) bool { return bytes.Contains(source, []byte(input.Name)) }
		if input.IsCluster() && input.Origin == scenario.Assumed && !slices.ContainsFunc(versions, isNamed) {
			names = append(names, input.Name)
		}
	}
	return names
}

// isUnnamed reports whether no version of the page gives the name of a result's subject, as a selector or a manifest would.
func isUnnamed(proof *check.Result, versions ...[]byte) bool {
	if !standsIn(proof) && !IsSentence(proof) {
		return false
	}
	naming := regexp.MustCompile(`name["']?:\s*["']?` + regexp.QuoteMeta(proof.Subject.Name) + `(?:[^\w.-]|$)`)
	return !slices.ContainsFunc(versions, naming.Match)
}
