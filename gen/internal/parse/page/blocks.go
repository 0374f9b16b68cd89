package page

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser is goldmark's block parser, changed where CommonMark would hide an example that MDX,
// MkDocs or Hugo shows: an HTML tag is a block of one line, and indentation inside one is not code.
// It parses no inline content; only the few blocks that hold a directive need that.
var blockParser = sync.OnceValue(func() parser.Parser {
	return newBlockParser(util.Prioritized(proseParser{}, 0))
})

func newBlockParser(shortcuts ...util.PrioritizedValue) parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(shortcuts...), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(indentParser{}, 450),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(fenceParser{parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(markupParser{}, 900),
		util.Prioritized(paragraphParser{parser.NewParagraphParser()}, 1000),
	))
}

// paragraphParser keeps the indentation of a paragraph's lines, which a directive's YAML may need.
type paragraphParser struct{ parser.BlockParser }

func (paragraphParser) Close(ast.Node, text.Reader, parser.Context) {}

func mayHoldDirective(text []byte) bool {
	return bytes.Contains(text, []byte("<!")) || bytes.Contains(text, []byte("/*")) || bytes.Contains(text, []byte(toolName))
}

// fenceParser records where a fence opens and closes, which goldmark's node does not.
type fenceParser struct{ parser.BlockParser }

const (
	openingLine = "opening"
	closingLine = "closing"
)

func (f fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	node, state := f.BlockParser.Open(parent, reader, pc)
	if node != nil {
		node.SetAttributeString(openingLine, line)
	}
	return node, state
}

func (f fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := f.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 {
		node.SetAttributeString(closingLine, line)
	}
	return state
}

// markup is a line of HTML, JSX or template tags, or a comment or raw element of any length.
type markup struct {
	ast.BaseBlock
	// closer is the text that ends it, until that has been seen.
	closer []byte
	// raw is set for an element whose content is not Markdown.
	raw bool
}

var kindMarkup = ast.NewNodeKind("Markup")

func (*markup) Kind() ast.NodeKind              { return kindMarkup }
func (*markup) IsRaw() bool                     { return true }
func (m *markup) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

var (
	rawElement = regexp.MustCompile(`^<(pre|script|style|textarea)[\s>]`)
	tagLine    = regexp.MustCompile(`^(</?([A-Z]\w*|details|summary|div|section|center|figure|p|table|tbody|t[rdh]|li|[uo]l)(\s|/?>)|</?[a-z][^<>]*>\s*$|:::|\{\{[<%].*\}\}\s*$|(!!!|\?\?\?\+?|===) +[\w"])`)
)

type markupParser struct{}

func (markupParser) Trigger() []byte { return []byte("<{:!?=") }

func (markupParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = util.TrimLeftSpace(line)
	node := &markup{}
	if style, ok := commentAt(string(line[:min(len(line), 4)])); ok {
		node.closer = []byte(style.close)
	} else if element := rawElement.FindSubmatch(line); element != nil {
		node.closer, node.raw = []byte("</"+string(element[1])), true
	} else if !tagLine.Match(line) {
		return nil, parser.NoChildren
	}
	node.take(line, segment, reader)
	return node, parser.NoChildren
}

func (m *markup) take(line []byte, segment text.Segment, reader text.Reader) {
	if bytes.Contains(line, m.closer) {
		m.closer = nil
	}
	m.Lines().Append(segment)
	reader.AdvanceToEOL()
}

func (markupParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block, _ := node.(*markup)
	if block.closer == nil {
		return parser.Close
	}
	line, segment := reader.PeekLine()
	block.take(line, segment, reader)
	return parser.Continue | parser.NoChildren
}

func (markupParser) Close(ast.Node, text.Reader, parser.Context) {}
func (markupParser) CanInterruptParagraph() bool                 { return true }
func (markupParser) CanAcceptIndentedLine() bool                 { return false }

// indent holds Markdown that is indented to show its nesting in tabs or an admonition.
type indent struct {
	ast.BaseBlock
	width int
}

var kindIndent = ast.NewNodeKind("Indent")

func (*indent) Kind() ast.NodeKind              { return kindIndent }
func (i *indent) Dump(source []byte, level int) { ast.DumpHelper(i, source, level, nil, nil) }

type indentParser struct{}

const codeIndent = 4

func (indentParser) Trigger() []byte { return nil }

func (indentParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	width, first := util.IndentWidth(line, reader.LineOffset())
	if width < codeIndent || util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	opensFence := bytes.HasPrefix(line[first:], []byte("```")) || bytes.HasPrefix(line[first:], []byte("~~~"))
	if !opensFence && !followsTag(parent.LastChild(), reader.Source()) {
		return nil, parser.NoChildren
	}
	reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), width))
	return &indent{width: width}, parser.HasChildren
}

func followsTag(previous ast.Node, source []byte) bool {
	if previous == nil || previous.Kind() != kindMarkup {
		return previous != nil && previous.Kind() == kindIndent
	}
	first := previous.Lines().At(0)
	line := util.TrimLeftSpace(first.Value(source))
	return tagLine.Match(line) && !bytes.HasPrefix(line, []byte("</"))
}

func (indentParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block, _ := node.(*indent)
	line, _ := reader.PeekLine()
	if !util.IsBlank(line) {
		position, padding := util.IndentPosition(line, reader.LineOffset(), block.width)
		if position < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(position, padding)
	}
	return parser.Continue | parser.HasChildren
}

func (indentParser) Close(ast.Node, text.Reader, parser.Context) {}
func (indentParser) CanInterruptParagraph() bool                 { return true }
func (indentParser) CanAcceptIndentedLine() bool                 { return true }
