package site

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

func TestEveryPageComesOut(t *testing.T) {
	pages := []struct{ source, matter, address string }{
		{"README.md", "slug: /readme", "readme/"},
		{"intro/start.md", "slug: /", ""},
		{"a.mdx", "", "a-2/"},
		{"a.md", "", "a/"},
		{"b/index.md", "", "b/"},
		{"b/beside.md", "", "b/beside/"},
		{"b/README.md", "", "b/README/"},
		{"b/beside.fr.md", "", "b/beside.fr/"},
		{"dated.md", "draft: false\ndate: 2999-01-01\nexpiryDate: 2001-01-01\nbuild: {render: never}", "dated/"},
		{"pandoc.md", "markup: pandoc\nlayout: absent\noutputs: [json]", "pandoc/"},
		{"odd.md", "title: [unclosed", "odd/"},
		{"Two Words: 调度?.md", "", "Two-Words-调度/"},
		{"escape.md", "slug: ../../../out", "out/"},
		{"verified.md", "", "verified/"},
		{"LICENSE.md", "", "LICENSE-page/"},
	}
	files := map[string]string{"docs/LICENSE": "", "docs/_content.gotmpl": `{{ errorf "ran" }}`}
	for i, p := range pages {
		files["docs/"+p.source] = fmt.Sprintf("\ufeff---\r\n%s\r\n---\r\nText %d. {{< x >}} HAHAHUGOSHORTCODE1s0HBHB __hdeferred/a__d=", p.matter, i)
	}
	f := newFixture(t, files).build()
	for i, p := range pages {
		assert.Contains(t, f.page(p.address), fmt.Sprintf("<p>Text %d. &#123;&#123;&lt; x &gt;}} HAHAHUGOSHORTCODE1s0HBHB __hdeferred/a__d=", i))
	}
	assert.Equal(t, len(pages), f.site.Pages)
	assert.Contains(t, f.page("verified-2/"), "<h1>What is verified")
	assert.Contains(t, f.draft.Notices, "docs/a.mdx is published at /a-2/, since /a is taken")
}

func TestReadingOrder(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/v1.10.md": "", "docs/v1.9.md": "",
		"docs/z.md":              "+++\ntitle = 'Toml'\nweight = 2\n+++\n",
		"docs/y.md":              "---\nsidebar_position: 0\nsidebar_label: Short\ntitle: Long\n---\n",
		"docs/x/_category_.json": `{"label": "Folder", "position": 3}`,
		"docs/x/page.md":         "# Heading",
	}).build()
	var labels []string
	for _, p := range f.draft.editions[0].listed {
		labels = append(labels, p.label())
	}
	assert.Equal(t, []string{"Documentation", "Short", "Toml", "Folder", "Heading", "V1.9", "V1.10"}, labels)
	assert.Contains(t, f.page("z/"), `<a rel="prev" href="/y/">`)
	assert.Contains(t, f.page("z/"), `<a href="/z/" aria-current="page">`)
}

func TestLinks(t *testing.T) {
	good := map[string]string{
		"other.md#part":            "/sub/guide/other/#part",
		"./other":                  "/sub/guide/other/",
		"../other/":                "/sub/guide/other/",
		"other.md#front-title":     "/sub/guide/other/#front-title",
		"/docs/guide/other":        "/sub/guide/other/",
		"/docs/guide/start":        "/sub/guide/02-start/",
		"../guide":                 "/sub/guide/",
		"/":                        "/sub/",
		"a%20b.png":                "/sub/guide/a%20b.png",
		"/img/logo.png":            "/sub/img/logo.png",
		"../../examples/web.yaml":  "/sub/docproof/files/examples/web.yaml",
		"../../secrets/token.yaml": "https://example.com/edit/secrets/token.yaml",
	}
	source := "[a](gone.md) ![b](gone.png)\n\n[c](other.md#gone) [d](#gone)\n\n"
	for destination := range good {
		source += fmt.Sprintf("[%s](%[1]s)\n", destination)
	}
	f := newFixture(t, map[string]string{
		"docs/guide/page.md": source, "docs/guide/other.md": "---\ntitle: Front title\n---\n## Part", "docs/guide/a b.png": "",
		"docs/guide/02-start.md": "", "static/img/logo.png": "", "examples/web.yaml": "", "secrets/token.yaml": "",
	})
	f.options.BaseURL, f.options.Project.Config.Content = "https://example.com/sub", []string{"docs", "examples"}
	f.settings().Static, f.settings().EditURL = "static", "https://example.com/edit"
	f.build()

	page := f.page("guide/page/")
	for destination, link := range good {
		assert.Contains(t, page, fmt.Sprintf(`<a href="%s">%s</a>`, link, destination))
	}
	assert.NotRegexp(t, `(href|src)="/([^s]|")`, page, "every link is under the base path")
	assert.Contains(t, page, `href="https://example.com/edit/docs/guide/page.md"`)
	assert.Contains(t, string(f.site.Files["sitemap.xml"].Data), "<loc>https://example.com/sub/guide/page/</loc>")
	assert.Subset(t, f.paths(), []string{"docproof/files/examples/web.yaml", "img/logo.png", "404.html"})
	assert.NotContains(t, strings.Join(f.paths(), " "), "token")

	var found []string
	for _, broken := range f.draft.Report.Findings() {
		found = append(found, fmt.Sprintf("%d:%d %s %s", broken.Line, broken.Column, broken.Severity, broken.Message))
	}
	assert.Equal(t, []string{
		`1:5 warning broken link: "gone.md" leads to no page or file`,
		`1:19 warning broken image: "gone.png" leads to no page or file`,
		`3:5 warning broken link: other.md has no anchor "gone"`,
		`3:24 warning broken link: page.md has no anchor "gone"`,
	}, found)
	assert.NotContains(t, page, "broken link", "readers are not shown warnings")
}

func TestPreviewShowsWarningsInPlace(t *testing.T) {
	f := newFixture(t, map[string]string{"docs/a.md": "Before\n\n[a](gone.md)\n\nAfter"})
	f.options.Preview = true
	assert.Regexp(t, `(?s)dead-link.*finding warning.*After`, f.build().page("a/"))
	assert.Contains(t, f.page("playground/"), "<textarea")
}

func TestFrontMatterThatCannotBeRead(t *testing.T) {
	for source, want := range map[string]string{
		"---\nweight: 1\ntitle: A: b\n---\n": "3: the front matter cannot be read: mapping values are not allowed in this context",
		"---\nweight: heavy\n---\n":          "2: the front matter cannot be read: cannot take str `heavy` for a number",
		"+++\n\ntitle = bare\n+++\n":         "3: the front matter cannot be read: ",
		"---\r\ntitle: A\r\n\r\nText":        "1: the front matter is not closed",
	} {
		f := newFixture(t, map[string]string{"docs/a.md": source, "docs/b.md": "---\n\nA rule: and text"}).build()
		findings := f.draft.Report.Findings()
		require.Len(t, findings, 1, source)
		assert.Equal(t, diag.Warning, findings[0].Severity)
		assert.Contains(t, fmt.Sprint(findings[0].Line, ": ", findings[0].Message), want)
	}
}

func TestPrivateFilesStayOut(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/a.md":        "![x](out.png) ![y](../.git/key.png) [a](schema.json) [b](copy.json) [c](.env) [d](old/page.html) [e](excluded.txt)",
		"docs/schema.json": "{}", "docs/.env": "", ".git/key.png": "",
		"docs/old/.docproof-site": "", "docs/old/page.html": "", "docs/excluded.txt": "",
	})
	outside := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(outside, nil, 0o666))
	for name, target := range map[string]string{"out.png": outside, "git.png": "../.git/key.png", "copy.json": "schema.json"} {
		require.NoError(t, os.Symlink(target, filepath.Join(f.options.Root, name)))
	}
	f.options.Project.Config.Exclude = []string{"docs/excluded.txt"}
	f.build()

	var copied []string
	for name, file := range f.site.Files {
		if file.Path != "" {
			copied = append(copied, name)
		}
	}
	assert.ElementsMatch(t, []string{"schema.json", "copy.json"}, copied)
	assert.Len(t, f.draft.Report.Findings(), 5)
}

func TestPagesPastALimit(t *testing.T) {
	f := newFixture(t, map[string]string{"docs/deep.md": strings.Repeat(">", 100_000) + "Text", "docs/dense.md": strings.Repeat("[a](", 50_000)}).build()
	assert.NotContains(t, f.page("deep/"), "<blockquote>")
	require.Len(t, f.draft.Report.Findings(), 1)
	assert.Equal(t, diag.Limit, f.draft.Report.Findings()[0].Rule)
}

func TestLayouts(t *testing.T) {
	withFooter := func(footer string) *fixture {
		f := newFixture(t, map[string]string{"docs/a.md": "", "theme/_partials/footer.html": footer})
		f.settings().Layouts, f.settings().Title = "theme", "Ours"
		return f
	}
	t.Setenv("HUGO_TITLE", "Theirs")
	assert.Contains(t, withFooter("Foot of {{ site.Title }}").build().page("a/"), "Foot of Ours")

	for template, refusal := range map[string]string{
		`{{ resources.GetRemote "http://site.invalid/" }}`:                   "security.http.urls",
		`{{ getenv "HUGO_TITLE" }}`:                                          "security.funcs.getenv",
		`{{ (resources.FromString "a.css" "" | css.PostCSS).RelPermalink }}`: "security.exec.allow",
		`{{ unclosed`: "footer.html",
	} {
		require.ErrorContains(t, withFooter(template).tryBuild(), refusal)
	}
	require.NoError(t, withFooter("").tryBuild(), "a failure does not outlive its build")
}

func TestDroppedPageIsAnError(t *testing.T) {
	f := newFixture(t, map[string]string{"docs/a.md": "", "theme/page.html": "{{/* nothing */}}"})
	f.settings().Layouts = "theme"
	require.ErrorContains(t, f.tryBuild(), "a.md did not come out")
}

func TestParseBaseURL(t *testing.T) {
	for text, want := range map[string]string{"": "/", "/docs": "/docs/", "https://example.com": "https://example.com/"} {
		base, err := ParseBaseURL(text)
		require.NoError(t, err)
		assert.Equal(t, want, base.String())
	}
	for _, text := range []string{"example.com/docs", "ftp://example.com", "https://example.com/?a", "//example.com"} {
		_, err := ParseBaseURL(text)
		assert.ErrorContains(t, err, "must look like", text)
	}
}

func TestBareHugo(t *testing.T) {
	f, work := newFixture(t, map[string]string{"docs/a.md": "*Text*"}), t.TempDir()
	require.NoError(t, BareHugo(f.options.Root, work))
	page, err := os.ReadFile(filepath.Join(work, "public", "a", "index.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), "<em>Text</em>")
}
