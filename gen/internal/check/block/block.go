// Package block checks each block of YAML as if it stood alone: its objects are admitted, and the policies that no
// table has run are scheduled on assumed inputs.
package block

import (
	"cmp"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Check gives each block a result, and each of its policies a computed one.
var Check = &check.Check{Name: "block", Cases: cases}

// checker checks the blocks of one page.
type checker struct {
	page *plan.Page
	// holders are the blocks that have objects.
	holders []*plan.Block
	// applied gives the documents that the page's commands apply.
	applied func() []*manifest.Document
	// outputs holds the spans of the stated results that earlier checks have counted. It is nil until it is needed.
	outputs []diag.Span
}

func cases(p *plan.Page) (all []check.Case) {
	c := &checker{page: p}
	c.holders = slices.DeleteFunc(slices.Clone(p.Blocks), func(b *plan.Block) bool { return len(b.Documents) == 0 })
	c.applied = sync.OnceValue(func() []*manifest.Document { return appliedBy(p) })
	for _, line := range p.Parsed.Unfenced {
		all = append(all, c.unfenced(line))
	}
	for _, b := range p.Blocks {
		all = append(all, c.caseOf(b))
	}
	return all
}

func (c *checker) unfenced(line diag.Span) check.Case {
	return check.Case{Span: line, Run: func(pass *check.Pass) ([]check.Result, error) {
		if c.isOutput(pass, line) {
			return nil, nil
		}
		why := reason.Unfenced.With("outside a code fence")
		return []check.Result{{Span: line, Status: check.Unchecked, Reason: why, Gaps: []plan.Gap{{Span: line, Reason: why}}}}, nil
	}}
}

// isOutput reports whether some YAML is a stated result that another check has counted, and so no example.
func (c *checker) isOutput(pass *check.Pass, yaml diag.Span) bool {
	if c.outputs == nil {
		c.outputs = []diag.Span{}
		for result := range check.Leaves(pass.Earlier) {
			if result.IsOutput {
				c.outputs = append(c.outputs, result.Span)
			}
		}
	}
	return slices.ContainsFunc(c.outputs, func(output diag.Span) bool { return output.Start < yaml.End && yaml.Start < output.End })
}

func (c *checker) caseOf(b *plan.Block) check.Case {
	made := check.Case{Span: b.InFile(diag.Span{End: len(b.Text.String)}), Release: b.Args.Release}
	if b.Owner != nil {
		made.Run = func(pass *check.Pass) ([]check.Result, error) { return []check.Result{c.owned(pass, b)}, nil }
		return made
	}
	made.Run = func(pass *check.Pass) ([]check.Result, error) { return c.run(pass, b) }
	made.Finish = func(pass *check.Pass, results []check.Result) ([]check.Result, error) {
		return c.finish(pass, b, results)
	}
	if hasObjects(b) {
		made.Key = func() (string, error) { return c.page.BlockKey(b) }
		// Until Finish moves them, spans count in the block's own text.
		made.Recording = check.Recording{About: "block", Texts: []diag.TextID{0}, Estimates: true}
	}
	return made
}

func hasObjects(b *plan.Block) bool { return len(b.Documents)+len(b.Parts) > 0 }

// owned gives a block the status of the directive that has made it its own.
func (c *checker) owned(pass *check.Pass, b *plan.Block) check.Result {
	claimed := pass.ResultOf(b.Owner)
	result := check.Result{Status: claimed.Status, Reason: claimed.Reason, Versions: claimed.Versions}
	// Of the files that one fence includes, a verb gets only the first.
	if claimed.Status != check.Skipped && b.Include != nil && c.page.BlockOf(b.Fence) != b {
		result.Status = check.Unchecked
		result.Reason = reason.UnreadInclude.With("file", b.Include.Path, "is not the first text of its directive's block")
		result.Gaps = []plan.Gap{{Span: b.Include.Span, Reason: result.Reason}}
	}
	if b.Owner.Verb.Block == plan.BlockIsCounterexample {
		result.Counts.Objects = len(b.Documents)
	}
	c.mark(b, &result)
	return result
}

// run checks a block as an excerpt, and again as a whole if a command turns out to apply it.
func (c *checker) run(pass *check.Pass, b *plan.Block) ([]check.Result, error) {
	covered := coverageOf(pass, b)
	checked, err := checkStandalone(pass, b, c.holders, covered)
	if err == nil && checked.hasExcerpt && c.requireWhole(b) {
		checked, err = checkStandalone(pass, b, c.holders, covered)
	}
	if err != nil {
		return nil, err
	}
	result := checked.Result
	backend := c.page.Backend(b.Args.Release)
	if !backend.Runs && hasObjects(b) {
		result = asOtherRelease(b, result, backend)
	}
	return append([]check.Result{result}, checked.computed...), nil
}

// asOtherRelease turns what the engine found in a block into what holds for another release. Its faults are only
// warnings, and nothing counts as admitted.
func asOtherRelease(b *plan.Block, result check.Result, backend plan.Backend) check.Result {
	result.Diagnostics = backend.InDoubt(slices.DeleteFunc(slices.Clone(result.Diagnostics), func(found diag.Diagnostic) bool { return found.Rule == diag.NoEffect }))
	if result.Counts.Admitted+result.Counts.Partial+len(result.Diagnostics) > 0 {
		result.Status = check.Unchecked
		result.Reason = backend.Unanswered
		result.Gaps = append(slices.Clip(result.Gaps), plan.Gap{Span: slices.Concat(b.Documents, b.Parts)[0].Span(), Reason: result.Reason})
	}
	result.Counts.Admitted = 0
	result.Counts.Partial = 0
	return result
}

// finish adds the faults of the text itself, which are the same in every release, and moves all from the block to its file.
func (c *checker) finish(pass *check.Pass, b *plan.Block, results []check.Result) (_ []check.Result, err error) {
	own := &results[0]
	own.Diagnostics, err = confirmInFile(pass, b, slices.Concat(b.Diagnostics, own.Diagnostics))
	if err != nil {
		return nil, err
	}
	for i, found := range own.Diagnostics {
		own.Diagnostics[i].In = cmp.Or(found.In, b.In)
	}
	var gaps []plan.Gap
	for _, gap := range own.Gaps {
		gap.Span = b.InFile(gap.Span)
		if !c.isOutput(pass, gap.Span) {
			gaps = append(gaps, gap)
		}
	}
	own.Gaps = gaps
	c.mark(b, own)
	for i := range results[1:] {
		c.placeComputed(b, &results[i+1])
	}
	return results, nil
}

// mark has a block fail with the first error in it, whichever check has found that.
func (c *checker) mark(b *plan.Block, result *check.Result) {
	result.Span = diag.Span{End: len(c.page.Source)}
	if b.Fence != nil {
		result.Span = b.Fence.Span
		result.Mark = check.BlockMark
		result.Errors = c.page.ErrorsIn(b)
	}
	for _, found := range result.Diagnostics {
		if found.In == b.In && c.page.IsError(found) {
			result.Errors = append(result.Errors, found)
		}
	}
	switch {
	case len(result.Errors) > 0:
		result.Status = check.Failed
		result.Reason = reason.Reason{}
	case result.Status == "":
		result.Status = check.Unchecked
		result.Reason = reason.EmptyBlock.With()
	}
}

func (c *checker) placeComputed(b *plan.Block, result *check.Result) {
	result.Mark = check.CardMark
	result.Span = b.InFile(result.Span)
	result.Line = c.page.Lines().Number(result.Span.Start)
	if b.Fence != nil {
		result.Span = b.Fence.Span
		result.Heading = b.Fence.Section.Heading
	}
	if result.Versions.Recorded {
		result.Title = check.PlacementTitle
		result.Settings = b.Args.Settings
	}
}
