package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	fenceLanguage = pattern(`^[\w+#.-]+`)
	fenceTitle    = pattern(`\b(?:title|filename)=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))`)
	fenceLines    = pattern(`\{([\d,\s-]+)\}`)
)

// fenceInfo is what a fence's first line asks for. Words that it does not know are ignored.
type fenceInfo struct {
	language, title string
	// highlighted holds the first and last line of each range in `{1,3-5}`.
	highlighted [][2]int
}

func parseFenceInfo(line string) fenceInfo {
	info := fenceInfo{language: strings.ToLower(fenceLanguage().FindString(line))}
	if match := fenceTitle().FindStringSubmatch(line); match != nil {
		info.title = cmp.Or(match[1:]...)
	}
	if match := fenceLines().FindStringSubmatch(line); match != nil {
		for _, part := range strings.SplitN(match[1], ",", 100) {
			from, to, _ := strings.Cut(strings.TrimSpace(part), "-")
			first, _ := strconv.Atoi(from)
			last, _ := strconv.Atoi(cmp.Or(to, from))
			info.highlighted = append(info.highlighted, [2]int{first, last})
		}
	}
	return info
}

func (f fenceInfo) highlights(line int) bool {
	for _, lines := range f.highlighted {
		if lines[0] <= line && line <= lines[1] {
			return true
		}
	}
	return false
}

func (r *rendering) writeFence(node *ast.FencedCodeBlock) {
	var info fenceInfo
	if node.Info != nil {
		info = parseFenceInfo(string(node.Info.Value(r.source)))
	}
	if info.language != "mdx-code-block" {
		r.writeCode(node, info)
		return
	}
	// Docusaurus unwraps this fence, which hides components from other Markdown tools.
	var tags strings.Builder
	for line := range strings.Lines(r.rawText(node)) {
		if !moduleLine().MatchString(line) {
			tags.WriteString(line)
		}
	}
	r.writeRaw(node, tags.String())
}

func (r *rendering) writeCode(node ast.Node, info fenceInfo) {
	code := strings.ReplaceAll(r.rawText(node), "\r\n", "\n")
	r.prose.WriteString(code)
	if r.codeSize += len(code); r.codeSize > maxHighlightedPage {
		info.language = ""
	}
	r.write(`<div class="code">`)
	if info.title != "" {
		r.write(`<p class="code-title">%s</p>`, info.title)
	}
	r.write(`<pre tabindex="0"><code>`)
	for i, line := range r.highlighter.lines(info.language, code) {
		switch {
		case i < node.Lines().Len() && r.host.Flagged(node.Lines().At(i).Start):
			r.WriteString(`<mark class="flagged">` + line + "\n</mark>")
		case info.highlights(i + 1):
			r.WriteString("<mark>" + line + "\n</mark>")
		default:
			r.WriteString(line + "\n")
		}
	}
	r.write("</code></pre></div>\n")
}
