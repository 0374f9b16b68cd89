package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/diag"
)

var (
	fenceLanguage = pattern(`^(?:\{\s*\.)?([\w+#.-]*)`)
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
	info := fenceInfo{language: strings.ToLower(fenceLanguage().FindStringSubmatch(line)[1])}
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
		r.writeCodeBlock(node, info)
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
	r.writeIncludes(r.includesOf(node))
}

func (r *rendering) writeCodeBlock(node ast.Node, info fenceInfo) {
	code, origins := r.expand(node)
	r.writeCode(code, origins, info)
}

// writeCode takes the span of each line in the page, if the code is the page's own.
func (r *rendering) writeCode(code string, origins []diag.Span, info fenceInfo) {
	code = strings.ReplaceAll(code, "\r\n", "\n")
	r.prose.WriteString(code)
	if r.codeSize += len(code); r.codeSize > maxHighlightedPage {
		info.language = ""
	}
	class := "code"
	if info.language == "mermaid" {
		// A script puts the drawing in its place, where the site has Mermaid.
		class, info.title = "code diagram", cmp.Or(info.title, "Diagram")+" (Mermaid source)"
	}
	r.write(`<div class="%s">`, class)
	if info.title != "" {
		r.write(`<p class="code-title">%s</p>`, info.title)
	}
	// The block is cut below a line that has a message.
	lines := r.highlighter.lines(info.language, code)
	r.write(codeStart)
	for i, line := range lines {
		var severity diag.Severity
		if i < len(origins) {
			severity = r.host.Flag(origins[i])
		}
		switch {
		case severity != "" && severity != Sound:
			r.WriteString(`<mark class="flagged ` + string(severity) + `">` + line + "\n</mark>")
		case info.highlights(i + 1):
			r.WriteString("<mark>" + line + "\n</mark>")
		default:
			r.WriteString(line + "\n")
		}
		if severity != "" && i+1 < len(lines) {
			r.write(codeEnd)
			r.writeMessages(origins[i].End)
			r.write(codeStart)
		}
	}
	r.write(codeEnd)
	if len(origins) > 0 {
		r.writeMessages(origins[len(origins)-1].End)
	}
	r.write("</div>\n")
}

// Sound is the flag of a line that has a message, and is not at fault.
const Sound diag.Severity = "sound"

// DiagramStart is in the HTML of a page that has a Mermaid diagram.
const DiagramStart = `<div class="code diagram">`

const codeStart, codeEnd = `<pre tabindex="0"><code>`, "</code></pre>"
