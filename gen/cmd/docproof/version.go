package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newVersionCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print docproof's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return s.writeText(fmt.Sprintf("docproof %s\n", version))
		},
	}
}
