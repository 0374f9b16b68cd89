package generator

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/parse/include"
)

// Locator knows where the generators look for the files that one page includes.
type Locator struct {
	files Files
	page  string
	// A reference's syntax says whose it is, so each generator's site is looked for on its own, when that is needed.
	hugo, docusaurus func() Site
	mkDocs           func() *mkDocsConfig
}

// NewLocator takes the page's absolute path.
func NewLocator(files Files, page string) *Locator {
	return &Locator{
		files:      files,
		page:       page,
		hugo:       sync.OnceValue(func() Site { return Above(files, page, Hugo) }),
		docusaurus: sync.OnceValue(func() Site { return Above(files, page, Docusaurus3) }),
		mkDocs:     sync.OnceValue(func() *mkDocsConfig { return readMkDocs(files.ReadFile, Above(files, page, MkDocs)) }),
	}
}

// Search says where a reference's file may be.
type Search struct {
	// Paths are where the generator looks, in its order.
	Paths []string
	// Guesses count only if no path has a file, and only if they agree. They stand in for what the project does not say.
	Guesses []string
	// Unknown is the setting that keeps the place from being known, if one does.
	Unknown string
}

// Search says where the file of a reference may be. From is the file that holds the reference.
func (l *Locator) Search(reference include.Reference, from string) Search {
	switch reference.Syntax {
	case include.Shortcode:
		return l.searchInHugo(reference)
	case include.RawLoader:
		return l.searchInDocusaurus(reference.Path)
	}
	switch {
	case reference.Name == "include_relative":
		return beside(l.page, reference.Path)
	case filepath.IsAbs(reference.Path):
		return Search{} // it starts from the root of the machine that builds the site
	case reference.Syntax == include.MdBook:
		return beside(from, reference.Path)
	case reference.Syntax == include.Snippet:
		return l.searchForSnippet(reference.Path)
	}
	return l.searchForTag(reference, from)
}

// Dedents reports whether the lines that a reference shows lose the indentation that they share.
func (l *Locator) Dedents(reference include.Reference) bool {
	return reference.Dedent || reference.Syntax == include.Snippet && !reference.IsWhole() && l.mkDocs().dedentsSnippets()
}

// above joins a name to some subfolders of the page's folder and of each one above it, the nearest first.
func (l *Locator) above(name string, subfolders ...string) (paths []string) {
	for _, folder := range foldersAbove(l.files, l.page) {
		for _, subfolder := range subfolders {
			path := filepath.Join(folder, subfolder, name)
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func beside(file, name string) Search {
	return Search{Paths: []string{filepath.Join(filepath.Dir(file), name)}}
}

func isRelative(name string) bool {
	return strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}
