package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	errorLine = regexp.MustCompile(`^(?:[Ee]rror(?: from server|:)|The \w+ (?:".*" )?is invalid|Unable to connect)`)
	// Other errors come from what does not run here, such as authorization, a webhook or the network.
	simulatedError = regexp.MustCompile(`\((?:NotFound|AlreadyExists)\)|is invalid|karmada\.io" denied|(?:exceeded|failed) quota|` +
		`m(?:ax|in)imum \S+ usage per|--overwrite|it is being terminated`)
	// errorLead is what the tool puts before the server's message. It turns on the release, and on how the file was named.
	errorLead   = regexp.MustCompile(`^(?:[Ee]rror(?: from server(?: \((\w+)\))?)?: )?(?:error when \w+ "[^"]*": |for: "[^"]*": )*(?:The )?`)
	errorReason = regexp.MustCompile(`Error from server \((\w+)\)`)
)

// isError also knows the errors that the tool prints with nothing before them, as it does when it has several.
func (c comparer) isError(line piece) bool {
	return errorLine.MatchString(line.text) || slices.Contains(c.reply.Errors, line.text)
}

func (c comparer) errors() (result Comparison) {
	at := slices.IndexFunc(c.lines, c.isError)
	actual := strings.Join(c.reply.Errors, "\n")
	isShown := func(message string) bool { return showsError(c.Text, message) }
	switch {
	case at < 0 && c.Filter != nil:
		return unchecked(reason.OutputForm.With("the command fails, and its errors do not go through the filter"))
	case at < 0 && len(c.reply.Tables) > 0:
		// Authors keep the table, and drop the errors about the objects that are not in it.
		c.reply.Errors = nil
		result = c.compare()
		result.Partial = cmp.Or(result.Partial, reason.NotSimulated.With("the command also prints an error"))
		return result
	case at < 0:
		result.differ(c.lines[0].span(), c.lines[0].text, actual, "the command fails, and the output shows no error")
	case actual == "" && !simulatedError.MatchString(squeezed(c.Text)):
		return unchecked(reason.NotSimulated.With("its error comes from something that does not run here"))
	case actual == "":
		result.differ(c.lines[at].span(), c.lines[at].text, "", "the output shows an error, and the command succeeds")
	case c.reply.Rejected && slices.ContainsFunc(c.reply.Errors, isShown):
	case slices.ContainsFunc(c.reply.Errors, func(message string) bool { return !isShown(message) }):
		if hole.MatchString(c.Text) {
			return unchecked(reason.OutputForm.With("part of its error is left out"))
		}
		result.differ(c.lines[at].span(), c.lines[at].text, actual, "the command fails with another error")
	default:
		result = c.besideErrors()
	}
	result.leaveAlone("it does not write or remove errors")
	// Whether a member has an object of a divided workload turns on its share.
	result.OtherCapacity = len(c.reply.Divisions) > 0 && c.Command.OnMembers() && (actual == "" || len(c.reply.Missing) > 0)
	return result
}

// besideErrors compares what a command prints of the objects for which it does not fail.
func (c comparer) besideErrors() (result Comparison) {
	rest, inError := c, false
	rest.reply.Errors, rest.lines = nil, nil
	for i, line := range c.lines {
		inError = inError || c.isError(line)
		switch {
		case c.isError(line) && !c.isPrinted(c.lines[i:]):
			result.differ(line.span(), line.text, "", "the command does not print this error")
			return result
		case !inError || replyLine.MatchString(line.text):
			rest.lines = append(rest.lines, line)
		}
	}
	if len(rest.lines) == 0 {
		return result
	}
	rest.elided = true // the two streams are often pasted in part
	result = rest.compare()
	result.Partial, result.Unchecked = cmp.Or(result.Unchecked, result.Partial), reason.Reason{}
	return result
}

// isPrinted reports whether the error that some lines start with is one of the command's.
func (c comparer) isPrinted(lines []piece) bool {
	end := len(c.Text)
	if next := slices.IndexFunc(lines[1:], c.isError); next >= 0 {
		end = lines[1+next].offset
	}
	return slices.ContainsFunc(c.reply.Errors, func(message string) bool { return showsError(c.Text[lines[0].offset:end], message) })
}

// showsError reports whether a text has the server's part of a message, wherever its lines are broken.
func showsError(text, message string) bool {
	lead := errorLead.FindStringSubmatch(message)
	reasons := errorReason.FindAllStringSubmatch(text, -1)
	if lead[1] != "" && len(reasons) > 0 && !slices.ContainsFunc(reasons, func(reason []string) bool { return reason[1] == lead[1] }) {
		return false
	}
	unspaced := func(text string) string { return strings.Join(strings.Fields(text), "") }
	parts := strings.Split(strings.TrimRight(unspaced(message[len(lead[0]):]), "."), engine.Masked)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
	}
	// A number may not go on.
	matched, _ := regexp.MatchString(strings.Join(parts, ".*")+`(?:\D|$)`, unspaced(text)) // quoted text is a valid pattern
	return matched
}
