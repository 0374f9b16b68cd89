package markdown

import (
	"cmp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

const (
	admonitionStart = `<div class="admonition admonition-%s" role="note"><p class="admonition-title">`
	tabMarker       = "==="
)

var alertLine = pattern(`^\[!([A-Za-z]+)\]\s*$`)

// findAlert messages a quote that is one of GitHub's `> [!NOTE]`, and takes that line out of it.
func (d *Document) findAlert(quote *ast.Blockquote) {
	paragraph, ok := quote.FirstChild().(*ast.Paragraph)
	if !ok || paragraph.Lines().Len() == 0 {
		return
	}
	first := paragraph.Lines().At(0)
	if alert := alertLine().FindSubmatch(first.Value(d.source)); alert != nil {
		d.alerts[quote] = strings.ToLower(string(alert[1]))
		for paragraph.HasChildren() && paragraph.FirstChild().Pos() < first.Stop {
			paragraph.RemoveChild(paragraph, paragraph.FirstChild())
		}
	}
}

func (r *rendering) writeQuote(quote *ast.Blockquote) {
	name, isAlert := r.alerts[quote]
	if !isAlert {
		r.writeStandard(quote)
		return
	}
	r.write(admonitionStart+"%s</p>", admonitionStyle(name), capitalised(name))
	r.children(quote)
	r.write("</div>\n")
}

// writeMarker writes Docusaurus's admonitions, which run to a closing line, and MkDocs' admonitions and tabs,
// which hold what is indented below them.
func (r *rendering) writeMarker(node *page.Markup) {
	name := strings.ToLower(cmp.Or(node.Name, "note"))
	title := func() {
		if node.HasChildren() {
			r.children(node.FirstChild())
		} else {
			r.write("%s", capitalised(name))
		}
	}
	switch node.Marker {
	case ":::":
		if node.Name == "" {
			r.end(":::")
			return
		}
		r.write(admonitionStart, admonitionStyle(name))
		title()
		r.write("</p>\n")
		r.begin(":::", "</div>\n")
	case "!!!":
		r.write(admonitionStart, admonitionStyle(name))
		title()
		r.write("</p>\n")
		r.writeIndented(node)
		r.write("</div>\n")
	case tabMarker:
		if !isTab(node, ast.Node.PreviousSibling) {
			// MkDocs links the tabs of a page by their labels.
			r.write(`<div class="tabs" data-group="page">`)
		}
		r.write(`<div class="tab"><p class="tab-label">`)
		title()
		r.write("</p>\n")
		r.writeIndented(node)
		r.write("</div>\n")
		if !isTab(node, ast.Node.NextSibling) {
			r.write("</div>\n")
		}
	default:
		r.write(`<details class="admonition admonition-%s"%s><summary class="admonition-title">`, admonitionStyle(name), map[string]string{"???+": " open"}[node.Marker])
		title()
		r.write("</summary>\n")
		r.writeIndented(node)
		r.write("</details>\n")
	}
}

func (r *rendering) writeIndented(marker ast.Node) {
	for node := marker.NextSibling(); node != nil && node.Kind() == page.KindIndent; node = node.NextSibling() {
		r.children(node)
	}
}

// beside returns the nearest sibling in one direction that is no indent, if that is markup.
func beside(node ast.Node, step func(ast.Node) ast.Node) *page.Markup {
	for node = step(node); node != nil && node.Kind() == page.KindIndent; {
		node = step(node)
	}
	markup, _ := node.(*page.Markup)
	return markup
}

func isTab(node ast.Node, step func(ast.Node) ast.Node) bool {
	markup := beside(node, step)
	return markup != nil && markup.Marker == tabMarker
}

// belongsToMarker reports whether writeIndented has written a node.
func belongsToMarker(node ast.Node) bool {
	if node.Kind() != page.KindIndent {
		return false
	}
	markup := beside(node, ast.Node.PreviousSibling)
	return markup != nil && markup.Marker != "" && markup.Marker != ":::"
}

func admonitionStyle(name string) string {
	switch name {
	case "tip", "success", "hint", "check", "done":
		return "tip"
	case "info", "important", "todo", "abstract", "summary", "question", "faq", "help", "example":
		return "info"
	case "warning", "caution", "attention":
		return "warning"
	case "danger", "error", "failure", "bug":
		return "danger"
	}
	return "note"
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
