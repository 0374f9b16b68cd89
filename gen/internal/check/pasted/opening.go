package pasted

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// opening is how a line is sure to start, with no spaces. It tells at a glance that most pairs of lines do not fit.
type opening string

func openingOf(text string) opening { return opening(strings.Join(strings.Fields(text), "")) }

// printedOpenings has one for each wording of a line.
func printedOpenings(line engine.Line) (openings []opening) {
	for _, text := range slices.Concat([]string{line.Text}, line.Also) {
		openings = append(openings, openingOf(stemOf(text)))
	}
	return openings
}

// pastedOpening ends before the first placeholder, and before dots that could become part of one.
func pastedOpening(text string) opening {
	if engine.HasPlaceholder(text) {
		text = text[:max(strings.IndexAny(text, placeholderStarts), 0)]
	}
	return openingOf(strings.TrimRight(text, "."))
}

const placeholderStarts = "xX.…*<("

func (o opening) mayFit(printed []opening) bool {
	return slices.ContainsFunc(printed, func(other opening) bool {
		shorter := min(len(o), len(other))
		return o[:shorter] == other[:shorter]
	})
}
