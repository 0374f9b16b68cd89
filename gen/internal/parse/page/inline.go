package page

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Code is an inline code span.
type Code struct {
	// Span includes the backticks.
	Span diag.Span
	Text string
	// InTable is set when it is in a table's cell, where a pipe must be escaped.
	InTable bool
}

// CellText is Text as a table shows it.
func (c *Code) CellText() string { return strings.ReplaceAll(c.Text, `\|`, "|") }

// CodeSpans returns what stands between the backticks of each code span of a text, outside its comments.
func CodeSpans(text string) (spans []diag.Span) {
	block := Text{String: text + "\n", lines: []lineOrigin{{}}}
	unclosed := map[string]bool{}
	for i := 0; i < len(text); {
		style, isComment := commentAt(text[i:])
		switch {
		case isComment && !unclosed[style.open]:
			body, _, closed := strings.Cut(text[i:], style.close)
			unclosed[style.open] = !closed
			if closed {
				i += len(body)
			}
		case text[i] == '`':
			var code *Code
			code, i = readCode(block, i, unclosed)
			if code != nil {
				written := text[code.Span.Start:code.Span.End]
				inside := strings.TrimLeft(written, "` \n")
				start := code.Span.End - len(inside)
				spans = append(spans, diag.Span{Start: start, End: start + len(strings.TrimRight(inside, "` \n"))})
			}
		case text[i] == '\\':
			i += 2
		default:
			i++
		}
	}
	return spans
}

type commentStyle struct{ open, close string }

var commentStyles = []commentStyle{{"<!--", "-->"}, {"{/*", "*/}"}}

func commentAt(s string) (commentStyle, bool) {
	for _, style := range commentStyles {
		if strings.HasPrefix(s, style.open) {
			return style, true
		}
	}
	return commentStyle{}, false
}

// scan finds the directives of one block. As in CommonMark, whichever of a code span and a comment
// opens first wins, so a directive inside code is only text.
func (w *walker) scan(block Text, isMarkup bool) {
	var (
		s        = block.String
		found    []*Directive
		code     *Code
		hasProse bool
		// unclosed remembers the openers that have no closer, so that a run of them is not quadratic.
		unclosed = map[string]bool{}
	)
	for i := 0; i < len(s); {
		if style, ok := commentAt(s[i:]); ok && !unclosed[style.open] {
			body, _, closed := strings.Cut(s[i+len(style.open):], style.close)
			if closed {
				end := i + len(style.open) + len(body) + len(style.close)
				if directive := w.directive(body, block.Span(diag.Span{Start: i, End: end})); directive != nil {
					directive.Code = code
					found = append(found, directive)
				}
				i = end
				continue
			}
			unclosed[style.open] = true
			w.reportUnclosed(block, i, "comment")
			if isMarkup {
				break
			}
			i += len(style.open)
			continue
		}
		switch c := s[i]; {
		case c == '`':
			code, i = readCode(block, i, unclosed)
			hasProse = true
			continue
		case strings.IndexByte(" \t\n*_", c) >= 0:
			// Emphasis may close between a code span and its directive.
		case code != nil && strings.HasPrefix(s[i:], "\u00a0"):
			i++
		case c == '\\':
			i++
			code, hasProse = nil, true
		default:
			if opening := brokenOpeningAt(s[i:]); opening != "" {
				w.report(diag.Newf(diag.Directive, block.Span(diag.Span{Start: i, End: i + len(opening) - 1}), "this is not a comment, so it is not a directive").
					WithHelp("open it with <!-- or, in MDX, with {/*"))
				i += len(opening) - 1
			}
			code, hasProse = nil, true
		}
		i++
	}

	inTable := len(found) > 0 && !isMarkup && readTable(block) != nil
	for _, directive := range found {
		if directive.Code != nil {
			directive.Code.InTable = inTable
		}
	}
	w.page.Directives = append(w.page.Directives, found...)
	if !isMarkup || hasProse {
		w.waiting = nil
		return
	}
	for _, directive := range found {
		directive.Alone = true
		w.wait(directive)
	}
}

func brokenOpeningAt(s string) string {
	if strings.IndexByte("<{/[", s[0]) < 0 {
		return ""
	}
	return brokenOpening.FindString(s[:min(len(s), 40)])
}

// wait queues a directive for the next block. One block bears one claim, so an earlier claim is left without.
func (w *walker) wait(directive *Directive) {
	switch verb := w.verbs.named(directive.Verb); {
	case !verb.Attaches:
		return
	case !verb.Shares:
		w.waiting = slices.DeleteFunc(w.waiting, func(earlier *Directive) bool { return !w.verbs.named(earlier.Verb).Shares })
	}
	w.waiting = append(w.waiting, directive)
}

func (w *walker) reportUnclosed(block Text, at int, what string) {
	rest := block.String[at:]
	line, _, _ := strings.Cut(rest, "\n")
	span := block.Span(trim(line, at))
	if directiveOpening.MatchString(rest) {
		w.report(diag.Newf(diag.Directive, span, "this %s is never closed, so a directive is not read", what))
	} else if strings.Contains(rest, "apiVersion:") {
		w.report(diag.Newf(diag.Syntax, span, "this %s is never closed, and hides the examples below it", what))
	}
}

// readCode reads the code span that opens at start. It returns nil if the backticks are only text.
func readCode(block Text, start int, unclosed map[string]bool) (*Code, int) {
	s := block.String
	run := func(at int) int { return len(s[at:]) - len(strings.TrimLeft(s[at:], "`")) }
	ticks := s[start : start+run(start)]
	from := start + len(ticks)
	for i := from; !unclosed[ticks]; {
		next := strings.Index(s[i:], ticks)
		if next < 0 {
			unclosed[ticks] = true
			break
		}
		i += next
		if run(i) == len(ticks) {
			end := i + len(ticks)
			return &Code{Span: block.Span(diag.Span{Start: start, End: end}), Text: strings.TrimSpace(strings.ReplaceAll(s[from:i], "\n", " "))}, end
		}
		i += run(i)
	}
	return nil, from
}
