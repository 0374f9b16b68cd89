package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// This file parts what a command has printed from the text around it.

func firstLine(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return first
}

func isTable(firstLine string) bool { return printed.StartsTable(firstLine) }

func isReply(line string) bool { return printed.LooksLikeReply(line) }

func isError(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), printed.StartsError)
}

var (
	logLine = regexp.MustCompile(`^[IWE]\d{4} [\d:.]+ |^Flag --\S+ has been deprecated`)
	rowLine = regexp.MustCompile(`^[a-z0-9]\S*(?:[ \x{a0}]{2,}|\t)\S+(?:[ \x{a0}]{2,}|\t)\S`)
	// A tool's replies start with a kind in lower case.
	remarkLine = regexp.MustCompile(`^[\p{Lu}\p{Han}\[=*]`)
)

// noticeLength returns the length of the log lines and remarks that stand above what a command prints.
func (c *command) noticeLength(text string) int {
	logged := 0
	length := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case isTable(trimmed) || printed.LooksLikeReply(trimmed) || printed.StartsError(trimmed), c.printsReplies() && strings.HasPrefix(trimmed, "Warning: "):
			return length
		case logLine.MatchString(trimmed) && logged == length:
			logged += len(line)
		case trimmed == "":
		case c.printsTable() && !rowLine.MatchString(trimmed), c.printsReplies() && remarkLine.MatchString(trimmed):
		default:
			return logged
		}
		length += len(line)
	}
	return logged
}

func (c *command) printsTable() bool {
	asked := c.Invocation.Command
	return (asked.PrintsTable() || asked.Verb == engine.VerbEvents) && !asked.Has("no-headers")
}

// printsValues reports whether a command's output has no form that it could be told by.
func (c *command) printsValues() bool {
	asked := c.Invocation.Command
	return !printsDocument(c) && (asked.Format() == "jsonpath" || asked.Format() == "name" || asked.Has("no-headers") || len(c.Calls) > c.call+1)
}

// isQuiet reports whether a command prints nothing, or only a line of its own words.
func (c *command) isQuiet() bool {
	return len(c.Calls) == 1 && !toolName.MatchString(strings.Join(c.Calls[0].Arguments(), " ")) &&
		slices.Contains([]string{"echo", "printf", "sleep", "cd", "true", "clear", "date"}, c.Calls[0].Program())
}

// echoed returns the line that a command prints, if it is quiet. It is not known if that takes a shell.
func (c *command) echoed() (line string, known bool) {
	if !c.isQuiet() {
		return "", true
	}
	call := c.Calls[0]
	if call.Writes != "" || !slices.Contains([]string{"echo", "printf", "date"}, call.Program()) {
		return "", true
	}
	words := slices.DeleteFunc(call.Arguments()[1:], func(word string) bool { return word == "-n" || word == "-e" })
	line = strings.TrimSpace(strings.ReplaceAll(strings.Join(words, " "), `\n`, ""))
	return line, call.Program() != "date" && !strings.Contains(line, "%") && !slices.ContainsFunc(call.Words, func(word shell.Word) bool { return word.Unknown })
}

// trimOutput drops from a tool's output what the commands beside it have echoed, and the notices above it.
func (c *command) trimOutput() {
	beside := slices.DeleteFunc(slices.Clone(c.in.commands), func(other *command) bool {
		return other != c && other.Span != c.Span && c.output.Fence == c.in.Fence
	})
	at := slices.Index(beside, c)
	text := c.output.Text()
	start := 0
	for _, other := range beside[:at] {
		line, _ := other.echoed()
		if line != "" && (firstLine(text[start:]) == line || c.printsValues() && strings.HasPrefix(firstLine(text[start:]), line)) {
			start += strings.Index(text[start:], line) + len(line)
			start = len(text) - len(strings.TrimLeft(text[start:], " \n"))
		}
	}
	start += c.noticeLength(text[start:])
	rest := text[start:]
	for _, other := range slices.Backward(beside[at+1:]) {
		line, known := other.echoed()
		lastLine := rest[strings.LastIndexByte(rest, '\n')+1:]
		switch {
		case !known && lastLine != rest && !rowLine.MatchString(lastLine) && !printed.LooksLikeReply(lastLine):
			rest = strings.TrimSuffix(rest, lastLine)
		case strings.TrimSpace(lastLine) == line || c.printsValues():
			rest = strings.TrimSuffix(rest, line)
		}
		rest = strings.TrimRight(rest, " \t\n")
	}
	if rest == "" && c.sharesOutput {
		return
	}
	start += c.output.InFence.Start
	c.output.InFence = diag.Span{Start: start, End: start + len(rest)}
	if rest == "" {
		c.output = nil
	} else if !c.printsValues() && !printsDocument(c) && strings.ContainsFunc(rest, shell.IsOddSpace) {
		c.output = c.output.replaced(oddSpace, " ")
	}
}

var (
	oddSpace    = regexp.MustCompile(`[\x{a0}\x{2000}-\x{200a}\x{202f}\x{3000}]`)
	commentMark = regexp.MustCompile(`(?m)^[ \t]*#[ \t]?`)
)

// replaced returns the output in a copy of its fence, in which each match of a pattern in it has become a text.
func (o *Output) replaced(pattern *regexp.Regexp, text string) *Output {
	changed := *o
	var edits []diag.Edit
	for _, at := range pattern.FindAllStringIndex(o.Text(), -1) {
		edits = append(edits, diag.Edit{Span: diag.Span{Start: o.InFence.Start + at[0], End: o.InFence.Start + at[1]}, Text: text})
		changed.InFence.End += len(text) - (at[1] - at[0])
	}
	changed.Fence = new(*o.Fence)
	changed.Fence.Text = o.Fence.Text.Edited(edits)
	return &changed
}

// readComments takes the comments below a command for its output, if they have the form of that.
func (c *command) readComments(next *command) {
	below := &Output{Fence: c.in.Fence, InFence: c.Below}
	text := c.in.Text.String
	if c.printsValues() && !looksLikeToolOutput(below.Text()) {
		isAdjacent := strings.Count(text[c.Span.End:c.Below.Start], "\n") == 1
		run, _, _ := strings.Cut(below.Text(), "\n\n")
		below.InFence.End = below.InFence.Start + len(run)
		introduces := next != nil && strings.Count(text[below.InFence.End:max(next.Span.Start, below.InFence.End)], "\n") == 1
		switch {
		case !isAdjacent || introduces && !c.Prompted:
		case c.Prompted && !introduces && c.Invocation.Command.Format() == "jsonpath":
			c.output = below
		default:
			c.in.addStray(below, reason.UnlikeOutput.With())
		}
		return
	}
	output := below.replaced(commentMark, "")
	start := output.InFence.Start + c.noticeLength(output.Text())
	output.InFence.Start = start
	end := start
	for line := range strings.Lines(output.Text()) {
		trimmed := strings.TrimSpace(line)
		if !isTable(trimmed) && !printed.LooksLikeReply(trimmed) && !rowLine.MatchString(trimmed) && (end == start || strings.Trim(trimmed, ".…") != "" || trimmed == "") {
			break
		}
		end += len(line)
	}
	rest := output.Fence.Text.String[end:output.InFence.End]
	output.InFence.End = start + len(strings.TrimRight(output.Fence.Text.String[start:end], " \n"))
	// A row that is not aligned cannot be told from the comment on the next command.
	isWhole := rest == "" || !c.printsTable() || strings.HasPrefix(rest, "\n") || remarkLine.MatchString(rest)
	switch {
	case end > start && isWhole && c.fits(output.Text()):
		c.output = output
	case looksLikeToolOutput(below.Text()):
		c.in.addStray(below, reason.UnlikeOutput.With())
	}
}
