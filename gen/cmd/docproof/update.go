package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/update"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

func newUpdateCommand(s *session) *cobra.Command {
	var prose, captions, fill, diff bool
	cmd := &cobra.Command{
		Use:   "update [PATH...]",
		Short: "Correct pasted output and results, or fill them in",
		Long: `Update makes pasted output, result tables, their captions and manifest blocks say what really happens,
and then reports the errors that it cannot fix. It replaces only what it recognises as a value, a row or its
own caption. A table or a block from which other text would have to go is left alone, with the reason.
A correction is also made in each version and translation of the page that has the same error.

With --fill it writes the output under each prompted command that has none, and lists those that it cannot.

With --diff it writes no page, and exits with 1 if the patch is not empty or errors remain.`,
		Example: `  docproof update docs/weights.md
  docproof update --fill docs/new-tutorial.md
  docproof update --diff > results.patch`,
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if diff && s.format != report.Text {
				return fmt.Errorf("--diff prints a patch, so it cannot go with --format %s", s.format)
			}
			options, err := s.options(paths)
			if err != nil {
				return err
			}
			options.Captions = captions
			options.Fill = fill
			plan, err := update.Prepare(cmd.Context(), options, prose)
			if err != nil {
				return err
			}
			for _, notice := range slices.Concat(plan.Withheld, plan.Notes) {
				remark("%s", notice)
			}
			if diff {
				return s.printPatch(plan.Changes, plan.Left)
			}
			return s.writeChanges(cmd.Context(), plan.Changes, plan.Left)
		},
	}
	s.addCheckFlags(cmd)
	cmd.Flags().BoolVar(&prose, "prose", false, "rewrite values and names in sentences too; read those sentences afterwards")
	cmd.Flags().BoolVar(&captions, "captions", false, "write a line under each table with the release, the settings and the inputs that the page does not show")
	cmd.Flags().BoolVar(&fill, "fill", false, "write the output under each prompted command that has none")
	cmd.Flags().BoolVar(&diff, "diff", false, "print a patch for git apply, and change no page")
	return cmd
}

// writeChanges goes on past a file that cannot be written, and names every such file.
func (s *session) writeChanges(ctx context.Context, changes []update.Change, left *driver.Report) error {
	run := s.describe(left)
	var problems []error
	for _, change := range changes {
		if ctx.Err() != nil {
			problems = append(problems, ctx.Err())
			break
		}
		if err := change.Write(); err != nil {
			problems = append(problems, err)
		} else {
			run.Updated = append(run.Updated, change.Path)
		}
	}
	if len(problems) == 0 {
		return s.finishRun(run)
	}
	for _, path := range run.Updated {
		remark("Updated %s", path)
	}
	return errors.Join(problems...)
}

func (s *session) printPatch(changes []update.Change, left *driver.Report) error {
	patch, err := update.Patch(changes, s.project.Repository())
	if err != nil {
		return err
	}
	switch {
	case s.writesToFile():
		err = s.write(patch)
	case isTerminal(os.Stdout):
		err = s.writeText(string(patch))
	case escape.HoldsCommand(string(patch)):
		err = errors.New("the patch holds text that a CI runner could take for a command; write it with --output FILE")
	default:
		err = s.write(patch)
	}
	if err != nil {
		return err
	}
	if errs := left.Summary().Errors; errs > 0 {
		remark("Errors that the patch does not fix: %d. 'docproof check' lists them.", errs)
	}
	if len(changes) > 0 {
		return errFindings
	}
	return status(left)
}
