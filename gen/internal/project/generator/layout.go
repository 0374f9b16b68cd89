package generator

import (
	"io/fs"
	"path"
)

// Layout says where a site keeps what. Its paths have slashes, and start from the root of the tree.
type Layout struct {
	// Content lists the folders of pages, and Advisory the globs of the translations and frozen versions among them.
	Content, Advisory []string
	// Static is the folder whose files are copied to the site's root, if there is one.
	Static string
}

// Folder is a site's root in a tree whose files have been listed. Patterns start from the folder, and paths from the
// root of the tree.
type Folder interface {
	// HasPages reports whether the folder at a path has Markdown somewhere below it.
	HasPages(path string) bool
	// Glob returns the files that match.
	Glob(pattern string) []string
	// WithPages returns the folders that match and have Markdown somewhere below them.
	WithPages(patterns ...string) []string
}

// Layout finds the pages of a site that In has found in a tree. It reports false if the folder is no such site after all.
func (s Site) Layout(tree fs.FS, root Folder) (Layout, bool) {
	switch s.Generator {
	case Docusaurus2, Docusaurus3:
		layout := docusaurusLayout(root)
		layout.Static = s.static(root)
		// A site may name any folders for its pages.
		return layout, len(layout.Content) > 0 || s.Config != ""
	case Hugo:
		layout := hugoLayout(tree, root)
		layout.Static = s.static(root)
		return layout, len(layout.Content) > 0
	case MkDocs:
		pages := MkDocsPages(tree, s)
		return Layout{Content: []string{pages}}, root.HasPages(pages)
	case MdBook:
		pages := mdBookPages(tree, s)
		return Layout{Content: []string{pages}}, root.HasPages(pages)
	default:
		return Layout{}, false
	}
}

func (s Site) static(root Folder) string {
	if len(root.Glob("static/**")) == 0 {
		return ""
	}
	return path.Join(s.Root, "static")
}
