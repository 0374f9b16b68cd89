// Package prose reads a page as a reader sees it: sections, lists and sentences without their markup, and the
// few phrases in which English and Chinese state a default, a value or a stage. It knows no schema and no flag.
package prose

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Page holds the text of a page, in order.
type Page struct {
	Source []byte
	// Title is that of the front matter, or else the first heading. It may be empty.
	Title    *Passage
	Sections []*Section
	Lists    []*List
}

// Section is what stands between one heading and the next.
type Section struct {
	// Heading is empty above the first heading. It is the first of Passages.
	Heading *Passage
	// Start is its offset in the file.
	Start    int
	Parent   *Section
	Passages []*Passage
	Code     []*Code
	level    int
}

// Code is a code block, or a block of HTML.
type Code struct {
	Text     page.Text
	Language string
	IsHTML   bool
	Section  *Section
	// Intro is the last passage above it in its section.
	Intro *Passage
}

// List is a list, or the body of a table.
type List struct {
	// Parent is the item that holds it, and Intro the last passage above it.
	Parent *Item
	Intro  *Passage
	Items  []*Item
}

// Item is an item of a list, or a row of a table.
type Item struct {
	List     *List
	Passages []*Passage
}

// Lead returns the term that an item opens with and is about, or nil.
func (i *Item) Lead() *Term {
	if i == nil || len(i.Passages) == 0 {
		return nil
	}
	return i.Passages[0].Lead()
}

var frontMatterTitle = regexp.MustCompile(`(?m)^title\s*[:=]\s*["']?(.*?)["']?\s*$`)

// Read reads a page.
func Read(source []byte) *Page {
	tree := page.ParseTree(source)
	r := reader{source: tree.Source, page: &Page{Source: source}}
	r.open(0, &textBuilder{})
	r.children(tree.Root)
	r.page.Title = r.page.Sections[min(1, len(r.page.Sections)-1)].Heading
	title := frontMatterTitle.FindSubmatch(source[:tree.FrontMatter.Span.End])
	if title != nil {
		var text textBuilder
		text.insert(string(title[1]))
		r.page.Title = text.passage(r.page.Sections[0])
	}
	return r.page
}

// ReadCode reads a YAML file as a page with one code block.
func ReadCode(source []byte) *Page {
	r := reader{page: &Page{Source: source}}
	r.open(0, &textBuilder{})
	r.page.Title = r.section.Heading
	r.section.Code = []*Code{{Text: page.WholeFile(source), Section: r.section, Intro: r.section.Heading}}
	return r.page
}

type reader struct {
	source  []byte
	page    *Page
	section *Section
	item    *Item
}

func (r *reader) open(level int, heading *textBuilder) {
	parent := r.section
	for parent != nil && parent.level >= level {
		parent = parent.Parent
	}
	r.section = &Section{Parent: parent, level: level}
	r.section.Heading = heading.passage(r.section)
	r.section.Passages = []*Passage{r.section.Heading}
	r.page.Sections = append(r.page.Sections, r.section)
}

func (r *reader) children(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		r.block(child)
	}
}

func (r *reader) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		r.open(node.Level, r.inline(&textBuilder{}, node))
		r.section.Start = node.Pos()
	case *ast.Paragraph, *ast.TextBlock:
		r.add(r.inline(&textBuilder{}, node))
	case *ast.FencedCodeBlock:
		r.addCode(node).Language = strings.ToLower(string(node.Language(r.source)))
	case *ast.CodeBlock:
		r.addCode(node)
	case *page.Markup:
		r.addCode(node).IsHTML = true
	case *ast.List:
		r.list(node, r.children)
	case *east.Table:
		r.list(node, r.row)
	default:
		r.children(node)
	}
}

func (r *reader) last() *Passage { return r.section.Passages[len(r.section.Passages)-1] }

func (r *reader) add(text *textBuilder) {
	passage := text.passage(r.section)
	passage.Item = r.item
	passage.Above = r.last()
	r.section.Passages = append(r.section.Passages, passage)
	if r.item != nil {
		r.item.Passages = append(r.item.Passages, passage)
	}
}

func (r *reader) addCode(node ast.Node) *Code {
	code := &Code{Text: page.TextOf(r.source, node.Lines()), Section: r.section, Intro: r.last()}
	r.section.Code = append(r.section.Code, code)
	return code
}

func (r *reader) list(node ast.Node, read func(ast.Node)) {
	list := &List{Parent: r.item, Intro: r.last()}
	r.page.Lists = append(r.page.Lists, list)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Kind() != east.KindTableHeader {
			r.item = &Item{List: list}
			list.Items = append(list.Items, r.item)
			read(child)
		}
	}
	r.item = list.Parent
}

// label matches the name of a column or a row that says what its cells are.
var label = regexp.MustCompile(`(?i)^(default( value| state)?|(\w+ )?values|(feature )?gate|stage|默认(值|状态)?|可选值|取值|特性(门控|开关)|阶段)$`)

// row makes a sentence of each cell. One that has a label reads "Default: 5", as it would in a list.
func (r *reader) row(row ast.Node) {
	text := &textBuilder{}
	header := row.Parent().FirstChild().FirstChild()
	for cell := row.FirstChild(); cell != nil && header != nil; cell = cell.NextSibling() {
		name := strings.TrimSpace(r.inline(&textBuilder{}, header).String())
		switch {
		case cell == row.FirstChild():
		case row.ChildCount() == 2 && label.MatchString(text.String()):
			text.insert(": ")
		case label.MatchString(name):
			text.insert("\n" + name + ": ")
		default:
			text.insert("\n")
		}
		r.inline(text, cell)
		header = header.NextSibling()
	}
	r.add(text)
}

func (r *reader) inline(text *textBuilder, parent ast.Node) *textBuilder {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		start := text.Len()
		switch node := child.(type) {
		case *ast.Text:
			text.copy(r.source, node.Segment.Start, node.Segment.Stop)
			if node.SoftLineBreak() || node.HardLineBreak() {
				text.insert(" ")
			}
		case *ast.CodeSpan:
			r.inline(text, node)
			text.code = append(text.code, diag.Span{Start: start, End: text.Len()})
		case *ast.Emphasis:
			r.inline(text, node)
			text.bold = append(text.bold, diag.Span{Start: start, End: text.Len()})
		case *ast.RawHTML, *ast.AutoLink, *ast.Image, *east.Strikethrough:
			text.insert(" ")
		default:
			r.inline(text, node)
		}
	}
	return text
}

// Around returns what a passage stands under, the nearest first: the first passages of the items that hold it,
// and the headings.
func (p *Passage) Around() (above []*Passage) {
	for item := p.Item; item != nil; item = item.List.Parent {
		if len(item.Passages) > 0 && item.Passages[0] != p {
			above = append(above, item.Passages[0])
		}
	}
	for section := p.Section; section != nil; section = section.Parent {
		above = append(above, section.Heading)
	}
	return above
}
