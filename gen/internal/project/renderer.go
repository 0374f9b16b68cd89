package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Renderer is the program that publishes a page.
type Renderer string

// The renderers that differ in what they make of a comment.
const (
	UnknownRenderer Renderer = ""
	Docusaurus2     Renderer = "Docusaurus 2"
	Docusaurus3     Renderer = "Docusaurus 3"
	Hugo            Renderer = "Hugo"
	MkDocs          Renderer = "MkDocs"
	MdBook          Renderer = "mdBook"
)

var rendererFiles = []struct {
	renderer Renderer
	names    string
	content  *regexp.Regexp
}{
	{Docusaurus2, "package.json", regexp.MustCompile(`"@docusaurus/core"\s*:\s*"[^"\d]*2\.`)},
	{Docusaurus3, "docusaurus.config.js docusaurus.config.ts docusaurus.config.mjs docusaurus.config.cjs", nil},
	{Hugo, "hugo.toml hugo.yaml hugo.json config/_default/hugo.toml config/_default/hugo.yaml", nil},
	{Hugo, "config.toml config.yaml config/_default/config.toml", regexp.MustCompile(`(?m)^baseURL\b`)},
	{MkDocs, "mkdocs.yml mkdocs.yaml", nil},
	{MdBook, "book.toml", nil},
}

// RendererOf looks for a site's configuration in the folders above a page, the nearest first.
func (f *FS) RendererOf(page string) Renderer {
	renderer, _ := f.nearestConfig(page, UnknownRenderer)
	return renderer
}

// ConfigOf returns the absolute path of one renderer's nearest configuration above a page, or "" if there is none.
func (f *FS) ConfigOf(page string, renderer Renderer) string {
	_, path := f.nearestConfig(page, renderer)
	return path
}

// nearestConfig takes that of any renderer if none is wanted.
func (f *FS) nearestConfig(page string, wanted Renderer) (Renderer, string) {
	isReadable := func(dir string) bool {
		return slices.ContainsFunc(f.folders, func(folder folder) bool { return Within(folder.name, dir) })
	}
	for dir := filepath.Dir(page); isReadable(dir); dir = filepath.Dir(dir) {
		for _, sign := range rendererFiles {
			if wanted != UnknownRenderer && sign.renderer != wanted {
				continue
			}
			for name := range strings.FieldsSeq(sign.names) {
				path := filepath.Join(dir, name)
				data, err := f.ReadFile(path)
				if err == nil && (sign.content == nil || sign.content.Match(data)) {
					return sign.renderer, path
				}
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return UnknownRenderer, ""
}
