package verbs

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Expectations checks the directives that state a finding, which is then not reported.
var Expectations = &check.Check{Name: "expectation", Verbs: []*check.Verb{warned}, Cases: expectationCases}

func expectationCases(p *plan.Page) (cases []check.Case) {
	for _, planned := range p.Claims {
		if planned.Verb != &warned.Verb {
			continue
		}
		made := warned.Case(p, planned)
		b := p.BlockOf(planned.Fence)
		if planned.Fault == nil && b.Fence != nil {
			made.Run = func(pass *check.Pass) ([]check.Result, error) { return expectOfBlock(pass, planned, b) }
		}
		cases = append(cases, made)
	}
	return cases
}

// expectOfBlock goes by what answered for the block, which may describe another release than the directive's section.
func expectOfBlock(pass *check.Pass, planned *plan.Claim, b *plan.Block) ([]check.Result, error) {
	at := slices.IndexFunc(pass.Earlier, func(result check.Result) bool { return result.Mark == check.BlockMark && result.Span == b.Fence.Span })
	versions := pass.Earlier[at].Versions
	backend := pass.Page.Backend(b.Args.Release)
	if !backend.Runs && !versions.Recorded {
		return warned.With(func(own *check.VerbPass) (check.Result, error) {
			own.Report = func(diag.Diagnostic) {}
			result, err := warned.Run(own)
			return check.Result{Expected: result.Expected}, cmp.Or(err, error(diag.Unchecked(backend.Unanswered)))
		}).Case(pass.Page, planned).Run(pass)
	}
	results, err := warned.Case(pass.Page, planned).Run(pass)
	if err == nil {
		results[0].Versions = versions
	}
	return results, err
}
