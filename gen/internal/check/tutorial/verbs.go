package tutorial

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

var verbs = []*check.Verb{output, says}

// The function of each verb is for a directive that has no statement. One that has some is run by insist.
var (
	output = &check.Verb{
		Verb: plan.Verb{
			Name: "output", Anchor: plan.BeforeBlock, Role: plan.Insists,
			Args: []*args.Arg{args.Steps, args.Object, args.Nodes}, Reads: check.NamedFields,
			Validate: func(directive *page.Directive, _ args.Values) error {
				if directive.Fence == nil {
					return diag.Invalidf("`output` must stand before a code block")
				}
				return nil
			},
		},
		Title: "Output of %s",
		Run: func(*check.VerbPass) (check.Result, error) {
			return check.Result{}, diag.Invalidf("the block shows no output of kubectl or karmadactl").
				WithHelp("put the directive before the block that holds the output, with the command in it or in the block before")
		},
	}

	says = &check.Verb{
		Verb: plan.Verb{
			Name: "says", Anchor: plan.AfterSentence, Role: plan.Insists,
			Args: []*args.Arg{args.Steps, args.Object, args.Nodes}, Reads: check.NamedFields,
		},
		Title: "Replicas of %s",
		Run: func(*check.VerbPass) (check.Result, error) {
			return check.Result{}, diag.Invalidf("`says` must follow a sentence that pairs a cluster with a count of replicas, or says on which node pods are").
				WithHelp(`write it like "east gets 2 replicas" or "the pod lands on worker2", and give the names in the argument ` + "`clusters` or `nodes`")
		},
	}
)

func (s *statements) claimCase(verb *check.Verb, claim *plan.Claim) check.Case {
	var group []int
	for i, statement := range s.Statements {
		if statement.Claim != nil && statement.Claim.Directive == claim.Directive {
			group = append(group, i)
		}
	}
	switch {
	case claim.StepsFault != nil:
		verb = verb.With(func(*check.VerbPass) (check.Result, error) {
			return check.Result{Parts: s.withoutVerdicts(group, reason.FaultyExample.With("the directive's steps cannot be taken"))}, claim.StepsFault
		})
	case len(group) > 0:
		verb = verb.With(func(pass *check.VerbPass) (check.Result, error) { return insist(pass, s.together(group)) })
	}
	return verb.Case(s.planned, claim)
}

// withoutVerdicts counts some statements as unchecked, however they came out.
func (s *statements) withoutVerdicts(group []int, why reason.Reason) (parts []check.Result) {
	for _, i := range group {
		parts = append(parts, s.label(s.Statements[i], check.Result{Status: check.Unchecked, Reason: why}))
	}
	return parts
}

// insist makes errors of what would be warnings, or be left unchecked, without the directive.
func insist(pass *check.VerbPass, whole check.Result) (_ check.Result, invalid error) {
	first := whole.Parts[0]
	if first.Unanswered {
		return check.Result{Parts: whole.Parts}, diag.Unchecked(first.Reason)
	}
	var differences []diag.Diagnostic
	for i, part := range whole.Parts {
		switch {
		case len(part.Diagnostics) > 0:
			differences = append(differences, part.Diagnostics...)
			part.Status = check.Failed
			part.Reason = reason.Reason{}
			part.Diagnostics = nil
			whole.Parts[i] = part
		case part.Status == check.Unchecked && invalid == nil:
			invalid = diag.Invalidf("`%s` cannot be checked: %s", pass.Verb.Name, part.Reason)
		}
	}
	rewrite.Whole(differences)
	for _, difference := range differences {
		difference.Rule = diag.Diverged
		pass.Report(difference)
	}
	return whole, invalid
}
