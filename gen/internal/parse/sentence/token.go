package sentence

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

type kind int

const (
	plain kind = iota
	cluster
	// A count is a number of replicas. Any other is a number.
	count
	number
	unit
	clauseBreak
)

type token struct {
	// text is in lower case, and for a cluster is its name.
	text    string
	written string
	span    diag.Span
	kind    kind
	value   int
	// qualified is set for a count of only some replicas, as in "2 canary pods".
	qualified bool
}

type tokens []token

// scan returns the length of the token that a text starts with, and whether it is one and not a mark to pass over.
// A Chinese word that has a meaning here is one token, and any other character is one too.
func scan(text string) (length int, isToken bool) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case isAlphanumeric(text[0]):
		for i, r := range text {
			if r < utf8.RuneSelf && isAlphanumeric(byte(r)) || r == '%' {
				length = i + 1
			} else if !strings.ContainsRune("_./'’-", r) {
				break
			}
		}
		return length, true
	case unicode.IsSpace(first):
		return size, false
	case first < utf8.RuneSelf || first == '“' || first == '”':
		return size, !strings.ContainsRune("`*_[]\"“”", first)
	}
	for _, word := range chineseWords()[first] {
		if strings.HasPrefix(text, word) {
			return len(word), true
		}
	}
	return size, true
}

func isAlphanumeric(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }

func tokenize(paragraph string, sentence diag.Span, clusters []string) tokens {
	text := visible(paragraph[sentence.Start:sentence.End])
	found := make(tokens, 0, len(text)/4)
	for at := 0; at < len(text); {
		length, isToken := scan(text[at:])
		if at += length; !isToken {
			continue
		}
		written := text[at-length : at]
		t := token{text: strings.ReplaceAll(strings.ToLower(written), "’", "'"), written: written, span: diag.Span{Start: sentence.Start + at - length, End: sentence.Start + at}}
		value, err := 0, strconv.ErrSyntax
		if t.text[0] <= '9' {
			value, err = strconv.Atoi(t.text)
		}
		spelt, isSpelt := numberWords[t.text]
		switch {
		case err == nil:
			t.kind, t.value = number, value
		case isSpelt && !numeralPrefixes[found.at(len(found)-1).text]:
			t.kind, t.value = number, spelt
		case slices.Contains(clusters, t.text) || mayNameCluster(t.text) && usualName.MatchString(t.text):
			t.kind = cluster
		case unitWords[t.text]:
			t.kind = unit
		case breakWords[t.text]:
			t.kind = clauseBreak
		}
		found = append(found, t)
	}
	return found
}

func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{kind: clauseBreak}
	}
	return t[i]
}

func (t tokens) all(wanted kind) tokens {
	return slices.DeleteFunc(slices.Clone(t), func(word token) bool { return word.kind != wanted })
}

func (t tokens) count(wanted kind) (n int) {
	for _, word := range t {
		if word.kind == wanted {
			n++
		}
	}
	return n
}

// find returns the first token that is in a set, or nothing.
func (t tokens) find(words set) string {
	for i, word := range t {
		// "You can see" hedges nothing.
		if words[word.text] && !seeingWords[t.at(i+1).text] {
			return word.text
		}
	}
	return ""
}

// withoutAsides drops parentheses, and what is in those that have no cluster and no count, such as "(weight 2)".
func (t tokens) withoutAsides() tokens {
	var kept tokens
	open := -1
	for _, word := range t {
		switch word.text {
		case "(", "（":
			open = len(kept)
		case ")", "）":
			if open >= 0 && kept[open:].count(cluster)+kept[open:].count(unit) == 0 && kept[open:].find(asideWords) != "" {
				kept = kept[:open]
			}
			open = -1
		default:
			kept = append(kept, word)
		}
	}
	return kept
}

// markCounts finds the numbers that count replicas: those before a unit, and bare ones that can count nothing else.
func (t tokens) markCounts() {
	hasUnit := t.count(unit) > 0
	for i := range t {
		if t[i].kind != number {
			continue
		}
		next := i + 1
		if t.at(next).text == "个" || readyWords[t.at(next).text] {
			next++
		}
		_, spelt := numberWords[t[i].text]
		after := t.at(next)
		bare := after.kind == clauseBreak || afterBareWords[after.text]
		switch {
		case after.kind == unit && spelt && !strings.HasPrefix(after.text, "replica") && after.text != "副本":
			// "Start one pod" is rarely about a workload's share.
		case after.kind == unit, bare && !spelt && (hasUnit || gettingWords[t.at(i-1).text]):
			t[i].kind = count
		case after.kind == plain && !spelt && t.at(next+1).kind == unit:
			t[i].kind, t[i].qualified = count, true
		}
	}
}
