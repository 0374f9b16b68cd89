package generator

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/docproof/docproof/gen/internal/parse/include"
)

// hugoSettings lists the files that may hold a site's settings.
func hugoSettings() []string {
	var names []string
	for _, stem := range []string{"config", "hugo", "languages"} {
		for _, extension := range []string{".json", ".toml", ".yaml", ".yml"} {
			names = append(names, stem+extension, "config/_default/"+stem+extension)
		}
	}
	return names
}

var defaultLanguage = regexp.MustCompile(`(?im)^\W*defaultContentLanguage\W+([\w-]+)`)

func hugoLayout(tree fs.FS, root Folder) Layout {
	layout := Layout{Content: root.WithPages("content")}
	if len(layout.Content) == 0 {
		return layout
	}
	var settings string
	for _, name := range root.Glob("{" + strings.Join(hugoSettings(), ",") + "}") {
		text, _ := fs.ReadFile(tree, name) // one that cannot be read sets nothing
		settings += strings.ToLower(string(text)) + "\n"
	}
	original := "en"
	match := defaultLanguage.FindStringSubmatch(settings)
	if match != nil {
		original = match[1]
	}
	// Many short words are language tags too, so the site's configuration must name it as a key.
	isTranslation := func(name string) bool {
		name = strings.ToLower(name)
		_, err := language.Parse(name)
		return err == nil && name != original && regexp.MustCompile(`(?m)(^|[\s.\["])`+regexp.QuoteMeta(name)+`"?[\]:.]`).MatchString(settings)
	}

	for _, dir := range root.WithPages("content/*") {
		if isTranslation(path.Base(dir)) {
			layout.Advisory = append(layout.Advisory, dir)
		}
	}
	suffixes := map[string]bool{}
	for _, page := range root.Glob("content/**/*.*.md") {
		suffix := path.Ext(strings.TrimSuffix(page, ".md"))
		if !suffixes[suffix] && isTranslation(suffix[1:]) {
			layout.Advisory = append(layout.Advisory, layout.Content[0]+"/**/*"+suffix+".md")
		}
		suffixes[suffix] = true
	}
	return layout
}

// searchInHugo knows the shortcodes of Docsy and of Kubernetes' site. Any site may define its own, under any of the names.
func (l *Locator) searchInHugo(reference include.Reference) Search {
	name := reference.Path
	where := Search{Guesses: l.above(name, ".", "examples", "static", "includes", "assets", "static/examples")}
	root := l.hugo().Root
	switch {
	case reference.Name == "code_sample" || reference.Name == "codenew":
		for _, folder := range l.above("", ".") {
			if filepath.Base(filepath.Dir(folder)) == "content" {
				where.Paths = []string{filepath.Join(folder, "examples", name)}
			}
		}
	case reference.Name != "readfile" || root == "":
	case strings.HasPrefix(name, "/"):
		where.Paths = []string{filepath.Join(root, name)}
	case !l.definesReadFile(root):
		where.Paths = beside(l.page, name).Paths
	}
	return where
}

func (l *Locator) definesReadFile(root string) bool {
	return slices.ContainsFunc([]string{"shortcodes", "_shortcodes"}, func(folder string) bool {
		_, _, err := l.files.Resolve(filepath.Join(root, "layouts", folder, "readfile.html"))
		return err == nil
	})
}
