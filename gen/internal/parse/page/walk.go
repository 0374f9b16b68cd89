package page

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
)

// walker visits blocks in page order, and ties each directive to what follows it.
type walker struct {
	verbs   Verbs
	page    *Page
	source  []byte
	base    int
	section *Section
	// waiting are the directives that nothing but comments has followed yet.
	waiting []*Directive
	// includes is nil for a page that has none.
	includes *includeFinder
}

func (w *walker) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch block := node.(type) {
	case *ast.Heading:
		w.waiting = nil
		heading := w.text(block.Lines())
		w.section = &Section{Heading: strings.TrimSpace(heading.String)}
		if mayHoldDirective([]byte(heading.String)) {
			w.scan(heading, false)
		}
	case *ast.FencedCodeBlock:
		fence := w.fence(block)
		w.page.Fences = append(w.page.Fences, fence)
		for _, directive := range w.waiting {
			directive.Fence = fence
		}
		w.waiting = nil
		w.findIncludes(block, fence)
	case *ast.Paragraph, *ast.TextBlock:
		w.findIncludes(block, nil)
		w.noteUnfenced(block)
		w.paragraph(block)
	case *Markup:
		w.findIncludes(block, nil)
		switch {
		case !block.raw:
			w.scan(w.text(block.Lines()), true)
		case block.closer != nil:
			w.reportUnclosed(w.text(block.Lines()), 0, "element")
		default:
			w.noteUnfenced(block)
		}
		return ast.WalkSkipChildren, nil
	case *ast.CodeBlock, *ast.ThematicBreak:
		w.findIncludes(block, nil)
		w.noteUnfenced(block)
		w.waiting = nil
	}
	return ast.WalkContinue, nil
}

func (w *walker) noteUnfenced(block ast.Node) {
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		if bytes.HasPrefix(bytes.TrimLeft(w.source[w.base+line.Start:w.base+line.Stop], " \t"), []byte(typeKey+":")) {
			w.page.Unfenced = append(w.page.Unfenced, w.trimmed(line))
			return
		}
	}
}

func (w *walker) paragraph(block ast.Node) {
	lines := block.Lines()
	if lines.Len() == 0 {
		return
	}
	whole := w.source[w.base+lines.At(0).Start : w.base+lines.At(lines.Len()-1).Stop]
	if last := w.lastDirective(); len(w.waiting) == 0 && last != nil && bytes.IndexByte(whole, '|') >= 0 &&
		last.Section == w.section && last.Table == nil && last.Fence == nil && last.LaterTable == nil {
		last.LaterTable = readTable(w.text(lines))
	}
	if len(w.waiting) == 0 && !mayHoldDirective(whole) {
		return
	}
	paragraph := w.text(lines)
	w.noteCaption(paragraph)
	if len(w.waiting) > 0 {
		table := readTable(paragraph)
		for _, directive := range w.waiting {
			directive.Table, directive.BrokenTable = table, table == nil && looksLikeTable(paragraph)
			if table == nil {
				directive.Prose = w.proseAfter(directive, block)
			}
		}
		w.waiting = nil
	}
	w.scan(paragraph, false)
}

// proseAfter returns the span of a paragraph, or of the list that it opens if the directive stands before that.
// It is empty if anything but markup stands between them.
func (w *walker) proseAfter(directive *Directive, paragraph ast.Node) diag.Span {
	outermost := paragraph
	for outermost.PreviousSibling() == nil && outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	if outermost.PreviousSibling() == nil || outermost.PreviousSibling().Kind() != KindMarkup {
		return diag.Span{}
	}
	whole := paragraph
	item := paragraph.Parent()
	if item.Kind() == ast.KindListItem && item.PreviousSibling() == nil && w.base+item.Pos() >= directive.Span.End {
		whole = item.Parent()
	}
	span := w.trimmed(paragraph.Lines().At(0))
	_ = ast.Walk(whole, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
			span.End = max(span.End, w.base+node.Lines().At(node.Lines().Len()-1).Stop)
		}
		return ast.WalkContinue, nil
	})
	return span
}

func (w *walker) lastDirective() *Directive {
	if len(w.page.Directives) == 0 {
		return nil
	}
	return w.page.Directives[len(w.page.Directives)-1]
}

func (w *walker) text(lines *text.Segments) Text {
	builder := textBuilder{lines: make([]lineOrigin, 0, lines.Len())}
	if lines.Len() > 0 {
		builder.out.Grow(max(lines.At(lines.Len()-1).Stop-lines.At(0).Start, 0) + 1)
	}
	for i := range lines.Len() {
		line := lines.At(i)
		start := min(line.Start, line.Stop)
		builder.add(string(w.source[w.base+start:w.base+line.Stop]), w.base+start, max(line.Padding, 0))
	}
	return builder.text()
}

// trimmed returns the span of a line without the white space around it.
func (w *walker) trimmed(line text.Segment) diag.Span {
	return trim(string(w.source[w.base+line.Start:w.base+line.Stop]), w.base+line.Start)
}

func trim(s string, offset int) diag.Span {
	const space = " \t\r\n"
	start := offset + len(s) - len(strings.TrimLeft(s, space))
	return diag.Span{Start: start, End: start + len(strings.Trim(s, space))}
}

func (w *walker) report(note diag.Diagnostic) { w.page.Diagnostics = append(w.page.Diagnostics, note) }
