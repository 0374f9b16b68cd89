package inclusion

import (
	"slices"
	"sort"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// File is a file that has been included.
type File struct {
	// Path is absolute.
	Path   string
	Source []byte
	Text   page.Text
}

// Text is what a reader sees, and where each piece of it was written.
type Text struct {
	String string
	pieces []piece
}

// piece is a span of the Text that is found at an offset in a file's text.
type piece struct {
	diag.Span
	file *File
	from int
}

func textOf(file *File) *Text {
	return &Text{String: file.Text.String, pieces: []piece{{Span: diag.Span{End: len(file.Text.String)}, file: file}}}
}

// pieceAt returns the index of the piece that has an offset, else of the next one.
func (t *Text) pieceAt(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].End > offset })
}

// Origin returns the file in which a span starts, and the span there as far as that file's piece goes.
// The text must not be empty.
func (t *Text) Origin(span diag.Span) (*File, diag.Span) {
	p := t.pieces[min(t.pieceAt(span.Start), len(t.pieces)-1)]
	inFile := func(offset int) int { return p.from + min(max(offset, p.Start), p.End) - p.Start }
	return p.file, p.file.Text.Span(diag.Span{Start: inFile(span.Start), End: inFile(span.End)})
}

// Move takes a diagnostic to the file that it is about. It drops a fix that is not all in one piece of that file.
func (t *Text) Move(found diag.Diagnostic) (*File, diag.Diagnostic) {
	file, _ := t.Origin(found.Span)
	isElsewhere := func(edit diag.Edit) bool {
		at := t.pieceAt(edit.Start)
		return at == len(t.pieces) || t.pieces[at].file != file || edit.Start < t.pieces[at].Start || edit.End > t.pieces[at].End
	}
	if found.Fix != nil && slices.ContainsFunc(found.Fix.Edits, isElsewhere) {
		found.Fix = nil
	}
	return file, found.Moved(func(span diag.Span) diag.Span {
		_, moved := t.Origin(span)
		return moved
	})
}

type builder struct {
	out    strings.Builder
	pieces []piece
}

func (b *builder) text() *Text { return &Text{String: b.out.String(), pieces: b.pieces} }

// add appends a part of another text.
func (b *builder) add(from *Text, part diag.Span) {
	shift := b.out.Len() - part.Start
	b.out.WriteString(from.String[part.Start:part.End])
	for _, p := range from.pieces[from.pieceAt(part.Start):] {
		start, end := max(p.Start, part.Start), min(p.End, part.End)
		if start >= end {
			return
		}
		b.addPiece(piece{diag.Span{Start: start + shift, End: end + shift}, p.file, p.from + start - p.Start})
	}
}

func (b *builder) addPiece(next piece) {
	if len(b.pieces) > 0 {
		last := &b.pieces[len(b.pieces)-1]
		if last.file == next.file && last.End == next.Start && last.from+last.End-last.Start == next.from {
			last.End = next.End
			return
		}
	}
	b.pieces = append(b.pieces, next)
}

// addLines appends the lines of a part of another text. Cut says how many bytes to leave out at the start of each.
func (b *builder) addLines(from *Text, part diag.Span, cut func(line string) int) {
	at := part.Start
	for line := range strings.Lines(from.String[part.Start:part.End]) {
		b.add(from, diag.Span{Start: at + cut(line), End: at + len(line)})
		at += len(line)
	}
}

// dedented takes away the indentation that all lines share.
func (t *Text) dedented() *Text {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	shared := len(t.String)
	for line := range strings.Lines(t.String) {
		if strings.TrimSpace(line) != "" {
			shared = min(shared, indentOf(line))
		}
	}
	var b builder
	b.addLines(t, diag.Span{End: len(t.String)}, func(line string) int { return min(shared, indentOf(line)) })
	return b.text()
}

// fenced returns the text as a code block of Markdown.
func (t *Text) fenced(language string) *Text {
	const fence = "~~~~~~~~"
	var b builder
	b.out.WriteString(fence + language + "\n")
	b.add(t, diag.Span{End: len(t.String)})
	b.out.WriteString(fence + "\n")
	return b.text()
}

// Insertion is a text that takes the place of a span.
type Insertion struct {
	At diag.Span
	// Indent is put before each line but the first.
	Indent string
	Text   *Text
}

// Fill returns a fence's text with insertions, which are in order. Its own pieces are of a file with no Path.
func Fill(fence page.Text, insertions []Insertion) *Text {
	return textOf(&File{Text: fence}).with(insertions)
}

func (t *Text) with(insertions []Insertion) *Text {
	if len(insertions) == 0 {
		return t
	}
	var b builder
	done := 0
	for _, inserted := range insertions {
		b.add(t, diag.Span{Start: done, End: inserted.At.Start})
		done = inserted.At.End
		at := 0
		// The line that names the file gives the last line its end.
		for line := range strings.Lines(strings.TrimSuffix(inserted.Text.String, "\n")) {
			if at > 0 {
				b.out.WriteString(inserted.Indent)
			}
			b.add(inserted.Text, diag.Span{Start: at, End: at + len(line)})
			at += len(line)
		}
	}
	b.add(t, diag.Span{Start: done, End: len(t.String)})
	return b.text()
}
