package check

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Case makes the case of a directive that has this verb.
func (v *Verb) Case(p *plan.Page, claim *plan.Claim) Case {
	d := directive{verb: v, claim: claim, page: p, secrets: SecretsAmong(claim.FromFiles, p.Source)}
	made := Case{Span: claim.Span, Release: claim.Args.Release, Run: d.run, Finish: d.finish}
	if claim.HasExample() {
		made.Key = func() (string, error) { return p.ClaimKey(claim), nil }
		made.Recording = Recording{About: v.Name, Texts: plan.TextsOf(claim.All()), Stated: claim.Target(), Table: claim.Table}
	}
	return made
}

// directive is a claim while it is being checked.
type directive struct {
	verb    *Verb
	claim   *plan.Claim
	page    *plan.Page
	secrets Secrets
}

// run runs the verb, and then the rules on whatever it put to Karmada.
func (d directive) run(pass *Pass) ([]Result, error) {
	var reported []diag.Diagnostic
	report := func(found diag.Diagnostic) { reported = append(reported, d.secrets.OutOfFinding(found)) }
	runner := d.page.Runner(d.claim.Args, d.claim.Span.Start, d.claim.FromFiles)

	result, err := d.runVerb(pass, runner, report)
	stopped, err := diag.Classify(err, !d.claim.Implied, d.claim.Span, report)
	if err != nil {
		return nil, err
	}
	if stopped != nil {
		result.Reason = stopped.Reason()
		result.Stopped = stopped
	}
	d.decide(&result, reported)
	result.Actual = d.secrets.OutOfResult(result.Actual)
	if result.Propagated != nil {
		result.Inputs = result.Propagated.Inputs()
		review := &ScenarioPass{RulePass: RulePass{Context: pass.Context, Report: report, Scenario: result.Propagated}, Runner: runner, Stated: true}
		err = review.Review(pass.WantedRules(), result.Subject, d.claim)
		if err == nil {
			result.Reviewed = &review.Propagation
		}
		if diag.IsInputError(err) {
			err = nil // the claim met it first, or did not need what is in the way
		}
	}
	result.Diagnostics = reported
	return []Result{result}, err
}

func (d directive) runVerb(pass *Pass, runner scenario.Runner, report func(diag.Diagnostic)) (Result, error) {
	if d.claim.Fault != nil || d.verb.Run == nil {
		return Result{}, d.claim.Fault
	}
	b := d.page.BlockOf(d.claim.Fence)
	own := &VerbPass{
		Context: pass.Context, Verb: d.claim.Verb, Args: d.claim.Args, Report: report, Runner: runner, Sources: d.claim.Sources, Loose: d.claim.Loose,
		Page: d.page.Parsed, Directive: d.claim.Directive, Block: b.Block, Findings: d.page.Diagnostics, Rules: pass.Rules, ForSite: d.page.ForSite,
	}
	if b.Shown != nil && b.Owner != nil {
		own.showIncluded(b)
	}
	return d.verb.Run(own)
}

// decide gives a result its status. An error in a block of the example is that block's, and does not fail the claim.
func (d directive) decide(result *Result, reported []diag.Diagnostic) {
	switch {
	case slices.ContainsFunc(reported, func(found diag.Diagnostic) bool { return found.In == 0 && d.page.IsError(found) }):
		result.Status = Failed
		result.Reason = reason.Reason{}
	case result.Status == Partial:
	case !result.Reason.IsZero():
		result.Status = Unchecked
	case d.verb.Role == plan.Exempt:
		result.Status = Skipped
		result.Reason = reason.Skipped.With(d.claim.Args.Reason)
	default:
		result.Status = Verified
	}
}

func (d directive) finish(_ *Pass, results []Result) ([]Result, error) {
	result := results[0]
	d.label(&result)
	if result.Versions.Recorded {
		result.Actual = d.secrets.OutOfResult(result.Actual)
	}
	for i, found := range result.Diagnostics {
		if result.Versions.Recorded {
			found = d.secrets.OutOfFinding(found)
		}
		if found.In == 0 {
			found.About = d.claim.Digest()
		}
		result.Diagnostics[i] = found
		if !d.page.IsError(found) {
			result.Warnings = append(result.Warnings, found)
		} else if result.Status == Failed {
			result.Errors = append(result.Errors, found)
		}
	}
	switch result.Status {
	case Verified, Partial:
		result.Counts.Claims = 1
	case Skipped, Unchecked:
		result.Gaps = append(result.Gaps, plan.Gap{Span: d.claim.Span, Reason: result.Reason})
	}
	return []Result{result}, nil
}

// label says what a result is about, and how a site shows it.
func (d directive) label(result *Result) {
	result.Span = cmp.Or(result.Span, d.claim.Target())
	result.ClaimedBy = d.claim.Span
	result.Heading = d.claim.Section.Heading
	d.verb.Label(result)
	if d.verb.Role == plan.SetDefaults || d.claim.Fault == nil && d.verb.Role == plan.Exempt && result.Span == d.claim.Span {
		result.Mark = NoMark
	}
	if d.claim.Fault == nil && d.verb.Run != nil && d.verb.Role != plan.Insists {
		result.Settings = d.claim.Args.Settings
	}
	if d.page.ForSite {
		result.Unshown = scenario.UnshownAmong(d.claim.FromFiles, d.page.Source, d.claim.All())
		isSubject := func(source *scenario.Source) bool { return source.Same(result.Subject) }
		result.OffPage = slices.ContainsFunc(d.claim.FromFiles, isSubject) &&
			!slices.ContainsFunc(d.page.Blocks, func(b *plan.Block) bool { return slices.ContainsFunc(b.Sources, isSubject) })
	}
}

// Label gives a result the card of this verb.
func (v *Verb) Label(result *Result) {
	result.Mark = CardMark
	result.Verb = v.Name
	result.Title = v.Title
	result.Inline = v.Anchor&(plan.AfterCode|plan.AfterSentence) != 0
}
