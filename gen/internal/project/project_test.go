package project

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

func TestFindTakesTheConfigThenTheCheckoutThenTheFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"repo/.git/HEAD": {}, "repo/other/a.md": {}, "repo/web/docs/a.md": {}, "bare/a.md": {},
		"repo/web/docproof.yaml": {Data: []byte("content: [docs]")},
	}))
	for workDir, want := range map[string][3]string{
		"repo/web/docs": {"repo/web", "repo", "repo/web/docs"},
		"repo/other":    {"repo", "repo", "repo/content"},
		"bare":          {"bare", "bare", "bare/content"},
	} {
		project, err := Find(filepath.Join(dir, workDir), rules)
		require.NoError(t, err)
		assert.Equal(t, want, [3]string{relative(dir, project.Root), relative(dir, project.Repository()), relative(dir, project.SiteRoot())})
	}
}

func parsed(t *testing.T, text string) *Project {
	config, err := Parse(FileName, []byte(text), rules)
	require.NoError(t, err)
	return &Project{Root: "/p", WorkDir: "/p", Config: config, Severities: rules}
}

func TestExcludes(t *testing.T) {
	project := parsed(t, `exclude: [./old/, "**/*.draft.md"]`)
	for path, want := range map[string]bool{"/p/old": true, "/p/old/a/b.md": true, "/p/a/b.draft.md": true, "/p/older/a.md": false, "/p/a/old/b.md": false} {
		assert.Equal(t, want, project.Excludes(path), path)
	}
}

func TestLaterOverridesWin(t *testing.T) {
	project := parsed(t, `
defaults: {replicas: 1, cluster: a}
rules: {deprecated: error}
overrides:
  - {files: [old], rules: {"*": warning, syntax: error}, defaults: {replicas: 2}, live: v1}
  - {files: [old/zh], rules: {syntax: off}}`)
	current, old, translated := project.Scope("/p/a.md"), project.Scope("/p/old/a.md"), project.Scope("/p/old/zh/a.md")

	assert.Equal(t, diag.Error, current.Severity(diag.Deprecated))
	assert.Equal(t, diag.Warning, old.Severity(diag.Deprecated))
	assert.Equal(t, diag.Error, old.Severity(diag.Syntax))
	assert.Equal(t, diag.Off, translated.Severity(diag.Syntax))
	assert.Equal(t, Arguments{"replicas": []byte("2"), "cluster": []byte(`"a"`)}, translated.Defaults)
	assert.Equal(t, "v1", translated.Live)

	assert.Equal(t, diag.Error, project.WithDefaultSeverities().Scope("/p/old/zh/a.md").Severity(diag.Syntax))
	assert.Equal(t, diag.Off, project.Scope("/p/old/zh/a.md").Severity(diag.Syntax), "the original is unchanged")
}
