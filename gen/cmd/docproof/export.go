package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site"
	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

type exportCommand struct {
	*session
	out string
}

func newExportCommand(s *session) *cobra.Command {
	c := &exportCommand{session: s}
	cmd := &cobra.Command{
		Use:   "export [PATH...] --out DIR",
		Short: "Check the docs, then write their results for another site generator",
		Long: `Export checks pages as check does, and writes every result with its inputs, marks and reasons as JSON.
The Docusaurus plugin shows them. Pages with errors are exported too, marked as not verified, and the
exit status is then 1.`,
		Example: `  docproof export --out docproof-export`,
		RunE:    func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	s.addCheckFlags(cmd)
	cmd.Flags().StringVar(&c.out, "out", "", "write the results to `DIR`, in place of an earlier export")
	_ = cmd.MarkFlagRequired("out") // this fails only for a flag that does not exist
	return cmd
}

func (c *exportCommand) run(ctx context.Context, args []string) error {
	options, err := c.options(args)
	if err != nil {
		return err
	}
	out := c.project.Absolute(c.out)
	if err := folder.Check(out, c.project.WorkDir, c.project.Absolute(c.output)); err != nil {
		return err
	}
	browser, err := findBrowserEngine(c.project.Config.Site)
	if err != nil {
		return err
	}
	options.Keep = driver.KeepEvidence
	checked, err := driver.Check(ctx, options)
	if err != nil {
		return err
	}
	verdict := c.finish(checked)
	if verdict != nil && !errors.Is(verdict, errFindings) {
		return verdict
	}
	exported, err := site.Export(ctx, site.Options{Project: c.project, Root: c.project.Root, Browser: browser}, checked, out)
	if err != nil {
		return err
	}
	for _, file := range checked.Files {
		for _, notice := range site.MissingDownloads(file) {
			remark("note: %s", notice)
		}
	}
	if err := writeFolder(ctx, exported, out); err != nil {
		return err
	}
	remark("Exported %s to %s", exported, c.project.Display(out))
	return verdict
}
