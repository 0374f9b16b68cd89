package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// scope is the manifests of one directive's example.
type scope struct {
	start   []*example.Source
	applied [][]*example.Source
	// blocks are those of the page that take part, and fromFiles the objects that files bring.
	blocks    []*block
	fromFiles []*example.Source
}

func (c *checker) scopeOf(d directive) (*scope, error) {
	s := &scope{}
	for _, name := range d.arguments.Use {
		sources, err := c.fetch(s, d.Span, name, false)
		if err != nil {
			return nil, err
		}
		s.start = append(s.start, sources...)
	}
	for _, b := range c.blocks {
		if b.fence.Section != d.Section || b.fence.Span.Start > d.Span.Start || b.taken != "" || d.stepped[b.fence.ID] {
			continue
		}
		if err := b.checkUsable(); err != nil {
			return nil, err
		}
		s.start, s.blocks = append(s.start, b.sources...), append(s.blocks, b)
	}
	for _, step := range d.arguments.Steps {
		var applied []*example.Source
		for _, name := range step.Apply {
			sources, err := c.fetch(s, d.Span, name, true)
			if err != nil {
				return nil, err
			}
			applied = append(applied, sources...)
		}
		s.applied = append(s.applied, applied)
	}
	return s, nil
}

// usedFleet returns the clusters that `use` gives a policy with no table. A default may name a block that
// only other pages have, so only a file that is missing is a fault.
func (c *checker) usedFleet(b *block) ([]*example.Source, error) {
	if b.fence == nil || b.covered.tabled != nil || !slices.ContainsFunc(b.sources, func(s *example.Source) bool { return s.IsPropagationPolicy() }) {
		return nil, nil
	}
	var fleet []*example.Source
	for _, name := range b.arguments.Use {
		if slices.Contains(c.unusable, name) {
			return nil, nil
		}
		sources, err := c.fetch(&scope{}, b.fence.Opening, name, false)
		if _, stopped := errors.AsType[*example.Obstacle](err); err != nil && (isYAML(name) || !stopped) {
			return nil, c.noteObstacle(err, b.fence.Opening)
		}
		fleet = append(fleet, slices.DeleteFunc(slices.Clone(sources), func(s *example.Source) bool { return !s.IsCluster() })...)
	}
	return fleet, nil
}

// checkUsable refuses a block of which a part could not be read. That has its own finding.
func (b *block) checkUsable() error {
	if len(b.Diagnostics) > 0 || b.fence.Unclosed {
		return example.Undecided("a block of the example cannot be read")
	}
	return nil
}

// fetch returns the objects of a block id or a file. Only a step may apply a block that is `rejected`.
func (c *checker) fetch(s *scope, at diag.Span, name string, byStep bool) ([]*example.Source, error) {
	var (
		named []*block
		ids   []string
	)
	for _, b := range c.blocks {
		if b.fence.ID == name && name != "" {
			named = append(named, b)
		} else if b.fence.ID != "" {
			ids = append(ids, b.fence.ID)
		}
	}
	switch {
	case len(named) == 0 && isYAML(name):
		sources, err := c.useFile(name, at)
		if err != nil {
			c.unusable = append(c.unusable, name)
		}
		s.fromFiles = append(s.fromFiles, sources...)
		return sources, err
	case len(named) == 0 && len(ids) == 0:
		return nil, example.Lacks("no block has the id %q", name).WithHelp("name a block with ```yaml id=" + name + ", or give a path that ends in .yaml")
	case len(named) == 0:
		return nil, example.Lacks("no block has the id %q", name).WithHelp(spelling.Hint(name, ids))
	case len(named) > 1:
		return nil, example.Lacks("more than one block has the id %q", name)
	}
	b := named[0]
	if b.taken != "" && (b.taken != page.Rejected || !byStep) {
		return nil, example.Lacks("the block %q stands under `%s`, so it cannot be an input", name, b.taken)
	}
	if len(b.sources) == 0 && (b.taken != "" || b.checkUsable() == nil) {
		return nil, example.Lacks("the block %q holds no manifest", name).WithHelp("give it an apiVersion and a kind, or at= if it is a piece of a policy")
	}
	s.blocks = append(s.blocks, b)
	return b.sources, b.checkUsable()
}

// useFile reads a YAML file for a directive. Its errors are reported there, and its warnings are left to
// the file's own check.
func (c *checker) useFile(name string, at diag.Span) ([]*example.Source, error) {
	path, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	data, err := c.read(path)
	if err != nil {
		return nil, err
	}
	lines := diag.NewLines(data)
	report := func(note diag.Diagnostic) {
		if note.IsError() {
			c.note(diag.Newf(note.Rule, at, "in %s: %s", name, note.Message).
				WithHelp(fmt.Sprintf("see %s:%d", c.Project.Display(path), lines.Number(note.Span.Start))))
		}
	}
	if note, refused := refuseYAML(data); refused {
		report(note)
		return nil, example.Undecided("%s cannot be read", name)
	}
	text := page.WholeFile(data)
	held := c.Cache.read(text.String, manifest.File, "")
	reportInText := func(note diag.Diagnostic) { report(note.Moved(text.Span)) }
	for _, note := range held.Diagnostics {
		reportInText(note)
	}
	var sources []*example.Source
	for _, document := range held.Documents {
		sources = append(sources, &example.Source{Document: document, Report: reportInText})
	}
	switch {
	case len(held.Diagnostics) > 0:
		return nil, example.Undecided("%s cannot be read", name)
	case len(sources) == 0:
		return nil, example.Lacks("%s holds no manifest", name)
	}
	return sources, nil
}

// locate looks for a file beside the page and then from the project's root, and never outside the project.
func (c *checker) locate(name string) (string, error) {
	root, err := filepath.EvalSymlinks(c.Project.Root)
	if err != nil {
		return "", err
	}
	outside := example.Lacks("%s is outside the project", name)
	if filepath.IsAbs(name) || name[0] == '/' {
		return "", outside.WithHelp("give a path relative to the page or to the project's root")
	}
	var failure error = outside
	for _, folder := range []string{filepath.Dir(c.source.path), c.Project.Root} {
		path := filepath.Join(folder, filepath.FromSlash(name))
		realFolder, _ := filepath.EvalSymlinks(folder)
		inside := func(path string) bool { return within(c.source.boundary, path) || within(root, path) }
		if !inside(filepath.Join(realFolder, filepath.FromSlash(name))) {
			continue
		}
		c.file.Reads = append(c.file.Reads, path)
		if _, overlaid := c.Overlay[path]; overlaid {
			return path, nil
		}
		target, err := filepath.EvalSymlinks(path)
		if errors.Is(err, fs.ErrPermission) {
			return "", err
		}
		if err == nil && !inside(target) {
			return "", outside
		}
		if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
			c.file.Reads = slices.Compact(append(c.file.Reads, target))
			return path, nil
		}
		failure = example.Lacks("there is no file %s, beside the page or from the project's root", name)
	}
	return "", failure
}
