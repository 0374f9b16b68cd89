package pasted

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
)

// leaveAlone notes why the output cannot be corrected. The first reason counts.
func (c *Comparison) leaveAlone(why string) {
	if c.LeftAlone == "" {
		c.LeftAlone = why
	}
}

// keep notes text that is not recognised as output, and that a correction would drop.
func (c *Comparison) keep(text string) { c.leaveAlone(rewrite.WouldDrop(text)) }

var nameInText = regexp.MustCompile(`[\w.-]*\w`)

// namesIn returns the clusters, and the words of some texts that name the page's objects.
func (c comparer) namesIn(texts ...string) []string {
	names := append([]string{}, c.Clusters...)
	for _, word := range nameInText.FindAllString(strings.Join(texts, " "), -1) {
		if c.namesKnown(word) {
			names = append(names, word)
		}
	}
	return names
}

// isValue reports whether pasted text holds a value like the printed one, and nothing else.
func (c comparer) isValue(stated, printed string) bool {
	printed = Readable(printed)
	return rewrite.IsValue(stated, printed, c.namesIn(stated, printed)...)
}

// isUnbroken reports whether lines follow each other with nothing but elisions between them. After a comment or a
// blank line, an author may be showing another cluster or another moment.
func (c comparer) isUnbroken(lines []piece) bool {
	for i := 1; i < len(lines); i++ {
		between := strings.Split(c.Text[lines[i-1].span().End:lines[i].offset], "\n")
		for _, line := range between[1 : len(between)-1] {
			if !elision.MatchString(strings.TrimSpace(line)) {
				return false
			}
		}
	}
	return true
}

func (c comparer) lineStart(offset int) int { return strings.LastIndexByte(c.Text[:offset], '\n') + 1 }

// removals delete whole lines, each with the line end before it. Those that open the output have none there.
func (c comparer) removals(lines []piece) (edits []diag.Edit) {
	opening := 0
	for _, line := range lines {
		at := diag.Span{Start: c.lineStart(line.offset), End: line.span().End}
		rest, _, ended := strings.Cut(c.Text[at.End:], "\n")
		at.End += len(rest)
		if at.Start > opening {
			at.Start--
		} else if ended {
			at.End++
			opening = at.End
		}
		edits = append(edits, diag.Edit{Span: at})
	}
	return edits
}

// insertion adds lines below another, as far indented as the output is.
func (c comparer) insertion(after piece, lines []string) diag.Edit {
	lineBreak := "\n" + c.Text[c.lineStart(c.lines[0].offset):c.lines[0].offset]
	rest, _, _ := strings.Cut(c.Text[after.span().End:], "\n")
	end := after.span().End + len(rest)
	return diag.Edit{Span: diag.Span{Start: end, End: end}, Text: lineBreak + strings.Join(lines, lineBreak)}
}
