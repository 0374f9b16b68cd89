package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/records"
)

func newRecordCommand(s *session) *cobra.Command {
	var snapshot string
	cmd := &cobra.Command{
		Use:   "record [PATH...]",
		Short: "Keep what a Karmada release makes of the pages that describe it",
		Long: `Record checks the pages, and writes what each engine answered for those whose "release" it is: a control
plane under --live, or the built-in engine. Commit the files, and those pages stay verified with no
programs present, until they change.

A run on all of the project's pages drops the entries that they no longer have. Any other run drops none.`,
		Example: `  docproof record --live planes
  docproof record --live planes/v1.16 --snapshot v1.16.yaml docs`,
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := s.options(paths)
			if err != nil {
				return err
			}
			if snapshot != "" {
				snapshot = s.project.Absolute(snapshot)
			}
			checked, changes, err := records.Plan(cmd.Context(), options, snapshot)
			if err != nil {
				return err
			}
			if len(changes) == 0 {
				return errors.New("there is nothing to record: no example has the `release` of the built-in engine, or of a control plane under --live")
			}
			run := s.describe(checked)
			for _, change := range changes {
				changed, err := change.Write()
				if err != nil {
					return err
				}
				name := s.project.Display(change.Absolute)
				if changed {
					run.Updated = append(run.Updated, name)
				}
				remark("%s: recorded with %s (entries: %d, dropped: %d)", name, change.Karmada, len(change.Examples), change.Dropped)
			}
			if snapshot != "" {
				return nil // the pages may describe other releases, so what differs from them is no error
			}
			return s.finishRun(run)
		},
	}
	s.addCheckFlags(cmd)
	cmd.Flags().StringVar(&snapshot, "snapshot", "", "record every example in `FILE`, whichever release it describes, for compare")
	return cmd
}
