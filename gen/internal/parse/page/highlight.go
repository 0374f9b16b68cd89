package page

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var (
	highlightOpening = regexp.MustCompile(`^\s*\{\{[<%]\s*highlight\s+"?([\w+-]+)[^{}]*\}\}\s*$`)
	highlightClosing = regexp.MustCompile(`\{\{[<%]\s*/\s*highlight\s*[>%]\}\}`)
)

// highlightParser reads Hugo's highlight shortcode as a fenced block.
type highlightParser struct{}

func (highlightParser) Trigger() []byte { return []byte{'{'} }

func (highlightParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	at := highlightOpening.FindSubmatchIndex(line)
	if at == nil {
		return nil, parser.NoChildren
	}
	start := segment.Stop - len(line)
	block := ast.NewFencedCodeBlock(ast.NewTextSegment(text.NewSegment(start+at[2], start+at[3])))
	block.SetAttributeString(openingLine, segment)
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (highlightParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	reader.AdvanceToEOL()
	at := highlightClosing.FindIndex(line)
	if at == nil {
		node.Lines().Append(segment)
		return parser.Continue | parser.NoChildren
	}
	if before := segment.WithStop(segment.Stop - len(line) + at[0]); before.Stop > before.Start {
		node.Lines().Append(before)
	}
	node.SetAttributeString(closingLine, segment)
	return parser.Close
}

func (highlightParser) Close(ast.Node, text.Reader, parser.Context) {}
func (highlightParser) CanInterruptParagraph() bool                 { return true }
func (highlightParser) CanAcceptIndentedLine() bool                 { return false }
