package sentence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Mood says whether a sentence has the reader do something.
type Mood int

// The moods.
const (
	// Described is how a sentence tells of what is, or of what a program does.
	Described Mood = iota
	// Denied is what is not to be done, or might have been done instead.
	Denied
	// Offered is left to the reader: "you can", "if it fails".
	Offered
	// Narrated is what "we" do or have done, which a command above or below may show.
	Narrated
	// Told is an order.
	Told
)

// These are the words of English grammar that may stand between a verb and its subject.
var (
	adverbs     = setOf("now then next first second finally lastly please also just simply again afterwards afterward manually optionally already so")
	persons     = setOf("you we you'll we'll you've we've you're we're")
	urgings     = setOf("let's lets let us try remember sure time step")
	abilities   = setOf("can could may might want like")
	duties      = setOf("must should need needs")
	auxiliaries = setOf("to will shall have are going do")
	negations   = setOf("not don't never cannot can't won't shouldn't no without avoid would")
	conditions  = setOf("if when whenever unless later optionally")
	determiners = setOf("a an the this that these those its their your our both all each every one some it them")
)

// moodAt returns the mood of the verb at i. A bare verb has no ending, and only that can be an imperative.
func (t tokens) moodAt(i int, bare bool) Mood {
	mood := Narrated
	if slices.ContainsFunc(t[:i], func(word token) bool { return conditions[word.text] }) {
		mood = Offered
	}
	order := func() Mood {
		if mood == Offered {
			return Offered
		}
		return Told
	}
	linked := false
	for at := i - 1; ; at-- {
		switch word := t.at(at); {
		case word.text == "and" || word.text == "or":
			if !bare || linked || t[:at].isAboutOthers() {
				return Described
			}
			return order()
		case adverbs[word.text]:
		case word.kind == clauseBreak && bare && !linked, urgings[word.text]:
			return order()
		case persons[word.text]:
			return mood
		case negations[word.text]:
			return Denied
		case !bare && !linked && (word.text == "after" || word.text == "by" && !t[:at].isAboutOthers() && t[:at].addressesReader()):
			return mood
		case abilities[word.text]:
			mood = Offered
			linked = true
		case duties[word.text] && persons[t.at(at-1).text]:
			return order()
		case duties[word.text] || auxiliaries[word.text], linked && word.text == "is":
			linked = true
		default:
			return Described
		}
	}
}

// isAboutOthers reports whether a bare verb after these words would go on with what something else will do.
func (t tokens) isAboutOthers() bool {
	if t.at(0).text == "watch" || seeingWords[t.at(0).text] {
		return true
	}
	return !t.addressesReader() && slices.ContainsFunc(t, func(word token) bool {
		return word.text == "will" || word.text == "would" || abilities[word.text] || duties[word.text]
	}) || determiners[t.at(0).text] && !t.addressesReader()
}

func (t tokens) addressesReader() bool {
	opening := slices.IndexFunc(t, func(word token) bool { return !adverbs[word.text] && word.kind != clauseBreak })
	return changeVerbs[t.at(opening).text] || runVerbs[t.at(opening).text] ||
		slices.ContainsFunc(t, func(word token) bool { return persons[word.text] || word.text == "let's" })
}

// stemIn returns the verb of a set that a word is a form of, or "". The form with -s has another subject than the reader.
func stemIn(verbs set, word string) string {
	if verbs[word] {
		return word
	}
	for _, ending := range []string{"ing", "ed"} {
		stem, has := strings.CutSuffix(word, ending)
		if !has || len(stem) < 2 {
			continue
		}
		for _, verb := range []string{stem, stem + "e", stem[:len(stem)-1], stem[:len(stem)-1] + "y"} {
			if verbs[verb] {
				return verb
			}
		}
	}
	return ""
}

var (
	// chineseOpening is all that may stand before the verb in a clause that addresses the reader: adverbs, the reader,
	// a place, and an object that is moved to the front.
	chineseOpening = regexp.MustCompile(`^(?:[\s*]|请|现在|然后|随后|接着|接下来|下面|再次?|首?先|最后|并且?|手动|直接|我们|你|您|可以|需要|只需|必须|让|来|尝试|通过|[在从].+[中里上]|[将把给为对].+)*$`)
	chineseDenial  = regexp.MustCompile(`不要|不必|不用|不能|不需要|无需|请勿|切勿|或`)
	chineseOthers  = regexp.MustCompile(`会|自动|被|已|用于|负责`)
	chineseOffer   = regexp.MustCompile(`可以|如果|若`)
	chineseBreak   = regexp.MustCompile(`.*[，；：,;:]`)
)

// chineseMood returns the mood of a verb, given its sentence up to there.
func chineseMood(before string) Mood {
	before = strings.ReplaceAll(before, "\n", " ")
	clause := chineseBreak.ReplaceAllString(before, "")
	_, after, joins := strings.Cut(clause, "并")
	if joins {
		clause = strings.TrimPrefix(after, "且")
	}
	switch {
	case chineseDenial.MatchString(clause):
		return Denied
	case !chineseOpening.MatchString(clause) || chineseOthers.MatchString(before) && !strings.ContainsAny(clause, "请你您我"):
		return Described
	case chineseOffer.MatchString(before):
		return Offered
	case strings.Contains(clause, "我们"):
		return Narrated
	}
	return Told
}

// blanked returns a paragraph in which each of some spans is one word that means nothing.
func blanked(paragraph string, spans []diag.Span) string {
	text := []byte(paragraph)
	for _, span := range spans {
		copy(text[span.Start:span.End], strings.Repeat("x", span.End-span.Start))
	}
	return string(text)
}
