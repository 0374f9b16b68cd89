package timeline

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// This file finds which command has printed an output.

// attachOutputs gives each command the output that stands below it, or in the next block.
func (r *reader) attachOutputs() {
	var between []*item
	for _, it := range r.items {
		if it.Fence == nil {
			between = append(between, it)
			continue
		}
		if it.previous != nil && len(it.previous.commands) > 0 && !it.inSentence {
			attach(it.previous.commands, it, between)
		}
		between = nil
		it.handBack()
		for i, c := range it.commands {
			if c.isTool() {
				c.takeOutputBelow(it.commands[i+1:])
			}
		}
	}
	for _, it := range r.items {
		for _, c := range it.commands {
			if c.isTool() && c.output != nil {
				c.trimOutput()
			}
		}
		if it.Fence != nil {
			it.findStrays()
		}
	}
}

// handBack gives the output of a line like `kubectl get pods && echo` to the tool.
func (it *item) handBack() {
	for i, c := range it.commands {
		if c.output == nil || !c.isQuiet() {
			continue
		}
		printer := lastToPrint(it.commands[:i+1])
		if printer.Span == c.Span && printer.isTool() && printer.Calls[len(printer.Calls)-1].Writes == "" {
			printer.output = c.output
			c.output = nil
		}
	}
}

func lastToPrint(commands []*command) *command {
	for len(commands) > 1 && commands[len(commands)-1].isQuiet() {
		commands = commands[:len(commands)-1]
	}
	return commands[len(commands)-1]
}

// takeOutputBelow deals with what a tool's own block shows below it.
func (c *command) takeOutputBelow(later []*command) {
	var next *command
	if len(later) > 0 {
		next = later[0]
	}
	switch {
	case c.output == nil && c.Below.End > 0:
		c.readComments(next)
	case c.output == nil && c.printsValues() && next != nil && c.mayHavePrinted(next):
		c.in.addStray(&Output{Fence: c.in.Fence, InFence: next.Span}, reason.UnlikeOutput.With())
	case c.output != nil && !c.Prompted && c.mayBeNote(c.output.Text()):
		c.in.addStray(c.output, reason.UnlikeOutput.With())
		c.output = nil
	}
	if c.output == nil {
		return
	}
	commands := c.in.commands[:len(c.in.commands)-len(later)]
	rivals := slices.DeleteFunc(slices.Clone(commands), func(other *command) bool { return other.Span != c.Span })
	// Commands that were pasted together print after the last of them.
	named := c.Invocation.Command.Resources()
	if len(tablesIn(c.output)) > 1 && len(named) == 1 && named[0].Type != "all" {
		rivals = commands
	}
	share(commands, rivals)
}

// mayHavePrinted reports whether the next line, which has been taken for a command, could as well be a value.
func (c *command) mayHavePrinted(next *command) bool {
	isAdjacent := strings.Count(c.in.Text.String[c.Span.End:max(next.Span.Start, c.Span.End)], "\n") == 1
	return isAdjacent && next.output == nil && c.Calls[len(c.Calls)-1].Writes == "" && !shell.OpensCommand(strings.TrimSpace(next.Text))
}

// mayBeNote reports whether a text below a command with no prompt may be the author's own.
func (c *command) mayBeNote(text string) bool {
	hasForm := c.Unsupported == "" && (c.printsTable() || c.printsReplies()) && !c.printsValues()
	return hasForm && remarkLine.MatchString(text) && !c.fits(text) && !looksLikeToolOutput(text)
}

// share parts the last command's output among it and those before it. Any of its rivals may have printed a table.
func share(commands, rivals []*command) {
	last := commands[len(commands)-1]
	if !last.printsReplies() {
		splitReplies(commands, last)
		last.unsure = !shareTables(rivals) && !isOnlyOneToPrint(rivals)
		return
	}
	text := last.output.Text()
	reader := slices.IndexFunc(rivals, func(c *command) bool { return c.output == nil && c.printsTable() })
	if reader < 0 || !isTable(firstLine(text)) {
		last.collectPrinters(commands)
		return
	}
	table := *last.output
	lines := slices.Collect(strings.Lines(text))
	at := slices.IndexFunc(lines, isReply)
	if at < 0 {
		last.output = nil
	} else {
		above := strings.Join(lines[:at], "")
		table.InFence.End = table.InFence.Start + len(strings.TrimRight(above, " \n"))
		last.output.InFence.Start += len(above)
		last.collectPrinters(commands)
	}
	rivals[reader].output = &table
	rivals[reader].unsure = slices.ContainsFunc(rivals[reader+1:], (*command).printsTable)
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

// printsAlone reports whether the author has left out the replies of the other commands that could share an output. Each
// then has its own prompt, and the first line names an object of the last command alone. Their files must have been read.
func (c *command) printsAlone() bool {
	if len(c.printers) < 2 {
		return true
	}
	line := firstLine(c.output.Text())
	isInLine := func(name string) bool {
		return strings.Contains(line, "/"+name+" ") || strings.Contains(line, `"`+name+`"`)
	}
	for _, earlier := range c.printers[:len(c.printers)-1] {
		names := NamesIn(earlier.Invocation.Command)
		if earlier.Span == c.Span || len(names) == 0 || slices.ContainsFunc(names, isInLine) {
			return false
		}
	}
	return c.output.Fence == c.in.Fence && slices.ContainsFunc(NamesIn(c.Invocation.Command), isInLine)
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

// tablesIn cuts an output at each header.
func tablesIn(output *Output) (tables []diag.Span) {
	offset := output.InFence.Start
	hasHeader := false
	for line := range strings.Lines(output.Text()) {
		trimmed := strings.TrimSpace(line)
		if len(tables) == 0 || hasHeader && isTable(trimmed) {
			tables = append(tables, diag.Span{Start: offset})
		}
		hasHeader = hasHeader || isTable(trimmed) || isError(trimmed)
		if trimmed != "" {
			tables[len(tables)-1].End = offset + len(strings.TrimRight(line, " \t\n"))
		}
		offset += len(line)
	}
	return tables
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
	fence := last.output.Fence
	tables := tablesIn(last.output)
	if len(tables) != len(readers) {
		return false
	}
	for i, c := range readers {
		c.output = &Output{Fence: fence, InFence: tables[i]}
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
