package verbs

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var manifestVerb = &check.Verb{
	Name: "manifest", Title: "What becomes of %s", Anchor: check.BeforeBlock, Block: check.BlockIsText,
	Args:  args.InputsAnd(args.Replicas, args.Steps, args.Cluster),
	Reads: karmadaReads,
	Run:   run((*claim).manifest),
}

func (c *claim) manifest() error {
	fence := c.Directive.Fence
	var stated *manifest.Document
	if fence != nil {
		if !fence.IsYAML() && fence.Language != "" && fence.Language != "json" {
			return diag.Invalidf("`manifest` must stand before a YAML block, and this one is %s", fence.Language)
		}
		block := manifest.ReadSubset(fence.Text.String)
		for _, found := range block.Diagnostics {
			c.Report(found.Moved(fence.Text.Span))
		}
		if len(block.Diagnostics) > 0 || fence.Unclosed {
			return diag.ErrReported
		}
		if len(block.Documents) > 0 && statesAValue(block.Documents[0].Tree) {
			stated = block.Documents[0]
		}
	}
	object, renderedObjects, err := c.renderedObjects()
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(renderedObjects, func(one renderedObject) bool { return one.tree == nil }); at >= 0 {
		found := diag.Newf(diag.Diverged, c.Directive.Span, "%s", renderedObjects[at].absence)
		if slices.ContainsFunc(renderedObjects, func(one renderedObject) bool { return one.tree != nil }) {
			found.Message += " in one outcome; it is a tie"
		}
		c.Report(found)
		return nil
	}
	if stated == nil {
		c.fillManifest(renderedObjects)
		return nil
	}
	var failed error
	jsontree.Walk(stated.Tree, func(path jsontree.Path, _ jsontree.Value) {
		if failed == nil && !stated.IsUnknown(path) {
			failed = object.CheckKnown(path)
		}
	})
	if failed == nil {
		c.compareManifest(stated, renderedObjects)
	}
	return failed
}

// statesAValue reports whether a tree holds more than empty mappings, which any object has.
func statesAValue(tree jsontree.Value) bool {
	mapping, isMapping := tree.(jsontree.Map)
	return !isMapping || slices.ContainsFunc(slices.Collect(maps.Values(mapping)), statesAValue)
}

// fillManifest offers the whole object, as far as it is the same in all outcomes, for a block that states nothing.
func (c *claim) fillManifest(renderedObjects []renderedObject) {
	text := writeYAML(agreed(renderedObjects), nil)
	c.Actual = oneCell(text)
	found := diag.Newf(diag.Directive, c.Directive.Span, "`manifest` is not followed by a YAML block")
	if fence := c.Directive.Fence; fence == nil {
		found.Fix = diag.ResultFix(c.Page.InsertAfter(c.Directive, "```yaml\n"+text+"```"))
	} else {
		found.Message, found.Fix = "the block is empty, so it claims nothing", diag.ResultFix(c.rewriteBlock(agreed(renderedObjects), nil))
	}
	c.Report(found)
}

func (c *claim) rewriteBlock(tree jsontree.Value, stated *manifest.Document) diag.Edit {
	fence := c.Directive.Fence
	node := yamlNode(nil, tree, stated)
	if before, err := manifest.ParseNode(fence.Text.String); err == nil && before != nil {
		keepComments(before, node)
	}
	text := encodeYAML(node)
	if fence.Language == "json" {
		text = writeJSON(tree)
	}
	return c.Page.ReplaceContent(fence, text)
}

func (c *claim) compareManifest(stated *manifest.Document, renderedObjects []renderedObject) {
	var mismatches []mismatch
	for _, one := range renderedObjects {
		for _, found := range compare(stated, nil, stated.Tree, one.tree) {
			if !slices.ContainsFunc(mismatches, func(other mismatch) bool { return slices.Equal(other.path, found.path) }) {
				mismatches = append(mismatches, found)
			}
		}
	}
	truth := shapedLike(stated, nil, stated.Tree, renderedObjects[0].tree)
	if !statesAValue(truth) {
		truth = agreed(renderedObjects)
	}
	c.Actual = oneCell(writeYAML(truth, stated))

	var fix *diag.Fix
	if !slices.ContainsFunc(renderedObjects, func(one renderedObject) bool { return len(compare(stated, nil, truth, one.tree)) > 0 }) {
		fix = c.fixManifest(stated, mismatches, truth)
	}
	for _, found := range mismatches {
		found := diag.Diagnostic{
			Rule: diag.Diverged, Span: c.Directive.Fence.Text.Span(stated.Locate(found.path)),
			Message: found.describe(), Stated: valueCell(found.stated).Text, Actual: valueCell(found.actual).Text,
			Help: absenceHelp(renderedObjects[0].tree, found.path), Fix: fix,
		}
		if fix == nil {
			found.Message += " in one outcome; it is a tie"
			found.Help = "leave the field out, or state its values with a `value` directive"
		}
		c.Report(found)
	}
}

// fixManifest changes wrong scalars where they stand, which keeps comments. Anything more rewrites the block.
func (c *claim) fixManifest(stated *manifest.Document, mismatches []mismatch, truth jsontree.Value) *diag.Fix {
	fence := c.Directive.Fence
	var edits []diag.Edit
	for _, found := range mismatches {
		span, written := stated.Scalar(found.path)
		if !written || !jsontree.IsScalar(found.actual) || strings.ContainsAny(fence.Text.String, "&*") {
			return diag.ResultFix(c.rewriteBlock(truth, stated))
		}
		edits = append(edits, diag.Edit{Span: fence.Text.Span(span), Text: writeScalar(found.actual, fence.Text.String[span.Start] == '"' || fence.Language == "json")})
	}
	return diag.ResultFix(edits...)
}
