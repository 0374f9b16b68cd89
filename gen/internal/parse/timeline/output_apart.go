package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// This file decides whether a block is the output of the command in the block before it.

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
