package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

// verdict is how a claim came out.
type verdict struct {
	*claim
	check.Result
	// unchecked is why the status is Unchecked, and overLimit is set if the example is past a limit.
	unchecked *diag.InputError
	overLimit bool
	// reviewed is set if the rules have seen the example run, and placements is what they saw.
	reviewed   bool
	placements []check.Placement
	// reported holds its findings, and key is set if there is a record to look in or to write.
	reported []diag.Diagnostic
	key      string
}

// checkClaims runs the claims that expect findings, or those that do not, and enters their results.
func (c *checker) checkClaims(ctx context.Context, claims []*claim, expecting bool) (verdicts []verdict, err error) {
	for _, cl := range claims {
		if (cl.verb.Role == check.Expect) != expecting {
			continue
		}
		v, err := c.judgeClaim(ctx, cl, true)
		if err != nil {
			return nil, err
		}
		c.diagnostics = slices.DeleteFunc(c.diagnostics, func(found diag.Diagnostic) bool { return slices.Contains(v.Expected, found) })
		switch v.Status {
		case check.Verified, check.Partial:
			c.file.Counts.Claims++
		case check.Skipped, check.Unchecked:
			c.leaveUnchecked(cl.Span, v.Reason, v.Status == check.Skipped)
		}
		if b := c.blockOf(cl.Fence); b.owner == cl {
			b.status, b.reason, b.versions = v.Status, v.Reason, v.Versions
		}
		if v.Heading, v.Target = cl.Section.Heading, cmp.Or(v.Target, cl.target()); cl.verb.Role != check.SetDefaults {
			c.record(cl.Span, v.Result)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// runClaim runs a verb, and then the rules on whatever it put to Karmada.
func (c *checker) runClaim(ctx context.Context, cl *claim, asked bool) (verdict, error) {
	v, failed := verdict{claim: cl}, false
	secrets := check.SecretsAmong(cl.fromFiles, c.file.Source)
	pass := check.Pass{Context: ctx, Args: cl.args, Runner: c.runner(cl.args, cl.Span.Start, cl.fromFiles), Report: func(found diag.Diagnostic) {
		found = secrets.OutOfFinding(found)
		if found.In == 0 {
			found.About, failed, v.overLimit = cl.digest(), failed || isError(found), v.overLimit || found.Rule == diag.Limit
		}
		c.report(found)
		v.reported = append(v.reported, found)
	}}
	pass.Verb, pass.Directive = cl.verb, cl.Directive
	err := cl.fault
	if err == nil && cl.verb.Run != nil {
		own := pass
		own.Sources, own.ForSite = cl.Sources, c.Keep >= KeepEvidence
		own.Page, own.Block, own.Findings = c.page, c.blockOf(cl.Fence).Block, c.diagnostics
		own.Verdicts = c.statedUnder(cl.Directive)
		c.showIncluded(&own)
		if v.Result, err = cl.verb.Run(&own); cl.verb.Role != check.Statement {
			v.Settings = cl.args.Settings
		}
	}
	if v.unchecked, err = classify(err, asked, cl.Span, pass.Report); v.unchecked != nil {
		v.Reason = v.unchecked.Message
	}
	v.Verb, v.Title, v.Inline = cl.verb.Name, cl.verb.Title, cl.verb.Anchor&(check.AfterCode|check.AfterSentence) != 0
	if v.Versions = cmp.Or(v.Versions, pass.Runner.Engine.Versions()); v.Propagated != nil {
		v.Inputs = v.Propagated.Inputs()
	}
	v.Actual = secrets.OutOfResult(v.Actual)
	if c.Keep >= KeepEvidence {
		v.Unshown = check.UnshownAmong(cl.fromFiles, c.file.Source, slices.Concat(cl.Start, slices.Concat(cl.Applied...)))
	}
	switch {
	case failed:
		v.Status, v.Reason = check.Failed, ""
	case v.Status == check.Partial:
	case v.Reason != "":
		v.Status = check.Unchecked
	case cl.verb.Role == check.Exempt:
		v.Status, v.Reason = check.Skipped, cl.args.Reason
	default:
		v.Status = check.Verified
	}
	if pass.Scenario, pass.Stated = v.Propagated, true; err == nil && pass.Scenario != nil {
		v.placements, err = review(&pass, v.Subject)
		if v.reviewed = err == nil; diag.IsInputError(err) {
			err = nil // the claim met it first, or did not need what is in the way
		}
	}
	for _, found := range v.reported {
		if !isError(found) {
			v.Warnings = append(v.Warnings, found)
		} else if failed {
			v.Errors = append(v.Errors, found)
		}
	}
	return v, err
}

// digest stands for a claim's example, so that like tables about unlike examples are not taken for copies.
func (cl *claim) digest() string {
	if cl.fault != nil || cl.verb.Role != check.Claim {
		return ""
	}
	sum := sha256.New()
	for _, source := range cl.Start {
		sum.Write(source.JSON)
	}
	return string(sum.Sum(nil))
}

// coverage is what a page's claims have already done with a block.
type coverage struct {
	// Reviewed is set if one has put the block to Karmada, and ByTable if that was a table of placements.
	Reviewed, ByTable bool
	// OverLimit is set if one has found its example past a limit, which a second run would only report again.
	OverLimit bool
	// Placed holds the indexes of the block's policies that placed something in such a table.
	Placed []int
}

func coverageOf(b *block, verdicts []verdict) (covered coverage) {
	for _, v := range verdicts {
		if !slices.Contains(v.blocks, b) {
			continue
		}
		byTable := v.reviewed && v.verb.ShowsPlacement
		covered.Reviewed, covered.ByTable = covered.Reviewed || v.reviewed || v.overLimit, covered.ByTable || byTable
		covered.OverLimit = covered.OverLimit || v.overLimit
		for _, placed := range v.placements {
			if at := slices.Index(b.sources, placed.Policy.Source); byTable && at >= 0 && placed.Binding.Stalled == nil {
				covered.Placed = append(covered.Placed, at)
			}
		}
	}
	return covered
}
