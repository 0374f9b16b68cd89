// Package outline reads a site's name, versions, languages and navigation from the configuration of
// Docusaurus or MkDocs. All of it is read as data, and nothing is run.
package outline

import (
	"fmt"
	"io/fs"

	"github.com/docproof/docproof/gen/internal/project/generator"

	"go.yaml.in/yaml/v3"
)

// Outline is what a generator's configuration says.
type Outline struct {
	Title string
	// Editions starts with the docs that were asked about.
	Editions []Edition
	// Notices say what could not be read.
	Notices []string
}

// Edition is one version of the docs in one language.
type Edition struct {
	// Folder holds the pages.
	Folder string
	// Prefix is the edition's path in the site, with a slash at its end. It is empty for the first edition.
	Prefix string
	// Section names a part of the site that stands beside the docs, such as a blog.
	Section           string
	Version, Language Name
	Age               Age
	// Original is the Folder of the edition that this one translates. Its pages stand in for those not translated.
	Original string
	// Navigation is empty if the folders give the order.
	Navigation []Item
	Naming     Naming
}

// Name is an identifier, and what readers see for it.
type Name struct{ ID, Label string }

// Age says how a version stands to the latest release.
type Age string

// The ages. The latest release has none.
const (
	Unreleased Age = "unreleased"
	Old        Age = "old"
)

// Item is an entry of a sidebar: a page, a link, a folder's content, or a category of other items.
type Item struct {
	// Label is empty if the page names itself.
	Label string
	// Key is a category's label in the original language, if Label is a translation.
	Key string
	// Page is a Docusaurus id or a file's path. For a category it is the page that introduces it.
	Page string
	// Href is where a link leads.
	Href string
	// Folder stands for all that is in it, in the order of its files.
	Folder   string
	Category bool
	Items    []Item
}

// Read looks at the root of a file system for a generator that publishes the folder docs. It returns nil if there is none.
func Read(files fs.FS, docs string) *Outline {
	for _, site := range generator.In(files, ".") {
		r := &reader{files: files}
		var publishes bool
		switch site.Generator {
		case generator.Docusaurus2, generator.Docusaurus3:
			publishes = r.docusaurus(docs)
		case generator.MkDocs:
			publishes = r.mkdocs(site, docs)
		}
		if publishes {
			return &r.Outline
		}
	}
	return nil
}

type reader struct {
	Outline
	files fs.FS
}

func (r *reader) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// load reads the first of some files that exists, and returns its name. One that cannot be parsed gives no data.
func (r *reader) load(parse func([]byte) (*yaml.Node, error), names ...string) (value, string) {
	for _, name := range names {
		data, err := fs.ReadFile(r.files, name)
		if err != nil {
			continue
		}
		node, err := parse(data)
		if err != nil {
			r.notice("%s is ignored, since it cannot be read: %v", name, err)
		}
		return value{node}, name
	}
	return value{}, ""
}
