package page

import (
	"bytes"
	"html"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Themes have shortcodes, tags and components of their own for commands and output.
const verbatimNames = `(?i:output|text|code|code-?block|terminal|console|command|shell|highlight)`

var (
	verbatimOpening = regexp.MustCompile(`^\s*(?:\{\{[<%]\s*` + verbatimNames + `(?:\s[^{}]*)?[>%]\}\}|\{%-?\s*` + verbatimNames + `\s[^{}]*%\}|<(?:CodeBlock|Terminal)(?:\s[^<>]*)?>\s*(?:\{` + "`" + `)?)\s*$`)
	verbatimClosing = regexp.MustCompile(`\{\{[<%]\s*/\s*` + verbatimNames + `\s*[>%]\}\}|\{%-?\s*end` + verbatimNames + `|</(?:CodeBlock|Terminal)>`)
)

// verbatimParser reads what stands between such tags as indented code, unless that holds a fence.
type verbatimParser struct{}

func (verbatimParser) Trigger() []byte { return []byte("{<") }

func (verbatimParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !verbatimOpening.Match(line) || !closesVerbatim(reader.Source()[segment.Stop:]) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewCodeBlock(), parser.NoChildren
}

// closesVerbatim stops at the next opening, so that no line is searched twice.
func closesVerbatim(rest []byte) bool {
	for line := range bytes.Lines(rest) {
		switch {
		case bytes.Contains(line, []byte("```")) || verbatimOpening.Match(bytes.TrimLeft(line, "> ")):
			return false
		case verbatimClosing.Match(line):
			return true
		}
	}
	return false
}

func (verbatimParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	reader.AdvanceToEOL()
	at := verbatimClosing.FindIndex(line)
	end := len(line)
	if at != nil {
		end = at[0]
	}
	// A component is given its text as a template string.
	start := len(line) - len(bytes.TrimPrefix(bytes.TrimLeft(line, " "), []byte("{`")))
	if start > end || !bytes.HasSuffix(line[:start], []byte("{`")) {
		start = 0
	}
	closer := bytes.LastIndex(line[start:end], []byte("`}"))
	if closer >= 0 {
		end = start + closer
	}
	if start > 0 || end < len(line) {
		segment = text.NewSegment(max(segment.Stop-len(line)+start, segment.Start), max(segment.Stop-len(line)+end, segment.Start))
	}
	node.Lines().Append(segment)
	if at != nil {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

func (verbatimParser) Close(ast.Node, text.Reader, parser.Context) {}
func (verbatimParser) CanInterruptParagraph() bool                 { return true }
func (verbatimParser) CanAcceptIndentedLine() bool                 { return false }

var markupInText = regexp.MustCompile(`(?s)<!--.*?-->|\{/\*.*?\*/\}|</?(?:pre|code|samp|kbd|span|b|strong|em|br|div|p)(?:\s[^<>]*)?/?>|\{\{[<%][^{}]*[>%]\}\}|&#?\w+;`)

// WithoutMarkup returns a text as a browser shows it: with no comments, shortcodes, entities, or tags that only style it.
func (t Text) WithoutMarkup() Text {
	var edits []diag.Edit
	for _, at := range markupInText.FindAllStringIndex(t.String, -1) {
		edit := diag.Edit{Span: diag.Span{Start: at[0], End: at[1]}}
		if t.String[at[0]] == '&' {
			edit.Text = html.UnescapeString(t.String[at[0]:at[1]])
		}
		edits = append(edits, edit)
	}
	if edits == nil {
		return t
	}
	return t.Edited(edits)
}
