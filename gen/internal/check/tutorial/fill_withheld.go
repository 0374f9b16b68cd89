package tutorial

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file holds the reasons not to write an output that a run has given.

// whyNotWritten covers the replies that are not known, and those that would hide a mistake in their command.
func (f *filler) whyNotWritten(statement *timeline.Statement, reply masked) string {
	command := f.commandOf(statement)
	switch {
	case reply.Unsupported != "":
		return reply.Unsupported
	case reply.why.Code == reason.OwnClusters && command.PrintsTable():
		return reply.why.Text + pasteAdvice
	case !reply.why.IsZero() && !command.PrintsDocument() && command.Verb != engine.VerbDescribe:
		return reply.why.Text
	case command.Tool == engine.Karmadactl && command.Scope() == "" && slices.Equal(reply.Kinds, []string{"Pod"}) && len(reply.Tables) == 0 && command.Reads():
		return "karmadactl shows the pods of member clusters only with --operation-scope members"
	}
	return ""
}

// whyHidden covers what the page may have left out on purpose.
func (f *filler) whyHidden(output pasted.Output, reply engine.Reply) string {
	var unshown, all []engine.Object
	for _, document := range f.Unshown {
		unshown = append(unshown, document.Object)
	}
	for _, object := range f.inputs.objects {
		all = append(all, object.Object)
	}
	return pasted.Shown{Page: string(f.Source), Text: output.Text, Command: output.Command}.WhyHidden(reply, all, unshown)
}

// whyNotVerified judges a text as it will be once it is in the page.
func (f *filler) whyNotVerified(statement *timeline.Statement, o branch, text string) string {
	written := *statement
	written.Output = new(*statement.Output)
	written.Output.Fence = page.CodeOf(page.TextAt(text+"\n", statement.Span.Start)).Fence
	written.Output.InFence = diag.Span{End: len(text)}
	verdict := f.compare(&written, o)
	switch {
	case len(verdict.Differences) > 0:
		return "what it prints would be read as something else: " + verdict.Differences[0].Message
	case verdict.Unchecked.Code == reason.OnlyFreeValues && statement.Claim == nil:
		return ""
	}
	return verdict.Unchecked.Text
}

// whyAssumed returns the reason of a variant on which the command prints something else.
func (f *filler) whyAssumed(statement *timeline.Statement, o branch) (reason.Reason, error) {
	usual := pasted.Printed(o.replies(statement.Steps))
	for _, other := range f.variantsOf(statement) {
		steps := other.steps
		if steps == nil {
			steps = statement.Steps
		}
		r, err := f.run(other.assumptions, f.waits)
		if err != nil {
			return reason.Reason{}, err
		}
		if !r.reaches(steps[0]) {
			continue // nothing speaks against the usual run
		}
		if !slices.ContainsFunc(r.branches, func(way branch) bool { return pasted.Printed(way.replies(steps)) == usual }) {
			return other.reason, nil
		}
	}
	return reason.Reason{}, nil
}
