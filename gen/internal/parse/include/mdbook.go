package include

import (
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

var anchorMark = pattern(`ANCHOR(_END)?:\s*([\pL\pN_-]+)`)

func readInBook(groups []string) Reference {
	file, selection, _ := strings.Cut(groups[0], ":")
	return Reference{Syntax: MdBook, Path: file, Selection: selection}
}

// selectInBook follows mdBook: what is no line's number is an anchor, and a lone number is that line alone.
func selectInBook(text, selection string) []diag.Span {
	first, rest, isRange := strings.Cut(selection, ":")
	from, isLine := lineNumber(first)
	if !isLine && first != "" {
		return selectAnchor(text, first)
	}
	starts := indexLines(text)
	last, _, _ := strings.Cut(rest, ":")
	to, hasEnd := lineNumber(last)
	if isLine && !isRange {
		to = max(from, 1)
	} else if !hasEnd {
		to = starts.count()
	}
	return extend(nil, starts.span(from-1, to))
}

func lineNumber(text string) (int, bool) {
	number, err := strconv.Atoi(text)
	return number, err == nil && !strings.HasPrefix(text, "-")
}

func selectAnchor(text, anchor string) (parts []diag.Span) {
	started := false
	for span, line := range linesOf(text, all(text)) {
		var mark []string
		if strings.Contains(line, "ANCHOR") {
			mark = anchorMark().FindStringSubmatch(line)
		}
		switch {
		case mark == nil && started:
			parts = extend(parts, span)
		case mark == nil || mark[2] != anchor:
		case mark[1] == "":
			started = true
		case started:
			return parts
		}
	}
	return parts
}
