package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// inputs are the manifests of one claim's example.
type inputs struct {
	scenario.Sources
	// blocks are those of the page that take part, and fromFiles the objects that files bring.
	blocks    []*block
	fromFiles []*scenario.Source
}

// inputsOf gathers what `use` names, the blocks above a claim in its section, and what its steps apply.
// Stepped lists the blocks that any step in the section applies.
func (c *checker) inputsOf(cl *claim, stepped []string) (in inputs, err error) {
	if in.Start, err = c.fetchAll(&in, cl.Span, cl.args.Use, false); err != nil {
		return inputs{}, err
	}
	for _, b := range c.blocks {
		if b.fence.Section != cl.Section || b.fence.Span.Start > cl.Span.Start || b.owner != nil || slices.Contains(stepped, b.fence.ID) {
			continue
		}
		if err := b.checkUsable(); err != nil {
			return inputs{}, err
		}
		in.Start, in.blocks = append(in.Start, b.sources...), append(in.blocks, b)
	}
	for _, step := range cl.args.Steps {
		applied, err := c.fetchAll(&in, cl.Span, step.Apply, true)
		if err != nil {
			return inputs{}, err
		}
		in.Applied = append(in.Applied, applied)
	}
	c.adoptPolicyParts(cl, &in)
	return in, nil
}

func (c *checker) fetchAll(in *inputs, at diag.Span, names []string, byStep bool) (all []*scenario.Source, err error) {
	for _, name := range names {
		sources, err := c.fetch(in, at, name, byStep)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}

// usedFleet returns the clusters that `use` gives a policy with no table. A default may name a block that
// only other pages have, so only a file that is missing is a fault.
func (c *checker) usedFleet(b *block, covered coverage) (fleet []*manifest.Document, err error) {
	if b.fence == nil || covered.ByTable || !slices.ContainsFunc(b.Documents, (*manifest.Document).IsPropagationPolicy) {
		return nil, nil
	}
	for _, name := range b.args.Use {
		if slices.Contains(c.unusable, name) {
			return nil, nil
		}
		sources, err := c.fetch(&inputs{}, b.fence.Opening, name, false)
		if err != nil && (project.IsYAML(name) || !diag.IsInputError(err)) {
			return nil, c.fail(err, b.fence.Opening)
		}
		for _, source := range sources {
			if source.IsCluster() {
				fleet = append(fleet, source.Document)
			}
		}
	}
	return fleet, nil
}

// checkUsable stops at a block of which a part could not be read. That has its own finding.
func (b *block) checkUsable() error {
	if len(b.Diagnostics) > 0 || b.fence.Unclosed {
		return diag.Uncheckedf("a block of the example cannot be read")
	}
	return nil
}

// fetch returns the objects of a block id or a file. Only a step may apply a counterexample.
func (c *checker) fetch(in *inputs, at diag.Span, name string, byStep bool) ([]*scenario.Source, error) {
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
	case len(named) == 0 && project.IsYAML(name):
		sources, err := c.useFile(name, at)
		if err != nil {
			c.unusable = append(c.unusable, name)
		}
		in.fromFiles = append(in.fromFiles, sources...)
		return sources, err
	case len(named) == 0 && len(ids) == 0:
		return nil, diag.Invalidf("no block has the id %q", name).WithHelp("name a block with ```yaml id=" + name + ", or give a path that ends in .yaml")
	case len(named) == 0:
		return nil, diag.Invalidf("no block has the id %q", name).WithHelp(spelling.Hint(name, ids))
	case len(named) > 1:
		return nil, diag.Invalidf("more than one block has the id %q", name)
	}
	b := named[0]
	if b.owner != nil && (b.owner.verb.Block != check.BlockIsCounterexample || !byStep) {
		return nil, diag.Invalidf("the block %q stands under `%s`, so it cannot be an input", name, b.owner.Verb)
	}
	if len(b.sources) == 0 && len(b.adoptPolicyParts()) == 0 && (b.owner != nil || b.checkUsable() == nil) {
		return nil, diag.Invalidf("the block %q holds no manifest", name).WithHelp("give it an apiVersion and a kind, or at= if it is a piece of a policy")
	}
	in.blocks = append(in.blocks, b)
	return b.sources, b.checkUsable()
}

// useFile reads a YAML file for a directive. Its errors are reported there, and its warnings are left to
// the file's own check.
func (c *checker) useFile(name string, at diag.Span) ([]*scenario.Source, error) {
	path, tried, err := c.files.Locate(c.file.Absolute, name)
	if c.file.Reads = append(c.file.Reads, tried...); err != nil {
		return nil, err
	}
	data, err := c.files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, held := page.Text{}, &manifest.Block{}
	if diagnostic, unreadable := project.Unreadable(data); unreadable {
		held.Diagnostics = []diag.Diagnostic{diagnostic}
	} else {
		text = page.WholeFile(data)
		held = c.Cache.read(text.String, manifest.File, "").Block
	}
	in := c.texts.add(func(found diag.Diagnostic) {
		if isError(found) {
			c.report(diag.Diagnostic{
				Rule: found.Rule, Span: at, Message: "in " + name + ": " + found.Message, Detail: found.About + found.Detail,
				Help: fmt.Sprintf("see %s:%d", c.Project.Display(path), diag.NewLines(data).Number(text.Offset(found.Span.Start))),
			})
		}
	})
	c.usedTexts[in] = text.String
	switch c.reportIn(in, held.Diagnostics...); {
	case len(held.Diagnostics) > 0:
		return nil, diag.Uncheckedf("%s cannot be read", name)
	case len(held.Documents) == 0:
		return nil, diag.Invalidf("%s holds no manifest", name)
	}
	sources := sourcesOf(held.Documents, in)
	hasMore := len(held.Parts)+len(held.Fragments) > 0 || strings.Contains(text.String, "#")
	if c.Keep >= KeepEvidence && !hasMore && len(check.UnshownAmong(sources, c.file.Source, nil)) == 0 {
		c.file.Public = append(c.file.Public, path)
	}
	return sources, nil
}
