// Package caption words the line under a table that says what the page does not show of its example.
package caption

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Example is a table's claim, once it holds.
type Example struct {
	check.Result
	Args args.Values
	scenario.Sources
	// FromFiles are the sources that the page takes from files, and does not show.
	FromFiles []*scenario.Source
}

// maxListed keeps the caption of a large fleet to a line.
const maxListed = 12

// Of words a caption as plain text. Pages hold these words, so a change to them makes every caption wrong.
func Of(e Example) string {
	// A patch release changes no caption.
	text := fmt.Sprintf("%s %s and Kubernetes %s.", page.CaptionOpening, e.Versions.Release(), minor(e.Versions.Kubernetes))
	add := func(label string, items []string) {
		if more := len(items) - maxListed; more > 0 {
			items = append(items[:maxListed:maxListed], fmt.Sprintf("and %d more", more))
		}
		if len(items) > 0 {
			text += fmt.Sprintf(" %s: %s.", label, strings.Join(items, ", "))
		}
	}
	var places, objects, assumed []string
	placesLabel := "Clusters"
	for _, in := range e.inputs() {
		file := e.fileOf(in.Ref)
		switch isPlace := in.IsCluster() || in.IsNode(); {
		case in.Origin == scenario.Assumed && isPlace:
			assumed = append(assumed, describe(in.Name, in.Traits))
		case in.Origin == scenario.Assumed:
			assumed = append(assumed, in.String())
		case in.Origin != scenario.Shorthand && file == nil:
		case isPlace:
			if places = append(places, describe(in.Name, in.Traits)); in.IsNode() {
				placesLabel = "Nodes"
			}
		default:
			objects = append(objects, describe(in.String(), e.traitsOf(file)))
		}
	}
	for i, applied := range e.Applied {
		for _, source := range applied {
			if slices.Contains(e.FromFiles, source) {
				objects = append(objects, fmt.Sprintf("%s (step %d)", source.Ref, i+1))
			}
		}
	}
	add("Settings", e.Args.Settings.Describe())
	add(placesLabel, places)
	add("Not shown", objects)
	add("Assumed", assumed)
	if e.hasOneCount() && !e.shows(check.ReplicasColumn) {
		add("Replicas", []string{fmt.Sprint(e.Args.Replicas[0])})
	}
	if !e.shows(check.StepColumn) {
		var steps []string
		for _, step := range e.Args.Steps {
			steps = append(steps, step.Label)
		}
		add("Steps", steps)
	}
	return table.Squeeze(text)
}

// inputs works from what is written where a result lists none, so that a record gives the caption that its engine gave.
func (e Example) inputs() []scenario.Input {
	if len(e.Inputs) > 0 {
		return e.Inputs
	}
	return slices.DeleteFunc(scenario.Describe(e.Start, e.Args.Nodes), func(in scenario.Input) bool {
		if placesPods := e.Split != nil; placesPods {
			return in.IsKarmada()
		}
		return !in.Same(e.Subject) && (!in.AffectsAdmission() || in.IsNode())
	})
}

// fileOf returns the source of an object of the start, if that is in a file and no block takes its place.
func (e Example) fileOf(object engine.Ref) *scenario.Source {
	for _, source := range slices.Backward(e.Start) {
		if source.Same(object) && slices.Contains(e.FromFiles, source) {
			return source
		} else if source.Same(object) {
			break
		}
	}
	return nil
}

func minor(version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

func describe(name string, traits []string) string {
	if len(traits) == 0 {
		return name
	}
	return name + " (" + strings.Join(traits, ", ") + ")"
}

func (e Example) shows(column table.Column) bool {
	return slices.ContainsFunc(slices.Concat(e.Actual.Header, e.Args.Columns), func(name string) bool { return strings.EqualFold(name, column.Name) })
}

// hasOneCount leaves out a default that the verb or the kind has no use for.
func (e Example) hasOneCount() bool {
	if len(e.Args.Replicas) != 1 || e.Split == nil || !e.Split.Counted {
		return false
	}
	return e.Args.Own(args.Replicas) || e.Subject.Kind != "Pod"
}

// traitsOf says what a workload's placement turns on: its count, unless another was run, and its containers' requests.
func (e Example) traitsOf(source *scenario.Source) (traits []string) {
	recounted := source.Same(e.Subject) && (e.hasOneCount() || e.shows(check.ReplicasColumn))
	if count, given := jsontree.Int(source.Tree, "spec", "replicas"); given && !recounted {
		traits = append(traits, fmt.Sprint("replicas ", count))
	}
	var requests []string
	jsontree.Walk(source.Tree["spec"], func(path jsontree.Path, value jsontree.Value) {
		if n := len(path); n > 3 && path[n-2] == "requests" && slices.Contains(path, "containers") {
			requests = append(requests, fmt.Sprint(jsontree.Text(value), " ", path[n-1]))
		}
	})
	if len(requests) > 0 {
		traits = append(traits, "requests "+strings.Join(requests, " and "))
	}
	return traits
}
