package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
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
		// The default may be none of the values that the field takes.
		if isClear && s.places != nil && value.Style == prose.CodeSpan && j.mayBeValue(value.Term) {
			j.judgeValue(s, value.Term, 0, value.Text)
		}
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
