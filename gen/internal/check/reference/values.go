package reference

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// values lists what a subject's fields take, and says whether they take nothing else.
func (s *subject) values() (values []string, closed bool) {
	// Upstream does not mark every such type, so it is enough that a namesake is marked.
	closed = slices.ContainsFunc(s.places, func(place *catalog.Place) bool { return place.Closed })
	for _, place := range s.places {
		values = appendNew(values, place.Values...)
		closed = closed && len(place.Values) > 0
	}
	return values, closed
}

// takes ignores case, as prose does.
func (s *subject) takes(value string) bool {
	values, _ := s.values()
	isBoolean := len(s.places) > 0 && s.places[0].Type == catalog.Boolean && (value == "true" || value == "false")
	return isBoolean || slices.ContainsFunc(values, func(known string) bool { return strings.EqualFold(known, value) })
}

// judgeValues looks at "`x: A`", "`x` is set to `A`" and "valid values are `A` and `B`".
func (j *judge) judgeValues(sentence *prose.Sentence) {
	for _, term := range sentence.Terms {
		s := j.subjects[term]
		if s == nil {
			continue
		}
		values, _ := s.values()
		if len(values) == 0 {
			continue
		}
		p, _ := parsePath(term.Text)
		if p.value != "" {
			j.judgeValue(s, term, p.valueStart, p.value)
			continue
		}
		for _, value := range term.Assigned() {
			if s.takes(value.Text) || j.mayBeValue(value) {
				j.judgeValue(s, value, 0, value.Text)
			}
		}
	}
	choices := sentence.Choices()
	if len(choices) == 0 {
		return
	}
	for _, s := range j.topics(sentence, choices[0].Start) {
		values, _ := s.values()
		if slices.ContainsFunc(choices, func(value *prose.Term) bool { return slices.Contains(values, value.Text) }) {
			chosen := *s
			chosen.vague = false
			for _, value := range choices {
				if s.takes(value.Text) || j.mayBeValue(value) {
					j.judgeValue(&chosen, value, 0, value.Text)
				}
			}
			return
		}
	}
}

// mayBeValue reports whether a term is written as a value is, and names nothing else.
func (j *judge) mayBeValue(term *prose.Term) bool {
	isWord := term.Style == prose.Plain && (!isUpper(term.Text[0]) || !strings.Contains(term.Sentence.Text[:term.Start], "set to"))
	return !isWord && (j.subjects[term] == nil || j.subjects[term].vague)
}

// noValues are the words for a field that is left out.
var noValues = strings.Fields("default empty nil none null unset unspecified omitted optional required not")

// judgeValue looks at a value that starts at an offset of a term.
func (j *judge) judgeValue(s *subject, term *prose.Term, offset int, value string) {
	at := term.Part(offset, offset+len(value))
	values, closed := s.values()
	field := s.places[0]
	if s.takes(value) {
		note := deprecation(s.places, value)
		if note != "" && !saysDeprecated(term.Sentence.Section) {
			j.report(deprecatedValue(at, field.Field, value, note))
		} else if closed {
			j.verify(at, nil)
		}
		return
	}
	if !closed || !isIdentifier(value) || slices.Contains(noValues, strings.ToLower(value)) || j.kinds.strangerHas(value) {
		return
	}
	current := slices.DeleteFunc(values, func(known string) bool { return known == "" || deprecation(s.places, known) != "" })
	meant, _ := spelling.Nearest(value, current)
	isSlip := misspelt(value, current) != ""
	if (s.vague && !j.isAlwaysClosed(s, value) || s.borrowed) && !isSlip {
		return
	}
	f := faultf(diag.StaleValue, at, s.certain && term.Style != prose.Plain, "%s of %s does not take the value %s", field.Name, field.Kind.Name, value)
	if meant != "" {
		f = f.meaning(meant)
	} else {
		f.Help = "it takes " + series(current, "or")
	}
	f.mayBeNewer = field.Kind.Origin == catalog.Karmada && meant == ""
	j.report(f)
}

// isAlwaysClosed reports whether no field of a subject's name, in any kind, could take a value.
func (j *judge) isAlwaysClosed(s *subject, value string) bool {
	everywhere := subject{}
	for _, kind := range j.kinds.all() {
		everywhere.places = append(everywhere.places, kind.Places()[strings.ToLower(s.places[0].Name)]...)
	}
	everywhere.places = slices.DeleteFunc(everywhere.places, func(place *catalog.Place) bool { return place.Type == catalog.Object })
	_, closed := everywhere.values()
	return closed && !everywhere.takes(value) && !j.kinds.besideStranger(s.term.Sentence)
}

func deprecation(places []*catalog.Place, value string) string {
	for _, place := range places {
		if place.DeprecatedValues[value] != "" {
			return place.DeprecatedValues[value]
		}
	}
	return ""
}

var successor = pattern("replaced by `(\\w+)`")

func deprecatedValue(at diag.Span, field *catalog.Field, value, note string) fault {
	f := faultf(diag.Deprecated, at, true, "the value %s of %s is deprecated", value, field.Name)
	f.Help = note
	match := successor().FindStringSubmatch(note)
	if match != nil && slices.Contains(field.Values, match[1]) {
		f.Help = "use " + match[1]
		f = f.rewritten(match[1])
	}
	return f
}
