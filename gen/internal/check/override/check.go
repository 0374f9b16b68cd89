// Package override checks the examples of overrides that have no directive and no command: an object, an override
// policy that selects it, and often the same object again, which the prose gives as the result.
package override

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rules"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Check compares each stated result with what Karmada sends, and counts it among the outputs. It also reports an
// override whose result a member rejects, where the object is in another block than the policy.
var Check = &check.Check{Name: "override", Cases: cases}

func cases(p *plan.Page) (all []check.Case) {
	if p.IsYAML || !slices.ContainsFunc(p.Blocks, func(b *plan.Block) bool { return len(policiesIn(b)) > 0 }) {
		return nil
	}
	examples, results := read(p)
	for _, e := range examples {
		all = append(all, rejectionCase(e))
	}
	if !p.Wants(diag.StaleOutput) {
		return all
	}
	keyAt := p.KeysByOffset()
	for _, r := range results {
		all = append(all, resultCase(r, keyAt))
	}
	return all
}

func resultCase(r *statedResult, keyAt func(offset int) string) check.Case {
	fence := r.block.Fence
	return check.Case{
		Span:      fence.Span,
		Release:   r.block.Args.Release,
		Key:       func() (string, error) { return keyAt(fence.Span.Start), nil },
		Recording: check.Recording{About: "output", Texts: []diag.TextID{r.block.In}, Stated: fence.Span},
		Run: func(pass *check.Pass) ([]check.Result, error) {
			result, err := r.judge(pass.Context)
			stopped, err := diag.Classify(err, false, fence.Opening, func(found diag.Diagnostic) {
				result = check.Result{Status: check.Failed, Diagnostics: []diag.Diagnostic{found}}
			})
			if stopped != nil {
				result = check.Result{Status: check.Unchecked, Reason: stopped.Reason()}
			}
			return []check.Result{result}, err
		},
		Finish: func(pass *check.Pass, results []check.Result) ([]check.Result, error) {
			if isCommandOutput(pass, fence.Span) {
				return nil, nil
			}
			return []check.Result{r.label(results[0])}, nil
		},
	}
}

func isCommandOutput(pass *check.Pass, fence diag.Span) bool {
	for result := range check.Leaves(pass.Earlier) {
		if result.IsOutput && fence.Contains(result.Span.Start) {
			return true
		}
	}
	return false
}

func (r *statedResult) label(result check.Result) check.Result {
	result.Span = r.block.Fence.Span
	result.Heading = r.block.Fence.Section.Heading
	result.Settings = r.block.Args.Settings
	result.IsOutput = true
	result.Tally = "outputs"
	result.Mark = check.CardMark
	result.Verb = "output"
	result.Title = "What becomes of %s"
	at := r.block.InFile(diag.Span{})
	switch result.Status {
	case check.Partial:
		result.Gaps = []plan.Gap{{Span: at, Reason: result.Reason.After("the output is verified only in part: ")}}
	case check.Unchecked:
		result.Gaps = []plan.Gap{{Span: at, Reason: result.Reason.After("the output is not checked: ")}}
	}
	return result
}

// rejectionCase reports only what holds whichever of the policies above it are still in place.
func rejectionCase(e *example) check.Case {
	last := e.lastBlock()
	return check.Case{Span: last.Fence.Span, Release: last.Args.Release, Run: func(pass *check.Pass) ([]check.Result, error) {
		// The rule `invalid` has seen the examples that a directive runs.
		if !e.page.Backend(last.Args.Release).Runs || len(e.page.ClaimsOn(last)) > 0 {
			return nil, nil
		}
		var first []diag.Diagnostic
		for _, policies := range e.readings(false) {
			ran, err := e.run(pass.Context, policies)
			if diag.IsInputError(err) {
				return nil, nil // the blocks have their own findings
			}
			if err != nil {
				return nil, err
			}
			found := ran.rejections(last.In)
			if len(found) == 0 {
				return nil, nil
			}
			if first == nil {
				first = found[:1]
			}
		}
		return []check.Result{{Span: last.Fence.Span, Status: check.Failed, Diagnostics: first}}, nil
	}}
}

// rejections returns the findings for the policies of one block.
func (r *run) rejections(block diag.TextID) (all []diag.Diagnostic) {
	for _, delivery := range r.deliveries {
		var applied []*scenario.Object
		for _, ref := range delivery.Overrides {
			applied = append(applied, r.staged.Find(ref))
		}
		_, found, isRejected := rules.RejectedOverride(r.object, applied, delivery)
		if isRejected && found.In == block {
			all = append(all, found)
		}
	}
	return all
}
