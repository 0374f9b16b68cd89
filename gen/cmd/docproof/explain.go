package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// explainSchemaVersion changes only when a field goes away or changes its meaning.
const explainSchemaVersion = 1

// explained is the command's JSON output.
type explained struct {
	SchemaVersion int             `json:"schemaVersion"`
	Engine        engine.Versions `json:"engine"`
	*explain.Explanation
	Findings []diag.Finding `json:"findings"`
}

func newExplainCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain FILE...",
		Short: "Say where manifests land, and why",
		Long: `Explain runs the manifests in files or in a pasted bug report ("-" is standard input), and says where
they land and why: the defaults filled in, the policy that claims each object, each cluster or node
filtered out, the scores, the split, and what overrides change. Whatever the files leave out is
assumed, and marked as assumed. The bindings and UIDs of a dump are the starting state.
Pasted kubectl and karmadactl commands are played in order, and their output is compared.

A step {apply: FILE} names one of the files, which is then left out of the starting state.`,
		Example: `  docproof explain app.yaml policy.yaml --clusters east,west --replicas 1..6
  docproof explain app.yaml --clusters '{east: {cpu: 4}, west: {cpu: 40}}' --steps '[{scale: 9}]'
  docproof explain app.yaml --nodes '{a: {labels: {disk: ssd}}, b: {}}'
  kustomize build . | docproof explain - --format json`,
		Args: cobra.MinimumNArgs(1),
	}
	s.addOutputFlags(cmd, string(report.Text), string(report.JSON))
	cmd.Flags().BoolVarP(&s.verbose, "verbose", "v", false, "show routine defaults, and every outcome of a wide tie")
	s.addLiveFlag(cmd)
	arguments := addArgumentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		options, err := s.options(nil)
		if err != nil {
			return err
		}
		if err := s.spare(files...); err != nil {
			return err
		}
		sources, err := readSources(cmd.InOrStdin(), files)
		if err != nil {
			return err
		}
		ran, findings, err := driver.Run(cmd.Context(), options, explain.Verb, sources, arguments)
		if err != nil {
			return err
		}
		used, err := options.Engine("")
		if err != nil {
			return err
		}
		result := explained{SchemaVersion: explainSchemaVersion, Engine: cmp.Or(ran.Versions, used.Versions()), Findings: append([]diag.Finding{}, findings...)}
		result.Explanation = explain.OfRun(ran, findings)
		return s.finishExplained(result)
	}
	return cmd
}

func readSources(stdin io.Reader, files []string) ([]driver.Source, error) {
	var sources []driver.Source
	for _, name := range files {
		source := driver.Source{Name: name}
		var err error
		if name == "-" {
			source.Name = "(stdin)"
			source.Data, err = io.ReadAll(stdin)
		} else {
			source.Data, err = os.ReadFile(name)
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func (s *session) finishExplained(result explained) error {
	run := report.Run{
		Report: &driver.Report{Files: []*driver.File{{Findings: result.Findings}}},
		Colour: s.output == "" && wantsColour(os.Stdout),
	}
	var rendered []byte
	if s.format == report.JSON {
		var err error
		if rendered, err = escape.JSON(result); err != nil {
			return err
		}
	} else {
		if s.verbose {
			rendered = []byte(result.FullText() + "\n")
		} else {
			rendered = []byte(result.Text() + "\n")
		}
		rendered = append(rendered, run.FindingsText()...)
		rendered = fmt.Appendf(rendered, "Ran with Karmada %s and Kubernetes %s\n", result.Engine.Karmada, result.Engine.Kubernetes)
	}
	if err := s.write(rendered); err != nil {
		return err
	}
	return status(run.Report)
}
