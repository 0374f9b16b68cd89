package unverified

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/docproof/docproof/gen/internal/diag"
)

// text is a page as a list of words, so that spacing, wrapping and line ends make no difference.
type text struct {
	source []byte
	words  []string
	spans  []diag.Span
	// lineStarts holds the index of the first word of each line that has one, and then the number of words.
	lineStarts []int
}

// stretch is a half-open range of a text's words.
type stretch struct{ from, to int }

func (s stretch) size() int { return s.to - s.from }

func (s stretch) overlap(other stretch) int {
	return max(min(s.to, other.to)-max(s.from, other.from), 0)
}

// word leaves out punctuation, which any two tables or manifests share, but for the backticks that tie a lone value to
// its place. Chinese has no spaces, so each of its characters is a word.
var word = regexp.MustCompile("\\p{Han}|(?:[^\\P{L}\\p{Han}]|\\pN)+|`+")

// readText leaves out the directives, whose words are no part of a result.
func readText(source []byte, directives []diag.Span) *text {
	t := &text{source: source}
	done := 0
	for _, at := range word.FindAllIndex(source, -1) {
		for len(directives) > 0 && directives[0].End <= at[0] {
			directives = directives[1:]
		}
		if len(directives) > 0 && directives[0].Contains(at[0]) {
			continue
		}
		if len(t.words) == 0 || bytes.ContainsAny(source[done:at[0]], "\r\n") {
			t.lineStarts = append(t.lineStarts, len(t.words))
		}
		t.words = append(t.words, string(source[at[0]:at[1]]))
		t.spans = append(t.spans, diag.Span{Start: at[0], End: at[1]})
		done = at[1]
	}
	t.lineStarts = append(t.lineStarts, len(t.words))
	return t
}

func (t *text) within(span diag.Span) stretch {
	index := func(offset int) int {
		return sort.Search(len(t.spans), func(i int) bool { return t.spans[i].Start >= offset })
	}
	return stretch{index(span.Start), index(span.End)}
}

// spanOf takes a stretch that is not empty.
func (t *text) spanOf(s stretch) diag.Span {
	return diag.Span{Start: t.spans[s.from].Start, End: t.spans[s.to-1].End}
}

func (t *text) wordsOf(s stretch) []string { return t.words[s.from:s.to] }

func (t *text) join(s stretch) string { return strings.Join(t.wordsOf(s), " ") }

// copiesOf lists the places that have some words, of which there is at least one.
func (t *text) copiesOf(words []string) []stretch {
	var copies []stretch
	for i := 0; i+len(words) <= len(t.words); i++ {
		if slices.Equal(t.words[i:i+len(words)], words) {
			copies = append(copies, stretch{i, i + len(words)})
			i += len(words) - 1
		}
	}
	return copies
}

func (t *text) lines() []string {
	lines := make([]string, len(t.lineStarts)-1)
	for i := range lines {
		lines[i] = t.join(stretch{t.lineStarts[i], t.lineStarts[i+1]})
	}
	return lines
}

const (
	gone = -1
	// maxPairs bounds the comparison of a changed passage's words. A longer passage counts as written anew.
	maxPairs = 4_000_000
)

// follow returns, for each word of a text, its index in an edited one, or gone.
func follow(before, after *text) []int {
	places := slices.Repeat([]int{gone}, len(before.words))
	keep := func(from, to, size int) {
		for i := range size {
			places[from+i] = to + i
		}
	}
	for _, part := range difflib.NewMatcher(before.lines(), after.lines()).GetOpCodes() {
		old := stretch{before.lineStarts[part.I1], before.lineStarts[part.I2]}
		now := stretch{after.lineStarts[part.J1], after.lineStarts[part.J2]}
		switch {
		case part.Tag == 'e':
			keep(old.from, now.from, old.size())
		case old.size()*now.size() <= maxPairs:
			for _, same := range difflib.NewMatcherWithJunk(before.wordsOf(old), after.wordsOf(now), false, nil).GetMatchingBlocks() {
				keep(old.from+same.A, now.from+same.B, same.Size)
			}
		}
	}
	return places
}
