package page

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/docproof/docproof/gen/internal/diag"
)

// BlockKind says what a block of an outline is.
type BlockKind int

// The kinds of block.
const (
	HeadingBlock BlockKind = iota
	ParagraphBlock
	// TagBlock is a line of HTML or JSX, or a comment.
	TagBlock
	// CodeBlock is a fence, or indented code.
	CodeBlock
)

// Block is one block that has text of its own.
type Block struct {
	Kind BlockKind
	Text Text
	// Fence is set for a CodeBlock. For code with no fence it has only a span and the text.
	Fence *Fence
	// Level is set for a HeadingBlock, from 1 to 6.
	Level int
}

// CodeOf makes a block of code of a text that stands in no fence.
func CodeOf(code Text) Block {
	return Block{Kind: CodeBlock, Text: code, Fence: &Fence{Span: code.Span(diag.Span{End: len(code.String)}), Text: code}}
}

var outlineParser = sync.OnceValue(func() parser.Parser { return newOutlineParser(util.Prioritized(verbatimParser{}, 860)) })

// Outline returns every block of a page in order, prose included. It parses the page again, without the
// shortcuts that Parse takes.
func Outline(source []byte) []Block {
	if _, refused := Refuse(source); refused {
		return nil
	}
	fed := withLineFeeds(source)
	_, body := splitFrontMatter(fed)
	w := walker{page: &Page{Source: source}, source: fed, base: body, section: &Section{}}
	var blocks []Block
	_ = ast.Walk(outlineParser().Parse(text.NewReader(fed[body:])), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch block := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, Block{Kind: HeadingBlock, Text: w.text(block.Lines()), Level: block.Level})
		case *ast.Paragraph, *ast.TextBlock:
			blocks = append(blocks, Block{Kind: ParagraphBlock, Text: w.text(block.Lines())})
		case *Markup:
			blocks = append(blocks, Block{Kind: TagBlock, Text: w.text(block.Lines())})
		case *ast.FencedCodeBlock:
			fence := w.fence(block)
			blocks = append(blocks, Block{Kind: CodeBlock, Text: fence.Text, Fence: fence})
		case *ast.CodeBlock:
			blocks = append(blocks, CodeOf(w.text(block.Lines())))
		}
		return ast.WalkContinue, nil
	})
	return blocks
}
