package generator

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

// treeOf makes a file of each name, which may be followed by = and its text.
func treeOf(files ...string) fstest.MapFS {
	tree := fstest.MapFS{}
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

type mapFiles struct{ tree fstest.MapFS }

func (m mapFiles) ReadFile(path string) ([]byte, error) {
	return m.tree.ReadFile(filepath.ToSlash(path))
}

func (m mapFiles) Resolve(path string) (string, fs.FileInfo, error) {
	info, err := m.tree.Stat(filepath.ToSlash(path))
	return path, info, err
}

func (mapFiles) Contains(path string) bool { return filepath.IsLocal(path) }

func TestAHintNamesAGeneratorOnlyForALayout(t *testing.T) {
	for file, want := range map[string]struct{ in, above Generator }{
		`package.json={"@docusaurus/core": "^2.4.1"}`: {Docusaurus2, Docusaurus2},
		`package.json={"react": "2.0"}`:               {},
		"docusaurus.config.ts":                        {Docusaurus3, Docusaurus3},
		"versioned_docs/version-1/a.md":               {in: Docusaurus3},
		"sidebars.js":                                 {in: Docusaurus3},
		"config/_default/hugo.toml":                   {Hugo, Hugo},
		"config.yaml=baseURL: /":                      {Hugo, Hugo},
		"config.yaml=port: 80":                        {in: Hugo},
		"mkdocs.yaml":                                 {MkDocs, MkDocs},
		"book.toml":                                   {MdBook, MdBook},
	} {
		tree := treeOf("site/" + file)
		assert.Equal(t, want.in, append(In(tree, "site"), Site{})[0].Generator, file)
		assert.Equal(t, want.above, Above(mapFiles{tree}, "site/docs/a.md").Generator, file)
	}
}

func TestTheNearestConfigurationCounts(t *testing.T) {
	files := mapFiles{treeOf("config/_default/hugo.toml", "book/book.toml")}
	assert.Equal(t, MdBook, Above(files, "book/src/a.md").Generator)
	assert.Equal(t, Site{Hugo, ".", filepath.FromSlash("config/_default/hugo.toml")}, Above(files, "book/src/a.md", Hugo))
}

func TestAConfigurationComesBeforeAHint(t *testing.T) {
	sites := In(treeOf("sidebars.js", "mkdocs.yml"), ".")
	assert.Equal(t, []Site{{MkDocs, ".", "mkdocs.yml"}, {Docusaurus3, ".", ""}}, sites)
}
