package main

import (
	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/verify"
)

func newCheckCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "check [PATH...]",
		Short:             "Verify pages and YAML files",
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := s.options(paths)
			if err != nil {
				return err
			}
			checked, err := verify.Check(cmd.Context(), options)
			if err != nil {
				return err
			}
			return s.finish(checked)
		},
	}
	s.addCheckFlags(cmd)
	return cmd
}

var completeSources = cobra.FixedCompletions([]string{"md", "mdx", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
