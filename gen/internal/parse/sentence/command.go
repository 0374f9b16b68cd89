package sentence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Command is a command in a code span, and what its sentence makes of it.
type Command struct {
	Span, Sentence diag.Span
	Mood           Mood
	// Again is set if the sentence asks for it once more.
	Again bool
}

var (
	runVerbs     = setOf("run execute use type enter issue call invoke do try apply create deploy check verify list")
	alternatives = setOf("or alternatively instead otherwise equivalent equivalently same such e.g example like unlike")
	chineseRun   = regexp.MustCompile(`执行|运行|使用|输入|通过|用`)
)

// Commands tells how a paragraph speaks of the commands that stand in some of its spans, which are in order.
func Commands(paragraph string, spans []diag.Span) (commands []Command) {
	text := blanked(paragraph, spans)
	for _, written := range split(text) {
		var words tokens
		for ; len(spans) > 0 && spans[0].Start < written.End; spans = spans[1:] {
			if words == nil {
				words = tokenize(text, written, nil)
			}
			at := slices.IndexFunc(words, func(word token) bool { return word.span.Contains(spans[0].Start) })
			if at < 0 {
				continue // it is in a comment, a tag or a table
			}
			again := words.find(setOf("again 再")) != ""
			commands = append(commands, Command{Span: spans[0], Sentence: written, Mood: words.moodOfCommand(at, text[written.Start:spans[0].Start]), Again: again})
		}
	}
	return commands
}

// moodOfCommand returns that of the nearest verb before a command that the reader could be the subject of.
func (t tokens) moodOfCommand(at int, before string) Mood {
	if t.at(at+1).text == "would" || t[:at].find(alternatives) != "" || t[at:].find(setOf("instead")) != "" {
		return Denied
	}
	verbs := chineseRun.FindAllStringIndex(before, -1)
	if verbs != nil {
		return chineseMood(before[:verbs[len(verbs)-1][0]])
	}
	for i := at - 1; i >= 0; i-- {
		verb := stemIn(runVerbs, t[i].text) + stemIn(changeVerbs, t[i].text)
		if verb == "" {
			continue
		}
		mood := t.moodAt(i, verb == t[i].text)
		if mood == Offered && t[:i].find(setOf("also")) != "" {
			return Denied
		}
		if mood != Described {
			return mood
		}
	}
	// A step of a list may be a command and nothing else.
	if at == 0 && len(t) <= 2 && t.at(1).kind == clauseBreak && !strings.HasSuffix(t.at(1).text, ":") {
		return Offered
	}
	if t.at(at-1).text == "after" {
		return Narrated
	}
	return Described
}
