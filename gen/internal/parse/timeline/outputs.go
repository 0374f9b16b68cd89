package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

// This file finds which command has printed an output.

// maxDistance is how many paragraphs may stand between a command and its output.
const maxDistance = 2

// attachOutputs gives the commands of a block the output that stands in the next one.
func (r *reader) attachOutputs() {
	for _, it := range r.items {
		if it.Fence == nil {
			continue
		}
		if it.previous != nil && it.distance <= maxDistance && len(it.previous.commands) > 0 {
			attach(it.previous.commands, it)
		}
		for _, c := range it.commands {
			// The replies of `a && b`, of a loop, or of commands that were pasted together, follow the last command.
			switch {
			case c.output == nil || c.printers != nil || !c.isTool():
			case c.printsReplies():
				c.collectPrinters(it.commands)
			case c.output.Fence == it.Fence:
				splitReplies(it.commands, c)
				c.unsure = !shareTables(slices.DeleteFunc(slices.Clone(it.commands), func(other *command) bool { return other.Span != c.Span }))
			}
		}
	}
}

// printsReplies reports whether a command prints lines like "pod/web created", and no table or object.
func (c *command) printsReplies() bool {
	asked := c.Invocation.Command
	isListing := slices.Contains([]engine.Verb{engine.VerbGet, engine.VerbDescribe, engine.VerbEvents}, asked.Verb)
	return c.isTool() && !isListing && !printsDocument(c) && (c.Unsupported == "" || c.Writes)
}

// collectPrinters gives an output to the commands just before its own too, if they print replies and show none.
func (c *command) collectPrinters(commands []*command) {
	end := slices.Index(commands, c)
	start := end
	for start > 0 && commands[start-1].output == nil && commands[start-1].printsReplies() && commands[start-1].Reply == nil && c.Reply == nil {
		start--
	}
	lines := strings.Count(c.output.Text(), "\n") + 1
	if lines <= end-start && c.output.Fence == c.in.Fence && c.Span != commands[start].Span {
		start = end // each command has its prompt, and the author has kept the last reply
	}
	c.printers = commands[start : end+1]
	c.output.Cut = lines < len(c.printers)
	for _, printer := range c.printers {
		printer.sharesOutput = true
	}
}

// splitReplies gives the replies that stand above a table to the commands before the one that prints it.
func splitReplies(commands []*command, last *command) {
	at := slices.Index(commands, last)
	replies, rest := last.output.InFence, last.output.InFence
	replies.End = replies.Start
	for line := range strings.Lines(last.output.Text()) {
		if !printed.LooksLikeReply(line) && strings.TrimSpace(line) != "" {
			break
		}
		if printed.LooksLikeReply(line) {
			replies.End = rest.Start + len(strings.TrimRight(line, " \t\n"))
		}
		rest.Start += len(line)
	}
	if at == 0 || commands[at-1].output != nil || !commands[at-1].printsReplies() || replies.End == replies.Start {
		return
	}
	commands[at-1].output = &Output{Fence: last.output.Fence, InFence: replies}
	commands[at-1].collectPrinters(commands)
	last.output.InFence = rest
	if rest.Start >= rest.End {
		last.output = nil
	}
}

var outputWord = regexp.MustCompile(`(?i)output|prints?\b|returns?\b|输出|返回`)

func attach(commands []*command, next *item) {
	last, text := commands[len(commands)-1], next.Text.String
	if last.output != nil || last.call < 0 {
		if last.output == nil && !slices.ContainsFunc(next.held.Documents, isInput) && !next.Fence.IsYAML() {
			next.loose = diag.Span{} // another program printed it
		}
		return
	}
	span := next.loose
	first, _, _ := strings.Cut(strings.TrimSpace(text[span.Start:span.End]), "\n")
	change, _ := sentence.Tells(next.lead, nil)
	announced := outputWord.MatchString(next.lead) || next.lead == ""
	var fits bool
	switch format := last.Invocation.Command.Format(); {
	case isError(first):
		fits = true
	case last.printsReplies() && format != "name":
		fits = printed.LooksLikeReply(first) || strings.HasPrefix(first, "Switched to") || strings.HasPrefix(first, "REVISION")
	case printed.LooksLikeReply(first) && len(commands) > 1 && commands[len(commands)-2].printsReplies() && commands[len(commands)-2].output == nil:
		fits = true
	case printsDocument(last):
		fits = span.End > 0 && (announced || change == "") && !slices.ContainsFunc(next.held.Documents, func(document *manifest.Document) bool {
			return isInput(document) && !slices.Contains(NamesIn(last.Invocation.Command), document.Name)
		})
	case last.Invocation.Command.Verb == engine.VerbDescribe && (strings.Contains(text[:span.End], "Events:") || strings.HasPrefix(first, "Name:")):
		fits = true
	case format == "jsonpath" || format == "name" || last.Invocation.Command.Has("no-headers") || len(last.Calls) > 1:
		isScript := slices.Contains([]string{"bash", "sh", "shell"}, next.Fence.Language) && !outputWord.MatchString(next.lead)
		if fits = announced && !isScript && !hasPromptOrTool(text) && len(next.held.Documents) == 0; fits {
			span, next.commands = wholeOf(text), nil
		}
	default:
		fits = isTable(first)
	}
	if !fits {
		return
	}
	last.output, next.loose = &Output{Fence: next.Fence, InFence: span}, diag.Span{}
	if last.printsReplies() {
		last.collectPrinters(commands)
	} else {
		splitReplies(commands, last)
		last.unsure = !shareTables(commands) && !isOnlyOneToPrint(commands)
	}
	next.held.Documents = slices.DeleteFunc(slices.Clone(next.held.Documents), func(document *manifest.Document) bool { return span.Contains(document.Span().Start) })
}

// shareTables gives each command that reads and shows no output one of the tables that follow the last. It reports
// whether it is then clear which command printed what.
func shareTables(commands []*command) bool {
	last := commands[len(commands)-1]
	readers := slices.DeleteFunc(slices.Clone(commands), func(c *command) bool {
		return c != last && (c.output != nil || !c.Invocation.Command.Reads() || c.printsReplies())
	})
	if len(readers) == 1 || last.output == nil {
		return true
	}
	all, offset := *last.output, last.output.InFence.Start
	var tables []diag.Span
	for line := range strings.Lines(all.Text()) {
		trimmed := strings.TrimSpace(line)
		if len(tables) == 0 || isTable(trimmed) {
			tables = append(tables, diag.Span{Start: offset})
		}
		if trimmed != "" {
			tables[len(tables)-1].End = offset + len(strings.TrimRight(line, " \t\n"))
		}
		offset += len(line)
	}
	if len(tables) != len(readers) {
		return false
	}
	for i, c := range readers {
		c.output = &Output{Fence: all.Fence, InFence: tables[i]}
	}
	return true
}

// isOnlyOneToPrint reports whether the last command alone asks for YAML or JSON, so that such output is its own.
func isOnlyOneToPrint(commands []*command) bool {
	return slices.IndexFunc(commands, printsDocument) == len(commands)-1
}

func printsDocument(c *command) bool {
	return c.Invocation.Command.PrintsDocument()
}

func isInput(document *manifest.Document) bool { return !document.Output }

var tableHeader = regexp.MustCompile(`^(?:[A-Z][A-Z()/ -]+\s\s+[A-Z]|NAME\b|No resources found)`)

func isTable(firstLine string) bool { return tableHeader.MatchString(firstLine) }

func isError(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), printed.StartsError)
}
