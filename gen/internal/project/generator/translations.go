package generator

import "regexp"

// translatedInto matches the tags that docs are commonly translated into. Any two letters would match folders like ci.
const translatedInto = `(?i:zh|ja|ko|de|fr|es|pt|ru|it|pl|uk|vi|id|hi|bn|tr|fa|ar|nl|cs|sv|th|he)(?:[-_][A-Za-z]{2,4})?`

const docusaurusI18n = `(^|/)i18n/[^/]+/docusaurus-plugin-content-`

// translationLayouts turn the path of a translation into that of its source page.
var translationLayouts = []struct {
	translation *regexp.Regexp
	source      string
}{
	{regexp.MustCompile(docusaurusI18n + `docs/current/`), "${1}docs/"},
	{regexp.MustCompile(docusaurusI18n + `docs/version-`), "${1}versioned_docs/version-"},
	{regexp.MustCompile(docusaurusI18n + `docs-([^/]+)/current/`), "${1}${2}/"},
	{regexp.MustCompile(docusaurusI18n + `docs-([^/]+)/version-`), "${1}${2}_versioned_docs/version-"},
	{regexp.MustCompile(docusaurusI18n + `blog/`), "${1}blog/"},
	{regexp.MustCompile(docusaurusI18n + `pages/`), "${1}src/pages/"},
	{regexp.MustCompile(`(^|/)` + translatedInto + `/`), "${1}en/"},
	{regexp.MustCompile(`\.` + translatedInto + `(\.mdx?)$`), ".en${1}"},
	{regexp.MustCompile(`\.` + translatedInto + `(\.mdx?)$`), "${1}"},
}

// SourcesOf returns the paths at which the page may be that another is a translation of, the likeliest first. All
// paths have slashes.
func SourcesOf(name string) []string {
	var sources []string
	for _, layout := range translationLayouts {
		at := layout.translation.FindStringSubmatchIndex(name)
		if at != nil {
			sources = append(sources, string(layout.translation.ExpandString([]byte(name[:at[0]]), layout.source, name, at))+name[at[1]:])
		}
	}
	return sources
}
