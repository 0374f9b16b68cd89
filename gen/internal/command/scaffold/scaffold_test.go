package scaffold

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

func TestDetect(t *testing.T) {
	for name, test := range map[string]struct {
		files, settings string
		want            Layout
	}{
		"pages at the top": {files: "README.md", want: Layout{Content: []string{"."}}},
		"a docs folder":    {files: "docs/a/b.md content/logo.png config.yaml", want: Layout{Content: []string{"docs"}}},
		"Docusaurus": {
			files: "docusaurus.config.ts docs/a.mdx blog/b.md src/pages/c.js versioned_docs/version-1/a.md i18n/zh/a.md static/a.png",
			want:  Layout{Generator: "Docusaurus", Content: []string{"docs", "blog", "versioned_docs", "i18n"}, Advisory: []string{"versioned_docs", "i18n"}, Static: "static"},
		},
		"Docusaurus in a folder": {
			files: "website/docusaurus.config.js website/docs/a.md website/i18n/zh/code.json",
			want:  Layout{Generator: "Docusaurus", Content: []string{"website/docs"}},
		},
		"Hugo with a folder a language": {
			files:    "hugo.toml content/en/docs/v1.9/a.md content/en/docs/v1.10/a.md content/zh-cn/a.md content/api/a.md content/faq/a.md",
			settings: "[languages.en]\n[languages.zh-cn]\n[params]\nfaq = true\n",
			want:     Layout{Generator: "Hugo", Content: []string{"content"}, Advisory: []string{"content/zh-cn", "content/en/docs/v1.9"}},
		},
		"Hugo with a suffix a language": {
			files:    "site/config/_default/hugo.yaml site/content/a.de.md site/content/a.en.md site/content/b.en.md site/content/v1.2.md",
			settings: "defaultContentLanguage: de\nlanguages:\n  de: {}\n  en: {}\n",
			want:     Layout{Generator: "Hugo", Content: []string{"site/content"}, Advisory: []string{"site/content/**/*.en.md"}},
		},
		"Hugo with current docs beside its frozen ones": {
			files: "hugo.toml content/docs/a.md content/v1.9/docs/a.md content/v1.10/docs/a.md",
			want:  Layout{Generator: "Hugo", Content: []string{"content"}, Advisory: []string{"content/v1.10", "content/v1.9"}},
		},
		"frozen copies among the current pages": {
			files: "docs/use/a.md docs/v2.0/use/a.md docs/upgrading/v2.0/notes.md",
			want:  Layout{Content: []string{"docs"}, Advisory: []string{"docs/v2.0"}},
		},
		"MkDocs": {
			files:    "mkdocs.yml pages/a.md pages/proposals/b.md pages/blog/2024-05-01-c.md pages/news/index.md",
			settings: "docs_dir: 'pages'\n",
			want:     Layout{Generator: "MkDocs", Content: []string{"pages"}, Advisory: []string{"pages/blog", "pages/proposals"}},
		},
		"mdBook": {
			files: "docs/book/book.toml docs/book/src/a.md docs/keps/b.md",
			want:  Layout{Generator: "mdBook", Content: []string{"docs/book/src", "docs"}, Advisory: []string{"docs/keps"}},
		},
		"examples": {
			files:    "docs/a.md docs/examples/a.yaml config/samples/a.yaml examples/a/samples/b.yml test/examples/a.yaml vendor/examples/a.yaml",
			settings: "apiVersion: v1\n",
			want:     Layout{Content: []string{"docs", "config/samples", "examples"}},
		},
		"Karmada's script": {
			files:    "docs/start/a.md docs/zh/start/a.md docs/b.md README.md",
			settings: "Run hack/local-up-karmada.sh.\n",
			want:     Layout{Content: []string{"docs"}, LocalUp: []string{"docs/b.md", "**/start/a.md"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := fstest.MapFS{}
			for _, file := range strings.Fields(test.files) {
				tree[file] = &fstest.MapFile{Data: []byte(test.settings)}
			}
			layout := Detect(tree)
			assert.Equal(t, test.want, layout)

			text, err := layout.Config()
			require.NoError(t, err)
			written, err := project.Parse(project.FileName, []byte(text), driver.Severities)
			require.NoError(t, err)
			assert.Subset(t, written.Content, layout.Content)
			assert.NotEmpty(t, written.Content)
		})
	}
}

func TestDetectCRDs(t *testing.T) {
	crd := func(kind, version string) string {
		return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {group: a.example, names: {kind: " + kind + "}, versions: [{name: " + version + "}]}\n"
	}
	tree := fstest.MapFS{}
	for name, text := range map[string]string{
		"docs/a.md":                      "",
		"docs/own.yaml":                  crd("InContent", "v1"),
		"config/crd/bases/a.yaml":        crd("A", "v1"),
		"config/crd/bases/b.yaml":        crd("B", "v1"),
		"config/crd/experimental/a.yaml": crd("A", "v2"),
		"config/crd/patches/a.yaml":      "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {conversion: {}}\n",
		"charts/app/crds/a.yaml":         crd("A", "v1"),
		"charts/app/templates/c.yaml":    "{{- if .Values.crds }}\n" + crd("C", "v1") + "{{- end }}\n",
		"deploy/bundle.yaml":             crd("A", "v3") + "---\n" + crd("B", "v1"),
		"deploy/[d].yaml":                crd("D", "v1"),
		"deploy/broken.yaml":             crd("E", "v1") + "---\n" + crd("F", "v1") + "kind: twice\n",
		"test/crds/a.yaml":               crd("A", "stub"),
		"test/crds/g.yaml":               crd("G", "v1"),
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	assert.Equal(t, []string{"config/crd/bases/*.yaml", "config/crd/experimental/*.yaml", "deploy/?d?.yaml", "test/crds/g.yaml"}, Detect(tree).CRDs)
}
