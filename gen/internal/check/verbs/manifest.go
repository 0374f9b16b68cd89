package verbs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var manifestVerb = &check.Verb{
	Verb: plan.Verb{
		Name: "manifest", Anchor: plan.BeforeBlock, Block: plan.BlockIsText,
		Args:  args.InputsAnd(args.Replicas, args.Steps, args.Cluster),
		Reads: karmadaReads,
	},
	Title: "What becomes of %s",
	Run:   run((*claim).manifest),
}

func (c *claim) manifest() error {
	stated, err := c.readSubset()
	if err != nil {
		return err
	}
	var fields []jsontree.Path
	if stated != nil {
		jsontree.Walk(stated.Tree, func(path jsontree.Path, value jsontree.Value) {
			if jsontree.IsLeaf(value) && !stated.IsUnknown(path) {
				fields = append(fields, path)
			}
		})
	}
	object, rendered, err := c.render(fields)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(rendered, func(one renderedObject) bool { return one.tree == nil }); at >= 0 {
		found := diag.Newf(diag.Diverged, c.Directive.Span, "%s", rendered[at].absence)
		if slices.ContainsFunc(rendered, func(one renderedObject) bool { return one.tree != nil }) {
			found.Message += " in one outcome; it is a tie"
		}
		c.Report(found)
		return nil
	}
	if stated == nil {
		c.fillManifest(rendered)
		return nil
	}
	var unknown error = diag.Unchecked(reason.OnlyFreeValues.With())
	if slices.ContainsFunc(fields, func(path jsontree.Path) bool { return jsontree.LookUp(rendered[0].tree, path) != engine.Masked }) || len(fields) == 0 {
		unknown = nil
	}
	for _, path := range fields {
		if err := object.CheckKnown(path); err != nil {
			return err
		}
		unknown = cmp.Or(unknown, rendered[0].checkKnown(path))
	}
	c.compareManifest(stated, rendered)
	return unknown
}

// readSubset returns what the directive's block states, or nil if there is no block or it states nothing.
func (c *claim) readSubset() (*manifest.Document, error) {
	fence := c.Directive.Fence
	if fence == nil {
		return nil, nil
	}
	if !fence.IsYAML() && fence.Language != "" && fence.Language != "json" {
		return nil, diag.Invalidf("`manifest` must stand before a YAML block, and this one is %s", fence.Language)
	}
	at, err := jsontree.ParsePath(fence.At)
	if fence.At != "" && (err != nil || len(at) >= manifest.MaxDepth) {
		return nil, diag.Invalidf("at=%s is not a field's path", fence.At)
	}
	block := manifest.ReadSubset(fence.Text.String, at)
	for _, found := range block.Diagnostics {
		c.Report(found.Moved(fence.Text.Span))
	}
	switch {
	case len(block.Diagnostics) > 0 || fence.Unclosed:
		return nil, diag.ErrReported
	case len(block.Documents) == 0 || !statesAValue(block.Documents[0].Tree):
		return nil, nil
	}
	return block.Documents[0], nil
}

// statesAValue reports whether a tree holds more than empty mappings, which any object has.
func statesAValue(tree jsontree.Value) bool {
	mapping, isMapping := tree.(jsontree.Map)
	return !isMapping || slices.ContainsFunc(slices.Collect(maps.Values(mapping)), statesAValue)
}

// fillManifest offers the whole object, as far as it is the same in all outcomes, for a block that states nothing.
func (c *claim) fillManifest(rendered []renderedObject) {
	fence, truth := c.Directive.Fence, jsontree.Value(agreed(rendered))
	found := diag.Newf(diag.Directive, c.Directive.Span, "`manifest` is not followed by a YAML block")
	if fence == nil {
		found.Fix = diag.ResultFix(c.Page.InsertAfter(c.Directive, "```yaml\n"+writeYAML(nil, truth, nil)+"```"))
	} else if at, _ := jsontree.ParsePath(fence.At); jsontree.LookUp(truth, at) == nil {
		found.Message = fmt.Sprintf("the block is empty, and the object has no %s", at)
	} else {
		truth = jsontree.LookUp(truth, at)
		found.Message = "the block is empty, so it claims nothing"
		found.Fix, found.Help = c.rewriteBlock(at, truth, nil, nil)
	}
	c.Report(found)
}

func (c *claim) compareManifest(stated *manifest.Document, rendered []renderedObject) {
	at := stated.PiecePath()
	shown, _ := jsontree.Get(stated.Tree, at...)
	matcher := match.Matcher{IsPlaceholder: stated.IsUnknown}
	differences := func(value jsontree.Value) (all []match.Mismatch) {
		for _, one := range rendered {
			for _, found := range matcher.Compare(at, value, jsontree.LookUp(one.tree, at)).Mismatches {
				if one.checkKnown(found.Path) == nil && !slices.ContainsFunc(all, func(other match.Mismatch) bool { return slices.Equal(other.Path, found.Path) }) {
					all = append(all, found)
				}
			}
		}
		return all
	}
	mismatches, truth := differences(shown), matcher.ShapedLike(at, shown, jsontree.LookUp(rendered[0].tree, at))
	if len(mismatches) == 0 {
		c.Actual = oneCell(writeYAML(at, truth, stated))
		return
	}
	fix, help := c.fixManifest(stated, mismatches, truth)
	isTie := len(differences(truth)) > 0
	if isTie {
		fix, help = nil, "leave the field out, or state its values with a `value` directive"
	}
	if place := placeOf(stated, rendered[0].tree); len(at) == 0 && place != nil {
		fix, help = nil, fmt.Sprintf("if the block shows only a part of the object, write at=%s after the fence's language", place)
	}
	var findings []diag.Diagnostic
	for _, wrong := range mismatches {
		found := diag.Diagnostic{
			Rule: diag.Diverged, Span: c.Directive.Fence.Text.Span(stated.Locate(wrong.Path)),
			Message: wrong.String(), Stated: valueCell(wrong.Stated).Text, Actual: valueCell(wrong.Actual).Text,
			Help: joinHelp(absenceHelp(rendered[0].tree, wrong.Path), help), Fix: fix,
		}
		if isTie {
			found.Message += " in one outcome; it is a tie"
		}
		findings = append(findings, found)
	}
	block := pasted.Shown{Page: string(c.Page.Source), Text: writeYAML(nil, stated.Tree, nil), Command: engine.Command{}.WithFlag("output", "yaml")}
	actual, findings := block.Trim(writeYAML(nil, rendered[0].tree, nil), findings)
	c.Actual = oneCell(actual)
	for _, found := range findings {
		c.Report(found)
	}
}

// placeOf finds a mapping below an object's top that has all the keys of a block which fits nowhere at the top.
func placeOf(stated *manifest.Document, actual jsontree.Map) (place jsontree.Path) {
	keys := stated.Keys(nil)
	lacksSome := func(value jsontree.Value) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return jsontree.LookUp(value, jsontree.Path{key}) == nil })
	}
	if lacksSome(actual) {
		jsontree.Walk(actual, func(path jsontree.Path, value jsontree.Value) {
			if place == nil && !lacksSome(value) {
				place = path
			}
		})
	}
	return place
}
