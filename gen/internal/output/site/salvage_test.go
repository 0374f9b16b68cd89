package site

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
)

func TestBrokenFrontMatterKeepsTheAddress(t *testing.T) {
	for _, c := range []struct {
		source, title string
		line          int
	}{
		{"---\nslug: /s\ntitle: A: b\n---\n", "A: b", 3},
		{"---\nslug: /s\ntitle: [Draft] A\n---\n", "[Draft] A", 3},
		{"---\ntitle: A\ntags: [a, b\nslug: /s\n---\n", "A", 3},
		{"---\nid: a\ntitle: \"A\nslug: /s\n---\n", "A", 3},
		{"---\ntitle: A\n  slug: /s\n---\n", "A", 3},
		{"---\ntitle: A\n\tslug: /s\n---\n", "A", 3},
		{"---\ntitle: A\nslug:/s\n---\n", "A", 3},
		{"---\ntitle: A\nslug: '/s\n---\n", "A", 3},
		{"---\ntitle: A\nslug: /s\ntitle: B\n---\n", "A", 4},
		{"---\ntitle: A\nslug: /s\nweight: heavy\n---\n", "A", 4},
		{"---\ntitle: >\n  A\n  b\nslug: /s\nauthors:\n  - name: C\n    url: /other\n  - {name: D\n---\n", "A b", 9},
		{"---\ntitle: A\nslug: /s\n\nText", "A", 1},
		{"+++\ntitle = A\nslug = '/s'\n[menu]\nurl = '/other'\n+++\n", "A", 2},
	} {
		for _, source := range []string{c.source, diag.BOM + strings.ReplaceAll(c.source, "\n", "\r\n")} {
			got := parseSource([]byte(source))
			assert.Equal(t, "/s", got.ownMatter.Slug, source)
			assert.Equal(t, c.title, got.ownMatter.Title, source)
			require.Len(t, got.unreadable, 1, source)
			assert.Equal(t, c.line, diag.NewLines([]byte(source)).Number(got.unreadable[0].Span.Start), source)
		}
	}
}
