package tutorial

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file decides whether `update` may correct an output, and moves its edits into the page.

// fixOf returns the fix of an output, or else the help that says why it has none.
func (c *checker) fixOf(statement *timeline.Statement, compared pasted.Comparison, reply masked, subjects []timeline.Object) (*diag.Fix, string) {
	if len(compared.Differences) == 0 {
		return nil, ""
	}
	shown := statement.Output
	why := ""
	switch {
	case statement.Fault != nil:
		why = "its command needs a correction first"
	case compared.LeftAlone != "":
		why = compared.LeftAlone
	case !c.staysOutput(shown, compared.Edits):
		why = "what the command prints would not be read as its output here"
	case statement.Claim != nil || len(statement.Steps) == 0:
	case compared.MovesShares && !c.inputs.hasCapacity && !c.hasShown(statement, reply.Reply):
		why = reason.UnknownCapacity.With().Text
	case len(reply.Tables) == 0 && c.commandOf(statement).PrintsTable() && !slices.ContainsFunc(subjects, timeline.Object.IsDeleted):
		why = "the command lists nothing, so it may lack a flag or an earlier step"
	}
	if why != "" {
		return nil, rewrite.LeftAlone("block", why)
	}
	fix := diag.ResultFix()
	for _, edit := range compared.Edits {
		fix.Edits = append(fix.Edits, c.inPage(shown, edit))
	}
	return fix, ""
}

func (c *checker) commandOf(statement *timeline.Statement) engine.Command {
	return *c.Steps[statement.Steps[len(statement.Steps)-1]].Command
}

// hasShown reports whether an earlier output that holds is of the very same reply, so that its shares are the page's own.
func (c *checker) hasShown(statement *timeline.Statement, reply engine.Reply) bool {
	for earlier, printed := range c.printed {
		if earlier.Span.Start < statement.Span.Start && printed == pasted.Printed(reply) {
			return true
		}
	}
	return false
}

// requireSameFix takes the fix from the verdict on an output with no directive, unless one on other assumptions has the same.
func requireSameFix(statement *timeline.Statement, usual, other Verdict, why string) {
	if statement.Output != nil && statement.Claim == nil && !rewrite.SameEdits(usual.Differences, other.Differences) {
		rewrite.Withdraw(usual.Differences, rewrite.LeftAlone("block", why))
	}
}

var (
	fenceMarker = regexp.MustCompile("^(?:`+|~+|\\{\\{)")
	toolCall    = regexp.MustCompile(`^\s*(?:kubectl|karmadactl) `)
)

// staysOutput reports whether no corrected line would close the block, break its markup, or be taken for a command.
func (c *checker) staysOutput(shown *timeline.Output, edits []diag.Edit) bool {
	// Below a prompt a script may be printed, but a reader would take a call of the tools for a step.
	opensCommand := func(line string) bool {
		return shell.OpensCommand(strings.TrimSpace(line)) && (shown.InFence.Start == 0 || toolCall.MatchString(line))
	}
	for _, edit := range edits {
		if c.closesBlock(shown, edit) || !c.isPlainText(shown, edit) || slices.ContainsFunc(strings.Split(edit.Text, "\n"), opensCommand) {
			return false
		}
	}
	// An output in a block of its own is read as if it stood under a command.
	above := cmp.Or(shown.Fence.Text.String[:shown.InFence.Start], "$ command\n")
	before := new(shell.Session).Read(above + shown.Text()).Commands
	after := new(shell.Session).Read(above + string(diag.Apply([]byte(shown.Text()), edits))).Commands
	return slices.EqualFunc(before, after, func(a, b shell.Command) bool { return (a.Output.End > 0) == (b.Output.End > 0) })
}

func (c *checker) closesBlock(shown *timeline.Output, edit diag.Edit) bool {
	marker := string(fenceMarker.Find(c.Source[shown.Fence.Opening.Start:shown.Fence.Opening.End]))
	return marker != "" && slices.ContainsFunc(strings.Split(edit.Text, "\n"), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), marker) })
}

// isPlainText reports whether an edit neither meets markup nor makes any. Code that has no fence may be in an HTML element.
func (c *checker) isPlainText(shown *timeline.Output, edit diag.Edit) bool {
	if strings.Contains(edit.Text, "\n") && strings.Trim(c.lineBreak(shown, edit.Start), "\r\n\t >#") != "" {
		return false
	}
	at := c.inPage(shown, edit).Span
	isIndented := len(strings.Trim(c.lineBreak(shown, edit.Start), "\r\n>")) >= len("    ") || strings.Contains(c.lineBreak(shown, edit.Start), "\t")
	switch {
	case shown.Fence.Opening != diag.Span{}:
		return true
	case bytes.Contains(c.Source, []byte("<pre")), !isIndented:
		return !strings.ContainsAny(edit.Text+string(c.Source[at.Start:at.End]), "<&")
	}
	return true
}

// inPage moves an edit from an output into the page.
func (c *checker) inPage(shown *timeline.Output, edit diag.Edit) diag.Edit {
	lineBreak := c.lineBreak(shown, edit.Start)
	text := strings.ReplaceAll(edit.Text, "\n", lineBreak)
	// An empty line has no spaces at its end.
	for bare := strings.TrimRight(lineBreak, " \t"); bare != lineBreak && strings.Contains(text, lineBreak+lineBreak); {
		text = strings.ReplaceAll(text, lineBreak+lineBreak, bare+lineBreak)
	}
	return diag.Edit{Span: shown.Fence.Text.Span(diag.Span{Start: shown.InFence.Start + edit.Start, End: shown.InFence.Start + edit.End}), Text: text}
}

// lineBreak returns the page's line end, with the indentation or the quote marks that the fence has at an offset of an output.
func (c *checker) lineBreak(shown *timeline.Output, offset int) string {
	text := shown.Fence.Text
	start := text.Offset(strings.LastIndexByte(text.String[:shown.InFence.Start+offset], '\n') + 1)
	above := bytes.LastIndexAny(c.Source[:start], "\r\n")
	if above < 0 {
		return "\n" + strings.TrimPrefix(string(c.Source[:start]), diag.BOM)
	}
	return string(c.Source[len(bytes.TrimSuffix(c.Source[:above], []byte("\r"))):start])
}
