// Package scaffold writes a first docproof.yaml that suits the docs tree it finds.
package scaffold

import (
	_ "embed"
	"encoding/json"
	"io/fs"
	"strings"
	"text/template"
)

// Layout is what was detected of a docs tree. Paths are relative to the tree's root.
type Layout struct {
	// Generator is "Docusaurus" or "Hugo", or empty for plain Markdown.
	Generator string
	Content   []string
	// Advisory lists globs of frozen versions and translations.
	Advisory []string
	Static   string
}

// siteFolders are where a repository usually keeps its site.
var siteFolders = []string{".", "website", "site", "docs"}

// Detect finds the site generator of a tree, and its folders.
func Detect(tree fs.FS) Layout {
	for _, dir := range siteFolders {
		site := folder{tree, dir}
		if layout, ok := docusaurus(site); ok {
			return layout
		}
		if layout, ok := hugo(site); ok {
			return layout
		}
	}
	return Layout{Content: folder{tree, "."}.withPages("docs", "doc", "content")}
}

//go:embed docproof.yaml.tmpl
var configText string

// Config returns the text of docproof.yaml.
func (l Layout) Config() (string, error) {
	if len(l.Content) == 0 {
		l.Content = []string{"."}
	}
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
