package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// text compares lines. They may come in any order, unless the reply gives them one.
func (c comparer) text() Comparison {
	t := textPair{comparer: c, printed: distinctLines(c.reply.Lines)}
	var texts []string
	for _, line := range t.printed {
		texts = append(texts, line.Text)
	}
	t.whole = strings.Join(texts, "\n")
	isKnown := !slices.ContainsFunc(t.printed, func(line engine.Line) bool { return line.Unknown }) && len(c.reply.Elsewhere) == 0
	if isKnown && len(c.lines) != len(t.printed) && engine.Fits(t.whole, joined(c.lines)) {
		// It is only broken into other lines.
		t.agrees(t.whole, joined(c.lines))
		return t.concluded()
	}
	t.pair()
	t.report()
	t.OtherCapacity = c.couldRead(c.Text, t.whole)
	return t.concluded()
}

// distinctLines drops the blank ones. A line that another order gives in some place would count twice, so that goes too.
func distinctLines(lines []engine.Line) []engine.Line {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line engine.Line) bool { return strings.TrimSpace(line.Text) == "" })
	isPrinted := map[string]bool{}
	for _, line := range lines {
		isPrinted[line.Text] = true
	}
	for i, line := range lines {
		lines[i].Also = slices.DeleteFunc(slices.Clone(line.Also), func(also string) bool { return isPrinted[also] })
	}
	return lines
}

// textPair is pasted lines and those that the command prints.
type textPair struct {
	comparer
	Comparison
	printed []engine.Line
	whole   string
	// openings is parallel to printed.
	openings [][]opening
	// vocabulary is that of the whole, once it has been needed.
	vocabulary rewrite.Vocabulary
	// partners holds the printed line of each pasted one that has one, and texts the pasted line with those that it is wrapped onto.
	partners map[int]int
	texts    map[int]string
	// done holds the pasted lines that are no differences, and taken the printed ones that are shown.
	done, taken map[int]bool
}

func (t *textPair) agrees(printed, stated string) {
	if engine.IsJudged(printed, stated) {
		t.Judged++
	}
	t.passOver(uncomparedIn(stated, printed))
}

// pair gives a line with a placeholder its turn after those that have none, since it could take their partners.
func (t *textPair) pair() {
	t.partners, t.texts = map[int]int{}, map[int]string{}
	t.done, t.taken = map[int]bool{}, map[int]bool{}
	for _, line := range t.printed {
		t.openings = append(t.openings, printedOpenings(line))
	}
	for _, vague := range []bool{false, true} {
		for i, stated := range t.lines {
			if !t.done[i] && engine.HasPlaceholder(stated.text) == vague && !t.isElsewhere(stated) {
				t.pairLine(i)
			}
		}
	}
	for i, stated := range t.lines {
		why := t.whyLineIsNotJudged(i)
		if !t.done[i] && !t.isElsewhere(stated) && !why.IsZero() {
			t.done[i] = true
			t.passOver(why)
		}
	}
	t.pairUnknown()
}

func (t *textPair) pairLine(i int) {
	first := t.lines[i].text
	unfinished := first + "..."
	start := pastedOpening(first)
	var candidates []int
	tried := -1
	for j, line := range t.printed {
		// Of equal lines, such as the names of a Deployment's pods, only the first that is free can be the partner.
		if t.taken[j] || line.Unknown || tried >= 0 && isSameLine(t.printed[tried], line) {
			continue
		}
		tried = j
		isStart := start.mayFit(t.openings[j]) && (line.Matches(first) || line.Matches(unfinished))
		if line.AnyOrder || isStart || sameShortage(first, line.Text) {
			candidates = append(candidates, j)
		}
	}
	for end := i + 1; end <= min(len(t.lines), i+maxWrapped) && !t.done[end-1]; end++ {
		text := joined(t.lines[i:end])
		for _, j := range candidates {
			line := t.printed[j]
			if !line.Matches(text) && !sameShortage(text, line.Text) {
				continue
			}
			t.partners[i], t.texts[i], t.taken[j] = j, text, true
			for n := i; n < end; n++ {
				t.done[n] = true
			}
			t.agrees(line.Text, text)
			return
		}
	}
}

func isSameLine(a, b engine.Line) bool {
	return a.Text == b.Text && a.AnyOrder == b.AnyOrder && slices.Equal(a.Also, b.Also)
}

// pairUnknown lets each line that is not known stand for a pasted one, first for one that names its object. A template
// may print any number of lines for one object.
func (t *textPair) pairUnknown() {
	if !slices.ContainsFunc(t.printed, func(line engine.Line) bool { return line.Unknown }) {
		return
	}
	isTemplate := t.Command.Format() == "jsonpath"
	for _, byName := range []bool{true, false} {
		for i, stated := range t.lines {
			words := nameInText.FindAllString(stated.text, -1)
			for j := 0; j < len(t.printed) && !t.done[i]; j++ {
				line := t.printed[j]
				isNamed := func(word string) bool { return IsNamedAfter(word, line.Subject) }
				if line.Unknown && (!t.taken[j] || isTemplate) && (!byName || slices.ContainsFunc(words, isNamed)) {
					t.done[i] = true
					t.taken[j] = true
					t.passOver(notSimulated([]string{"what it prints of " + cmp.Or(line.Subject.Name, "some objects")}))
				}
			}
		}
	}
}

// drainLine matches what drain prints of a pod, whose name is the group.
var drainLine = regexp.MustCompile(`^(?:evicting pod (?:"|[\w-]+/)|pod(?:/| "))([^\s"]+)"?(?: (?:evicted|deleted))?(?: \(.*dry run\))?$`)

// isElsewhere reports whether a line of a drain names a pod of another node.
func (t *textPair) isElsewhere(stated piece) bool {
	found := drainLine.FindStringSubmatch(stated.text)
	return found != nil && !engine.HasPlaceholder(found[1]) && slices.ContainsFunc(t.reply.Elsewhere, func(name string) bool { return engine.Fits(name, found[1]) })
}

// whyLineIsNotJudged goes by the form of a line that the command does not print here.
func (t *textPair) whyLineIsNotJudged(i int) reason.Reason {
	stated := t.lines[i]
	pod := drainLine.FindStringSubmatch(stated.text)
	above, _, _ := strings.Cut(t.Text[t.lineStart(max(t.lineStart(stated.offset)-1, 0)):], "\n")
	switch {
	case waitingLine.MatchString(stated.text) && t.Command.Name() == "rollout status":
		return takenTooEarly
	case t.Command.Verb == engine.VerbDrain && (pod != nil && (t.reply.Open || !t.namesKnown(pod[1])) || strings.HasPrefix(stated.text, "error when evicting")):
		return reason.OtherObjects.With("it tells of pods that the page does not place on the node")
	case warning.MatchString(strings.TrimSpace(above)) && !replyStart.MatchString(stated.text) && t.Command.Format() == "":
		return uncomparedWarnings // it is wrapped
	}
	return reason.Reason{}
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
	// replyStart is how any reply starts, true or not.
	replyStart = regexp.MustCompile(`^[a-z][\w.-]*(?:/[\w.:-]+| "[\w.:-]+")(?: [a-z-]+){1,3}$`)
	nameLine   = regexp.MustCompile(`^[a-z][\w.-]*/[\w.:-]+$`)
)

// isLike reports whether a line has the form of those that the command prints.
func (t *textPair) isLike(stated piece) bool {
	switch t.Command.Format() {
	case "jsonpath":
		if t.vocabulary == nil {
			printed := Readable(t.whole)
			t.vocabulary = rewrite.VocabularyOf(printed, t.namesIn(printed))
		}
		return t.vocabulary.Covers(stated.text, t.namesIn(stated.text))
	case "name":
		return nameLine.MatchString(stated.text)
	}
	return isReply(squeezed(stated.text))
}
