package claim

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// position is a set of places where a directive may stand.
type position int

const (
	afterCode position = 1 << iota
	beforeTable
	beforeBlock
)

type verb struct {
	stands    position
	arguments []string
	// judge is nil for a verb that needs no example.
	judge func(*trial, context.Context) error
}

// Every claim takes the arguments that describe its surroundings, so that one line can be copied between them.
func inputsAnd(more ...string) []string {
	return append([]string{"use", "object", "clusters", "nodes", "gates", "flags", "profile"}, more...)
}

// DefaultArguments lists the arguments that can have a default.
var DefaultArguments = inputsAnd("replicas", "steps", "columns", "cluster", "field")

var verbs = map[page.Verb]verb{
	page.Placement:      {beforeTable, inputsAnd("replicas", "steps", "columns"), (*trial).placement},
	page.Defaults:       {beforeTable, inputsAnd("columns"), (*trial).defaults},
	page.Nodes:          {beforeTable, inputsAnd("replicas", "columns"), (*trial).nodes},
	page.SchedulingType: {afterCode, inputsAnd("replicas", "steps"), (*trial).schedulingType},
	page.Winner:         {afterCode, inputsAnd("replicas", "steps"), (*trial).winner},
	page.Value:          {afterCode, inputsAnd("replicas", "steps", "field", "cluster"), (*trial).value},
	page.Manifest:       {beforeBlock, inputsAnd("replicas", "steps", "cluster"), (*trial).manifest},
	page.Rejected:       {beforeBlock, inputsAnd("because"), (*trial).rejected},
	page.Warned:         {beforeBlock, []string{"rule"}, nil},
	page.Skip:           {beforeBlock | beforeTable, []string{"reason"}, nil},
	page.Given:          {0, DefaultArguments, nil},
}

// minQuoted is the fewest characters of a message that make a claim.
const minQuoted = 8

// ReadArguments lays a directive's arguments over its defaults, and makes sure that it stands where it
// can claim something. The error is an *example.Obstacle.
func ReadArguments(directive *page.Directive, defaults example.Arguments) (example.Arguments, error) {
	verb := verbs[directive.Verb]
	arguments, err := defaults.With(directive.Arguments, verb.arguments)
	if !slices.Contains(verb.arguments, "steps") && directive.Verb != page.Given {
		arguments.Steps = nil
	}
	switch {
	case err != nil:
	case verb.stands == afterCode && directive.Code == nil:
		err = example.Lacks("`%s` must follow a code span", directive.Verb).
			WithHelp("write the value in backticks, and the directive right after it")
	case verb.stands != afterCode && verb.stands != 0 && !directive.Alone:
		err = example.Lacks("`%s` must stand on a line of its own", directive.Verb)
	case verb.stands&beforeTable != 0 && directive.BrokenTable && directive.Verb != page.Skip:
		err = example.Lacks("what follows `%s` would not be shown as a table", directive.Verb).
			WithHelp("its second line must have one cell of dashes for each header")
	case directive.Verb == page.Skip && directive.Fence == nil && directive.Table == nil:
		err = example.Lacks("`skip` must stand before a code block or a table")
	case verb.stands == beforeBlock && directive.Verb != page.Manifest && directive.Fence == nil:
		err = example.Lacks("`%s` must stand before a code block", directive.Verb)
	case directive.Verb == page.Skip && strings.TrimSpace(arguments.Reason) == "":
		err = example.Lacks("`skip` needs a `reason`")
	case directive.Verb == page.Warned && arguments.Rule == "":
		err = example.Lacks("`warned` needs a `rule`")
	case directive.Verb == page.Value && arguments.Field == nil:
		err = example.Lacks("`value` needs a `field`")
	case directive.Verb == page.Rejected && utf8.RuneCountInString(squeeze(arguments.Because)) < minQuoted:
		err = example.Lacks("`rejected` needs a `because` of at least %d characters", minQuoted).WithHelp("quote a part of the message")
	}
	return arguments, err
}

// squeeze makes all white space one plain space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
