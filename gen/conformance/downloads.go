package main

import (
	"context"
	"fmt"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/site/download"
	"github.com/docproof/docproof/gen/internal/project"
)

// downloadCases returns the request for each download of the pages under a path, as a reader would apply it.
func downloadCases(ctx context.Context, path string, linked engine.Engine) (cases []testCase, err error) {
	options := driver.Options{Paths: []string{path}, Keep: driver.KeepEvidence, Engine: func(string) (engine.Engine, error) { return linked, nil }}
	if options.Project, err = project.Find(".", driver.Severities); err != nil {
		return nil, err
	}
	report, err := driver.Check(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, file := range report.Files {
		for _, result := range file.Marked(check.CardMark) {
			if !download.Exists(result) {
				continue
			}
			name := fmt.Sprintf("%s:%d download", file.Path, result.Line)
			bundle, err := download.Of(result)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			evidence, findings, err := bundle.AsApplied().Explain(ctx, options)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			} else if evidence == nil {
				return nil, fmt.Errorf("%s does not run: %v", name, findings)
			}
			cases = append(cases, testCase{name: name, source: "downloads of " + path, family: "downloads", page: file.Path, request: evidence.Request})
		}
	}
	return cases, nil
}
