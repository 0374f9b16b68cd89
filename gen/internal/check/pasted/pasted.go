// Package pasted compares the output that a page shows with the engine's reply to the same command.
// All spans are offsets in the pasted text.
package pasted

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// Output is pasted text, with what the page says about it.
type Output struct {
	Text string
	// Block is all the text of the block that holds it.
	Block   string
	Command engine.Command
	// Filter is the pattern of the grep that the output went through, or nil.
	Filter *regexp.Regexp
	// Cut is set if lines are left out with nothing to mark it.
	Cut bool
	// Known are the page's objects that the command could list. A row of any other name is not the page's business.
	Known []engine.Ref
	// Of those, the Open ones may have any further rows, and the Earlier ones none, since another section made them. The pods of
	// the Changed ones may be on their way to others.
	Open, Earlier, Changed []engine.Ref
	// Clusters are the names of the fleet.
	Clusters []string
	// Placed is set once the page has shown the workloads to fit, so that no lack of room explains an empty result.
	Placed bool
	// Plain is set if there is one cluster, and Failing if its containers may not work: the page shows one that does not, or they have probes.
	Plain, Failing bool
}

// Comparison is how an output stands to a reply. It holds if it has no differences and is not unchecked.
type Comparison struct {
	Differences []Difference
	// Edits make the output true. There are none if LeftAlone says why.
	Edits     []diag.Edit
	LeftAlone string
	// Unchecked says why there is no verdict, and Partial which part of the output was not judged.
	Unchecked, Partial reason.Reason
	// Judged counts the values that were compared, other than free ones.
	Judged int
	// OtherCapacity is set when the output is among those that some free capacity gives.
	OtherCapacity bool
	// MovesShares is set when the edits give a cluster another share of a workload, and that turns on free capacity.
	MovesShares bool
}

// Holds reports whether the output is what the command prints.
func (c Comparison) Holds() bool { return len(c.Differences) == 0 && c.Unchecked.IsZero() }

// Difference is one place where the output is not what the command prints.
type Difference struct {
	Span                    diag.Span
	Message, Stated, Actual string
}

func (c *Comparison) differ(at diag.Span, stated, actual, format string, args ...any) {
	c.Differences = append(c.Differences, Difference{Span: at, Message: fmt.Sprintf(format, args...), Stated: stated, Actual: Readable(actual)})
}

func unchecked(why reason.Reason) Comparison { return Comparison{Unchecked: why} }

// maxLines bounds an output, since its rows are paired with the reply's in quadratic time.
const maxLines = 1_000

// Compare judges an output by one reply.
func Compare(output Output, reply engine.Reply) Comparison {
	c := comparer{Output: output, reply: withShellMark(output.Command, reply)}
	c.lines, c.elisions = output.split()
	c.elided = len(c.elisions) > 0 || output.Cut
	result := c.withWarnings(c.compare())
	if result.LeftAlone != "" {
		result.Edits = nil
	}
	if len(result.Edits) > 0 && isDivided(reply) {
		result.MovesShares = !slices.Equal(output.sharesOf(output.Text), output.sharesOf(string(diag.Apply([]byte(output.Text), result.Edits))))
	}
	return result
}

func (c comparer) compare() Comparison {
	output, reply := c.Output, c.reply
	switch {
	case reply.Unsupported != "":
		return unchecked(reason.UnsupportedCommand.With(reply.Unsupported))
	case len(c.lines) == 0:
		return unchecked(reason.OutputForm.With("all of it is left out"))
	case len(c.lines) > maxLines:
		return unchecked(reason.OutputForm.With(fmt.Sprintf("it has more than %d lines", maxLines)))
	case c.hasErrors():
		return c.errors()
	case output.Command.Verb == engine.VerbDescribe:
		return c.descriptions()
	case reply.EventReasons != nil:
		return c.eventList()
	case output.Command.PrintsTable():
		return c.tablesAmongNotices()
	case output.Filter != nil:
		return unchecked(reason.OutputForm.With("it is filtered, and is no table"))
	case output.Command.PrintsDocument():
		return c.document()
	}
	return c.text()
}

type comparer struct {
	Output
	reply engine.Reply
	// lines has no blank lines, comments, warnings or elisions, and elided is set if there was an elision.
	lines  []piece
	elided bool
	// elisions holds the offset of each line that is one.
	elisions []int
}
