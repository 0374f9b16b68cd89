package scaffold

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/language"
)

// folder is a directory of a tree. Its methods return paths from the root of the tree.
type folder struct {
	tree fs.FS
	dir  string
}

// glob takes what it cannot read as absent: the result is only a suggestion.
func (f folder) glob(pattern string) []string {
	matches, _ := doublestar.Glob(f.tree, path.Join(f.dir, pattern), doublestar.WithNoFollow())
	slices.Sort(matches)
	return matches
}

func (f folder) has(pattern string) bool { return len(f.glob(pattern)) > 0 }

// withPages returns the folders that match and hold Markdown.
func (f folder) withPages(patterns ...string) []string {
	var found []string
	for _, pattern := range patterns {
		for _, dir := range f.glob(pattern) {
			if (folder{f.tree, dir}).has("**/*.{md,mdx}") {
				found = append(found, dir)
			}
		}
	}
	return found
}

func (f folder) static() string { return strings.Join(f.glob("static"), "") }

func docusaurus(site folder) (Layout, bool) {
	advisory := site.withPages("{,*_}versioned_docs", "i18n")
	return Layout{
		Generator: "Docusaurus",
		Content:   append(site.withPages("docs", "blog", "src/pages"), advisory...),
		Advisory:  advisory,
		Static:    site.static(),
	}, site.has("docusaurus.config.{js,ts,mjs,cjs}") || site.has("versioned_docs")
}

const hugoConfig = "{,config/_default/}{hugo,config,languages}.{toml,yaml,yml,json}"

var (
	defaultLanguage = regexp.MustCompile(`(?im)^\W*defaultContentLanguage\W+([\w-]+)`)
	versionName     = regexp.MustCompile(`^v?\d+[.-]\d+([.-](\d+|x))?$`)
)

func hugo(site folder) (Layout, bool) {
	content := site.withPages("content")
	if len(content) == 0 || !site.has(hugoConfig) {
		return Layout{}, false
	}
	original, settings := "en", ""
	for _, name := range site.glob(hugoConfig) {
		data, _ := fs.ReadFile(site.tree, name)
		settings += strings.ToLower(string(data)) + "\n"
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
	layout.Advisory = append(layout.Advisory, frozenVersions(site.withPages("content/*", "content/*/*", "content/*/*/*"))...)
	return layout, true
}

// frozenVersions returns the folders that are named for a release, except the newest of each parent.
func frozenVersions(dirs []string) []string {
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !versionName.MatchString(path.Base(dir)) })
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return !slices.ContainsFunc(dirs, func(other string) bool {
			return path.Dir(other) == path.Dir(dir) && slices.Compare(release(other), release(dir)) > 0
		})
	})
}

var digits = regexp.MustCompile(`\d+`)

func release(dir string) []int {
	var numbers []int
	for _, text := range digits.FindAllString(path.Base(dir), -1) {
		number, _ := strconv.Atoi(text)
		numbers = append(numbers, number)
	}
	return numbers
}
