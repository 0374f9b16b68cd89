package verbs

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

var output = &check.Verb{
	Name: "output", Title: "Output of %s", Anchor: check.BeforeBlock, Role: check.Statement,
	Args: []*args.Arg{args.Steps, args.Object, args.Nodes}, Reads: check.NamedFields,
	Validate: func(directive *page.Directive, _ args.Values) error {
		return need(directive.Fence != nil, "`output` must stand before a code block")
	},
	Run: func(pass *check.Pass) (check.Result, error) {
		return insist(pass, diag.Invalidf("the block shows no output of kubectl or karmadactl").
			WithHelp("put the directive before the block that holds the output, with the command in it or in the block before"))
	},
}

var says = &check.Verb{
	Name: "says", Title: "Replicas of %s", Anchor: check.AfterSentence, Role: check.Statement,
	Args: []*args.Arg{args.Steps, args.Object, args.Nodes}, Reads: check.NamedFields,
	Run: func(pass *check.Pass) (check.Result, error) {
		return insist(pass, diag.Invalidf("`says` must follow a sentence that pairs a cluster with a count of replicas, or says on which node pods are").
			WithHelp(`write it like "east gets 2 replicas" or "the pod lands on worker2", and give the names in the argument `+"`clusters` or `nodes`"))
	},
}

// insist makes errors of what would be warnings, or be left unchecked, without the directive.
func insist(pass *check.Pass, ifNone error) (check.Result, error) {
	if len(pass.Verdicts) == 0 {
		return check.Result{}, ifNone
	}
	var invalid error
	var differences []diag.Diagnostic
	for _, verdict := range pass.Verdicts {
		differences = append(differences, verdict.Differences...)
		if len(verdict.Differences) == 0 && verdict.Unchecked != "" && invalid == nil {
			invalid = diag.Invalidf("`%s` cannot be checked: %s", pass.Verb.Name, verdict.Unchecked)
		}
	}
	// A block is corrected whole, or not at all.
	unfixed := slices.IndexFunc(differences, func(difference diag.Diagnostic) bool { return difference.Fix == nil })
	for _, difference := range differences {
		difference.Rule = diag.Diverged
		if unfixed >= 0 && difference.Fix != nil {
			difference.Fix, difference.Help = nil, differences[unfixed].Help
		}
		pass.Report(difference)
	}
	return check.ResultOf(pass.Verdicts), invalid
}
