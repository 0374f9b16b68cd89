package plain

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// act makes a step's changes on a branch. No controller acts yet.
func (r *run) act(b branch, index int) (engine.State, *engine.Problem) {
	step := r.Steps[index]
	switch step.Kind() {
	case engine.StepWait:
		if *step.WaitSeconds < 0 {
			return engine.State{}, &engine.Problem{Kind: engine.BadRequest, Message: "a step cannot wait for a negative time"}
		}
		b.cluster.Wait(time.Duration(min(*step.WaitSeconds, math.MaxInt32)) * time.Second)
		return engine.State{}, nil
	case engine.StepCommand:
		if step.Command.Verb == engine.VerbDrain && !step.Command.IsDryRun() {
			b.cluster.NoteDrain()
		}
		reply := b.run(*step.Command)
		if step.Reads() {
			reply.Later = engine.DistinctLater(reply, b.laterReplies(*step.Command, cluster.Ties{Shown: r.shownAfter(index - 1), Turn: r.turn}))
		}
		return engine.State{Reply: &reply}, nil
	}
	commands := r.commandsFor(step)
	if len(commands) == 0 {
		return engine.State{}, &engine.Problem{Kind: engine.BadRequest, Message: fmt.Sprintf("the step %s needs Karmada, and this is a plain cluster", step.Kind())}
	}
	for _, command := range commands {
		switch reply := b.run(command); {
		case reply.Unsupported != "":
			return engine.State{}, &engine.Problem{Kind: engine.Unsupported, Message: reply.Unsupported}
		case len(reply.Errors) > 0:
			return engine.State{}, &engine.Problem{Kind: engine.BadRequest, Message: fmt.Sprintf("the step %s fails: %s", step.Kind(), strings.Join(reply.Errors, " "))}
		}
	}
	return engine.State{}, nil
}

func (b branch) run(command engine.Command) engine.Reply {
	reply := b.session.Run(kubectl.Plane{Plain: b.cluster}, command)
	b.cluster.SpendOnCommand(len(jsontree.Encode(reply)))
	return reply
}

// laterReplies returns what a command would print on a fork, each time that a toleration runs out.
func (b branch) laterReplies(command engine.Command, ties cluster.Ties) (later []engine.Reply) {
	if _, pending := b.cluster.NextTimer(); !pending {
		return nil
	}
	fork := branch{cluster: b.cluster.Fork(), session: b.session.Fork()}
	defer fork.cluster.Close()
	var waited time.Duration
	for range engine.MaxLaterMoments {
		span, pending := fork.cluster.NextTimer()
		if !pending {
			break
		}
		span = max(span, time.Second)
		waited += span
		fork.cluster.Wait(span)
		fork.cluster.Settle(ties)
		reply := fork.run(command)
		reply.AfterSeconds = int64(waited / time.Second)
		later = append(later, reply)
	}
	return later
}

// commandsFor returns the commands with which a reader would take a step, or none if a plain cluster has no such step.
func (r *run) commandsFor(step engine.Step) (commands []engine.Command) {
	switch step.Kind() {
	case engine.StepApply:
		return []engine.Command{{Tool: engine.Kubectl, Verb: engine.VerbApply, Objects: step.Apply}}
	case engine.StepScale:
		return []engine.Command{on(engine.VerbScale, r.Workload).WithFlag("replicas", strconv.Itoa(int(*step.Scale)))}
	case engine.StepDelete:
		return []engine.Command{on(engine.VerbDelete, *step.Delete)}
	case engine.StepPatch:
		return []engine.Command{on(engine.VerbPatch, step.Patch.Object).WithFlag("type", step.Patch.Type).WithFlag("patch", step.Patch.Text)}
	}
	for _, change := range step.Taint {
		taint := change.Taint()
		if change.Remove {
			taint += "-"
		}
		command := engine.Command{Tool: engine.Kubectl, Verb: engine.VerbTaint, Args: []string{"node", change.Cluster, taint}}
		commands = append(commands, command.WithFlag("overwrite", "true"))
	}
	return commands
}

func on(verb engine.Verb, object engine.Ref) engine.Command {
	kind := strings.TrimSuffix(object.Kind+"."+object.Group(), ".")
	return engine.Command{Tool: engine.Kubectl, Verb: verb, Args: []string{kind, object.Name}, Namespace: cmp.Or(object.Namespace, engine.DefaultNamespace)}
}
