package include

import (
	"iter"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// The grammar is that of pymdownx.snippets.
var (
	scissors      = pattern(`^-+8<-+$`)
	inlineSnippet = pattern(`^-+8<-+[ \t]+(?:"([^"]+)"|'([^']+)')$`)
	// nearSnippet is a line that names a file, and that MkDocs shows as it is.
	nearSnippet  = pattern(`^-+8<-+\s*["']?([^\s"']+\.[^\s"']+)`)
	snippetPath  = pattern(`(?i)^(.*?)\s*(?::(-?\d*(?::-?\d*)?(?:,-?\d*(?::-?\d*)?)*|[a-z][\w-]*))?$`)
	sectionMark  = pattern(`(?i)^.*?(;*)-+8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([a-z][\w-]*)[ \t]*\]`)
	sectionStart = pattern(`(?i)^[a-z]`)
)

func (f *Finder) snippets(text string) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for span, line := range linesOf(text, all(text)) {
			content := strings.TrimLeft(line, " \t")
			found, ok := f.readSnippet(content)
			found.Syntax, found.Indent = Snippet, line[:len(line)-len(content)]
			found.Span = diag.Span{Start: span.Start + len(found.Indent), End: span.Start + len(line)}
			if ok && !yield(found) {
				return
			}
		}
	}
}

func (f *Finder) readSnippet(line string) (_ Reference, found bool) {
	if line == "" || !f.inList && !strings.Contains(line, "8<-") {
		return Reference{}, false
	}
	inline := inlineSnippet().FindStringSubmatch(line)
	switch {
	case scissors().MatchString(line):
		f.inList = !f.inList
		return Reference{IsFrame: true}, true
	case f.inList && inline != nil:
		return Reference{IsFrame: true}, true
	case f.inList:
		return readSnippetPath(line), true
	case inline != nil:
		return readSnippetPath(inline[1] + inline[2]), true
	}
	near := nearSnippet().FindStringSubmatch(line)
	if near == nil {
		return Reference{}, false
	}
	return Reference{Path: readSnippetPath(near[1]).Path, Unknown: line}, true
}

func readSnippetPath(written string) Reference {
	written = strings.TrimSpace(written)
	if strings.HasPrefix(written, ";") {
		return Reference{IsFrame: true}
	}
	match := snippetPath().FindStringSubmatch(written)
	return Reference{Path: match[1], Selection: match[2]}
}

func selectSnippet(text, selection string, hasFinalEnd bool) (parts []diag.Span) {
	if sectionStart().MatchString(selection) {
		return selectSection(text, selection)
	}
	starts := indexLines(text)
	// To MkDocs, an empty line follows the last line end, and is line -1.
	total := starts.count()
	if hasFinalEnd {
		total++
	}
	for written := range strings.SplitSeq(selection, ",") {
		first, last, _ := strings.Cut(written, ":")
		from, _ := strconv.Atoi(first)
		to, err := strconv.Atoi(last)
		if from < 0 {
			from += total + 1
		}
		if err != nil {
			to = total
		} else if to < 0 {
			to += total + 1
		}
		parts = extend(parts, starts.span(from-1, to))
	}
	return parts
}

// IsMark reports whether a line only marks a section of a file, so that the reference does not show it.
func (r Reference) IsMark(line string) bool {
	if r.Syntax != Snippet {
		return false
	}
	edge, _ := readSectionMark(line)
	return edge != ""
}

func readSectionMark(line string) (edge, name string) {
	if !strings.Contains(line, "8<-") {
		return "", ""
	}
	mark := sectionMark().FindStringSubmatch(line)
	if mark == nil || mark[1] != "" {
		return "", ""
	}
	return strings.ToLower(mark[2]), mark[3]
}

func selectSection(text, section string) (parts []diag.Span) {
	started := false
	for span, line := range linesOf(text, all(text)) {
		edge, name := readSectionMark(line)
		switch {
		case name == section && edge == "end":
			return parts
		case name == section:
			started = true
		case started:
			parts = extend(parts, span)
		}
	}
	return parts
}
