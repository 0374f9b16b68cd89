package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// An age may have a count, as in "5s (x2 over 9s)".
var (
	describedEvent = regexp.MustCompile(`^(?P<type>\w+)\s+(?P<reason>\w+)\s+(?P<age>\S+)(?: \(x[^)]*\))?\s+(?P<from>[^\s,]+)(?:, \S+)?\s+(?P<message>.*)$`)
	listedEvent    = regexp.MustCompile(`^(?:\S+\s+)??(?P<age>\S+)\s+(?:\(x[^)]*\)\s+)?(?P<type>[A-Za-z]+)\s+(?P<reason>\w+)\s+(?P<object>\w+/\S+)\s+(?P<message>.*)$`)
	// eventHeading is what stands above events. A real list may be empty, since events expire.
	eventHeading = regexp.MustCompile(`^(?:Events:(?:\s+<none>)?|No events\.|Type\s+Reason\s+Age\s+From\s+Message|[-\s]+|` +
		`(?:NAMESPACE\s+)?LAST SEEN\s+TYPE\s+REASON\s+OBJECT\s+MESSAGE)$`)
	eventTypes = []string{"Normal", "Warning"}
)

var unrecordedEvents = reason.NotSimulated.With("of its events, only the scheduler's and the workload controllers' are checked").
	Covering("any events but those of the scheduler and the workload controllers")

// shownEvent is a pasted event. It has a source or an object.
type shownEvent struct {
	line, message                   piece
	kind, reason, age, from, object string
	// below are the lines up to the next event, onto which its message may be wrapped.
	below []piece
}

func readEvent(form *regexp.Regexp, line piece) (event shownEvent, isEvent bool) {
	found := form.FindStringSubmatch(line.text)
	group := func(name string) string {
		if found == nil || form.SubexpIndex(name) < 0 {
			return ""
		}
		return found[form.SubexpIndex(name)]
	}
	event = shownEvent{line: line, kind: group("type"), reason: group("reason"), age: group("age"), from: group("from"), object: group("object")}
	event.message = piece{group("message"), line.span().End - len(group("message"))}
	return event, slices.Contains(eventTypes, event.kind) || match.IsMisspelt(event.kind, eventTypes)
}

func (c comparer) eventList() (result Comparison) {
	c.events(listedEvent, c.lines, &result)
	return result.concluded()
}

// events judges those that the engine records. Lines are a list of events with its headings.
func (c comparer) events(form *regexp.Regexp, lines []piece, result *Comparison) {
	c.elided = false // what is left out is whole events
	var shown []shownEvent
	for _, line := range lines {
		switch event, isEvent := readEvent(form, line); {
		case isEvent:
			shown = append(shown, event)
		case eventHeading.MatchString(line.text):
		case len(shown) > 0:
			shown[len(shown)-1].below = append(shown[len(shown)-1].below, line)
		default:
			result.passOver(unreadEvents)
		}
	}
	isShown := messagesIn(shown)
	for _, event := range shown {
		if c.isRecorded(event) {
			c.event(event, isShown, result)
		} else {
			result.passOver(unrecordedEvents)
		}
	}
}

// messagesIn returns the test for a true message that some pasted events have. It looks for each only once.
func messagesIn(events []shownEvent) func(engine.Event) bool {
	found := map[string]bool{}
	return func(event engine.Event) bool {
		_, isKnown := found[event.Message]
		if !isKnown {
			found[event.Message] = slices.ContainsFunc(events, func(shown shownEvent) bool { return sameMessage(shown.message.text, event.Message) })
		}
		return found[event.Message]
	}
}

var unreadEvents = reason.OutputForm.With("some lines among its events are not in the form of one")

// isRecorded reports whether the engine has all the events of a pasted one's sort.
func (c comparer) isRecorded(event shownEvent) bool {
	_, name, _ := strings.Cut(event.object, "/")
	isOfOtherForm := event.reason == "FailedScheduling" && otherSchedulingFailure.MatchString(event.message.text)
	return (name == "" || c.namesKnown(name)) && !isOfOtherForm &&
		(slices.Contains(c.reply.EventReasons, event.reason) || match.IsMisspelt(event.reason, c.reply.EventReasons))
}

func (e shownEvent) isLike(event engine.Event) bool {
	kind, name, isListed := strings.Cut(e.object, "/")
	isAbout := isListed && strings.EqualFold(event.Object.Kind, kind) && engine.Fits(event.Object.Name, name)
	return event.Type == e.kind && event.Reason == e.reason && (isAbout || !isListed && engine.Fits(event.From, e.from))
}

// event judges a pasted one. IsShown tells the true events whose message any pasted one has.
func (c comparer) event(shown shownEvent, isShown func(engine.Event) bool, result *Comparison) {
	result.Judged++
	line, message := shown.line, shown.message
	if !engine.IsAge(shown.age) {
		result.differ(line.span(), shown.age, "", "the command prints an age for the event %s", shown.reason)
		result.keep(shown.age)
		return
	}
	alike := slices.DeleteFunc(slices.Clone(c.reply.Events), func(event engine.Event) bool { return !shown.isLike(event) })
	for wrapped := len(shown.below); wrapped >= 0; wrapped-- {
		text := joined(slices.Concat([]piece{message}, shown.below[:wrapped]))
		at := slices.IndexFunc(alike, func(event engine.Event) bool { return sameMessage(text, event.Message) })
		if at < 0 {
			continue
		}
		if wrapped < len(shown.below) {
			result.passOver(unreadEvents)
		}
		if strings.Contains(alike[at].Message, engine.MaskedUnknown) {
			result.passOver(notSimulated([]string{"the node in the event " + shown.reason}))
		}
		result.passOver(uncomparedIn(text, alike[at].Message))
		return
	}
	possible := len(alike) == 0 && len(c.reply.Divisions) > 0 && slices.Contains(c.reply.EventReasons, shown.reason) &&
		!slices.ContainsFunc(c.reply.Events, func(event engine.Event) bool { return event.Reason == shown.reason }) ||
		slices.ContainsFunc(alike, func(event engine.Event) bool { return c.couldRead(message.text, event.Message) })
	result.OtherCapacity = possible && (result.OtherCapacity || len(result.Differences) == 0)
	if len(alike) == 0 {
		result.differ(line.span(), line.text, "", "%s records no %s event %s", shown.from+shown.object, shown.kind, shown.reason)
		result.keep(line.text)
		return
	}
	latest := alike[len(alike)-1].Message
	// Of several, it stands for the first that the output lacks.
	lacked := slices.DeleteFunc(slices.Clone(alike), isShown)
	if len(lacked) > 0 && len(lacked) < len(alike) {
		latest = lacked[0].Message
	}
	result.differ(message.span(), message.text, latest, "no %s event has this message", shown.reason)
	result.Edits = append(result.Edits, diag.Edit{Span: message.span(), Text: result.withValues(latest, message.text)})
	isMessage := rewrite.IsMessage(message.text, Readable(latest)) || isScalingOf(message.text, latest)
	if !isMessage || len(shown.below) > 0 || len(lacked) == 0 {
		result.keep(message.text)
	}
}
