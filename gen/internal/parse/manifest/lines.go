package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// line is a line of a block, or the end of one, with no line feed.
type line struct {
	text   string
	offset int
}

type lines []line

func splitLines(text string) lines {
	split := make(lines, 0, strings.Count(text, "\n")+1)
	offset := 0
	for whole := range strings.Lines(text) {
		split = append(split, line{text: strings.TrimSuffix(whole, "\n"), offset: offset})
		offset += len(whole)
	}
	return split
}

func (l line) from(index int) line { return line{text: l.text[index:], offset: l.offset + index} }

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " ")) }

func (l line) content() string { return strings.TrimSpace(l.text) }

// isBlank reports whether the line holds nothing but white space or a comment.
func (l line) isBlank() bool {
	content := l.content()
	return content == "" || content[0] == '#'
}

func (l line) span() diag.Span {
	start := l.offset + len(l.text) - len(strings.TrimLeft(l.text, " \t"))
	return diag.Span{Start: start, End: max(start, l.offset+len(strings.TrimRight(l.text, " \t")))}
}

// at returns the offset of a column, which counts characters from 0.
func (l line) at(column int) int {
	for i := range l.text {
		if column == 0 {
			return l.offset + i
		}
		column--
	}
	return l.offset + len(l.text)
}

// opening returns the first line that is not blank.
func (ls lines) opening() (line, bool) {
	for _, l := range ls {
		if !l.isBlank() {
			return l, true
		}
	}
	return line{}, false
}

func (ls lines) first() diag.Span {
	if l, ok := ls.opening(); ok || len(ls) == 0 {
		return l.span()
	}
	return ls[0].span()
}

// margin is the least indentation of the lines that count.
func (ls lines) margin() int {
	margin := -1
	for _, l := range ls {
		if !l.isBlank() && (margin < 0 || l.indent() < margin) && !isDocumentMarker(l.content()) && !startsWithDots(l.content()) {
			margin = l.indent()
		}
	}
	return max(margin, 0)
}

func (ls lines) dedented() lines {
	margin := ls.margin()
	if margin == 0 {
		return ls
	}
	moved := make(lines, len(ls))
	for i, l := range ls {
		moved[i] = l.from(min(margin, l.indent()))
	}
	return moved
}

func isDocumentMarker(text string) bool {
	return strings.HasPrefix(text, "---") && (len(text) == 3 || text[3] == ' ' || text[3] == '\t')
}

var typeKey = regexp.MustCompile(`(?:^|[{,])[\s\x{a0}]*["'“]?(apiVersion|[kK]ind)["'”]?\s*[:：]`)

// looksLikeManifest reports whether the lines were meant as an object, whether or not they parse: they
// have an apiVersion and a kind, and one of the two is at the top level.
func (ls lines) looksLikeManifest() bool {
	opening, _ := ls.opening()
	onTop := strings.HasPrefix(opening.content(), "{") && !strings.HasPrefix(opening.content(), "{{")
	found := map[string]bool{}
	for _, l := range ls {
		if !strings.Contains(l.text, "apiVersion") && !strings.Contains(l.text, "ind") {
			continue
		}
		for _, match := range typeKey.FindAllStringSubmatchIndex(l.text, -1) {
			found[strings.ToLower(l.text[match[2]:match[3]])] = true
			onTop = onTop || match[2] <= 1
		}
		if onTop && len(found) == 2 {
			return true
		}
	}
	return false
}

// splitDocuments cuts lines at YAML's document markers. It does so by text, so that a fault in one
// document does not hide the next.
func splitDocuments(all lines, form Form) []lines {
	var (
		documents []lines
		current   lines
	)
	flush := func() {
		if len(current) > 0 {
			documents = append(documents, current.dedented())
		}
		current = nil
	}
	all = all.dedented()
	for i, l := range all {
		switch {
		case isDocumentMarker(l.text):
			flush()
			if rest := l.from(3); rest.content() != "" {
				current = append(current, rest.from(rest.indent()))
			}
		case startsJSONObject(l.text) && current.endsJSONObject():
			flush()
			current = append(current, l)
		case strings.HasPrefix(l.text, "%YAML") || strings.HasPrefix(l.text, "%TAG"):
		case strings.TrimRight(l.text, " \t") == "...":
			// At the margin, three dots may be YAML's end of a document, an elision, or both.
			next := upToMarker(all[i+1:])
			_, continues := next.opening()
			if continues || form != File {
				current = append(current, l)
			}
			if continues && next.hasTopKey("kind") && current.hasTopKey("kind") {
				flush()
			}
		default:
			current = append(current, l)
		}
	}
	flush()
	return documents
}

func startsJSONObject(text string) bool {
	rest, opens := strings.CutPrefix(text, "{")
	rest = strings.TrimSpace(rest)
	return opens && (rest == "" || rest[0] == '"')
}

// endsJSONObject reports whether the lines are a JSON object, after which another may follow, as kubectl allows.
func (ls lines) endsJSONObject() bool {
	opening, _ := ls.opening()
	for _, l := range slices.Backward(ls) {
		if !l.isBlank() {
			return startsJSONObject(opening.text) && strings.HasSuffix(l.content(), "}")
		}
	}
	return false
}

func upToMarker(ls lines) lines {
	for i, l := range ls {
		if isDocumentMarker(l.text) || strings.HasPrefix(l.text, "...") {
			return ls[:i]
		}
	}
	return ls
}

func (ls lines) hasTopKey(key string) bool {
	for _, l := range ls {
		if strings.HasPrefix(l.text, key+":") {
			return true
		}
	}
	return false
}
