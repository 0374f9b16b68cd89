package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	errorLine = regexp.MustCompile(`^(?:[Ee]rror(?: from server|:)|The \w+ ".*" is invalid|Unable to connect)`)
	// Other errors come from what does not run here, such as authorization or the network.
	simulatedError = regexp.MustCompile(`\((?:NotFound|AlreadyExists)\)|is invalid|karmada\.io" denied`)
)

func isError(line piece) bool { return errorLine.MatchString(line.text) }

func (c comparer) errors() (result Comparison) {
	at := slices.IndexFunc(c.lines, isError)
	actual := strings.Join(c.reply.Errors, "\n")
	switch {
	case at < 0:
		result.differ(c.lines[0].span(), c.lines[0].text, actual, "the command fails, and the output shows no error")
	case actual == "" && !simulatedError.MatchString(c.Text):
		return unchecked("its error comes from something that does not run here")
	case actual == "":
		result.differ(c.lines[at].span(), c.lines[at].text, "", "the output shows an error, and the command succeeds")
	case c.reply.Rejected && slices.ContainsFunc(c.reply.Errors, func(message string) bool { return containsMasked(c.Text, message) }):
	case slices.ContainsFunc(c.reply.Errors, func(message string) bool { return !containsMasked(c.Text, message) }):
		if hole.MatchString(c.Text) {
			return unchecked("part of its error is left out")
		}
		result.differ(c.lines[at].span(), c.lines[at].text, actual, "the command fails with another error")
	}
	// Whether a member has an object of a divided workload turns on its share.
	result.OtherCapacity = len(c.reply.Divisions) > 0 && c.onMembers() && (actual == "" || len(c.reply.Missing) > 0)
	return result
}

func containsMasked(text, message string) bool {
	text = squeezed(text)
	return !slices.ContainsFunc(strings.Split(squeezed(message), engine.Masked), func(part string) bool { return !strings.Contains(text, part) })
}

// text compares lines, in any order.
func (c comparer) text() (result Comparison) {
	var wrong []piece
	var texts []string
	missing := slices.DeleteFunc(slices.Clone(c.reply.Lines), func(line engine.Line) bool { return strings.TrimSpace(line.Text) == "" })
	for _, line := range missing {
		texts = append(texts, line.Text)
	}
	for _, stated := range c.lines {
		at := slices.IndexFunc(missing, func(line engine.Line) bool { return line.Matches(stated.text) || fitsHole(stated.text, line.Text) })
		if at < 0 {
			wrong = append(wrong, stated)
		} else {
			missing = slices.Delete(missing, at, at+1)
		}
	}
	for _, stated := range wrong {
		if len(missing) == 0 {
			result.differ(stated.span(), stated.text, "", "the command does not print this line")
			result.Edits = append(result.Edits, c.removal(stated))
			continue
		}
		result.differ(stated.span(), stated.text, missing[0].Text, "the command prints %q", Readable(missing[0].Text))
		result.Edits = append(result.Edits, diag.Edit{Span: stated.span(), Text: Readable(missing[0].Text)})
		missing = missing[1:]
	}
	last := c.lines[len(c.lines)-1]
	for _, line := range missing {
		if !c.elided {
			result.differ(last.span(), "", line.Text, "the command also prints %q", Readable(line.Text))
			result.Edits = append(result.Edits, c.insertion(last, Readable(line.Text)))
		}
	}
	result.OtherCapacity = c.couldRead(c.Text, strings.Join(texts, "\n"))
	return result
}

// removal deletes a line with the line end before it.
func (c comparer) removal(line piece) diag.Edit {
	return diag.Edit{Span: diag.Span{Start: max(strings.LastIndexByte(c.Text[:line.offset], '\n'), 0), End: line.span().End}}
}

// insertion adds a line below another, as far indented.
func (c comparer) insertion(after piece, text string) diag.Edit {
	indent := c.Text[strings.LastIndexByte(c.Text[:after.offset], '\n')+1 : after.offset]
	return diag.Edit{Span: diag.Span{Start: after.span().End, End: after.span().End}, Text: "\n" + indent + text}
}
