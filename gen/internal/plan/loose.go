package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// This file plans manifests that come with no page, as those of `docproof explain` do.

// Loose returns a page for each of some files. A diagnostic that is reported to one can be about any of them.
func Loose(files []*File) (pages []*Page) {
	shared := &texts{}
	for _, file := range files {
		p := file.newPage()
		p.texts, p.IsYAML = shared, true
		pages = append(pages, p)
	}
	return pages
}

// ReadLoose gives the page one block: whole manifests, or else those that the text holds among other things.
// It has none if it cannot be read.
func (p *Page) ReadLoose(ctx context.Context) error {
	if diagnostic, unreadable := project.Unreadable(p.Source); unreadable {
		p.Report(diagnostic)
		return nil
	}
	text := page.WholeFile(p.Source)
	held, searched, err := p.findManifests(ctx, text)
	if err != nil {
		return err
	}
	b := p.addBlock(nil, text, held)
	p.ReportIn(b.In, b.Diagnostics...)
	if b.Braces != (diag.Span{}) {
		p.Report(bracesWarning(text.Span(b.Braces)).WithHelp("put the value in quotes or, if this is a template, render it first"))
	}
	for _, fragment := range b.Fragments {
		found := diag.Newf(diag.Syntax, fragment.Span, "this cannot be applied: %s", fragment.Reason)
		found.Uncertain = searched
		p.ReportIn(b.In, found)
	}
	p.loose = &LooseFile{Path: p.Path, Source: p.Source, Lines: p.lines, Block: b}
	if searched || len(b.Sources) == 0 {
		p.loose.readOutline()
	}
	for _, source := range b.Sources {
		if searched {
			source.MayBeExcerpt, source.Found = true, fmt.Sprintf("%s:%d", p.Path, p.lines.Number(p.loose.Offset(source)))
		}
	}
	// What `kubectl get` printed is the usual start of a bug report.
	for _, source := range b.Sources {
		source.Document = source.AsInput()
	}
	return nil
}

// findManifests reports whether it had to search the text, as for a bug report or a bare piece of a policy.
func (p *Page) findManifests(ctx context.Context, text page.Text) (_ *Content, searched bool, _ error) {
	whole := p.readWhole(p.Absolute, text)
	if whole.IsPlain() {
		return whole, false, nil
	}
	if _, err := p.configured(ctx); err != nil { // it also picks the engine
		return nil, false, err
	}
	found, hasProse := manifest.ReadReport(text.String)
	placed, err := p.Runner(args.Values{}, 0, nil).PlaceFragments(ctx, found, nil)
	if err != nil {
		return nil, false, err
	}
	hasPolicy := slices.ContainsFunc(placed.Documents, (*manifest.Document).IsPropagationPolicy)
	placed = placed.Adopt(func(part *manifest.Document) bool { return !hasPolicy && isRunnablePolicy(part) })
	if !hasProse && len(placed.Documents) == len(found.Documents) {
		return whole, false, nil
	}
	for _, part := range placed.Parts {
		placed.Fragments = append(placed.Fragments, manifest.Fragment{Span: part.Span(), Reason: reason.Fragment.With("it is only " + part.TakenFor)})
	}
	placed.Parts = nil
	return &Content{Block: placed}, true, nil
}

// HasErrors reports whether a finding that is an error by default has been reported to any of some pages.
func HasErrors(pages []*Page) bool {
	return slices.ContainsFunc(pages, func(p *Page) bool { return slices.ContainsFunc(p.Diagnostics, p.IsError) })
}

// ClaimOver makes one example of loose pages, as a claim of the first. A step applies a page by its path, which keeps
// that page out of the start. There is no claim if a page has errors.
func ClaimOver(ctx context.Context, pages []*Page, verb *Verb, given *yaml.Node) (*Claim, error) {
	first := pages[0]
	cl := &Claim{Directive: &page.Directive{Section: &page.Section{}}, Verb: verb, Implied: true}
	configured, err := first.configured(ctx)
	if err == nil {
		cl.Args, err = args.Values{Settings: configured.Settings}.WithNode(given, verb.Args)
	}
	if err == nil {
		err = first.checkSettings(ctx, cl.Args)
	}
	if err != nil || HasErrors(pages) {
		return nil, err
	}
	byName := map[string][]*scenario.Source{}
	for _, p := range pages {
		byName[p.Path] = p.Blocks[0].Sources
		cl.FromFiles = append(cl.FromFiles, p.Blocks[0].Sources...)
	}
	stepped := map[string]bool{}
	for _, step := range cl.Args.Steps {
		var applied []*scenario.Source
		for _, name := range step.Apply {
			if len(byName[name]) == 0 {
				return nil, fmt.Errorf("a step applies %s, which must be one of the files to explain: %v", name, slices.Sorted(maps.Keys(byName)))
			}
			stepped[name] = true
			applied = append(applied, byName[name]...)
		}
		cl.Applied = append(cl.Applied, applied)
	}
	for _, p := range pages {
		if !stepped[p.Path] {
			cl.Start = append(cl.Start, p.Blocks[0].Sources...)
			cl.Loose = append(cl.Loose, p.loose)
		}
	}
	if len(cl.FromFiles) == 0 && !slices.ContainsFunc(cl.Loose, func(file *LooseFile) bool { return len(file.Commands) > 0 }) {
		return nil, errors.New("found no manifest: each needs an apiVersion and a kind")
	}
	return cl, nil
}
