// Package generator holds what docproof knows of Docusaurus, Hugo, MkDocs and mdBook: which of them publishes a folder,
// where it keeps pages, versions and translations, where it looks for an included file, and which comments break its
// pages. Its configuration is read as data, and nothing is run.
//
// Titles, editions and sidebars are in the package outline, since reading them takes a JavaScript parser that the
// browser engine has no room for. The syntax of includes is part of a page's grammar, and so is in parse/include.
package generator

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Generator is a program that publishes pages.
type Generator string

// The generators. The two of Docusaurus differ in what they make of a comment.
const (
	Unknown     Generator = ""
	Docusaurus2 Generator = "Docusaurus 2"
	Docusaurus3 Generator = "Docusaurus 3"
	Hugo        Generator = "Hugo"
	MkDocs      Generator = "MkDocs"
	MdBook      Generator = "mdBook"
)

// Name is the generator's name without its version.
func (g Generator) Name() string {
	name, _, _ := strings.Cut(string(g), " ")
	return name
}

// Site is a folder that a generator publishes.
type Site struct {
	Generator Generator
	// Root is the folder, and Config the file that names the generator. That is empty if there is only a hint of it.
	Root, Config string
}

// sign is a file or a folder by which a generator is known.
type sign struct {
	generator Generator
	// names start from the site's root. content, if set, must match the file.
	names   string
	content *regexp.Regexp
	// isHint is set for a name that other programs use too, or that a copy of a site's pages may have. It is enough to
	// guess a layout from, and too little for a finding.
	isHint bool
}

// The first sign that a folder has counts most.
var signs = []sign{
	{generator: Docusaurus2, names: "package.json", content: regexp.MustCompile(`"@docusaurus/core"\s*:\s*"[^"\d]*2\.`)},
	{generator: Docusaurus3, names: "docusaurus.config.js docusaurus.config.ts docusaurus.config.mjs docusaurus.config.cjs"},
	{generator: Hugo, names: "hugo.toml hugo.yaml hugo.json config/_default/hugo.toml config/_default/hugo.yaml"},
	{generator: Hugo, names: "config.toml config.yaml config/_default/config.toml", content: regexp.MustCompile(`(?m)^baseURL\b`)},
	{generator: MkDocs, names: "mkdocs.yml mkdocs.yaml"},
	{generator: MdBook, names: "book.toml"},
	{generator: Docusaurus3, names: "versioned_docs sidebars.js sidebars.ts sidebars.mjs sidebars.cjs sidebars.json", isHint: true},
	{generator: Hugo, names: strings.Join(hugoSettings(), " "), isHint: true},
}

// find returns the site at a root, if that has the sign.
func (s sign) find(read readFunc, root string) (Site, bool) {
	for name := range strings.FieldsSeq(s.names) {
		path := filepath.Join(root, name)
		data, err := read(path)
		if err != nil || s.content != nil && !s.content.Match(data) {
			continue
		}
		if s.isHint {
			path = ""
		}
		return Site{Generator: s.generator, Root: root, Config: path}, true
	}
	return Site{}, false
}

// Files is the part of a project's file system that this package needs. It takes absolute paths.
type Files interface {
	ReadFile(path string) ([]byte, error)
	// Resolve follows a path's links.
	Resolve(path string) (target string, info fs.FileInfo, err error)
	// Contains reports whether a path lies in a folder that may be read.
	Contains(path string) bool
}

type readFunc func(path string) ([]byte, error)

// readerOf reads from a tree, in which a folder counts as an empty file.
func readerOf(tree fs.FS) readFunc {
	return func(path string) ([]byte, error) {
		name := filepath.ToSlash(path)
		info, err := fs.Stat(tree, name)
		if err != nil || !info.Mode().IsRegular() {
			return nil, err
		}
		return fs.ReadFile(tree, name)
	}
}

// In lists the sites that may have their root at a folder of a tree, the likeliest first.
func In(tree fs.FS, folder string) []Site {
	var sites []Site
	for _, sign := range signs {
		site, found := sign.find(readerOf(tree), folder)
		if found && !slices.ContainsFunc(sites, func(other Site) bool { return other.Generator.Name() == site.Generator.Name() }) {
			sites = append(sites, site)
		}
	}
	return sites
}

// Above returns the nearest site whose configuration is above a page, of one of some generators if any are named. With
// no such site, its Generator is Unknown.
func Above(files Files, page string, among ...Generator) Site {
	for _, folder := range foldersAbove(files, page) {
		for _, sign := range signs {
			if sign.isHint || len(among) > 0 && !slices.Contains(among, sign.generator) {
				continue
			}
			site, found := sign.find(files.ReadFile, folder)
			if found {
				return site
			}
		}
	}
	return Site{}
}

// foldersAbove lists a page's folder and each one that holds it, the nearest first.
func foldersAbove(files Files, page string) []string {
	var folders []string
	for folder := filepath.Dir(page); files.Contains(folder) && !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
