package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

func docusaurus(site folder) (Layout, bool) {
	advisory := site.withPages("{,*_}versioned_docs", "i18n")
	return Layout{
		Generator: "Docusaurus",
		Content:   append(site.withPages("docs", "blog", "src/pages"), advisory...),
		Advisory:  advisory,
		Static:    site.static(),
	}, len(site.glob("docusaurus.config.{js,ts,mjs,cjs}"))+len(site.withPages("versioned_docs")) > 0
}

const hugoConfig = "{,config/_default/}{hugo,config,languages}.{toml,yaml,yml,json}"

var defaultLanguage = regexp.MustCompile(`(?im)^\W*defaultContentLanguage\W+([\w-]+)`)

func hugo(site folder) (Layout, bool) {
	content := site.withPages("content")
	if len(content) == 0 || len(site.glob(hugoConfig)) == 0 {
		return Layout{}, false
	}
	original, settings := "en", ""
	for _, name := range site.glob(hugoConfig) {
		settings += strings.ToLower(site.read(name)) + "\n"
	}
	if match := defaultLanguage.FindStringSubmatch(settings); match != nil {
		original = match[1]
	}
	// Many short words are language tags too, so the site's configuration must name it as a key.
	isTranslation := func(name string) bool {
		name = strings.ToLower(name)
		_, err := language.Parse(name)
		return err == nil && name != original && regexp.MustCompile(`(?m)(^|[\s.\["])`+regexp.QuoteMeta(name)+`"?[\]:.]`).MatchString(settings)
	}

	layout := Layout{Generator: "Hugo", Content: content, Static: site.static()}
	for _, dir := range site.withPages("content/*") {
		if isTranslation(path.Base(dir)) {
			layout.Advisory = append(layout.Advisory, dir)
		}
	}
	suffixes := map[string]bool{}
	for _, page := range site.glob("content/**/*.*.md") {
		suffix := path.Ext(strings.TrimSuffix(page, ".md"))
		if !suffixes[suffix] && isTranslation(suffix[1:]) {
			layout.Advisory = append(layout.Advisory, content[0]+"/**/*"+suffix+".md")
		}
		suffixes[suffix] = true
	}
	return layout, true
}

var docsDir = regexp.MustCompile(`(?m)^docs_dir:\s*["']?([^"'\s#]+)`)

func mkDocs(site folder) (Layout, bool) {
	content := site.configuredPages("mkdocs.{yml,yaml}", docsDir, "docs")
	return Layout{Generator: "MkDocs", Content: content}, len(content) > 0
}

var bookSource = regexp.MustCompile(`(?m)^src\s*=\s*["']([^"']+)`)

func mdBook(site folder) (Layout, bool) {
	content := site.configuredPages("book.toml", bookSource, "src")
	return Layout{Generator: "mdBook", Content: content}, len(content) > 0
}

// configuredPages returns the folder of pages that a setting in a site's configuration file names.
func (f folder) configuredPages(file string, setting *regexp.Regexp, byDefault string) []string {
	for _, name := range f.glob(file) {
		dir := path.Join(f.dir, byDefault)
		if match := setting.FindStringSubmatch(f.read(name)); match != nil {
			dir = path.Join(f.dir, match[1])
		}
		if dir == "." || slices.Contains(f.pageFolders, dir) {
			return []string{dir}
		}
	}
	return nil
}
