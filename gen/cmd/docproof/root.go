package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRootCommand(s *session) *cobra.Command {
	root := &cobra.Command{
		Use:   "docproof",
		Short: "Verify the Kubernetes and Karmada examples in your docs",
		Long: `docproof runs the YAML in Markdown pages through Kubernetes' and Karmada's own admission and
scheduler code, and compares what each page says with what happens.

Exit status: 0 no errors, 1 the docs have errors, 2 docproof could not do its job.`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})

	root.AddCommand(newCheckCommand(s), newUpdateCommand(s), newBuildCommand(s), newExportCommand(s), newExplainCommand(s),
		newRecordCommand(s), newCompareCommand(s), newServeCommand(s), newInitCommand(s), newSchemaCommand(s), newVersionCommand(s))
	refuseUnknownTopics(root)

	return root
}

// refuseUnknownTopics makes `help foo` and `completion foo` fail. Cobra prints usage for them, and succeeds.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
