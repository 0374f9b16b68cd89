package site

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// findLinked lists the files that pages link to, or use as they would a download. No other file of a content folder is
// published, since a checkout collects files that nobody meant for readers.
func (d *Draft) findLinked(pages []*sitePage) {
	d.linked = map[string]string{}
	used := map[string]bool{}
	for _, p := range pages {
		for _, led := range p.links {
			if led.address != "" {
				d.linked[led.address] = led.tried
			}
		}
		for _, absolute := range p.file.Public {
			used[absolute] = true
		}
	}
	named, assets := d.ownAddressesIn(pages), map[string]string{}
	for _, e := range d.editions {
		for name, absolute := range e.assets {
			address := e.Prefix + name
			assets[address] = absolute
			if used[absolute] || named[address] {
				d.linked[address] = absolute
			}
		}
	}
	d.noteUnlinked(assets)
}

// ownAddressesIn finds the paths of the site that pages give as full URLs, as they must in `kubectl apply -f`.
func (d *Draft) ownAddressesIn(pages []*sitePage) map[string]bool {
	if d.base.Host == "" {
		return nil
	}
	named := map[string]bool{}
	ownURL := regexp.MustCompile(regexp.QuoteMeta("//"+d.base.Host+d.href("")) + "([^\\s\"'`<>()\\[\\]#?]+)")
	for _, p := range pages {
		for _, match := range ownURL.FindAllSubmatch(p.file.Source, -1) {
			named[unescaped(strings.TrimRight(string(match[1]), ".,;:"))] = true
		}
	}
	return named
}

func (d *Draft) noteUnlinked(assets map[string]string) {
	unlinked := map[string]bool{}
	for address, absolute := range assets {
		if !slices.Contains(categoryFiles, path.Base(address)) {
			unlinked[absolute] = true
		}
	}
	for _, absolute := range d.linked {
		delete(unlinked, absolute)
	}
	d.noteLeftOut("left out, since no page links to them and they are not in site.static", unlinked)
}

// maxNamed keeps a tree's unused images from burying the findings.
const maxNamed = 20

func (d *Draft) noteLeftOut(why string, files map[string]bool) {
	var names []string
	for _, absolute := range slices.Sorted(maps.Keys(files)) {
		names = append(names, d.options.Project.Display(absolute))
	}
	if len(names) > maxNamed && !d.options.Verbose {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more, which build --verbose lists", len(names)-maxNamed))
	}
	if len(names) > 0 {
		d.notice("%s: %s", why, strings.Join(names, ", "))
	}
}
