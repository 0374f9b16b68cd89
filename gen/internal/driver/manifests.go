package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Source is manifests that come with no page.
type Source struct {
	// Name stands for the file in findings.
	Name string
	Data []byte
}

// Run puts one or more sources to a verb as one example. The result's Evidence is nil if a finding kept the example from
// running. A step applies a source by its name, which keeps that source out of the start.
func Run(ctx context.Context, options Options, verb *check.Verb, sources []Source, given *yaml.Node) (result check.Result, findings []diag.Finding, err error) {
	defer guard(sources[0].Name, &err)
	r, err := open(options)
	if err != nil {
		return result, nil, err
	}
	defer r.files.Close()
	if err := r.indexCRDs(nil); err != nil {
		return result, nil, err
	}
	var checkers []*checker
	shared := &texts{}
	for _, source := range sources {
		c := r.newChecker(&File{Path: source.Name, Absolute: r.Project.Absolute(source.Name), Source: source.Data}, shared)
		if checkers = append(checkers, c); err == nil {
			err = c.readManifests(ctx)
		}
	}
	if err == nil {
		result, err = runManifests(ctx, checkers, verb, given)
	}
	for _, c := range checkers {
		c.finish()
		findings = append(findings, c.file.Findings...)
	}
	return result, findings, withHelp(err)
}

// readManifests gives the checker one block: whole manifests, or else those that the text holds among other things.
func (c *checker) readManifests(ctx context.Context) error {
	if diagnostic, unreadable := project.Unreadable(c.file.Source); unreadable {
		c.report(diagnostic)
		return nil
	}
	text := page.WholeFile(c.file.Source)
	held, searched, err := c.findManifests(ctx, text)
	if err != nil {
		return err
	}
	b := c.addBlock(nil, text, held)
	c.reportIn(b.in, b.Diagnostics...)
	if b.Braces != (diag.Span{}) {
		c.report(bracesWarning(text.Span(b.Braces)).WithHelp("put the value in quotes or, if this is a template, render it first"))
	}
	for _, fragment := range b.Fragments {
		found := diag.Newf(diag.Syntax, fragment.Span, "this cannot be applied: %s", fragment.Reason)
		found.Uncertain = searched
		c.reportIn(b.in, found)
	}
	lines := diag.NewLines(c.file.Source)
	for _, source := range b.sources {
		if searched {
			source.MayBeExcerpt, source.Found = true, fmt.Sprintf("%s:%d", c.file.Path, lines.Number(b.inFile(source.Span()).Start))
		}
	}
	// What `kubectl get` printed is the usual start of a bug report.
	for _, source := range b.sources {
		source.Document = source.AsInput()
	}
	return runRules(&check.Pass{Context: ctx, Report: c.report, Sources: scenario.Sources{Start: b.sources}, Scenario: &scenario.Scenario{}})
}

// findManifests reports whether it had to search the text, as for a bug report or a bare piece of a policy.
func (c *checker) findManifests(ctx context.Context, text page.Text) (_ *content, searched bool, _ error) {
	whole := c.readWhole(c.file.Absolute, text)
	if whole.IsPlain() {
		return whole, false, nil
	}
	if _, err := c.configured(ctx); err != nil { // it also picks the engine
		return nil, false, err
	}
	found, hasProse := manifest.ReadReport(text.String)
	placed, err := c.runner(args.Values{}, 0, nil).PlaceFragments(ctx, found, nil)
	if err != nil {
		return nil, false, err
	}
	hasPolicy := slices.ContainsFunc(placed.Documents, (*manifest.Document).IsPropagationPolicy)
	placed = placed.Adopt(func(part *manifest.Document) bool { return !hasPolicy && isRunnablePolicy(part) })
	if !hasProse && len(placed.Documents) == len(found.Documents) {
		return whole, false, nil
	}
	for _, part := range placed.Parts {
		placed.Fragments = append(placed.Fragments, manifest.Fragment{Span: part.Span(), Reason: "it is only " + part.TakenFor})
	}
	placed.Parts = nil
	return &content{Block: placed}, true, nil
}

func runManifests(ctx context.Context, checkers []*checker, verb *check.Verb, given *yaml.Node) (check.Result, error) {
	first, cl := checkers[0], &claim{Directive: &page.Directive{}, verb: verb}
	hasErrors := func() bool {
		return slices.ContainsFunc(checkers, func(c *checker) bool { return slices.ContainsFunc(c.diagnostics, isError) })
	}
	configured, err := first.configured(ctx)
	if err == nil {
		cl.args, err = args.Values{Settings: configured.Settings}.WithNode(given, verb.Args)
	}
	if err = cmp.Or(err, first.checkSettings(ctx, cl.args)); err != nil || hasErrors() {
		return check.Result{}, err
	}
	byName, stepped := map[string][]*scenario.Source{}, map[string]bool{}
	for _, c := range checkers {
		byName[c.file.Path], cl.fromFiles = c.blocks[0].sources, append(cl.fromFiles, c.blocks[0].sources...)
	}
	for _, step := range cl.args.Steps {
		var applied []*scenario.Source
		for _, name := range step.Apply {
			if stepped[name] = true; len(byName[name]) == 0 {
				return check.Result{}, fmt.Errorf("a step applies %s, which must be one of the files to explain: %v", name, slices.Sorted(maps.Keys(byName)))
			}
			applied = append(applied, byName[name]...)
		}
		cl.Applied = append(cl.Applied, applied)
	}
	for _, c := range checkers {
		if !stepped[c.file.Path] {
			cl.Start = append(cl.Start, c.blocks[0].sources...)
		}
	}
	if len(cl.fromFiles) == 0 {
		return check.Result{}, errors.New("found no manifest: each needs an apiVersion and a kind")
	}
	v, err := first.judgeClaim(ctx, cl, false)
	if v.unchecked != nil && !hasErrors() {
		err = v.unchecked
	}
	return v.Result, err
}
