package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// maxSARIFResults is the most that GitHub takes. It rejects the whole of a file with more.
	maxSARIFResults = 25_000
)

// These types are the part of SARIF 2.1.0 that docproof writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Invocations []sarifInvocation `json:"invocations,omitempty"`
	}
	sarifInvocation struct {
		Successful bool          `json:"executionSuccessful"`
		Notices    []sarifNotice `json:"toolExecutionNotifications"`
	}
	sarifNotice struct {
		Message sarifText `json:"message"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               diag.Rule `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		Default          struct {
			Level diag.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID       diag.Rule         `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        diag.Severity     `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifLocation struct {
		Physical sarifPlace `json:"physicalLocation"`
	}
	sarifPlace struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
)

// sarifLiteral keeps text from being read as a message's placeholder or link (sections 3.11.5 and 3.11.6).
var sarifLiteral = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

var fixDescriptions = map[diag.FixKind]string{
	diag.FixResult:     "Rewrite the result",
	diag.FixProse:      "Rewrite the value, and then read its sentence again",
	diag.FixSuggestion: "Use the likely spelling",
}

func renderSARIF(run Run) ([]byte, error) {
	out := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	out.Tool.Driver = sarifDriver{Name: "docproof", Version: run.Version, Rules: sarifRules()}
	for _, file := range run.Files {
		out.Results = append(out.Results, sarifResults(file, run.hosted(file.Absolute))...)
	}
	if total := len(out.Results); total > maxSARIFResults {
		slices.SortStableFunc(out.Results, func(a, b sarifResult) int { return cmp.Compare(a.Level, b.Level) }) // errors first
		out.Results = out.Results[:maxSARIFResults]
		notice := sarifText{Text: fmt.Sprintf("Only %d of the %d findings are listed, errors first.", maxSARIFResults, total)}
		out.Invocations = []sarifInvocation{{Successful: true, Notices: []sarifNotice{{notice}}}}
	}
	return escape.JSON(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{out}})
}

func sarifRules() []sarifRule {
	var described []sarifRule
	for _, info := range registry.Rules {
		help := info.Doc + " " + info.Fix
		rule := sarifRule{
			ID:               info.Name,
			ShortDescription: sarifText{Text: info.Doc},
			FullDescription:  sarifText{Text: help},
			Help:             sarifText{Text: help, Markdown: help},
		}
		rule.Default.Level = info.Severity
		described = append(described, rule)
	}
	return described
}

func sarifResults(file *driver.File, path string) []sarifResult {
	artifact := sarifArtifact{URI: (&url.URL{Path: path}).String(), Base: "%SRCROOT%"}
	lines := diag.NewLines(file.Source)
	repeats := map[string]int{}
	numbered := func(fingerprint string) string {
		repeats[fingerprint]++
		return fmt.Sprintf("%s:%d", fingerprint, repeats[fingerprint])
	}
	var results []sarifResult
	for _, found := range file.Findings {
		result := sarifResult{
			RuleID:       found.Rule,
			RuleIndex:    slices.IndexFunc(registry.Rules, func(rule *check.Rule) bool { return rule.Name == found.Rule }),
			Level:        found.Severity,
			Message:      sarifText{Text: sarifLiteral.Replace(explanation(found, path))},
			Locations:    []sarifLocation{{sarifPlace{artifact, sarifRegion{found.Line, found.Column, found.Line, endColumn(found)}}}},
			Fingerprints: map[string]string{"docproof/v1": numbered(found.FingerprintV1(found.Message)), "docproof/v2": numbered(found.Fingerprint)},
		}
		if fix := found.Fix; fix != nil && len(fix.Edits) > 0 {
			change := sarifChange{Artifact: artifact}
			for _, edit := range fix.Edits {
				var region sarifRegion
				region.StartLine, region.StartColumn = lines.Position(edit.Start)
				region.EndLine, region.EndColumn = lines.Position(edit.End)
				change.Replacements = append(change.Replacements, sarifReplacement{region, sarifText{Text: edit.Text}})
			}
			result.Fixes = []sarifFix{{sarifText{Text: fixDescriptions[fix.Kind]}, []sarifChange{change}}}
		}
		results = append(results, result)
	}
	return results
}
