package site

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
)

var versions = engine.Versions{Karmada: "v1.0.1", Kubernetes: "v1.0.2"}

// fixture is a project on disk, with a report that tests fill in themselves. Its site is the folder docs.
type fixture struct {
	*testing.T
	options Options
	report  *driver.Report
	draft   *Draft
	site    *Site
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	root := t.TempDir()
	f := &fixture{
		T:       t,
		options: Options{Project: &project.Project{Root: root, WorkDir: root, Severities: driver.Severities}, Root: filepath.Join(root, "docs")},
		report:  &driver.Report{Engines: []engine.Versions{versions}},
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		absolute := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(absolute), 0o777))
		require.NoError(t, os.WriteFile(absolute, []byte(files[name]), 0o666))
		if isPage(name) {
			f.report.Files = append(f.report.Files, &driver.File{Path: name, Absolute: absolute, Source: []byte(files[name])})
		}
	}
	return f
}

func (f *fixture) settings() *project.Site { return &f.options.Project.Config.Site }

func (f *fixture) tryBuild() (err error) {
	if f.draft, err = Prepare(f.Context(), f.options, f.report); err == nil {
		f.site, err = f.draft.Build(f.Context())
	}
	return err
}

func (f *fixture) build() *fixture {
	f.Helper()
	require.NoError(f, f.tryBuild())
	return f
}

func (f *fixture) paths() []string { return slices.Sorted(maps.Keys(f.site.Files)) }

func (f *fixture) page(address string) string {
	f.Helper()
	require.Contains(f, f.paths(), address+"index.html")
	return string(f.site.Files[address+"index.html"].Data)
}
