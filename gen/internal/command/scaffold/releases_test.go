package scaffold

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestReleases(t *testing.T) {
	detect := func(files, text string) Layout {
		tree := fstest.MapFS{"versions.json": {Data: []byte(`["v1.10", "v1.9"]`)}}
		for _, file := range strings.Fields(files) {
			tree[file] = &fstest.MapFile{Data: []byte(text)}
		}
		return Detect(tree).Enforcing("v1.10")
	}
	const (
		policy     = "apiVersion: policy.karmada.io/v1alpha1\n"
		zh         = "i18n/zh/docusaurus-plugin-content-docs"
		docusaurus = "docs/a.md versioned_docs/version-v1.9/a.md versioned_docs/version-v1.10/a.md " + zh + "/current/a.md " + zh + "/version-v1.10/a.md"
	)

	layout := detect(docusaurus, policy)
	assert.Equal(t, []Versioned{
		{"folder", []string{zh, "versioned_docs"}},
		{"next", []string{"docs", zh + "/current"}},
		{"v1.10", []string{zh + "/version-v1.10", "versioned_docs/version-v1.10"}},
		{"v1.9", []string{"versioned_docs/version-v1.9"}},
	}, layout.Releases)
	assert.Equal(t, []string{"versioned_docs/version-v1.9", "i18n"}, layout.Advisory)

	layout = detect("hugo.toml content/main/a.md content/v1.9/a.md content/v1.10/a.md", policy)
	assert.Equal(t, []Versioned{{"next", []string{"content/main"}}, {"v1.10", []string{"content/v1.10"}}, {"v1.9", []string{"content/v1.9"}}}, layout.Releases)
	assert.Equal(t, []string{"content/v1.9"}, layout.Advisory)

	layout = detect(docusaurus, "apiVersion: apps/v1\n")
	assert.Empty(t, layout.Releases, "the versions are another project's")
	assert.Equal(t, []string{"versioned_docs", "i18n"}, layout.Advisory)
}
