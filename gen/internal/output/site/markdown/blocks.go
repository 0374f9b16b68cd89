package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Block is a paragraph, a heading, a table or a code fence, up to the end of its last line.
type Block struct {
	diag.Span
	IsCode bool
}

var closingFence = pattern("^[ \t>]*(?:```|~~~)")

// Blocks lists, in order, those below which another generator can be given more to show. It leaves out whatever may
// open or close a component, since one such as Tabs takes only certain children.
func (d *Document) Blocks() (blocks []Block) {
	walk(d.root, func(node ast.Node) {
		block, isOne := d.blockOf(node)
		if isOne {
			blocks = append(blocks, block)
		}
	})
	slices.SortStableFunc(blocks, func(a, b Block) int { return a.Start - b.Start })
	return blocks
}

func (d *Document) blockOf(node ast.Node) (Block, bool) {
	if node.Type() != ast.TypeBlock {
		return Block{}, false
	}
	start, last := node.Pos(), node.Pos()
	if lines := node.Lines(); lines.Len() > 0 {
		last = lines.At(lines.Len() - 1).Start
	}
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if node.Lines().Len() == 0 {
			return Block{}, false
		}
		start = node.Lines().At(0).Start
		return Block{Span: diag.Span{Start: start, End: d.endOfLine(last)}}, d.source[start] != '<'
	case *ast.Heading:
		return Block{Span: diag.Span{Start: start, End: d.endOfLine(start)}}, d.source[start] == '#'
	case *east.Table:
		start = node.FirstChild().Pos()
		return Block{Span: diag.Span{Start: start, End: d.endOfLine(node.LastChild().Pos())}}, node.ChildCount() > 1
	case *ast.FencedCodeBlock:
		closing := last + bytes.IndexByte(d.source[last:], '\n') + 1
		isCode := closingFence().Match(d.source[closing:d.endOfLine(closing)]) && string(node.Language(d.source)) != "mdx-code-block"
		return Block{diag.Span{Start: start, End: d.endOfLine(closing)}, true}, isCode
	}
	return Block{}, false
}

func (d *Document) endOfLine(offset int) int {
	length := bytes.IndexAny(d.source[offset:], "\r\n")
	if length < 0 {
		return len(d.source)
	}
	return offset + length
}
