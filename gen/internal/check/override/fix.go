package override

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file corrects the single values of a result.

// fix returns the fix of a mismatch, or else the help that says why it has none.
func (p placed) fix(wrong match.Mismatch) (*diag.Fix, string) {
	at := p.inPiece(wrong.Written)
	var edits []diag.Edit
	changes := []jsontree.Change{{Before: wrong.Actual, After: wrong.Stated}}
	stated, actual, isData := p.dataIn(wrong.Stated, wrong.Actual)
	if isData {
		changes = jsontree.Diff(actual, stated)
	}
	for _, change := range changes {
		span, isWritten := p.Scalar(at)
		if isData {
			span, isWritten = p.scalarInText(at, change.Path)
		}
		why := p.whyLeftAlone(change, isWritten)
		if why != "" {
			return nil, rewrite.LeftAlone("block", why)
		}
		edits = append(edits, diag.Edit{Span: span, Text: rewrite.Scalar(change.Before, p.text[span.Start] == '"' || p.isJSONAt(span))})
	}
	return diag.ResultFix(edits...), ""
}

// whyLeftAlone takes a change from the true value to the stated one.
func (p placed) whyLeftAlone(change jsontree.Change, isWritten bool) string {
	stated, actual := jsontree.Text(change.After), jsontree.Text(change.Before)
	switch {
	case !jsontree.IsScalar(change.Before) || !jsontree.IsScalar(change.After):
		return "it does not add or remove fields and items"
	case !isWritten:
		return "the value is not one plain value on one line"
	case !rewrite.IsValue(stated, actual):
		return rewrite.WouldDrop(stated)
	case engine.HasMask(actual):
		return "it would have to write a value that is not known"
	case p.got.object.Kind == "Secret" && !bytes.Contains(p.example.page.Source, []byte(actual)):
		return "it would write a Secret's value"
	}
	return ""
}

// isJSONAt reports whether a value follows a key in quotes.
func (p placed) isJSONAt(value diag.Span) bool {
	return strings.HasSuffix(strings.TrimRight(p.text[:value.Start], " "), `":`)
}

// scalarInText finds a value of the YAML or JSON that a literal block holds, whose lines are those below its key.
func (p placed) scalarInText(key, path jsontree.Path) (diag.Span, bool) {
	text, _ := jsontree.LookUp(p.Tree, key).(string)
	node, err := manifest.ParseNode(text)
	if err != nil || node == nil {
		return diag.Span{}, false
	}
	for _, element := range path {
		node = childOf(node, element)
	}
	start := p.Locate(key).End
	written := slices.Collect(strings.Lines(p.text[start:]))
	if node.Kind != yaml.ScalarNode || node.Line >= len(written) || !strings.Contains(written[0], "|") {
		return diag.Span{}, false
	}
	own := []rune(strings.Split(text, "\n")[node.Line-1])
	rest := string(own[min(node.Column-1, len(own)):])
	line := strings.TrimSuffix(written[node.Line], "\n")
	value := node.Value
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && rest != "" {
		value = rest[:1] + value + rest[:1]
	}
	start += len(strings.Join(written[:node.Line], "")) + len(line) - len(rest)
	return diag.Span{Start: start, End: start + len(value)}, value != "" && strings.HasSuffix(line, string(own)) && strings.HasPrefix(rest, value)
}

// childOf returns an empty node if there is none.
func childOf(parent *yaml.Node, element string) *yaml.Node {
	for i, child := range parent.Content {
		if parent.Kind == yaml.SequenceNode && element == strconv.Itoa(i) || parent.Kind == yaml.MappingNode && i%2 == 1 && parent.Content[i-1].Value == element {
			return child
		}
	}
	return &yaml.Node{}
}
