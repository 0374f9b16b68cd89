// Package markdown turns a page into HTML that is safe to host, whoever wrote the page.
//
// It reads CommonMark, GitHub's extensions, and as much of Docusaurus's MDX as can be understood
// without running it. Nodes keep their byte offsets, so results and findings land where they belong.
package markdown

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// Document is a parsed page.
type Document struct {
	// Title is the first-level heading that opens the page, if there is one. The body leaves it out.
	Title Heading
	// Headings are the body's headings, in order.
	Headings []Heading

	source  []byte
	root    ast.Node
	anchors map[string]bool
	state   *parseState
}

// Heading is a heading and its anchor.
type Heading struct {
	Level int    `json:"level"`
	ID    string `json:"id"`
	Text  string `json:"text"`
}

var pageParser = sync.OnceValue(func() parser.Parser {
	blocks := []util.PrioritizedValue{
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(indentParser{}, 450),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(admonitionParser{}, 850),
		util.Prioritized(commentParser{}, 860),
		util.Prioritized(moduleParser{}, 870),
		util.Prioritized(tagParser{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(budgetParser{}, -1), util.Prioritized(commentParser{}, 50))...),
			parser.WithParagraphTransformers(util.Prioritized(budgetedReferences{}, 100)),
			parser.WithHeadingAttribute(),
		)),
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
	).Parser()
})

// Parse reads the part of source from body on. In MDX, indented text is not code.
func Parse(source []byte, body int, mdx bool) *Document {
	// Line ends take the place of the front matter, so that offsets stay those of the file.
	source = append(bytes.Repeat([]byte{'\n'}, body), source[body:]...)
	state := &parseState{mdx: mdx, imports: map[string]string{}}
	context := parser.NewContext()
	context.Set(stateKey, state)
	document := &Document{
		source:  source,
		root:    pageParser().Parse(text.NewReader(source), parser.WithContext(context)),
		anchors: map[string]bool{},
		state:   state,
	}
	document.collectAnchors()
	document.liftTitle()
	return document
}

// Entitle gives a page with no title of its own the one from its front matter, and an anchor for it.
func (d *Document) Entitle(title string) {
	if id := slug(title); d.Title.ID == "" && title != "" && !d.anchors[id] {
		d.Title, d.anchors[id] = Heading{Level: 1, ID: id, Text: title}, true
	}
}

// HasAnchor reports whether a link to this fragment leads somewhere.
func (d *Document) HasAnchor(id string) bool { return id == "" || id == "top" || d.anchors[id] }

func (d *Document) collectAnchors() {
	repeats := map[string]int{}
	walk(d.root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			heading := Heading{Level: node.Level, Text: strings.TrimSpace(d.plainText(node))}
			attribute, _ := node.AttributeString("id")
			if id, _ := attribute.([]byte); len(id) > 0 {
				heading.ID = string(id)
			} else {
				base := slug(heading.Text)
				for heading.ID = base; d.anchors[heading.ID]; {
					repeats[base]++
					heading.ID = base + "-" + strconv.Itoa(repeats[base])
				}
			}
			node.SetAttributeString("id", heading.ID)
			d.anchors[heading.ID] = true
			d.Headings = append(d.Headings, heading)
		case *ast.HTMLBlock, *ast.RawHTML:
			for token := range tokens(d.rawText(node)) {
				for _, attribute := range token.Attr {
					if attribute.Key == "id" || attribute.Key == "name" && token.Data == "a" {
						d.anchors[attribute.Val] = true
					}
				}
			}
		}
	})
}

func (d *Document) liftTitle() {
	node := d.root.FirstChild()
	for node != nil && d.isInvisible(node) {
		node = node.NextSibling()
	}
	if heading, ok := node.(*ast.Heading); ok && heading.Level == 1 {
		d.Title, d.Headings = d.Headings[0], d.Headings[1:]
		d.root.RemoveChild(d.root, heading)
	}
}

func (d *Document) isInvisible(node ast.Node) bool {
	block, isHTML := node.(*ast.HTMLBlock)
	return node.Kind() == kindHidden || node.Kind() == ast.KindLinkReferenceDefinition ||
		isHTML && block.HTMLBlockType == ast.HTMLBlockType2
}

// slug makes the anchor that GitHub and Docusaurus would, so that links written for them still work.
func slug(heading string) string {
	id := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	if id == "" {
		return "section"
	}
	return id
}

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// plainText is what a reader sees of a node's inline content.
func (d *Document) plainText(root ast.Node) string {
	var plain strings.Builder
	walk(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Text:
			if node.IsRaw() {
				plain.Write(node.Value(d.source))
			} else {
				plain.WriteString(unescape(node.Value(d.source)))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.AutoLink:
			plain.Write(node.Label(d.source))
		}
	})
	return plain.String()
}

func unescape(markdown []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(markdown)))
}

func (d *Document) rawText(node ast.Node) string {
	if inline, ok := node.(*ast.RawHTML); ok {
		return string(inline.Segments.Value(d.source))
	}
	raw := string(node.Lines().Value(d.source))
	if block, ok := node.(*ast.HTMLBlock); ok && block.HasClosure() {
		raw += string(block.ClosureLine.Value(d.source))
	}
	return raw
}
