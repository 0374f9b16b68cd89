package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// Entry is an example's outcome, as it goes into the record of the engine that gave it.
type Entry struct {
	Versions engine.Versions
	Key      string
	record.Entry
}

// recorded looks for an example that the engine cannot answer.
func (c *checker) recorded(j *judge, key string) (entry record.Entry, found bool) {
	if j.runs || j.record == nil {
		return entry, false
	}
	if entry, found = j.record.Examples[key]; found && !slices.Contains(c.file.Records, j.record.Versions()) {
		c.file.Records = append(c.file.Records, j.record.Versions())
	}
	return entry, found
}

// answered keeps what the engine has said of an example, or compares it with what the record says.
func (c *checker) answered(j *judge, key string, at diag.Span, entry record.Entry) {
	if j.keeps {
		c.file.Entries = append(c.file.Entries, Entry{j.engine.Versions(), key, entry})
		return
	}
	before, found := j.record.Examples[key]
	if found {
		c.verifyRecord(j, key, at, before, entry)
	}
}

// verifyRecord reports a recorded entry that is not what the engine has now given.
func (c *checker) verifyRecord(j *judge, key string, at diag.Span, before, entry record.Entry) {
	if before.Status == string(check.Unchecked) || entry.Status == string(check.Unchecked) || outcomeOf(before) == outcomeOf(entry) {
		return
	}
	c.report(diag.Diagnostic{
		Rule: diag.StaleRecord, Span: at, Detail: key,
		Message: fmt.Sprintf("Karmada %s does not give what %s has for this %s", j.engine.Versions().Karmada, c.Project.Display(c.Project.RecordFile(j.release)), entry.About),
		Actual:  outcomeOf(entry), Help: "the record has\n" + outcomeOf(before) + "\nrun `docproof record` with the same --live folder",
	})
}

// outcomeOf is the part of an entry that two runs must agree on. It leaves out docproof's wording and its warnings.
func outcomeOf(entry record.Entry) string {
	lines := []string{cmp.Or(entry.Status, string(check.Failed))}
	for _, finding := range entry.Findings {
		if isError(diag.Diagnostic{Rule: diag.Rule(finding.Rule), Uncertain: finding.Uncertain}) {
			lines[0] += ", " + finding.Rule
		}
	}
	for _, result := range entry.Results {
		for _, row := range result.Table {
			lines = append(lines, strings.Join(row, " | "))
		}
		if result.Text != "" {
			lines = append(lines, result.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// judgeClaim is runClaim for a claim about any release.
func (c *checker) judgeClaim(ctx context.Context, cl *claim, asked bool) (v verdict, err error) {
	j := c.judgeOf(cl.args)
	stated := c.statedUnder(cl.Directive)
	switch {
	case cl.fault != nil:
	case len(stated) > 0 && stated[0].OtherRelease:
		return c.runAs(ctx, cl, asked, unanswered(stated[0].Unchecked))
	case j.runs && !j.needsKeys():
	case cl.verb.Role == check.Claim:
		return c.judgeWithRecord(ctx, cl, asked, j)
	}
	if b := c.blockOf(cl.Fence); cl.fault == nil && cl.verb.Role == check.Expect && b.fence != nil {
		// The findings that it expects are the block's, which may describe another release than the directive's section.
		if j = c.judgeOf(b.args); !j.runs && !b.versions.Recorded {
			return c.runAs(ctx, cl, asked, func(pass *check.Pass) (check.Result, error) {
				pass.Report = func(diag.Diagnostic) {}
				result, err := cl.verb.Run(pass)
				return check.Result{Expected: result.Expected}, cmp.Or(err, error(diag.Uncheckedf("%s", j.whyUnchecked())))
			})
		}
		v, err = c.runClaim(ctx, cl, asked)
		v.Versions = b.versions
		return v, err
	}
	return c.runClaim(ctx, cl, asked)
}

func unanswered(reason string) func(*check.Pass) (check.Result, error) {
	return func(*check.Pass) (check.Result, error) {
		return check.Result{}, diag.Uncheckedf("%s", reason)
	}
}

// runAs runs a claim with another function in the place of its verb's.
func (c *checker) runAs(ctx context.Context, cl *claim, asked bool, run func(*check.Pass) (check.Result, error)) (verdict, error) {
	changed, verb := *cl, *cl.verb
	changed.verb, verb.Run = &verb, run
	v, err := c.runClaim(ctx, &changed, asked)
	v.claim = cl
	return v, err
}

func (c *checker) judgeWithRecord(ctx context.Context, cl *claim, asked bool, j *judge) (v verdict, err error) {
	var key string
	if j.needsKeys() {
		key = c.claimKey(cl)
	}
	in := frame{texts: textsOf(slices.Concat(cl.Start, slices.Concat(cl.Applied...))), stated: cl.target(), anchor: cl.Span, table: cl.Table, lines: c.lines}
	switch entry, found := c.recorded(j, key); {
	case found:
		v, err = c.runAs(ctx, cl, asked, func(pass *check.Pass) (check.Result, error) { return replayClaim(pass, entry, in, j.record.Versions()) })
	case !j.runs:
		c.file.Unanswered = append(c.file.Unanswered, cl.Span)
		v, err = c.runAs(ctx, cl, asked, unanswered(j.whyUnchecked()))
	default:
		if v, err = c.runClaim(ctx, cl, asked); err == nil {
			entry = record.Entry{About: cl.Verb, Status: string(v.Status), Reason: v.Reason, Findings: in.findingsOf(v.reported)}
			if len(v.Actual.Rows) > 0 {
				entry.Results = []record.Result{recordedResult(v.Result)}
			}
			c.answered(j, key, cl.Span, entry)
		}
	}
	v.key = key
	return v, err
}

func replayClaim(pass *check.Pass, entry record.Entry, in frame, versions engine.Versions) (check.Result, error) {
	result := check.Result{Versions: versions}
	if len(entry.Results) > 0 {
		result = replayedResult(entry.Results[0], versions)
	}
	for _, found := range in.diagnosticsOf(entry.Findings, versions) {
		pass.Report(found)
	}
	if entry.Status != string(check.Verified) {
		return result, diag.Uncheckedf("%s", cmp.Or(entry.Reason, "it was not verified when it was recorded"))
	}
	return result, nil
}

// judgeBlock is checkBlock for a block about any release. Only claims about the same release cover it.
func (c *checker) judgeBlock(ctx context.Context, b *block, holders []*block, verdicts []verdict) (*blockResult, error) {
	j := c.judgeOf(b.args)
	if b.versions = j.engine.Versions(); len(c.judges) > 0 {
		verdicts = slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return v.args.Release != b.args.Release })
	}
	if !j.needsKeys() || len(b.Documents)+len(b.Parts) == 0 {
		return c.checkBlock(ctx, b, holders, coverageOf(b, verdicts))
	}
	key, err := c.blockKey(b, verdicts)
	if err != nil {
		return nil, err
	}
	in := frame{texts: []diag.TextID{0}}
	if entry, found := c.recorded(j, key); found {
		b.versions = j.record.Versions()
		return replayBlock(b, entry, in), nil
	}
	checked, err := c.checkBlock(ctx, b, holders, coverageOf(b, verdicts))
	if err == nil && j.runs {
		c.answered(j, key, b.inFile(diag.Span{}), blockEntry(b, checked, in))
	}
	return checked, err
}

// blockEntry leaves out the faults of the text itself, which are the same in every release.
func blockEntry(b *block, checked *blockResult, in frame) record.Entry {
	counts := checked.counts
	entry := record.Entry{
		About: "block", Status: string(checked.status), Reason: checked.reason, Findings: in.findingsOf(checked.diagnostics[len(b.Diagnostics):]),
		Counts: record.Counts{
			Objects: counts.Objects, Admitted: counts.Admitted, Partial: counts.Partial, WithoutCRD: counts.WithoutCRD,
			Policies: counts.Policies, PoliciesRun: counts.PoliciesRun,
		},
	}
	for _, gap := range checked.unchecked {
		entry.Unchecked = append(entry.Unchecked, record.Gap{At: in.placeOf(0, gap.Span), Reason: gap.Reason})
	}
	for _, result := range checked.results {
		made := recordedResult(result)
		made.At = in.placeOf(0, result.Target)
		entry.Results = append(entry.Results, made)
	}
	return entry
}

func replayBlock(b *block, entry record.Entry, in frame) *blockResult {
	counts := entry.Counts
	checked := &blockResult{
		status: check.Status(entry.Status), reason: entry.Reason, diagnostics: slices.Concat(b.Diagnostics, in.diagnosticsOf(entry.Findings, b.versions)),
		counts: Counts{
			Objects: counts.Objects, Admitted: counts.Admitted, Partial: counts.Partial, WithoutCRD: counts.WithoutCRD,
			Policies: counts.Policies, PoliciesRun: counts.PoliciesRun,
		},
	}
	for _, gap := range entry.Unchecked {
		_, span := in.spanOf(gap.At)
		checked.unchecked = append(checked.unchecked, manifest.Fragment{Span: span, Reason: gap.Reason})
	}
	for _, recorded := range entry.Results {
		result := replayedResult(recorded, b.versions)
		result.Title, result.Status, result.Settings = check.PlacementTitle, check.Computed, b.args.Settings
		_, result.Target = in.spanOf(recorded.At)
		checked.results = append(checked.results, result)
	}
	return checked
}
