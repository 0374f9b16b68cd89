package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

func newProject(t *testing.T) *project.Project {
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, fstest.MapFS{"a.md": {}, "b.md": {}}))
	return &project.Project{Root: root, WorkDir: root}
}

// reportOf takes a file's name and then its findings' fingerprints, as in "a.md x x y".
func reportOf(project *project.Project, files ...string) *driver.Report {
	checked := &driver.Report{}
	for _, text := range files {
		words := strings.Fields(text)
		file := &driver.File{Absolute: project.Absolute(words[0])}
		for _, fingerprint := range words[1:] {
			file.Findings = append(file.Findings, diag.Finding{Fingerprint: fingerprint})
		}
		checked.Files = append(checked.Files, file)
	}
	return checked
}

func entry(file, fingerprint string, count int) Entry {
	return Entry{File: file, Fingerprint: fingerprint, Count: count}
}

func TestApply(t *testing.T) {
	project := newProject(t)
	known := Baseline{entry("a.md", "x", 2), entry("b.md", "y", 1), entry("gone.md", "z", 1)}
	for name, test := range map[string]struct {
		checked, left string
		want          Effect
	}{
		"a rename":               {"a.md x x z", "a.md", Effect{3, []Entry{}}},
		"one copy more":          {"a.md x x x z z", "a.md x z", Effect{3, []Entry{}}},
		"another file's finding": {"a.md x x y z", "a.md y", Effect{3, []Entry{}}},
		"fixed and deleted":      {"a.md x", "a.md", Effect{1, []Entry{entry("a.md", "x", 1), entry("gone.md", "z", 1)}}},
	} {
		t.Run(name, func(t *testing.T) {
			checked := reportOf(project, test.checked)
			assert.Equal(t, test.want, known.Apply(project, checked))
			assert.Equal(t, reportOf(project, test.left).Findings(), checked.Findings())
		})
	}
}

func TestRecordKeepsFilesThatWereNotChecked(t *testing.T) {
	project := newProject(t)
	known := Baseline{entry("b.md", "y", 1), entry("a.md", "old", 1), entry("gone.md", "z", 1)}
	assert.Equal(t, Baseline{entry("a.md", "w", 1), entry("a.md", "x", 2), entry("b.md", "y", 1)},
		known.Record(project, reportOf(project, "a.md x w x")))
}

func TestFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.json")
	known := Baseline{{"副本.md", diag.Invalid, "a \"b\"\n", "0123", 2, 0}}
	require.NoError(t, known.Write(path))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	read, err := parse([]byte(diag.BOM + strings.ReplaceAll(string(data), "\n", "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, known, read)

	for text, want := range map[string]string{
		"{\n<<<<<<< HEAD\n":                "line 2: invalid character '<'",
		`[]`:                               "version is missing",
		`{"version": 3}`:                   "version 3 of the format",
		`{"version": 1, "finding": []}`:    `unknown field "finding"`,
		`{"version": 1, "findings": [{}]}`: "findings[0] needs a file",
	} {
		_, err := parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestRewordingBreaksNoBaseline(t *testing.T) {
	project := newProject(t)
	find := func(source, message string) diag.Finding {
		return diag.NewLines([]byte(source)).Place("a.md", diag.Error, diag.Newf(diag.Invalid, diag.Span{}, "%s", message))
	}
	before := find("port: 0", "old words")
	for version, fingerprint := range map[int]string{1: before.FingerprintV1(before.Message), 2: before.Fingerprint} {
		known, err := parse(fmt.Appendf(nil, `{"version": %d, "findings": [{"file": "a.md", "rule": "invalid", "message": "old words", "fingerprint": %q, "count": 2}]}`, version, fingerprint))
		require.NoError(t, err)
		other := find("port: -1", "old words")
		checked := &driver.Report{Files: []*driver.File{{Absolute: project.Absolute("a.md"), Findings: []diag.Finding{other, find("port: 0", "new words")}}}}
		known.Apply(project, checked)
		assert.Equal(t, []diag.Finding{other}, checked.Findings(), "version %d", version)
	}
}
