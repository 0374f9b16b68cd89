package project

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// language matches the tags that docs are commonly translated into. Any two letters would match folders like ci.
const language = `(?i:zh|ja|ko|de|fr|es|pt|ru|it|pl|uk|vi|id|hi|bn|tr|fa|ar|nl|cs|sv|th|he)(?:[-_][A-Za-z]{2,4})?`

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
	{regexp.MustCompile(`(^|/)` + language + `/`), "${1}en/"},
	{regexp.MustCompile(`\.` + language + `(\.mdx?)$`), ".en${1}"},
	{regexp.MustCompile(`\.` + language + `(\.mdx?)$`), "${1}"},
}

// SourcePages returns the absolute paths at which the page may be that another is a translation of, the likeliest first.
func (p *Project) SourcePages(absolute string) (candidates []string) {
	name := p.Relative(absolute)
	editions := p.Config.Site.Editions
	for _, edition := range editions {
		rest, inside := strings.CutPrefix(name, path.Clean(edition.Content)+"/")
		for _, original := range editions {
			if inside && edition.Language != "" && edition.Language != editions[0].Language && original.Version == edition.Version && original.Language == editions[0].Language {
				candidates = append(candidates, filepath.Join(p.Root, original.Content, rest))
			}
		}
	}
	for _, layout := range translationLayouts {
		if at := layout.translation.FindStringSubmatchIndex(name); at != nil {
			source := string(layout.translation.ExpandString([]byte(name[:at[0]]), layout.source, name, at)) + name[at[1]:]
			candidates = append(candidates, filepath.Join(p.Root, source))
		}
	}
	return candidates
}
