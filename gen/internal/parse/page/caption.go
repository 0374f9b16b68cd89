package page

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// CaptionOpening starts the text of every caption. Pages hold it, so it never changes.
const CaptionOpening = "Computed by " + toolName + " with Karmada"

// Caption is a paragraph that says what a table was computed from.
type Caption struct {
	Span diag.Span
	// Markdown is the paragraph on one line, and Text is what a reader sees of it.
	Markdown, Text string
}

// A formatter may wrap the line, and change its marks of emphasis.
var captionStart = regexp.MustCompile(`^[\s*_]*` + strings.ReplaceAll(CaptionOpening, " ", `\s+`) + `\s+v\d`)

func (w *walker) noteCaption(paragraph Text) {
	if captionStart.MatchString(paragraph.String) {
		line := strings.Join(strings.Fields(paragraph.String), " ")
		w.page.Captions = append(w.page.Captions, &Caption{Span: paragraph.Span(trim(paragraph.String, 0)), Markdown: line, Text: cellText(line)})
	}
}

// CaptionOf returns the caption that stands right under a table, or nil.
func (p *Page) CaptionOf(table *Table) *Caption {
	for _, caption := range p.Captions {
		if caption.Span.Start > table.Span.End {
			if strings.Trim(string(p.Source[table.Span.End:caption.Span.Start]), " \t\r\n>") != "" {
				return nil
			}
			return caption
		}
	}
	return nil
}

// WriteCaption returns the edit that gives a table a caption, in place of any that it has.
func (p *Page) WriteCaption(table *Table, text string) diag.Edit {
	markdown := "_" + CellOfText(text) + "_"
	if old := p.CaptionOf(table); old != nil {
		return diag.Edit{Span: old.Span, Text: markdown}
	}
	return p.insertBelow(table.Span, markdown)
}
