package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIncludes(t *testing.T) {
	const imports = "import B from '!!raw-loader!@site/b.yaml';\n\n"
	for source, want := range map[string]string{
		`{{< include "a/b.yaml" "yaml" >}}`:                                     "a/b.yaml",
		`{{< readfile file="/a/b.yaml" code="true" >}}`:                         "/a/b.yaml",
		`{{% code_sample language="yaml" file="a/b.txt" %}}`:                    "a/b.txt",
		"```yaml\n--8<-- \"a/b.yaml:2:5\"\n```":                                 "a/b.yaml",
		"```yaml\n--8<--\n; off.yaml\na/b.yaml\n--8<--\n```":                    "a/b.yaml",
		"--8<--\n\na/b.yaml\n\n--8<--":                                          "a/b.yaml",
		"    --8<-- 'a/b.yaml'":                                                 "a/b.yaml",
		"```\n{% include './b.yaml' %}\n```":                                    "./b.yaml",
		"{%\n  include \"b.yaml\"\n  start=\"# a\"\n%}":                         "b.yaml",
		"- item\n\n  ```yaml\n  {{#include ../b.yaml:x}}\n  ```":                "../b.yaml",
		imports + "Text.\n\n<CodeBlock>{ B }</CodeBlock>":                       "@site/b.yaml",
		"<CodeBlock>{B}</CodeBlock>\n\n" + imports:                              "@site/b.yaml",
		"```mdx-code-block\n" + imports + "<CodeBlock>{B}</CodeBlock>\n```":     "@site/b.yaml",
		"<CodeBlock>\n  {require('raw-loader!./b.yaml').default}\n</CodeBlock>": "./b.yaml",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			var found []string
			text := strings.ReplaceAll("Some text.\n\n## Part\n\n"+source+"\n\nMore text.\n", "\n", lineEnd)
			for _, include := range verbs.Parse([]byte(text)).Includes {
				if !include.IsFrame {
					found = append(found, include.Path, include.Language, include.Section.Heading, include.Unknown)
				}
			}
			assert.Equal(t, []string{want, "yaml", "Part", ""}, found, source)
		}
	}
}

func TestWhatOnlyShowsAnInclude(t *testing.T) {
	for _, source := range []string{
		"Write `{{#include a.yaml}}` there.", `\{{#include a.yaml}}`, `{{</* include "a.yaml" */>}}`, `<!-- {{< include "a.yaml" >}} -->`,
		"```markdown\n{% include 'a.yaml' %}\n```", "```yaml\n;--8<-- \"a.yaml\"\n```", "--8<-- cut here",
		"```js\nimport A from '!!raw-loader!./a.yaml';\nrequire('!!raw-loader!./a.yaml');\n```",
	} {
		assert.Empty(t, verbs.Parse([]byte(source+"\n")).Includes, source)
	}
}

func TestHighlightIsAFence(t *testing.T) {
	page := verbs.Parse([]byte("Text.\n{{< highlight yaml \"linenos=table\" >}}\n# No heading\n\nkind: A\n{{< /highlight >}}\n\n{{< highlight yaml >}}\nkind: B\n"))
	require.Len(t, page.Fences, 2)
	assert.True(t, page.Fences[0].IsYAML())
	assert.Equal(t, "# No heading\n\nkind: A\n", page.Fences[0].Text.String)
	assert.Equal(t, []bool{false, true}, []bool{page.Fences[0].Unclosed, page.Fences[1].Unclosed})
}
