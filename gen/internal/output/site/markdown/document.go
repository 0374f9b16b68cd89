// Package markdown turns a page into HTML that is safe to host, whoever wrote the page.
//
// It renders CommonMark, GitHub's extensions, and as much of Docusaurus's MDX as can be understood
// without running it. The grammar is that of the page package.
package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Document is a parsed page.
type Document struct {
	// Title is the first-level heading that opens the page, if there is one. The body leaves it out.
	Title Heading
	// OwnTitle is Title, unless that came from the front matter.
	OwnTitle Heading
	// Headings are the body's headings, in order.
	Headings []Heading

	source  []byte
	root    ast.Node
	anchors map[string]bool
	// alerts holds the kind of each quote that is an alert.
	alerts map[*ast.Blockquote]string
	// imports maps the names that an MDX page imports to their paths.
	imports map[string]string
}

// Heading is a heading and its anchor.
type Heading struct {
	Level int    `json:"level"`
	ID    string `json:"id"`
	Text  string `json:"text"`
	start int
}

// New prepares a parsed page for rendering. It changes the tree.
func New(tree *page.Tree) *Document {
	document := &Document{source: tree.Source, root: tree.Root, anchors: map[string]bool{}, imports: map[string]string{}, alerts: map[*ast.Blockquote]string{}}
	document.removeModules()
	document.collectAnchors()
	document.extractTitle()
	return document
}

// SetTitle gives a page with no title of its own the one from its front matter, and an anchor for it.
func (d *Document) SetTitle(title string) {
	if id := slug(title); d.Title.ID == "" && title != "" && !d.anchors[id] {
		d.Title, d.anchors[id] = Heading{Level: 1, ID: id, Text: title}, true
	}
}

// HeadingAt returns the last heading of the body that starts at or before an offset.
func (d *Document) HeadingAt(offset int) (found Heading) {
	for _, heading := range d.Headings {
		if heading.start <= offset {
			found = heading
		}
	}
	return found
}

// HasAnchor reports whether a link to this fragment leads somewhere.
func (d *Document) HasAnchor(id string) bool { return id == "" || id == "top" || d.anchors[id] }

func (d *Document) collectAnchors() {
	repeats := map[string]int{}
	walk(d.root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			heading := Heading{Level: node.Level, start: node.Pos(), Text: strings.TrimSpace(d.plainText(node))}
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
		case *ast.Blockquote:
			d.findAlert(node)
		case *page.Markup, *ast.RawHTML:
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

func (d *Document) extractTitle() {
	node := d.root.FirstChild()
	for node != nil && d.isInvisible(node) {
		node = node.NextSibling()
	}
	if heading, ok := node.(*ast.Heading); ok && heading.Level == 1 {
		d.Title, d.Headings = d.Headings[0], d.Headings[1:]
		d.OwnTitle = d.Title
		d.root.RemoveChild(d.root, heading)
	}
}

func (d *Document) isInvisible(node ast.Node) bool {
	if node.Kind() != page.KindMarkup {
		return node.Kind() == ast.KindLinkReferenceDefinition
	}
	raw := strings.TrimSpace(d.rawText(node))
	return strings.HasPrefix(raw, "<!--") || strings.HasPrefix(raw, "{/*")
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
	return string(node.Lines().Value(d.source))
}
