package pasted

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// descriptions compares the output of describe. Authors trim it, so only the lines that it has count.
func (c comparer) descriptions() (result Comparison) {
	events := c.eventLines()
	objects := described.Read(c.without(events).onlyLines())
	for _, stated := range objects {
		pair := c.closestDescription(stated, objects)
		result.Judged += pair.Judged
		result.Differences = append(result.Differences, pair.Differences...)
		result.Edits = append(result.Edits, pair.Edits...)
		result.passOver(pair.Partial)
		result.leaveAlone(pair.LeftAlone)
		result.OtherCapacity = result.OtherCapacity || pair.OtherCapacity
	}
	c.events(describedEvent, events, &result)
	return result.concluded()
}

// eventLines returns the lines from each list of events up to the next key of a description.
func (c comparer) eventLines() (lines []piece) {
	inEvents := false
	for _, line := range c.lines {
		event, isEvent := readEvent(describedEvent, line)
		key, _, isKeyed := strings.Cut(line.text, ":")
		switch {
		case key == "Events", line.text == "No events.", isEvent && engine.IsAge(event.age), strings.HasPrefix(squeezed(line.text), "Type Reason Age"):
			inEvents = true
		case inEvents && isKeyed && c.printsKey(key):
			inEvents = false
		}
		if inEvents {
			lines = append(lines, line)
		}
	}
	return lines
}

func (c comparer) printsKey(key string) bool {
	return slices.ContainsFunc(c.reply.Descriptions, func(description engine.Description) bool {
		return slices.ContainsFunc(description.Fields, func(field engine.Field) bool { return lastKey(field.Path) == key })
	})
}

// closestDescription compares the pasted lines of one object, of all that are pasted, with the description of that name.
func (c comparer) closestDescription(stated []described.Line, all [][]described.Line) (best Comparison) {
	name := described.Value(stated, "Name")
	having := func(test func(engine.Description) bool) []engine.Description {
		return slices.DeleteFunc(slices.Clone(c.reply.Descriptions), func(description engine.Description) bool { return !test(description) })
	}
	candidates := having(func(description engine.Description) bool { return name == "" || isDescriptionOf(description, name) })
	namesOne := len(c.Command.Args) > 1 || len(c.Command.Args) == 1 && strings.Contains(c.Command.Args[0], "/")
	switch {
	case len(candidates) > 0:
	case isNamedAfterAny(name, c.reply.Uncounted):
		best.Partial = reason.OtherObjects.With("it is not known how many pods there are like " + name)
		return best
	case namesOne && len(c.reply.Descriptions) == 1 || c.namesKnown(name):
		candidates = c.reply.Descriptions
	case !c.elided:
		// As in a table, a name that is not the page's may stand for one that the output lacks.
		candidates = having(func(description engine.Description) bool {
			return !slices.ContainsFunc(all, func(other []described.Line) bool { return isDescriptionOf(description, described.Value(other, "Name")) })
		})
	}
	if len(candidates) == 0 {
		best.Partial = reason.OtherObjects.With("it describes " + name + ", which the page does not create")
	}
	for i, description := range candidates {
		pair := descriptionPair{comparer: c, printed: description, stated: stated}
		pair.compare()
		if i == 0 || len(pair.Differences) < len(best.Differences) {
			best = pair.Comparison
		}
	}
	return best
}

func isDescriptionOf(description engine.Description, name string) bool {
	at := slices.IndexFunc(description.Fields, func(field engine.Field) bool { return slices.Equal(field.Path, []string{"Name"}) })
	return at < 0 || description.Fields[at].Matches(name)
}

func lastKey(path []string) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1]
}
