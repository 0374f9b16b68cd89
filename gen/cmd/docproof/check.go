package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/report"
)

var completeSources = cobra.FixedCompletions([]string{"md", "mdx", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)

type checkCommand struct {
	*session
	since, baseline, writeBaseline, cache string
	// baselineGiven is set even for an empty --baseline, which turns off that of docproof.yaml.
	baselineGiven bool
	tracked       bool
}

func newCheckCommand(s *session) *cobra.Command {
	c := &checkCommand{session: s}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Verify pages and YAML files",
		Long: `Check runs every example in the given files and folders (.md, .mdx, .yaml, .yml), and reports where
a page is wrong. With no path it takes the content folders of docproof.yaml, else the working directory.`,
		Example: `  docproof check docs
  docproof check --since origin/main --format github
  docproof check --write-baseline docproof-baseline.json`,
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, paths []string) error {
			c.baselineGiven = cmd.Flags().Changed("baseline")
			return c.run(cmd.Context(), paths)
		},
	}
	s.addCheckFlags(cmd)
	cmd.Flags().StringVar(&c.since, "since", "", "check only what the changes since git's `REF` can affect")
	cmd.Flags().StringVar(&c.baseline, "baseline", "", "leave out the findings that `FILE` records (default: baseline in docproof.yaml)")
	cmd.Flags().StringVar(&c.writeBaseline, "write-baseline", "", "record the present findings in `FILE`, and pass")
	cmd.Flags().BoolVar(&c.tracked, "tracked", false, "check only the files that git tracks, as a commit hook should")
	cmd.Flags().StringVar(&c.cache, "cache", "", "keep outcomes in `DIR`, so that the next check skips what has not changed")
	cmd.MarkFlagsMutuallyExclusive("cache", "live")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	return cmd
}

func (c *checkCommand) run(ctx context.Context, paths []string) error {
	options, err := c.options(paths)
	if err != nil {
		return err
	}
	if configured := c.project.BaselinePath(); configured != "" && !c.baselineGiven && c.writeBaseline == "" {
		c.baseline = c.project.Display(configured)
	}
	if err := c.spare(c.baseline, c.writeBaseline); err != nil {
		return err
	}
	known, err := c.readBaseline()
	if err != nil {
		return err
	}
	checkGarbage.apply()
	save := func() error { return nil }
	if c.cache != "" {
		if save, err = useCache(c.cache, &options); err != nil {
			return err
		}
	}
	run, err := c.check(ctx, options)
	if err != nil {
		return err
	}
	if err := save(); err != nil {
		remark("The cache was not saved: %v", err)
	}
	if c.writeBaseline != "" {
		known = known.Record(c.project, run.Report)
		if err := known.Write(c.writeBaseline); err != nil {
			return err
		}
		run.Updated = []string{c.writeBaseline}
	}
	if c.baseline != "" && run.Since != nil {
		known = known.After(c.project, run.Since.Others)
	}
	if c.baseline != "" || c.writeBaseline != "" {
		run.Baseline = new(known.Apply(c.project, run.Report))
	}
	run.Advice = &report.Advice{Paths: paths, Baseline: cmp.Or(c.baseline, "docproof-baseline.json")}
	return c.finishRun(run)
}

func (c *checkCommand) readBaseline() (baseline.Baseline, error) {
	switch {
	case c.baseline != "":
		return baseline.Read(c.baseline)
	case c.writeBaseline != "":
		// Reading first keeps the entries of files that are not checked now, and spares a file that is no baseline.
		known, err := baseline.Read(c.writeBaseline)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w\nIt is left as it is. Delete it first, or name another file", err)
		}
		return known, nil
	}
	return nil, nil
}

func (c *checkCommand) check(ctx context.Context, options driver.Options) (report.Run, error) {
	if c.tracked {
		var err error
		if options.Only, err = since.Tracked(ctx, c.project.WorkDir); err != nil {
			return report.Run{}, fmt.Errorf("--tracked: %w", err)
		}
	}
	if c.since == "" {
		checked, err := driver.Check(ctx, options)
		return c.describe(checked), err
	}
	change := since.Options{Ref: c.since, Compare: c.format == report.Text || c.format == report.Markdown || c.jobSummary() != ""}
	if c.baseline != "" {
		change.Baseline = c.project.Absolute(c.baseline)
	}
	checked, outcome, err := since.Check(ctx, options, change)
	run := c.describe(checked)
	run.Since = outcome
	return run, err
}
