package check

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Verb is what a directive can claim.
type Verb struct {
	plan.Verb
	// Title heads the result's card. Its %s stands for the subject.
	Title string
	// Run is nil for a verb that has no result, and for one whose check gives it a function for each directive.
	Run func(*VerbPass) (Result, error)
}

// NamedFields is Reads for a verb that reads only the fields which its claim names, and checks those itself.
var NamedFields = []string{"(named by the claim)"}

// With returns the verb with another function in the place of its own.
func (v Verb) With(run func(*VerbPass) (Result, error)) *Verb {
	v.Run = run
	return &v
}

// VerbOf returns the one of some verbs that a claim has, if any.
func VerbOf(claim *plan.Claim, verbs []*Verb) (*Verb, bool) {
	at := slices.IndexFunc(verbs, func(verb *Verb) bool { return &verb.Verb == claim.Verb })
	if at < 0 {
		return nil, false
	}
	return verbs[at], true
}

// VerbPass is what a verb works on.
type VerbPass struct {
	Context context.Context
	Verb    *plan.Verb
	Args    args.Values
	// Report is the only way out for a finding.
	Report func(diag.Diagnostic)
	Runner scenario.Runner
	// Sources are the documents of the example.
	scenario.Sources
	// Loose is as in plan.Claim.
	Loose     []*plan.LooseFile
	Page      *page.Page
	Directive *page.Directive
	// Block is what the directive's fence holds.
	Block *manifest.Block
	// Findings are those of the page so far, and Rules lists every rule.
	Findings []diag.Diagnostic
	Rules    []*Rule
	// ForSite asks for Result.Sweep and Result.Evidence.
	ForSite bool
}

// Assemble admits a verb's example, and makes sure that no field which the verb reads is a placeholder.
// Overridden lists the keys whose values the claim gives itself.
func (p *VerbPass) Assemble(overridden ...string) (*scenario.Scenario, error) {
	written, err := p.Runner.Assemble(p.Context, p.Args, p.Sources)
	if err != nil {
		return nil, err
	}
	for _, object := range written.Objects {
		for _, diagnostic := range object.Diagnostics() {
			p.Report(diagnostic)
		}
	}
	err = written.CheckAdmitted()
	if err != nil {
		return nil, err
	}
	return written, written.CheckKnown(slices.DeleteFunc(slices.Clone(p.Verb.Reads), func(key string) bool { return slices.Contains(overridden, key) }))
}

// showIncluded has the verb see the text that includes give its block. Nothing there is the page's to rewrite.
func (p *VerbPass) showIncluded(b *plan.Block) {
	fence := *b.Fence
	fence.Text = page.TextAt(b.Shown.String, b.Offset())
	p.Directive = new(*p.Directive)
	p.Directive.Fence = &fence
	report := p.Report
	p.Report = func(found diag.Diagnostic) {
		if found.Fix != nil && found.In == 0 {
			found.Fix = nil
			found.Help = "the block is included, so edit its file by hand"
		}
		report(found)
	}
}
