package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// This file finds the output that cannot be given to a command, so that it is counted all the same.

type stray struct {
	*Output
	why reason.Reason
}

func (it *item) addStray(output *Output, why reason.Reason) {
	it.strays = append(it.strays, stray{output, why})
}

func (r *reader) countStrays(it *item) {
	for _, found := range it.strays {
		r.state(found.Output, it, nil).Unchecked = found.why
	}
}

var (
	description = regexp.MustCompile(`(?m)^\s*Name: {2,}\S+\n(?:.*\n){0,3}\s*(?:Namespace|Labels|Annotations): {2,}`)
	toolName    = regexp.MustCompile(`\b(?:kubectl|karmadactl) (?:\S+ )*(?:get|describe|apply|create|delete|scale|patch)\b`)
)

// looksLikeToolOutput also sees a table that has been put in comments or in Markdown's form.
func looksLikeToolOutput(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t#/|+>")
		if strings.HasPrefix(line, "NAME") {
			line = strings.ReplaceAll(line, "|", " ")
		}
		if printed.IsTelltale(line) {
			return true
		}
	}
	return strings.Contains(text, "Name:  ") && description.MatchString(text)
}

// findStrays looks at what is left of a block once commands have been given their outputs.
func (it *item) findStrays() {
	loose := &Output{Fence: it.Fence, InFence: it.loose}
	text := strings.TrimSpace(loose.Text())
	if len(it.held.Documents) > 0 {
		text = firstLine(text)
	}
	if !it.held.Claimed && (strings.HasPrefix(text, "NAME ") || looksLikeToolOutput(text)) {
		it.addStray(loose, reason.NoCommand.With())
		it.loose = diag.Span{}
	}
	for _, c := range it.commands {
		if c.isTool() || c.output == nil {
			continue
		}
		if looksLikeToolOutput(c.output.Text()) || toolName.MatchString(c.Text) {
			it.addStray(c.output, c.whyNotItsOwn())
		}
		c.output = nil
	}
}

func (c *command) whyNotItsOwn() reason.Reason {
	if len(c.Calls) == 0 {
		return reason.OtherProgram.With("a command that cannot be read")
	}
	return reason.OtherProgram.With(c.Calls[0].Program())
}

// findStraysInProse looks for output that stands in no block of code, or in a code span.
func (it *item) findStraysInProse() {
	add := func(text page.Text) {
		it.addStray(&Output{Fence: page.CodeOf(text).Fence, InFence: wholeOf(text.String)}, reason.OutputInProse.With())
	}
	if looksLikeToolOutput(it.Text.String) {
		shown := it.Text.WithoutMarkup()
		if looksLikeToolOutput(shown.String) {
			add(shown)
		}
		return
	}
	spans := page.CodeSpans(it.Text.String)
	at := slices.IndexFunc(spans, func(span diag.Span) bool { return printed.LooksLikeReply(it.Text.String[span.Start:span.End]) })
	if at >= 0 {
		add(it.Text.Part(spans[at]))
	}
}
