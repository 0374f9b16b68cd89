package tutorial

import (
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project/era"
)

// unknownWords returns the subcommands and flags that the tools lack in the page's own release too. Only the tools of
// one release are at hand, so of another it is known only that they had no misspelt names.
func unknownWords(p *plan.Page, words []timeline.UnknownWord) (faults []diag.Diagnostic) {
	backend := p.Backend(p.Defaults.Release)
	isOfOtherTime := len(words) > 0 && (!backend.Runs || era.IsPast(p.Project.Relative(p.Absolute), p.Source))
	for _, word := range words {
		if isOfOtherTime && !word.Misspelt {
			continue
		}
		mayBeNewer := backend.Release == engine.Next && word.Tool == engine.Karmadactl && !word.Misspelt
		word.MayBeNewer = mayBeNewer && !word.Uncertain
		word.Uncertain = word.Uncertain || mayBeNewer
		faults = append(faults, word.Diagnostic)
	}
	return faults
}
