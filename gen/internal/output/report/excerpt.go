package report

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

const (
	// excerptLength is how many characters of a line are shown, and excerptLead how many of them stand
	// before the column when the line is cut.
	excerptLength = 120
	excerptLead   = 40
	cutMark       = "..."
)

// excerpt returns a finding's source line, fit to print, and the carets that go under it.
func excerpt(found diag.Finding) (line, carets string) {
	source := []rune(found.Source)
	column := min(max(found.Column-1, 0), len(source))
	start := max(min(column-excerptLead, len(source)-excerptLength), 0)
	end := min(start+excerptLength, len(source))

	upTo := func(index int) string {
		text := escape.Line(strings.ReplaceAll(string(source[start:index]), "\t", "    "))
		if start > 0 {
			return cutMark + text
		}
		return text
	}
	line = upTo(end)
	if end < len(source) {
		line += cutMark
	}
	from := displaywidth.String(upTo(column))
	to := displaywidth.String(upTo(min(column+max(found.Width, 1), end)))
	return line, strings.Repeat(" ", from) + strings.Repeat("^", max(to-from, 1))
}
