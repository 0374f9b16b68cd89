package markdown

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"github.com/docproof/docproof/gen/internal/diag"
)

var (
	// Browsers read a backslash as a slash.
	outsideAddress = pattern(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2})`)
	safeAddress    = pattern(`^(?i:https?://|//|mailto:|tel:|ftp://|ircs?://)`)
	embeddedImage  = pattern(`^data:image/(?:png|jpeg|gif|webp|avif);base64,`)
)

// Address returns where a link may lead, or false if it leads nowhere or would run script.
func Address(host Host, destination string, at diag.Span) (string, bool) {
	// Docusaurus's way to name a file of the static folder.
	destination = strings.TrimPrefix(strings.TrimSpace(destination), "pathname://")
	if outsideAddress().MatchString(destination) {
		return destination, safeAddress().MatchString(destination)
	}
	return host.Link(destination, at)
}

// IsSafeAddress reports whether an address is on another host, and runs no script.
func IsSafeAddress(address string) bool { return safeAddress().MatchString(address) }

// spanOf finds a destination in the text that follows a node's start, else points at the node.
func (r *rendering) spanOf(node ast.Node, destination string) diag.Span {
	start := min(max(node.Pos(), 0), len(r.source))
	nearby := r.source[start:min(start+len(destination)+2000, len(r.source))]
	for _, opener := range []string{"](", "](<", `="`, `='`} {
		if at := bytes.Index(nearby, []byte(opener+destination)); at >= 0 {
			at += start + len(opener)
			return diag.Span{Start: at, End: at + len(destination)}
		}
	}
	return diag.Span{Start: start, End: min(start+1, len(r.source))}
}

func (r *rendering) writeLink(node ast.Node, destination, title string, label func()) {
	address, ok := Address(r.host, destination, r.spanOf(node, destination))
	if !ok {
		r.write(`<span class="dead-link" title="This link leads nowhere">`)
		label()
		r.write("</span>")
		return
	}
	r.write(`<a href="%s"`, address)
	r.writeAttributes([]html.Attribute{{Key: "title", Val: title}})
	r.write(">")
	label()
	r.write("</a>")
}

func (r *rendering) writeAutoLink(node *ast.AutoLink) {
	destination := string(node.URL(r.source))
	if node.AutoLinkType == ast.AutoLinkEmail {
		destination = "mailto:" + strings.TrimPrefix(destination, "mailto:")
	}
	label := func() { r.write("%s", string(node.Label(r.source))) }
	if insideLink(node) {
		label()
		return
	}
	r.writeLink(node, destination, "", label)
}

func insideLink(node ast.Node) bool {
	for node = node.Parent(); node != nil; node = node.Parent() {
		if node.Kind() == ast.KindLink {
			return true
		}
	}
	return false
}

// writeImage shows an image of the site. One on another host becomes a link, so that reading a page
// tells no third party about the reader.
func (r *rendering) writeImage(node ast.Node, destination, alt string, attributes []html.Attribute) {
	destination = strings.TrimPrefix(strings.TrimSpace(destination), "pathname://")
	address, ok := destination, embeddedImage().MatchString(destination)
	if !outsideAddress().MatchString(destination) {
		address, ok = r.host.Image(destination, r.spanOf(node, destination))
	}
	if ok {
		r.write(`<img src="%s" alt="%s" loading="lazy"`, address, alt)
		r.writeAttributes(attributes)
		r.write(">")
		return
	}
	if alt == "" {
		alt = "Image"
	}
	remote, err := url.Parse(destination)
	switch {
	case err != nil || !safeAddress().MatchString(destination):
		r.write(`<span class="absent-image">%s <small>missing image</small></span>`, alt)
	case insideLink(node) || r.isOpen("a"):
		r.write("%s", alt)
	default:
		r.write(`<a class="absent-image" href="%s">%s <small>on %s</small></a>`, destination, alt, remote.Host)
	}
}
