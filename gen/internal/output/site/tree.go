package site

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// tree is the site's pages as the sidebar shows them.
type tree struct {
	home *sitePage
	// pages is in reading order.
	pages []*sitePage
	// bySource has every file and every folder. byAddress has no slashes at the ends of its keys.
	bySource, byAddress map[string]*sitePage
	results, playground *sitePage
}

// indexNames are the pages that can stand for their folder, best first.
var indexNames = []string{"_index", "index", "readme"}

// arrange gives every page a place and an address of its own.
func (d *Draft) arrange(pages []*sitePage) {
	t := &tree{bySource: map[string]*sitePage{}, byAddress: map[string]*sitePage{}}
	d.tree = t
	for _, p := range pages {
		t.bySource[p.source] = p
		if p.matter.Slug != "" && p.wantedAddress() == "" {
			t.setIndex(".", p)
		}
	}
	for _, name := range indexNames {
		for _, p := range pages {
			if folder := path.Dir(p.source); strings.EqualFold(stem(p.source), name) && (folder != "." || p.matter.Slug == "") {
				t.setIndex(folder, p)
			}
		}
	}
	t.home = d.folder(".")
	if t.home.file == nil {
		t.home.matter.Title = d.siteTitle()
	}
	for _, p := range pages {
		switch {
		case p == t.home:
		case p.isFolder:
			d.folder(path.Dir(p.source))
		default:
			d.folder(path.Dir(p.source)).addChild(p)
		}
	}
	t.order(t.home, collate.New(language.Und, collate.Numeric, collate.IgnoreCase))

	t.results = &sitePage{source: "verified", layout: "verified", matter: frontMatter{Title: "What is verified"}}
	if d.options.Preview {
		t.playground = &sitePage{source: "playground", layout: "playground", matter: frontMatter{Title: "Playground"}}
	}
	d.assignAddresses()
}

func (t *tree) setIndex(folder string, p *sitePage) {
	if t.bySource[folder] == nil && !p.isFolder {
		t.bySource[folder], p.isFolder = p, true
	}
}

// folder returns the page that stands for a folder, with its ancestors in place.
func (d *Draft) folder(source string) *sitePage {
	p := d.tree.bySource[source]
	if p == nil {
		p = &sitePage{source: source, isFolder: true}
		d.tree.bySource[source] = p
	}
	if source == "." || p.parent != nil {
		return p
	}
	for _, name := range categoryFiles {
		if data, err := os.ReadFile(d.assets[path.Join(source, name)]); err == nil {
			p.matter.addCategory(data)
		}
	}
	d.folder(path.Dir(source)).addChild(p)
	return p
}

func (p *sitePage) addChild(child *sitePage) {
	child.parent = p
	p.children = append(p.children, child)
}

// order puts pages that state a position first, and the rest by file name, as Docusaurus does.
func (t *tree) order(p *sitePage, names *collate.Collator) {
	t.pages = append(t.pages, p)
	slices.SortStableFunc(p.children, func(a, b *sitePage) int {
		first, aPlaced := a.matter.position()
		second, bPlaced := b.matter.position()
		switch {
		case aPlaced && !bPlaced:
			return -1
		case bPlaced && !aPlaced:
			return 1
		}
		return cmp.Or(cmp.Compare(first, second), names.CompareString(a.source, b.source))
	})
	for _, child := range p.children {
		t.order(child, names)
	}
}

// all adds the pages that stand outside the sidebar's tree.
func (t *tree) all() []*sitePage {
	all := append(slices.Clip(t.pages), t.results)
	if t.playground != nil {
		all = append(all, t.playground)
	}
	return all
}

// wantedAddress has no slashes at its ends.
func (p *sitePage) wantedAddress() string {
	folder, wanted := path.Dir(p.source), p.source
	switch {
	case p.file == nil:
	case strings.HasPrefix(p.matter.Slug, "/"):
		wanted = p.matter.Slug
	case p.isFolder && p.matter.Slug == "":
		wanted = folder
	default:
		wanted = path.Join(folder, cmp.Or(p.matter.Slug, p.matter.ID, stem(p.source)))
	}
	segments := strings.FieldsFunc(path.Clean("/"+wanted), func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		segments[i] = safeSegment(segment)
	}
	return strings.Join(segments, "/")
}

// maxSegment, in characters, keeps a name within what file systems allow.
const maxSegment = 80

// safeSegment keeps what Hugo, file systems and web servers all leave alone.
func safeSegment(name string) string {
	safe := []rune(strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '.' && r != '_'
	}), "-"))
	segment := strings.Trim(string(safe[:min(len(safe), maxSegment)]), ".")
	for strings.Contains(segment, "__h") {
		segment = strings.ReplaceAll(segment, "__h", "_h") // how Hugo's placeholders start
	}
	return cmp.Or(segment, "page")
}

// assignAddresses numbers the later of two pages that want one address. Case is ignored, as some
// file systems ignore it.
func (d *Draft) assignAddresses() {
	files := map[string]bool{"index.html": true, "404.html": true, "sitemap.xml": true}
	for asset := range d.assets {
		files[strings.ToLower(asset)] = true
	}
	pages := d.tree.all()
	// A written page has a better claim than a generated one.
	written := slices.DeleteFunc(slices.Clone(pages[1:]), func(p *sitePage) bool { return p.file == nil })
	generated := slices.DeleteFunc(slices.Clone(pages[1:]), func(p *sitePage) bool { return p.file != nil })

	d.tree.byAddress[""] = d.tree.home
	for _, p := range slices.Concat(written, generated) {
		wanted := p.wantedAddress()
		address := ""
		for segment := range strings.SplitSeq(cmp.Or(wanted, "home"), "/") {
			for address = path.Join(address, segment); files[strings.ToLower(address)]; {
				address += "-page"
			}
		}
		for n, first := 2, address; files[strings.ToLower(address)+"/index.html"] || files[strings.ToLower(address)]; n++ {
			address = first + "-" + strconv.Itoa(n)
		}
		if address != wanted && p.file != nil {
			d.notice("%s is published at /%s/, since /%s is taken", p.file.Path, address, wanted)
		}
		files[strings.ToLower(address)+"/index.html"] = true
		p.address, d.tree.byAddress[address] = address+"/", p
	}
	for _, p := range pages[1:] {
		if alias := unnumbered(strings.TrimSuffix(p.address, "/")); d.tree.byAddress[alias] == nil {
			d.tree.byAddress[alias] = p
		}
	}
}

var numberPrefix = regexp.MustCompile(`(^|/)\d+[-_.]+([^-_.\d/])`)

// unnumbered drops the prefixes that order files, as in 01-intro. Docusaurus leaves them out of addresses and titles.
func unnumbered(name string) string { return numberPrefix.ReplaceAllString(name, "$1$2") }

func (d *Draft) siteTitle() string {
	if title := d.options.Project.Config.Site.Title; title != "" {
		return title
	}
	if home := d.tree.home; home.file != nil && path.Dir(home.source) == "." {
		return home.title()
	}
	return "Documentation"
}
