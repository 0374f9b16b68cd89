package claim

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// none is the cell for a value that is absent.
const none = "-"

// cell is the truth about one cell of a table.
type cell struct {
	text string
	// code is set if the cell is written as code.
	code bool
	// message is set if text is upstream's message, of which a part is enough.
	message bool
	// accepts, if set, says which other wordings are true as well.
	accepts func(stated string) bool
}

// anything accepts the author's own wording.
func anything(string) bool { return true }

func (c cell) holds(stated string) bool {
	stated = squeeze(stated)
	switch {
	case c.code && stated == squeeze(c.text), !c.code && !c.message && strings.EqualFold(stated, c.text):
		return true
	case c.text == none && (stated == "–" || stated == "—"):
		return true
	case c.message && !c.isVague(stated) && !strings.Contains(scheduled, stated) && strings.Contains(squeeze(c.text), stated):
		return true
	}
	return c.accepts != nil && c.accepts(stated)
}

// isVague reports whether a cell words a message too briefly to claim anything.
func (c cell) isVague(stated string) bool {
	meantAsPart := strings.ContainsFunc(stated, unicode.IsLetter) || stated != "" && strings.Contains(c.text, stated)
	return c.message && utf8.RuneCountInString(stated) < min(minQuoted, len(c.text)) && meantAsPart
}

var emphasis = regexp.MustCompile(`^(\*{1,3}|_{1,3})[^*_\s]`)

// markdown writes the cell in the style of what it replaces.
func (c cell) markdown(replaced string) string {
	mark := ""
	if match := emphasis.FindStringSubmatch(replaced); match != nil && strings.HasSuffix(replaced, match[1]) {
		mark = match[1]
	}
	if c.code && c.text != none || strings.HasPrefix(strings.TrimPrefix(replaced, mark), "`") && c.text != "" {
		return mark + page.CellOfCode(squeezeLines(c.text)) + mark
	}
	return mark + page.CellOfText(c.text) + mark
}

func squeezeLines(text string) string { return strings.NewReplacer("\r", " ", "\n", " ").Replace(text) }

// either writes the values that a cell has in the outcomes of a tie, or the one value that it has in all.
func either(values []string) string {
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return values[0]
	}
	return strings.Join(values, " or ")
}

// eitherMessage is either for messages. Outcomes that all fail can differ in wording alone, so a part
// that they share is enough.
func eitherMessage(messages []string) cell {
	parts := strings.Split(either(messages), " or ")
	if len(parts) == 1 || either(messages) == messages[0] {
		return cell{text: messages[0], message: messages[0] != scheduled && messages[0] != none}
	}
	holdsFor := func(message, stated string) bool { return eitherMessage([]string{message}).holds(stated) }
	return cell{text: either(messages), accepts: func(stated string) bool {
		each := strings.Split(stated, " or ")
		for i, message := range messages {
			if !holdsFor(message, stated) && (len(each) != len(messages) || !holdsFor(message, each[i])) {
				return false
			}
		}
		return true
	}}
}
