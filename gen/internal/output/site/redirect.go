package site

import (
	"fmt"
	"html"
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

// assignRedirects makes the address that spells out a page's path lead to the page, where that is not its own.
func (e *edition) assignRedirects() {
	e.redirects = map[string]*sitePage{}
	for _, p := range e.pages() {
		literal := safeAddress(p.literalAddress())
		lower := strings.ToLower(literal)
		if literal != "" && literal != p.wantedAddress() && !e.taken[lower] && !e.taken[lower+"/index.html"] {
			e.redirects[literal+"/index.html"] = p
			e.taken[lower+"/index.html"] = true
		}
	}
}

func (d *Draft) redirectTo(p *sitePage) File {
	return File{Data: fmt.Appendf(nil, redirectPage, html.EscapeString(d.hrefOf(p)))}
}
