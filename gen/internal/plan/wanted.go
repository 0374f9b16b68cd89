package plan

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Wants reports whether anything comes of looking for the findings of some rules. A directive may expect a finding of
// a rule that is off, and a record holds those of every rule.
func (p *Page) Wants(rules ...diag.Rule) bool {
	return p.ForResults || slices.ContainsFunc(rules, p.isOn) || p.expectsFindings() || p.verifiesRecord()
}

func (p *Page) isOn(rule diag.Rule) bool { return p.Scope.Severity(rule) != diag.Off }

func (p *Page) expectsFindings() bool {
	return slices.ContainsFunc(p.Claims, func(claim *Claim) bool { return claim.Verb.Role == Expect })
}

func (p *Page) verifiesRecord() bool {
	for _, backend := range p.backends {
		if backend.VerifiesRecord {
			return p.isOn(diag.StaleRecord)
		}
	}
	return false
}
