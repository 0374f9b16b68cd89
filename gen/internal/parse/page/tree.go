package page

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Tree is a page with all that is needed to publish it: the blocks that Parse sees, and their inline content.
type Tree struct {
	Root        ast.Node
	FrontMatter FrontMatter
	// Source is what the nodes point into. Its offsets are those of the file.
	Source []byte
	// Overrun is the offset from which inline markup was left as text, if the page has too much of it.
	Overrun *int
}

var treeParser = sync.OnceValue(func() parser.Parser {
	full := newBlockParser(parser.NewParagraphParser(), extension.NewFootnoteBlockParser())
	full.AddOptions(
		parser.WithHeadingAttribute(),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(budgetParser{}, -1), util.Prioritized(commentParser{}, 50), util.Prioritized(extension.NewFootnoteParser(), 101)),
		parser.WithParagraphTransformers(util.Prioritized(budgetedReferences{}, 100)),
		parser.WithASTTransformers(util.Prioritized(extension.NewFootnoteASTTransformer(), 999)),
	)
	return goldmark.New(goldmark.WithParser(full), goldmark.WithExtensions(extension.GFM)).Parser()
})

// ParseTree reads a page for publishing. One that Refuse refuses comes out empty.
func ParseTree(source []byte) *Tree {
	if _, refused := Refuse(source); refused {
		source = nil
	}
	source = withLineFeeds(source)
	matter, body := splitFrontMatter(source)
	// Line ends take the place of the front matter, so that offsets stay those of the file.
	tree := &Tree{FrontMatter: matter, Source: append(bytes.Repeat([]byte{'\n'}, body), source[body:]...)}
	spent, context := &budget{}, parser.NewContext()
	context.Set(budgetKey, spent)
	tree.Root = treeParser().Parse(text.NewReader(tree.Source), parser.WithContext(context))
	if spent.exceeded() {
		tree.Overrun = &spent.lastCharged
	}
	return tree
}

// commentParser hides MDX's `{/* comments */}` within a paragraph.
type commentParser struct{}

func (commentParser) Trigger() []byte { return []byte{'{'} }

func (commentParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	if !bytes.HasPrefix(line, []byte("{/*")) {
		return nil
	}
	length := bytes.Index(reader.Source()[segment.Start:parent.Lines().At(parent.Lines().Len()-1).Stop], []byte("*/}"))
	if length < 0 {
		return nil
	}
	end := segment.Start + length + len("*/}")
	for line != nil && segment.Stop < end {
		reader.AdvanceLine()
		line, segment = reader.PeekLine()
	}
	reader.Advance(end - segment.Start)
	return ast.NewString(nil)
}
