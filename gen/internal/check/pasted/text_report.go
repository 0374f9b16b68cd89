package pasted

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// report words the differences of paired lines, and adds the edits that would mend them.
func (t *textPair) report() {
	var wrong, missing []int
	for i := range t.lines {
		if !t.done[i] {
			wrong = append(wrong, i)
		}
	}
	for j, line := range t.printed {
		if !t.taken[j] && !line.Unknown && !t.isOptional(line) && !t.standsAsComment(line) {
			missing = append(missing, j)
		}
	}
	isMoved := t.reportOrder()
	// Only its place tells a value of one word from a note, so a line too many or too few leaves it in doubt.
	isUnbroken := t.isUnbroken(t.lines)
	inPlace := t.Command.Format() == "jsonpath" && isUnbroken && (len(t.lines) == 1 || len(wrong) == len(missing))
	var removed []piece
	for _, i := range wrong {
		stated := t.lines[i]
		switch {
		case t.isElsewhere(stated):
			t.differ(stated.span(), stated.text, "", "this pod is on another node")
			t.keep(stated.text)
			missing = slices.DeleteFunc(missing, func(j int) bool { return drainLine.MatchString(t.printed[j].Text) })
		case len(missing) > 0:
			t.replace(i, missing[0], inPlace)
			missing = missing[1:]
		default:
			t.differ(stated.span(), stated.text, "", "the command does not print this line")
			removed = append(removed, stated)
			if !isUnbroken || !t.isLike(stated) {
				t.keep(stated.text)
			}
		}
	}
	if len(removed) == len(t.lines) {
		t.leaveAlone("no output would be left")
	}
	t.Edits = append(t.Edits, t.removals(removed)...)
	// A wait that is shown only as it goes on has no last line yet.
	if !t.elided && (len(t.partners)+len(wrong) > 0 || t.Partial.IsZero()) {
		t.add(missing)
	}
	if isMoved || t.firstOutOfOrder() >= 0 {
		t.leaveAlone("it does not move lines")
	}
}

func (t *textPair) reportOrder() (isMoved bool) {
	at := t.firstOutOfOrder()
	if at >= 0 {
		t.differ(t.lines[at].span(), t.lines[at].text, "", "the command prints this line before the one above")
	}
	return at >= 0
}

// firstOutOfOrder returns the first pasted line that the command prints earlier, or -1. Equal lines may stand for each other.
func (t *textPair) firstOutOfOrder() int {
	rest := t.printed
	for i := range t.lines {
		j, isPaired := t.partners[i]
		if !isPaired || !t.printed[j].Ordered {
			continue
		}
		at := slices.IndexFunc(rest, func(line engine.Line) bool { return line.Text == t.printed[j].Text || line.Matches(t.texts[i]) })
		if at < 0 {
			return i
		}
		rest = rest[at+1:]
	}
	return -1
}

func (t *textPair) replace(i, j int, inPlace bool) {
	stated, printed := t.lines[i], t.printed[j].Text
	text := strings.TrimSpace(t.withValues(printed, stated.text, strconv.Itoa(j)))
	t.partners[i], t.texts[i] = j, text
	t.differ(stated.span(), stated.text, printed, "the command prints %s", cmp.Or(freeValues[printed], strconv.Quote(Readable(printed))))
	t.Edits = append(t.Edits, diag.Edit{Span: stated.span(), Text: text})
	isRecognised := t.isLike(stated) || inPlace && t.isValue(stated.text, text)
	if !isRecognised {
		t.keep(stated.text)
	}
}

// add reports the printed lines that the output lacks, and puts each before the first that follows it, or else last.
func (t *textPair) add(missing []int) {
	last := t.lines[len(t.lines)-1]
	before := make([][]string, len(t.lines)+1)
	for _, j := range missing {
		line, at := t.printed[j], 0
		t.differ(last.span(), "", line.Text, "the command also prints %q", Readable(line.Text))
		for at < len(t.lines) && (!line.Ordered || t.partners[at] <= j) {
			at++
		}
		before[at] = append(before[at], t.withValues(line.Text, "", strconv.Itoa(j)))
	}
	for at, added := range before {
		switch {
		case len(added) == 0:
		case at == len(t.lines):
			t.Edits = append(t.Edits, t.insertion(last, added))
		default:
			start := t.lineStart(t.lines[at].offset)
			indent := t.Text[start:t.lines[at].offset]
			t.Edits = append(t.Edits, diag.Edit{Span: diag.Span{Start: start, End: start}, Text: indent + strings.Join(added, "\n"+indent) + "\n"})
		}
	}
}
