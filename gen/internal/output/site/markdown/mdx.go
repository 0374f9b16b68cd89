package markdown

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

var (
	moduleLine    = pattern(`^(?:import\s+(?:[\w*{].*\sfrom\s+)?['"][^'"\s]+['"]\s*(?:;|//|$)|import\s+\{[\w\s,]*$|export\s+(?:const|let|function|default)\s(?:.*[=({]|\s*\w+;?\s*$))`)
	defaultImport = pattern(`(?m)^import\s+(\w+)(?:\s*,\s*\{[^}]*\})?\s+from\s+['"]([^'"]+)['"]`)
	// MDX takes these for link definitions even where they hold a parenthesis, and CommonMark does not.
	linkComments = pattern(`^(?:\[(?://|comment)\]: (?:#|<>) \(.*\)\s*)+$`)
	mdxComment   = pattern(`(?s)\{/\*.*?\*/\}`)
)

// pattern compiles on first use, so that commands which build no site do not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (d *Document) noteImports(text string) {
	for _, match := range defaultImport().FindAllStringSubmatch(text, -1) {
		d.imports[match[1]] = match[2]
	}
}

// removeModules takes out MDX's import and export statements and `[//]: #` comments, and notes what is imported.
// An export may hold tags, and runs to the next blank line.
func (d *Document) removeModules() {
	inExport := false
	for node, next := d.root.FirstChild(), ast.Node(nil); node != nil; node = next {
		next = node.NextSibling()
		isText := node.Kind() == ast.KindParagraph
		inExport = inExport && !node.HasBlankPreviousLines() && (isText || node.Kind() == page.KindMarkup || node.Kind() == page.KindIndent)
		fence, isFence := node.(*ast.FencedCodeBlock)
		if isFence && string(fence.Language(d.source)) == "mdx-code-block" {
			d.noteImports(d.rawText(fence))
		}
		if isText {
			text := d.rawText(node)
			if linkComments().MatchString(text) {
				d.root.RemoveChild(d.root, node)
				continue
			}
			if first, _, _ := strings.Cut(text, "\n"); moduleLine().MatchString(first) {
				d.noteImports(text)
				inExport = strings.HasPrefix(first, "export")
				d.root.RemoveChild(d.root, node)
				continue
			}
		}
		if inExport {
			d.root.RemoveChild(d.root, node)
		}
	}
}
