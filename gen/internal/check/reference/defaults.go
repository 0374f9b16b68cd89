package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

func (j *judge) judgeDefaults(sentence *prose.Sentence) {
	for _, stated := range sentence.Defaults() {
		value := stated.Value
		if j.isName(value.Term) {
			continue // the default is another field's value
		}
		s, isClear := j.subjectOfDefault(sentence, stated)
		if s != nil {
			j.judgeDefault(s, stated, isClear)
		}
	}
}

// isName reports whether a term that stands where a value may is a field's or a flag's name.
func (j *judge) isName(term *prose.Term) bool {
	s := j.subjects[term]
	p, _ := parsePath(term.Text)
	isPath := slices.ContainsFunc(p.segments, func(s segment) bool { return isRoot(s.name) })
	return isPath || strings.HasPrefix(term.Text, "--") || s != nil && !s.vague && (!isUpper(term.Text[0]) || len(p.segments) > 1)
}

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

func (s *subject) name() string {
	if s.flags != nil {
		return "--" + s.flags[0].Name
	}
	return s.places[0].Name
}

// facts returns what is known of the default of each thing that a subject may name.
func (s *subject) facts() (all []fact) {
	for _, place := range s.places {
		all = append(all, factOfField(place))
	}
	for _, flag := range s.flags {
		all = append(all, factOfFlag(flag))
	}
	return all
}

func (s *subject) couldBe(value prose.Value) bool {
	return slices.ContainsFunc(s.facts(), func(f fact) bool { return f.couldBe(value) })
}

func (j *judge) judgeDefault(s *subject, stated prose.Default, isClear bool) {
	value, sentence := stated.Value, stated.Value.Sentence
	facts := slices.DeleteFunc(s.facts(), func(f fact) bool { return !f.couldBe(value) })
	if len(facts) == 0 {
		return
	}
	decided := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return len(f.values) == 0 })
	// Fields of one name in different projects' kinds have nothing to do with each other.
	isMixed := slices.ContainsFunc(s.places, func(place *catalog.Place) bool { return place.Kind.Origin != s.places[0].Kind.Origin })
	isInDoubt := s.borrowed || (s.vague || isMixed) && len(decided) < len(facts) || j.isAboutHelm(sentence)
	switch {
	case len(decided) == 0:
		j.leave(value.Span(), reason.NoDefault.With(s.name()))
	case isInDoubt || s.vague && j.kinds.besideStranger(sentence):
		j.leave(value.Span(), reason.UnclearSubject.With(s.name()))
	case slices.ContainsFunc(decided, func(f fact) bool { return f.agrees(value) || j.agreesWithoutParent(f, value) }):
		j.verify(value.Span(), nil)
	default:
		j.reportDefault(decided[0], stated, isClear && s.certain && !s.vague && len(decided) == len(facts) && decided[0].isSet)
	}
}

// agreesWithoutParent reports whether a sentence rightly says what holds when a field's parent is left out.
func (j *judge) agreesWithoutParent(f fact, value prose.Value) bool {
	if f.withoutParent == "" || !f.equals(value, f.withoutParent) || !value.Sentence.SpeaksOfAbsence() {
		return false
	}
	return slices.ContainsFunc(value.Sentence.Terms, func(term *prose.Term) bool {
		s := j.subjects[term]
		return s != nil && s.places != nil && s.places[0].Name == f.parent
	})
}

func (j *judge) reportDefault(truth fact, stated prose.Default, certain bool) {
	value := stated.Value
	written := strings.TrimSpace(value.Text + value.Unit)
	f := faultf(truth.rule, value.Span(), certain, "the default of %s is %s, not %s", truth.name, truth.values[0], written)
	f.Stated = written
	f.Actual = truth.values[0]
	switch {
	case !truth.isSet:
		f.Help = "upstream's description says so: " + truth.doc
	case truth.parent == "" || truth.withoutParent == truth.values[0]:
	case truth.withoutParent != "":
		f.Help = "that holds when " + truth.parent + " is present; with no " + truth.parent + " at all, it is " + truth.withoutParent
	default:
		f.Help = "that holds when " + truth.parent + " is present; with no " + truth.parent + " at all, nothing is set"
	}
	rewritten := truth.writtenLike(value)
	if !stated.Marked && rewritten != "" {
		f = f.rewritten(rewritten)
	}
	j.report(f)
}

// fact is what is known of one field's or flag's default.
type fact struct {
	rule diag.Rule
	// name says whose it is, for a message.
	name string
	form form
	// choices are the values that it can take, if those are known.
	choices []string
	// values starts with the default. Any others hold in some cases. It is empty if none is known.
	values []string
	// isSet says that code sets the default. Otherwise it is the word of doc, the description.
	isSet bool
	doc   string
	// parent is the field that holds it, and withoutParent what holds if that is left out.
	parent, withoutParent string
}

func factOfField(place *catalog.Place) fact {
	set := place.Default()
	f := fact{rule: diag.StaleDefault, name: place.Name + " in " + place.Kind.Name, form: formOfField(place.Field), choices: place.Values, doc: place.DefaultDoc}
	if set.Copied {
		return f
	}
	f.values = slices.Clone(set.Values)
	if len(f.values) == 0 && place.Type == catalog.Boolean && !place.Nullable {
		f.values = []string{"false"}
	}
	f.isSet = len(f.values) > 0
	if len(set.Values) > 0 && place.Parent != nil && !place.Parent.List && place.Parent.Parent != nil {
		f.parent = place.Parent.Name
		f.withoutParent = set.WithoutParent
	}
	// A description may give several, as in "A (default for these) or B (default for those)".
	if len(f.values) > 0 && strings.Count(f.doc, "(default") > 1 {
		f.values = appendNew(f.values, slices.DeleteFunc(slices.Clone(f.choices), func(choice string) bool { return !hasWord(f.doc, choice+" (default") })...)
	}
	// A CRD's default has no conditions, whatever its description says.
	if !f.isSet || place.Kind.Origin != catalog.Project {
		f.values = appendNew(f.values, f.described()...)
	}
	return f
}

func factOfFlag(flag ownedFlag) fact {
	f := fact{rule: diag.StaleFlag, name: "--" + flag.Name + " in " + flag.program.Name, form: formOfFlag(flag.Flag), doc: flag.DefaultDoc}
	// A program may work out for itself what a flag that is left at zero stands for.
	f.isSet = !flag.Varies && !slices.Contains([]string{"", "0", "-1", "0s", "[]"}, flag.Default)
	if f.isSet {
		f.values = []string{flag.Default}
	}
	f.values = appendNew(f.values, f.described()...)
	if len(f.values) > 0 && flag.Default != "" {
		f.values = appendNew(f.values, flag.Default)
	}
	return f
}

// described returns the defaults that the description states.
func (f fact) described() (values []string) {
	for _, sentence := range prose.Text(f.doc).Sentences {
		for _, stated := range sentence.Defaults() {
			if f.couldBe(stated.Value) {
				values = append(values, f.normal(stated.Value))
			}
		}
	}
	return values
}
