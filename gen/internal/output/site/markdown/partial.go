package markdown

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
)

// Partial is a Markdown file that an MDX page imports, and shows as a component.
type Partial struct {
	Title Heading
	// Body is trusted.
	Body     string
	Passages []Passage
}

var (
	markdownFile = pattern(`(?i)^[^!?]*\.mdx?$`)
	codeOrProp   = pattern(`(?s)<code[ >].*?</code>|\{props\.(\w+)\}`)
	componentTag = pattern(`^</?([A-Z]\w*)[\s/>]`)
)

// ImportedMarkdown lists the paths of the Markdown files that the page imports, as it writes them.
func (d *Document) ImportedMarkdown() []string {
	paths := slices.Compact(slices.Sorted(maps.Values(d.imports)))
	return slices.DeleteFunc(paths, func(path string) bool { return !markdownFile().MatchString(path) })
}

// writePartial reports whether a tag, as it is written, is that of a partial which can be shown.
func (r *rendering) writePartial(node ast.Node, token html.Token, written string) bool {
	tag := componentTag().FindStringSubmatch(written)
	if tag == nil || !markdownFile().MatchString(r.imports[tag[1]]) {
		return false
	}
	if strings.HasPrefix(written, "</") {
		return true
	}
	path := r.imports[tag[1]]
	partial := r.host.Partial(path, r.spanOf(node, path))
	if partial == nil {
		return false
	}
	if partial.Title.ID != "" {
		r.startPassage(Heading{Level: 2, ID: partial.Title.ID, Text: partial.Title.Text})
		r.write(`<h2 id="%s">%s</h2>`+"\n", partial.Title.ID, partial.Title.Text)
	}
	r.trusted(withProps(partial.Body, token))
	for _, passage := range partial.Passages {
		if passage.Heading.ID != "" {
			r.startPassage(passage.Heading)
		}
		r.prose.WriteString(passage.Text + " ")
	}
	return true
}

// withProps fills in each {props.name} outside code for which the tag gives plain text.
func withProps(body string, tag html.Token) string {
	return codeOrProp().ReplaceAllStringFunc(body, func(found string) string {
		value, isGiven := attribute(tag, strings.ToLower(codeOrProp().FindStringSubmatch(found)[1]))
		if !isGiven || strings.HasPrefix(value, "{") {
			return found
		}
		// The body is trusted, so the text must not open a shortcode.
		return strings.ReplaceAll(html.EscapeString(value), "{", "&#123;")
	})
}
