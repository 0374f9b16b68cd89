package explain

import (
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// inquiry is one run of the verb. What it learns from a report counts only where no argument says otherwise.
type inquiry struct {
	*check.VerbPass
	written *scenario.Scenario
	// prose holds the sentences of the reports among the files.
	prose []sentence
	// room is what those say that clusters have, and shown what the reports' commands have printed.
	room  []args.Place
	shown shown
	told  scenario.Told
}

// shown is what a report's outputs tell of its nodes and its clusters.
type shown struct {
	nodes []scenario.Node
	// knowsLabel reports whether it is known which of the nodes have a label.
	knowsLabel func(string) bool
	clusters   []args.Place
	notReady   []string
	// clusterLabels is set if those are shown, or set by a command.
	clusterLabels bool
}

// run plays a report's commands if they change anything, and otherwise asks whichever scheduler the manifests are about.
func run(pass *check.VerbPass) (result check.Result, err error) {
	q := &inquiry{VerbPass: pass, prose: sentencesIn(pass.Loose)}
	err = q.takeSettings()
	if err != nil {
		return result, err
	}
	var unusable error
	q.written, unusable = pass.Assemble()
	if unusable != nil && diag.IsInputError(unusable) && len(q.withCommands()) > 0 {
		// A command may well apply what is rejected.
		q.written, _ = pass.Runner.Assemble(pass.Context, pass.Args, pass.Sources)
	}
	if q.written == nil {
		return result, unusable
	}
	q.takeRoom()
	result, err = q.play()
	switch {
	case err != nil || result.Evidence != nil:
	case unusable != nil:
		return result, unusable
	case q.asksOfNodes():
		result, err = q.onNodes()
	default:
		result, err = q.onClusters()
	}
	if err == nil {
		noteSources(result.Evidence, q.written)
		result.Evidence.Told = &q.told
	}
	return result, err
}

func (q *inquiry) note(format string, args ...any) {
	q.told.Notes = appendNew(q.told.Notes, fmt.Sprintf(format, args...))
}

func (q *inquiry) withCommands() []*plan.LooseFile {
	return slices.DeleteFunc(slices.Clone(q.Loose), func(file *plan.LooseFile) bool { return len(file.Commands) == 0 })
}

// leaveCommands lists all the commands of a file as not run.
func (q *inquiry) leaveCommands(file *plan.LooseFile, why string) {
	for _, command := range file.Commands {
		q.told.Commands = append(q.told.Commands, scenario.Command{File: file.Path, Line: file.Lines.Number(command.Offset), Text: command.Text, NotRun: why})
	}
}

func isPolicy(ref engine.Ref) bool { return ref.IsPropagationPolicy() || ref.IsOverridePolicy() }

func (q *inquiry) hasPolicy() bool { return len(q.written.Where(isPolicy)) > 0 }

func (q *inquiry) hasNodes() bool {
	return len(q.Args.Nodes)+len(q.shown.nodes)+len(q.written.Where(engine.Ref.IsNode)) > 0
}

// isAboutKarmada is for an input with no policy, which may be so for the lack of one.
func (q *inquiry) isAboutKarmada() bool {
	return len(q.written.Where(engine.Ref.IsKarmada))+len(q.Args.Clusters)+len(q.shown.clusters) > 0 || q.mentionsKarmada()
}

func (q *inquiry) asksOfNodes() bool {
	switch {
	case len(q.Args.Nodes) > 0:
		return true
	case q.hasPolicy() || len(q.workloads()) == 0:
		return false
	}
	return q.hasNodes() || !q.isAboutKarmada() && len(q.Args.Replicas) < 2 && slices.ContainsFunc(q.workloads(), (*scenario.Object).PicksNodes)
}

func (q *inquiry) workloads() []*scenario.Object { return q.written.Where(engine.Ref.IsWorkload) }
