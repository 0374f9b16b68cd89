package page

import (
	"bytes"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// LineBreak returns what starts a new line in the same list or quote as the text at offset: the
// page's own line end, and then the line's prefix with any list markers blanked.
func (p *Page) LineBreak(offset int) string {
	start := p.lineStart(offset)
	prefix := strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, strings.TrimPrefix(string(p.Source[start:offset]), diag.BOM))

	end := p.lineEnd(offset)
	if end == len(p.Source) {
		end = start - 1
	}
	switch {
	case end < 0:
		return "\n" + prefix
	case bytes.HasPrefix(p.Source[end:], []byte("\r\n")) || bytes.HasSuffix(p.Source[:end+1], []byte("\r\n")):
		return "\r\n" + prefix
	}
	return string(p.Source[end]) + prefix
}

func (p *Page) lineStart(offset int) int { return bytes.LastIndexAny(p.Source[:offset], "\r\n") + 1 }

func (p *Page) lineEnd(offset int) int {
	if end := bytes.IndexAny(p.Source[offset:], "\r\n"); end >= 0 {
		return offset + end
	}
	return len(p.Source)
}

// withLineBreaks rewrites the line feeds of text as lineBreak, leaving no spaces on empty lines.
func withLineBreaks(text, lineBreak string) string {
	var out strings.Builder
	for i, line := range strings.Split(text, "\n") {
		switch {
		case i == 0:
		case line == "":
			out.WriteString(strings.TrimRight(lineBreak, " \t"))
		default:
			out.WriteString(lineBreak)
		}
		out.WriteString(line)
	}
	return out.String()
}

// BlankLineBefore returns the edit that puts an empty line above the line that starts at offset.
func (p *Page) BlankLineBefore(offset int) diag.Edit {
	start := p.lineStart(offset)
	lineEnd, prefix := "\n", strings.TrimRight(string(p.Source[start:offset]), " \t")
	if bytes.HasSuffix(p.Source[:start], []byte("\r\n")) {
		lineEnd = "\r\n"
	} else if start > 0 {
		lineEnd = string(p.Source[start-1])
	}
	return diag.Edit{Span: diag.Span{Start: start, End: start}, Text: prefix + lineEnd}
}

// InsertAfter returns the edit that puts a block of Markdown below a directive that stands alone.
func (p *Page) InsertAfter(directive *Directive, block string) diag.Edit {
	start := p.lineStart(directive.Span.Start)
	firstComment := start + bytes.IndexAny(p.Source[start:], "<{")
	return p.insertBelow(diag.Span{Start: firstComment, End: directive.Span.End}, block)
}

// insertBelow puts a block under another, in the same list or quote.
func (p *Page) insertBelow(above diag.Span, block string) diag.Edit {
	end := p.lineEnd(above.End)
	text := "\n\n" + block
	rest := bytes.TrimPrefix(bytes.TrimPrefix(p.Source[end:], []byte("\r")), []byte("\n"))
	if next := rest[:p.lineEnd(len(p.Source)-len(rest))-(len(p.Source)-len(rest))]; len(bytes.Trim(next, " \t>")) > 0 {
		text += "\n"
	}
	return diag.Edit{Span: diag.Span{Start: end, End: end}, Text: withLineBreaks(text, p.LineBreak(above.Start))}
}

// ReplaceContent returns the edit that gives a closed fence other lines.
func (p *Page) ReplaceContent(fence *Fence, lines string) diag.Edit {
	closing := p.lineStart(fence.Span.End)
	return diag.Edit{
		Span: diag.Span{Start: fence.Opening.End, End: len(bytes.TrimSuffix(bytes.TrimSuffix(p.Source[:closing], []byte("\n")), []byte("\r")))},
		Text: withLineBreaks("\n"+strings.TrimSuffix(lines, "\n"), p.LineBreak(fence.Opening.Start)),
	}
}
