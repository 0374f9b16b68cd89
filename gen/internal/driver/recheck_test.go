package driver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

func TestOnlyWhatChangedIsCheckedAgain(t *testing.T) {
	root, last, linked := t.TempDir(), &driver.LastRun{}, local.New()
	check := func(name, text string) []*driver.File {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
		found, err := project.Find(root, driver.Severities)
		require.NoError(t, err)
		report, err := driver.Check(t.Context(), driver.Options{
			Project: found, Keep: driver.KeepResults, LastRun: last, Engine: func(string) (engine.Engine, error) { return linked, nil },
		})
		require.NoError(t, err)
		return report.Files
	}
	const used = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {colour: "
	check("docproof.yaml", "exclude: [used.yaml]")
	check("used.yaml", used+"red}")
	check("a.md", "It is `red`<!-- docproof value {use: used.yaml, field: data.colour} -->.")
	check("b.md", "One")
	before := check("b.md", "Two")
	require.Empty(t, before[0].Findings)

	after := check("b.md", "Six")
	assert.Same(t, before[0], after[0])
	assert.Equal(t, "Six", string(after[1].Source))

	before, after = after, check("used.yaml", used+"tan}")
	assert.Len(t, after[0].Findings, 1)
	assert.Same(t, before[1], after[1])

	assert.Empty(t, check("docproof.yaml", "exclude: [used.yaml]\nrules: {diverged: off}")[0].Findings)
}

func TestASavedRunKeepsAPageWithIncludes(t *testing.T) {
	options := optionsFor(t, map[string]string{
		"docproof.yaml": "content: [docs]",
		"docs/page.md":  "```yaml\n{{#include ../web.yaml}}\n```\n",
		"web.yaml":      strings.Replace(webDeployment, "replicas", "replica", 1),
	})
	options.Keep = driver.KeepFindings
	options.LastRun = &driver.LastRun{}
	want := run(t, options).Findings()
	require.Len(t, want, 1)
	saved, err := options.LastRun.Save("build")
	require.NoError(t, err)

	options.LastRun = driver.LoadLastRun(saved, "build")
	assert.Equal(t, want, run(t, options).Findings())
	again, err := options.LastRun.Save("build")
	require.NoError(t, err)
	assert.Nil(t, again, "the page was checked again")

	require.NoError(t, os.WriteFile(filepath.Join(options.Project.Root, "web.yaml"), []byte(webDeployment), 0o666))
	assert.Empty(t, run(t, options).Findings())
}
