package page

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Text is lines taken out of a file, without their prefixes and with line feeds for line ends.
// It remembers where each line came from.
type Text struct {
	String string
	lines  []lineOrigin
}

type lineOrigin struct {
	inText, inFile int
	// padding counts the spaces that stand for the rest of a tab, and so are not in the file.
	padding int
}

// WholeFile returns all of a file but its BOM as text.
func WholeFile(source []byte) Text {
	var builder textBuilder
	whole := string(withLineFeeds(source))
	body := strings.TrimPrefix(whole, diag.BOM)
	offset := len(whole) - len(body)
	for line := range strings.Lines(body) {
		builder.add(line, offset, 0)
		offset += len(line)
	}
	return builder.text()
}

// Offset translates an offset in the text to one in the file.
func (t Text) Offset(inText int) int {
	if len(t.lines) == 0 {
		return 0
	}
	inText = min(inText, len(t.String)-1)
	i := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].inText > inText })
	line := t.lines[max(i-1, 0)]
	return line.inFile + max(inText-line.inText-line.padding, 0)
}

// Span translates a span of the text to one of the file.
func (t Text) Span(inText diag.Span) diag.Span {
	return diag.Span{Start: t.Offset(inText.Start), End: t.Offset(inText.End)}
}

// Edited returns the text with some edits, which are in order and apart. Offsets still lead to the file.
func (t Text) Edited(edits []diag.Edit) Text {
	var out strings.Builder
	var origins []lineOrigin
	keep := func(start, end int) {
		origins = append(origins, lineOrigin{inText: out.Len(), inFile: t.Offset(start)})
		first := sort.Search(len(t.lines), func(i int) bool { return t.lines[i].inText >= start })
		for _, line := range t.lines[first:] {
			if line.inText >= end {
				break
			}
			line.inText += out.Len() - start
			origins = append(origins, line)
		}
		out.WriteString(t.String[start:end])
	}
	done := 0
	for _, edit := range edits {
		keep(done, edit.Start)
		origins = append(origins, lineOrigin{inText: out.Len(), inFile: t.Offset(edit.Start), padding: len(edit.Text)})
		out.WriteString(edit.Text)
		done = edit.End
	}
	keep(done, len(t.String))
	return Text{String: out.String(), lines: origins}
}

// Part returns a span of the text as a text of its own, which ends in a line feed.
func (t Text) Part(span diag.Span) Text {
	return t.Edited([]diag.Edit{{Span: diag.Span{End: span.Start}}, {Span: diag.Span{Start: span.End, End: len(t.String)}, Text: "\n"}})
}

type textBuilder struct {
	out   strings.Builder
	lines []lineOrigin
}

func (b *textBuilder) add(line string, inFile, padding int) {
	b.lines = append(b.lines, lineOrigin{inText: b.out.Len(), inFile: inFile, padding: padding})
	b.out.WriteString(strings.Repeat(" ", padding))
	b.out.WriteString(strings.TrimRight(line, "\r\n"))
	b.out.WriteByte('\n')
}

func (b *textBuilder) text() Text { return Text{String: b.out.String(), lines: b.lines} }

// TextAt returns a text that is not in the file, and all of which stands for one offset there.
func TextAt(text string, inFile int) Text {
	return Text{String: text, lines: []lineOrigin{{inFile: inFile, padding: len(text)}}}
}

// TextOf returns the lines of a node of a Tree.
func TextOf(source []byte, lines *text.Segments) Text { return (&walker{source: source}).text(lines) }
