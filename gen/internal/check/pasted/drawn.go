package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file gives the masks of a correction their values.

var (
	nameEnd   = regexp.MustCompile(`[\w.-]*$`)
	suffixRun = regexp.MustCompile(`^[a-z\d]+`)
	freeWord  = regexp.MustCompile(`[\w.-]+`)
)

// withValues returns a printed text as it goes into the page. Free values are taken from the page's own text where that has
// them, and are otherwise drawn from some words. A value that is not known leaves the output alone.
func (c *Comparison) withValues(printed, own string, words ...string) string {
	// The first of two is the hash that a Deployment's pods share.
	printed = strings.ReplaceAll(printed, "-"+engine.Masked+"-"+engine.Masked, "-"+engine.MaskedSuffix+"-"+engine.Masked)
	candidates := slices.Concat(strings.Fields(own), freeWord.FindAllString(own, -1))
	return engine.MapMasks(printed, func(mask, before string) string {
		lastWord := before[strings.LastIndexAny(before, " \t\n,")+1:]
		stem := nameEnd.FindString(lastWord)
		switch {
		case mask == engine.MaskedUnknown, mask == engine.Masked && !strings.HasSuffix(stem, "-"):
			c.leaveAlone("it would have to write a value that is not known")
			return Readable(mask)
		case mask == engine.Masked, mask == engine.MaskedSuffix:
			return suffixFor(mask, stem, own, words)
		}
		at := slices.IndexFunc(candidates, func(word string) bool { return mask != engine.MaskedCount && engine.HasForm(mask, word) })
		if at >= 0 {
			return candidates[at]
		}
		return engine.Draw(mask, append(slices.Clip(words), before)...)
	})
}

func suffixFor(mask, stem, own string, words []string) string {
	_, rest, hasStem := strings.Cut(own, stem)
	kept := suffixRun.FindString(rest)
	switch {
	case hasStem && stem != "" && engine.HasForm(engine.MaskedSuffix, kept):
		return kept
	case mask == engine.MaskedSuffix:
		return "6" + engine.Draw(mask, stem) + engine.Draw(mask, stem, stem)[1:]
	}
	return engine.Draw(mask, append(slices.Clip(words), stem)...)
}
