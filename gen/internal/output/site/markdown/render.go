package markdown

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Target is a kind of node that a result can be about.
type Target int

// The targets.
const (
	Table Target = iota
	CodeSpan
	Fence
)

// Host is the site that a page is rendered for. The text that Frame and Messages return is trusted:
// it is the only way for a Hugo shortcode to get into the output.
type Host interface {
	// Link returns the address for a destination inside the site, or false if it leads nowhere.
	Link(destination string, at diag.Span) (string, bool)
	// Image does the same for an image.
	Image(destination string, at diag.Span) (string, bool)
	// Frame returns what goes before and after the node that covers an offset.
	Frame(target Target, offset int) (before, after string)
	// Sentences returns the sentences to frame that start in a span, in order.
	Sentences(within diag.Span) []Sentence
	// Tip returns that of the name which starts a span, or nil.
	Tip(of diag.Span) *Tip
	// Includes returns the files that are named in a span, in order.
	Includes(within diag.Span) []Include
	// Partial returns a Markdown file that the page imports by a path, or nil if it cannot be shown.
	Partial(path string, at diag.Span) *Partial
	// Flag returns the severity of the worst finding that points into a span, if any does. It is Sound if those only
	// tell of something that is missing beside it.
	Flag(span diag.Span) diag.Severity
	// Messages returns whatever has yet to be said about the source before an offset.
	Messages(offset int) string
}

// Passage is the plain text under one heading.
type Passage struct {
	Heading Heading
	Text    string
}

// Render returns the page's body as HTML, and its text for a search index. It leaves the document as it is.
func (d *Document) Render(host Host, highlighter *Highlighter) (string, []Passage) {
	r := &rendering{Document: d, host: host, highlighter: highlighter, standard: standardRenderers{}}
	for _, standard := range []renderer.NodeRenderer{
		goldhtml.NewRenderer(),
		extension.NewStrikethroughHTMLRenderer(),
		extension.NewFootnoteHTMLRenderer(),
	} {
		standard.RegisterFuncs(r.standard)
	}
	r.children(d.root)
	r.trusted(host.Messages(len(d.source)))
	r.startPassage(Heading{})
	return r.done.String(), r.passages
}

type standardRenderers map[ast.NodeKind]renderer.NodeRendererFunc

func (s standardRenderers) Register(kind ast.NodeKind, render renderer.NodeRendererFunc) {
	s[kind] = render
}

type rendering struct {
	*Document
	output
	elements
	host        Host
	highlighter *Highlighter
	standard    standardRenderers

	passages []Passage
	heading  Heading
	prose    strings.Builder
	// headingsDone counts the entries of Headings that have been written.
	headingsDone int
	codeSize     int
}

// output keeps the page's own text apart from shortcodes. It is a goldmark writer.
type output struct {
	bytes.Buffer
	done strings.Builder
}

func (o *output) Buffered() int { return o.Len() }
func (o *output) Flush() error  { return nil }

// write appends markup. Every argument is escaped.
func (o *output) write(format string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	fmt.Fprintf(o, format, escaped...)
}

// trusted escapes what Hugo would act on in the text so far, and then appends a shortcode as it is.
func (o *output) trusted(shortcode string) {
	text := strings.ToValidUTF8(o.String(), "\uFFFD")
	text = strings.ReplaceAll(text, "{{", "&#123;&#123;")
	o.done.WriteString(text)
	o.done.WriteString(shortcode)
	o.Reset()
}

func (r *rendering) startPassage(heading Heading) {
	text := strings.Join(strings.Fields(r.prose.String()), " ")
	if text != "" || r.heading.ID != "" {
		r.passages = append(r.passages, Passage{r.heading, text})
	}
	r.heading = heading
	r.prose.Reset()
}

// children renders what a node holds. Elements that the page opened in it end with it.
func (r *rendering) children(parent ast.Node) {
	outer := r.floor
	r.floor = len(r.open)
	r.each(parent)
	r.closeDownTo(r.floor)
	r.floor = outer
}

func (r *rendering) each(parent ast.Node) {
	if first := parent.FirstChild(); first != nil && first.Type() == ast.TypeInline && parent.Type() == ast.TypeBlock && parent.Lines().Len() > 0 {
		lines := parent.Lines()
		if sentences := r.host.Sentences(diag.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop}); len(sentences) > 0 {
			r.writeSentences(parent, sentences)
			return
		}
	}
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if !belongsToMarker(child) {
			r.node(child)
			r.closeEnded()
		}
	}
}

func (r *rendering) node(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		r.writeHeading(node)
	case *ast.FencedCodeBlock:
		r.framed(Fence, node.Pos(), func() { r.writeFence(node) })
	case *ast.CodeBlock:
		r.writeCodeBlock(node, fenceInfo{})
	case *ast.CodeSpan:
		r.framed(CodeSpan, node.Pos(), func() { r.withTip(node) })
	case *ast.Emphasis:
		r.withTip(node)
	case *ast.Link:
		r.writeLink(node, unescape(node.Destination), unescape(node.Title), func() { r.children(node) })
	case *ast.AutoLink:
		r.writeAutoLink(node)
	case *ast.Image:
		r.writeImage(node, unescape(node.Destination), r.plainText(node), []html.Attribute{{Key: "title", Val: unescape(node.Title)}})
	case *ast.RawHTML:
		r.writeRaw(node, r.rawText(node))
	case *ast.Blockquote:
		r.writeQuote(node)
	case *east.Table:
		r.writeTable(node)
	case *east.TaskCheckBox:
		r.write(`<input type="checkbox" disabled aria-label="Done"`)
		if node.IsChecked {
			r.write(" checked")
		}
		r.write("> ")
	case *page.Markup:
		r.withIncludes(node, func() { r.writeMarkup(node) })
	case *ast.Paragraph, *ast.TextBlock:
		r.withIncludes(node, func() {
			r.prose.WriteString(r.plainText(node) + " ")
			r.writeStandard(node)
		})
	default:
		r.writeStandard(node)
	}
	if node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
		r.writeMessages(node.Lines().At(node.Lines().Len() - 1).Stop)
	}
}

func (r *rendering) writeMessages(offset int) {
	if messages := r.host.Messages(offset); messages != "" {
		r.trusted(messages)
	}
}

func (r *rendering) framed(target Target, offset int, write func()) {
	before, after := r.host.Frame(target, offset)
	if before != "" {
		r.trusted(before)
	}
	write()
	if after != "" {
		r.trusted(after)
	}
}

// writeStandard leaves a node to goldmark, whose renderers fail only if the writer does.
func (r *rendering) writeStandard(node ast.Node) {
	render := r.standard[node.Kind()]
	if render == nil {
		r.each(node)
		return
	}
	if status, _ := render(&r.output, r.source, node, true); status != ast.WalkSkipChildren {
		r.children(node)
	}
	_, _ = render(&r.output, r.source, node, false)
}

func (r *rendering) writeHeading(node *ast.Heading) {
	heading := r.Headings[r.headingsDone]
	r.headingsDone++
	r.startPassage(heading)
	tag := fmt.Sprintf("h%d", max(heading.Level, 2))
	r.write(`<%s id="%s">`, tag, heading.ID)
	r.children(node)
	r.write(`<a class="anchor" href="#%s" aria-label="Link to this section"></a></%s>`+"\n", heading.ID, tag)
}

func (r *rendering) writeMarkup(node *page.Markup) {
	switch raw := r.rawText(node); {
	case node.Marker != "":
		r.writeMarker(node)
	case strings.HasPrefix(strings.TrimSpace(raw), "<") || r.isInvisible(node):
		r.writeRaw(node, mdxComment().ReplaceAllString(raw, ""))
	default:
		r.write("<p>%s</p>\n", raw)
	}
}
