// Package rewrite says which text `update` may replace. That is only what it recognises as a value or as a message.
// Whatever it does not recognise is the author's, so a gap here costs a correction and never a word.
package rewrite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// LeftAlone words the help of a finding that has no fix. What is a table, a block or the like, and why is a clause.
func LeftAlone(what, why string) string {
	return fmt.Sprintf("%s%s alone, since %s; edit that by hand", leftAlone, what, why)
}

const leftAlone = "`docproof update` leaves this "

// WouldDrop is the usual reason for LeftAlone.
func WouldDrop(text string) string { return fmt.Sprintf("it would drop %q", text) }

var (
	// A blank stands where a value is absent, or is yet to be filled in.
	blank = regexp.MustCompile(`^(?i:|[?x.…–—-]+|tbd|todo|n/a|none|null|<(?:none|nil|pending|unknown|unset|invalid)>)$`)
	// A word of a sentence may end in a mark. One that a program prints does not.
	identifier = regexp.MustCompile(`^[\w./:@=+%,-]*[\w/=%]$`)
	number     = regexp.MustCompile(`^-?\d[\d./%]*$`)
	quantity   = regexp.MustCompile(`^-?\d[\d./%]*(?:[kmshdKMGTPE]|[KMGTPE]i)?$`)
	counts     = regexp.MustCompile(`^(?i)(?:-?\d+|-|yes|no)(?:(?: or | to |, )(?:\d+|-|yes|no))*$`)
)

// IsCount reports whether text is a count, yes or no, the counts of a tie, or a blank.
func IsCount(text string) bool { return counts.MatchString(text) || blank.MatchString(text) }

// IsValue reports whether text stands for the actual value and holds nothing more. Names are those that may
// take each other's place in it, as the clusters of a fleet do.
func IsValue(stated, actual string, names ...string) bool {
	if blank.MatchString(stated) || IsMadeOf(stated, actual, names...) || counts.MatchString(stated) && IsCount(actual) {
		return true
	}
	was, is := strings.Fields(stated), strings.Fields(actual)
	if len(was) == 1 && len(is) != 1 {
		return isWordFor(stated, "")
	}
	if len(was) != len(is) {
		return false
	}
	changed := 0
	for i, word := range was {
		if word == is[i] {
			continue
		}
		changed++
		if !isWordFor(word, is[i]) || len(was) > 1 && slices.Contains(names, is[i]) && !slices.Contains(names, word) {
			return false
		}
	}
	return len(was) == 1 || 2*changed <= len(was)
}

func isWordFor(stated, actual string) bool {
	switch {
	case number.MatchString(actual):
		return quantity.MatchString(stated)
	case isForeignWord(actual) && isForeignWord(stated):
		// Chinese has no spaces, so a remark may follow a value with nothing between them.
		return !strings.Contains(stated, actual)
	}
	return identifier.MatchString(stated)
}

func isForeignWord(text string) bool {
	return !identifier.MatchString(text) && text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// IsMadeOf reports whether text has only the words and marks of the actual one, with any numbers and names for its own.
func IsMadeOf(stated, actual string, names ...string) bool {
	return VocabularyOf(actual, names).Covers(stated, names)
}

// Vocabulary is the words and marks of an actual text, for a caller that holds many texts to it.
type Vocabulary map[string]bool

// VocabularyOf takes all numbers for one word, and likewise all names.
func VocabularyOf(actual string, names []string) Vocabulary {
	known := Vocabulary{}
	for _, one := range tokens(actual, names) {
		known[one] = true
	}
	return known
}

// Covers reports whether a text has no other words and marks.
func (v Vocabulary) Covers(stated string, names []string) bool {
	return !slices.ContainsFunc(tokens(stated, names), func(one string) bool { return !v[one] })
}

var (
	name  = regexp.MustCompile(`[\w.-]*\w`)
	token = regexp.MustCompile(`\pL+|\d+|\S`)
)

// tokens cuts text into words and marks. All numbers are one token, and so are all names.
func tokens(text string, names []string) []string {
	const anyName, anyNumber = "\x00", "0"
	text = name.ReplaceAllStringFunc(text, func(word string) string {
		if slices.Contains(names, word) {
			return anyName
		}
		return word
	})
	found := token.FindAllString(text, -1)
	for i, one := range found {
		if '0' <= one[0] && one[0] <= '9' {
			found[i] = anyNumber
		}
	}
	return found
}
