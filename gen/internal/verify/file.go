package verify

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// checker checks one file.
type checker struct {
	*run
	source source
	file   *File
	scope  config.Scope
	engine engine.Engine
	lines  *diag.Lines
	// page is nil for a YAML file.
	page   *page.Page
	blocks []*block
	notes  []diag.Diagnostic
	// unusable lists the files that `use` has named in vain.
	unusable []string
	// listedPatches gives the names of the files that the page's kustomizations list as patches.
	listedPatches func() map[string]bool
}

func (r *run) checkFile(ctx context.Context, found source) (file *File, err error) {
	file = &File{Path: r.Project.Display(found.path), Absolute: found.path}
	defer guard(file.Path, &err)
	if found.astray != "" {
		file.Unchecked = []Unchecked{{File: file.Path, Line: 1, Reason: found.astray}}
		return file, nil
	}
	if file.Source, err = r.read(found.path); err != nil {
		return nil, err
	}
	c := &checker{run: r, source: found, file: file, scope: r.Project.Scope(found.path), lines: diag.NewLines(file.Source)}
	if isYAML(found.path) {
		err = c.checkYAML(ctx)
	} else {
		err = c.checkPage(ctx)
	}
	c.finish()
	return file, err
}

func (c *checker) checkYAML(ctx context.Context) error {
	if note, refused := refuseYAML(c.file.Source); refused {
		c.note(note)
		return nil
	}
	defaults, err := c.configured(ctx)
	if err != nil {
		return err
	}
	text := page.WholeFile(c.file.Source)
	held, err := c.withFilePatches(c.readWhole(text))
	if err != nil {
		return err
	}
	whole := c.addBlock(nil, text, held)
	if whole.arguments = &defaults; c.hasTooManyObjects() {
		return nil
	}
	return c.checkBlocks(ctx)
}

func refuseYAML(source []byte) (diag.Diagnostic, bool) {
	if len(source) > MaxYAMLBytes {
		return diag.Newf(diag.Limit, diag.Span{}, "the file is larger than %d MB", MaxYAMLBytes>>20).
			WithHelp("split it, or list it under `exclude` in docproof.yaml"), true
	}
	return page.NotUTF8(source)
}

func (c *checker) checkPage(ctx context.Context) error {
	if !page.MayHoldExamples(c.file.Source) {
		if note, refused := page.Refuse(c.file.Source); refused {
			c.note(note)
		}
		return nil
	}
	c.page = c.Cache.parse(c.file.Source)
	c.notes = slices.Clone(c.page.Diagnostics)
	c.listedPatches = sync.OnceValue(func() map[string]bool { return patchNames(c.file.Source) })
	for _, fence := range c.page.Fences {
		c.readFence(fence)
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
	directives, err := c.readDirectives(ctx, defaults)
	if err != nil {
		return err
	}
	for _, d := range directives {
		if err := c.checkClaim(ctx, d); err != nil {
			return err
		}
	}
	if err := c.checkBlocks(ctx); err != nil {
		return err
	}
	for _, d := range directives {
		c.checkWarned(d)
	}
	return nil
}

func (c *checker) note(note diag.Diagnostic) { c.notes = append(c.notes, note) }

func (c *checker) leaveUnchecked(at diag.Span, reason string, skipped bool) {
	c.file.Unchecked = append(c.file.Unchecked, Unchecked{File: c.file.Path, Line: c.lines.Number(at.Start), Reason: reason, Skipped: skipped})
}

func (c *checker) record(at diag.Span, proof claim.Proof) {
	if c.Keep >= KeepProofs {
		proof.Line = c.lines.Number(at.Start)
		c.file.Proofs = append(c.file.Proofs, proof)
	}
}

// lab runs examples with some arguments' settings, and with the CRDs that count at an offset.
func (c *checker) lab(arguments example.Arguments, offset int, used []*example.Source) example.Lab {
	return example.Lab{Engine: c.engine, Settings: arguments.Settings, CRD: func(ref engine.Ref) (engine.Object, bool) {
		return c.findCRD(ref, offset, used)
	}}
}

func (c *checker) finish() {
	file := c.file
	file.place(c.scope, c.Strict, c.lines, c.notes)
	slices.Sort(file.Reads)
	file.Reads = slices.Compact(file.Reads)
	slices.SortStableFunc(file.Unchecked, func(a, b Unchecked) int { return cmp.Compare(a.Line, b.Line) })
	file.Unchecked = slices.Compact(file.Unchecked)
	if c.Keep < KeepProofs {
		if !slices.ContainsFunc(file.Findings, func(found diag.Finding) bool { return found.Fix != nil }) {
			file.Source = nil
		}
		return
	}
	slices.SortStableFunc(file.Proofs, func(a, b claim.Proof) int { return cmp.Compare(a.Line, b.Line) })
	for _, b := range c.blocks {
		if b.fence != nil {
			file.Blocks = append(file.Blocks, c.outcomeOf(b))
		}
	}
	if c.page != nil {
		for _, directive := range c.page.Directives {
			file.Directives = append(file.Directives, directive.Span)
		}
	}
}
