package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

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
		at := slices.IndexFunc(missing, func(line engine.Line) bool {
			return line.Matches(stated.text) || fitsHole(stated.text, line.Text) || sameShortage(stated.text, line.Text)
		})
		switch {
		case at >= 0:
			missing = slices.Delete(missing, at, at+1)
		case waitingLine.MatchString(stated.text) && c.Command.Name() == "rollout status":
			result.Partial = takenTooEarly
		case c.Command.Verb == engine.VerbDrain && !strings.HasPrefix(stated.text, "node/") && (c.reply.Open || !slices.ContainsFunc(nameInText.FindAllString(stated.text, -1), c.namesKnown)):
			result.Partial = reason.OtherObjects.With("it tells of pods that the page does not place on the node")
		default:
			wrong = append(wrong, stated)
		}
	}
	missing = slices.DeleteFunc(missing, c.isOptional)
	if !slices.ContainsFunc(c.lines, func(line piece) bool { return !waitingLine.MatchString(line.text) }) {
		return unchecked(takenTooEarly)
	}
	missing = slices.DeleteFunc(missing, c.standsAsComment)
	printed := strings.Join(texts, "\n")
	// Only its place tells a value of one word from a note, so a line too many or too few leaves it in doubt.
	inPlace := c.Command.Format() == "jsonpath" && c.isUnbroken(c.lines) && (len(c.lines) == 1 || len(wrong) == len(missing))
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

// isOptional reports whether a real run may lack a line. Older releases of drain print less, and the garbage collector
// may be at a deleted Deployment's ReplicaSets before the command is.
func (c comparer) isOptional(line engine.Line) bool {
	starts := func(prefix string) func(engine.Line) bool {
		return func(line engine.Line) bool { return strings.HasPrefix(line.Text, prefix) }
	}
	return c.Command.Verb == engine.VerbDrain && starts("evicting ")(line) ||
		c.Command.Verb == engine.VerbDelete && starts("replicaset.apps ")(line) && slices.ContainsFunc(c.reply.Lines, starts("deployment.apps "))
}

// standsAsComment reports whether the block has a printed line that was passed over, as the comments of a script are.
func (c comparer) standsAsComment(printed engine.Line) bool {
	return isPassedOver(strings.TrimSpace(printed.Text)) && slices.ContainsFunc(strings.Split(c.Block, "\n"), printed.Matches)
}

var (
	waitingLine = regexp.MustCompile(`^Waiting for .*\.\.\.$`)
	// replyLine is a reply with nothing before it or after it.
	replyLine = regexp.MustCompile(`^(?:[a-z][\w.-]*(?:/[\w.:-]+| "[\w.:-]+"| cluster) (?:not |already |force )?` +
		`(?:created|configured|unchanged|serverside-applied|replaced|patched|(?:auto)?scaled|deleted|(?:un)?(?:labeled|tainted|cordoned)|annotated|modified|` +
		`exposed|restarted|paused|resumed|drained|evicted|(?:image|env|selector|subjects|serviceaccount|resource requirements) updated|rolled back|condition met|successfully rolled out)` +
		`(?: from [\w-]+ namespace| \((?:no change|dry run|server dry run)\))?` +
		`|label "\S+" not found\.|Switched to context "\S+"\.|` + noResources + `(?: in [\w-]+ namespace)?\.?)$`)
	nameLine = regexp.MustCompile(`^[a-z][\w.-]*/[\w.:-]+$`)
)

// isLike reports whether a line has the form of those that the command prints.
func (c comparer) isLike(stated piece, printed string) bool {
	switch c.Command.Format() {
	case "jsonpath":
		printed = Readable(printed)
		return rewrite.IsMadeOf(stated.text, printed, c.namesIn(stated.text, printed)...)
	case "name":
		return nameLine.MatchString(stated.text)
	}
	return replyLine.MatchString(squeezed(stated.text))
}
