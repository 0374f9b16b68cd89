package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
)

// piece is a line or a cell, with no white space around it.
type piece struct {
	text   string
	offset int
}

func (p piece) span() diag.Span { return diag.Span{Start: p.offset, End: p.offset + len(p.text)} }

var elision = regexp.MustCompile(`^(?:#|//|-)?\s*[(\[<]?(?:\.{3,}|…+)`)

// isPassedOver reports whether a line is blank, a comment, a warning or an elision.
func isPassedOver(line string) bool {
	return line == "" || line[0] == '#' || warning.MatchString(line) || elision.MatchString(line)
}

func splitLines(text string) (lines []piece, elisions []int) {
	offset := 0
	for whole := range strings.Lines(text) {
		switch line := strings.TrimSpace(whole); {
		case elision.MatchString(line):
			elisions = append(elisions, offset)
		case !isPassedOver(line):
			lines = append(lines, piece{line, offset + strings.Index(whole, line)})
		}
		offset += len(whole)
	}
	return lines, elisions
}

// split takes what looks like comments and warnings for output if there is nothing else, and a template may have printed it.
func (o Output) split() (lines []piece, elisions []int) {
	lines, elisions = splitLines(o.Text)
	if len(lines) > 0 || len(elisions) > 0 || o.Command.Format() != "jsonpath" {
		return lines, elisions
	}
	return cut(piece{text: o.Text}, wholeLine), nil
}

var wholeLine = regexp.MustCompile(`\S(?:.*\S)?`)

func isReply(line string) bool { return printed.IsReply(line) }

func startsError(line string) bool { return printed.StartsError(line) }

// joined writes lines with only the breaks between them.
func joined(lines []piece) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.text
	}
	return strings.Join(texts, "\n")
}

// without returns the comparer for an output that has spaces in place of some lines.
func (c comparer) without(lines []piece) comparer {
	text := []byte(c.Text)
	for _, line := range lines {
		copy(text[line.offset:], strings.Repeat(" ", len(line.text)))
	}
	c.Text = string(text)
	c.lines = slices.DeleteFunc(slices.Clone(c.lines), func(line piece) bool { return text[line.offset] == ' ' })
	return c
}

// onlyLines returns the text with spaces in place of all that is passed over.
func (c comparer) onlyLines() string {
	text := []byte(c.Text)
	for i := range text {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
	for _, line := range c.lines {
		copy(text[line.offset:], line.text)
	}
	return string(text)
}

// Warnings turn on the releases of the tool and the server, and on the cluster's policies.
var (
	warning            = regexp.MustCompile(`^(?:Warning: |WARNING: |warning: \S+ \S+ |[IW]\d{4} \d\d:\d\d:\d\d|Flag --[\w-]+ has been deprecated)`)
	uncomparedWarnings = reason.NotCompared.With("its warnings are not compared").Covering("its warnings")
)

// withWarnings notes those that the output shows.
func (c comparer) withWarnings(result Comparison) Comparison {
	for line := range strings.Lines(c.Text) {
		if !c.Command.PrintsDocument() {
			line = strings.TrimSpace(line) // in a document, what is indented is a part of it
		}
		isCompared := func(other piece) bool { return other.text == line }
		if warning.MatchString(line) && result.Unchecked.IsZero() && !slices.ContainsFunc(c.lines, isCompared) {
			result.passOver(uncomparedWarnings)
		}
	}
	return result
}

// freeValues says in words what each mask stands for.
var freeValues = map[string]string{
	engine.MaskedTime: "a time", engine.MaskedID: "an id", engine.MaskedCount: "a number", engine.MaskedAddress: "an address",
	engine.MaskedPort: "a port from 30000 to 32767", engine.MaskedSuffix: "a hash",
}

// Readable writes what differs from run to run as authors do.
func Readable(text string) string { return engine.ReplaceMasks(text, "xxxxx") }

// stemOf returns a printed text up to what is generated.
func stemOf(printed string) string {
	stem, _, _ := strings.Cut(engine.ReplaceMasks(printed, "\x00"), "\x00")
	return stem
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// endsInNewline matches a template whose last text is a line break, inside a range or not.
var endsInNewline = regexp.MustCompile(`\\n\W*(?:end\W*)*$`)

// withShellMark allows for the mark that zsh or fish shows where an output does not end its last line.
func withShellMark(command engine.Command, reply engine.Reply) engine.Reply {
	if command.Format() != "jsonpath" || endsInNewline.MatchString(command.Template()) {
		return reply
	}
	reply.Lines = slices.Clone(reply.Lines)
	for i, line := range reply.Lines {
		mayBeLast := i == len(reply.Lines)-1 || !line.Ordered
		if !mayBeLast {
			continue
		}
		for _, text := range slices.Concat([]string{line.Text}, line.Also) {
			reply.Lines[i].Also = append(slices.Clip(reply.Lines[i].Also), text+"%", text+"⏎")
		}
	}
	return reply
}
