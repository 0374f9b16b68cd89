package claim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (t *trial) manifest(ctx context.Context) error {
	fence := t.Directive.Fence
	var stated *manifest.Document
	if fence != nil {
		if !fence.IsYAML() && fence.Language != "" && fence.Language != "json" {
			return example.Lacks("`manifest` must stand before a YAML block, and this one is %s", fence.Language)
		}
		block := manifest.ReadSubset(fence.Text.String)
		for _, note := range block.Diagnostics {
			t.note(note.Moved(fence.Text.Span))
		}
		if len(block.Diagnostics) > 0 || fence.Unclosed {
			return errNoted
		}
		if len(block.Documents) > 0 && statesAValue(block.Documents[0].Tree) {
			stated = block.Documents[0]
		}
	}
	member, renditions, err := t.renditions(ctx)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(renditions, func(one rendition) bool { return one.tree == nil }); at >= 0 {
		note := diag.Newf(diag.Diverged, t.Directive.Span, "%s", renditions[at].absence)
		if slices.ContainsFunc(renditions, func(one rendition) bool { return one.tree != nil }) {
			note.Message += " in one outcome; it is a tie"
		}
		t.note(note)
		return nil
	}
	if stated == nil {
		t.fillManifest(renditions)
		return nil
	}
	var failed error
	jsontree.Walk(stated.Tree, func(path jsontree.Path, _ jsontree.Value) {
		if failed == nil && !stated.IsUnknown(path) {
			failed = checkKnown(member, path)
		}
	})
	if failed == nil {
		t.judgeManifest(stated, renditions)
	}
	return failed
}

// statesAValue reports whether a tree holds more than empty mappings, which any object has.
func statesAValue(tree jsontree.Value) bool {
	mapping, isMapping := tree.(jsontree.Map)
	return !isMapping || slices.ContainsFunc(slices.Collect(maps.Values(mapping)), statesAValue)
}

// fillManifest offers the whole object, as far as it is the same in all outcomes, for a block that states nothing.
func (t *trial) fillManifest(renditions []rendition) {
	text := writeYAML(agreed(renditions), nil)
	t.Actual = oneCell(text)
	note := diag.Newf(diag.Directive, t.Directive.Span, "`manifest` is not followed by a YAML block")
	if fence := t.Directive.Fence; fence == nil {
		note.Fix = resultFix(t.Page.InsertAfter(t.Directive, "```yaml\n"+text+"```"))
	} else {
		note.Message, note.Fix = "the block is empty, so it claims nothing", resultFix(t.rewriteBlock(agreed(renditions), nil))
	}
	t.note(note)
}

func (t *trial) rewriteBlock(tree jsontree.Value, stated *manifest.Document) diag.Edit {
	fence := t.Directive.Fence
	node := yamlNode(nil, tree, stated)
	if before, err := manifest.ParseNode(fence.Text.String); err == nil && before != nil {
		keepComments(before, node)
	}
	text := encodeYAML(node)
	if fence.Language == "json" {
		text = writeJSON(tree)
	}
	return t.Page.ReplaceContent(fence, text)
}

func (t *trial) judgeManifest(stated *manifest.Document, renditions []rendition) {
	var mismatches []mismatch
	for _, one := range renditions {
		for _, found := range compare(stated, nil, stated.Tree, one.tree) {
			if !slices.ContainsFunc(mismatches, func(other mismatch) bool { return slices.Equal(other.path, found.path) }) {
				mismatches = append(mismatches, found)
			}
		}
	}
	truth := project(stated, nil, stated.Tree, renditions[0].tree)
	if !statesAValue(truth) {
		truth = agreed(renditions)
	}
	t.Actual = oneCell(writeYAML(truth, stated))

	var fix *diag.Fix
	if !slices.ContainsFunc(renditions, func(one rendition) bool { return len(compare(stated, nil, truth, one.tree)) > 0 }) {
		fix = t.mendManifest(stated, mismatches, truth)
	}
	for _, found := range mismatches {
		note := diag.Diagnostic{
			Rule: diag.Diverged, Span: t.Directive.Fence.Text.Span(stated.Locate(found.path)),
			Message: found.describe(), Stated: valueCell(found.stated).text, Actual: valueCell(found.actual).text,
			Help: absenceHelp(renditions[0].tree, found.path), Fix: fix,
		}
		if fix == nil {
			note.Message += " in one outcome; it is a tie"
			note.Help = "leave the field out, or state its values with a `value` directive"
		}
		t.note(note)
	}
}

// mendManifest changes wrong scalars where they stand, which keeps comments. Anything more rewrites the block.
func (t *trial) mendManifest(stated *manifest.Document, mismatches []mismatch, truth jsontree.Value) *diag.Fix {
	fence := t.Directive.Fence
	var edits []diag.Edit
	for _, found := range mismatches {
		span, written := stated.Scalar(found.path)
		if !written || !isScalar(found.actual) || strings.ContainsAny(fence.Text.String, "&*") {
			return resultFix(t.rewriteBlock(truth, stated))
		}
		edits = append(edits, diag.Edit{Span: fence.Text.Span(span), Text: writeScalar(found.actual, fence.Text.String[span.Start] == '"' || fence.Language == "json")})
	}
	return resultFix(edits...)
}

func isScalar(value jsontree.Value) bool {
	switch value.(type) {
	case nil, jsontree.Map, jsontree.List:
		return false
	}
	return true
}

type mismatch struct {
	path           jsontree.Path
	stated, actual jsontree.Value
}

func (m mismatch) describe() string {
	stated, statedList := m.stated.(jsontree.List)
	actual, actualList := m.actual.(jsontree.List)
	switch {
	case m.actual == nil:
		return fmt.Sprintf("the object has no %s", m.path)
	case statedList && actualList:
		return fmt.Sprintf("%s has %d items, not %d; lists are compared whole", m.path, len(actual), len(stated))
	}
	return fmt.Sprintf("%s is %s, not %s", m.path, jsontree.Encode(m.actual), jsontree.Encode(m.stated))
}

// compare lists where stated is not a subset of actual. Lists must have the same items in the same order.
func compare(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) []mismatch {
	var found []mismatch
	statedMap, isMap := stated.(jsontree.Map)
	actualMap, bothMaps := actual.(jsontree.Map)
	statedList, isList := stated.(jsontree.List)
	actualList, bothLists := actual.(jsontree.List)
	switch {
	case isMap && bothMaps:
		for _, key := range jsontree.Keys(statedMap) {
			found = append(found, compare(document, path.Child(key), statedMap[key], actualMap[key])...)
		}
	case isList && (bothLists || actual == nil) && len(statedList) == len(actualList):
		for i := range statedList {
			found = append(found, compare(document, path.Index(i), statedList[i], actualList[i])...)
		}
	case !sameScalar(document, path, stated, actual):
		found = append(found, mismatch{path, stated, actual})
	}
	return found
}

func sameScalar(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) bool {
	// The server stores every quantity as a string.
	isQuantity := slices.Contains(path, "limits") || slices.Contains(path, "requests")
	return jsontree.Equal(stated, actual) ||
		isScalar(actual) && (isQuantity && jsontree.Text(stated) == jsontree.Text(actual) || isGenerated(actual) && document.IsUnknown(path))
}

// project returns the part of actual that has the shape of stated.
func project(document *manifest.Document, path jsontree.Path, stated, actual jsontree.Value) jsontree.Value {
	if len(compare(document, path, stated, actual)) == 0 {
		return stated
	}
	statedMap, isMap := stated.(jsontree.Map)
	statedList, isList := stated.(jsontree.List)
	if actualMap, ok := actual.(jsontree.Map); ok && isMap {
		projected := jsontree.Map{}
		for key, child := range statedMap {
			if actualMap[key] != nil {
				projected[key] = project(document, path.Child(key), child, actualMap[key])
			}
		}
		return projected
	}
	if actualList, ok := actual.(jsontree.List); ok && isList && len(actualList) == len(statedList) {
		projected := jsontree.List{}
		for i, item := range statedList {
			projected = append(projected, project(document, path.Index(i), item, actualList[i]))
		}
		return projected
	}
	return actual
}
