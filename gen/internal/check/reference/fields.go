package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// judgeFieldTerm looks at a term that may be a field's name or path.
func (j *judge) judgeFieldTerm(term *prose.Term) {
	isHeading := term.Sentence.Passage == term.Sentence.Section.Heading && len(term.Sentence.Terms) == 1
	if term.Style <= prose.Quoted && !isHeading && !isCompound(term.Text) && !strings.Contains(term.Text, ".") {
		return
	}
	p, isPath := parsePath(term.Text)
	switch {
	case !isPath:
	case len(p.segments) == 1:
		j.judgeName(term, p)
	case isRoot(p.segments[1].name) && len(p.segments) > 2 && len(j.kinds.called(p.segments[0].name)) > 0:
		owners := j.kinds.called(p.segments[0].name)
		p.segments = p.segments[1:]
		j.judgeOwnedPath(term, p, owners)
	case p.isRooted() && len(j.ownersOf(term)) > 0:
		j.judgeOwnedPath(term, p, j.ownersOf(term))
	default:
		j.judgePath(term, p)
	}
}

// ownersOf returns the kinds that the grammar says a term belongs to. They must be written as kinds are.
func (j *judge) ownersOf(term *prose.Term) []*catalog.Kind {
	owner := term.Owner()
	if owner == nil || !isUpper(owner.Text[0]) {
		return nil
	}
	return j.kinds.ofTerm(owner)
}

func (j *judge) judgeOwnedPath(term *prose.Term, p fieldPath, owners []*catalog.Kind) {
	if j.accept(term, p, owners, true) {
		return
	}
	// "Of" and "in" are loose enough to pass over the real owner.
	if term.Owner() != nil && j.accept(term, p, j.kinds.inSentence(term.Sentence), false) {
		return
	}
	c := p.correct(owners)
	if c.kind == nil {
		c.kind = owners[0]
	}
	// With no correction, the owner may be another project's kind of the same name.
	isClear := c.meant != "" || c.moved != nil || isCompound(c.kind.Name) || c.kind.Origin != catalog.Kubernetes || slices.Contains(j.kinds.shown, c.kind)
	j.reportPath(term, p, c, isClear && term.Style != prose.Plain && !isUpper(p.last()[0]))
}

func (j *judge) judgePath(term *prose.Term, p fieldPath) {
	sentence := term.Sentence
	if j.accept(term, p, j.kinds.near(sentence), false) || j.accept(term, p, j.kinds.onPage, false) || term.Style <= prose.Quoted {
		return
	}
	c := p.correct(j.kinds.around(sentence))
	_, isAnothers := p.ends(p.follow(j.kinds.all()))
	switch {
	case isAnothers && !j.isMisplaced(sentence, p, c):
		if p.isRooted() {
			j.verify(term.Span(), nil)
		}
	case j.isEvidence(term, p, c):
		j.reportPath(term, p, c, j.isEntry(term, c))
	case p.isRooted():
		j.leave(term.Span(), reason.UnknownKind.With(p.String()))
	}
}

// isMisplaced reports whether a path is meant for a field of the page's own kind, though one that it does not name has it too.
func (j *judge) isMisplaced(sentence *prose.Sentence, p fieldPath, c correction) bool {
	if c.moved == nil || c.kind.Origin == catalog.Kubernetes || j.kinds.besideStranger(sentence) {
		return false
	}
	isShown := slices.Contains(j.kinds.inCode[sentence.Section], c.kind) && codeHas([]*prose.Section{sentence.Section}, p.last()+":")
	return isShown && len(j.kinds.inSentence(sentence)) == 0 || isCompound(p.last()) && slices.Contains(j.kinds.inPassage(j.page.Title), c.kind)
}

// isEvidence reports whether a correction shows that a path was meant for its kind, though nothing says so.
func (j *judge) isEvidence(term *prose.Term, p fieldPath, c correction) bool {
	switch {
	case c.kind == nil || j.kinds.strangerHas(p.segments[c.reached].name):
		return false
	case !p.isRooted():
		isDistinct := c.reached > 1 || isCompound(p.segments[0].name) || isCompound(c.meant)
		return isDistinct && (c.isSlip || c.meant != "" && c.kind.Origin != catalog.Kubernetes) && !j.isAboutHelm(term.Sentence)
	case c.isSlip:
		return isCompound(c.meant) || c.reached > 1 || !j.kinds.besideStranger(term.Sentence)
	case !j.kinds.isFirm(c.kind, term.Sentence) && !slices.Contains(j.kinds.shown, c.kind) && !isCompound(c.kind.Name) && c.reached == 1:
		return false
	case j.isTopic(c.kind, term.Sentence):
		return true
	case j.kinds.besideStranger(term.Sentence):
		return c.kind.Origin != catalog.Kubernetes && (c.reached > 1 || c.moved != nil && isCompound(p.last()))
	case c.kind.Origin == catalog.Kubernetes:
		// Most projects' kinds borrow from Kubernetes' own, and their pages name those too.
		isNear := slices.Contains(j.kinds.near(term.Sentence), c.kind) && slices.Contains(j.kinds.shown, c.kind)
		isDeep := c.reached > 2 && slices.Contains(j.kinds.shown, c.kind) && len(j.kinds.strange) == 0
		return isDeep || c.moved != nil && (c.reached > 1 || isNear && isCompound(p.last()))
	}
	return c.moved != nil || c.meant != "" || c.reached > 1
}

// isAboutHelm reports whether a sentence may give a chart's values, which look like fields and have defaults of their own.
func (j *judge) isAboutHelm(sentence *prose.Sentence) bool {
	around := append(sentence.Around(), sentence.Passage, j.page.Title)
	if sentence.Item != nil {
		around = append(around, sentence.Item.List.Intro)
	}
	return slices.ContainsFunc(around, (*prose.Passage).SpeaksOfHelm)
}

// isTopic reports whether a page is about one kind, and a sentence about no other.
func (j *judge) isTopic(kind *catalog.Kind, sentence *prose.Sentence) bool {
	isOther := func(other *catalog.Kind) bool { return other.Name != kind.Name && isCompound(other.Name) }
	return slices.Contains(j.kinds.inPassage(j.page.Title), kind) && slices.Contains(j.kinds.shown, kind) && len(j.kinds.strange) == 0 &&
		!j.kinds.besideStranger(sentence) && !slices.ContainsFunc(j.kinds.inSentence(sentence), isOther)
}

// isEntry reports whether a term opens an item of a page that is about one kind, as on a generated reference page.
func (j *judge) isEntry(term *prose.Term, c correction) bool {
	inTitle := j.kinds.inPassage(j.page.Title)
	return term.Sentence.Item.Lead() == term && len(j.kinds.strangers) == 0 && slices.Contains(inTitle, c.kind) && isCompound(c.kind.Name)
}

// accept verifies a path if any of the kinds has it.
func (j *judge) accept(term *prose.Term, p fieldPath, kinds []*catalog.Kind, isOwned bool) bool {
	trails := p.follow(kinds)
	places, found := p.ends(trails)
	if len(places) == 0 {
		// Only the part before a map's key or a free-form value is known.
		if found && p.isRooted() && term.Style != prose.Plain {
			j.verify(term.Span(), nil)
		}
		return found
	}
	if p.isRooted() && slices.ContainsFunc(places, func(place *catalog.Place) bool { return place.Depth() == len(p.segments) }) {
		places = slices.DeleteFunc(places, func(place *catalog.Place) bool { return place.Depth() != len(p.segments) })
	}
	s := &subject{term: term, places: places, certain: true}
	j.subjects[term] = s
	if !isOwned {
		s = j.newSubject(term, p, places)
		s.certain = !s.borrowed && j.kinds.isFirm(places[0].Kind, term.Sentence)
	}
	if p.isRooted() && !s.borrowed && (isOwned || term.Style != prose.Plain) {
		j.warnOfDeprecatedField(s, p)
	}
	switch {
	case term.Style == prose.Plain:
	case s.borrowed:
		j.verify(term.Span(), nil)
	default:
		j.verify(term.Span(), fieldTip(places))
	}
	return true
}

func (j *judge) warnOfDeprecatedField(s *subject, p fieldPath) {
	if slices.ContainsFunc(s.places, func(place *catalog.Place) bool { return place.Deprecated == "" }) || saysDeprecated(s.term.Sentence.Section) {
		return
	}
	f := faultf(diag.Deprecated, s.term.Span(), false, "%s of %s is deprecated", p, s.places[0].Kind.Name)
	f.Help = s.places[0].Deprecated
	j.report(f)
}

var deprecationWord = pattern(`(?i)deprecat|弃用|废弃`)

func saysDeprecated(section *prose.Section) bool {
	return slices.ContainsFunc(section.Passages, func(passage *prose.Passage) bool { return deprecationWord().MatchString(passage.Text) })
}

func (j *judge) reportPath(term *prose.Term, p fieldPath, c correction, certain bool) {
	first, last := p.segments[0], p.segments[len(p.segments)-1]
	f := faultf(diag.StaleField, term.Part(first.start, last.end), certain, "%s has no field %s", c.kind.Name, p)
	wrong := p.segments[c.reached]
	respelt := term.Text[first.start:wrong.start] + c.meant + term.Text[wrong.end:last.end]
	switch {
	case c.isSlip:
		f = f.meaning(respelt)
	case c.moved != nil:
		f = f.meaning(c.moved.Path())
	case c.meant != "":
		f = f.meaning(respelt)
		f.Fix.Kind = diag.FixSuggestion
	default:
		f.Help = j.whoHas(p)
	}
	f.mayBeNewer = c.kind.Origin == catalog.Karmada && !c.isSlip && c.moved == nil
	j.report(f)
}

// whoHas names the kinds that do have a path, if there are any.
func (j *judge) whoHas(p fieldPath) string {
	const most = 3
	places, _ := p.ends(p.follow(j.kinds.all()))
	var names []string
	for _, place := range places {
		if place.Depth() == len(p.segments) && len(names) < most {
			names = appendNew(names, place.Kind.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "it is a field of " + series(names, "and")
}
