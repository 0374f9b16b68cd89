package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/command/since"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// pagesWith returns pages in a folder, each with a fault of its own.
func pagesWith(folder string, pages int, severity diag.Severity) (files []*driver.File) {
	for i := range pages {
		fault := diag.Diagnostic{Rule: diag.Invalid, Message: fmt.Sprintf("%s %d is wrong", severity, i), Help: "mend it"}
		files = append(files, fileWith(fmt.Sprintf("%s/%s%d.md", folder, severity, i), "weight: 9\n", severity, fault))
	}
	return files
}

func siteWith(errors, warnings int) Run {
	var files []*driver.File
	for _, folder := range []string{"docs", "versions/v2"} {
		files = append(files, pagesWith(folder, warnings, diag.Warning)...)
		files = append(files, pagesWith(folder, errors, diag.Error)...)
	}
	run := runOf(append(pagesWith("blog", 30, diag.Warning), files...)...)
	run.Advisory = func(path string) bool { return strings.Contains(path, "/blog/") }
	run.Advice = &Advice{Baseline: "known.json"}
	return run
}

func TestALongReportGivesUpDetailAndNoError(t *testing.T) {
	for _, test := range []struct {
		errors, warnings int
		has, lacks       string
	}{
		{3, 3, "warning 2 is wrong\n 1 | weight: 9", "= also: "},
		{3, 30, "error 2 is wrong\n 1 | weight: 9", "warning 2 is wrong\n 1 |"},
		{25, 10, "warning 9 is wrong\n  = help: mend it\n  = also: 1 copy in versions/v2/\n", "weight: 9"},
		{40, 40, "\n80 warnings (--all shows each): 80 invalid\n", "warning["},
		{60, 40, "error 59 is wrong\n  = also: 1 copy in versions/v2/\n", "help"},
	} {
		out := render(t, Text, siteWith(test.errors, test.warnings))
		assert.LessOrEqual(t, strings.Count(out, "\n"), screenfuls, test)
		assert.True(t, strings.HasPrefix(out, "docs/error0.md:1:9: error[invalid]"), test)
		assert.Equal(t, test.errors, strings.Count(out, "error[invalid]"), test)
		assert.Contains(t, out, test.has)
		assert.NotContains(t, out, test.lacks)
		assert.Contains(t, out, "\n30 warnings in advisory folders (--all shows each): 30 invalid\n")
		assert.Contains(t, out, fmt.Sprintf("\nNext:\n  To correct %d errors, run: docproof update\n", 2*test.errors))
	}
	assert.Equal(t, 400, strings.Count(render(t, Text, siteWith(400, 0)), "error[invalid]"), "errors are never cut")

	run := siteWith(60, 40)
	run.All = true
	assert.Len(t, regexp.MustCompile(`\.md:1:9`).FindAllString(render(t, Text, run), -1), len(run.Findings()))
}

func TestOtherPlacesAreNamedOrCounted(t *testing.T) {
	at := func(file string, line int) diag.Finding {
		return diag.Finding{File: file, Line: line, Fingerprint: strconv.Itoa(line)}
	}
	f := fault{Finding: at("docs/a/b.md", 1), copies: []diag.Finding{
		at("docs/a/b.md", 5), at("docs/a/b.md", 7), at("docs/c.md", 2), at("zh/next/a/b.md", 1), at("zh/next/c.md", 2), at("v1/a/b.md", 3),
	}}
	assert.Equal(t, "at line 5, 7; docs/c.md:2; v1/a/b.md:3; 2 copies in zh/next/", otherPlaces(f))
	for line := range 10 {
		f.copies = append(f.copies, at("x.md", line))
	}
	assert.Equal(t, "at line 5, 7; docs/c.md:2; v1/a/b.md:3; x.md:0, 1, 2, 3; 2 copies in zh/next/; 6 more", otherPlaces(f))
}

func TestWhatAChangeBroughtComesFirst(t *testing.T) {
	run := siteWith(40, 40)
	run.Since = &since.Narrowing{Ref: "main", Compared: true}
	for _, file := range run.Files {
		file.Findings[0].Earlier = true
	}
	out := render(t, Markdown, run)
	assert.LessOrEqual(t, strings.Count(out, "\n"), 10)
	assert.Contains(t, out, "fails on 80 errors that were there before")
	assert.Contains(t, out, "; and 60 more.\n")

	run.Files[0].Findings[0].Earlier = false
	run.Files[len(run.Files)-1].Findings[0].Earlier = false
	shown, _, _ := strings.Cut(render(t, Markdown, run), "<details>")
	assert.Regexp(t, `(?s)^## docproof: this change adds 1 error and 1 warning\n.*versions/v2/error39.md.*blog/warning0.md`, shown)
	assert.NotContains(t, shown, "docs/error")
	assert.Regexp(t, `^versions/v2/error39.md`, render(t, Text, run))
	assert.Regexp(t, `^::warning file=docs/blog/warning0.md.*\n::error file=docs/versions/v2/error39.md`, render(t, GitHub, run))
}
