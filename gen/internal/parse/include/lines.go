package include

import (
	"iter"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// linesOf yields the lines of a part of a text, each with its span and without its line feed.
func linesOf(text string, part diag.Span) iter.Seq2[diag.Span, string] {
	return func(yield func(diag.Span, string) bool) {
		at := part.Start
		for line := range strings.Lines(text[part.Start:part.End]) {
			if !yield(diag.Span{Start: at, End: at + len(line)}, strings.TrimSuffix(line, "\n")) {
				return
			}
			at += len(line)
		}
	}
}

func all(text string) diag.Span { return diag.Span{End: len(text)} }

// lineStarts holds the offset of each line of a text, and then the text's length.
type lineStarts []int

func indexLines(text string) (starts lineStarts) {
	for span := range linesOf(text, all(text)) {
		starts = append(starts, span.Start)
	}
	return append(starts, len(text))
}

func (s lineStarts) count() int { return len(s) - 1 }

// span covers a half-open range of lines, counted from 0, as far as the text has them.
func (s lineStarts) span(from, to int) diag.Span {
	to = min(max(to, 0), s.count())
	return diag.Span{Start: s[min(max(from, 0), to)], End: s[to]}
}

// extend adds a part to a list, as one with the last if it goes on from there.
func extend(parts []diag.Span, part diag.Span) []diag.Span {
	last := len(parts) - 1
	switch {
	case part.Start >= part.End:
	case last >= 0 && parts[last].End == part.Start:
		parts[last].End = part.End
	default:
		parts = append(parts, part)
	}
	return parts
}
