package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// navigator regroups an edition's pages as its generator's sidebar lists them.
type navigator struct {
	draft *Draft
	*edition
	// byID holds the written pages by Docusaurus's ids.
	byID   map[string]*sitePage
	placed map[*sitePage]bool
}

func (d *Draft) applyNavigation(e *edition) {
	items := e.Navigation
	if e.Section != "" {
		// Posts are named by their dates, and the newest comes first.
		for _, p := range slices.Backward(e.written) {
			items = append(items, outline.Item{Page: p.source})
		}
	}
	if len(items) == 0 {
		return
	}
	n := &navigator{draft: d, edition: e, byID: map[string]*sitePage{}, placed: map[*sitePage]bool{e.home: true}}
	for _, p := range e.written {
		n.byID[path.Join(path.Dir(p.source), cmp.Or(p.matter.ID, stem(p.source)))] = p
	}
	for _, p := range e.written {
		n.byID[p.id()] = p
	}
	e.categories = map[string]*sitePage{}
	byFolder := e.listed
	for _, p := range byFolder {
		p.children, p.parent = nil, nil
	}
	n.place(e.home, items)
	e.listed = e.home.descendants(nil)
	e.unlisted = slices.DeleteFunc(byFolder, func(p *sitePage) bool { return n.placed[p] })
}

func (n *navigator) find(name string) *sitePage {
	if p := n.bySource[name]; p != nil && p.source == name && p.file != nil {
		return p
	}
	return n.byID[name]
}

func (n *navigator) place(parent *sitePage, items []outline.Item) {
	for _, item := range items {
		p := n.find(item.Page)
		if p == nil && item.Page != "" && n.original == nil {
			n.draft.notice("the navigation of %s names %s, which is no page there", n.draft.options.Project.Display(n.root), item.Page)
		}
		switch {
		case item.Category:
			n.placeCategory(parent, item, p)
		case p != nil:
			n.placePage(parent, p, item.Label)
		case item.Folder != "":
			n.placeFolder(parent, n.bySource[item.Folder])
		case markdown.IsSafeAddress(item.Href):
			parent.addChild(&sitePage{edition: n.edition, href: item.Href, matter: frontMatter{Title: cmp.Or(item.Label, item.Href)}})
		case item.Href != "":
			if target := n.byAddress[strings.Trim(strings.TrimPrefix(item.Href, "/"+path.Base(n.draft.options.Root)), "/")]; target != nil {
				n.placeAlias(parent, target, item.Label)
			} else {
				n.draft.notice("the navigation links to %s, which is no page of the site", item.Href)
			}
		}
	}
}

func (n *navigator) placePage(parent, p *sitePage, label string) {
	if n.placed[p] {
		n.placeAlias(parent, p, label)
		return
	}
	n.placed[p], p.matter.Label = true, cmp.Or(label, p.matter.Label)
	parent.addChild(p)
}

func (n *navigator) placeAlias(parent, p *sitePage, label string) {
	parent.addChild(&sitePage{edition: n.edition, alias: p, matter: frontMatter{Title: cmp.Or(label, p.label())}})
}

// placeFolder lists what a folder holds, in the order of its files.
func (n *navigator) placeFolder(parent, folder *sitePage) {
	if folder == nil {
		return
	}
	if folder.file != nil && !n.placed[folder] {
		n.placePage(parent, folder, "")
	}
	for _, p := range folder.contents {
		isNew := !n.placed[p]
		if n.placePage(parent, p, ""); isNew && p.isFolder {
			n.placeFolder(p, p)
		}
	}
}

// placeCategory gives a category the page that introduces it, else that of the folder which it stands for, else a new one.
func (n *navigator) placeCategory(parent *sitePage, item outline.Item, intro *sitePage) {
	p := intro
	if p == nil || n.placed[p] {
		if p = n.folderOf(item); p == nil {
			p = &sitePage{edition: n.edition, source: "category/" + strings.ToLower(safeSegment(item.Label)), isFolder: true}
			n.draft.assignAddress(p)
		}
		p.matter.Title = item.Label
	}
	p.category = parent.category + "/" + cmp.Or(item.Key, item.Label)
	n.categories[p.category] = cmp.Or(n.categories[p.category], p)
	n.placePage(parent, p, item.Label)
	if intro != nil && intro != p {
		n.placeAlias(p, intro, "")
	}
	n.place(p, item.Items)
}

// folderOf returns the unclaimed, generated page of the folder that holds all of a category, and little else.
func (n *navigator) folderOf(category outline.Item) *sitePage {
	sources := n.sourcesOf(category.Items)
	if len(sources) == 0 {
		return nil
	}
	folder := path.Dir(sources[0])
	outside := func(source string) bool { return !strings.HasPrefix(source, folder+"/") }
	for folder != "." && slices.ContainsFunc(sources, outside) {
		folder = path.Dir(folder)
	}
	held := 0
	for _, p := range n.written {
		if !outside(p.source) {
			held++
		}
	}
	if p := n.bySource[folder]; p != nil && p.file == nil && !n.placed[p] && 2*len(sources) > held {
		return p
	}
	return nil
}

func (n *navigator) sourcesOf(items []outline.Item) (sources []string) {
	for _, item := range items {
		if p := n.find(item.Page); p != nil {
			sources = append(sources, p.source)
		}
		for _, p := range n.written {
			if item.Folder != "" && strings.HasPrefix(p.source, item.Folder+"/") {
				sources = append(sources, p.source)
			}
		}
		sources = append(sources, n.sourcesOf(item.Items)...)
	}
	return sources
}

// readingOrder lists each page of the sidebar once. The home page comes first, unless the sidebar gives it a place.
func (t *tree) readingOrder() []*sitePage {
	var order []*sitePage
	entry := t.homeEntry()
	for _, p := range t.listed {
		switch {
		case p == entry:
			order = append(order, t.home)
		case p.isLink(), p == t.home && entry != nil:
		default:
			order = append(order, p)
		}
	}
	return order
}

// homeEntry returns the entry of the sidebar that leads to the home page, if the navigation has one.
func (t *tree) homeEntry() *sitePage {
	if at := slices.IndexFunc(t.listed, func(p *sitePage) bool { return p.alias == t.home }); at >= 0 {
		return t.listed[at]
	}
	return nil
}
