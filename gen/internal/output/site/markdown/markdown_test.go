package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// recorder resolves every link but "gone", and messages the offsets of the nodes that can be framed.
type recorder struct {
	frames    map[Target][]int
	links     []diag.Span
	sentences []Sentence
}

func (r *recorder) Link(destination string, at diag.Span) (string, bool) {
	r.links = append(r.links, at)
	return "/site/" + destination, destination != "gone"
}

func (r *recorder) Image(destination string, at diag.Span) (string, bool) {
	return r.Link(destination, at)
}

func (r *recorder) Frame(target Target, offset int) (string, string) {
	r.frames[target] = append(r.frames[target], offset)
	return "", ""
}

func (r *recorder) Tip(diag.Span) *Tip { return nil }

func (r *recorder) Sentences(diag.Span) []Sentence   { return r.sentences }
func (*recorder) Includes(diag.Span) []Include       { return nil }
func (*recorder) Partial(string, diag.Span) *Partial { return nil }
func (*recorder) Flag(diag.Span) diag.Severity       { return "" }
func (*recorder) Messages(int) string                { return "" }

var sharedHighlighter Highlighter

func render(source string) (string, *recorder) {
	host := &recorder{frames: map[Target][]int{}}
	rendered, _ := New(page.ParseTree([]byte(source))).Render(host, &sharedHighlighter)
	return rendered, host
}

var renderings = []struct{ name, source, want, unwanted string }{
	{"admonition", ":::tip\nUse *this*.\n:::\nAfter", "Tip</p>\n<p>Use <em>this</em>.</p>\n</div>\n<p>After", ":::"},
	{"admonition with a title", ":::caution[Mind `x`]\nText\n:::", `admonition-warning" role="note"><p class="admonition-title">Mind <code>x</code></p>`, ":::"},
	{"admonition never closed", ":::note\nText", "<p>Text</p>\n</div>", ":::"},
	{"MkDocs admonition", "!!! warning \"Mind `x`\"\n\n    Hot\n\nAfter", "Mind <code>x</code></p>\n<p>Hot</p>\n</div>\n<p>After", "!!!"},
	{"MkDocs details", "???+ tip\n    Text", ` open><summary class="admonition-title">Tip</summary>` + "\n<p>Text</p>\n</details>", "???"},
	{"MkDocs tabs", "=== \"A\"\n\n    One\n\n=== \"B\"\n\n    Two\n\nAfter", "One</p>\n</div>\n<div class=\"tab\"><p class=\"tab-label\">B</p>\n<p>Two</p>\n</div>\n</div>\n<p>After", "==="},
	{"Mermaid", "```mermaid\ngraph LR\n```", `diagram"><p class="code-title">Diagram (Mermaid source)`, "```"},
	{"GitHub alert", "> [!WARNING]\n> Hot", "Warning</p><p>Hot</p>", "[!"},
	{"fence right after summary", "<details>\n<summary>More</summary>\n```yaml\na: 1\n```\n</details>", `<span class="t">a</span>`, "```"},
	{"tabs", "import Tabs from '@theme/Tabs';\n\n<Tabs>\n  <TabItem value=\"a\" label=\"First\" default>\n\n    **bold**\n\n  </TabItem>\n</Tabs>", "data-default><p class=\"tab-label\">First</p>\n<p><strong>bold</strong>", "import"},
	{"tabs with listed values", "<Tabs defaultValue=\"b\" values={[{label: 'A', value: 'a'}, {value: 'b', label: 'Second'}]}>\n<TabItem value=\"b\">x</TabItem>\n</Tabs>", `data-default><p class="tab-label">Second<`, "values"},
	{"tag over several lines", "<Tabs\n  values={[\n    {label: 'First', value: 'a'},\n  ]}>\n<TabItem value=\"a\">x</TabItem>\n</Tabs>", `"tab-label">First<`, "values"},
	{"indented HTML", "<table>\n  <thead><tr>\n  </tr></thead>\n    <tr>\n      <td>a</td>\n    </tr>\n</table>", "<td>a</td>", "<pre"},
	{"address alone on a line", "<https://example.com/a>", `<a href="https://example.com/a">`, "&lt;"},
	{"exported component", "export const A = () => (\n<div>\nhidden\n</div>\n);\n\nText", "<p>Text</p>", "hidden"},
	{"prose that starts like a module", "import \"the file\" now\n\nexport default settings first.", "now</p>\n<p>export default settings", "\x00"},
	{"imported image", "import Map from './map.png';\n\n<img src={Map} alt=\"A map\" />", `<img src="/site/./map.png" alt="A map"`, "{"},
	{"MDX comment", "A {/* note */}b\n\n{/* more\n\nlines */}", "<p>A b</p>", "lines"},
	{"shortcode", "{{< ref \"x\" >}} and `{{% y %}}`", "&#123;&#123;&lt; ref", "{{"},
	{"fence options", "```yaml title=\"a.yaml\" {2}\na: 1\nb: 2\n```", `<mark><span class="t">b</span>`, "{2}"},
	{"flow YAML", "```yaml\n- {a: [b], c: 1} # d\n```", `[b], <span class="t">c</span>: <span class="n">1</span>} <span class="c"># d`, `"t">[`},
	{"block scalar", "```yaml\na: |\n  b: c\nd: e\n```", `<span class="t">d</span>: e`, `"t">b`},
	{"placeholder", "Run it on <cluster-name>.", "&lt;cluster-name&gt;", "<cluster"},
	{"script", "<script>alert(1)</script>\n\nText", "<p>Text</p>", "alert"},
	{"handler", `<div onclick="alert(1)" id="a">x</div>`, `<div id="a">x</div>`, "alert"},
	{"imitated mark", `<span class="status verified" style="color:green">Verified</span>`, "<span>Verified</span>", "status"},
	{"script link", "[x](javascript:alert(1)) <a href=' JavaScript:alert(1)'>y</a>", "<a>y</a>", "alert"},
	{"stray end tag", "</div></main>\n\nText", "<p>Text</p>", "</div>"},
	{"image on another host", "![Chart](https://example.com/a.png)", `href="https://example.com/a.png">Chart`, "<img"},
	{"frame", `<iframe src="https://example.com/v"></iframe>`, `<a href="https://example.com/v">`, "<iframe"},
	{"dead link", "[text](gone)", ">text</span>", "href"},
	{"link by reference", "[a]\n\n[a]: b.md", `<a href="/site/b.md">a</a>`, "[a]"},
	{"footnote", "A[^1]\n\n[^1]: B", `id="fn:1"`, "[^1]"},
}

func TestRender(t *testing.T) {
	for _, test := range renderings {
		t.Run(test.name, func(t *testing.T) {
			rendered, _ := render(test.source)
			assert.Contains(t, rendered, test.want)
			assert.NotContains(t, rendered, test.unwanted)
		})
	}
}

func TestAnchorsAreGitHubs(t *testing.T) {
	document := New(page.ParseTree([]byte("# Title\n## Use `kubectl`, now!\n## Again\n## Again\n## 调度 {#own}\n<a name=\"old\"></a>")))
	assert.Equal(t, "Title", document.Title.Text)
	for _, id := range []string{"title", "use-kubectl-now", "again", "again-1", "own", "old"} {
		assert.True(t, document.HasAnchor(id), id)
	}
	assert.False(t, document.HasAnchor("again-2"))
}

func TestNodesKeepTheirOffsets(t *testing.T) {
	source := "- A `span` [to](there.md)\r\n\r\n  ```yaml\r\n  a: 1\r\n  ```\r\n\r\n  <!-- c -->\r\n  | h |\r\n  |---|\r\n  | 1 |\r\n"
	_, host := render(source)
	for target, text := range map[Target]string{CodeSpan: "`span`", Fence: "```yaml", Table: "| h |"} {
		require.Len(t, host.frames[target], 1, text)
		start := strings.Index(source, text)
		assert.GreaterOrEqual(t, host.frames[target][0], start, text)
		assert.Less(t, host.frames[target][0], start+len(text), text)
	}
	require.Len(t, host.links, 1)
	assert.Equal(t, "there.md", source[host.links[0].Start:host.links[0].End])
}

func TestSentencesAreFramed(t *testing.T) {
	const source = "First. **East** gets 2,\nand `west` 1. Between. Last *one*"
	host := &recorder{frames: map[Target][]int{}}
	for _, text := range []string{"East** gets 2,\nand `west` 1.", "Last *one"} {
		start := strings.Index(source, text)
		host.sentences = append(host.sentences, Sentence{diag.Span{Start: start, End: start + len(text)}, "[", "]"})
	}
	rendered, _ := New(page.ParseTree([]byte(source))).Render(host, &sharedHighlighter)
	assert.Equal(t, "<p>First. [<strong>East</strong> gets 2,\nand <code>west</code> 1.] Between. [Last <em>one</em>]</p>\n", rendered)
}

// FuzzRender holds any page to markup that runs nothing, and that cannot close the theme's elements.
func FuzzRender(f *testing.F) {
	for _, test := range renderings {
		f.Add(test.source)
	}
	allowed := slices.Concat(pairedTags, voidTags, []string{"img", "input"})
	f.Fuzz(func(t *testing.T, source string) {
		rendered, _ := render(source)
		require.NotContains(t, rendered, "{{")
		require.Equal(t, strings.Count(rendered, "<div"), strings.Count(rendered, "</div>"), rendered)
		for token := range htmlTokens(rendered) {
			if !strings.HasSuffix(token.Type.String(), "Tag") {
				continue
			}
			require.Contains(t, allowed, token.Data)
			for _, attribute := range token.Attr {
				require.NotRegexp(t, `^(on|style|(href|src)=\s*(?i:javascript))`, fmt.Sprint(attribute.Key, "=", attribute.Val))
			}
		}
	})
}

func TestInlineMarkupIsBounded(t *testing.T) {
	for _, unit := range []string{"[a](", "[a]: b\n"} {
		overrun := page.ParseTree([]byte(strings.Repeat(unit, 1<<16))).Overrun
		assert.NotNil(t, overrun, unit)
	}

	table := "| a |\n|---|\n" + strings.Repeat("| `a` *b* [c](d) |\n", 10_000)
	overrun := page.ParseTree([]byte(table)).Overrun
	assert.Nil(t, overrun, "a long table is many short texts")
}

func TestCommentsInTheFormOfLinkDefinitionsAreHidden(t *testing.T) {
	source := "[//]: # (Generated,)\n[//]: # (by [a tool](https://example.com.)\n[//]: # (Do not edit.)\n\n# Title\n\nText"
	document := New(page.ParseTree([]byte(source)))
	body, _ := document.Render(&recorder{}, &sharedHighlighter)
	assert.Equal(t, "Title", document.Title.Text)
	assert.Equal(t, "<p>Text</p>\n", body)
}
