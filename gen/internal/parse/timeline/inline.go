package timeline

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// This file finds which of the commands in a paragraph's code spans the reader runs.

// mention is a command in a sentence, read with no regard to the session.
type mention struct {
	sentence.Command
	cmdline.Invocation
	// text has no prompt.
	text string
}

// maxMentions bounds those of a paragraph.
const maxMentions = 20

func mentionsIn(paragraph string) (mentions []mention) {
	if !strings.Contains(paragraph, "ctl") && !strings.Contains(paragraph, "k ") {
		return nil
	}
	var spans []diag.Span
	found := map[diag.Span]mention{}
	for _, span := range page.CodeSpans(paragraph) {
		text := strings.ReplaceAll(paragraph[span.Start:span.End], "\n", " ")
		if !shell.OpensCommand(text) || len(spans) == maxMentions {
			continue
		}
		invoked := invocationsIn(text + "\n")
		if len(invoked) > 0 {
			spans = append(spans, span)
			found[span] = invoked[max(slices.IndexFunc(invoked, func(m mention) bool { return m.Writes }), 0)]
		}
	}
	for _, said := range sentence.Commands(paragraph, spans) {
		m := found[said.Span]
		m.Command = said
		mentions = append(mentions, m)
	}
	return mentions
}

func invocationsIn(text string) (found []mention) {
	for _, c := range new(shell.Session).Read(text).Commands {
		for _, call := range c.Calls {
			invocation, isTool := cmdline.NewPlainSession().Parse(call.Arguments())
			if isTool {
				found = append(found, mention{Invocation: invocation, text: strings.Join(call.Arguments(), " ")})
			}
		}
	}
	return found
}

// isWhole reports whether the span holds more than the name of a command, as `kubectl delete pod` does.
func (m mention) isWhole() bool {
	asked := m.Invocation.Command
	if !m.Writes {
		return len(asked.Args) > 0 || len(m.Files) > 0
	}
	named := asked.Resources()
	return len(m.Files) > 0 || m.Kustomization != "" || len(named) > 0 && (named[0].Name != "" || asked.Has("all") || asked.Flag("selector") != "")
}

// surroundings are the blocks of code on both sides of a paragraph, in its section.
type surroundings struct {
	above *item
	// below is the text of the next one, and adjacent is set if no other paragraph comes first.
	below    string
	adjacent bool
}

// toFollow returns the commands of a paragraph that the reader runs, and the writes that they may run.
func (s surroundings) toFollow(mentions []mention) (followed, offered []mention) {
	below := invocationsIn(s.below)
	mentions = slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return m.Mood == sentence.Denied || !m.isWhole() })
	for i, m := range mentions {
		isAnnounced := slices.ContainsFunc(below, func(other mention) bool {
			return other.text == m.text || s.adjacent && other.Invocation.Command.Name() == m.Invocation.Command.Name()
		})
		mayPrint := s.below != "" && len(below) == 0 && i == len(mentions)-1
		// Output that follows may be that of the block above, or of another command of the paragraph.
		isOnlySource := !s.above.awaitsOutput() && !slices.ContainsFunc(mentions[:i], func(other mention) bool { return !other.Writes })
		isRun := m.Mood >= sentence.Narrated
		switch {
		case isAnnounced || m.Writes && !m.Again && s.above.runs(m.text):
		case isRun && (m.Writes || m.Invocation.Command.Verb == "config"), isRun && mayPrint && (s.adjacent || isOnlySource):
			followed = append(followed, m)
		case mayPrint && s.adjacent && isOnlySource && (!m.Writes || isReply(firstLine(s.below))):
			followed = append(followed, m)
		case m.Writes && m.Mood == sentence.Offered:
			offered = append(offered, m)
		}
	}
	return followed, offered
}

// awaitsOutput reports whether a block ends in a command that shows none, and prints more than a reply.
func (it *item) awaitsOutput() bool {
	if it == nil || len(it.commands) == 0 {
		return false
	}
	last := it.commands[len(it.commands)-1]
	return last.output == nil && slices.ContainsFunc(invocationsIn(last.Text), func(m mention) bool { return !m.Writes })
}

func (it *item) runs(text string) bool {
	return it != nil && slices.ContainsFunc(it.commands, func(c *command) bool {
		return slices.ContainsFunc(c.Calls, func(call shell.Call) bool { return strings.Join(call.Arguments(), " ") == text })
	})
}

// blockOf returns a code span as a block of one line.
func blockOf(paragraph page.Text, span diag.Span) page.Block {
	code := paragraph.Part(span)
	code.String = strings.ReplaceAll(code.String[:len(code.String)-1], "\n", " ") + "\n"
	return page.CodeOf(code)
}
