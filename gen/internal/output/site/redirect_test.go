package site

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormerAddressesLeadToThePage(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/new.md":  "---\nmovedFrom: [/old/name/, older, older/, ../../outside, /kept/, /sitemap.xml/a, /]\n---\nNew",
		"docs/kept.md": "Kept",
	}).build()
	for _, address := range []string{"old/name/", "older/", "outside/"} {
		assert.Contains(t, f.page(address), `<link rel="canonical" href="/new/">`)
	}
	assert.Contains(t, f.page("kept/"), "<h1")
	assert.Equal(t, []string{
		"/kept does not lead to docs/new.md, since that address is taken",
		"/sitemap.xml/a does not lead to docs/new.md, since that address is taken",
		"/ does not lead to docs/new.md, since that address is taken",
	}, f.draft.Notices)
}

func TestFormerAnchorsLeadToTheirSections(t *testing.T) {
	f := newFixture(t, map[string]string{
		"docs/a.md": "---\nmovedSections:\n  Away: b.md#there\n  renamed: '#here'\n  lost: b.md#gone\n  outside: https://example.com/\n---\n## Here",
		"docs/b.md": "## There",
	}).build()
	assert.Contains(t, f.page("a/"), `content="/b/#there" data-anchor="Away"`)
	assert.Contains(t, f.page("a/"), `content="/a/#here" data-anchor="renamed"`)
	assert.NotContains(t, f.page("a/"), "example.com")
	assert.Equal(t, []string{`5: broken link: b.md has no anchor "gone"`}, findingsOf(f))
}
