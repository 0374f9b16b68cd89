package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func onlyInclude(t *testing.T, source string) *Include {
	t.Helper()
	require.True(t, mayInclude([]byte(source)), source)
	includes := verbs.Parse([]byte(source)).Includes
	require.Len(t, includes, 1, source)
	return includes[0]
}

func TestIncludes(t *testing.T) {
	for source, want := range map[string]string{
		`{{< include "a/b.yaml" "yaml" >}}`:                                                 "site/static/a/b.yaml",
		`{{< readfile file="/a/b.yaml" code="true" >}}`:                                     "site/content/a/b.yaml",
		`{{% code_sample language="yaml" file="a/b.txt" %}}`:                                "site/content/examples/a/b.txt",
		"```yaml\n--8<-- \"a/b.yaml:2:5\"\n```":                                             "a/b.yaml",
		"```yaml\n--8<--\n; off.yaml\na/b.yaml\n--8<--\n```":                                "a/b.yaml",
		"```\n{% include './b.yaml' %}\n```":                                                "site/content/guide/b.yaml",
		"- item\n\n  ```yaml\n  {{#include ../b.yaml:x}}\n  ```":                            "site/content/b.yaml",
		"import B from '!!raw-loader!@site/b.yaml';\n\nText.\n\n<CodeBlock>{B}</CodeBlock>": "site/b.yaml",
		"<CodeBlock>\n  {require('!!raw-loader!./b.yaml').default}\n</CodeBlock>":           "site/content/guide/b.yaml",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			include := onlyInclude(t, strings.ReplaceAll("Some text.\n\n## Part\n\n"+source+"\n\nMore text.\n", "\n", lineEnd))
			assert.Contains(t, include.Candidates("site/content/guide/page.md"), want, source)
			assert.Equal(t, []string{"yaml", "Part"}, []string{include.Language, include.Section.Heading}, source)
		}
	}
}

func TestWhatOnlyShowsAnInclude(t *testing.T) {
	for _, source := range []string{
		"Write `{{#include a.yaml}}` there.", `\{{#include a.yaml}}`, `{{</* include "a.yaml" */>}}`, `<!-- {{< include "a.yaml" >}} -->`,
		"```markdown\n{% include 'a.yaml' %}\n```", "```yaml\n;--8<-- \"a.yaml\"\n```", "import A from '!!raw-loader!./a.yaml';",
	} {
		assert.Empty(t, verbs.Parse([]byte(source+"\n")).Includes, source)
	}
}

func TestCandidatesStayInside(t *testing.T) {
	for _, source := range []string{"{{#include ../../a.yaml}}", `{{< include "../../../../a.yaml" >}}`, `--8<-- "https://example.com/a.yaml"`} {
		assert.Empty(t, onlyInclude(t, source+"\n").Candidates("docs/page.md"), source)
	}
}

func TestSelect(t *testing.T) {
	const text = "a\n# ANCHOR: one\nb\n# ANCHOR: one-more\nc\n# ANCHOR_END: one\n# --8<-- [start:two]\nd\n# --8<-- [end:two]\ne\n"
	for source, want := range map[string]string{
		"{{#include f}}": text, "{{#include f:3}}": "b\n", "{{#include f::1}}": "a\n", "{{#include f:10:}}": "e\n", "{{#include f:20:30}}": "",
		"{{#include f:one}}": "b\nc\n", "{{#include f:none}}": "", `--8<-- "f:two"`: "d\n", `--8<-- "f:10"`: "e\n", `--8<-- "f:3:3"`: "b\n",
	} {
		assert.Equal(t, want, onlyInclude(t, source+"\n").Select(text), source)
	}
}

func TestHighlightIsAFence(t *testing.T) {
	page := verbs.Parse([]byte("Text.\n{{< highlight yaml \"linenos=table\" >}}\n# No heading\n\nkind: A\n{{< /highlight >}}\n\n{{< highlight yaml >}}\nkind: B\n"))
	require.Len(t, page.Fences, 2)
	assert.True(t, page.Fences[0].IsYAML())
	assert.Equal(t, "# No heading\n\nkind: A\n", page.Fences[0].Text.String)
	assert.Equal(t, []bool{false, true}, []bool{page.Fences[0].Unclosed, page.Fences[1].Unclosed})
}
