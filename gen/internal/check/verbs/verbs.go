// Package verbs holds the verbs of directives, a file each. A verb compares what a page says with what the
// engine did, and proposes the edits that would make the page true.
package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Claims checks the directives that state a result of their example.
var Claims = &check.Check{Name: "claim", Verbs: claimVerbs, Cases: claimCases}

var claimVerbs = []*check.Verb{
	placement,
	defaults,
	nodes,
	schedulingType,
	value,
	winner,
	manifestVerb,
	rejected,
	skip,
	given,
}

func claimCases(p *plan.Page) (cases []check.Case) {
	for _, planned := range p.Claims {
		verb, isOwn := check.VerbOf(planned, claimVerbs)
		if isOwn {
			cases = append(cases, verb.Case(p, planned))
		}
	}
	return cases
}
