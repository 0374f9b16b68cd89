package tutorial

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

const otherCapacity = "it differs from the result on the assumed clusters, and other free capacity could give it"

func (c *checker) compareOutput(statement *timeline.Statement, command engine.Command, reply engine.Reply, subjects ...timeline.Object) Verdict {
	shown := statement.Output
	output := pasted.Output{Text: shown.Text(), Block: shown.Fence.Text.String, Command: command, Filter: shown.Filter, Cut: shown.Cut, Placed: c.hasShownPods(statement)}
	output.Plain, output.Failing = c.isPlain(), c.showsFailure()
	for _, subject := range subjects {
		output.Failing = output.Failing || bytes.Contains(subject.JSON, []byte(`Probe":`))
		output.Known = append(output.Known, subject.Ref)
	}
	if c.inputs != nil && c.isPlain() {
		output.Clusters = c.Nodes.Names()
	} else if c.inputs != nil {
		output.Clusters = c.inputs.names()
	}
	compared := pasted.Compare(output, reply)
	verdict := Verdict{Unchecked: compared.Unchecked.Text, Partial: compared.Partial.Text, Actual: pasted.Printed(reply)}
	fix, help := c.fixOf(statement, compared)
	for _, difference := range compared.Differences {
		found := diag.Newf(diag.StaleOutput, c.inPage(shown, diag.Edit{Span: difference.Span}).Span, "%s", difference.Message)
		found.Stated, found.Actual, found.Fix, found.Help = difference.Stated, difference.Actual, fix, help
		verdict.Differences = append(verdict.Differences, found)
	}
	switch {
	case len(verdict.Differences) == 0 || len(statement.Steps) == 0:
	case compared.OtherCapacity && !c.inputs.hasCapacity:
		verdict.Unchecked = otherCapacity
	case len(compared.Omitted) > 0 && c.isPlain() && !slices.ContainsFunc(compared.Omitted, c.isAtHand(statement)):
		verdict.Unchecked = fmt.Sprintf("it lacks %s, which this section may not start from", compared.Omitted[0])
	case compared.OtherTotal && c.isAutoscaled(statement.Steps[0]):
		verdict.Unchecked = "its counts turn on the load that an autoscaler sees"
	}
	return verdict
}

// showsFailure reports whether any of the page's outputs has a container that does not work.
func (c *checker) showsFailure() bool {
	if c.failing == nil {
		c.failing = new(slices.ContainsFunc(c.Statements, func(s *timeline.Statement) bool { return s.Output != nil && pasted.ShowsFailure(s.Output.Text()) }))
	}
	return *c.failing
}

// isAtHand returns the test for an object that a command of a statement's own section has dealt with, or its output listed.
func (c *checker) isAtHand(statement *timeline.Statement) func(engine.Ref) bool {
	return func(object engine.Ref) bool {
		isNamed := slices.ContainsFunc(c.Steps[:statement.Steps[0]], func(step timeline.Step) bool {
			return step.Section == statement.Section && !step.Implied && step.Command != nil && slices.Contains(timeline.NamesIn(*step.Command), object.Name)
		})
		return isNamed || object.IsNode() || slices.ContainsFunc(c.held, func(earlier *timeline.Statement) bool {
			return earlier.Section == statement.Section && earlier.Output != nil &&
				slices.ContainsFunc(strings.Fields(earlier.Output.Text()), func(word string) bool { return pasted.IsNamedAfter(word, object) })
		})
	}
}

// fixOf returns the fix of an output that has a directive, or else the help that says why it has none.
func (c *checker) fixOf(statement *timeline.Statement, compared pasted.Comparison) (fix *diag.Fix, help string) {
	shown := statement.Output
	switch {
	case statement.Claim == nil || len(compared.Differences) == 0:
		return nil, ""
	case compared.LeftAlone != "":
		return nil, rewrite.LeftAlone("block", compared.LeftAlone)
	case !c.staysOutput(shown, compared.Edits):
		return nil, rewrite.LeftAlone("block", "what the command prints would not be read as its output here")
	}
	fix = diag.ResultFix()
	for _, edit := range compared.Edits {
		fix.Edits = append(fix.Edits, c.inPage(shown, edit))
	}
	return fix, ""
}

var fenceMarker = regexp.MustCompile("^(?:`+|~+|\\{\\{)")

// staysOutput reports whether no corrected line would close the block, or be taken for a command.
func (c *checker) staysOutput(shown *timeline.Output, edits []diag.Edit) bool {
	marker := string(fenceMarker.Find(c.Source[shown.Fence.Opening.Start:shown.Fence.Opening.End]))
	for _, edit := range edits {
		for line := range strings.Lines(edit.Text) {
			if marker != "" && strings.HasPrefix(strings.TrimSpace(line), marker) {
				return false
			}
		}
	}
	// An output in a block of its own is read as if it stood under a command.
	above := cmp.Or(shown.Fence.Text.String[:shown.InFence.Start], "$ command\n")
	before := new(shell.Session).Read(above + shown.Text()).Commands
	after := new(shell.Session).Read(above + string(diag.Apply([]byte(shown.Text()), edits))).Commands
	return slices.EqualFunc(before, after, func(a, b shell.Command) bool { return (a.Output.End > 0) == (b.Output.End > 0) })
}

// hasShownPods reports whether an earlier statement that held was about where replicas are, or how many are ready.
func (c *checker) hasShownPods(statement *timeline.Statement) bool {
	return slices.ContainsFunc(c.held, func(earlier *timeline.Statement) bool {
		return earlier.Span.Start < statement.Span.Start && (earlier.Sentence != nil || strings.Contains(earlier.Output.Text(), "READY"))
	})
}

// inPage moves an edit from an output into the page. New lines get the page's line end, and the indentation or the
// quote marks that the fence has there.
func (c *checker) inPage(shown *timeline.Output, edit diag.Edit) diag.Edit {
	text, at := shown.Fence.Text, shown.InFence.Start+edit.Start
	start := text.Offset(strings.LastIndexByte(text.String[:at], '\n') + 1)
	// A command stands above, so there is a line end before this line.
	above := bytes.TrimSuffix(c.Source[:max(bytes.LastIndexAny(c.Source[:start], "\r\n"), 0)], []byte("\r"))
	return diag.Edit{
		Span: text.Span(diag.Span{Start: at, End: shown.InFence.Start + edit.End}),
		Text: strings.ReplaceAll(edit.Text, "\n", string(c.Source[len(above):start])),
	}
}
