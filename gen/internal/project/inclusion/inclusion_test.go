package inclusion_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
)

// expand follows the one include of a page, in a project with some files.
func expand(t *testing.T, files map[string]string, pagePath, source string) *inclusion.Shown {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	opened, err := (&project.Project{Root: root, WorkDir: root}).Open()
	require.NoError(t, err)
	defer opened.Close()
	includes := page.Verbs{}.Parse([]byte(source + "\n")).Includes
	require.Len(t, includes, 1, source)
	shown, err := inclusion.NewPage(opened, filepath.Join(root, pagePath)).Expand(includes[0].Reference)
	require.NoError(t, err)
	return shown
}

// outcome is an include's text with a bar for each line end, or why it has none.
func outcome(shown *inclusion.Shown) string {
	if shown.Text == nil {
		return strings.TrimPrefix(shown.Gaps[0].Reason.Text, "the included file "+shown.Gaps[0].Path+" ")
	}
	return strings.ReplaceAll(strings.TrimSuffix(shown.Text.String, "\n"), "\n", "|")
}

func TestSelections(t *testing.T) {
	const none = "has none of the selected lines"
	files := map[string]string{
		"n":        "1\n2\n3\n4\n5\n",
		"unended":  "1\n2\n3",
		"anchors":  "a\n# ANCHOR: one\nb\n# ANCHOR: one-more\nc\n# ANCHOR_END: one\nd\n",
		"sections": "a\n# --8<-- [start:one]\nb\n# -8<- [ START : two ]\nc\n# --8<-- [end:one]\nd\n",
		"marked":   "a\n# from\n  b\n# to\nc\n# from\n  d\n# to\n",
		"outer":    "a:\n  --8<-- \"n:1:2\"\n--8<-- \"outer\"\n",
		"sub/book": "a {{#include inner}} b\n", "sub/inner": "c\n", "inner": "not beside it\n",
	}
	for source, want := range map[string]string{
		`--8<-- "n:4"`: "4|5", `--8<-- "n::2"`: "1|2", `--8<-- "n:0:1"`: "1", `--8<-- "n:4:5,1:2"`: "4|5|1|2", `--8<-- "n:1:1,4"`: "1|4|5",
		`--8<-- "n:-3"`: "4|5", `--8<-- "unended:-2"`: "2|3", `--8<-- "n:2:-3"`: "2|3|4", `--8<-- "n:-99"`: "1|2|3|4|5", `--8<-- "n:9"`: none,
		`--8<-- "sections"`: "a|b|c|d", `--8<-- "sections:one"`: "b|c", `--8<-- "sections:two"`: "c|d", `--8<-- "sections:three"`: none,
		`--8<-- "outer"`:   "a:|  1|  2|",
		"{{#include n:3}}": "3", "{{#include n::2}}": "1|2", "{{#include n:4:}}": "4|5", "{{#include n:2:3}}": "2|3", "{{#include n:-2}}": none,
		"{{#include anchors:one}}": "b|c", "{{#include anchors:on}}": none, "{{#include sub/book}}": "a c b",
		`{% include "marked" start="# from\n" end="# to" dedent=true %}`: "b|d",
		`{% include "marked" end="# from" %}`:                            "a", `{% include "marked" start="absent" %}`: none,
	} {
		for _, save := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return diag.BOM + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			saved := map[string]string{}
			for name, text := range files {
				saved[name] = save(text)
			}
			assert.Equal(t, want, outcome(expand(t, saved, "page.md", source)), source)
		}
	}
}

func TestWhereFilesAreLookedFor(t *testing.T) {
	const (
		snippet  = `--8<-- "f"`
		snippets = "markdown_extensions:\n  - toc\n  - pymdownx.snippets:\n      "
		mkDocs   = "site/mkdocs.yml"
	)
	imported := func(name string) string { return "{require('!!raw-loader!" + name + "').default}" }
	for _, c := range []struct{ config, text, source, want string }{
		{mkDocs, "", snippet, "site"},
		{mkDocs, "", `--8<-- "../f"`, "is not in the project"},
		{mkDocs, "", `--8<-- "guide/f"`, "is not in the project, where it would be site/guide/f"},
		{mkDocs, snippets + "restrict_base_path: false", `--8<-- "../f"`, "."},
		{mkDocs, snippets + "base_path: docs", snippet, "site/docs"},
		{mkDocs, snippets + "base_path: [absent, .., docs]", snippet, "."},
		{mkDocs, snippets + "base_path: [static/f]", snippet, "site/static"},
		{mkDocs, snippets + "base_path: !relative", snippet, "site/docs/guide"},
		{mkDocs, snippets + "base_path: !relative $docs_dir", snippet, "site/docs"},
		{mkDocs, snippets + "base_path: [!relative $config_dir/static]", snippet, "site/static"},
		{mkDocs, snippets + "base_path: !ENV [BASE, docs]", snippet, "depends on the base_path of MkDocs, which is not understood"},
		{mkDocs, "INHERIT: base.yml\nx: !!python/name:a.b", snippet, "site/static"},
		{mkDocs, "INHERIT: base.yml\nmarkdown_extensions: [pymdownx.snippets]", snippet, "site"},
		{mkDocs, "a: [", snippet, "depends on mkdocs.yml, which is not understood"},
		{mkDocs, "plugins: [include-markdown, macros]", `{% include "./f" %}`, "site/docs/guide"},
		{mkDocs, "plugins: [include-markdown]", `{% include "f" %}`, "site/docs"},
		{mkDocs, "plugins: [macros, include-markdown]", `{% include "./f" %}`, "site/docs"},
		{mkDocs, "plugins: [{macros: {include_dir: static}}]", `{% include "f" %}`, "site/static"},
		{"site/book.toml", "", "{{#include f}}", "site/docs/guide"},
		{"site/book.toml", "", "{{#include ../../../../f}}", "is not in the project"},
		{"site/docusaurus.config.ts", "", imported("@site/f"), "site"},
		{"site/docusaurus.config.ts", "", imported("../f"), "site/docs"},
		{"site/docusaurus.config.ts", "", imported("/f"), "site/static"},
		{"site/docusaurus.config.ts", "", imported("./static/f"), "is not in the project, where it would be site/docs/guide/static/f"},
		{"site/docusaurus.config.ts", "", imported("f"), "is not in the project"},
		{"site/hugo.toml", "", `{{< readfile "f" >}}`, "site/docs/guide"},
		{"site/config/_default/hugo.toml", "", `{{< readfile file="/f" >}}`, "site"},
		{"site/hugo.toml", "", `{{< include "f" >}}`, "may be site/docs/guide/f or site/docs/f"},
		{"site/static/only", "one", `{{< include "only" >}}`, "one"},
		{"none", "", snippet, "may be site/docs/guide/f or site/docs/f"},
		{"none", "", `--8<-- "guide/f"`, "site/docs/guide"},
		{"none", "", `--8<-- "https://example.com/f"`, "is not in the project"},
	} {
		files := map[string]string{c.config: c.text, "site/base.yml": "markdown_extensions: {pymdownx.snippets: {base_path: static}}"}
		for _, folder := range []string{".", "site", "site/static", "site/docs", "site/docs/guide"} {
			files[folder+"/f"] = folder
		}
		assert.Equal(t, c.want, outcome(expand(t, files, "site/docs/guide/page.md", c.source)), "%s with %s", c.source, c.text)
	}
}

func TestACodeSampleIsAmongItsLanguagesExamples(t *testing.T) {
	files := map[string]string{"content/en/examples/f": "example", "content/en/docs/f": "nearer"}
	assert.Equal(t, "example", outcome(expand(t, files, "content/en/docs/page.md", `{{% code_sample file="f" %}}`)))
}

func TestACycleEnds(t *testing.T) {
	shown := expand(t, map[string]string{"a": "a\n{{#include b}}\n", "b": "b\n{{#include a}}\n"}, "page.md", "{{#include a}}")
	assert.Equal(t, "a|b|{{#include a}}", outcome(shown))
	require.Len(t, shown.Gaps, 1)
	assert.Equal(t, "the included file a includes itself", shown.Gaps[0].Reason.Text)
}
