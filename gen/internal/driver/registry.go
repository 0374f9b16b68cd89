package driver

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rules"
	"github.com/docproof/docproof/gen/internal/check/verbs"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
)

// Severities holds the default severity of every rule.
var Severities = defaultSeverities()

// Verbs holds what the page parser needs to know of every verb.
var Verbs = pageVerbs()

func defaultSeverities() project.Severities {
	severities := project.Severities{}
	for _, rule := range rules.All {
		severities[rule.Name] = rule.Severity
	}
	return severities
}

func pageVerbs() (known page.Verbs) {
	for _, verb := range verbs.All {
		known = append(known, page.Verb{Name: verb.Name, Attaches: verb.Anchor&^check.AfterSentence != 0, Shares: verb.Role != check.Claim})
	}
	return known
}

func verbOf(directive *page.Directive) *check.Verb {
	return verbs.All[slices.IndexFunc(verbs.All, func(verb *check.Verb) bool { return verb.Name == directive.Verb })]
}

// isError reports whether a finding is an error by default.
func isError(diagnostic diag.Diagnostic) bool {
	return Severities[diagnostic.Rule] == diag.Error && !diagnostic.Uncertain
}

func runRules(pass *check.Pass) (err error) {
	for _, rule := range rules.All {
		if rule.Run != nil && err == nil {
			err = rule.Run(pass)
		}
	}
	return err
}

// review propagates a scenario, and has the rules look at what happened.
func review(pass *check.Pass, workload engine.Ref) ([]check.Placement, error) {
	run, err := check.Propagate(pass.Context, pass.Scenario, workload)
	if err != nil {
		return nil, err
	}
	pass.Branches, pass.Placements = run.Branches, run.Placements
	return run.Placements, runRules(pass)
}
