package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Include is the text of another file, and the place where a page names it.
type Include struct {
	Span                 diag.Span
	Name, Language, Text string
	// Indent is put before each line of code but the first.
	Indent string
	// IsFrame is set for a line around MkDocs' list of files, which shows nothing.
	IsFrame bool
}

func (r *rendering) includesOf(node ast.Node) []Include {
	lines := node.Lines()
	if lines.Len() == 0 {
		return nil
	}
	return r.host.Includes(diag.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop})
}

// fill returns a line of the page with a text in the place of each include. One may run over several lines.
func (r *rendering) fill(line text.Segment, includes []Include, textOf func(Include) string) (filled string, changed bool) {
	var out strings.Builder
	out.WriteString(strings.Repeat(" ", line.Padding))
	done := line.Start
	for _, include := range includes {
		if include.Span.End <= line.Start || include.Span.Start >= line.Stop {
			continue
		}
		if include.Span.Start >= done {
			out.Write(r.source[done:include.Span.Start])
			out.WriteString(textOf(include))
		}
		done, changed = min(include.Span.End, line.Stop), true
	}
	if !changed {
		return string(line.Value(r.source)), false
	}
	out.Write(r.source[done:line.Stop])
	return out.String(), true
}

func asCode(include Include) string {
	return strings.ReplaceAll(strings.TrimSuffix(include.Text, "\n"), "\n", "\n"+include.Indent)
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
		filled, changed := r.fill(segment, includes, asCode)
		if !changed {
			code.WriteString(filled)
			origins = append(origins, diag.Span{Start: segment.Start, End: segment.Stop})
		} else if strings.TrimSpace(filled) != "" {
			for line := range strings.Lines(filled) {
				code.WriteString(strings.TrimSuffix(line, "\n") + "\n")
				origins = append(origins, diag.Span{Start: segment.Start, End: segment.Start})
			}
		}
	}
	return code.String(), origins
}

// withIncludes writes a paragraph or a line of markup, unless it only names files, and then those files.
func (r *rendering) withIncludes(node ast.Node, write func()) {
	includes, hasText := r.includesOf(node), false
	for i := 0; i < node.Lines().Len() && len(includes) > 0; i++ {
		rest, changed := r.fill(node.Lines().At(i), includes, func(Include) string { return "" })
		hasText = hasText || strings.TrimSpace(rest) != "" && (!changed || node.Kind() != page.KindMarkup)
	}
	if len(includes) == 0 || hasText {
		write()
	}
	r.writeIncludes(includes)
}

func (r *rendering) writeIncludes(includes []Include) {
	for _, include := range slices.DeleteFunc(includes, func(include Include) bool { return include.IsFrame }) {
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
func (includedHost) Tip(diag.Span) *Tip                       { return nil }
func (includedHost) Sentences(diag.Span) []Sentence           { return nil }
func (includedHost) Includes(diag.Span) []Include             { return nil }
func (includedHost) Partial(string, diag.Span) *Partial       { return nil }
func (includedHost) Flag(diag.Span) diag.Severity             { return "" }
func (includedHost) Messages(int) string                      { return "" }
