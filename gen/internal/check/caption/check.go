package caption

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Check compares each caption with the example of the table above it. A table's own result does not rest on that.
var Check = &check.Check{Name: "caption", Cases: cases}

func cases(p *plan.Page) (all []check.Case) {
	orphaned := slices.Clone(p.Parsed.Captions)
	for _, claim := range p.Claims {
		if claim.Verb.Role != plan.StatesResult || claim.Verb.Anchor != plan.BeforeTable || claim.Table == nil {
			continue
		}
		stated := p.Parsed.CaptionOf(claim.Table)
		orphaned = slices.DeleteFunc(orphaned, func(other *page.Caption) bool { return other == stated })
		all = append(all, check.Case{Span: claim.Table.Span, Run: func(pass *check.Pass) ([]check.Result, error) { return compare(pass, claim, stated), nil }})
	}
	for _, stated := range orphaned {
		all = append(all, check.Reporting(stated.Span, func(pass *check.Pass) []diag.Diagnostic {
			if pass.AnyRelease {
				return nil
			}
			return []diag.Diagnostic{
				diag.Newf(diag.Directive, stated.Span, "this caption is not right under a checked table, so nothing keeps it true").
					WithHelp("move it under its table, or remove it"),
			}
		}))
	}
	return all
}

// compare takes nil for a table with no caption.
func compare(pass *check.Pass, claim *plan.Claim, stated *page.Caption) []check.Result {
	if pass.AnyRelease || stated == nil && !pass.Captions {
		return nil
	}
	table := pass.ResultOf(claim)
	// Trying a page on some other control plane does not change which release it is about.
	isTrial := table.Versions.Live && claim.Args.Release == "" && pass.Page.Scope.Live == "" && !pass.Captions
	if table.Status != check.Verified || isTrial {
		return nil
	}
	actual := Of(Example{Result: table, Args: claim.Args, Sources: claim.Sources, FromFiles: claim.FromFiles})
	found := diag.Newf(diag.Diverged, claim.Table.Span, "the table has no caption")
	if stated != nil {
		if stated.Text == actual {
			return []check.Result{{Span: stated.Span, Status: check.Verified, Versions: table.Versions}}
		}
		found = diag.Newf(diag.Diverged, stated.Span, "the caption does not say what the table is computed from")
		found.Stated = stated.Text
	}
	found.Actual = actual
	switch {
	case stated != nil && OwnText(stated) != "":
		found.Help = rewrite.LeftAlone("caption", rewrite.WouldDrop(OwnText(stated)))
	case !table.Versions.Recorded:
		// As with its tables, a page of another release is rewritten only from a live control plane.
		found.Fix = diag.ResultFix(pass.Page.Parsed.WriteCaption(claim.Table, actual))
	}
	return []check.Result{{Span: found.Span, Status: check.Failed, Versions: table.Versions, Diagnostics: []diag.Diagnostic{found}}}
}
