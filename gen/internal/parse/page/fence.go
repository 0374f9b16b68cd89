package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Fence is a fenced code block.
type Fence struct {
	// Span runs from the opening fence to the end of the closing one. Opening is its first line.
	Span, Opening diag.Span
	Section       *Section
	// Info is all that follows the opening fence, and Language is its first word in lower case.
	Info, Language string
	// ID, At and Title are the values of the words id=, at= and title= in Info.
	ID, At, Title string
	Text          Text
	// Includes are those that stand in it, in order.
	Includes []*Include
	// Unclosed is set when the block runs on into text that was not meant for it.
	Unclosed bool
}

// IsYAML reports whether the block is labelled as YAML.
func (f *Fence) IsYAML() bool { return f.Language == "yaml" || f.Language == "yml" }

// QuotesMarkup reports whether the block shows a page or a patch, so that nothing in it is an example.
func (f *Fence) QuotesMarkup() bool {
	return slices.Contains([]string{"markdown", "md", "mdx", "diff", "patch"}, f.Language) || strings.HasPrefix(f.Language, "diff-")
}

var (
	languageWord = regexp.MustCompile(`^[{.\s]*([\w+-]+)(=?)`)
	infoWord     = regexp.MustCompile(`([\w-]+)=("[^"]*"|'[^']*'|[^\s,}]*)|"[^"]*"`)
)

func (w *walker) fence(block *ast.FencedCodeBlock) *Fence {
	fence := &Fence{Section: w.section, Text: w.text(block.Lines())}
	fence.Opening, _ = w.recordedLine(block, openingLine)
	opening := string(w.source[fence.Opening.Start:fence.Opening.End])
	info := strings.TrimLeft(opening, opening[:1])
	marker := opening[:len(opening)-len(info)]
	if shortcode := highlightOpening.FindStringSubmatch(opening); shortcode != nil {
		info, marker = shortcode[1], "{{< /highlight >}}"
	}
	fence.readInfo(strings.TrimSpace(info))

	fence.Span = fence.Opening
	closing, closed := w.recordedLine(block, closingLine)
	if closed {
		fence.Span.End = closing.End
	} else if fence.Text.String != "" {
		fence.Span.End = fence.Text.Offset(len(fence.Text.String))
	}

	if closed && (fence.QuotesMarkup() || !opensAnotherFence(fence.Text.String, marker)) {
		return fence
	}
	if fence.IsYAML() || hidesExamples(fence.Text.String) {
		fence.Unclosed = true
		w.report(diag.Newf(diag.Syntax, fence.Opening, "this code fence is not closed").
			WithHelp("end the block with a line of " + marker + ", and indent every line of it at least as far as this one"))
	}
	return fence
}

func (w *walker) recordedLine(block ast.Node, name string) (diag.Span, bool) {
	recorded, _ := block.AttributeString(name)
	line, ok := recorded.(text.Segment)
	return w.trimmed(line), ok
}

func (f *Fence) readInfo(info string) {
	f.Info = info
	if word := languageWord.FindStringSubmatch(info); word != nil && word[2] == "" {
		f.Language = strings.ToLower(word[1])
	}
	if !strings.Contains(info, "=") {
		return
	}
	for _, word := range infoWord.FindAllStringSubmatch(info, -1) {
		switch value := strings.Trim(word[2], `"'`); word[1] {
		case "id":
			f.ID = value
		case "at":
			f.At = value
		case "title":
			f.Title = value
		}
	}
}

// opensAnotherFence reports whether a line of a block is the block's own marker with a label. The
// block then ends at what was meant to close that later one.
func opensAnotherFence(content, marker string) bool {
	return strings.HasPrefix(content, marker) || strings.Contains(content, "\n"+marker)
}

func hidesExamples(swallowed string) bool {
	return strings.Contains(swallowed, "apiVersion:") || directiveOpening.MatchString(swallowed)
}
