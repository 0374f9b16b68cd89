package tutorial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/parse/shell"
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
			if c.output != nil && c.Writes && c.printers == nil {
				c.printers = writersBefore(it.commands, c)
			} else if c.output != nil && c.output.Fence == it.Fence {
				c.unsure = !shareTables(slices.DeleteFunc(slices.Clone(it.commands), func(other *command) bool { return other.Span != c.Span }))
			}
		}
	}
}

// writersBefore returns a command, after those just before it that write and show no reply, if its output has room for theirs.
func writersBefore(commands []*command, last *command) []*command {
	end := slices.Index(commands, last)
	start := end
	for start > 0 && commands[start-1].output == nil && commands[start-1].isTool() && commands[start-1].Writes {
		start--
	}
	if strings.Count(last.output.Text(), "\n") < end-start {
		start = end
	}
	return commands[start : end+1]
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
	case !printsDocument(last) && format != "name" && !slices.Contains([]engine.Verb{engine.VerbGet, engine.VerbDescribe, engine.VerbEvents}, last.Invocation.Command.Verb) && (last.Unsupported == "" || last.Writes):
		fits = shell.IsReply(first) || strings.HasPrefix(first, "Switched to") || strings.HasPrefix(first, "REVISION")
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
	if last.Writes {
		last.printers = writersBefore(commands, last)
	} else {
		last.unsure = !shareTables(commands) && !isOnlyOneToPrint(commands)
	}
	next.held.Documents = slices.DeleteFunc(slices.Clone(next.held.Documents), func(document *manifest.Document) bool { return span.Contains(document.Span().Start) })
}

// shareTables gives each command that reads and shows no output one of the tables that follow the last. It reports
// whether it is then clear which command printed what.
func shareTables(commands []*command) bool {
	last := commands[len(commands)-1]
	readers := slices.DeleteFunc(slices.Clone(commands), func(c *command) bool { return c != last && (c.output != nil || !c.Invocation.Command.Reads()) })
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
	return c.Invocation.Command.Format() == "yaml" || c.Invocation.Command.Format() == "json"
}

func isInput(document *manifest.Document) bool { return !document.Output }

var (
	tableHeader = regexp.MustCompile(`^(?:[A-Z][A-Z()/ -]+\s\s+[A-Z]|NAME\b|No resources found)`)
	errorLine   = regexp.MustCompile(`(?m)^\s*(?:[Ee]rror(?: from server|:)|The \w+ ".*" is invalid)`)
)

func isTable(firstLine string) bool { return tableHeader.MatchString(firstLine) }

func isError(text string) bool { return errorLine.MatchString(text) }
