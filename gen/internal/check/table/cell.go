package table

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// The texts of a cell for a value that is absent, and for an outcome with no failure.
const (
	None      = "-"
	Scheduled = "scheduled"
)

// MinQuoted is the fewest characters of a message that make a claim.
const MinQuoted = 8

// Cell is the truth about one cell of a table, or about one value in a sentence.
type Cell struct {
	Text string
	// Code is set if the cell is written as code.
	Code bool
	// Message is set if Text is upstream's message, of which a part is enough.
	Message bool
	// Accepts, if set, says which other wordings are true as well.
	Accepts func(stated string) bool
}

// Squeeze makes all white space one plain space.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Anything accepts the author's own wording.
func Anything(string) bool { return true }

// Holds reports whether what a page states is true.
func (c Cell) Holds(stated string) bool {
	stated = Squeeze(stated)
	switch {
	case c.Code && stated == Squeeze(c.Text), !c.Code && !c.Message && strings.EqualFold(stated, c.Text):
		return true
	case c.Text == None && (stated == "–" || stated == "—"):
		return true
	case c.Message && !c.isVague(stated) && !strings.Contains(Scheduled, stated) && strings.Contains(Squeeze(c.Text), stated):
		return true
	}
	return c.Accepts != nil && c.Accepts(stated)
}

// MayReplace reports whether a text that does not hold is a value like the cell's, and nothing more.
func (c Cell) MayReplace(stated string) bool {
	isCollection := json.Valid([]byte(stated)) && strings.ContainsAny(stated[:1], "[{")
	return isCollection || rewrite.IsValue(Squeeze(strings.Trim(stated, `"'`)), strings.Trim(c.Text, `"`))
}

// Or returns the cell with one more true wording.
func (c Cell) Or(text string) Cell {
	accepts := c.Accepts
	c.Accepts = func(stated string) bool { return strings.EqualFold(stated, text) || accepts != nil && accepts(stated) }
	return c
}

// isVague reports whether a cell words a message too briefly to claim anything.
func (c Cell) isVague(stated string) bool {
	meantAsPart := strings.ContainsFunc(stated, unicode.IsLetter) || stated != "" && strings.Contains(c.Text, stated)
	return c.Message && utf8.RuneCountInString(stated) < min(MinQuoted, len(c.Text)) && meantAsPart
}

var emphasis = regexp.MustCompile(`^(\*{1,3}|_{1,3})[^*_\s]`)

// markdown writes the cell in the style of what it replaces.
func (c Cell) markdown(replaced string) string {
	mark := ""
	if match := emphasis.FindStringSubmatch(replaced); match != nil && strings.HasSuffix(replaced, match[1]) {
		mark = match[1]
	}
	if c.Code && c.Text != None || strings.HasPrefix(strings.TrimPrefix(replaced, mark), "`") && c.Text != "" {
		return mark + page.CellOfCode(squeezeLines(c.Text)) + mark
	}
	return mark + page.CellOfText(c.Text) + mark
}

func squeezeLines(text string) string { return strings.NewReplacer("\r", " ", "\n", " ").Replace(text) }

// Either writes the values that a cell has in the outcomes of a tie, or the one value that it has in all.
func Either(values []string) string {
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return values[0]
	}
	return strings.Join(values, " or ")
}

// EitherMessage is either for messages. Outcomes that all fail can differ in wording alone, so a part
// that they share is enough.
func EitherMessage(messages []string) Cell {
	parts := strings.Split(Either(messages), " or ")
	if len(parts) == 1 || Either(messages) == messages[0] {
		return Cell{Text: messages[0], Message: messages[0] != Scheduled && messages[0] != None}
	}
	holdsFor := func(message, stated string) bool { return EitherMessage([]string{message}).Holds(stated) }
	return Cell{Text: Either(messages), Accepts: func(stated string) bool {
		each := strings.Split(stated, " or ")
		for i, message := range messages {
			if !holdsFor(message, stated) && (len(each) != len(messages) || !holdsFor(message, each[i])) {
				return false
			}
		}
		return true
	}}
}
