package site

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesFollowTheGenerator(t *testing.T) {
	for sign, want := range map[string]struct {
		sidebar   string
		addresses []string
	}{
		"docusaurus.config.js": {"Documentation(Intro, About(Step))", []string{"intro/", "guides/"}},
		"mkdocs.yml":           {"Documentation(Part, Intro, Guides(About, Step))", []string{"01-intro/", "guides/guides/", "_part/"}},
		"hugo.toml":            {"Documentation(Part, Intro, Guides(About, Step))", []string{"01-intro/", "guides/guides/", "_part/"}},
		"no-generator":         {"Documentation(Part, Intro, About(Step))", []string{"01-intro/", "guides/", "_part/"}},
	} {
		f := newFixture(t, map[string]string{
			sign: "", "docs/01 - intro.md": "", "docs/guides/guides.md": "# About", "docs/_part.md": "",
			"docs/guides/step.md": "[a](/docs/intro) [b](/docs/01-intro) [c](/docs/guides/guides) [d](../01%20-%20intro.md)",
		}).build()
		assert.Equal(t, want.sidebar, outlineOf(f.draft.editions[0].home), sign)
		for _, address := range want.addresses {
			assert.Contains(t, f.page(address), "<h1", sign)
		}
		assert.Subset(t, f.paths(), []string{"01-intro/index.html", "guides/guides/index.html"}, "a page or a redirect")
		assert.Empty(t, f.draft.Report.Findings(), sign)
	}
}

func TestAFileOfTheVeryNameKeepsItsAddress(t *testing.T) {
	f := newFixture(t, map[string]string{"sidebars.js": "", "docs/01-a.md": "Numbered", "docs/a.md": "Plain", "docs/b/_index.md": "Folder"}).build()
	assert.Contains(t, f.page("a/"), "Plain")
	assert.Contains(t, f.page("01-a/"), `<link rel="canonical" href="/a-2/">`)
	assert.Contains(t, f.page("b/"), "Folder")
	assert.NotContains(t, string(f.site.Files["sitemap.xml"].Data), "01-a")
}

func findingsOf(f *fixture) (found []string) {
	for _, finding := range f.draft.Report.Findings() {
		found = append(found, fmt.Sprintf("%d: %s", finding.Line, finding.Message))
	}
	return found
}

func TestPartials(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/a/page.mdx": "import One, {toc} from '../_parts/one.md'\r\n\r\n```mdx-code-block\r\nimport Far from '@site/CHANGES.md';\r\n```\r\n\r\n" +
			"## Own\r\n\r\n<One></One>\r\n\r\n- <Far/>\r\n\r\n[gone](gone.md)",
		"docs/_parts/one.md":   "---\ntitle: Unshown\n---\nimport Two from './two.md'\n\n![map](map.png) [up](#own) [lost](lost.md)\n\n<Two />",
		"docs/_parts/two.md":   "# Inner\n\n{{< finding 0 >}}",
		"docs/_parts/map.png":  "",
		"docs/_parts/spare.md": "",
		"docs/other.md":        "[in](a/page.mdx#inner) [part](_parts/one.md)",
		"CHANGES.md":           "From afar",
	})
	f.report.Files = f.report.Files[1:] // CHANGES.md is in no content folder
	f.options.Preview = true
	page := f.build().page("a/page/")
	assert.Regexp(t, `(?s)src="/_parts/map.png".*href="/a/page/#own".*id="finding-2".*lost.md.*<h2 id="inner">.*From afar.*id="finding-1".*gone.md`, page)
	assert.Contains(t, page, `<a href="#inner">Inner</a>`)
	assert.NotRegexp(t, `Unshown|&lt;/?One`, page)
	assert.Equal(t, 2, f.site.Pages)
	assert.Contains(t, f.paths(), "_parts/map.png")
	assert.Contains(t, f.draft.Notices, "left out as partials that no page shows: docs/_parts/spare.md")
	assert.ElementsMatch(t, []string{
		`6: broken link: "lost.md" leads to no page or file`,
		`13: broken link: "gone.md" leads to no page or file`,
		`1: broken link: "_parts/one.md" is a partial, which has no page of its own`,
	}, findingsOf(f))
}

func TestImportsThatCannotBeShown(t *testing.T) {
	for name, fault := range map[string]string{
		"./_gone.md": "leads to no file", "../.hidden/a.md": "leads to no file", "./_excluded.md": "leads to no file",
		"./_draft.md": "is a draft", "./a.mdx": "imports itself",
	} {
		f := newFixture(t, map[string]string{
			"docs/a.mdx":   "import Part from '" + name + "'\n\n<Part />",
			".hidden/a.md": "Secret", "docs/_excluded.md": "Secret", "docs/_draft.md": "---\ndraft: true\n---\nSecret",
			"sidebars.js": "",
		})
		f.options.Project.Config.Exclude = []string{"docs/_excluded.md"}
		assert.NotContains(t, f.build().page("a/"), "Secret")
		assert.Contains(t, strings.Join(findingsOf(f), "\n"), fmt.Sprintf("3: broken import: %q %s", name, fault))
	}
}

func TestPartialsThatMultiplyAreBounded(t *testing.T) {
	files := map[string]string{"docs/a.mdx": "import P from './_0.md'\n\n<P />", "docs/_30.md": "Leaf"}
	for i := range 30 {
		files[fmt.Sprintf("docs/_%d.md", i)] = fmt.Sprintf("import P from './_%d.md'\n\n<P />\n\n<P />", i+1)
	}
	leaves := strings.Count(newFixture(t, files).build().page("a/"), "Leaf")
	assert.Positive(t, leaves)
	assert.LessOrEqual(t, leaves, maxPartials)
}

func TestAPartialTakesTextFromItsTag(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/a.mdx":    "import P from './_part.md'\n\n<P userName=\"<b> {{% x %}}\" count={1 + 1} />\n\n<P userName=\"Two\" />",
		"docs/_part.md": "Hello {props.userName} `{props.userName}` {props.count}",
	}).build()
	assert.Contains(t, f.page("a/"), "Hello &lt;b&gt; &#123;&#123;% x %}} <code>{props.userName}</code> {props.count}")
	assert.Contains(t, f.page("a/"), "Hello Two")
}
