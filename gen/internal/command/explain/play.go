//go:build !js

package explain

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// player takes a report through the reader and the checker that tutorials have.
type player struct {
	*inquiry
	file *plan.LooseFile
	*timeline.Timeline
	played *tutorial.Played
	// objects are the sources as they are run.
	objects map[*scenario.Source]*scenario.Object
	// before are those that are in place before the first command.
	before []*scenario.Source
	// named are the blocks that a command above them applies.
	named  []*page.Fence
	dumped []engine.Dumped
}

// play compares a report's outputs with what happens, and learns its nodes and clusters. The result has evidence
// only if there is something to play: commands that change objects, or steps on nodes.
func (q *inquiry) play() (result check.Result, err error) {
	file := q.fileToPlay()
	hasNodeSteps := len(q.Args.Steps) > 0 && q.asksOfNodes()
	if file == nil && !hasNodeSteps {
		return result, nil
	}
	if file == nil {
		file = &plan.LooseFile{Block: &plan.Block{}, Lines: diag.NewLines(nil), Outline: []page.Block{}}
	}
	p := &player{inquiry: q, file: file}
	err = p.read()
	if err != nil {
		return result, err
	}
	values := q.Args
	if len(q.room) > 0 {
		values.Clusters = q.room
	}
	p.played, err = tutorial.Play(q.Context, tutorial.Page{
		Timeline: p.Timeline, Source: file.Source, Runner: q.Runner,
		ArgsIn: func(diag.Span) args.Values { return values }, HasClaims: func(diag.Span) bool { return false },
	})
	if err != nil {
		return result, err
	}
	p.learn()
	p.listCommands()
	if p.changes() || len(q.Args.Steps) > 0 && q.asksOfNodes() {
		result, err = p.toEnd()
	}
	for _, other := range q.withCommands() {
		if other != file {
			q.leaveCommands(other, "it is in "+other.Path+", and the commands of only one file are played")
		}
	}
	return result, err
}

// fileToPlay returns the first with commands, or else with a table that stands for one.
func (q *inquiry) fileToPlay() *plan.LooseFile {
	for _, file := range slices.Concat(q.withCommands(), q.Loose) {
		if len(file.Commands) > 0 || file.HasListing {
			return file
		}
	}
	return nil
}

func (p *player) changes() bool {
	return slices.ContainsFunc(p.Report.Commands, func(command timeline.ReportCommand) bool { return command.Step >= 0 })
}

func (p *player) learn() {
	report := p.Report
	p.shown = shown{clusters: report.Clusters, notReady: report.NotReady, clusterLabels: report.KnowsLabels}
	if !p.Plain {
		return
	}
	// A pod that is shown to be pending may be so for the lack of a label.
	showsPending := slices.ContainsFunc(p.Steps, func(step timeline.Step) bool {
		return step.Command != nil && slices.ContainsFunc(step.Command.Shown, func(pod engine.PodOnNode) bool { return pod.Node == "" })
	})
	facts := p.Nodes.NodeFacts
	p.shown.nodes = p.played.Start().Nodes
	p.shown.knowsLabel = func(label string) bool {
		return facts.AllLabels || slices.Contains(facts.Labels, label) || showsPending && facts.Knows(label) || p.setsLabel(label)
	}
}

func (p *player) setsLabel(label string) bool {
	return slices.ContainsFunc(p.Steps, func(step timeline.Step) bool {
		return step.Command != nil && step.Command.Verb == engine.VerbLabel && step.Command.NamesNodes() &&
			slices.ContainsFunc(step.Command.Changes(), func(change string) bool { return strings.HasPrefix(change, label+"=") })
	})
}

// toEnd leaves the result empty if not even the first step can be taken.
func (p *player) toEnd() (result check.Result, err error) {
	ending := p.ending()
	evidence, positions, err := p.played.End(ending)
	if err != nil {
		return result, err
	}
	if len(evidence.Result.Trials) == 0 || len(evidence.Result.Trials[0].Branches) == 0 {
		return result, p.stopAt(0, evidence)
	}
	events := p.eventsAfter(evidence)
	if len(events) > 0 {
		ending.Steps = stepsOf(events)
		further, furtherPositions, err := p.played.End(ending)
		if err != nil {
			return result, err
		}
		if further.Result.Problem == nil {
			p.noteEvents(events)
			evidence = further
			positions = furtherPositions
		}
	}
	err = p.noteFailures(evidence, positions)
	if err != nil {
		return result, err
	}
	p.keepChanges(evidence, positions)
	p.addInputs(evidence)
	result.Evidence = evidence
	return result, nil
}

func (p *player) eventsAfter(evidence *scenario.Evidence) []event {
	question := evidence.Request.Propagate
	if question == nil || evidence.Result.Problem != nil || len(p.Args.Steps)+len(p.Args.Replicas) > 0 {
		return nil
	}
	return p.failures(evidence, question.Workload)
}

func (p *player) ending() tutorial.Ending {
	ending := tutorial.Ending{Start: p.played.Start(), Dumped: p.dumped}
	for _, count := range p.Args.Replicas {
		ending.Steps = append(ending.Steps, engine.Step{Scale: &count})
	}
	for i, step := range p.Args.Steps {
		change := step.Unresolved()
		for _, source := range p.Applied[i] {
			change.Apply = append(change.Apply, source.Object)
		}
		ending.Steps = append(ending.Steps, change)
	}
	start := &ending.Start
	if p.played.IsPlain() {
		start.Objects = p.written.Where(engine.Ref.IsNode)
		start.Nodes = p.nodes(p.workloads())
		for _, place := range p.Args.Nodes {
			if !slices.ContainsFunc(start.Objects, func(o *scenario.Object) bool { return o.Name == place.Name }) {
				start.Nodes = append(start.Nodes, scenario.Node{Place: place})
			}
		}
		return ending
	}
	start.Clusters = p.fleet(namesOf(start.Clusters))
	if p.startsFromBindings() {
		for _, source := range p.before {
			if !source.IsCluster() && source.Kind != "Namespace" {
				start.Objects = append(start.Objects, p.objects[source])
			}
		}
	}
	return ending
}

func (p *player) startsFromBindings() bool {
	return slices.ContainsFunc(p.dumped, func(dumped engine.Dumped) bool { return dumped.Binding != nil })
}

// fleet takes the names that the checker has assumed, where nothing gives the clusters.
func (p *player) fleet(names []string) []args.Place {
	given := p.clusters(p.written)
	if len(given) > 0 || p.hasClusters() {
		return given
	}
	known := p.written.WithObjects(p.written.Objects)
	_, known.KnownClusters = dumpedIn(known)
	if len(p.Clusters) > 0 {
		known.KnownClusters = appendNew(known.KnownClusters, names...)
	}
	places := known.AssumedFleet()
	for i := range places {
		if p.shown.clusterLabels {
			places[i].Labels = nil
		}
	}
	return places
}
