package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Include is the text of another file, and the place where a page names it.
type Include struct {
	Span                 diag.Span
	Name, Language, Text string
}

func (r *rendering) includesOf(node ast.Node) []Include {
	lines := node.Lines()
	if lines.Len() == 0 {
		return nil
	}
	return r.host.Includes(diag.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop})
}

// isScissors picks out the lines around a list of files in MkDocs.
func isScissors(line string) bool {
	return strings.Contains(line, "8<") && strings.Trim(line, "-8< \t\r\n") == ""
}

func includeIn(includes []Include, line diag.Span) int {
	return slices.IndexFunc(includes, func(include Include) bool { return line.Start <= include.Span.Start && include.Span.Start < line.End })
}

// expand returns a code block's text with its includes filled in, and the span that each line has in the page.
func (r *rendering) expand(block ast.Node) (string, []diag.Span) {
	var (
		code     strings.Builder
		origins  []diag.Span
		includes = r.includesOf(block)
	)
	for i := range block.Lines().Len() {
		segment := block.Lines().At(i)
		line, origin := string(segment.Value(r.source)), diag.Span{Start: segment.Start, End: segment.Stop}
		if at := includeIn(includes, origin); at >= 0 {
			indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			for included := range strings.Lines(includes[at].Text) {
				code.WriteString(indent + strings.TrimSuffix(included, "\n") + "\n")
				origins = append(origins, diag.Span{Start: origin.Start, End: origin.Start})
			}
		} else if len(includes) == 0 || !isScissors(line) {
			code.WriteString(line)
			origins = append(origins, origin)
		}
	}
	return code.String(), origins
}

// withIncludes writes a paragraph or a line of markup, unless it only names files, and then those files.
func (r *rendering) withIncludes(node ast.Node, write func()) {
	includes, hasText := r.includesOf(node), false
	for i := 0; i < node.Lines().Len() && len(includes) > 0; i++ {
		segment := node.Lines().At(i)
		line := string(segment.Value(r.source))
		if at := includeIn(includes, diag.Span{Start: segment.Start, End: segment.Stop}); at < 0 {
			hasText = hasText || !isScissors(line)
		} else if span := includes[at].Span; node.Kind() != page.KindMarkup {
			hasText = hasText || strings.TrimSpace(strings.Replace(line, strings.TrimSpace(string(r.source[span.Start:span.End])), "", 1)) != ""
		}
	}
	if len(includes) == 0 || hasText {
		write()
	}
	for _, include := range includes {
		r.framed(Fence, include.Span.Start, func() {
			if !slices.Contains([]string{"md", "mdx"}, include.Language) {
				r.writeCode(include.Text, nil, fenceInfo{language: include.Language, title: include.Name})
				return
			}
			document := New(page.ParseTree([]byte(include.Text)))
			body, passages := document.Render(includedHost{r.host, include.Span}, r.highlighter)
			if title := document.Title; title.Text != "" {
				r.write("<h2>%s</h2>\n", title.Text)
			}
			r.trusted(body)
			for _, passage := range passages {
				r.prose.WriteString(passage.Heading.Text + " " + passage.Text + " ")
			}
		})
	}
}

// includedHost serves included Markdown, whose offsets are not the page's. Its links are read from the page.
type includedHost struct {
	page Host
	at   diag.Span
}

func (h includedHost) Link(destination string, _ diag.Span) (string, bool) {
	if strings.HasPrefix(destination, "#") {
		return destination, true
	}
	return h.page.Link(destination, h.at)
}

func (h includedHost) Image(destination string, _ diag.Span) (string, bool) {
	return h.page.Image(destination, h.at)
}

func (includedHost) Frame(Target, int) (before, after string) { return "", "" }
func (includedHost) Sentences(diag.Span) []Sentence           { return nil }
func (includedHost) Includes(diag.Span) []Include             { return nil }
func (includedHost) Flag(diag.Span) diag.Severity             { return "" }
func (includedHost) Messages(int) string                      { return "" }
