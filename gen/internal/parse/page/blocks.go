package page

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser parses no inline content; only the few blocks that hold a directive need that.
var blockParser = sync.OnceValue(func() parser.Parser {
	return newOutlineParser(util.Prioritized(proseParser{}, 0))
})

// fullBlockParser passes over no prose, in which an include may stand.
var fullBlockParser = sync.OnceValue(func() parser.Parser { return newOutlineParser() })

func newOutlineParser(shortcuts ...util.PrioritizedValue) parser.Parser {
	blocks := newBlockParser(asWritten{parser.NewParagraphParser()}, asWritten{extension.NewFootnoteBlockParser()})
	blocks.AddOptions(parser.WithBlockParsers(shortcuts...))
	return blocks
}

// newBlockParser is goldmark's block grammar, changed where CommonMark would hide an example that MDX,
// MkDocs or Hugo shows: an HTML tag is a block of its own, and indentation inside one is not code.
func newBlockParser(paragraphs, footnotes parser.BlockParser) parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(indentParser{}, 450),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(fenceParser{parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(highlightParser{}, 850),
		util.Prioritized(markupParser{}, 900),
		util.Prioritized(footnotes, 999),
		util.Prioritized(paragraphs, 1000),
	))
}

// asWritten leaves a finished block alone: a paragraph keeps the indentation that a directive's YAML
// may need, and a footnote keeps its place in the page.
type asWritten struct{ parser.BlockParser }

func (asWritten) Close(ast.Node, text.Reader, parser.Context) {}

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

// Markup is a line of HTML, JSX or template tags, the line that opens or closes an admonition or a tab,
// or a comment or raw element of any length.
type Markup struct {
	ast.BaseBlock
	// Marker is ":::", or MkDocs' "!!!", "???", "???+" or "===", and Name is the word after it.
	// The title that may follow is the node's child.
	Marker, Name string
	// closer is the text that ends it, until that has been seen.
	closer []byte
	// raw is set for an element whose content is not Markdown, and inTag while a tag's attributes go on.
	raw, inTag bool
}

// The kinds of node that the grammar adds to goldmark's. An indent only holds other blocks.
var (
	KindMarkup = ast.NewNodeKind("Markup")
	KindIndent = ast.NewNodeKind("Indent")
)

// Kind implements ast.Node.
func (*Markup) Kind() ast.NodeKind { return KindMarkup }

// IsRaw implements ast.Node.
func (*Markup) IsRaw() bool { return true }

// Dump implements ast.Node.
func (m *Markup) Dump(source []byte, level int) { ast.DumpHelper(m, source, level, nil, nil) }

var (
	rawElement = regexp.MustCompile(`^<(pre|script|style|textarea)[\s>]`)
	tagLine    = regexp.MustCompile(`^(</?([A-Z]\w*|details|summary|div|section|center|figure|p|table|tbody|thead|tfoot|t[rdh]|li|[uod]l|d[dt]|h[1-6]|blockquote|iframe)(\s|/?>)|` +
		`</?[a-z][\w-]*(\s[^<>]*)?/?>\s*$|<img\s[^<>]*=\{|:::|\{\{[<%].*\}\}\s*$|(!!!|\?\?\?\+?|===) +[\w"])`)
	markerLine = regexp.MustCompile(`^(?::*(:::)\s*(?:([A-Za-z]+)(?:\[(.*)\]|\s+(\S.*?))?(?:\{.*\})?)?|(!!!|\?\?\?\+?|===) +([\w-]*)[\w -]*(?:"(.*)")?)\s*$`)
	openTag    = regexp.MustCompile(`^<\w+\s[^<>]*$`)
	// attributes matches a line that can go on with a tag: no fence, heading, table, comment or other tag.
	attributes = regexp.MustCompile(`^\s*([\w"'\[\]}>/]|\{[^/])`)
)

type markupParser struct{}

func (markupParser) Trigger() []byte { return []byte("<{:!?=") }

func (markupParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = util.TrimLeftSpace(line)
	node := &Markup{}
	if style, ok := commentAt(string(line[:min(len(line), 4)])); ok {
		node.closer = []byte(style.close)
	} else if element := rawElement.FindSubmatch(line); element != nil {
		node.closer, node.raw = []byte("</"+string(element[1])), true
	} else if !tagLine.Match(line) {
		return nil, parser.NoChildren
	} else if line[0] == '<' {
		node.inTag = openTag.Match(line)
	} else if at := markerLine.FindSubmatchIndex(line); at != nil {
		node.Marker, node.Name = string(markerLine.Expand(nil, []byte("$1$5"), line, at)), string(markerLine.Expand(nil, []byte("$2$6"), line, at))
		if start, end, base := max(at[6], at[8], at[14]), max(at[7], at[9], at[15]), segment.Stop-len(line); start < end {
			node.AppendChild(node, ast.NewTextBlock())
			node.FirstChild().Lines().Append(text.NewSegment(base+start, base+end))
		}
	}
	node.take(line, segment, reader)
	return node, parser.NoChildren
}

func (m *Markup) take(line []byte, segment text.Segment, reader text.Reader) {
	if bytes.Contains(line, m.closer) {
		m.closer = nil
	}
	m.inTag = m.inTag && !bytes.Contains(line, []byte(">"))
	m.Lines().Append(segment)
	reader.AdvanceToEOL()
}

func (markupParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block, _ := node.(*Markup)
	line, segment := reader.PeekLine()
	if block.closer == nil && (!block.inTag || !attributes.Match(line) || bytes.Contains(line, []byte(typeKey))) {
		return parser.Close
	}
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

func (*indent) Kind() ast.NodeKind              { return KindIndent }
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
	if !opensFence && !followsTag(parent.LastChild(), line[first:], reader.Source()) {
		return nil, parser.NoChildren
	}
	reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), width))
	return &indent{width: width}, parser.HasChildren
}

// followsTag reports whether a line is inside an element: after a start tag, or a tag itself after an end tag.
func followsTag(previous ast.Node, next, source []byte) bool {
	if previous == nil || previous.Kind() != KindMarkup {
		return previous != nil && previous.Kind() == KindIndent
	}
	first := previous.Lines().At(0)
	line := util.TrimLeftSpace(first.Value(source))
	return tagLine.Match(line) && (!bytes.HasPrefix(line, []byte("</")) || next[0] == '<' && tagLine.Match(next))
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
