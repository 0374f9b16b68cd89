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
		"pages at the top": {files: "README.md"},
		"a docs folder":    {files: "docs/a/b.md content/logo.png config.yaml", want: Layout{Content: []string{"docs"}}},
		"Docusaurus": {
			files: "docusaurus.config.ts docs/a.mdx blog/b.md src/pages/c.js versioned_docs/version-1/a.md i18n/zh/a.md static/a.png",
			want:  Layout{"Docusaurus", []string{"docs", "blog", "versioned_docs", "i18n"}, []string{"versioned_docs", "i18n"}, "static"},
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
