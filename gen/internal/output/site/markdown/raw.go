package markdown

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
)

// A page's raw HTML is never copied. It is read as tokens, and those on these lists are written anew.
// With no class and no style, a page cannot imitate the verified mark either.
var (
	pairedTags = strings.Fields(`a abbr b blockquote caption center cite code colgroup dd del details dfn div dl dt em
		figcaption figure h2 h3 h4 h5 h6 i ins kbd li mark ol p pre q s samp small span strong sub summary sup
		table tbody td tfoot th thead tr u ul var`)
	voidTags       = []string{"br", "hr", "wbr", "col"}
	keptAttributes = []string{"id", "title", "lang", "dir", "align", "colspan", "rowspan", "scope", "start", "width", "height"}
	// Only what these hold is shown.
	unwrappedTags = []string{"font", "picture", "source", "section", "article", "aside", "header", "footer", "nav", "main", "codeblock"}
	embeddingTags = []string{"iframe", "video", "audio", "embed"}
)

// maxOpenElements bounds the work of finding the element that an end tag ends.
const maxOpenElements = 100

type element struct {
	name, endTag string
	ended        bool
}

// elements are those that the page has opened and not closed. Those below floor were opened outside
// the Markdown node being written, so they cannot be closed until it is.
type elements struct {
	open  []element
	floor int
	// tabs is the latest <Tabs> tag.
	tabs html.Token
}

func (r *rendering) begin(name, endTag string) {
	if len(r.open) == maxOpenElements {
		r.WriteString(endTag)
		return
	}
	r.open = append(r.open, element{name: name, endTag: endTag})
}

func (r *rendering) isOpen(name string) bool {
	return slices.ContainsFunc(r.open, func(e element) bool { return e.name == name && !e.ended })
}

func (r *rendering) end(name string) {
	for i, candidate := range slices.Backward(r.open) {
		if candidate.name == name && !candidate.ended {
			r.open[i].ended = true
			r.closeEnded()
			return
		}
	}
}

func (r *rendering) closeEnded() {
	if i := slices.IndexFunc(r.open[r.floor:], func(e element) bool { return e.ended }); i >= 0 {
		r.closeDownTo(r.floor + i)
	}
}

func (r *rendering) closeDownTo(depth int) {
	for _, open := range slices.Backward(r.open[depth:]) {
		r.WriteString(open.endTag)
	}
	r.open = r.open[:depth]
}

// tokens yields each token of raw HTML or JSX with its text as written.
func tokens(raw string) iter.Seq2[html.Token, string] { return htmlTokens(quoteExpressions(raw)) }

func htmlTokens(raw string) iter.Seq2[html.Token, string] {
	return func(yield func(html.Token, string) bool) {
		tokenizer := html.NewTokenizer(strings.NewReader(raw))
		for tokenizer.Next() != html.ErrorToken {
			written := string(tokenizer.Raw())
			if !yield(tokenizer.Token(), written) {
				return
			}
		}
	}
}

// quoteExpressions rewrites JSX's name={expression} as name="{expression}", which an HTML tokenizer can read.
func quoteExpressions(raw string) string {
	var quoted strings.Builder
	for {
		start := strings.Index(raw, "={") + 1
		if start == 0 {
			break
		}
		end := start
		for depth := 0; end < len(raw) && (end == start || depth > 0); end++ {
			switch raw[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		if inTag := strings.LastIndexByte(raw[:start], '>') <= strings.LastIndexByte(raw[:start], '<'); inTag {
			quoted.WriteString(raw[:start] + `"` + html.EscapeString(raw[start:end]) + `"`)
		} else {
			quoted.WriteString(raw[:end])
		}
		raw = raw[end:]
	}
	return quoted.String() + raw
}

func attribute(token html.Token, key string) (string, bool) {
	for _, attribute := range token.Attr {
		if attribute.Key == key {
			return attribute.Val, true
		}
	}
	return "", false
}

func (r *rendering) writeRaw(node ast.Node, raw string) {
	inProgram := false
	for token, written := range tokens(raw) {
		switch {
		case token.Type == html.CommentToken:
		case token.Type != html.TextToken && (token.Data == "script" || token.Data == "style") && node.Type() == ast.TypeBlock:
			inProgram = token.Type != html.EndTagToken
		case inProgram:
		case token.Type == html.TextToken:
			r.write("%s", token.Data)
			r.prose.WriteString(token.Data + " ")
		case r.writePartial(node, token, written):
		case !r.writeTag(node, token):
			// Most unknown tags in docs are placeholders such as <name>, which a reader needs to see.
			r.write("%s", written)
		}
	}
}

// writeTag reports whether it knows the tag.
func (r *rendering) writeTag(node ast.Node, token html.Token) bool {
	name := token.Data
	if name == "h1" {
		name = "h2"
	}
	paired := slices.Contains(pairedTags, name) || name == "tabs" || name == "tabitem"
	embeds := slices.Contains(embeddingTags, name)
	switch {
	case token.Type == html.DoctypeToken:
		return false
	case token.Type == html.EndTagToken && name != "br":
		r.end(name)
		return paired || embeds || name == "img" || slices.Contains(unwrappedTags, name)
	case slices.Contains(voidTags, name):
		r.write("<%s>", name)
	case name == "img":
		alt, _ := attribute(token, "alt")
		r.writeImage(node, r.sourceOf(token), alt, token.Attr)
	case embeds:
		source := r.sourceOf(token)
		if source != "" {
			r.writeLink(node, source, "", func() { r.write("%s", source) })
		}
	case paired:
		r.writeStartTag(node, name, token)
		if token.Type == html.SelfClosingTagToken {
			r.end(name)
		}
	default:
		return slices.Contains(unwrappedTags, name)
	}
	return true
}

func (r *rendering) writeStartTag(node ast.Node, name string, token html.Token) {
	switch name {
	case "tabs":
		group, _ := attribute(token, "groupid")
		r.tabs = token
		r.write(`<div class="tabs" data-group="%s">`, group)
		r.begin(name, "</div>")
		return
	case "tabitem":
		label, _ := attribute(token, "label")
		value, _ := attribute(token, "value")
		r.write(`<div class="tab"`)
		if chosen, ok := attribute(r.tabs, "defaultvalue"); ok && chosen == value {
			r.write(" data-default")
		} else {
			r.writeFlag(token, "default", "data-default")
		}
		r.write(`><p class="tab-label">%s</p>`, cmp.Or(label, listedLabel(r.tabs, value), value, "Tab"))
		r.begin(name, "</div>")
		return
	}
	r.write("<%s", name)
	r.writeAttributes(token.Attr)
	r.writeFlag(token, "open", "open")
	if name == "a" {
		if anchor, ok := attribute(token, "name"); ok {
			r.write(` name="%s"`, anchor)
		}
		if destination, ok := attribute(token, "href"); ok {
			if address, ok := Address(r.host, destination, r.spanOf(node, destination)); ok {
				r.write(` href="%s"`, address)
			}
		}
	}
	r.write(">")
	r.begin(name, "</"+name+">")
}

var tabEntry = pattern(`(label|value)['"]?:\s*['"]([^'"]*)['"]`)

// listedLabel finds a tab's label in the older form <Tabs values={[{label: 'A', value: 'a'}]}>.
func listedLabel(tabs html.Token, value string) string {
	const enough = 4096
	values, _ := attribute(tabs, "values")
	for entry := range strings.SplitSeq(values[:min(len(values), enough)], "}") {
		fields := map[string]string{}
		for _, match := range tabEntry().FindAllStringSubmatch(entry, 2) {
			fields[match[1]] = match[2]
		}
		if fields["value"] == value {
			return fields["label"]
		}
	}
	return ""
}

func (r *rendering) writeFlag(token html.Token, key, as string) {
	if _, ok := attribute(token, key); ok {
		r.write(" %s", as)
	}
}

func (r *rendering) writeAttributes(attributes []html.Attribute) {
	for _, attribute := range attributes {
		if attribute.Val != "" && slices.Contains(keptAttributes, attribute.Key) {
			r.write(` %s="%s"`, attribute.Key, strings.Trim(attribute.Val, "{}"))
		}
	}
}

var quotedPath = pattern(`['"]([^'"]+)['"]`)

// sourceOf reads src, also in MDX's forms {Imported}, {require('path').default} and {useBaseUrl('path')}.
func (r *rendering) sourceOf(token html.Token) string {
	source, _ := attribute(token, "src")
	if !strings.HasPrefix(source, "{") {
		return source
	}
	if match := quotedPath().FindStringSubmatch(source); match != nil {
		return match[1]
	}
	return cmp.Or(r.imports[strings.Trim(source, "{ }")], source)
}
