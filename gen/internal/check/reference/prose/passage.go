package prose

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Passage is a paragraph, a heading or a table's row, without its markup.
type Passage struct {
	Text      string
	Sentences []*Sentence
	Section   *Section
	Item      *Item
	// Above is the passage before it in its section. It is nil for a heading.
	Above *Passage
	// masked is Text with each byte of code replaced, so that no phrase is found in code.
	masked string
	pieces []piece
}

const mask = '\x01'

// maxPassage bounds what is read as sentences, since each term is weighed against the others. Longer text is data.
const maxPassage = 8 << 10

// Sentence is a sentence, or a table's cell. Start and End are offsets in its passage's Text, as a term's are.
type Sentence struct {
	*Passage
	Start, End int
	Terms      []*Term
	// Previous is nil for the first of a passage.
	Previous *Sentence
}

// Style says how a term is set off from the text around it.
type Style int

// The styles.
const (
	Plain Style = iota
	Quoted
	Bold
	CodeSpan
)

// Term is a code span, or a word in Latin letters.
type Term struct {
	Text       string
	Start, End int
	Style      Style
	Sentence   *Sentence
	index      int
}

// Span returns where in the file a term is.
func (t *Term) Span() diag.Span { return t.Part(0, len(t.Text)) }

// Part returns where in the file a part of a term's text is.
func (t *Term) Part(from, to int) diag.Span { return t.Sentence.span(t.Start+from, t.Start+to) }

// Next returns the term that follows in the sentence, or nil.
func (t *Term) Next() *Term { return t.Sentence.term(t.index + 1) }

// Previous returns the term that comes before in the sentence, or nil.
func (t *Term) Previous() *Term { return t.Sentence.term(t.index - 1) }

func (s *Sentence) term(index int) *Term {
	if index < 0 || index >= len(s.Terms) {
		return nil
	}
	return s.Terms[index]
}

// Lead returns the code span or the word in bold that a passage opens with, or nil.
func (p *Passage) Lead() *Term {
	if len(p.Sentences) == 0 {
		return nil
	}
	first := p.Sentences[0].term(0)
	if first == nil || first.Start > 1 || first.Style == Plain {
		return nil
	}
	return first
}

// Terms returns the terms of all its sentences.
func (p *Passage) Terms() (terms []*Term) {
	for _, sentence := range p.Sentences {
		terms = append(terms, sentence.Terms...)
	}
	return terms
}

// piece is a run of a passage's text that stands at one place in the file.
type piece struct{ inText, inFile int }

func (p *Passage) span(start, end int) diag.Span {
	offset := func(at int) int {
		i := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].inText > at })
		if i == 0 {
			return 0
		}
		return p.pieces[i-1].inFile + at - p.pieces[i-1].inText
	}
	return diag.Span{Start: offset(start), End: offset(end-1) + 1}
}

type textBuilder struct {
	strings.Builder
	pieces     []piece
	code, bold []diag.Span
}

func (b *textBuilder) copy(source []byte, start, end int) {
	b.pieces = append(b.pieces, piece{inText: b.Len(), inFile: start})
	text := bytes.TrimRight(source[start:end], "\r\n")
	endsLine := len(text) < end-start
	for {
		before, after, found := bytes.Cut(text, []byte("\u00a0"))
		b.Write(before)
		if !found {
			break
		}
		// Editors put a non-breaking space beside code. It takes a byte more than a space, so a new piece starts.
		b.insert(" ")
		start += len(text) - len(after)
		b.pieces = append(b.pieces, piece{inText: b.Len(), inFile: start})
		text = after
	}
	if endsLine {
		b.insert(" ")
	}
}

// insert adds text that is not in the file.
func (b *textBuilder) insert(text string) { b.WriteString(text) }

func (b *textBuilder) passage(section *Section) *Passage {
	p := &Passage{Text: b.String(), Section: section, pieces: b.pieces}
	if len(p.Text) > maxPassage {
		return p
	}
	masked := []byte(p.Text)
	for _, span := range b.code {
		for i := span.Start; i < span.End; i++ {
			masked[i] = mask
		}
	}
	p.masked = string(masked)
	var previous *Sentence
	for start := 0; start < len(p.Text); start = previous.End {
		previous = &Sentence{Passage: p, Start: start, End: sentenceEnd(p.masked, start), Previous: previous}
		previous.readTerms(b.bold)
		p.Sentences = append(p.Sentences, previous)
	}
	return p
}

func sentenceEnd(text string, start int) int {
	for i, char := range text[start:] {
		end := start + i + utf8.RuneLen(char)
		switch char {
		case '\n', '。', '！', '？':
			return end
		case '.', '!', '?':
			next := strings.TrimLeft(text[end:], " ")
			abbreviated := strings.HasSuffix(text[:end], "e.g.") || strings.HasSuffix(text[:end], "i.e.")
			if len(next) < len(text[end:]) && next != "" && !isLower(next[0]) && !abbreviated {
				return len(text) - len(next)
			}
		}
	}
	return len(text)
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func isAlphanumeric(b byte) bool { return isLower(b|0x20) || '0' <= b && b <= '9' }

func (s *Sentence) readTerms(bold []diag.Span) {
	text := s.masked[:s.End]
	for at := s.Start; at < s.End; at++ {
		end := termEnd(text, at)
		if end == at {
			continue
		}
		term := &Term{Text: s.Text[at:end], Start: at, End: end, Sentence: s, index: len(s.Terms)}
		switch {
		case text[at] == mask:
			term.Style = CodeSpan
		case slices.Contains(bold, diag.Span{Start: at, End: end}):
			term.Style = Bold
		case at > 0 && end < len(text) && text[at-1] == '"' && text[end] == '"':
			term.Style = Quoted
		}
		s.Terms = append(s.Terms, term)
		at = end - 1
	}
}

// termEnd returns the end of the term that starts at an offset, or that offset if none does.
func termEnd(text string, start int) int {
	if text[start] == mask {
		return len(text) - len(strings.TrimLeft(text[start:], string(mask)))
	}
	end := start
	if strings.HasPrefix(text[start:], "--") {
		end += 2
	} else if text[start] == '-' {
		end++
	}
	if end == len(text) || !isAlphanumeric(text[end]) {
		return start
	}
	for end < len(text) && (isAlphanumeric(text[end]) || strings.IndexByte("_-.:/%", text[end]) >= 0) {
		end++
	}
	return start + len(strings.TrimRight(text[start:end], "_-.:/"))
}

// Text reads a text that has no markup but backticks, such as a schema's description.
func Text(text string) *Passage {
	var b textBuilder
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			b.code = append(b.code, diag.Span{Start: b.Len(), End: b.Len() + len(part)})
		}
		b.insert(part)
	}
	return b.passage(nil)
}
