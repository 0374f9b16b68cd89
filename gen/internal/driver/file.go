package driver

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/project/generator"
)

// checker checks one file.
type checker struct {
	*run
	// files is that of the run, or traces it.
	files  *project.FS
	file   *File
	scope  project.Scope
	engine engine.Engine
	// judges holds one for each release that the file's examples describe.
	judges map[engine.Release]*judge
	lines  *diag.Lines
	// page is nil for a YAML file.
	page        *page.Page
	blocks      []*block
	diagnostics []diag.Diagnostic
	texts       *texts
	// givens are the directives that set defaults, and stated the verdicts on the page's outputs and sentences.
	givens []*claim
	stated []tutorial.Verdict
	// usedTexts holds the files that `use` has named.
	usedTexts map[diag.TextID]string
	// releaseInDoubt is set if defaults that name a release could not be read.
	releaseInDoubt bool
	// unusable lists the files that `use` has named in vain.
	unusable []string
	// listedPatches gives the names of the files that the page's kustomizations list as patches.
	listedPatches func() map[string]bool
	// applied gives the documents that the page's commands apply by the name of their file.
	applied func() []*manifest.Document
}

// texts holds, for each diag.TextID from 1, what moves a diagnostic from that text into a file and reports it.
type texts []func(diag.Diagnostic)

func (t *texts) add(report func(diag.Diagnostic)) diag.TextID {
	*t = append(*t, report)
	return diag.TextID(len(*t))
}

func (c *checker) report(diagnostic diag.Diagnostic) {
	in := diagnostic.In
	if diagnostic.In = 0; in == 0 {
		c.diagnostics = append(c.diagnostics, diagnostic)
	} else if in != diag.Nowhere {
		(*c.texts)[in-1](diagnostic)
	}
}

func (r *run) newChecker(file *File, texts *texts) *checker {
	return &checker{run: r, files: r.files, file: file, scope: r.Project.Scope(file.Absolute), lines: diag.NewLines(file.Source), texts: texts, usedTexts: map[diag.TextID]string{}}
}

func (r *run) checkFile(ctx context.Context, found project.File) (*File, error) {
	return r.checkFileIn(ctx, r.files, found)
}

func (r *run) checkFileIn(ctx context.Context, files *project.FS, found project.File) (file *File, err error) {
	file = &File{Path: r.Project.Display(found.Path), Absolute: found.Path}
	defer guard(file.Path, &err)
	if found.Unfollowed != "" {
		file.Unchecked = []Unchecked{{File: file.Path, Line: 1, Reason: found.Unfollowed}}
		return file, nil
	}
	if file.Source, err = files.ReadFile(found.Path); err != nil {
		return nil, err
	}
	c := r.newChecker(file, &texts{})
	c.files = files
	defer c.finish()
	if project.IsYAML(found.Path) {
		return file, c.checkYAML(ctx)
	}
	return file, c.checkPage(ctx)
}

func (c *checker) checkYAML(ctx context.Context) error {
	if diagnostic, unreadable := project.Unreadable(c.file.Source); unreadable {
		c.report(diagnostic)
		return nil
	}
	defaults, err := c.configured(ctx)
	if err != nil {
		return err
	}
	text := page.WholeFile(c.file.Source)
	held, warnings, err := c.readFile(c.file.Absolute, text)
	if err != nil {
		return err
	}
	c.reportIn(0, warnings...)
	if c.addBlock(nil, text, held).args = defaults; c.hasTooManyObjects() {
		return nil
	}
	return c.checkBlocks(ctx, nil)
}

func (c *checker) checkPage(ctx context.Context) error {
	if !Verbs.MayHoldExamples(c.file.Source) && !timeline.MayStateResults(c.file.Source, nil) {
		if diagnostic, unreadable := page.Refuse(c.file.Source); unreadable {
			c.report(diagnostic)
		}
		return nil
	}
	c.page = c.Cache.parse(c.file.Source)
	c.diagnostics = slices.Clone(c.page.Diagnostics)
	c.listedPatches = sync.OnceValue(func() map[string]bool { return patchNames(c.file.Source) })
	c.applied = sync.OnceValue(c.appliedByName)
	for _, fence := range c.page.Fences {
		c.readFence(fence)
	}
	refused, err := c.readIncludes()
	if refused || err != nil {
		return err
	}
	for _, line := range c.page.Unfenced {
		c.leaveUnchecked(line, "a manifest outside a code fence", false)
	}
	defaults, err := c.configured(ctx)
	if err != nil || c.hasTooManyObjects() {
		return err
	}
	if defaults, err = c.withFrontMatter(ctx, defaults); err != nil {
		return err
	}
	if err := c.placeFragments(ctx); err != nil {
		return err
	}
	c.compareWithSource()
	c.reportIn(0, generator.Hazards(c.page, sync.OnceValue(func() generator.Generator { return generator.Above(c.files, c.file.Absolute).Generator }))...)
	claims := c.plan(ctx, defaults)
	if err := c.followHistory(ctx, claims, defaults); err != nil {
		return err
	}
	verdicts, err := c.checkClaims(ctx, claims, false)
	if err == nil {
		c.checkCaptions(verdicts)
		err = c.checkBlocks(ctx, verdicts)
	}
	if c.enterStatements(); err == nil {
		_, err = c.checkClaims(ctx, claims, true)
	}
	c.diagnostics = slices.DeleteFunc(c.diagnostics, func(found diag.Diagnostic) bool {
		return found.Gate != "" && timeline.NamesGate(c.file.Source, found.Gate)
	})
	return err
}

func (c *checker) leaveUnchecked(at diag.Span, reason string, skipped bool) {
	c.file.Unchecked = append(c.file.Unchecked, Unchecked{File: c.file.Path, Line: c.lines.Number(at.Start), Reason: reason, Skipped: skipped})
}

func (c *checker) record(at diag.Span, result check.Result) {
	if c.Keep >= KeepResults {
		result.Line, result.Versions, result.Propagated, result.Expected = c.lines.Number(at.Start), cmp.Or(result.Versions, c.engine.Versions()), nil, nil
		c.file.Results = append(c.file.Results, result)
	}
}

func (c *checker) finish() {
	file := c.file
	c.withholdFixes()
	if c.LastRun != nil {
		c.noteNamedGroups()
	}
	file.Add(c.scope, c.Strict, c.diagnostics...)
	slices.Sort(file.Reads)
	file.Reads = slices.Compact(file.Reads)
	slices.SortStableFunc(file.Unchecked, func(a, b Unchecked) int { return cmp.Compare(a.Line, b.Line) })
	file.Unchecked = slices.Compact(file.Unchecked)
	if c.Keep < KeepResults {
		if !slices.ContainsFunc(file.Findings, func(found diag.Finding) bool { return found.Fix != nil }) {
			file.Source = nil
		}
		return
	}
	slices.SortStableFunc(file.Results, func(a, b check.Result) int { return cmp.Compare(a.Line, b.Line) })
	for _, b := range c.blocks {
		if b.fence != nil {
			file.Blocks = append(file.Blocks, c.statusOf(b))
		}
	}
	if c.page != nil {
		for _, directive := range c.page.Directives {
			file.Directives = append(file.Directives, directive.Span)
		}
	}
}
