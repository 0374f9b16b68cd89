package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/compare"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live"
	"github.com/docproof/docproof/gen/internal/output/report"
)

// builtIn names the linked engine on the command line.
const builtIn = "built-in"

func newCompareCommand(s *session) *cobra.Command {
	var explain bool
	cmd := &cobra.Command{
		Use:   "compare OLD [NEW [PATH...]]",
		Short: "Show which examples a Karmada upgrade changes",
		Long: `Compare puts every example to two releases, whichever its page describes, and shows the results that differ
and the objects that only one of them rejects. OLD and NEW are each a folder of programs as for --live, a
record, a release that the project has a record of, or "built-in". NEW is the built-in engine by default.

It exits with 1 if anything differs.`,
		Example: `  docproof compare planes/v1.16
  docproof compare planes/v1.16 planes/v1.17 policies/ --explain
  docproof compare v1.13 built-in docs --format markdown`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				args = append(args, builtIn)
			}
			options, err := s.options(args[2:])
			if err != nil {
				return err
			}
			linked, err := options.Engine("")
			if err != nil {
				return err
			}
			var sides [2]compare.Side
			for i := range sides {
				if sides[i], err = s.sideOf(args[i], linked); err != nil {
					return err
				}
			}
			outcome, err := compare.Run(cmd.Context(), options, sides[0], sides[1], explain)
			if err != nil {
				return err
			}
			return s.finishComparison(report.Comparison{Differences: outcome, Explain: explain, Verbose: s.verbose, Colour: !s.writesToFile() && wantsColour(os.Stdout)})
		},
	}
	s.addOutputFlags(cmd, string(report.Text), string(report.JSON), string(report.Markdown))
	cmd.Flags().BoolVar(&explain, "explain", false, "explain each changed example on both sides")
	cmd.Flags().BoolVarP(&s.verbose, "verbose", "v", false, "list what was not compared, with reasons")
	return cmd
}

func (s *session) sideOf(name string, linked engine.Engine) (side compare.Side, err error) {
	if side.Engine = linked; name == builtIn {
		return side, nil
	}
	path := name
	info, err := os.Stat(path)
	if release, named := engine.ParseRelease(name); named && errors.Is(err, fs.ErrNotExist) {
		path = s.project.Display(s.project.RecordFile(release))
		info, err = os.Stat(path)
	}
	if err != nil {
		return side, fmt.Errorf("%s is no folder of programs, no record and not %q: %w", name, builtIn, err)
	}
	if info.IsDir() {
		releases, err := live.NewReleases(path, linked)
		if err == nil {
			s.onClose(releases.Close)
			side.Engine, err = releases.Engine("")
		}
		return side, err
	}
	err = s.spare(path)
	if err != nil {
		return side, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return side, err
	}
	if side.Record, err = record.Parse(data); err != nil {
		return side, fmt.Errorf("%s: %w", path, err)
	}
	return side, nil
}

func (s *session) finishComparison(comparison report.Comparison) error {
	rendered, err := comparison.Render(s.format)
	if err == nil {
		err = s.write(rendered)
	}
	switch {
	case err != nil:
		return err
	case comparison.Differs():
		return errFindings
	case comparison.Same == 0 && len(comparison.Uncompared) > 0:
		return errors.New("no example has a result on both sides, so none was compared")
	}
	return nil
}
