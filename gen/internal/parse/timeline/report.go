package timeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// This file holds what differs for a pasted report. It tells what was done, so each of its manifests is applied,
// and its sentences are what its author expected, and no claims.

// Report is what more the timeline of a report tells.
type Report struct {
	// Commands are all that could bear on a cluster, in order.
	Commands []ReportCommand
	// Clusters are those that its first `get clusters` shows, and NotReady names some of them.
	Clusters []args.Place
	NotReady []string
	// KnowsLabels is set if it shows or sets the labels of clusters.
	KnowsLabels bool
}

// ReportCommand is one of a report's commands.
type ReportCommand struct {
	Span diag.Span
	Text string
	// Step is that of a command that changes something, or else -1.
	Step int
	// NotRun says why it is not carried out.
	NotRun string
	// Output is the statement of what it is shown to print, or nil.
	Output *Statement
}

func (p Page) isReport() bool { return p.Report != nil }

func (p Page) outline() []page.Block {
	if p.isReport() {
		return slices.Clone(p.Report)
	}
	return page.Outline(p.Source)
}

func (r *reader) finishReport() {
	r.applyPending(false)
	r.Statements = slices.DeleteFunc(r.Statements, func(statement *Statement) bool { return statement.Output == nil })
	r.Report = &Report{}
	labelled := map[string]bool{}
	for c := range r.commands() {
		listed, matters := r.reportCommand(c)
		if matters {
			r.Report.Commands = append(r.Report.Commands, listed)
		}
		asked := c.Invocation.Command
		if asked.Verb == engine.VerbLabel && slices.ContainsFunc(asked.Resources(), isCluster) {
			r.Report.KnowsLabels = true
			for _, change := range asked.Changes() {
				key, _, _ := strings.Cut(change, "=")
				labelled[key] = true
			}
		}
		if listed.Output != nil && listed.NotRun == "" && len(c.Calls) == 1 && readsClusters(asked) && asked.PrintsTable() && r.Report.Clusters == nil {
			r.takeClusters(c, labelled)
			listed.Output.Unchecked = reason.TakenAsGiven.With("clusters")
		}
	}
}

func isCluster(resource engine.Resource) bool {
	return slices.Contains([]string{"cluster", "clusters"}, strings.TrimSuffix(resource.Type, ".cluster.karmada.io"))
}

// takeClusters reads a listing, but for the labels that commands have set by then.
func (r *reader) takeClusters(c *command, labelled map[string]bool) {
	r.Listed = listedIn(c.output.Text())
	rows := readListing(c.output.Text()).rows
	for _, name := range r.Listed {
		place := args.Place{Name: name}
		at := slices.IndexFunc(rows, func(row map[string]string) bool { return row["NAME"] == name })
		if at >= 0 {
			place.Labels = labelsIn(c.Invocation.Command, rows[at])
			maps.DeleteFunc(place.Labels, func(key, value string) bool { return labelled[key] || value == noLabel })
			r.Report.KnowsLabels = r.Report.KnowsLabels || rows[at]["LABELS"] != "" || len(place.Labels) > 0
		}
		if at >= 0 && (rows[at]["READY"] == "False" || rows[at]["READY"] == "Unknown") {
			r.Report.NotReady = append(r.Report.NotReady, name)
		}
		r.Report.Clusters = append(r.Report.Clusters, place)
	}
}

// text is the command as it is written or, if it shares its line with others, its own words.
func (c *command) text() string {
	if len(c.Calls) == 0 || !slices.ContainsFunc(c.in.commands, func(other *command) bool { return other != c && other.Span == c.Span }) {
		return c.Line(c.in.Text.String)
	}
	var calls []string
	for _, call := range c.Calls {
		calls = append(calls, strings.Join(call.Arguments(), " "))
	}
	return strings.Join(calls, " | ")
}

// reportCommand reports that a command does not matter if it only shows or writes a file, or the like.
func (r *reader) reportCommand(c *command) (listed ReportCommand, matters bool) {
	listed = ReportCommand{Span: c.span(), Text: c.text(), Step: -1, NotRun: c.Problem}
	if c.isTool() {
		listed.NotRun = c.unsupported().Text
		if c.Writes && listed.NotRun == "" {
			listed.Step = c.step
		}
		at := slices.IndexFunc(r.Statements, func(statement *Statement) bool { return statement.Output == c.output })
		if at >= 0 {
			listed.Output = r.Statements[at]
		}
		return listed, true
	}
	for _, call := range c.Calls {
		switch program := call.Program(); {
		case program == "sleep":
			listed.Step = slices.IndexFunc(r.Steps, func(step Step) bool { return step.WaitSeconds != nil && step.Line == r.line(c.span()) })
		case !slices.Contains(localPrograms, program) || editedFile(c) != "":
			listed.NotRun = "only kubectl, karmadactl and sleep are run"
		}
	}
	return listed, listed.Step >= 0 || listed.NotRun != ""
}
