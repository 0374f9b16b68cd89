package behaviour

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// IsOutput reports whether a proof is a block that shows what a command prints, or what an override makes.
func IsOutput(proof *check.Result) bool { return proof != nil && proof.Verb == "output" }

// IsSentence reports whether a proof is a sentence that states a result.
func IsSentence(proof *check.Result) bool { return proof != nil && proof.Verb == "says" }

// withoutRestated leaves out what the report says better elsewhere, and gives the outputs that remain the page's words.
func withoutRestated(examples []Example, before, after *driver.File) (kept []Example) {
	for _, example := range examples {
		if slices.ContainsFunc(examples, example.givesWayTo) {
			continue
		}
		replaced := slices.IndexFunc(examples, func(other Example) bool { return other.givesWayTo(example) })
		switch {
		case replaced >= 0:
			example.Reread = examples[replaced].Reread
		case isDoubtfulOutput(example.Before), isDoubtfulOutput(example.After),
			IsSentence(example.After) && (!hasResult(example.After) || hasNewFinding(after, example.After.Span)):
			continue // its finding or its reason says what became of it
		}
		example.Before = asPasted(example.Before, before)
		example.After = asPasted(example.After, after)
		if !IsOutput(example.After) || !example.Same() {
			kept = append(kept, example)
		}
	}
	return kept
}

// givesWayTo reports whether a sentence of the same section has a stand-in's changed result at the page's own count of replicas.
func (e Example) givesWayTo(other Example) bool {
	return e.Uncounted && !e.Swept && e.Before != nil && e.After != nil && e.After.Line < other.Latest().Line &&
		IsSentence(other.After) && hasResult(other.Before) && hasResult(other.After) && !other.Same() &&
		other.After.Heading == e.After.Heading && other.After.Subject.Same(e.After.Subject)
}

func hasNewFinding(file *driver.File, within diag.Span) bool {
	lines := diag.NewLines(file.Source)
	return slices.ContainsFunc(file.Findings, func(found diag.Finding) bool {
		isOfResult := found.Rule == diag.StaleOutput || found.Rule == diag.StaleProse || found.Rule == diag.Unverified
		return isOfResult && !found.Earlier && lines.Number(within.Start) <= found.Line && found.Line <= lines.Number(within.End)
	})
}

// isDoubtfulOutput reports whether a proof is an output whose text on the page is not known to be right.
func isDoubtfulOutput(proof *check.Result) bool {
	return IsOutput(proof) && proof.Status != check.Verified && proof.Status != check.Partial
}

// asPasted gives an output that holds the page's own text, since what was printed has made-up names, ages and addresses.
func asPasted(proof *check.Result, file *driver.File) *check.Result {
	if !IsOutput(proof) || len(proof.Parts) == 0 {
		return proof
	}
	var texts []string
	for _, part := range proof.Parts {
		texts = append(texts, strings.TrimRight(page.WholeFile(file.Source[part.Span.Start:part.Span.End]).String, "\n"))
	}
	pasted := *proof
	pasted.Actual = table.Text{Rows: [][]string{{strings.Join(texts, "\n\n")}}}
	return &pasted
}

// isJudged reports whether the text at an offset is part of an output with a verdict, so that nobody need read it again.
func isJudged(file *driver.File, offset int) bool {
	return slices.ContainsFunc(file.Results, func(result check.Result) bool {
		return IsOutput(&result) && result.Span.Contains(offset) && (result.Status == check.Verified || result.Status == check.Failed)
	})
}
