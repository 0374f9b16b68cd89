package site

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// host answers the Markdown renderer's questions about one page.
type host struct {
	draft *Draft
	page  *sitePage
	// shown counts the findings that have been placed, and placed holds the indexes of the results that have.
	shown  int
	placed map[int]bool
	broken []diag.Diagnostic
	seen   map[diag.Diagnostic]bool
}

// maxBrokenLinks bounds the findings for one page, each of which quotes a line that may be long.
const maxBrokenLinks = 500

func (h *host) Link(destination string, at diag.Span) (string, bool) {
	return h.resolve("link", destination, at)
}

func (h *host) Image(destination string, at diag.Span) (string, bool) {
	return h.resolve("image", destination, at)
}

// frontMatterLink finds the link's place by its text, since front matter keeps no positions.
func (h *host) frontMatterLink(destination string) (string, bool) {
	start := max(bytes.Index(h.page.file.Source, []byte(destination)), 0)
	return markdown.Address(h, destination, diag.Span{Start: start, End: start + len(destination)})
}

func (h *host) resolve(what, destination string, at diag.Span) (string, bool) {
	led, known := h.page.links[destination]
	if !known {
		led = h.draft.resolve(h.page, destination)
		h.page.links[destination] = led
	}
	if led.fault != "" && len(h.broken) < maxBrokenLinks {
		if found := diag.Newf(diag.BrokenLink, at, "broken %s: %s", what, led.fault); !h.seen[found] {
			h.seen[found] = true
			h.broken = append(h.broken, found)
		}
	}
	return led.href, led.href != ""
}

func shortcode(name string, index int) (before, after string) {
	return fmt.Sprintf("{{< %s %d >}}", name, index), fmt.Sprintf("{{< /%s >}}", name)
}

func findingShortcode(index int) string { return fmt.Sprintf("{{< finding %d >}}", index) }

// isSentence tells a claim about a sentence from one about a code span.
func (h *host) isSentence(result check.Result) bool {
	text := h.page.file.Source[result.Span.Start:result.Span.End]
	return result.Verb == sentenceVerb && !slices.Contains(h.page.file.Directives, result.Span) && len(bytes.TrimSpace(text)) > 0
}

func (h *host) Frame(target markdown.Target, offset int) (before, after string) {
	wrap := func(name string, index int) {
		opening, closing := shortcode(name, index)
		before, after = opening+before, after+closing
	}
	var computed string
	for i, result := range h.page.results {
		switch {
		// A table's result must stay off the code spans in that table.
		case !covers(result.Span, offset) || result.Inline != (target == markdown.CodeSpan) || h.isSentence(result):
			continue
		case target == markdown.CodeSpan:
			wrap("value", i)
		case result.Verb == "":
			computed += fmt.Sprintf("{{< result %d />}}", i)
		case result.Verb == outputVerb:
			wrap("output", i)
		default:
			wrap("result", i)
		}
		h.placed[i] = true
	}
	if target == markdown.Fence && before == "" {
		for i, block := range h.page.blockResults {
			if covers(block.Span, offset) {
				wrap("manifest", i)
			}
		}
	}
	return before, after + computed
}

func covers(span diag.Span, offset int) bool { return span.Start <= offset && offset < span.End }

func (h *host) Sentences(within diag.Span) (sentences []markdown.Sentence) {
	for i, result := range h.page.results {
		if covers(within, result.Span.Start) && h.isSentence(result) {
			before, after := shortcode("sentence", i)
			sentences, h.placed[i] = append(sentences, markdown.Sentence{Span: result.Span, Before: before, After: after}), true
		}
	}
	slices.SortStableFunc(sentences, func(a, b markdown.Sentence) int { return a.Span.Start - b.Span.Start })
	return sentences
}

func (h *host) Tip(of diag.Span) *markdown.Tip {
	// A flag's result starts after its dashes.
	for _, start := range []int{of.Start, of.Start + len("--")} {
		result := h.page.tips[start]
		if result != nil && result.Span.End <= of.End {
			return (*markdown.Tip)(result.Tip)
		}
	}
	return nil
}

// Includes leaves out a text that is not known or is from a hidden file, so the page then shows how it names it.
func (h *host) Includes(within diag.Span) (includes []markdown.Include) {
	hasFile := false
	for _, included := range h.page.file.Includes {
		if !covers(within, included.Span.Start) || !included.Known || slices.ContainsFunc(included.Files, h.isHidden) {
			continue
		}
		hasFile = hasFile || !included.IsFrame
		includes = append(includes, markdown.Include{
			Span: included.Span, Name: path.Base(included.Path), Language: included.Language,
			Text: included.Text, Indent: included.Indent, IsFrame: included.IsFrame,
		})
	}
	if !hasFile {
		return nil
	}
	return includes
}

func (h *host) isHidden(absolute string) bool { return !h.draft.mayPublish(absolute) }

func (h *host) Flag(span diag.Span) (worst diag.Severity) {
	for _, found := range h.page.findingsIn(span) {
		switch {
		case found.Missing:
			worst = cmp.Or(worst, markdown.Sound)
		case worst != diag.Error:
			worst = found.Severity
		}
	}
	for _, result := range h.page.results {
		if result.Status == check.Failed && slices.ContainsFunc(result.Actual.Differences, func(cell table.Difference) bool { return covers(span, cell.Stated.Start) }) {
			return diag.Error
		}
	}
	return worst
}

// Messages runs on to the end of the line, so that a row gets those of all its cells.
func (h *host) Messages(offset int) string {
	source, findings := h.page.file.Source, h.page.findings
	if h.shown == len(findings) {
		return ""
	}
	end := len(source)
	if last := max(offset-1, 0); last < end {
		if length := bytes.IndexAny(source[last:], "\r\n"); length >= 0 {
			end = last + length
		}
	}
	var messages strings.Builder
	for ; h.shown < len(findings) && findings[h.shown].offset <= end; h.shown++ {
		messages.WriteString(findingShortcode(h.shown))
	}
	return messages.String()
}
