package page

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

const toolName = "docproof"

// Verb is what the parser needs to know of a directive's verb.
type Verb struct {
	Name string
	// Attaches is set if the directive may be about the next block, and Shares if a later one may be so too.
	Attaches, Shares bool
}

// Verbs lists the verbs that a page may use.
type Verbs []Verb

func (v Verbs) names() (names []string) {
	for _, verb := range v {
		names = append(names, verb.Name)
	}
	return names
}

func (v Verbs) named(name string) Verb {
	return v[slices.IndexFunc(v, func(verb Verb) bool { return verb.Name == name })]
}

// Directive is a well-formed comment addressed to docproof.
type Directive struct {
	Span    diag.Span
	Section *Section
	Verb    string
	// Arguments is YAML, or empty.
	Arguments string
	// Alone is set when the directive shares its lines with nothing but other comments.
	Alone bool
	// Code is the code span just before the directive. Table or Fence is the block just after it.
	Code  *Code
	Table *Table
	Fence *Fence
	// Prose is the paragraph or the list just after it.
	Prose diag.Span
	// LaterTable is the section's next table, if only prose follows the directive and no other one stands before that table.
	LaterTable *Table
	// BrokenTable is set when what follows has pipes, and would not be rendered as a table.
	BrokenTable bool
}

var (
	directiveOpening = regexp.MustCompile(`(<!--|\{/\*)\s*` + toolName + `\s`)
	// An editor that makes dashes typographic, or a slip of the hand, leaves text that is no comment.
	brokenOpening = regexp.MustCompile(`^(<\s*!?\s*[-–—]+|<!|\{?\s*/\s*\*+|\[//\]:\s*#\s*\W)\s*` + toolName + `\s`)
)

// directive reads a comment's body. It returns nil for a comment that is not ours, or is at fault.
func (w *walker) directive(body string, span diag.Span) *Directive {
	name, rest := cutWord(body)
	verb, arguments := cutWord(rest)
	switch {
	case name != toolName && w.verbs.nearlyNamesUs([]byte(body)):
		w.report(diag.Newf(diag.Directive, span, "this comment is nearly a directive, and would be ignored").
			WithHelp("start it with the word " + toolName + ", then a space and a verb"))
	case name != toolName:
		if directiveOpening.MatchString(body) {
			w.report(diag.Newf(diag.Directive, span, "this comment is not closed before a directive, and hides it"))
		}
	case verb == "":
		w.report(diag.Newf(diag.Directive, span, "the directive has no verb").WithHelp(spelling.Hint("", w.verbs.names())))
	case !slices.Contains(w.verbs.names(), verb):
		w.report(diag.Newf(diag.Directive, span, "unknown verb %q", verb).WithHelp(spelling.Hint(verb, w.verbs.names())))
	case directiveOpening.MatchString(arguments):
		w.report(diag.Newf(diag.Directive, span, "this directive is not closed before the next one"))
	default:
		return &Directive{Span: span, Section: w.section, Verb: verb, Arguments: arguments}
	}
	return nil
}

// cutWord splits off the first word, which white space or a brace ends.
func cutWord(s string) (word, rest string) {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	end := strings.IndexFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '{' })
	if end < 0 {
		return s, ""
	}
	return s[:end], s[end:]
}

// nearlyNamesUs reports whether a comment opens with a misspelling of our name. One that is two
// edits away counts only before a verb, since "docroot" is a word too.
func (v Verbs) nearlyNamesUs(body []byte) bool {
	body = bytes.TrimLeft(body, " \t\r\n>")
	words := strings.FieldsFunc(strings.ToLower(string(body[:min(len(body), 80)])), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 1 && words[0]+words[1] == toolName {
		return true
	}
	if len(words) == 0 {
		return false
	}
	beforeVerb := len(words) > 1 && slices.ContainsFunc(v, func(verb Verb) bool { return strings.HasPrefix(verb.Name+"-", words[1]+"-") })
	distance := levenshtein.ComputeDistance(words[0], toolName)
	return distance <= 1 || distance == 2 && beforeVerb || strings.HasPrefix(words[0], toolName) && slices.Contains(v.names(), strings.TrimPrefix(words[0], toolName))
}
