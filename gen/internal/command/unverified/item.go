package unverified

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/block"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/plan"
)

// kind is what a finding calls a result.
type kind string

const (
	manifest kind = "manifest"
	output   kind = "output"
	sentence kind = "sentence"
	claim    kind = "claim"
)

func (k kind) withArticle() string {
	switch k {
	case output:
		return "an output"
	case sentence:
		return "a sentence that states a result"
	case claim:
		return "a claim, since it has no directive"
	default:
		return "a manifest"
	}
}

// item is a result with its place in its page's words.
type item struct {
	check.Result
	kind  kind
	words stretch
	// partner is the same result in the page's other version, if it is there.
	partner *item
}

// itemsOf returns a file's manifests, and the results that a directive claims or could claim. A reference or a caption is
// none: it comes and goes with the wording around it.
func itemsOf(file *driver.File) (items []*item) {
	for _, whole := range file.Results {
		for leaf := range check.Leaves([]check.Result{whole}) {
			made := &item{Result: *leaf}
			switch {
			case leaf.Status == check.Computed:
				continue
			case leaf.Check == block.Check.Name:
				made.kind = manifest
			case leaf.IsOutput:
				made.kind = output
			case len(whole.Parts) > 0 && whole.Verb != "":
				made.kind = sentence
			case statesResult(leaf.Verb):
				made.kind = claim
			default:
				continue
			}
			// A directive that cannot be checked is an error, whatever its parts are.
			if whole.Status == check.Failed && len(whole.Errors) > 0 && made.Status == check.Unchecked {
				made.Status = check.Failed
			}
			items = append(items, made)
		}
	}
	return items
}

// statesResult is false for a verb that expects a fault, since its directive goes when the fault is mended.
func statesResult(name string) bool {
	return slices.ContainsFunc(registry.Verbs, func(verb *check.Verb) bool {
		return verb.Name == name && verb.Role != plan.Expect && verb.Role != plan.SetDefaults && verb.Block != plan.BlockIsCounterexample
	})
}

func (i *item) isPartial() bool { return i.Status == check.Partial }

func (i *item) holds() bool {
	return i.Status == check.Verified || i.Status == check.Admitted || i.isPartial()
}

// wasVerified leaves out a block that only repeats its directive's status, and a fragment, whose kind was a guess.
func (i *item) wasVerified() bool {
	return i.holds() && (i.kind != manifest || i.Counts.Objects > 0 && i.Reason.Code != reason.Fragment)
}

func (i *item) hasOwnFinding() bool {
	return i.Status == check.Failed || i.Reason.Code == reason.FaultyExample
}

// isBetterThan reports whether something was judged in a result that is not in its successor. To take values out is no
// loss, and neither is it to add some that cannot be judged.
func (i *item) isBetterThan(now *item) bool {
	switch {
	case !i.holds():
		return false
	case !now.holds():
		return true
	case !now.isPartial():
		return false
	case i.kind == manifest:
		return i.admitsMoreThan(now)
	case !i.isPartial():
		// Only what was added may be unjudged.
		return now.words.size() <= i.words.size() || now.Judged < i.Judged || now.Judged == 0
	}
	// The count falls with the text too, and a record has none.
	return now.Judged < i.Judged && now.Judged > 0 && now.words.size() >= i.words.size()
}

func (i *item) admitsMoreThan(now *item) bool {
	// Objects have moved from one standing to a worse one if the first has fewer and the rest are more.
	fell := func(before, after int) bool {
		return after < before && now.Counts.Objects-after > i.Counts.Objects-before
	}
	return fell(i.Counts.Admitted, now.Counts.Admitted) || fell(i.Counts.Admitted+i.Counts.Partial, now.Counts.Admitted+now.Counts.Partial) ||
		i.isPartial() && i.Counts.Objects >= now.Counts.Objects && judgesValues(i.Reason) && !judgesValues(now.Reason)
}

// judgesValues is false for a manifest of which only the fields and their types are checked.
func judgesValues(why reason.Reason) bool {
	return !slices.Contains([]reason.Code{reason.Template, reason.PrintedObject, reason.Fragment}, why.Code)
}
