package generator

import (
	"path"
	"regexp"
	"strings"
)

// translatedInto matches the tags that docs are commonly translated into. Any two letters would match folders like ci.
var translatedInto = regexp.MustCompile(`^(?i:zh|ja|ko|de|fr|es|pt|ru|it|pl|uk|vi|id|hi|bn|tr|fa|ar|nl|cs|sv|th|he)(?:[-_][A-Za-z]{2,4})?$`)

func isLanguageTag(word string) bool {
	return len(word) <= len("zh-Hans") && translatedInto.MatchString(word)
}

// SourcesOf returns the paths at which the page may be that another is a translation of, the likeliest first. All
// paths have slashes.
func SourcesOf(name string) (sources []string) {
	source, isDocusaurus := docusaurusSourceOf(name)
	if isDocusaurus {
		sources = append(sources, source)
	}
	segments := strings.Split(name, "/")
	for i, folder := range segments[:len(segments)-1] {
		if isLanguageTag(folder) {
			segments[i] = "en"
			sources = append(sources, strings.Join(segments, "/"))
			break
		}
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	tag := path.Ext(stem)
	if (extension == ".md" || extension == ".mdx") && isLanguageTag(strings.TrimPrefix(tag, ".")) {
		stem = strings.TrimSuffix(stem, tag)
		sources = append(sources, stem+".en"+extension, stem+extension)
	}
	return sources
}

// docusaurusSourceOf reads a path of the form i18n/LANGUAGE/docusaurus-plugin-content-PLUGIN/REST.
func docusaurusSourceOf(name string) (source string, found bool) {
	before, after, _ := strings.Cut(name, "/docusaurus-plugin-content-")
	site, isTranslation := strings.CutSuffix("/"+path.Dir(before), "/i18n")
	if !isTranslation {
		return "", false
	}
	plugin, rest, _ := strings.Cut(after, "/")
	instance, isInstance := strings.CutPrefix(plugin, "docs-")
	current, isCurrent := strings.CutPrefix(rest, "current/")
	isVersion := strings.HasPrefix(rest, "version-")
	switch {
	case plugin == "docs" && isCurrent:
		source = "docs/" + current
	case plugin == "docs" && isVersion:
		source = "versioned_docs/" + rest
	case isInstance && isCurrent:
		source = instance + "/" + current
	case isInstance && isVersion:
		source = instance + "_versioned_docs/" + rest
	case plugin == "blog":
		source = "blog/" + rest
	case plugin == "pages":
		source = "src/pages/" + rest
	default:
		return "", false
	}
	return (site + "/" + source)[1:], true
}
