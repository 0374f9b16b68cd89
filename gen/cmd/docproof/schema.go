package main

import (
	"github.com/spf13/cobra"

	"github.com/docproof/docproof/content"
)

func newSchemaCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of docproof.yaml, for an editor",
		Long: `Schema prints the JSON Schema of this release's docproof.yaml. Save it beside that file, and name it
on the file's first line, so that an editor completes and checks the keys with no network:

  # yaml-language-server: $schema=./docproof.schema.json`,
		Example: `  docproof schema > docproof.schema.json`,
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return s.writeText(content.Schema) },
	}
}
