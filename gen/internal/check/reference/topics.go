package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
)

// topics returns what a sentence may be about at an offset, the likeliest first: what it has named so far, what its
// item is about, and what the text above has named.
func (j *judge) topics(sentence *prose.Sentence, offset int) (topics []*subject) {
	add := func(terms ...*prose.Term) {
		for _, term := range slices.Backward(terms) {
			if j.subjects[term] != nil && (term.Sentence != sentence || term.End <= offset) {
				topics = appendNew(topics, j.subjects[term])
			}
		}
	}
	// An item's own entry is more exact than the bare name with which its description starts.
	lead := sentence.Item.Lead()
	add(sentence.Terms...)
	add(lead)
	for earlier := sentence.Previous; earlier != nil; earlier = earlier.Previous {
		add(earlier.Terms...)
	}
	entry := slices.Index(topics, j.subjects[lead])
	for i, topic := range topics {
		if entry >= 0 && topic.places != nil && topics[entry].places != nil && topic.places[0].Name == topics[entry].places[0].Name {
			topics[i] = topics[entry]
		}
	}
	if len(topics) > 0 || lead != nil && lead.Style == prose.CodeSpan {
		return appendNew(nil, topics...)
	}
	if sentence.Item != nil {
		add(sentence.Item.List.Parent.Lead())
	}
	add(sentence.Section.Heading.Terms()...)
	if sentence.Item != nil {
		add(sentence.Item.List.Intro.Terms()...)
	}
	// A heading's one word is spelt out below it.
	if len(topics) > 1 && topics[0].vague && topics[0].name() == topics[1].name() {
		return topics[1:]
	}
	return topics
}

// subjectOfDefault returns whose default a sentence gives, or nil. isClear is set if the sentence or its item says so.
func (j *judge) subjectOfDefault(sentence *prose.Sentence, stated prose.Default) (s *subject, isClear bool) {
	for _, term := range stated.Of {
		term = j.ownedBy(term)
		if j.subjects[term] != nil && !j.isOneOfSeveral(term) {
			return j.exact(j.subjects[term]), true
		}
		if term.Style == prose.CodeSpan {
			return nil, false
		}
	}
	if stated.Marked {
		return j.subjectOfChoice(stated.Value.Term), true
	}
	topics := j.topics(sentence, stated.Cue)
	if len(stated.Of) > 0 {
		topics = append(topics, j.topics(sentence, sentence.End)...)
		topics = slices.DeleteFunc(topics, func(topic *subject) bool { return !topic.hasWords(stated.Of) })
	}
	topics = slices.DeleteFunc(topics, func(topic *subject) bool { return !topic.couldBe(stated.Value) })
	if len(topics) == 0 || j.isOneOfSeveral(topics[0].term) || j.isInterrupted(topics[0].term, sentence, stated) {
		return nil, false
	}
	s = topics[0]
	isEntry := s.term == sentence.Item.Lead() || s.term.Sentence.Passage == sentence.Section.Heading
	// A description names other things beside the one that it describes.
	entry := j.subjects[sentence.Item.Lead()]
	if !isEntry && entry != nil {
		if slices.Contains(topics, entry) {
			return entry, false
		}
		return nil, false
	}
	return s, isEntry || s.term.Sentence == sentence && len(stated.Of) == 0
}

// ownedBy returns the name that a term follows as its owner, as in "`x` of a Pod defaults to". Otherwise it returns the term.
func (j *judge) ownedBy(term *prose.Term) *prose.Term {
	for owned := term.Previous(); owned != nil; owned = owned.Previous() {
		if j.subjects[owned] != nil && owned.Owner() == term {
			return owned
		}
	}
	return term
}

// subjectOfChoice returns the field that a value is singled out as the default of, or nil.
func (j *judge) subjectOfChoice(value *prose.Term) *subject {
	if j.listed[value] != nil {
		return j.listed[value]
	}
	for _, topic := range j.topics(value.Sentence, value.Start) {
		choices, _ := topic.values()
		if slices.Contains(choices, value.Text) {
			return topic
		}
	}
	return nil
}

// exact returns the subject of an item's entry in place of one that repeats its bare name.
func (j *judge) exact(s *subject) *subject {
	entry := j.subjects[s.term.Sentence.Item.Lead()]
	if entry != nil && entry.places != nil && s.places != nil && entry.places[0].Name == s.places[0].Name {
		return entry
	}
	return s
}

// isOneOfSeveral reports whether a term is part of a series of names, as in "`a` and `b` default to".
func (j *judge) isOneOfSeveral(term *prose.Term) bool {
	isName := func(other *prose.Term) bool {
		return other != nil && other.Style == term.Style && j.subjects[other] != nil
	}
	if isName(term.Joined()) {
		return true
	}
	// After a comma, a new clause may start.
	before := strings.TrimSuffix(strings.TrimSpace(term.Sentence.Text[:term.Start]), " and")
	return !strings.HasSuffix(before, ",") && slices.ContainsFunc(term.Sentence.Terms, func(other *prose.Term) bool {
		return other.Style == term.Style && other.Style != prose.Plain && other.Joined() == term
	})
}

// isInterrupted reports whether code that names nothing known stands between a term and a default, and could own it.
func (j *judge) isInterrupted(term *prose.Term, sentence *prose.Sentence, stated prose.Default) bool {
	if term == sentence.Item.Lead() {
		return false
	}
	for _, other := range sentence.Passage.Terms() {
		isBetween := other.End <= stated.Cue && (term.Sentence.Passage != sentence.Passage || other.Start > term.Start)
		mayOwn := other.Style == prose.CodeSpan && !isUpper(other.Text[0]) && other != stated.Value.Term && parseLiteral(prose.Value{Term: other}).isText()
		if isBetween && mayOwn && j.subjects[other] == nil && j.programs.ofTerm(other) == nil {
			return true
		}
	}
	return false
}

// hasWords reports whether a subject's name has all of some words, as --profiling-bind-address has "profiling address".
func (s *subject) hasWords(terms []*prose.Term) bool {
	words := wordsOf(s.name())
	return !slices.ContainsFunc(terms, func(term *prose.Term) bool { return !slices.Contains(words, strings.ToLower(term.Text)) })
}
