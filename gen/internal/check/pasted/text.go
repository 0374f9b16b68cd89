package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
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
	result.leaveAlone("it does not write or remove errors")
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
	for i, line := range missing {
		// Any order will do here, so a line that another order gives in this place would count twice.
		missing[i].Also = slices.DeleteFunc(slices.Clone(line.Also), func(also string) bool { return slices.Contains(texts, also) })
	}
	for _, stated := range c.lines {
		at := slices.IndexFunc(missing, func(line engine.Line) bool { return line.Matches(stated.text) || fitsHole(stated.text, line.Text) })
		if at < 0 {
			wrong = append(wrong, stated)
		} else {
			missing = slices.Delete(missing, at, at+1)
		}
	}
	missing = slices.DeleteFunc(missing, c.standsAsComment)
	printed := strings.Join(texts, "\n")
	// Only its place tells a value of one word from a note, so a line too many or too few leaves it in doubt.
	inPlace := c.Command.Output.Format == "jsonpath" && c.isUnbroken(c.lines) && (len(c.lines) == 1 || len(wrong) == len(missing))
	var removed []piece
	for _, stated := range wrong {
		if len(missing) == 0 {
			result.differ(stated.span(), stated.text, "", "the command does not print this line")
			removed = append(removed, stated)
			if !c.isUnbroken(c.lines) || !c.isLike(stated, printed) {
				result.keep(stated.text)
			}
			continue
		}
		text := strings.TrimSpace(Readable(missing[0].Text))
		result.differ(stated.span(), stated.text, missing[0].Text, "the command prints %q", Readable(missing[0].Text))
		result.Edits = append(result.Edits, diag.Edit{Span: stated.span(), Text: text})
		isRecognised := c.isLike(stated, printed) || inPlace && c.isValue(stated.text, text)
		if !isRecognised {
			result.keep(stated.text)
		}
		missing = missing[1:]
	}
	if len(removed) == len(c.lines) {
		result.leaveAlone("no output would be left")
	}
	result.Edits = append(result.Edits, c.removals(removed)...)
	last := c.lines[len(c.lines)-1]
	var added []string
	for _, line := range missing {
		if !c.elided {
			result.differ(last.span(), "", line.Text, "the command also prints %q", Readable(line.Text))
			added = append(added, Readable(line.Text))
		}
	}
	if len(added) > 0 {
		result.Edits = append(result.Edits, c.insertion(last, added))
	}
	result.OtherCapacity = c.couldRead(c.Text, printed)
	return result
}

// standsAsComment reports whether the block has a printed line that was passed over, as the comments of a script are.
func (c comparer) standsAsComment(printed engine.Line) bool {
	return isPassedOver(strings.TrimSpace(printed.Text)) && slices.ContainsFunc(strings.Split(c.Block, "\n"), printed.Matches)
}

var (
	// replyLine is a reply with nothing before it or after it.
	replyLine = regexp.MustCompile(`^(?:[a-z][\w.-]*(?:/[\w.:-]+| "[\w.:-]+"| cluster) (?:not |already |force )?` +
		`(?:created|configured|unchanged|serverside-applied|replaced|patched|scaled|deleted|(?:un)?(?:labeled|tainted|cordoned)|annotated|modified)` +
		`(?: from [\w-]+ namespace| \((?:no change|dry run|server dry run)\))?` +
		`|label "\S+" not found\.|Switched to context "\S+"\.|` + noResources + `(?: in [\w-]+ namespace)?\.?)$`)
	nameLine = regexp.MustCompile(`^[a-z][\w.-]*/[\w.:-]+$`)
)

// isLike reports whether a line has the form of those that the command prints.
func (c comparer) isLike(stated piece, printed string) bool {
	switch c.Command.Output.Format {
	case "jsonpath":
		printed = Readable(printed)
		return rewrite.IsMadeOf(stated.text, printed, c.namesIn(stated.text, printed)...)
	case "name":
		return nameLine.MatchString(stated.text)
	}
	return replyLine.MatchString(squeezed(stated.text))
}
