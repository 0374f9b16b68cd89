// Package spelling finds the word that an author probably meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to word, ignoring case, if one is close enough to be a typo.
// Of equally close candidates it returns the first in alphabetical order.
func Nearest(word string, candidates []string) (string, bool) {
	allowed := min(max(len(word)/3, 1), 3)
	if len(word) == 5 {
		allowed = 2
	}
	best, bestDistance := "", allowed+1
	lower := strings.ToLower(word)
	for _, candidate := range candidates {
		if len(word)-len(candidate) > allowed || len(candidate)-len(word) > allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance == 2 && IsSwap(word, candidate) {
			distance = 1
		}
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// IsSwap reports whether two words differ only by two neighbouring letters that have changed places, and by case.
func IsSwap(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Hint suggests the nearest candidate, or else lists them all.
func Hint(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "expected one of: " + strings.Join(candidates, ", ")
}

// IsSlip reports whether two different words are so alike that one is most likely a typo of the other: they differ by
// case, by one letter or one swap, or by two letters if they are long.
func IsSlip(a, b string) bool {
	allowed := 1
	if min(len(a), len(b)) >= 10 {
		allowed = 2
	}
	return a != b && (IsSwap(a, b) || levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b)) <= allowed)
}
