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
		allowed = 2 // two swapped letters count as two edits
	}
	best, bestDistance := "", allowed+1
	for _, candidate := range candidates {
		if len(word)-len(candidate) > allowed || len(candidate)-len(word) > allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// Hint suggests the nearest candidate, or else lists them all.
func Hint(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "expected one of: " + strings.Join(candidates, ", ")
}
