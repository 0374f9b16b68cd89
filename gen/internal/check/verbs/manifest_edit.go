package verbs

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fixManifest changes wrong scalars where they stand. Anything more rewrites the block. With no fix, it says why.
func (c *claim) fixManifest(stated *manifest.Document, mismatches []match.Mismatch, truth jsontree.Value) (fix *diag.Fix, help string) {
	fence := c.Directive.Fence
	for _, found := range mismatches {
		text, isText := found.Stated.(string)
		if isText && found.Actual != nil && !isOnlyValue(found, text) {
			return nil, rewrite.LeftAlone("block", rewrite.WouldDrop(text))
		}
	}
	var edits []diag.Edit
	for _, found := range mismatches {
		span, written := stated.Scalar(found.Path)
		if !written || !jsontree.IsScalar(found.Actual) || usesAnchors.MatchString(fence.Text.String) {
			return c.rewriteBlock(stated.PiecePath(), truth, stated, mismatches)
		}
		edits = append(edits, diag.Edit{Span: fence.Text.Span(span), Text: rewrite.Scalar(found.Actual, fence.Text.String[span.Start] == '"' || fence.Language == "json")})
	}
	return diag.ResultFix(edits...), ""
}

// isOnlyValue reports whether a stated text has no remark in it, which YAML takes for a part of the value.
func isOnlyValue(m match.Mismatch, stated string) bool {
	actual := jsontree.Text(m.Actual)
	return rewrite.IsValue(stated, actual) || len(m.Path) > 0 && m.Path[len(m.Path)-1] == "message" && rewrite.IsMessage(stated, actual)
}

var (
	usesAnchors = regexp.MustCompile(`[:\-,\[{]\s*[&*]\w`)
	// word is a run of letters and digits, an elision, or any mark but those that lay out YAML.
	word    = regexp.MustCompile(`[\pL\pN]+|\.\.\.|[^\s:,\[\]{}"'|>\\-]`)
	comment = regexp.MustCompile(`(?m)(?:^|[ \t])(#.*)`)
)

// rewriteBlock writes a block anew, unless that would drop a comment, or a word that is no wrong value.
func (c *claim) rewriteBlock(at jsontree.Path, truth jsontree.Value, stated *manifest.Document, mismatches []match.Mismatch) (fix *diag.Fix, help string) {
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
	rest := after
	for _, found := range comment.FindAllStringSubmatch(fence.Text.String, -1) {
		one := strings.TrimSpace(found[1])
		if !strings.Contains(rest, one) {
			return nil, rewrite.LeftAlone("block", rewrite.WouldDrop(one))
		}
		rest = strings.Replace(rest, one, "", 1)
	}
	kept := map[string]int{}
	count := func(text string) {
		for _, one := range word.FindAllString(text, -1) {
			kept[one]++
		}
	}
	count(after)
	for _, found := range mismatches {
		if jsontree.IsScalar(found.Stated) && found.Actual != nil {
			count(jsontree.Text(found.Stated))
		}
	}
	for _, one := range word.FindAllString(fence.Text.String, -1) {
		if kept[one]--; kept[one] < 0 {
			return nil, rewrite.LeftAlone("block", rewrite.WouldDrop(one))
		}
	}
	return diag.ResultFix(c.Page.ReplaceContent(fence, after)), ""
}
