package reference

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// wordsOf splits a name in camel case or with dashes into its words, in lower case.
func wordsOf(name string) (words []string) {
	start := 0
	for i := 1; i <= len(name); i++ {
		ends := i == len(name) || name[i] == '-' ||
			isUpper(name[i]) && (!isUpper(name[i-1]) || i+2 < len(name) && !isUpper(name[i+1]))
		if ends {
			words = append(words, strings.ToLower(strings.Trim(name[start:i], "-")))
			start = i
		}
	}
	return words
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

func isIdentifier(text string) bool {
	return text != "" && unicode.IsLetter(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isCompound reports whether a name is in camel case and has several words, so that it is no word of English.
func isCompound(text string) bool {
	for i := 1; i < len(text); i++ {
		if isUpper(text[i]) && !isUpper(text[i-1]) {
			return isIdentifier(text)
		}
	}
	return false
}

// misspelt returns the candidate that a slip of the hand would turn into a name, or "".
func misspelt(name string, candidates []string) string {
	const short, long = 5, 14
	meant, found := spelling.Nearest(name, candidates)
	if !found || len(name) < short {
		return ""
	}
	distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(meant))
	// One short word for another, as in minReplicas and maxReplicas, makes another name.
	if distance <= 1 || spelling.IsSwap(name, meant) || distance == 2 && len(name) >= long && !swapsShortWord(name, meant) {
		return meant
	}
	return ""
}

func swapsShortWord(a, b string) bool {
	theirs := wordsOf(b)
	return slices.ContainsFunc(wordsOf(a), func(word string) bool { return len(word) <= 3 && !slices.Contains(theirs, word) })
}

// alike returns the candidate that has most of a name's words, or "". It lacks at most one, and shares at least two.
func alike(name string, candidates []string) string {
	words := wordsOf(name)
	best, bestScore := "", 0
	for _, candidate := range candidates {
		theirs := wordsOf(candidate)
		shared := 0
		for _, word := range words {
			if slices.ContainsFunc(theirs, func(other string) bool { return sameStem(word, other) }) {
				shared++
			}
		}
		score := 4*shared - len(theirs)
		if shared >= max(2, len(words)-1) && len(theirs) <= shared+1 && (score > bestScore || score == bestScore && candidate < best) {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// sameStem reports whether two words differ only in their endings, as "schedule" and "scheduling" do.
func sameStem(a, b string) bool {
	if len(a) > len(b) {
		return sameStem(b, a)
	}
	return a == b || len(a) > 3 && strings.HasPrefix(b, a[:len(a)-1])
}

// nearest returns the candidate that was probably meant, or "". isSlip is set if a name is merely misspelt.
func nearest(name string, candidates []string) (meant string, isSlip bool) {
	meant = misspelt(name, candidates)
	if meant != "" {
		return meant, true
	}
	return alike(name, candidates), false
}

// differInNumber reports whether two names differ only in that one is a plural.
func differInNumber(a, b string) bool {
	return strings.EqualFold(a+"s", b) || strings.EqualFold(a, b+"s") || strings.EqualFold(a+"es", b) || strings.EqualFold(a, b+"es")
}

// series joins words as a sentence would.
func series(words []string, last string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + last + " " + words[len(words)-1]
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, element := range more {
		if !slices.Contains(list, element) {
			list = append(list, element)
		}
	}
	return list
}
