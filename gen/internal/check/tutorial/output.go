package tutorial

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

func (c *checker) compareOutput(statement *timeline.Statement, command engine.Command, reply masked, subjects []timeline.Object) Verdict {
	shown := statement.Output
	compared := pasted.Compare(c.describeOutput(statement, command, reply, subjects), reply.Reply)
	verdict := Verdict{Unchecked: compared.Unchecked, Partial: cmp.Or(statement.Partial, compared.Partial), Judged: compared.Judged, Actual: pasted.Printed(reply.Reply)}
	// The comparer knows only that a value is unknown, and the mask knows why.
	isUnknown := func(why reason.Reason) bool {
		return why.Code == reason.NotSimulated || why.Code == reason.OtherObjects
	}
	if isUnknown(verdict.Unchecked) || verdict.Unchecked.Code == reason.OnlyFreeValues {
		verdict.Unchecked = cmp.Or(reply.why, verdict.Unchecked)
	}
	if isUnknown(verdict.Partial) || verdict.Partial.IsZero() && (len(reply.open) > 0 || !command.Reads()) {
		verdict.Partial = cmp.Or(reply.partial(), verdict.Partial)
	}
	// The shares are then one of a set: all that add up, on clusters that may have some.
	if len(reply.Divisions) > 0 && command.Reads() && !c.inputs.hasCapacity && statement.Claim == nil {
		verdict.Partial = cmp.Or(verdict.Partial, reason.UnknownCapacity.With())
		if compared.OtherCapacity {
			return verdict
		}
	}
	fix, help := c.fixOf(statement, compared, reply, subjects)
	for _, difference := range compared.Differences {
		found := diag.Newf(diag.StaleOutput, c.inPage(shown, diag.Edit{Span: difference.Span}).Span, "%s", difference.Message)
		found.Stated = difference.Stated
		found.Actual = difference.Actual
		found.Fix = fix
		found.Help = help
		verdict.Differences = append(verdict.Differences, found)
	}
	return verdict
}

// describeOutput tells the comparer what the page says about an output.
func (c *checker) describeOutput(statement *timeline.Statement, command engine.Command, reply masked, subjects []timeline.Object) pasted.Output {
	shown := statement.Output
	output := pasted.Output{
		Text: shown.Text(), Block: shown.Fence.Text.String, Command: command, Filter: shown.Filter, Cut: shown.Cut,
		Placed: c.hasShownPods(statement), Plain: c.isPlain(), Failing: c.showsFailure(), Open: reply.open,
	}
	if len(statement.Steps) == 0 {
		return output
	}
	output.Clusters = c.inputs.names()
	if c.isPlain() {
		output.Clusters = c.Nodes.Names()
	}
	isAtHand := c.isAtHand(statement)
	for _, subject := range subjects {
		output.Failing = output.Failing || bytes.Contains(subject.JSON, []byte(`Probe":`))
		output.Known = append(output.Known, subject.Ref)
		if subject.IsWorkload() && c.isChanged(subject, statement.Steps[0]) {
			output.Changed = append(output.Changed, subject.Ref)
		}
		if c.isPlain() && statement.Claim == nil && subject.Kind != "Node" && !isAtHand(subject.Ref) {
			output.Earlier = append(output.Earlier, subject.Ref)
		}
	}
	return output
}

// showsFailure reports whether any of the page's outputs has a container that does not work.
func (c *checker) showsFailure() bool {
	if c.failing == nil {
		c.failing = new(slices.ContainsFunc(c.Statements, func(s *timeline.Statement) bool { return s.Output != nil && pasted.ShowsFailure(s.Output.Text()) }))
	}
	return *c.failing
}

// hasShownPods reports whether an earlier statement that held was about where replicas are, or how many are ready.
func (c *checker) hasShownPods(statement *timeline.Statement) bool {
	return slices.ContainsFunc(c.held, func(earlier *timeline.Statement) bool {
		return earlier.Span.Start < statement.Span.Start && (earlier.Sentence != nil || strings.Contains(earlier.Output.Text(), "READY"))
	})
}
