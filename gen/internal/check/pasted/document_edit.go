package pasted

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// correct replaces a scalar that is written on one line, and holds nothing but a value.
func (d *documentPair) correct(path jsontree.Path, stated *yaml.Node, actual jsontree.Value) {
	at, printed := d.span(stated), Readable(jsontree.Text(actual))
	switch {
	case d.Text[at.Start:at.End] != stated.Value || stated.Value == "" && stated.Style == 0 || !jsontree.IsLeaf(actual),
		stated.Style&yaml.SingleQuotedStyle != 0 && strings.Contains(printed, "\n"):
		d.leaveAlone(path.String() + " is not one plain value on one line")
	case d.isValue(stated.Value, printed), path[len(path)-1] == "message" && rewrite.IsMessage(stated.Value, printed):
		d.Edits = append(d.Edits, diag.Edit{Span: at, Text: d.scalarText(stated, actual)})
	default:
		d.keep(stated.Value)
	}
}

// scalarText writes a value to stand where a scalar does, inside its quotes if it has any.
func (d *documentPair) scalarText(stated *yaml.Node, actual jsontree.Value) string {
	text := d.withValues(jsontree.Text(actual), stated.Value)
	switch _, isString := actual.(string); {
	case stated.Style&yaml.SingleQuotedStyle != 0:
		return strings.ReplaceAll(text, "'", "''")
	case stated.Style&yaml.DoubleQuotedStyle != 0:
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	case isString:
		// In a flow collection, a comma or a bracket would end the value.
		value, err := manifest.ParseValue(text)
		if err != nil || value != text || strings.ContainsAny(text, ",[]{}") || d.Command.Format() == "json" {
			return strconv.Quote(text)
		}
	}
	return text
}

// span is where a scalar on one line is written, without its quotes. For anything else it is where that starts.
func (d *documentPair) span(node *yaml.Node) diag.Span {
	start := d.starts[min(node.Line, len(d.starts))-1]
	line, _, _ := strings.Cut(d.Text[start:], "\n")
	runes := []rune(line)
	start += len(string(runes[:min(node.Column-1, len(runes))]))
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		start++
	}
	if start = min(start, len(d.Text)); strings.HasPrefix(d.Text[start:], node.Value) {
		return diag.Span{Start: start, End: start + len(node.Value)}
	}
	return diag.Span{Start: start, End: start}
}
