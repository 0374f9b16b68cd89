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

// The groups are the type, the reason, the source or the object, and the message. An age may have a count, as in "5s (x2 over 9s)".
var (
	describedEvent = regexp.MustCompile(`^(Normal|Warning)\s+(\w+)\s+\S+(?: \([^)]*\))?\s+([^\s,]+)(?:, \S+)?\s+(.*)$`)
	listedEvent    = regexp.MustCompile(`^(?:\S+\s+){1,2}(?:\([^)]*\)\s+)?(Normal|Warning)\s+(\w+)\s+(\w+/\S+)\s+(.*)$`)
)

var unrecordedEvents = reason.NotSimulated.With("of its events, only the scheduler's and the workload controllers' are checked")

func (c comparer) eventList() (result Comparison) {
	if c.events(listedEvent, &result) == 0 {
		return unchecked(unrecordedEvents)
	}
	return result
}

// events judges those that the engine records, and counts them. A real list may lack some, since events expire.
func (c comparer) events(eventLine *regexp.Regexp, result *Comparison) (judged int) {
	c.elided = false // what is left out is whole events
	for _, line := range c.lines {
		match := eventLine.FindStringSubmatch(line.text)
		if match == nil {
			continue
		}
		isAlike := func(event engine.Event) bool {
			return event.Type == match[1] && event.Reason == match[2] && event.From == match[3]
		}
		isKnown := true
		if eventLine == listedEvent {
			kind, name, _ := strings.Cut(match[3], "/")
			isKnown = c.namesKnown(name)
			isAlike = func(event engine.Event) bool {
				return event.Type == match[1] && event.Reason == match[2] && strings.EqualFold(event.Object.Kind, kind) && engine.MatchesMasked(event.Object.Name, name)
			}
		}
		if !isKnown || !slices.Contains(c.reply.EventReasons, match[2]) {
			result.Partial = unrecordedEvents
			continue
		}
		judged++
		alike := slices.DeleteFunc(slices.Clone(c.reply.Events), func(event engine.Event) bool { return !isAlike(event) })
		c.event(line, match, alike, result)
	}
	return judged
}

func (c comparer) event(line piece, match []string, alike []engine.Event, result *Comparison) {
	message := piece{match[4], line.span().End - len(match[4])}
	if slices.ContainsFunc(alike, func(event engine.Event) bool { return sameMessage(message.text, event.Message) }) {
		return
	}
	if len(alike) > 0 && match[2] == "FailedScheduling" && !strings.HasPrefix(message.text, "0/") {
		result.Partial = reason.NotSimulated.With("a message of the scheduler's is in a form that is not compared")
		return
	}
	possible := len(alike) == 0 && len(c.reply.Divisions) > 0 && !slices.ContainsFunc(c.reply.Events, func(event engine.Event) bool { return event.Reason == match[2] }) ||
		slices.ContainsFunc(alike, func(event engine.Event) bool { return c.couldRead(message.text, event.Message) })
	result.OtherCapacity = possible && (result.OtherCapacity || len(result.Differences) == 0)
	if len(alike) == 0 {
		result.differ(line.span(), line.text, "", "%s records no %s event %s", match[3], match[1], match[2])
		result.keep(line.text)
		return
	}
	latest := alike[len(alike)-1].Message
	result.differ(message.span(), message.text, latest, "no %s event has this message", match[2])
	result.Edits = append(result.Edits, diag.Edit{Span: message.span(), Text: Readable(latest)})
	if !rewrite.IsMessage(message.text, Readable(latest)) {
		result.keep(message.text)
	}
}
