package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// judgeName looks at a name that has no dots.
func (j *judge) judgeName(term *prose.Term, p fieldPath) {
	name := p.last()
	if !j.kinds.isKnownWord(name) {
		j.judgeUnknownName(term, p)
		return
	}
	near := j.kinds.near(term.Sentence)
	places, _ := p.ends(p.follow(near))
	certain := len(places) > 0 && isCompound(name) && !j.kinds.besideStranger(term.Sentence)
	if len(places) == 0 {
		places, _ = p.ends(p.follow(j.kinds.onPage))
		certain = len(places) > 0 && isCompound(name) && places[0].Kind.Origin == catalog.Karmada
	}
	if len(places) == 0 && j.ofKarmada && isCompound(name) {
		places, _ = p.ends(p.follow(karmadaKinds()))
	}
	if len(places) == 0 || j.kinds.called(name) != nil && isUpper(name[0]) {
		if !isUpper(name[0]) || term.IsCalledField() {
			j.judgeUnknownName(term, p)
		}
		return
	}
	// A value that an example sets is not in the status.
	isReported := func(place *catalog.Place) bool { return strings.HasPrefix(place.Path(), "status.") }
	if p.value != "" && !isReported(places[0]) {
		places = slices.DeleteFunc(places, isReported)
	}
	s := j.newSubject(term, p, places)
	s.certain = certain && !s.borrowed
	s.vague = !isCompound(name) || j.kinds.strangerHas(name)
	if term.Style >= prose.Bold && isCompound(name) && !term.IsCalledGate() && !s.borrowed {
		j.verify(term.Span(), fieldTip(s.places))
	}
}

// newSubject notes a term that no owner is given for. Most projects' kinds borrow names from Kubernetes' own.
func (j *judge) newSubject(term *prose.Term, p fieldPath, places []*catalog.Place) *subject {
	s := &subject{term: term, places: places}
	j.subjects[term] = s
	if slices.ContainsFunc(places, func(place *catalog.Place) bool { return place.Kind.Origin != catalog.Kubernetes }) {
		return s
	}
	isFirm := slices.ContainsFunc(places, func(place *catalog.Place) bool { return j.kinds.isFirm(place.Kind, term.Sentence) })
	isShown := slices.Contains(j.kinds.shown, places[0].Kind) && len(j.kinds.strange) == 0
	s.borrowed = !isFirm && !isShown || j.kinds.besideStranger(term.Sentence)
	others, _ := p.ends(p.follow(j.kinds.onPage))
	s.places = append(s.places, slices.DeleteFunc(others, func(place *catalog.Place) bool { return place.Kind.Origin == catalog.Kubernetes })...)
	return s
}

// judgeUnknownName reports a name that is a slip away from a field of the page's kinds, or from a value of Karmada's.
func (j *judge) judgeUnknownName(term *prose.Term, p fieldPath) {
	const shortest = 7
	name := p.last()
	if term.Style < prose.Bold || len(name) < shortest || !isCompound(name) || isGate(name) {
		return
	}
	if j.kinds.isKnownWord(name) && (!term.IsCalledField() || !catalog.GoNames()[name]) || codeHas(j.page.Sections, name) {
		return
	}
	at := term.Part(p.segments[0].start, p.segments[0].end)
	for _, kind := range j.kinds.around(term.Sentence) {
		var names []string
		for key, places := range kind.Places() {
			if len(key) >= len(name)-2 && len(key) <= len(name)+2 {
				names = append(names, places[0].Name)
			}
		}
		meant := misspelt(name, names)
		// Prose speaks of a `volumeMount`, or of several `nodeSelectors`.
		isNoun := term.HasArticle() || len(name) > len(meant) || isUpper(name[0]) || kind.Origin != catalog.Karmada
		// A name in capitals is more often a condition, a kind or a type.
		isOther := differInNumber(name, meant) && isNoun || isUpper(name[0]) && kind.Origin != catalog.Karmada
		if meant == "" || strings.EqualFold(meant, name) || isOther && !term.IsCalledField() {
			continue
		}
		j.report(faultf(diag.StaleField, at, slices.Contains(j.ownersOf(term), kind), "%s has no field %s", kind.Name, name).meaning(meant))
		return
	}
	meant := ""
	if j.ofKarmada && isUpper(name[0]) {
		meant = misspelt(name, karmadaValues())
	}
	if meant != "" && !differInNumber(name, meant) {
		j.report(faultf(diag.StaleValue, at, false, "no field of Karmada's takes the value %s", name).meaning(meant))
	}
}
