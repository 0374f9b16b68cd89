package check

import (
	"context"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Rule is a kind of finding. One that only parsers, admission or checks report has no function.
type Rule struct {
	Name diag.Rule
	// Doc says what a finding means, and Fix what to do about it.
	Doc, Fix string
	Severity diag.Severity
	// OnBlock is called for each block once it is admitted.
	OnBlock func(*BlockPass) error
	// OnScenario is called for each scenario once it is propagated, and OnClaim before that if a directive has run it.
	OnScenario func(*ScenarioPass) error
	OnClaim    func(*ScenarioPass, *plan.Claim)
}

// WantedRules returns the rules whose functions are worth calling for the page.
func (p *Pass) WantedRules() (wanted []*Rule) {
	for _, rule := range p.Rules {
		hasFunction := rule.OnBlock != nil || rule.OnScenario != nil || rule.OnClaim != nil
		if hasFunction && p.Page.Wants(rule.Name) {
			wanted = append(wanted, rule)
		}
	}
	return wanted
}

// MarshalText lets a rule's name stand for it in a key.
func (r *Rule) MarshalText() ([]byte, error) { return []byte(r.Name), nil }

// RulePass is what every rule gets.
type RulePass struct {
	Context context.Context
	// Report is the only way out for a finding.
	Report func(diag.Diagnostic)
	// Scenario is admitted.
	Scenario *scenario.Scenario
}

// ReportAt reports a finding about a field. It says nothing about an object that the author did not write.
func (p *RulePass) ReportAt(object *scenario.Object, path jsontree.Path, diagnostic diag.Diagnostic) {
	if object.IsReportable() {
		p.Report(object.Source.At(path, diagnostic))
	}
}

// BlockPass is a block whose objects have been put to admission.
type BlockPass struct {
	RulePass
	// Sources are the block's documents, and Admitted what admission made of them, rejected ones too.
	Sources  []*scenario.Source
	Admitted []*scenario.Object
	// Unrun holds the policies that no table has run.
	Unrun []*scenario.Object
}

// Apply has rules look at the block.
func (p *BlockPass) Apply(rules []*Rule) error {
	for _, rule := range rules {
		if rule.OnBlock == nil {
			continue
		}
		err := rule.OnBlock(p)
		if err != nil {
			return err
		}
	}
	return nil
}

// ScenarioPass is a scenario that has been put to Karmada.
type ScenarioPass struct {
	RulePass
	Runner scenario.Runner
	Propagation
	// Stated is set if a directive says how the scenario comes out.
	Stated bool
	// Beside holds the objects of the section's other blocks, and Interpreters those of the page that teach Karmada a
	// kind. A claim's scenario has them in it.
	Beside, Interpreters []*manifest.Document
}

// Review propagates the scenario, and has rules look at what happened. Workload is what its steps scale, and claims
// are the directives that have run it.
func (p *ScenarioPass) Review(rules []*Rule, workload engine.Ref, claims ...*plan.Claim) (err error) {
	p.Propagation, err = Propagate(p.Context, p.Scenario, workload)
	for _, rule := range rules {
		if err != nil {
			break
		}
		for _, claim := range claims {
			if rule.OnClaim != nil {
				rule.OnClaim(p, claim)
			}
		}
		if rule.OnScenario != nil {
			err = rule.OnScenario(p)
		}
	}
	return err
}
