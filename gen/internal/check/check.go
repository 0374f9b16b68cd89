// Package check defines what a verb and a rule are, and what they are given. The packages verbs and rules
// hold a file for each.
package check

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Verb is what a directive can claim.
type Verb struct {
	// Title heads the result's card. Its %s stands for the subject.
	Name, Title string
	Anchor      Anchor
	Role        Role
	Block       BlockUse
	Args        []*args.Arg
	// Reads lists the keys of the fields, at any depth, that the result turns on. None may be a placeholder.
	Reads []string
	// ShowsPlacement is set if the page then says where the example's policies send its workload.
	ShowsPlacement bool
	// Validate, if set, rejects arguments that leave the directive nothing to say.
	Validate func(*page.Directive, args.Values) error
	Run      func(*Pass) (Result, error)
}

// NamedFields is Reads for a verb that reads only the fields which its claim names, and checks those itself.
var NamedFields = []string{"(named by the claim)"}

// Anchor is a set of places where a directive may stand. The empty set means anywhere.
type Anchor int

// The places.
const (
	AfterCode Anchor = 1 << iota
	BeforeTable
	BeforeBlock
	AfterSentence
)

// Role is the part that a directive plays in the plan of its page.
type Role int

// The roles.
const (
	// Claim states a result of the example above it.
	Claim Role = iota
	// Statement makes a claim of a result that the page states in its history: pasted output, or a sentence.
	Statement
	// Expect states a finding. It runs last, and the findings that it expects are not reported.
	Expect
	// SetDefaults gives its arguments to the rest of its section.
	SetDefaults
	// Exempt leaves what it stands before unchecked, with the other directives about that.
	Exempt
)

// BlockUse says what a directive makes of the block that it stands before.
type BlockUse int

// The uses.
const (
	// BlockIsExample leaves the block to be checked, and to be an input of claims.
	BlockIsExample BlockUse = iota
	// BlockIsText takes the block out of every example.
	BlockIsText
	// BlockIsCounterexample does so too, but its objects are counted, and a step may apply it.
	BlockIsCounterexample
)

// Rule is a kind of finding.
type Rule struct {
	Name diag.Rule
	// Doc says what a finding means, and Fix what to do about it.
	Doc, Fix string
	Severity diag.Severity
	// Run is called for each block once it is admitted, and for each scenario once it is propagated. It is nil
	// for a rule that only parsers, admission or verbs report.
	Run func(*Pass) error
}

// Pass is what one verb or rule works on.
type Pass struct {
	Context context.Context
	Args    args.Values
	// Report is the only way out for a finding.
	Report func(diag.Diagnostic)
	Runner scenario.Runner
	// Sources are the documents of a verb's example, or of the block that a rule looks at.
	scenario.Sources

	// Verb and Directive are those of the claim, and nil for a block that is checked alone. Only a verb gets the
	// page, and what the directive's fence holds.
	Verb      *Verb
	Page      *page.Page
	Directive *page.Directive
	Block     *manifest.Block
	// Verdicts are how the history has judged what a Statement is about.
	Verdicts []tutorial.Verdict
	// Findings are those of the page, for a verb that expects some.
	Findings []diag.Diagnostic
	// ForSite asks for Result.Sweep and Result.Evidence.
	ForSite bool

	// A rule gets a scenario that is admitted.
	Scenario *scenario.Scenario
	// Admitted holds all objects of a block, rejected ones too. It is empty once Scenario is propagated.
	Admitted []*scenario.Object
	// Unrun holds the policies of a block that no table has run. It is empty once Scenario is propagated.
	Unrun []*scenario.Object
	Propagation
}

// Assemble admits a verb's example, and makes sure that no field which the verb reads is a placeholder.
// Overridden lists the keys whose values the claim gives itself.
func (p *Pass) Assemble(overridden ...string) (*scenario.Scenario, error) {
	written, err := p.Runner.Assemble(p.Context, p.Args, p.Sources)
	if err != nil {
		return nil, err
	}
	for _, object := range written.Objects {
		for _, diagnostic := range object.Diagnostics() {
			p.Report(diagnostic)
		}
	}
	if err := written.CheckAdmitted(); err != nil {
		return nil, err
	}
	return written, written.CheckKnown(slices.DeleteFunc(slices.Clone(p.Verb.Reads), func(key string) bool { return slices.Contains(overridden, key) }))
}

// ReportAt reports a finding about a field. It says nothing about an object that the author did not write.
func (p *Pass) ReportAt(object *scenario.Object, path jsontree.Path, diagnostic diag.Diagnostic) {
	if object.IsReportable() {
		p.Report(object.Source.At(path, diagnostic))
	}
}
