package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// TestTranscripts holds what the project's docs show of docproof to what it does. Each page that has samples needs a
// script in testdata/docs, which takes every one of them in order. content/contributing/testing.md has the commands.
func TestTranscripts(t *testing.T) {
	for _, page := range documentedPages(t) {
		source, err := os.ReadFile(filepath.Join(repository, page))
		require.NoError(t, err)
		samples := samplesIn(source)
		name := strings.TrimSuffix(strings.TrimPrefix(page, "content/"), ".md")
		script := filepath.Join("testdata", "docs", name+".txtar")
		if len(samples) == 0 {
			assert.NoFileExists(t, script, "%s has no sample to check", page)
			continue
		}
		t.Run(filepath.Dir(name), func(t *testing.T) {
			require.FileExists(t, script, "%s:%d is not checked", page, samples[0].line)
			reader := &sampleReader{page: page, left: samples}
			t.Cleanup(func() {
				if !t.Failed() && reader.hasStarted && len(reader.left) > 0 {
					t.Errorf("%s:%d is not checked by %s", page, reader.left[0].line, script)
				}
			})
			testscript.Run(t, testscript.Params{
				Files:               []string{script},
				RequireExplicitExec: true,
				Setup:               reader.setUp,
				Cmds:                reader.commands(),
			})
		})
	}
}

func documentedPages(t *testing.T) []string {
	pages := []string{"README.md"}
	for _, folder := range []string{"content/manual", "content/contributing"} {
		err := fs.WalkDir(os.DirFS(repository), folder, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".md") {
				pages = append(pages, name)
			}
			return err
		})
		require.NoError(t, err)
	}
	return pages
}

// sample is a code block that may show what docproof reads or prints.
type sample struct {
	line int
	text string
}

var (
	// inputLanguages are those of text to type. Any other block is a sample, so that an unforeseen form is one too.
	inputLanguages = []string{"sh", "yaml", "go", "js", "mdx"}
	looksPrinted   = regexp.MustCompile(`(?m)^\s*\$ |(error|warning)\[[a-z-]+\]|in \d+ files? \(Karmada`)
)

func samplesIn(source []byte) (samples []sample) {
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && isSample(node, source) {
			above := source[:node.Lines().At(0).Start]
			samples = append(samples, sample{strings.Count(string(above), "\n") + 1, string(node.Lines().Value(source))})
		}
		return ast.WalkContinue, nil
	})
	return samples
}

func isSample(node ast.Node, source []byte) bool {
	switch block := node.(type) {
	case *ast.CodeBlock:
		return true
	case *ast.HTMLBlock:
		return strings.Contains(string(block.Lines().Value(source)), "<pre")
	case *ast.FencedCodeBlock:
		code := block.Lines().Value(source)
		isInput := slices.Contains(inputLanguages, string(block.Language(source)))
		return len(code) > 0 && (!isInput || looksPrinted.Match(code))
	}
	return false
}

func TestSamplesAreFoundInAnyForm(t *testing.T) {
	for page, want := range map[string]int{
		"```console\n$ docproof version\n```":       1,
		"```\nNo errors\n```":                       1,
		"```json\n{}\n```":                          1,
		"```sh\n$ docproof check\nNo errors\n```":   1,
		"```yaml\n# a.md:1:1: error[syntax]\n```":   1,
		"- Item\n\n  > ~~~text\n  > Wrote\n  > ~~~": 1,
		"Text\n\n    Updated a.md":                  1,
		"<pre>\nUpdated a.md\n</pre>":               1,
		"```sh\ndocproof check\n```":                0,
		"```yaml\nversion: 1\n```":                  0,
	} {
		assert.Len(t, samplesIn([]byte(page)), want, page)
	}
}
