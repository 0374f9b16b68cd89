package tutorial

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file makes the run that a page is filled in from.

// start judges the page's own statements, since these decide the premise, the waits and how the ties go.
func (f *filler) start(ctx context.Context, tutorial Page, first diag.Span) (err error) {
	f.checker, err = judgeOnBestPremise(ctx, tutorial)
	if err != nil {
		return err
	}
	f.needed = len(f.Steps)
	for _, step := range f.Steps {
		if step.Command != nil {
			f.writer.Placed = append(f.writer.Placed, step.Command.Shown...)
		}
	}
	err = f.assume(first)
	if err == nil {
		err = f.sample()
	}
	for step := 0; err == nil && f.sampled.reaches(step); step++ {
		err = f.learnNames(step)
	}
	return err
}

func (f *filler) sample() (err error) {
	clear(f.runs)
	f.sampled, err = f.run(assumptions{sampled: true}, f.waits)
	if err != nil {
		return err
	}
	f.held = slices.DeleteFunc(f.held, func(held *timeline.Statement) bool { return !f.sampled.reaches(slices.Max(held.Steps)) })
	f.narrow(f.sampled)
	return nil
}

// learnNames takes the names that a step's command and output have for generated ones. An engine takes any pod of its like
// for such a name, so if the page has shown which it is, the command is run again on that one.
func (f *filler) learnNames(step int) error {
	reply := f.sampled.agreeing[0].replies([]int{step})
	meant := f.writer.LearnNamed(reply)
	if len(meant) > 0 {
		f.Steps[step].Command.Meant = meant
		return f.sample()
	}
	for _, statement := range f.Statements {
		if statement.Output != nil && slices.Equal(statement.Steps, []int{step}) {
			f.writer.Learn(pasted.Output{Text: statement.Output.Text(), Command: f.commandOf(statement), Filter: statement.Output.Filter}, reply)
		}
	}
	return nil
}
