package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

var verbs = Verbs{
	{Name: "placement", Attaches: true}, {Name: "value", Attaches: true}, {Name: "nodes", Attaches: true}, {Name: "rejected", Attaches: true},
	{Name: "skip", Attaches: true, Shares: true}, {Name: "given", Shares: true},
}

func textAt(p *Page, span diag.Span) string { return string(p.Source[span.Start:span.End]) }

func TestAFenceKeepsItsPlaceInAnyContainer(t *testing.T) {
	for name, source := range map[string]string{
		"first line after a BOM": diag.BOM + "```yaml id=a\nkey: value\n```",
		"list in a quote":        "> 1. ```yaml id=a\r\n>    key: value\r\n>    ```\r\n",
		"indented with a tab":    "- item\n\n\t```yaml id=a\n\tkey: value\n\t```\n",
		"after a summary":        "<details>\n<summary>x</summary>\n~~~ YAML id=\"a\"\nkey: value\n~~~\n</details>\n",
		"MkDocs admonition":      "!!! note\n\n    ```{.yaml title=\"id=b\" id=a}\n    key: value\n    ```\n",
		"old Mac line ends":      "text\r\r```yaml id=a\rkey: value\r```\r",
	} {
		t.Run(name, func(t *testing.T) {
			p := verbs.Parse([]byte(source))
			require.Empty(t, p.Diagnostics)
			require.Len(t, p.Fences, 1)
			fence := p.Fences[0]
			assert.True(t, fence.IsYAML())
			assert.Equal(t, "a", fence.ID)
			assert.Equal(t, "key: value\n", fence.Text.String)
			assert.Equal(t, "value", textAt(p, fence.Text.Span(diag.Span{Start: 5, End: 10})))
		})
	}
}

func TestADirectiveIsTiedToWhatItStandsBy(t *testing.T) {
	p := verbs.Parse([]byte("# One\n\nIt is *`a`*<!-- docproof value {field: x} -->.\n\n" +
		"<!-- docproof placement\nreplicas: 2\n-->\n<!-- a remark -->\n| a | **b** |\n|-|-|\n| `x\\|y` | &lt; |\n\n" +
		"Two\n---\n{/* docproof rejected */}\n\n```yaml\n```\n\n<!-- docproof nodes -->\n\nProse.\n\n| a |\n|-|\n"))
	require.Empty(t, p.Diagnostics)
	require.Len(t, p.Directives, 4)
	inline, table, block, stranded := p.Directives[0], p.Directives[1], p.Directives[2], p.Directives[3]

	assert.Equal(t, "`a`", textAt(p, inline.Code.Span))
	assert.False(t, inline.Alone)
	assert.Equal(t, "\nreplicas: 2\n", table.Arguments)
	assert.Equal(t, "b", table.Table.Header.Cells[1].Text)
	assert.Equal(t, []string{"x|y", "<"}, []string{table.Table.Rows[0].Cells[0].Text, table.Table.Rows[0].Cells[1].Text})
	assert.Same(t, p.Fences[0], block.Fence)
	assert.Equal(t, []string{"One", "Two"}, []string{table.Section.Heading, block.Section.Heading})
	assert.Nil(t, stranded.Table)
}

func TestANoBreakSpaceMayStandBetweenAValueAndItsDirective(t *testing.T) {
	p := verbs.Parse([]byte("It is `a`\u00a0<!-- docproof placement -->.\n"))
	require.Len(t, p.Directives, 1)
	require.NotNil(t, p.Directives[0].Code)
	assert.Equal(t, "a", p.Directives[0].Code.Text)
}

func TestADirectiveInAFootnoteIsRead(t *testing.T) {
	p := verbs.Parse([]byte("# One\n\n[^a]: First.\n\n# Two\n\n[^b]: Second.\n\n    <!-- docproof placement -->\n\n    | a |\n    |---|\n    | 1 |\n"))
	require.Len(t, p.Directives, 1)
	assert.Equal(t, "Two", p.Directives[0].Section.Heading)
	assert.Equal(t, "| 1 |", textAt(p, p.Directives[0].Table.Rows[0].Span))
}

func TestCommentsThatAreNotOursAreLeftAlone(t *testing.T) {
	for _, source := range []string{
		"<!-- docroot is /srv -->", "<!-- TODO: run docproof here -->", "`<!-- docproof x -->`",
		"```\n<!-- docproof x -->\n```", "    <!-- docproof x -->", "<!--\n```yaml\napiVersion: v1\n```\n-->",
	} {
		p := verbs.Parse([]byte(source))
		assert.Empty(t, p.Diagnostics, source)
		assert.Empty(t, p.Directives, source)
	}
}

func FuzzDirectives(f *testing.F) {
	for _, seed := range []string{
		"`a`<!-- docproof value {field: b} -->", "> - {/* docproof placement */}\n>\n>   a | b\n>   -|-\n>   1 | 2",
		"<!-- docproof manifest -->\r\n```yaml at=spec\r\n\ta: b\r\n```", "---\ndocproof: {}\n---\n<!-- docprof", "<Tabs>\n\n    ~~~yml\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		p := verbs.Parse([]byte(source))
		lines := diag.NewLines(p.Source)
		for _, note := range p.Diagnostics {
			require.Positive(t, lines.Place("", diag.Error, note).Column)
		}
		for _, directive := range p.Directives {
			require.Contains(t, textAt(p, directive.Span), toolName)
			if directive.Alone {
				p.InsertAfter(directive, "x")
			}
		}
	})
}

// FuzzPositions checks that every character of a fence's text maps to that character in the file.
func FuzzPositions(f *testing.F) {
	for _, seed := range []string{"```\na: é\n```", "> - ```\r\n>   \ta\r\n", "-\t```\n\t\tb\n \tc", diag.BOM + "~~~\rx"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		p := verbs.Parse([]byte(source))
		for _, fence := range p.Fences {
			for i := range len(fence.Text.String) {
				if c := fence.Text.String[i]; c != ' ' && c != '\n' {
					require.Equal(t, c, source[fence.Text.Offset(i)])
					require.True(t, fence.Span.Contains(fence.Text.Offset(i)))
				}
			}
		}
	})
}

// FuzzTables checks that any text, once written as a cell, is read back as that text and as one cell.
func FuzzTables(f *testing.F) {
	for _, seed := range []string{"a|b", "`x`", "**a** <b> &amp; {c}", `\|`, "-->", "[a](b)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.Join(strings.Fields(text), " ")
		if _, bad := NotUTF8([]byte(text)); bad || text == "" || len(text) > maxFormattedCell/4 {
			t.Skip()
		}
		p := verbs.Parse([]byte("<!-- docproof placement -->\n\n| a | b |\n|-|-|\n| " + CellOfText(text) + " | " + CellOfCode(text) + " |\n"))
		require.Len(t, p.Directives, 1)
		cells := p.Directives[0].Table.Rows[0].Cells
		require.Len(t, cells, 2)
		assert.Equal(t, text, cells[0].Text)
		assert.Equal(t, text, cells[1].Text)
	})
}
