// Package registry lists the checks, and gathers what they bring.
package registry

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rules"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

var (
	// Verbs lists every verb.
	Verbs = gather(func(c *check.Check) []*check.Verb { return c.Verbs })
	// Rules lists every rule: those that any check may report, and then each check's own.
	Rules = slices.Concat(rules.All, gather(func(c *check.Check) []*check.Rule { return c.Rules }))
	// Tallies lists the kinds of result that the summary counts by status.
	Tallies = gather(func(c *check.Check) []check.Tallied { return c.Tallies })
)

func gather[T any](of func(*check.Check) []T) (all []T) {
	for _, c := range Checks {
		all = append(all, of(c)...)
	}
	return all
}

// PlanVerbs returns what planning needs to know of every verb.
func PlanVerbs() (planned []*plan.Verb) {
	for _, verb := range Verbs {
		planned = append(planned, &verb.Verb)
	}
	return planned
}

// Severities returns the default severity of every rule.
func Severities() project.Severities {
	severities := project.Severities{}
	for _, rule := range Rules {
		severities[rule.Name] = rule.Severity
	}
	return severities
}
