package verbs

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fixManifest changes wrong scalars where they stand. Anything more rewrites the block. With no fix, it says why.
func (c *claim) fixManifest(stated *manifest.Document, mismatches []mismatch, truth jsontree.Value) (fix *diag.Fix, help string) {
	fence := c.Directive.Fence
	var edits []diag.Edit
	for _, found := range mismatches {
		span, written := stated.Scalar(found.path)
		if !written || !jsontree.IsScalar(found.actual) || usesAnchors.MatchString(fence.Text.String) {
			return c.rewriteBlock(stated.PiecePath(), truth, stated, mismatches)
		}
		edits = append(edits, diag.Edit{Span: fence.Text.Span(span), Text: writeScalar(found.actual, fence.Text.String[span.Start] == '"' || fence.Language == "json")})
	}
	return diag.ResultFix(edits...), ""
}

var (
	usesAnchors = regexp.MustCompile(`[:\-,\[{]\s*[&*]\w`)
	word        = regexp.MustCompile(`[\pL\pN]+|\.\.\.|…`)
)

// rewriteBlock writes a block anew, unless that would drop a word that is no wrong value.
func (c *claim) rewriteBlock(at jsontree.Path, truth jsontree.Value, stated *manifest.Document, mismatches []mismatch) (fix *diag.Fix, help string) {
	fence := c.Directive.Fence
	command, before := manifest.CutCommand(fence.Text.String)
	node := yamlNode(at, truth, stated)
	if written, err := manifest.ParseNode(before); err == nil && written != nil {
		keepComments(written, node)
	} else if stated == nil && strings.TrimSpace(before) != "" {
		command += before // only comments
	}
	after := command + encodeYAML(node)
	if fence.Language == "json" {
		after = command + writeJSON(truth)
	}
	kept := map[string]int{}
	count := func(text string) {
		for _, one := range word.FindAllString(text, -1) {
			kept[one]++
		}
	}
	count(after)
	for _, found := range mismatches {
		if jsontree.IsScalar(found.stated) && found.actual != nil {
			count(jsontree.Text(found.stated))
		}
	}
	for _, one := range word.FindAllString(fence.Text.String, -1) {
		if kept[one]--; kept[one] < 0 {
			return nil, fmt.Sprintf("`docproof update` leaves this block alone, since it would drop %q; edit that by hand", one)
		}
	}
	return diag.ResultFix(c.Page.ReplaceContent(fence, after)), ""
}
