package sentence

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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
	text  string
	span  diag.Span
	kind  kind
	value int
	// qualified is set for a count of only some replicas, as in "2 canary pods".
	qualified bool
}

type tokens []token

// A Chinese word that has a meaning here is one token, and any other character is one too.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Za-z0-9](?:[A-Za-z0-9_./'’%-]*[A-Za-z0-9%])?|` + chineseWords() + "|[^\\s`*_\\[\\]\"“”]")
})

func tokenize(paragraph string, sentence diag.Span, clusters []string) tokens {
	var found tokens
	text := visible(paragraph[sentence.Start:sentence.End])
	for _, at := range tokenPattern().FindAllStringIndex(text, -1) {
		t := token{text: strings.ToLower(text[at[0]:at[1]]), span: diag.Span{Start: sentence.Start + at[0], End: sentence.Start + at[1]}}
		value, err := strconv.Atoi(t.text)
		spelt, isSpelt := numberWords[t.text]
		switch {
		case err == nil:
			t.kind, t.value = number, value
		case isSpelt:
			t.kind, t.value = number, spelt
		case slices.Contains(clusters, t.text) || usualName.MatchString(t.text):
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

func (t tokens) count(wanted kind) int { return len(t.all(wanted)) }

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
