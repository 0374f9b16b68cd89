package reference

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/project/era"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Check compares what a page says of fields, values, defaults, flags and gates with the schemas and the flag sets.
var Check = &check.Check{
	Name:    "reference",
	Cases:   cases,
	Tallies: []check.Tallied{{Name: tally, Wrong: "wrong"}},
	Rules:   rules,
}

var rules = []*check.Rule{
	{Name: diag.StaleField, Severity: diag.Error, Doc: "The text names a field that its kind lacks.", Fix: advice},
	{Name: diag.StaleValue, Severity: diag.Error, Doc: "The text gives a field a value that it does not take.", Fix: advice},
	{Name: diag.StaleDefault, Severity: diag.Error, Doc: "The text gives a field a default that admission does not.", Fix: advice},
	{Name: diag.StaleFlag, Severity: diag.Error, Doc: "A program lacks a flag, or the flag has another default.", Fix: advice},
	{Name: diag.StaleGate, Severity: diag.Error, Doc: "A feature gate does not exist, or has another default or stage.", Fix: advice},
}

// isWanted also asks after the two rules that it reports under, but that other checks define.
func isWanted(p *plan.Page) bool {
	return p.Wants(diag.Command, diag.Deprecated) || slices.ContainsFunc(rules, func(rule *check.Rule) bool { return p.Wants(rule.Name) })
}

const (
	tally  = "references"
	advice = "Correct the text, or run `docproof update --prose` and read what it changed."
)

func cases(p *plan.Page) []check.Case {
	if !isWanted(p) || era.IsPast(p.Project.Relative(p.Absolute), p.Source) {
		return nil
	}
	return []check.Case{{Span: diag.Span{End: len(p.Source)}, Run: func(pass *check.Pass) ([]check.Result, error) {
		if pass.AnyRelease {
			return nil, nil
		}
		return results(p, pass.KeepResults), nil
	}}}
}

// releaseOf returns the release that a page describes where the given one is set. A page that sets none is of
// the release that its folder is named for, if it is in one.
func releaseOf(p *plan.Page, set engine.Release) engine.Release {
	backend := p.Backend(set)
	if backend.Release != "" {
		return backend.Release
	}
	named, isNamed := project.ReleaseOfFolder(path.Dir(p.Project.Relative(p.Absolute)))
	if isNamed {
		return named
	}
	return backend.Engine.Versions().Release()
}

func isJudged(release engine.Release) bool {
	return release == engine.Next || release == catalog.Versions().Release()
}

func results(p *plan.Page, keep bool) (all []check.Result) {
	ofPage := releaseOf(p, p.Defaults.Release)
	if !isJudged(ofPage) && len(p.Givens) == 0 {
		return nil
	}
	read := judgeOnce(p)
	all = slices.Grow(all, len(read.verdicts))
	for _, v := range read.verdicts {
		release := ofPage
		for _, given := range p.Givens {
			if read.inOneSection(given.Span.Start, v.span.Start) {
				release = releaseOf(p, given.Args.Release)
			}
		}
		if isJudged(release) {
			all = append(all, resultOf(p, v, release))
		}
	}
	for _, b := range p.Blocks {
		if b.Owner == nil && isJudged(releaseOf(p, b.Args.Release)) {
			all = append(all, deprecatedInYAML(b)...)
		}
	}
	for i := 0; keep && i < len(all); i++ {
		all[i].Line = p.Lines().Number(all[i].Span.Start)
	}
	return all
}

func resultOf(p *plan.Page, v verdict, release engine.Release) check.Result {
	result := check.Result{Span: v.span, Status: check.Verified, Tally: tally}
	skipped := p.SkippedAt(v.span)
	switch {
	case !skipped.IsZero():
		result.Status = check.Skipped
		result.Reason = skipped
	case v.fault != nil:
		found := *v.fault
		if v.mayBeNewer && release == engine.Next {
			found = found.InNextRelease(catalog.Versions().Karmada, "this name")
		}
		result.Status = check.Failed
		result.Diagnostics = []diag.Diagnostic{found}
	case !v.reason.IsZero():
		result.Status = check.Unchecked
		result.Reason = v.reason
		result.Gaps = []plan.Gap{{Span: v.span, Reason: v.reason}}
	case v.tip != nil:
		result.Mark = check.TipMark
		result.Tip = v.tip
	}
	return result
}

// judged is what the text of a page and the project's CRDs decide. Copies of the page share it.
type judged struct {
	verdicts []verdict
	// headings holds the offset of each.
	headings []int
}

// inOneSection reports whether an offset comes after another with no heading between them.
func (read judged) inOneSection(first, second int) bool {
	return first < second && !slices.ContainsFunc(read.headings, func(heading int) bool { return first < heading && heading <= second })
}

func judgeOnce(p *plan.Page) judged {
	crds, digest := p.AllCRDs()
	own, _ := memo.Get(p.Memo, digest, len(crds), func() (*kindIndex, error) {
		var kinds []*catalog.Kind
		for _, crd := range crds {
			kinds = append(kinds, catalog.FromCRD(crd.JSON)...)
		}
		return newKindIndex(kinds), nil
	})
	read := prose.Read
	if p.IsYAML {
		read = prose.ReadCode
	}
	// Verdicts take far less memory than their page does.
	const lightness = 16
	key := sha256.Sum256(fmt.Appendf(digest[:], "%t %x", p.IsYAML, p.Digest))
	result, _ := memo.Get(p.Memo, key, len(p.Source)/lightness, func() (judged, error) {
		page := read(p.Source)
		result := judged{verdicts: judgePage(page, own)}
		for _, section := range page.Sections {
			result.headings = append(result.headings, section.Start)
		}
		return result, nil
	})
	if len(result.verdicts) > 0 {
		p.NoteNamedKinds()
	}
	return result
}
