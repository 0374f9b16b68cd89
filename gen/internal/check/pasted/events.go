package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// The groups are the type, the reason, the source and the message. The age may have a count, as in "5s (x2 over 9s)".
var eventLine = regexp.MustCompile(`^(Normal|Warning)\s+(\w+)\s+\S+(?: \([^)]*\))?\s+(\S+)\s+(.*)$`)

// events judges the events of describe that the engine records. A real list may lack some, since events expire.
func (c comparer) events() (result Comparison) {
	judged := 0
	c.elided = false // what is left out is whole events
	for _, line := range c.lines {
		match := eventLine.FindStringSubmatch(line.text)
		if match == nil || !slices.Contains(c.reply.EventReasons, match[2]) {
			if !slices.Contains([]string{"Events:", "Type", "----"}, strings.Fields(line.text)[0]) {
				result.Partial = "of describe, only the scheduler's events are checked"
			}
			continue
		}
		judged++
		message := piece{match[4], line.span().End - len(match[4])}
		alike := slices.DeleteFunc(slices.Clone(c.reply.Events), func(event engine.Event) bool {
			return event.Type != match[1] || event.Reason != match[2] || event.From != match[3]
		})
		if slices.ContainsFunc(alike, func(event engine.Event) bool { return sameWords(message.text, event.Message) }) {
			continue
		}
		possible := len(alike) == 0 && len(c.reply.Divisions) > 0 && !slices.ContainsFunc(c.reply.Events, func(event engine.Event) bool { return event.Reason == match[2] }) ||
			slices.ContainsFunc(alike, func(event engine.Event) bool { return c.couldRead(message.text, event.Message) })
		result.OtherCapacity = possible && (result.OtherCapacity || len(result.Differences) == 0)
		if len(alike) == 0 {
			result.differ(line.span(), line.text, "", "%s records no %s event %s", match[3], match[1], match[2])
			result.keep(line.text)
			continue
		}
		latest := alike[len(alike)-1].Message
		result.differ(message.span(), message.text, latest, "no %s event has this message", match[2])
		result.Edits = append(result.Edits, diag.Edit{Span: message.span(), Text: Readable(latest)})
		if !rewrite.IsMessage(message.text, Readable(latest)) {
			result.keep(message.text)
		}
	}
	if judged == 0 {
		return unchecked("of describe, only the scheduler's events are checked")
	}
	return result
}

var wordOrShare = regexp.MustCompile(`[^\s,{}]+`)

// sameWords ignores order, since the clusters of a result come in any.
func sameWords(stated, actual string) bool {
	sorted := func(text string) []string { return slices.Sorted(slices.Values(wordOrShare.FindAllString(text, -1))) }
	return slices.Equal(sorted(stated), sorted(actual)) || engine.MatchesMasked(actual, stated) || fitsHole(stated, actual)
}
