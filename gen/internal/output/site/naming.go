package site

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

var partialImport = regexp.MustCompile(`(?m)^import\s.*\sfrom\s+['"][^'"\n]*/_[^'"\n]*\.mdx?['"]`)

func importsPartial(file *driver.File) bool {
	return bytes.Contains(file.Source, []byte("/_")) && partialImport.Match(file.Source)
}

// guessNaming is for a folder that no generator's configuration describes. With no generator at all, numbers stay in
// addresses, and an underscore makes a partial only in a tree that imports such files.
func (d *Draft) guessNaming(files []*driver.File) outline.Naming {
	for _, folder := range d.generatorFolders() {
		naming, found := outline.DefaultNaming(recordingFS{d, folder})
		if found {
			return naming
		}
	}
	naming := outline.Naming{FolderNamed: true}
	if slices.ContainsFunc(files, importsPartial) {
		naming.Partials = outline.DocusaurusPartials
	}
	return naming
}

// isPartial spares _index.md, which stands for its folder under any generator.
func (e *edition) isPartial(source string) bool {
	if stem(source) == "_index" {
		source = path.Join(path.Dir(source), "index.md")
	}
	return e.Naming.IsPartial(source)
}

// indexRank says how good a page's claim is to stand for its folder, from 0 for the best. It is -1 for none.
func (p *sitePage) indexRank() int {
	names := []string{"_index", "index", "readme"}
	if p.edition.Naming.FolderNamed {
		names = append(names, strings.ToLower(path.Base(path.Dir(p.source))))
	}
	return slices.Index(names, strings.ToLower(stem(p.source)))
}

// isNamedForFolder is true of guides/guides.md.
func (p *sitePage) isNamedForFolder() bool {
	return p.file != nil && strings.EqualFold(stem(p.source), path.Base(path.Dir(p.source)))
}

// dropsNumbers reports whether the numbers in a page's path are left out of its address.
func (p *sitePage) dropsNumbers() bool {
	return p.edition.Naming.Numbered && (p.matter.ParseNumbers == nil || *p.matter.ParseNumbers)
}

// plain returns a part of the page's path as addresses and ids have it.
func (p *sitePage) plain(name string) string {
	if p.dropsNumbers() {
		return outline.Unnumbered(name)
	}
	return name
}

// id is the name by which Docusaurus's sidebars know a written page.
func (p *sitePage) id() string {
	return path.Join(p.plain(path.Dir(p.source)), cmp.Or(p.matter.ID, p.plain(stem(p.source))))
}

// entryName is the name of the file or the folder that a page stands for.
func (p *sitePage) entryName() string {
	if p.isFolder && p.file != nil {
		return path.Base(path.Dir(p.source))
	}
	return path.Base(p.source)
}

// position is where a page stands among its siblings, if its front matter or its name says.
func (p *sitePage) position() (float64, bool) {
	position, found := p.matter.position()
	if !found && p.file != nil && p.dropsNumbers() {
		position, _, found = outline.CutNumber(stem(p.source))
	}
	if !found && p.isFolder && p.edition.Naming.Numbered {
		position, _, found = outline.CutNumber(p.entryName())
	}
	return position, found
}
