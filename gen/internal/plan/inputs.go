package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Inputs are the manifests of one claim's example.
type Inputs struct {
	scenario.Sources
	// Blocks are those of the page that take part, and FromFiles the objects that files bring.
	Blocks    []*Block
	FromFiles []*scenario.Source
}

// inputsOf gathers what `use` names, the blocks above a claim in its section, and what its steps apply.
// Stepped lists the blocks that any step in the section applies.
func (p *Page) inputsOf(cl *Claim, stepped []string) (in Inputs, err error) {
	if in.Start, err = p.fetchAll(&in, cl.Span, cl.Args.Use, false); err != nil {
		return Inputs{}, err
	}
	for _, b := range p.Blocks {
		if b.Fence.Section != cl.Section || b.Fence.Span.Start > cl.Span.Start || b.Owner != nil || slices.Contains(stepped, b.Fence.ID) {
			continue
		}
		if err := b.CheckUsable(); err != nil {
			return Inputs{}, err
		}
		in.Start, in.Blocks = append(in.Start, b.Sources...), append(in.Blocks, b)
	}
	for _, step := range cl.Args.Steps {
		applied, err := p.fetchAll(&in, cl.Span, step.Apply, true)
		if err != nil {
			return Inputs{}, err
		}
		in.Applied = append(in.Applied, applied)
	}
	p.adoptPolicyParts(cl, &in)
	return in, nil
}

func (p *Page) fetchAll(in *Inputs, at diag.Span, names []string, byStep bool) (all []*scenario.Source, err error) {
	for _, name := range names {
		sources, err := p.fetch(in, at, name, byStep)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}

// UsedFleet returns the clusters that `use` gives a policy with no table. A default may name a block that
// only other pages have, so only a file that is missing is a fault.
func (p *Page) UsedFleet(b *Block) (fleet []*manifest.Document, err error) {
	if b.Fence == nil || !slices.ContainsFunc(b.Documents, (*manifest.Document).IsPropagationPolicy) {
		return nil, nil
	}
	for _, name := range b.Args.Use {
		if slices.Contains(p.unusable, name) {
			return nil, nil
		}
		sources, err := p.fetch(&Inputs{}, b.Fence.Opening, name, false)
		if err != nil && (project.IsYAML(name) || !diag.IsInputError(err)) {
			return nil, p.fail(err, b.Fence.Opening)
		}
		for _, source := range sources {
			if source.IsCluster() {
				fleet = append(fleet, source.Document)
			}
		}
	}
	return fleet, nil
}

// CheckUsable stops at a block of which a part could not be read. That has its own finding.
func (b *Block) CheckUsable() error {
	if len(b.Diagnostics) > 0 || b.Fence.Unclosed {
		return diag.Unchecked(reason.FaultyExample.With("a block of the example cannot be read"))
	}
	return nil
}

// fetch returns the objects of a block id or a file. Only a step may apply a counterexample.
func (p *Page) fetch(in *Inputs, at diag.Span, name string, byStep bool) ([]*scenario.Source, error) {
	var (
		named []*Block
		ids   []string
	)
	for _, b := range p.Blocks {
		if b.Fence.ID == name && name != "" {
			named = append(named, b)
		} else if b.Fence.ID != "" {
			ids = append(ids, b.Fence.ID)
		}
	}
	switch {
	case len(named) == 0 && project.IsYAML(name):
		sources, err := p.useFile(name, at)
		if err != nil {
			p.unusable = append(p.unusable, name)
		}
		in.FromFiles = append(in.FromFiles, sources...)
		return sources, err
	case len(named) == 0 && len(ids) == 0:
		return nil, diag.Invalidf("no block has the id %q", name).WithHelp("name a block with ```yaml id=" + name + ", or give a path that ends in .yaml")
	case len(named) == 0:
		return nil, diag.Invalidf("no block has the id %q", name).WithHelp(spelling.Hint(name, ids))
	case len(named) > 1:
		return nil, diag.Invalidf("more than one block has the id %q", name)
	}
	b := named[0]
	if b.Owner != nil && (b.Owner.Verb.Block != BlockIsCounterexample || !byStep) {
		return nil, diag.Invalidf("the block %q stands under `%s`, so it cannot be an input", name, b.Owner.Verb.Name)
	}
	if len(b.Sources) == 0 && len(b.adoptPolicyParts()) == 0 && (b.Owner != nil || b.CheckUsable() == nil) {
		return nil, diag.Invalidf("the block %q holds no manifest", name).WithHelp("give it an apiVersion and a kind, or at= if it is a piece of a policy")
	}
	in.Blocks = append(in.Blocks, b)
	return b.Sources, b.CheckUsable()
}

// useFile reads a YAML file for a directive. Its errors are reported there, and its warnings are left to
// the file's own check.
func (p *Page) useFile(name string, at diag.Span) ([]*scenario.Source, error) {
	path, tried, err := p.Files.Locate(p.Absolute, name)
	if p.Reads = append(p.Reads, tried...); err != nil {
		return nil, err
	}
	data, err := p.Files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, held := page.Text{}, &manifest.Block{}
	if diagnostic, unreadable := project.Unreadable(data); unreadable {
		held.Diagnostics = []diag.Diagnostic{diagnostic}
	} else {
		text = page.WholeFile(data)
		held = p.Read(text.String, manifest.File, "").Block
	}
	in := p.texts.add(func(found diag.Diagnostic) {
		if p.IsError(found) {
			p.Report(diag.Diagnostic{
				Rule: found.Rule, Span: at, Message: "in " + name + ": " + found.Message, Detail: found.About + found.Detail,
				Help: fmt.Sprintf("see %s:%d", p.Project.Display(path), diag.NewLines(data).Number(text.Offset(found.Span.Start))),
			})
		}
	})
	p.usedTexts[in] = text.String
	switch p.ReportIn(in, held.Diagnostics...); {
	case len(held.Diagnostics) > 0:
		return nil, diag.Unchecked(reason.FaultyExample.With(name + " cannot be read"))
	case len(held.Documents) == 0:
		return nil, diag.Invalidf("%s holds no manifest", name)
	}
	sources := SourcesOf(held.Documents, in)
	hasMore := len(held.Parts)+len(held.Fragments) > 0 || strings.Contains(text.String, "#")
	if p.ForSite && !hasMore && len(scenario.UnshownAmong(sources, p.Source, nil)) == 0 {
		p.Public = append(p.Public, path)
	}
	return sources, nil
}

// All returns the objects of the start, and then those that the steps apply.
func (in Inputs) All() []*scenario.Source {
	return slices.Concat(in.Start, slices.Concat(in.Applied...))
}

// stepsOf returns a directive's own steps. Defaults have none in a timeline, where each would be taken many times.
func (p *Page) stepsOf(cl *Claim) (steps []engine.Step, err error) {
	if !cl.Args.Own(args.Steps) {
		return nil, nil
	}
	for _, step := range cl.Args.Steps {
		sources, err := p.fetchAll(&Inputs{}, cl.Span, step.Apply, true)
		if err != nil {
			return nil, err
		}
		change := step.Unresolved()
		for _, source := range sources {
			change.Apply = append(change.Apply, source.Object)
		}
		steps = append(steps, change)
	}
	return steps, nil
}
