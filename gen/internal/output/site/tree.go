package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// tree is an edition's pages as the sidebar shows them.
type tree struct {
	home *sitePage
	// listed holds the sidebar's entries in reading order, and unlisted the pages that the navigation leaves out.
	listed, unlisted []*sitePage
	// bySource has every file and every folder. byAddress has no slashes at the ends of its keys.
	bySource, byAddress map[string]*sitePage
	// taken holds the paths of the edition's files, in lower case.
	taken map[string]bool
	// redirects holds the pages that some of those files lead to, and categories the sidebar's by their keys.
	redirects, categories map[string]*sitePage
	results, playground   *sitePage
}

// arrange gives every page a place and an address of its own. Addresses follow the folders, whatever the navigation.
func (d *Draft) arrange() {
	for _, e := range d.editions {
		d.arrangeByFolder(e)
		if e == d.editions[0] {
			if e.home.file != nil && path.Dir(e.home.source) == "." {
				d.title = cmp.Or(d.title, e.home.title())
			}
			d.title = cmp.Or(d.title, defaultTitle)
		}
		if d.hasPlayground() && e == d.playgroundHolder(e) {
			e.playground = &sitePage{edition: e, source: "playground", layout: "playground", matter: frontMatter{Title: "Playground"}}
		}
		if e.home.file == nil {
			e.home.matter.Title = cmp.Or(e.Section, d.title)
		}
		e.results = &sitePage{edition: e, source: "verified", layout: "verified", matter: frontMatter{Title: "What is verified"}}
		d.assignAddresses(e)
		d.applyNavigation(e)
		d.assignRedirects(e)
	}
	d.assignPrefixes()
}

func (d *Draft) arrangeByFolder(e *edition) {
	e.bySource = map[string]*sitePage{}
	for _, p := range e.written {
		e.bySource[p.source] = p
		if p.matter.Slug != "" && p.wantedAddress() == "" {
			e.setIndex(".", p)
		}
	}
	indexes := slices.DeleteFunc(slices.Clone(e.written), func(p *sitePage) bool { return p.indexRank() < 0 })
	slices.SortStableFunc(indexes, func(a, b *sitePage) int { return a.indexRank() - b.indexRank() })
	for _, p := range indexes {
		folder := path.Dir(p.source)
		if folder != "." || p.matter.Slug == "" {
			e.setIndex(folder, p)
		}
	}
	e.home = d.folder(e, ".")
	for _, p := range e.written {
		switch {
		case p == e.home:
		case p.isFolder:
			d.folder(e, path.Dir(p.source))
		default:
			d.folder(e, path.Dir(p.source)).addChild(p)
		}
	}
	e.home.sort(e.nameOrder())
	e.listed = e.home.descendants(nil)
}

func (t *tree) setIndex(folder string, p *sitePage) {
	if t.bySource[folder] == nil && !p.isFolder {
		t.bySource[folder], p.isFolder = p, true
	}
}

// folder returns the page that stands for a folder, with its ancestors in place.
func (d *Draft) folder(e *edition, source string) *sitePage {
	p := e.bySource[source]
	if p == nil {
		p = &sitePage{edition: e, source: source, isFolder: true}
		e.bySource[source] = p
	}
	if source == "." || p.parent != nil {
		return p
	}
	for _, name := range categoryFiles {
		if owner := e.ownerOf(path.Join(source, name)); owner != nil {
			data, _ := d.files.ReadFile(owner.assets[path.Join(source, name)]) // copying the file reports the fault
			p.matter.addCategory(data)
		}
	}
	d.folder(e, path.Dir(source)).addChild(p)
	return p
}

func (p *sitePage) addChild(child *sitePage) {
	child.parent = p
	p.children = append(p.children, child)
}

func (e *edition) nameOrder() func(a, b *sitePage) int {
	if e.Naming.ByteOrder {
		return func(a, b *sitePage) int { return strings.Compare(a.entryName(), b.entryName()) }
	}
	names := collate.New(language.Und, collate.Numeric, collate.IgnoreCase)
	return func(a, b *sitePage) int { return names.CompareString(a.source, b.source) }
}

// sort puts pages that have a position first, and the rest by file name.
func (p *sitePage) sort(byName func(a, b *sitePage) int) {
	slices.SortStableFunc(p.children, func(a, b *sitePage) int {
		first, aPlaced := a.position()
		second, bPlaced := b.position()
		switch {
		case aPlaced && !bPlaced:
			return -1
		case bPlaced && !aPlaced:
			return 1
		}
		return cmp.Or(cmp.Compare(first, second), byName(a, b))
	})
	p.contents = p.children
	for _, child := range p.children {
		child.sort(byName)
	}
}

// descendants appends the page and all that stands under it, in reading order.
func (p *sitePage) descendants(list []*sitePage) []*sitePage {
	list = append(list, p)
	for _, child := range p.children {
		list = child.descendants(list)
	}
	return list
}

func (p *sitePage) isLink() bool { return p.alias != nil || p.href != "" }

// pages returns all that has an address.
func (t *tree) pages() []*sitePage {
	all := slices.Concat(t.listed, t.unlisted, []*sitePage{t.results, t.playground})
	return slices.DeleteFunc(all, func(p *sitePage) bool { return p == nil || p.isLink() })
}
