package markdown

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	stateKey       = parser.NewContextKey()
	kindHidden     = ast.NewNodeKind("Hidden")
	kindIndent     = ast.NewNodeKind("Indent")
	kindAdmonition = ast.NewNodeKind("Admonition")

	moduleLine     = pattern(`^(?:import\s+(?:[\w*{].*\sfrom\s+)?['"][^'"\s]+['"]\s*(?:;|//|$)|import\s+\{[\w\s,]*$|export\s+(?:const|let|function|default)\s(?:.*[=({]|\s*\w+;?\s*$))`)
	defaultImport  = pattern(`^import\s+(\w+)\s+from\s+['"]([^'"]+)['"]`)
	admonitionLine = pattern(`^\s*:{3,}\s*(?:([A-Za-z]+)(?:\[(.*)\]|\s+(\S.*?))?(?:\{.*\})?)?\s*$`)
	componentLine  = pattern(`^\s*(?:</?(?:Tabs|TabItem)(?:[\s>]|$)|<(?:img|[A-Z][a-z]\w*)\s[^<>]*=\{)`)
	wrapperEnd     = pattern(`</?(?:details|Tabs|TabItem)(?:\s[^<]*)?>\s*$|</summary>\s*$`)
	markdownStart  = pattern("^\\s*(?:```|~~~|:::|<!--|\\{/\\*)")
)

// pattern compiles on first use, so that commands which build no site do not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

type parseState struct {
	mdx      bool
	openTabs int
	// imports maps the names that an MDX page imports to their paths.
	imports map[string]string
	// spent counts against inlineBudget.
	spent, lastCharged int
	// The next `*/}` at or after searchedFrom ends at commentEnd, which is 0 before the first search.
	searchedFrom, commentEnd int
}

func stateOf(context parser.Context) *parseState { return context.Get(stateKey).(*parseState) }

// endOfComment returns the offset after the next `*/}`, or -1. It remembers the answer, or a page
// full of unclosed comments would take quadratic time.
func (s *parseState) endOfComment(source []byte, from int) int {
	if s.commentEnd == 0 || from < s.searchedFrom || s.commentEnd > 0 && s.commentEnd <= from {
		s.searchedFrom, s.commentEnd = from, -1
		if at := bytes.Index(source[from:], []byte("*/}")); at >= 0 {
			s.commentEnd = from + at + len("*/}")
		}
	}
	return s.commentEnd
}

// block is a node that needs nothing but a kind and lines.
type block struct {
	ast.BaseBlock
	kind ast.NodeKind
	// end is where a comment ends.
	end int
}

func (b *block) Kind() ast.NodeKind            { return b.kind }
func (b *block) IsRaw() bool                   { return b.kind == kindHidden }
func (b *block) Dump(source []byte, level int) { ast.DumpHelper(b, source, level, nil, nil) }

func takeLine(node ast.Node, reader text.Reader) {
	_, segment := reader.PeekLine()
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
}

// lineParser is the usual answers of a parser whose block is one line.
type lineParser struct{}

func (lineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (lineParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (lineParser) CanInterruptParagraph() bool                                 { return true }
func (lineParser) CanAcceptIndentedLine() bool                                 { return false }

// admonition is a `:::tip Title` line, or with no name the `:::` that ends it. Its children are the title.
type admonition struct {
	block
	name string
}

type admonitionParser struct{ lineParser }

func (admonitionParser) Trigger() []byte { return []byte{':'} }

func (admonitionParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	match := admonitionLine().FindSubmatchIndex(line)
	if match == nil {
		return nil, parser.NoChildren
	}
	node := &admonition{block: block{kind: kindAdmonition}}
	if match[2] >= 0 {
		node.name = string(line[match[2]:match[3]])
	}
	if start, end := max(match[4], match[6]), max(match[5], match[7]); start < end {
		base := segment.Start - segment.Padding
		node.Lines().Append(text.NewSegment(base+start, base+end))
	}
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// commentParser hides `{/* comments */}`, as blocks and within a line.
type commentParser struct{ lineParser }

func (commentParser) Trigger() []byte { return []byte{'{'} }

func (commentParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{/*")) {
		return nil, parser.NoChildren
	}
	end := stateOf(context).endOfComment(reader.Source(), segment.Start)
	if end < 0 {
		return nil, parser.NoChildren
	}
	if rest, _, _ := bytes.Cut(reader.Source()[end:], []byte("\n")); !util.IsBlank(rest) {
		return nil, parser.NoChildren
	}
	node := &block{kind: kindHidden, end: end}
	takeLine(node, reader)
	return node, parser.NoChildren
}

func (commentParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if _, segment := reader.PeekLine(); segment.Start >= node.(*block).end {
		return parser.Close
	}
	takeLine(node, reader)
	return parser.Continue | parser.NoChildren
}

func (commentParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	if !bytes.HasPrefix(line, []byte("{/*")) {
		return nil
	}
	end := stateOf(context).endOfComment(reader.Source(), segment.Start)
	if lines := parent.Lines(); end < 0 || end > lines.At(lines.Len()-1).Stop {
		return nil
	}
	for line != nil && segment.Stop < end {
		reader.AdvanceLine()
		line, segment = reader.PeekLine()
	}
	reader.Advance(end - segment.Start)
	return ast.NewString(nil)
}

// moduleParser hides import and export statements, which run to the next blank line.
type moduleParser struct{ lineParser }

func (moduleParser) Trigger() []byte             { return []byte{'i', 'e'} }
func (moduleParser) CanInterruptParagraph() bool { return false }

func (p moduleParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); parent.Kind() != ast.KindDocument || !moduleLine().Match(line) {
		return nil, parser.NoChildren
	}
	node := &block{kind: kindHidden}
	p.Continue(node, reader, context)
	return node, parser.NoChildren
}

func (moduleParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) || markdownStart().Match(line) {
		return parser.Close
	}
	if match := defaultImport().FindSubmatch(line); match != nil {
		stateOf(context).imports[string(match[1])] = string(match[2])
	}
	takeLine(node, reader)
	return parser.Continue | parser.NoChildren
}

// maxIndent bounds how deep indentation can nest.
const maxIndent = 100

// indentParser reads indented lines as ordinary Markdown wherever MDX would, instead of as code.
type indentParser struct{ lineParser }

func (indentParser) Trigger() []byte             { return nil }
func (indentParser) CanInterruptParagraph() bool { return false }
func (indentParser) CanAcceptIndentedLine() bool { return true }

func (indentParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	state := stateOf(context)
	if width, _ := util.IndentWidth(line, reader.LineOffset()); width > maxIndent {
		return nil, parser.NoChildren
	}
	notCode := state.mdx || state.openTabs > 0 || markdownStart().Match(line)
	if !notCode || util.IsBlank(line) || !dedent(reader) {
		return nil, parser.NoChildren
	}
	return &block{kind: kindIndent}, parser.HasChildren
}

func (indentParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if line, _ := reader.PeekLine(); util.IsBlank(line) || dedent(reader) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

func dedent(reader text.Reader) bool {
	line, _ := reader.PeekLine()
	position, padding := util.IndentPosition(line, reader.LineOffset(), 4)
	if position >= 0 {
		reader.AdvanceAndSetPadding(position, padding)
	}
	return position >= 0
}

// tagParser is CommonMark's HTML block, except that it also starts at a component, and that Markdown
// may follow a wrapper's tag with no blank line between, as in MDX.
type tagParser struct{ parser.BlockParser }

func (p tagParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, context)
	if node == nil && componentLine().Match(line) {
		node = ast.NewHTMLBlock(ast.HTMLBlockType7)
		takeLine(node, reader)
	}
	if node != nil {
		countTabs(line, context)
	}
	return node, state
}

func (p tagParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if node.(*ast.HTMLBlock).HTMLBlockType >= ast.HTMLBlockType6 {
		previous := node.Lines().At(node.Lines().Len() - 1)
		isTag := bytes.HasPrefix(bytes.TrimSpace(line), []byte("<"))
		if markdownStart().Match(line) || !isTag && wrapperEnd().Match(previous.Value(reader.Source())) {
			return parser.Close
		}
		countTabs(line, context)
	}
	return p.BlockParser.Continue(node, reader, context)
}

func countTabs(line []byte, context parser.Context) {
	stateOf(context).openTabs += bytes.Count(line, []byte("<Tabs")) - bytes.Count(line, []byte("</Tabs"))
}
