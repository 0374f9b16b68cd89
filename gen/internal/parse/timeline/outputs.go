package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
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
	case c.output == nil && c.printsValues() && next != nil && !next.Evident && c.in.Text.String[c.Span.End:max(next.Span.Start, c.Span.End)] == "\n":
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

var (
	outputWord    = regexp.MustCompile(`(?i)output|prints?\b|returns?\b|输出|返回`)
	describedLine = regexp.MustCompile(`(?m)^[A-Z][\w -]*:(?: {2,}|$)`)
	// announcement ends a paragraph that can lead to nothing but output.
	announcement = regexp.MustCompile(`(?i)(?:\b(?:output|result)(?: of .{1,80}?)? (?:is|looks|(?:will|should|would|may) (?:be|look))|following output|\b(?:prints|outputs)|(?:should|will|'ll) see)[^.,]*[:.]?\W*$|` +
		`^\W*(?:\w+ )?output\W*$|(?:输出|返回)(?:结果|信息|内容)?(?:[如类为是应][^，。]*)?[：:。]?\s*$`)
)

// maxDistance is how many paragraphs may stand before an output that has no telling form and is not announced.
const maxDistance = 2

// attach gives a block to the last command of the one before, if it is that command's output.
func attach(commands []*command, next *item, between []*item) {
	last := lastToPrint(commands)
	commands = commands[:slices.Index(commands, last)+1]
	if last.output != nil {
		return
	}
	text := next.Text.String
	hasInput := slices.ContainsFunc(next.held.Documents, isInput)
	isAnnounced := next.Fence.Language == "output" || announcement.MatchString(next.lead)
	if isAnnounced && !hasInput && !next.hasCommandsOfItsOwn(last) {
		next.commands = nil
		next.loose = wholeOf(text)
	}
	span := next.loose
	if !last.isTool() {
		if !hasInput && !next.Fence.IsYAML() && span.End > 0 {
			last.output = &Output{Fence: next.Fence, InFence: span}
			next.loose = diag.Span{}
		}
		return
	}
	shown := text[span.Start:span.End]
	isNear := len(between) <= maxDistance || isAnnounced
	isCode := manifest.FormOf(next.Fence.Language) != manifest.Session && next.Fence.Language != "json" && !next.Fence.IsYAML()
	mayBeAnnounced := isAnnounced || isNear && !isCode && (outputWord.MatchString(next.lead) || next.lead == "")
	isChanged := last.Invocation.Command.Reads() && slices.ContainsFunc(between, (*item).asksForChange)
	var fits bool
	switch first := firstLine(shown); {
	case isChanged:
	case isReply(first) && len(commands) > 1 && commands[len(commands)-2].printsReplies() && commands[len(commands)-2].output == nil:
		fits = true
	case isTable(first) && last.printsReplies():
		fits = slices.ContainsFunc(commands, func(c *command) bool { return c.output == nil && c.printsTable() }) || last.fits(shown)
	case printsDocument(last) && !isError(first):
		fits = isNear && (isAnnounced || !isCode) && span.End > 0 && !isTable(first) && !slices.ContainsFunc(next.held.Documents, func(document *manifest.Document) bool {
			return isInput(document) && !slices.Contains(NamesIn(last.Invocation.Command), document.Name)
		})
	case last.fits(shown), isAnnounced && last.Invocation.Command.Verb == engine.VerbDescribe && describedLine.MatchString(shown):
		fits = true
	case last.printsValues():
		isScript := slices.Contains([]string{"bash", "sh", "shell"}, next.Fence.Language) && !outputWord.MatchString(next.lead)
		hasOwn := slices.ContainsFunc(next.commands, func(c *command) bool { return c.Evident })
		fits = mayBeAnnounced && !isScript && !hasOwn && len(next.held.Documents) == 0
		if fits {
			span = wholeOf(text)
			next.commands = nil
		}
	}
	output := &Output{Fence: next.Fence, InFence: span}
	switch {
	case span.End == 0:
	case fits, isAnnounced && last.Unsupported != "" && !hasInput:
		last.output = output
		next.loose = diag.Span{}
		share(commands, commands)
		next.held.Documents = slices.DeleteFunc(slices.Clone(next.held.Documents), func(document *manifest.Document) bool { return span.Contains(document.Span().Start) })
	case isChanged || len(next.held.Documents) > 0 || looksLikeToolOutput(shown):
	case isAnnounced, mayBeAnnounced && !next.Fence.IsYAML() && len(next.commands) == 0:
		next.addStray(output, reason.UnlikeOutput.With())
		next.loose = diag.Span{}
	}
}

// hasCommandsOfItsOwn reports whether a block that is announced as a command's output is more than that.
func (it *item) hasCommandsOfItsOwn(printer *command) bool {
	printsAnything := !printer.isTool() || printer.printsValues() || printer.Unsupported != "" && !printer.printsTable()
	return slices.ContainsFunc(it.commands, func(c *command) bool {
		return c.Prompted && it.loose.End == 0 || c.Evident && (!printsAnything || len(c.Inputs) > 0 || c.output != nil && looksLikeToolOutput(c.output.Text()))
	})
}

// fits reports whether a text starts as a command's output does.
func (c *command) fits(text string) bool {
	first := firstLine(text[c.noticeLength(text):])
	switch asked := c.Invocation.Command; {
	case isError(first):
		return true
	case c.printsReplies() && asked.Format() != "name":
		return isReply(first) || strings.HasPrefix(first, "Switched to") || strings.HasPrefix(first, "REVISION")
	case asked.Verb == engine.VerbDescribe:
		return strings.Contains(text, "Events:") || strings.HasPrefix(first, "Name:")
	}
	return isTable(first) && !printsDocument(c)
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
