// Package behaviour pairs the examples of two versions of a page, to show what a change does to their results.
package behaviour

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
)

// Example is one example across a change. Before is nil if it is new, and After if it was removed.
type Example struct {
	// File is relative to the working directory, as in findings.
	File          string
	Before, After *check.Result
	// Swept is set if the result differs only at replica counts that the page does not show. The proofs then
	// have the first such counts for results.
	Swept bool
	// Uncounted is set if no manifest gives the policy a count of replicas. The proofs then have results for any count, or
	// for the first few.
	Uncounted bool
	// Unnamed is set if the page names no workload, so that the subject's name is made up.
	Unnamed bool
	// AssumedClusters lists the clusters in the result that the page does not name.
	AssumedClusters []string
	// Delivered is set if only what overrides do differs. The proofs then have the overridden fields for results.
	Delivered bool
	// Broken is set if the example is still on the page, and has an error that keeps it from running.
	Broken bool
	// Reread lists the text after a changed result that names its clusters or nodes, and was not edited.
	Reread []Passage
}

// Latest is the example as it last stood.
func (e Example) Latest() *check.Result { return cmp.Or(e.After, e.Before) }

// Same reports whether the change leaves the result as it was.
func (e Example) Same() bool {
	return e.Before != nil && e.After != nil && sameTable(e.Before.Actual, e.After.Actual)
}

// untouched reports whether the example has the same result, and nothing shows that its inputs have changed.
func (e Example) untouched() bool {
	return e.Same() && (e.Before.Evidence == nil || e.After.Evidence == nil || hasSameInputs(e.Before, e.After))
}

func hasSameInputs(a, b *check.Result) bool {
	return a.Evidence != nil && b.Evidence != nil && a.Subject == b.Subject && reflect.DeepEqual(a.Evidence.Request, b.Evidence.Request)
}

// widened looks past the page's own replica counts: weights of 2:1 and 3:1 split three replicas alike, but not five.
func (e Example) widened() Example {
	if !e.Same() || e.Before.Sweep == nil || e.After.Sweep == nil {
		return e
	}
	before, after := *e.Before, *e.After
	before.Actual, after.Actual = before.Sweep.Table(), after.Sweep.Table()
	before.Actual, after.Actual = rowsNotIn(before.Actual, after.Actual), rowsNotIn(after.Actual, before.Actual)
	if !hasResult(&before) || !hasResult(&after) {
		return e
	}
	return Example{File: e.File, Before: &before, After: &after, Swept: true}
}

// sweptRows is enough to show the trend.
const sweptRows = 5

func rowsNotIn(shown, other table.Text) table.Text {
	if slices.Equal(shown.Header, other.Header) {
		shown.Rows = slices.DeleteFunc(slices.Clone(shown.Rows), func(row []string) bool {
			return slices.ContainsFunc(other.Rows, func(cells []string) bool { return slices.Equal(cells, row) })
		})
	}
	shown.Rows = shown.Rows[:min(len(shown.Rows), sweptRows)]
	return shown
}

func sameTable(a, b table.Text) bool {
	if namesPolicy(a) != namesPolicy(b) {
		a, b = withoutPolicy(a), withoutPolicy(b)
	}
	return slices.Equal(a.Header, b.Header) && slices.EqualFunc(a.Rows, b.Rows, slices.Equal)
}

// namesPolicy reports whether a table ends with the policy that wins, as it does once that policy has a rival.
func namesPolicy(shown table.Text) bool {
	return len(shown.Header) > 0 && shown.Header[len(shown.Header)-1] == check.PolicyColumn.Name
}

func withoutPolicy(shown table.Text) table.Text {
	if !namesPolicy(shown) {
		return shown
	}
	last := len(shown.Header) - 1
	cut := table.Text{Header: shown.Header[:last]}
	for _, row := range shown.Rows {
		cut.Rows = append(cut.Rows, row[:min(last, len(row))])
	}
	return cut
}

// likenesses say when two proofs of one verb are the same example, surest first. Lines are no help, since they move.
var likenesses = []func(a, b *check.Result) bool{
	func(a, b *check.Result) bool { return a.Heading == b.Heading && hasSameInputs(a, b) },
	func(a, b *check.Result) bool {
		return a.Heading == b.Heading && a.Subject == b.Subject && sameTable(a.Actual, b.Actual)
	},
	func(a, b *check.Result) bool { return a.Heading == b.Heading && a.Subject == b.Subject },
	func(a, b *check.Result) bool { return a.Heading == b.Heading },
	func(a, b *check.Result) bool { return a.Subject == b.Subject && sameTable(a.Actual, b.Actual) },
	func(a, b *check.Result) bool { return a.Subject == b.Subject },
}

// Compare pairs a page's proofs. It lists them in the order of the newer page, and then the removed ones.
// An example that the change does not touch, or with a result on neither side, is left out.
func Compare(file string, before, after []check.Result) []Example {
	examples := make([]Example, len(after))
	for i := range after {
		examples[i] = Example{File: file, After: &after[i]}
	}
	paired := make([]bool, len(before))
	pair := func(example *Example, alike func(a, b *check.Result) bool) {
		for i := range before {
			if !paired[i] && verb(&before[i]) == verb(example.After) && alike(&before[i], example.After) {
				example.Before, paired[i] = &before[i], true
				return
			}
		}
	}
	for _, alike := range likenesses {
		for i := range examples {
			if examples[i].Before == nil {
				pair(&examples[i], alike)
			}
		}
	}
	for i := range examples {
		examples[i] = examples[i].widened().delivered()
	}
	for i := range before {
		if !paired[i] {
			examples = append(examples, Example{File: file, Before: &before[i]})
		}
	}
	return slices.DeleteFunc(examples, func(e Example) bool { return e.untouched() || !hasResult(e.Before) && !hasResult(e.After) })
}

// verb lets a policy stay the same example when it gains or loses its table.
func verb(proof *check.Result) string { return cmp.Or(proof.Verb, "placement") }

func hasResult(proof *check.Result) bool { return proof != nil && len(proof.Actual.Rows) > 0 }
