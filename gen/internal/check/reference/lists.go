package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// judgeList looks at a list or a table whose items open with the values of a field, or with the fields of an object.
func (j *judge) judgeList(list *prose.List) {
	var leads []*prose.Term
	for _, item := range list.Items {
		lead := item.Lead()
		if lead != nil && isIdentifier(lead.Text) {
			leads = append(leads, lead)
		}
	}
	if len(leads) < 2 || 2*len(leads) <= len(list.Items) {
		return
	}
	if !j.judgeValueList(list, leads) {
		j.judgeFieldList(list, leads)
	}
}

// introducing returns the fields that are named between a list and its heading, the nearest first.
func (j *judge) introducing(list *prose.List) (subjects []*subject) {
	const mostPassages = 3
	var above []*prose.Passage
	for passage := list.Intro; passage != nil && len(above) < mostPassages && (passage.Item == nil || passage.Item == list.Parent); passage = passage.Above {
		above = append(above, passage)
	}
	for _, passage := range appendNew(above, list.Intro.Section.Heading) {
		for _, term := range slices.Backward(passage.Terms()) {
			s := j.subjects[term]
			if s != nil && s.places != nil {
				subjects = append(subjects, s)
			}
		}
	}
	return subjects
}

func (j *judge) judgeValueList(list *prose.List, leads []*prose.Term) bool {
	var best *subject
	most := 0
	try := func(s *subject) {
		count := 0
		for _, lead := range leads {
			if s.takes(lead.Text) {
				count++
			}
		}
		if count > most {
			best = s
			most = count
		}
	}
	for _, named := range j.introducing(list) {
		own := *named
		own.certain = named.certain && named.term.Sentence.Passage == list.Intro
		own.vague = false
		try(&own)
		for _, child := range named.places[0].Object.All() {
			if child.Closed {
				try(&subject{term: named.term, places: []*catalog.Place{named.places[0].Child(child)}, borrowed: named.borrowed})
			}
		}
	}
	if best == nil || 2*most < len(leads) {
		return false
	}
	best.certain = best.certain && most > 1
	model := leads[slices.IndexFunc(leads, func(lead *prose.Term) bool { return best.takes(lead.Text) })]
	for _, lead := range leads {
		j.listed[lead] = best
		isAlike := lead.Style == model.Style && isUpper(lead.Text[0]) == isUpper(model.Text[0])
		if best.takes(lead.Text) || isAlike && j.subjects[lead] == nil && !best.hasSibling(lead.Text) {
			j.inPresent(lead.Sentence, func() { j.judgeValue(best, lead, 0, lead.Text) })
		}
	}
	return true
}

// hasSibling reports whether a word starts the name of a field near a subject's, which a list may give as one more choice.
func (s *subject) hasSibling(word string) bool {
	for above, level := s.places[0].Parent, 0; above != nil && level < 2; above, level = above.Parent, level+1 {
		if slices.ContainsFunc(fieldNames(above.Object), func(name string) bool {
			return isCompound(word) && strings.HasPrefix(strings.ToLower(name), strings.ToLower(word))
		}) {
			return true
		}
	}
	return false
}

// judgeFieldList reports the odd one out in a list of an object's fields.
func (j *judge) judgeFieldList(list *prose.List, leads []*prose.Term) {
	const fewest = 3
	for _, named := range j.introducing(list) {
		if named.borrowed {
			continue
		}
		for _, parent := range named.places {
			odd := slices.DeleteFunc(slices.Clone(leads), func(lead *prose.Term) bool { return parent.Object.Field(lead.Text) != nil })
			known := len(leads) - len(odd)
			if known < 2 || known < fewest*len(odd) {
				continue
			}
			for _, lead := range leads {
				field := parent.Object.Field(lead.Text)
				if field != nil {
					j.inPresent(lead.Sentence, func() { j.acceptListed(lead, parent.Child(field)) })
				} else if !parent.Open && !isUpper(lead.Text[0]) && !j.mayHold(parent, lead.Text) {
					j.inPresent(lead.Sentence, func() { j.reportListed(lead, parent) })
				}
			}
			return
		}
	}
}

// mayHold reports whether a name is a field anywhere in a parent's kind, or in a parent of the same name in any other.
func (j *judge) mayHold(parent *catalog.Place, name string) bool {
	return slices.ContainsFunc(j.kinds.all(), func(kind *catalog.Kind) bool {
		return slices.ContainsFunc(kind.Places()[strings.ToLower(name)], func(place *catalog.Place) bool {
			return kind.Name == parent.Kind.Name || place.Parent != nil && place.Parent.Name == parent.Name
		})
	})
}

func (j *judge) acceptListed(lead *prose.Term, place *catalog.Place) {
	places := []*catalog.Place{place}
	j.subjects[lead] = &subject{term: lead, places: places, certain: !j.kinds.besideStranger(lead.Sentence)}
	j.verify(lead.Span(), fieldTip(places))
}

func (j *judge) reportListed(lead *prose.Term, parent *catalog.Place) {
	if j.kinds.besideStranger(lead.Sentence) || j.kinds.strangerHas(lead.Text) {
		return
	}
	f := faultf(diag.StaleField, lead.Span(), false, "%s has no field %s.%s", parent.Kind.Name, parent.Path(), lead.Text)
	meant := misspelt(lead.Text, fieldNames(parent.Object))
	if meant != "" {
		f = f.meaning(meant)
	} else {
		f.Help = parent.Name + " has " + series(fieldNames(parent.Object), "and")
		f.mayBeNewer = parent.Kind.Origin == catalog.Karmada
	}
	j.report(f)
}
