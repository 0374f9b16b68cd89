package page

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 100)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(extension.NewStrikethroughParser(), 500)),
	)
})

// maxFormattedCell bounds the cells that are parsed, since inline parsing can be quadratic.
const maxFormattedCell = 8 << 10

// ReadCell reads the Markdown of one cell.
func ReadCell(markdown string) Cell { return Cell{Markdown: markdown, Text: cellText(markdown)} }

// asides matches a code span, which stays, and what is no part of a cell's text: a footnote mark, an MDX comment, and
// the label of a link by reference. The definitions that the parser would need for those are elsewhere on the page.
var asides = regexp.MustCompile("(`+[^`]*`+)|\\[\\^[^\\]\\s]+\\]|\\{/\\*.*?\\*/\\}|<sup>.*?</sup>|(?:^|\\B)\\[([^\\]^]+)\\]\\[[^\\]^]*\\]")

// cellText returns what a reader takes for a cell's text: no emphasis, code marks, link targets, tags or struck words.
func cellText(markdown string) string {
	if !strings.ContainsAny(markdown, "*_`[<\\&~") {
		return strings.TrimSpace(markdown)
	}
	source := []byte(asides.ReplaceAllString(strings.ReplaceAll(markdown, `\|`, "|"), "$1$2"))
	if len(source) > maxFormattedCell {
		return strings.Trim(string(source), "` ")
	}
	var out []byte
	_ = ast.Walk(inlineParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch inline := node.(type) {
		case *east.Strikethrough:
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			out = append(out, inline.Label(source)...)
		case *ast.Text:
			if inline.IsRaw() {
				out = append(out, inline.Value(source)...)
			} else {
				out = append(out, unescape(inline.Value(source))...)
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(string(out))
}

var escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

func unescape(markdown []byte) []byte {
	return escapeOrEntity.ReplaceAllFunc(markdown, func(match []byte) []byte {
		if match[0] == '\\' {
			return match[1:]
		}
		return util.ResolveNumericReferences(util.ResolveEntityNames(match))
	})
}

var special = regexp.MustCompile("[\\\\`*_\\[\\]<>&|{}~$]")

// CellOfText writes text as a table cell in which no Markdown, HTML or MDX is at work.
func CellOfText(text string) string {
	return special.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// CellOfCode writes one line of text as a table cell that shows it as code.
func CellOfCode(text string) string { return strings.ReplaceAll(CodeSpan(text), "|", `\|`) }

// CodeSpan writes one line of text as inline code.
func CodeSpan(text string) string {
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
