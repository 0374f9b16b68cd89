package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/command/baseline"
	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/escape"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fileWith is a page in /repo/docs, the working directory, whose "9" is wrong.
func fileWith(name, source string, severity diag.Severity, note diag.Diagnostic) *driver.File {
	start := strings.Index(source, "9")
	note.Span = diag.Span{Start: start, End: start + 1}
	note.Fix = &diag.Fix{Kind: diag.FixResult, Edits: []diag.Edit{{Span: note.Span, Text: "2"}}}
	found := diag.NewLines([]byte(source)).Place(name, severity, note)
	return &driver.File{Path: name, Absolute: "/repo/docs/" + name, Source: []byte(source), Findings: []diag.Finding{found}}
}

func runOf(files ...*driver.File) Run {
	versions := []engine.Versions{{Karmada: "v1.0.0", Kubernetes: "v1.1.0"}}
	return Run{Report: &driver.Report{Engines: versions, Files: files}, Version: "v0.1.0", Repository: "/repo"}
}

func sampleRun() Run {
	wrong := diag.Diagnostic{Rule: diag.Diverged, Message: "member1 gets 2, not 9", Stated: "9", Actual: "2"}
	clean := &driver.File{
		Path: "clean.md", Absolute: "/repo/docs/clean.md",
		Counts:    check.Counts{Objects: 3, Admitted: 1, Partial: 1, Policies: 1, PoliciesRun: 1, Claims: 1},
		Unchecked: []driver.Unchecked{{File: "clean.md", Line: 4, Reason: "no CRD for Widget", Code: reason.NoCRD}},
	}
	run := runOf(
		fileWith("a, b.md", "# Title\n| 副本 | 9 |\n", diag.Error, wrong),
		clean,
		fileWith("old.md", "weight: 9\n", diag.Warning, diag.Diagnostic{Rule: diag.NoEffect, Message: "100% is ignored", Help: "remove {it}"}),
		fileWith("zh/a.md", diag.BOM+"\r\n\r\n| 副本 | 9 |\r\n", diag.Error, wrong),
	)
	split := func(first, second string) *check.Result {
		return &check.Result{Heading: "Weights", Line: 3, Subject: engine.Ref{Kind: "Deployment", Name: "web"}, Actual: table.Text{
			Header: []string{"replicas", "member1", "member2"}, Rows: [][]string{{"1", "1", "0"}, {"3", first, second}},
		}}
	}
	value := &check.Result{Verb: "value", Line: 8, Actual: table.Text{Rows: [][]string{{"Divided"}}}}
	run.Baseline = &baseline.Effect{Known: 2, Stale: []baseline.Entry{{File: "docs/gone.md", Rule: diag.Syntax, Message: "not YAML", Fingerprint: "01", Count: 1}}}
	run.Since = &since.Narrowing{Ref: "main", Base: "0123456789abcdef", Unaffected: 7, Compared: true, Examples: []behaviour.Example{
		{File: "a, b.md", Before: split("3", "0"), After: split("2", "1")},
		{File: "clean.md", Before: value, After: value},
		{File: "gone.md", Before: value},
	}}
	return run
}

func render(t *testing.T, format Format, run Run) string {
	out, err := format.Render(run)
	require.NoError(t, err)
	return string(out)
}

// TestFormats compares with the files in testdata. UPDATE_SCRIPTS=1 rewrites them.
func TestFormats(t *testing.T) {
	for _, format := range []Format{Text, JSON, GitHub, JUnit, Markdown} {
		got, golden := render(t, format, sampleRun()), "testdata/"+string(format)+".golden"
		if os.Getenv("UPDATE_SCRIPTS") != "" {
			require.NoError(t, os.WriteFile(golden, []byte(got), 0o644))
		}
		want, err := os.ReadFile(golden)
		require.NoError(t, err)
		assert.Equal(t, string(want), got, format)
	}
}

func TestColourOnlyIfAsked(t *testing.T) {
	run := sampleRun()
	run.Colour = true
	assert.Contains(t, render(t, Text, run), "\x1b[1;31merror[diverged]:\x1b[0m")
	assert.NotContains(t, render(t, Markdown, run)+render(t, GitHub, run), "\x1b")
}

func TestLongLinesAreCutAroundTheFault(t *testing.T) {
	found := fileWith("a.md", strings.Repeat("a", 500)+"9"+strings.Repeat("b", 500), diag.Error, diag.Diagnostic{}).Findings[0]
	line, carets := excerpt(found)
	assert.Len(t, line, excerptLength+2*len(cutMark))
	assert.Equal(t, strings.Index(line, "9"), strings.Index(carets, "^"))
}

func TestSARIF(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	require.NoError(t, err)
	for _, run := range []Run{runOf(), sampleRun(), hostileRun()} {
		require.NoError(t, schema.Validate(jsontree.DecodeMap([]byte(render(t, SARIF, run)))))
	}

	log := jsontree.DecodeMap([]byte(render(t, SARIF, sampleRun())))
	results := jsontree.Maps(log, "runs", "0", "results")
	require.Len(t, results, 3)
	assert.JSONEq(t, `{
		"artifactLocation": {"uri": "docs/a,%20b.md", "uriBaseId": "%SRCROOT%"},
		"replacements": [{"deletedRegion": {"startLine": 2, "startColumn": 8, "endLine": 2, "endColumn": 9}, "insertedContent": {"text": "2"}}]
	}`, jsontree.Text(jsontree.Maps(results[0], "fixes", "0", "artifactChanges")[0]))
	rule := jsontree.At[jsontree.Map](log, "runs", "0", "tool", "driver", "rules", jsontree.Text(results[1]["ruleIndex"]))
	assert.Equal(t, "no-effect", rule["id"])
	assert.Contains(t, jsontree.At[string](rule, "help", "text"), "Remove it")

	results[0]["level"] = "fatal"
	assert.Error(t, schema.Validate(log), "the schema can refuse")
}

const hostile = "::error::a\n::stop-commands::b\r::warning::c ##[error]d \x1b[2J\x00 ]]> <img src=x> `` | \\| \n```\n[e](https://example.com) @f www.example.com *g* %0A`"

// hostileRun has the same text in every place that a page or its name can reach.
func hostileRun() Run {
	file := fileWith(hostile, strings.ReplaceAll(hostile, "\n", " ")+"9", diag.Error,
		diag.Diagnostic{Rule: diag.Invalid, Message: hostile, Stated: hostile, Actual: hostile, Help: hostile})
	file.Unchecked = []driver.Unchecked{{File: hostile, Line: 1, Reason: hostile}}
	earlier := file.Findings[0]
	earlier.Earlier = true
	file.Findings = append(file.Findings, earlier)
	run := runOf(file)
	run.Advice = &Advice{Paths: []string{hostile}, Baseline: hostile}
	run.Verbose, run.Updated = true, []string{hostile}
	run.Baseline = &baseline.Effect{Stale: []baseline.Entry{{File: hostile, Rule: hostile, Message: hostile}}}
	proof := func(table table.Text) *check.Result {
		return &check.Result{Heading: hostile, Reason: reason.Skipped.With(hostile), Subject: engine.Ref{Kind: hostile}, Actual: table}
	}
	run.Since = &since.Narrowing{Ref: hostile, Compared: true, Gaps: file.Unchecked, Examples: []behaviour.Example{
		{File: hostile, AssumedClusters: []string{hostile}, Before: proof(table.Text{}), After: proof(table.Text{Header: []string{hostile}, Rows: [][]string{{hostile}}})},
		{File: hostile, After: proof(table.Text{Rows: [][]string{{hostile}}})},
	}}
	return run
}

func TestPageTextStartsNoCommand(t *testing.T) {
	for _, format := range Formats {
		out := render(t, Format(format), hostileRun())
		if Format(format) == GitHub {
			for range hostileRun().Findings() {
				var annotation string
				annotation, out, _ = strings.Cut(out, "\n")
				assert.Regexp(t, `^::error file=[^:,]+,line=\d+,col=\d+,endColumn=\d+,title=docproof%3A invalid::.*%250A`, annotation)
				out += strings.TrimPrefix(annotation, "::") + "\n"
			}
		}
		assert.False(t, escape.HoldsCommand(out), format)
		assert.NotContains(t, out, "\x1b", format)
	}
}

func TestPageTextStaysTextInXML(t *testing.T) {
	var suites junitSuites
	require.NoError(t, xml.Unmarshal([]byte(render(t, JUnit, hostileRun())), &suites))
	assert.Equal(t, escape.Line(hostile), suites.Suites[0].Cases[0].Failure.Message)
}

func TestPageTextStaysTextInMarkdown(t *testing.T) {
	source := []byte(render(t, Markdown, hostileRun()))
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	spans := 0
	require.NoError(t, ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			spans++
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			assert.NotRegexp(t, "@f|example|img|`", string(node.Value(source)))
		case *ast.HTMLBlock:
			assert.Regexp(t, `^</?details>`, string(node.Lines().Value(source)))
		case *ast.Link, *ast.AutoLink, *ast.RawHTML, *ast.Emphasis:
			assert.Fail(t, "page text became "+node.Kind().String())
		}
		return ast.WalkContinue, nil
	}))
	assert.Greater(t, spans, 10)
}

func TestMarkdownIsCutBetweenItems(t *testing.T) {
	whole := MarkdownWithin(sampleRun(), math.MaxInt)
	for limit := 0; limit < len(whole); limit += 7 {
		cut := MarkdownWithin(sampleRun(), limit)
		require.LessOrEqual(t, len(cut), limit)
		assert.True(t, utf8.Valid(cut))
		assert.Zero(t, bytes.Count(cut, []byte("```"))%2)
		assert.Equal(t, bytes.Count(cut, []byte("<details>")), bytes.Count(cut, []byte("</details>")))
		if len(cut) > 0 {
			assert.Contains(t, string(cut), "The report is cut here", fmt.Sprint(limit))
		}
	}
}

func TestSARIFKeepsErrorsWithinGitHubsLimit(t *testing.T) {
	findings := append(slices.Repeat([]diag.Finding{{Rule: diag.Deprecated, Severity: diag.Warning}}, maxSARIFResults), diag.Finding{Rule: diag.Syntax, Severity: diag.Error})
	data, err := SARIF.Render(Run{Report: &driver.Report{Files: []*driver.File{{Findings: findings}}}})
	require.NoError(t, err)
	var log sarifLog
	require.NoError(t, json.Unmarshal(data, &log))
	require.Len(t, log.Runs[0].Results, maxSARIFResults)
	assert.Equal(t, diag.Error, log.Runs[0].Results[0].Level)
	assert.Contains(t, log.Runs[0].Invocations[0].Notices[0].Message.Text, "of the 25001 findings")
}

func TestTheSummaryNamesTheCommonestReasons(t *testing.T) {
	counts := map[reason.Code]int{"a": 1, "b": 9, "c": 2, "d": 2, "e": 5, "f": 1, "g": 3}
	assert.Equal(t, "9 b, 5 e, 3 g, 2 c, 2 d, and 2 others", byCode(counts, false))
	assert.Equal(t, "9 b, 5 e, 3 g, 2 c, 2 d, 1 a, 1 f", byCode(counts, true))
}
