package tutorial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
)

// resultOf is where a verdict leaves this package.
func resultOf(v Verdict) check.Result {
	result := check.Result{Status: check.Verified, Judged: v.Judged, Diagnostics: v.Differences, Actual: oneCell(v.Actual), Subject: v.Subject, Settings: v.Settings, Versions: v.Versions}
	switch {
	case !v.Unchecked.IsZero():
		result.Status = check.Unchecked
		result.Reason = v.Unchecked
	case len(v.Differences) > 0:
		result.Status = check.Failed
	case !v.Partial.IsZero():
		result.Status = check.Partial
		result.Reason = v.Partial
	}
	return result
}

func oneCell(text string) table.Text {
	if text == "" {
		return table.Text{}
	}
	return table.Text{Rows: [][]string{{text}}}
}

func textOf(result check.Result) string {
	if len(result.Actual.Rows) == 0 {
		return ""
	}
	return result.Actual.Rows[0][0]
}

// worstFirst orders the statuses of statements.
var worstFirst = []check.Status{check.Failed, check.Unchecked, check.Partial, check.Verified}

// together is the result of one sentence, or of all the outputs in one block. It has the worst of their statuses.
func (s *statements) together(group []int) check.Result {
	first := s.results[group[0]]
	whole := check.Result{Span: s.Statements[group[0]].Target(), Subject: first.Subject, Settings: first.Settings, Versions: first.Versions}
	var actual []string
	for _, i := range group {
		whole.Parts = append(whole.Parts, s.results[i])
		text := textOf(s.results[i])
		if text != "" {
			actual = append(actual, text)
		}
	}
	worst := slices.MinFunc(whole.Parts, func(a, b check.Result) int {
		return cmp.Compare(slices.Index(worstFirst, a.Status), slices.Index(worstFirst, b.Status))
	})
	whole.Status = worst.Status
	whole.Reason = worst.Reason
	whole.Actual = oneCell(strings.Join(actual, "\n\n"))
	return whole
}

// unclaimed groups the indexes of the statements that have no directive. The outputs of one block go together.
func (s *statements) unclaimed() (groups [][]int) {
	for i, statement := range s.Statements {
		last := len(groups) - 1
		switch {
		case statement.Claim != nil:
		case last >= 0 && s.Statements[groups[last][0]].Target() == statement.Target():
			groups[last] = append(groups[last], i)
		default:
			groups = append(groups, []int{i})
		}
	}
	return groups
}

func (s *statements) unclaimedCase(group []int) check.Case {
	first := s.Statements[group[0]]
	return check.Case{Span: first.Span, Run: func(*check.Pass) ([]check.Result, error) {
		whole := s.together(group)
		whole.Heading = first.Heading
		switch {
		case first.Output == nil:
			says.Label(&whole)
		case first.Output.Fence.Opening != diag.Span{}:
			output.Label(&whole)
		}
		var differences [][]diag.Diagnostic
		for i, part := range whole.Parts {
			whole.Parts[i] = s.withoutDirective(s.Statements[group[i]], part)
			differences = append(differences, whole.Parts[i].Diagnostics)
		}
		rewrite.Whole(differences...)
		return []check.Result{whole}, nil
	}}
}

// maxDifferences bounds the findings in one output that has no directive. Past a few, it is stale as a whole.
const maxDifferences = 3

// withoutDirective leaves a statement the findings and the gap that it has when nobody has insisted on it.
func (s *statements) withoutDirective(statement *timeline.Statement, part check.Result) check.Result {
	if part.Status == check.Unchecked {
		lead := "the sentence is not checked: "
		if part.IsOutput {
			lead = "the output is not checked: "
		}
		part.Gaps = []plan.Gap{{Span: part.Span, Reason: part.Reason.After(lead)}}
		part.Diagnostics = nil // an older record has the differences that held only on assumed inputs
	}
	if len(part.Diagnostics) == 0 {
		return part
	}
	isWithheld := slices.ContainsFunc(part.Diagnostics, func(found diag.Diagnostic) bool { return found.Actual == pasted.Withheld })
	part.Diagnostics = slices.Clone(part.Diagnostics[:min(len(part.Diagnostics), maxDifferences)])
	frozen := s.planned.WhyFrozen(s.ArgsIn(statement.Section).Release)
	switch {
	case statement.Sentence != nil:
		rewrite.Withdraw(part.Diagnostics, "")
	case isWithheld:
		rewrite.Withdraw(part.Diagnostics, rewrite.LeftAlone("block", "it would write what the page does not show"))
	case frozen != "":
		rewrite.Withdraw(part.Diagnostics, rewrite.LeftAlone("block", frozen))
	}
	return part
}
