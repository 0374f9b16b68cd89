// Package scaffold writes a first docproof.yaml that suits the docs tree it finds.
package scaffold

import (
	_ "embed"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"text/template"

	"github.com/docproof/docproof/gen/internal/project/generator"
)

// Layout is what was detected of a repository. Paths are relative to its root.
type Layout struct {
	// Generator is "Docusaurus", "Hugo", "MkDocs" or "mdBook", or empty for plain Markdown.
	Generator string
	// Content lists the folders of pages, the site's first, and then those of example manifests.
	Content []string
	// Advisory lists globs of translations, frozen versions, proposals and blogs.
	Advisory []string
	// CRDs lists globs of the files outside Content that define kinds.
	CRDs []string
	// LocalUp lists globs of the pages that start Karmada with hack/local-up-karmada.sh.
	LocalUp []string
	Static  string
	// Releases lists the versions of Karmada's own docs.
	Releases []Versioned
}

// Detect finds the site generator of a repository, its pages, its examples and its CRDs.
func Detect(tree fs.FS) Layout {
	r := scan(tree)
	layout := r.site()
	layout.Content = withNew(layout.Content, folder{r, "."}.WithPages("docs", "doc")...)
	if len(layout.Content) == 0 {
		layout.Content = []string{"."}
	}
	layout.Content = withNew(layout.Content, r.exampleFolders()...)
	for _, dir := range r.notCurrent(layout.Content) {
		layout.Advisory = withNew(layout.Advisory, literal(dir))
	}
	layout.CRDs, layout.LocalUp = r.crdGlobs(layout.Content), r.localUpPages(layout.Content)
	layout.Releases = r.releases(layout.Content)
	return layout
}

// site looks for a generator in the usual folders first, and then in any near the root.
func (r *repository) site() Layout {
	root := folder{r, "."}
	nearRoot := slices.DeleteFunc(root.WithPages("*", "*/*"), testFolder.MatchString)
	for _, dir := range append([]string{".", "website", "site", "docs"}, nearRoot...) {
		for _, site := range generator.In(r.fs, dir) {
			layout, found := site.Layout(r.fs, folder{r, dir})
			if found {
				return Layout{Generator: site.Generator.Name(), Content: layout.Content, Advisory: layout.Advisory, Static: layout.Static}
			}
		}
	}
	return Layout{Content: root.WithPages("docs", "doc", "Documentation", "content")}
}

//go:embed docproof.yaml.tmpl
var configText string

// Config returns the text of docproof.yaml.
func (l Layout) Config() (string, error) {
	config, err := template.New("").Funcs(template.FuncMap{"scalar": scalar}).Parse(configText)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = config.Execute(&out, l)
	return out.String(), err
}

// scalar quotes a path. JSON is YAML too.
func scalar(text string) (string, error) {
	quoted, err := json.Marshal(text)
	return string(quoted), err
}
