package site

import (
	"fmt"
	"html"
	"maps"
	"path"
	"slices"
	"strings"
)

// The script keeps the fragment, which a refresh would drop.
const redirectPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Moved</title>
<meta name="robots" content="noindex">
<link rel="canonical" href="%[1]s">
<script>location.replace(document.querySelector("link").href + location.hash)</script>
<noscript><meta http-equiv="refresh" content="0; url=%[1]s"></noscript>
<a href="%[1]s">This page has another address.</a>
</html>
`

// assignRedirects makes two kinds of address lead to a page: the one that spells out its path, and its former ones.
func (d *Draft) assignRedirects(e *edition) {
	e.redirects = map[string]*sitePage{}
	for _, p := range e.pages() {
		literal := safeAddress(p.literalAddress())
		if literal != p.wantedAddress() {
			e.redirect(literal, p)
		}
	}
	for _, p := range e.pages() {
		for _, written := range p.matter.MovedFrom {
			former := safeAddress(written)
			if !e.redirect(former, p) && !p.untranslated {
				d.notice("/%s%s does not lead to %s, since that address is taken", e.Prefix, former, p.file.Path)
			}
		}
	}
}

// redirect reports whether an address now leads to a page. It never takes the place of another page or of a file.
func (e *edition) redirect(address string, p *sitePage) bool {
	name, lower := address+"/index.html", strings.ToLower(address)
	if address == "" || e.taken[lower+"/index.html"] {
		return e.redirects[name] == p
	}
	for folder := lower; folder != "."; folder = path.Dir(folder) {
		if e.taken[folder] {
			return false
		}
	}
	e.redirects[name] = p
	e.taken[lower+"/index.html"] = true
	return true
}

func (d *Draft) redirectTo(p *sitePage) File {
	return File{Data: fmt.Appendf(nil, redirectPage, html.EscapeString(d.hrefOf(p)))}
}

// movedSection is an anchor that a page once had, and where it now leads.
type movedSection struct {
	Anchor string `json:"anchor"`
	Href   string `json:"href"`
}

// movedSections resolves the links of a page's former anchors, so that one which leads nowhere is a broken link.
func (h *host) movedSections() (moved []movedSection) {
	written := h.page.matter.MovedSections
	for _, anchor := range slices.Sorted(maps.Keys(written)) {
		link, ok := h.frontMatterLink(written[anchor])
		// A reader is sent on with no click, so never to another host.
		if ok && strings.HasPrefix(link, "/") && !strings.HasPrefix(link, "//") {
			moved = append(moved, movedSection{anchor, link})
		}
	}
	return moved
}
