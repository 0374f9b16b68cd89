package unverified

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// version is a page's text with its results.
type version struct {
	*text
	items []*item
}

// place drops the results that have no words, since nothing tells whether they are still there.
func place(file *driver.File, items []*item) version {
	v := version{text: readText(file.Source, file.Directives)}
	for _, one := range items {
		one.words = v.within(one.Span)
		if one.words.size() > 0 {
			v.items = append(v.items, one)
		}
	}
	return v
}

// bareCopies returns the places that have a result's words, and no result of its sort.
func (v version) bareCopies(words []string, like *item) []stretch {
	return slices.DeleteFunc(v.copiesOf(words), func(at stretch) bool {
		return slices.ContainsFunc(v.items, func(other *item) bool { return other.isOfSort(like) && 2*other.words.overlap(at) > at.size() })
	})
}

// isOfSort lets a stated result go from one check to another, as when it gains a directive. A block of YAML may be both
// a manifest and a stated result, so those are kept apart.
func (i *item) isOfSort(other *item) bool { return (i.kind == manifest) == (other.kind == manifest) }

// edit finds a page's former results in its present text.
type edit struct {
	before, after version
	// places holds the index in after of each word of before, or gone.
	places []int
	file   *driver.File
	lines  *diag.Lines
}

// distinctive is how many words it takes to know a text again in another place, or from a part of it.
const distinctive = 8

// kept returns the present indexes of a result's words.
func (e *edit) kept(old *item) []int {
	return slices.DeleteFunc(slices.Clone(e.places[old.words.from:old.words.to]), func(index int) bool { return index == gone })
}

// inPlace returns the result that an edit has made of another, or nil. It has most of that one's words or is mostly made
// of them, or the two share half.
func (e *edit) inPlace(old *item) (best *item) {
	kept := e.kept(old)
	most := 0
	for _, now := range e.after.items {
		first, _ := slices.BinarySearch(kept, now.words.from)
		last, _ := slices.BinarySearch(kept, now.words.to)
		shared := last - first
		isSame := 4*shared >= 3*old.words.size() || 4*shared >= 3*now.words.size() && shared >= distinctive ||
			2*shared >= max(old.words.size(), now.words.size())
		if isSame && now.isOfSort(old) && shared > most {
			best = now
			most = shared
		}
	}
	return best
}

func (e *edit) hasSameText(old, now *item) bool {
	return now.isOfSort(old) && slices.Equal(e.before.wordsOf(old.words), e.after.wordsOf(now.words))
}

// pair gives results their partners, by the surest sign first. Of those with one text, the ones that are no worse off
// go first, so that the right one is left over.
func (e *edit) pair() {
	inPlace := map[*item]*item{}
	for _, old := range e.before.items {
		inPlace[old] = e.inPlace(old)
	}
	for _, fits := range []func(old, now *item) bool{
		func(old, now *item) bool {
			return inPlace[old] == now && e.hasSameText(old, now) && !old.isBetterThan(now)
		},
		func(old, now *item) bool { return e.hasSameText(old, now) && !old.isBetterThan(now) },
		func(old, now *item) bool { return inPlace[old] == now && e.hasSameText(old, now) },
		func(old, now *item) bool { return old.words.size() >= distinctive && e.hasSameText(old, now) },
		func(old, now *item) bool { return inPlace[old] == now },
	} {
		for _, old := range e.before.items {
			for _, now := range e.after.items {
				if old.partner == nil && now.partner == nil && fits(old, now) {
					old.partner = now
					now.partner = old
				}
			}
		}
	}
}

// remains finds the text of a result that has no partner.
func (e *edit) remains(old *item) (stretch, bool) {
	words := e.before.wordsOf(old.words)
	copies := e.after.bareCopies(words, old)
	// A page may always have had another copy that was no result.
	hasNewCopy := len(copies) > len(e.before.bareCopies(words, old))
	kept := e.kept(old)
	if 2*len(kept) > len(words) && e.inPlace(old) == nil {
		at := stretch{kept[0], kept[len(kept)-1] + 1}
		if slices.Equal(words, e.after.wordsOf(at)) {
			return at, hasNewCopy
		}
		// Prose that has lost its numbers states no result.
		hasNumbers := !slices.ContainsFunc(words, isNumber) || slices.ContainsFunc(e.after.wordsOf(e.after.within(e.surroundings(at))), isNumber)
		isOther := slices.ContainsFunc(e.after.items, func(now *item) bool { return now.isOfSort(old) && 2*now.words.overlap(at) > at.size() })
		if 2*len(kept) >= at.size() && hasNumbers && !isOther {
			return at, true
		}
	}
	if hasNewCopy && len(words) >= distinctive {
		return copies[len(copies)-1], true
	}
	return stretch{}, false
}

// surroundings returns some words with the directives and the new text on both sides of them.
func (e *edit) surroundings(at stretch) diag.Span {
	around := diag.Span{End: len(e.after.source)}
	for _, index := range e.places {
		switch {
		case index == gone:
		case index < at.from:
			around.Start = e.after.spans[index].End
		case index >= at.to:
			around.End = e.after.spans[index].Start
			return around
		}
	}
	return around
}
