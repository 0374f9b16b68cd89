package generator

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// site/docusaurus/test puts such pages to Docusaurus 3 itself.
func TestWhichGeneratorsAPageBreaks(t *testing.T) {
	const unknown, v2, v3, hugo = Unknown, Docusaurus2, Docusaurus3, Hugo
	type broken = map[Generator]string
	asText := func(others broken) broken {
		others[v2], others[hugo] = "as text", "as text"
		return others
	}
	title := broken{unknown: "above the title", v2: "above the title", v3: "above the title"}
	description := broken{v2: "description", v3: "description"}

	for text, want := range map[string]broken{
		"Text.\n\n<!-- docproof given\n{a: b--c}\n-->\n":     nil,
		"Text.\n\n{/* docproof given {a: '*\\x2f2'} */}\n":   asText(broken{}),
		"Text.\n\n{/* docproof given {a: '*/2'} */}\n":       asText(broken{unknown: "ends an MDX comment", v3: "ends an MDX comment"}),
		"Text.\n\n<!-- docproof given {a: '*/2'} -->\n":      {unknown: "Docusaurus 2 build", v2: "Docusaurus 2 build"},
		"> Text <!-- docproof given\n>   {a: b} --> on.\n":   {unknown: "brace", v3: "brace"},
		"Text <!-- docproof given {\na: {b: c}\n} --> on.\n": nil,
		"Text <!-- docproof given {a: b--c} --> on.\n":       {unknown: "holds --", v2: "holds --"},

		"<!-- docproof given -->\n<!-- docproof given -->\n\n# Title\n":                title,
		"---\nid: a\n---\nimport A from 'a'\n\n<!-- docproof given -->\n\nTitle\n==\n": title,
		"---\ntitle: a\n---\n<!-- docproof given -->\n\n# Title\n":                     nil,
		"<!-- docproof given -->\n\n## Section\n":                                      nil,
		"Text.\n\n<!-- docproof given -->\n\n# Title\n":                                nil,

		"# Title\n\n<!-- docproof given\na: b\n-->\n\nText.\n":                  description,
		"# Title\n\n```\ncode\n```\n\n<!-- docproof given {a: '> 0'} -->\n":     description,
		"# Title\n\n<!-- docproof given {a: b} -->\n\nText.\n":                  nil,
		"---\ndescription: a\n---\n# Title\n\n<!-- docproof given\na: b\n-->\n": nil,
	} {
		for _, saved := range []string{text, diag.BOM + strings.ReplaceAll(text, "\n", "\r\n")} {
			parsed := page.Verbs{{Name: "given"}}.Parse([]byte(saved))
			assert.NotEmpty(t, parsed.Directives, saved)
			for _, generator := range []Generator{unknown, v2, v3, hugo} {
				found := Hazards(parsed, func() Generator { return generator })
				if want[generator] == "" {
					assert.Empty(t, found, "%q with %q", saved, generator)
				} else if assert.Len(t, found, 1, "%q with %q", saved, generator) {
					assert.Contains(t, found[0].Message, want[generator])
				}
			}
		}
	}
}
