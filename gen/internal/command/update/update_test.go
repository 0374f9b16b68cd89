package update

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// capitaliser offers one fix of the given kind a round: the first "x" should be replacement.
func capitaliser(source string, kind diag.FixKind, replacement string) checker {
	return func(_ context.Context, options driver.Options) (*driver.Report, error) {
		file := &driver.File{Path: "a.md", Absolute: "/a.md", Source: []byte(source)}
		if overlay, ok := options.Overlay[file.Absolute]; ok {
			file.Source = overlay
		}
		if i := bytes.IndexByte(file.Source, 'x'); i >= 0 {
			edit := diag.Edit{Span: diag.Span{Start: i, End: i + 1}, Text: replacement}
			file.Findings = []diag.Finding{{}, {Fix: &diag.Fix{Kind: kind, Edits: []diag.Edit{edit}}}}
		}
		return &driver.Report{Files: []*driver.File{file}}, nil
	}
}

func TestPlan(t *testing.T) {
	for name, test := range map[string]struct {
		kind              diag.FixKind
		prose             bool
		replacement, want string
	}{
		"goes on until nothing changes": {diag.FixResult, false, "X", "X X"},
		"leaves prose":                  {diag.FixProse, false, "X", ""},
		"changes prose if asked":        {diag.FixProse, true, "X", "X X"},
		"never applies a suggestion":    {diag.FixSuggestion, true, "X", ""},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := prepare(t.Context(), capitaliser("x x", test.kind, test.replacement), driver.Options{Project: &project.Project{}}, test.prose)
			require.NoError(t, err)
			if test.want == "" {
				assert.Empty(t, plan.Changes)
			} else {
				assert.Equal(t, []Change{{"a.md", "/a.md", []byte("x x"), []byte(test.want)}}, plan.Changes)
			}
		})
	}
}

func TestPlanLeavesAResultThatNeverSettlesAndCorrectsTheRest(t *testing.T) {
	for name, next := range map[string]map[byte]string{
		"it grows":      {'q': "-q", 'x': "LONG"},
		"it alternates": {'q': "r", 'r': "q", 'x': "LONG"},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(_ context.Context, options driver.Options) (*driver.Report, error) {
				file := &driver.File{Path: "a.md", Absolute: "/a.md", Source: []byte("x q x")}
				if overlay, ok := options.Overlay[file.Absolute]; ok {
					file.Source = overlay
				}
				for i, b := range file.Source {
					if next[b] != "" {
						edit := diag.Edit{Span: diag.Span{Start: i, End: i + 1}, Text: next[b]}
						file.Findings = append(file.Findings, diag.Finding{File: "a.md", Line: 1, Fix: diag.ResultFix(edit)})
					}
				}
				return &driver.Report{Files: []*driver.File{file}}, nil
			}
			plan, err := prepare(t.Context(), check, driver.Options{Project: &project.Project{}}, false)
			require.NoError(t, err)
			assert.Equal(t, []Change{{"a.md", "/a.md", []byte("x q x"), []byte("LONG q LONG")}}, plan.Changes)
			assert.Equal(t, []diag.Finding{{File: "a.md", Line: 1, Help: unsettledHelp}}, plan.Left.Findings())
			assert.Equal(t, []string{"a.md:1: " + unsettledHelp}, plan.Withheld)
		})
	}
}

func TestWriteSparesAFileThatChangedMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	require.NoError(t, os.WriteFile(path, []byte("saved just now"), 0o600))
	require.ErrorContains(t, Change{"a.md", path, []byte("old"), []byte("new")}.Write(), "a.md: it changed while it was being checked")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "saved just now", string(data))
}

func TestPlanLeavesAPageThatWouldOutgrowALimit(t *testing.T) {
	check := func(ctx context.Context, options driver.Options) (*driver.Report, error) {
		checked, err := capitaliser("x", diag.FixResult, "LONG")(ctx, options)
		if file := checked.Files[0]; len(file.Source) > 3 {
			file.Findings = []diag.Finding{{Rule: diag.Limit, Message: "too long"}}
		}
		return checked, err
	}
	plan, err := prepare(t.Context(), check, driver.Options{Project: &project.Project{}}, false)
	require.NoError(t, err)
	assert.Empty(t, plan.Changes)
	assert.Equal(t, []string{"a.md is left alone, since with its results it would be past a limit: too long"}, plan.Withheld)
}
