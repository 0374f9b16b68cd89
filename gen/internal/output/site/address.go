package site

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// wantedAddress has no slashes at its ends.
func (p *sitePage) wantedAddress() string { return safeAddress(p.namedAddress()) }

// namedAddress is the address as the page's generator would give it, with any spaces and signs.
func (p *sitePage) namedAddress() string { return p.addressFrom(p.plain, p.isFolder) }

// literalAddress is the address of the page if no number and no folder's name in its path meant anything.
func (p *sitePage) literalAddress() string {
	return p.addressFrom(func(name string) string { return name }, p.isFolder && !p.isNamedForFolder())
}

func (p *sitePage) addressFrom(spell func(string) string, isIndex bool) string {
	folder := spell(path.Dir(p.source))
	switch {
	case p.file == nil:
		return spell(p.source)
	case strings.HasPrefix(p.matter.Slug, "/"):
		return strings.Trim(p.matter.Slug, "/")
	case isIndex && p.matter.Slug == "":
		return folder
	}
	return path.Join(folder, cmp.Or(p.matter.Slug, p.matter.ID, spell(stem(p.source))))
}

func safeAddress(wanted string) string {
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

func (d *Draft) assignAddresses(e *edition) {
	e.byAddress, e.taken = map[string]*sitePage{"": e.home}, map[string]bool{"index.html": true, "404.html": true, "sitemap.xml": true}
	for asset := range e.assets {
		e.taken[strings.ToLower(asset)] = true
	}
	for name := range d.static {
		if e == d.editions[0] {
			e.taken[strings.ToLower(name)] = true
		}
	}
	pages := e.pages()[1:]
	slices.SortStableFunc(pages, func(a, b *sitePage) int { return a.claim() - b.claim() })
	for _, p := range pages {
		d.assignAddress(p)
	}
	// A link may spell an address in these ways too.
	for _, p := range pages {
		for _, alias := range []string{p.namedAddress(), safeAddress(p.literalAddress()), outline.Unnumbered(p.path()), outline.Unnumbered(p.namedAddress())} {
			e.byAddress[alias] = cmp.Or(e.byAddress[alias], p)
		}
	}
}

// claim orders the pages that want one address: the file of that very name, any other file, and then a generated page.
func (p *sitePage) claim() int {
	switch {
	case p.file == nil:
		return 2
	case p.namedAddress() != p.literalAddress():
		return 1
	}
	return 0
}

// assignAddress numbers the later of two pages that want one address. Case is ignored, as some file systems ignore it.
func (d *Draft) assignAddress(p *sitePage) {
	e, wanted, address := p.edition, p.wantedAddress(), ""
	for segment := range strings.SplitSeq(cmp.Or(wanted, "home"), "/") {
		for address = path.Join(address, segment); e.taken[strings.ToLower(address)]; {
			address += "-page"
		}
	}
	for n, first := 2, address; e.taken[strings.ToLower(address)+"/index.html"] || e.taken[strings.ToLower(address)]; n++ {
		address = first + "-" + strconv.Itoa(n)
	}
	if address != wanted && p.file != nil && !p.untranslated {
		d.notice("%s is published at /%s%s/, since /%s%s is taken", p.file.Path, e.Prefix, address, e.Prefix, wanted)
	}
	e.taken[strings.ToLower(address)+"/index.html"] = true
	p.address, e.byAddress[address] = address+"/", p
}

// assignPrefixes numbers the prefix of an edition if an earlier one has a page there.
func (d *Draft) assignPrefixes() {
	for i, e := range d.editions[1:] {
		segments := strings.Split(strings.TrimSuffix(e.Prefix, "/"), "/")
		for j, segment := range segments {
			segments[j] = safeSegment(segment)
		}
		wanted := strings.Join(segments, "/")
		isTaken := func(earlier *edition) bool {
			rest, inside := strings.CutPrefix(strings.ToLower(e.Prefix), strings.ToLower(earlier.Prefix))
			return inside && (earlier.taken[rest+"index.html"] || earlier.taken[strings.TrimSuffix(rest, "/")])
		}
		e.Prefix = wanted + "/"
		for n := 2; slices.ContainsFunc(d.editions[:i+1], isTaken); n++ {
			e.Prefix = wanted + "-" + strconv.Itoa(n) + "/"
		}
		if e.Prefix != wanted+"/" {
			d.notice("%s is published at /%s, since /%s is taken", d.options.Project.Display(e.root), e.Prefix, wanted)
		}
	}
}
