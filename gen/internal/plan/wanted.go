package plan

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Wants reports whether anything comes of looking for the findings of some rules. A directive may expect a finding of
// a rule that is off.
func (p *Page) Wants(rules ...diag.Rule) bool {
	return p.ForResults ||
		slices.ContainsFunc(rules, func(rule diag.Rule) bool { return p.Scope.Severity(rule) != diag.Off }) ||
		slices.ContainsFunc(p.Claims, func(claim *Claim) bool { return claim.Verb.Role == Expect })
}
