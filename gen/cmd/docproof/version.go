package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/engine/local"
)

// version is set by the linker, except in a plain `go install`.
var version string

func init() {
	if version == "" {
		version = moduleVersion(debug.ReadBuildInfo())
	}
}

func moduleVersion(info *debug.BuildInfo, ok bool) string {
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "dev"
	}
	return info.Main.Version
}

func versionText() string {
	linked := local.New().Versions()
	return fmt.Sprintf("docproof %s\nKarmada %s\nKubernetes %s\n", version, linked.Karmada, linked.Kubernetes)
}

func newVersionCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the versions of docproof, and of the Karmada and Kubernetes in it",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return s.writeText(versionText()) },
	}
}
