package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// This file finds the prompted commands that have no output.

// Blank is what a reader types at one prompt, where the page does not show what that prints.
type Blank struct {
	Fence *page.Fence
	// Entry is where it is in the fence's text. Its output belongs below that.
	Entry diag.Span
	// Outputs has an empty one for each call of a tool in it.
	Outputs []*Statement
	// Files are what its calls name with -f.
	Files []string
	// Unfilled is set if it is plain from the page that the output cannot be known.
	Unfilled reason.Reason
}

// noteBlank gives a call of a tool an empty output, if it belongs to a blank.
func (r *reader) noteBlank(c *command) {
	entry := slices.DeleteFunc(slices.Clone(c.in.commands), func(other *command) bool { return other.Span != c.Span })
	printers := slices.DeleteFunc(slices.Clone(entry), (*command).printsNothing)
	if !slices.Contains(printers, c) || !c.Prompted || slices.ContainsFunc(entry, (*command).showsOutput) || !c.in.takesOutput() {
		return
	}
	if c == printers[0] {
		r.Blanks = append(r.Blanks, &Blank{Fence: c.in.Fence, Entry: c.Span})
	}
	blank := r.Blanks[len(r.Blanks)-1]
	switch {
	case !c.isTool():
		blank.Unfilled = c.whyNotItsOwn()
		return
	case c != printers[len(printers)-1] && !c.printsReplies():
		blank.Unfilled = cmp.Or(blank.Unfilled, reason.AmbiguousCommand.With())
	case r.mayShowOutput(c):
		blank.Unfilled = reason.Reason{Code: reason.UnlikeOutput, Text: "the text below it may be its output"}
	}
	blank.Files = append(blank.Files, c.Files...)
	c.blank = blank
	c.output = &Output{Fence: c.in.Fence, InFence: diag.Span{Start: c.Span.End, End: c.Span.End}}
}

func (c *command) showsOutput() bool {
	return c.Output.End > 0 || c.sharesOutput || c.output != nil && c.blank == nil
}

// silentPrograms print nothing if they work.
var silentPrograms = strings.Fields("alias cd chmod clear code cp export mkdir mv nano rm set sleep source touch true unset vi vim")

func (c *command) printsNothing() bool {
	if len(c.Calls) == 0 {
		return false
	}
	last := c.Calls[len(c.Calls)-1]
	line, isKnown := c.echoed()
	return last.Writes != "" || slices.Contains(silentPrograms, last.Program()) || c.isQuiet() && isKnown && line == ""
}

// takesOutput reports whether a block is one in which the author would put a command's output below it.
func (it *item) takesOutput() bool {
	isApart := func(c *command) bool { return c.unsure || c.output != nil && c.output.Fence.Span != it.Fence.Span }
	return !it.inSentence && !it.held.Skipped && !it.Fence.Unclosed && !slices.ContainsFunc(it.commands, isApart)
}

// mayShowOutput reports whether there is text below a command that could not be told from its output.
func (r *reader) mayShowOutput(c *command) bool {
	isBelow := func(found stray) bool { return c.Below.End > 0 && c.Below.Contains(found.InFence.Start) }
	isNext := func(it *item) bool {
		return it.previous == c.in && it.Fence != nil && slices.ContainsFunc(it.strays, func(found stray) bool { return found.InFence.Start == 0 })
	}
	return slices.ContainsFunc(c.in.strays, isBelow) || c == lastToPrint(c.in.commands) && slices.ContainsFunc(r.items, isNext)
}
