package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	// An error of no such form may come from anything, so a command that succeeds here does not contradict it.
	simulatedError = regexp.MustCompile(`\((?:NotFound|AlreadyExists)\)|" (?:not found|already exists)|is invalid|karmada\.io" denied|(?:exceeded|failed) quota|` +
		`m(?:ax|in)imum \S+ usage per|--overwrite|it is being terminated`)
	// These come from authorization, a webhook or the network, which would have stopped the command before anything that runs here.
	foreignError = regexp.MustCompile(`User "[^"]*" cannot|Unauthorized|Unable to connect|connection to the server|failed calling webhook|` +
		`admission webhook "[^"]*" denied|\((?:Timeout|ServerTimeout|ServiceUnavailable|TooManyRequests)\)`)
	// memberError is how karmadactl lists the errors of several members.
	memberError = regexp.MustCompile(`^cluster\([\w.-]+\): `)
	// nextOutput is how YAML, JSON or a description starts.
	nextOutput = regexp.MustCompile(`^(?:apiVersion: |Name:\s)`)
)

// isError also knows the errors that the tool prints with nothing before them, as it does when it has several.
func (c comparer) isError(line piece) bool {
	return startsError(line.text) || memberError.MatchString(line.text) || slices.ContainsFunc(c.reply.Errors, func(message string) bool {
		return strings.HasPrefix(message+" ", line.text+" ") && strings.Contains(line.text, " ")
	})
}

// hasErrors reports whether the command fails, or the output says so. An object's own text may read like an error.
func (c comparer) hasErrors() bool {
	printsValues := c.Command.Reads() && !c.Command.PrintsTable() || c.Command.PrintsDocument()
	return len(c.reply.Errors) > 0 || slices.ContainsFunc(c.lines, func(line piece) bool {
		isPrinted := slices.ContainsFunc(c.reply.Lines, func(printed engine.Line) bool { return printed.Text == line.text })
		atMargin := line.offset-c.lineStart(line.offset) <= c.lines[0].offset-c.lineStart(c.lines[0].offset)
		return c.isError(line) && !isPrinted && (!printsValues || line == c.lines[0] || atMargin && strings.HasPrefix(line.text, "Error from server"))
	})
}

// shownErrors returns the lines of each error. One goes on up to the next, or up to what the command prints besides.
func (c comparer) shownErrors() (shown [][]piece) {
	inError := false
	for _, line := range c.lines {
		switch {
		case c.isError(line):
			shown, inError = append(shown, []piece{line}), true
		case inError && !c.isOtherOutput(line):
			shown[len(shown)-1] = append(shown[len(shown)-1], line)
		default:
			inError = false
		}
	}
	return shown
}

func (c comparer) isOtherOutput(line piece) bool {
	return isReply(line.text) || nextOutput.MatchString(line.text) || line.text == "{" && c.Command.Format() == "json" ||
		len(c.reply.Tables) > 0 && (headerLine.MatchString(line.text) || len(cut(line, spacedCell)) > 2) ||
		slices.ContainsFunc(c.reply.Lines, func(printed engine.Line) bool { return printed.Text == line.text })
}

func (c comparer) errors() (result Comparison) {
	shown, printed := c.shownErrors(), strings.Join(c.reply.Errors, "\n")
	switch {
	case len(shown) > 0:
		result = c.besideErrors(shown)
	case len(c.reply.Tables) > 0:
		// Authors keep the table, and drop the errors about the objects that are not in it.
		c.reply.Errors = nil
		result = c.compare()
		result.passOver(reason.NotCompared.With("the command also prints an error"))
		return result
	case c.Filter != nil:
		return unchecked(reason.OutputForm.With("the command fails, and its errors do not go through the filter"))
	default:
		result.differ(c.lines[0].span(), c.lines[0].text, printed, "the command fails, and the output shows no error")
	}
	result.leaveAlone("it does not write or remove errors")
	// Whether a member has an object of a divided workload turns on its share.
	result.OtherCapacity = result.OtherCapacity || len(c.reply.Divisions) > 0 && c.Command.OnMembers() && (printed == "" || len(c.reply.Missing) > 0)
	return result.concluded()
}

// besideErrors compares the errors, and then what the command prints of the objects for which it does not fail.
func (c comparer) besideErrors(shown [][]piece) Comparison {
	result, judgesAll := c.compareErrors(shown)
	rest := c.without(slices.Concat(shown...))
	if len(rest.lines) == 0 || len(result.Differences) > 0 {
		return result
	}
	// What has failed for a reason that is not judged may be printed here.
	rest.reply.Errors, rest.elided = nil, c.elided || !judgesAll
	others := rest.compare()
	if !others.Unchecked.IsZero() {
		result.passOver(others.Unchecked)
		return result
	}
	others.Judged = max(others.Judged, 1) + result.Judged // it is not unchecked
	others.passOver(result.Partial)
	return others
}

func (c comparer) compareErrors(shown [][]piece) (result Comparison, judgesAll bool) {
	printed, judgesAll := strings.Join(c.reply.Errors, "\n"), true
	missing := slices.Clone(c.reply.Errors)
	for _, lines := range shown {
		text, first := joined(lines), lines[0]
		why := c.whyNotJudged(squeezed(text))
		if !why.IsZero() {
			result.passOver(why)
			judgesAll = false
			continue
		}
		stated := readError(text)
		fitting, fits := stated.among(c.reply)
		switch {
		case printed == "":
			result.differ(first.span(), first.text, "", "the output shows an error, and the command succeeds")
		case !fits && len(missing) == 0:
			result.differ(first.span(), first.text, "", "the command does not print this error")
		case !fits:
			result.differ(first.span(), first.text, printed, "the command fails with another error")
		case stated.hasPatch || slices.ContainsFunc(fitting, func(message string) bool { return strings.Contains(message, engine.MaskedUnknown) }):
			result.passOver(reason.NotCompared.With("the values that its error repeats are not compared"))
		}
		if engine.IsJudged(printed, strings.Join(stated.causes, " ")) {
			result.Judged++
		}
		// Which faults of an object a server finds has changed between releases, so one stands for all.
		missing = slices.DeleteFunc(missing, func(message string) bool {
			return slices.Contains(fitting, message) || fits && stated.rejects != "" && readError(message).rejects == stated.rejects
		})
	}
	if len(missing) > 0 && len(result.Differences) == 0 && judgesAll && !c.elided {
		first := shown[len(shown)-1][0]
		result.differ(first.span(), "", strings.Join(missing, "\n"), "the command also fails with another error")
	}
	return result, judgesAll
}

// whyNotJudged goes by what an error is about and where it comes from, and not by whether the command gives it.
func (c comparer) whyNotJudged(text string) reason.Reason {
	for _, kind := range c.reply.Guessed {
		isNamed := strings.Contains(text, kind.Kind+` "`) || strings.Contains(text, `"`+kind.Kind+`"`) || strings.Contains(text, kind.Group())
		if isNamed {
			return reason.NoCRD.With(kind.Kind)
		}
	}
	for _, object := range c.unknownObjects() {
		if object.Name != "" && strings.Contains(text, `"`+object.Name+`"`) {
			return notSimulated([]string{"its error about " + object.Name})
		}
	}
	if foreignError.MatchString(text) && !strings.Contains(text, `karmada.io" denied`) || len(c.reply.Errors) == 0 && !simulatedError.MatchString(text) {
		return reason.NotSimulated.With("its error comes from something that does not run here")
	}
	return reason.Reason{}
}

// unknownObjects are those of which the reply does not know whether the command finds or takes them.
func (c comparer) unknownObjects() (objects []engine.Ref) {
	for _, line := range c.reply.Lines {
		if line.Unknown {
			objects = append(objects, line.Subject)
		}
	}
	for _, table := range c.reply.Tables {
		for _, r := range table.Rows {
			if r.Optional {
				objects = append(objects, r.Subject)
			}
		}
	}
	for _, document := range c.reply.Documents {
		for _, item := range document.Items {
			if slices.Contains(document.Unknown, item.Path) || slices.Contains(document.Unknown, "") {
				objects = append(objects, item.Subject)
			}
		}
	}
	return objects
}
