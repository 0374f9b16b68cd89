package site

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
)

func TestARebuildGivesWhatAFreshBuildDoes(t *testing.T) {
	f, cache := docusaurusSite(t), &Cache{}
	f.options.Preview, f.options.Cache = true, cache
	f.build()
	for _, edit := range [][2]string{
		{"docs/hidden.md", "# Hidden\n\n[part](cicd/argo.md#part) [top](start/intro.md)"},
		{"docs/cicd/argo.md", "# Argo\n\n## Part"},
		{"docs/start/intro.md", "---\nslug: /\n---\n# Intro\n\nMore text."},
		{"docs/userguide/b.md", "---\nid: second\n---\n# Renamed"},
		{"docs/cicd/argo.md", "---\nslug: moved\n---\n# Argo"},
		{"docs/cicd/new.md", "# New"},
	} {
		file := &driver.File{Path: edit[0], Absolute: filepath.Join(f.options.Project.Root, edit[0]), Source: []byte(edit[1])}
		f.report.Files = append(slices.DeleteFunc(f.report.Files, func(other *driver.File) bool { return other.Path == file.Path }), file)
		untouched := &f.site.Files["1.0/userguide/first/index.html"].Data[0]

		f.options.Cache = nil
		fresh, findings := f.build().site, f.draft.Report.Findings()
		f.options.Cache = cache
		f.build()
		require.Equal(t, fresh, f.site, edit[1])
		assert.Equal(t, findings, f.draft.Report.Findings(), edit[1])
		assert.Same(t, untouched, &f.site.Files["1.0/userguide/first/index.html"].Data[0], "an old version is not laid out again")
	}
}
