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
			changes, _, err := plan(t.Context(), capitaliser("x x", test.kind, test.replacement), driver.Options{Project: &project.Project{}}, test.prose)
			require.NoError(t, err)
			if test.want == "" {
				assert.Empty(t, changes)
			} else {
				assert.Equal(t, []Change{{"a.md", "/a.md", []byte("x x"), []byte(test.want)}}, changes)
			}
		})
	}
}

func TestPlanGivesUpOnFixesThatNeverSettle(t *testing.T) {
	_, _, err := plan(t.Context(), capitaliser("x", diag.FixResult, "-x"), driver.Options{Project: &project.Project{}}, false)
	assert.ErrorContains(t, err, "a.md: internal error")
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
	changes, withheld, err := plan(t.Context(), check, driver.Options{Project: &project.Project{}}, false)
	require.NoError(t, err)
	assert.Empty(t, changes)
	assert.Equal(t, []string{"a.md is left alone, since with its results it would be past a limit: too long"}, withheld)
}
