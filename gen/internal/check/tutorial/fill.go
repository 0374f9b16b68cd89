package tutorial

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
)

// This file writes the output of the prompted commands that have none.

// fillCase has a result for each blank, if the run asks for that.
func fillCase(p *plan.Page) check.Case {
	return check.Case{Span: diag.Span{End: len(p.Source)}, Release: p.Defaults.Release, Run: func(pass *check.Pass) ([]check.Result, error) {
		if !pass.Fill {
			return nil, nil
		}
		read := pageOf(p)
		read.Fill = true
		tutorial := newStatements(p, timeline.Read(read)).Page
		tutorial.Runner = p.Runner(p.Defaults, len(p.Source), nil)
		f := &filler{planned: p}
		var results []check.Result
		for _, blank := range tutorial.Blanks {
			filled := check.Blank{Span: blank.Fence.Text.Span(blank.Entry), Unfilled: f.whyFrozen(tutorial, blank)}
			var err error
			if filled.Unfilled == "" {
				filled, err = f.fill(pass.Context, tutorial, blank)
			}
			if err != nil {
				return nil, err
			}
			results = append(results, check.Result{Span: filled.Span, Blank: &filled})
		}
		return results, nil
	}}
}

// filler takes all outputs from one branch, which agrees with those that the page has.
type filler struct {
	planned *plan.Page
	// checker is nil until a blank needs a run.
	*checker
	sampled *run
	writer  pasted.Writer
}

func (f *filler) whyFrozen(tutorial Page, blank *timeline.Blank) string {
	if !blank.Unfilled.IsZero() {
		return blank.Unfilled.Text
	}
	first := blank.Outputs[0]
	release := tutorial.ArgsIn(first.Section).Release
	if release != f.planned.Defaults.Release {
		return "its section describes another release than the page"
	}
	return f.planned.WhyFrozen(release)
}

func (f *filler) fill(ctx context.Context, tutorial Page, blank *timeline.Blank) (check.Blank, error) {
	filled := check.Blank{Span: blank.Fence.Text.Span(blank.Entry)}
	if f.checker == nil {
		err := f.start(ctx, tutorial, filled.Span)
		if err != nil {
			return filled, err
		}
	}
	var texts []string
	for _, statement := range blank.Outputs {
		text, why, err := f.write(statement, blank)
		if err != nil || why != "" {
			filled.Unfilled = why
			return filled, err
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	if len(texts) > 0 {
		text := strings.Join(texts, "\n")
		filled.Fails = slices.ContainsFunc(blank.Outputs, func(s *timeline.Statement) bool {
			return len(s.Steps) > 0 && len(f.sampled.agreeing[0].replies(s.Steps).Errors) > 0
		})
		filled.Edit, filled.Unfilled = f.insertion(blank, text)
	}
	return filled, nil
}

const pasteAdvice = "; paste it from yours, and the other outputs will go by it"

// write returns what one call prints, or why that cannot be written.
func (f *filler) write(statement *timeline.Statement, blank *timeline.Blank) (text, why string, _ error) {
	switch {
	case statement.Unchecked.Code == reason.TakenAsGiven:
		return "", reason.OwnClusters.With("clusters").Text + pasteAdvice, nil
	case !statement.Unchecked.IsZero():
		return "", statement.Unchecked.Text, nil
	case statement.Output.Cut && (statement.Output.Grep == nil || f.commandOf(statement).Verb != engine.VerbDescribe):
		return "", reason.Filtered.With("a program that picks some lines").Text, nil
	case len(statement.Steps) == 0:
		return pasted.Printed(*statement.Output.Reply), "", nil
	case !f.sampled.reaches(statement.Steps[0]):
		return "", f.sampled.problem.Text, nil
	}
	o := f.sampled.agreeing[0]
	misnamed := slices.IndexFunc(f.Misnamed, func(m timeline.Misnamed) bool { return m.Step == statement.Steps[0] })
	if misnamed >= 0 && len(o.replies(statement.Steps).Errors) > 0 {
		return "", "it fails by what looks like a slip; " + f.Misnamed[misnamed].Help, nil
	}
	reply, subjects, unchecked := f.judgedReply(statement, o)
	if unchecked.Code == reason.OwnClusters {
		unchecked.Text += pasteAdvice
	}
	why = cmp.Or(unchecked.Text, f.whyNotWritten(statement, reply))
	if why != "" {
		return "", why, nil
	}
	file := "STDIN"
	if len(blank.Files) > 0 && blank.Files[0] != "-" {
		file = blank.Files[0]
	}
	output := f.describeOutput(statement, f.commandOf(statement), reply, subjects)
	output.Filter = cmp.Or(output.Filter, statement.Output.Grep)
	text, unknown := f.writer.Write(output, reply.Reply, file)
	output.Text = text
	switch {
	case !unknown.IsZero() && f.isPlain() && !f.Nodes.Complete && strings.Contains(unknown.Text, "NODE"):
		return "", "the page does not say which nodes there are; start it with the output of `kubectl get nodes`, or give the argument `nodes`", nil
	case !unknown.IsZero():
		return "", cmp.Or(reply.why, unknown).Text, nil
	case text == "":
		return "", "", nil
	case statement.Claim == nil && !f.inputs.hasCapacity && pasted.ShowsShares(output, reply.Reply) && !f.hasShown(statement, reply.Reply):
		return "", reason.UnknownCapacity.With().Text, nil
	}
	why = cmp.Or(f.whyHidden(output, reply.Reply), f.whyNotVerified(statement, o, text))
	if why != "" {
		return "", why, nil
	}
	assumed, err := f.whyAssumed(statement, o)
	return text, assumed.Text, err
}

// insertion puts a text below a blank, as far indented as its prompt.
func (f *filler) insertion(blank *timeline.Blank, text string) (_ *diag.Edit, why string) {
	block := blank.Fence.Text.String
	first := block[strings.LastIndexByte(block[:blank.Entry.Start], '\n')+1:]
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	rest, _, _ := strings.Cut(block[blank.Entry.End:], "\n")
	end := blank.Entry.End + len(rest)
	var lines strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		lines.WriteString("\n" + strings.TrimRight(indent+line, " \t"))
	}
	below := &timeline.Output{Fence: blank.Fence, InFence: diag.Span{Start: end, End: end}}
	edit := diag.Edit{Text: lines.String()}
	before := new(shell.Session).Read(block).Commands
	after := new(shell.Session).Read(block[:end] + edit.Text + block[end:]).Commands
	isRead := slices.ContainsFunc(after, func(c shell.Command) bool { return c.Span == blank.Entry && c.Output.End == end+len(edit.Text) })
	if !isRead || len(before) != len(after) || f.closesBlock(below, edit) || !f.isPlainText(below, edit) {
		return nil, "what it prints would not be read as its output here"
	}
	return new(f.inPage(below, edit)), ""
}
