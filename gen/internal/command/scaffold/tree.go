package scaffold

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// repository is the list of a tree's files, without hidden and vendored ones. What cannot be read counts as
// absent, since the result is only a suggestion.
type repository struct {
	fs    fs.FS
	files []string
	// pageFolders holds every folder with Markdown somewhere below it, in order.
	pageFolders []string
}

var foreignFolders = []string{"node_modules", "vendor", "testdata", "_output", "themes"}

func scan(tree fs.FS) *repository {
	r := &repository{fs: tree}
	seen := map[string]bool{".": true}
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == "." || entry == nil:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(foreignFolders, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular():
			r.files = append(r.files, name)
			for dir := path.Dir(name); isPage(name) && !seen[dir]; dir = path.Dir(dir) {
				seen[dir], r.pageFolders = true, append(r.pageFolders, dir)
			}
		}
		return nil
	})
	slices.Sort(r.pageFolders)
	return r
}

func isPage(name string) bool { return path.Ext(name) == ".md" || path.Ext(name) == ".mdx" }

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func (r *repository) read(name string) string {
	data, _ := fs.ReadFile(r.fs, name)
	return string(data)
}

// HasPages reports whether a folder has Markdown somewhere below it. The root always counts.
func (r *repository) HasPages(dir string) bool {
	return dir == "." || slices.Contains(r.pageFolders, dir)
}

// folder is a directory of a repository. Its methods return paths from the root of the repository.
type folder struct {
	*repository
	dir string
}

func (f folder) matching(names []string, pattern string) []string {
	var matches []string
	for _, name := range names {
		if isWithin(name, f.dir) && doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(name, f.dir+"/")) {
			matches = append(matches, name)
		}
	}
	return matches
}

// Glob returns the files that match.
func (f folder) Glob(pattern string) []string { return f.matching(f.files, pattern) }

// WithPages returns the folders that match and hold Markdown.
func (f folder) WithPages(patterns ...string) []string {
	var found []string
	for _, pattern := range patterns {
		found = append(found, f.matching(f.pageFolders, pattern)...)
	}
	return found
}

func isWithin(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

func isWithinAny(name string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return isWithin(name, dir) })
}

// withNew appends the folders that no folder of a list holds yet.
func withNew(list []string, dirs ...string) []string {
	for _, dir := range dirs {
		if !isWithinAny(dir, list) {
			list = append(list, dir)
		}
	}
	return list
}

// literal makes a glob of a path. The configuration takes no backslash, so a wildcard stands for each special character.
var literal = strings.NewReplacer(`\`, "?", "*", "?", "[", "?", "]", "?", "{", "?", "}", "?", ",", "?").Replace
