package tutorial

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// run is the timeline, run once in every way that its ties allow.
type run struct {
	branches []branch
	// problem says why the branches end early, or why there are none.
	problem reason.Reason
	// agreeing are the branches that give the first few statements that held, as many as narrowed says.
	agreeing []branch
	narrowed int
	// untriedFrom is the first of the tutorial's steps at which a tie can go a way that no branch takes, counted from 1, or 0.
	untriedFrom int
	// ignores is empty if the branches end early.
	ignores engine.Ignored
}

// branch is one way that the ties go. It holds the state after each step.
type branch []engine.State

func (r *run) reaches(step int) bool {
	return len(r.branches) > 0 && !slices.ContainsFunc(r.branches, func(o branch) bool { return step >= len(o) })
}

func (r *run) isUntried(step int) bool { return r.untriedFrom > 0 && step >= r.untriedFrom-1 }

// maxRuns bounds how often a page's timeline is run.
const maxRuns = 64

func (c *checker) run(how assumptions, waits map[int]int64) (*run, error) {
	key := c.keyOf(how, waits)
	if r, found := c.runs[key]; found {
		return r, nil
	}
	usual, hasRun := c.runs[c.keyOf(assumptions{}, waits)]
	if hasRun && how.areIgnoredBy(usual) {
		return usual, nil
	}
	if len(c.runs) == maxRuns {
		return &run{problem: reason.TutorialLimit.With(fmt.Sprintf("the page would have to be run more than %d times", maxRuns))}, nil
	}
	steps, positions := c.stepsFor(how, waits)
	runner := c.Runner
	if runner.Settings = c.inputs.settings; how.localUp {
		runner.Settings.Profile = engine.ProfileLocalUp
	}
	request := engine.Request{Propagate: &engine.Propagate{Workload: c.inputs.workload, Steps: steps}}
	if c.isPlain() {
		request = engine.Request{Plain: &engine.Plain{Workload: c.inputs.workload, Steps: steps, Nodes: c.Nodes.NodeFacts, EveryTie: c.everyTie}}
		request.Plain.Nodes.Prepared = how.moreNodeLabels
	}
	evidence, err := runner.Follow(c.ctx, c.start(how), request)
	if err != nil {
		return nil, err
	}
	c.by = evidence.Result.By
	c.runs[key] = runOf(evidence.Result, positions)
	return c.runs[key], nil
}

func (c *checker) keyOf(how assumptions, waits map[int]int64) string {
	return fmt.Sprint(how, waits, c.everyTie)
}

// runOf keeps, of each branch, the states at some positions.
func runOf(result engine.Result, positions []int) *run {
	r := &run{problem: reason.UnsupportedCommand.With("its clusters, nodes or namespaces are rejected")}
	if result.Problem != nil {
		r.problem = reason.UnsupportedCommand.With(result.Problem.Message)
		if result.Problem.Kind == engine.OverLimit {
			r.problem = reason.TutorialLimit.With(result.Problem.Message)
		}
	}
	for _, trial := range result.Trials {
		if result.Problem == nil {
			r.ignores = trial.Ignores
		}
		if trial.UntriedFrom > 0 {
			r.untriedFrom = 1 + slices.IndexFunc(positions, func(position int) bool { return position >= trial.UntriedFrom })
		}
		for _, taken := range trial.Branches {
			var o branch
			for _, position := range positions {
				if position < len(taken.States) {
					o = append(o, taken.States[position])
				}
			}
			r.branches = append(r.branches, o)
		}
	}
	r.agreeing = r.branches
	return r
}

// stepsFor returns the tutorial's steps with waits among them, and the index of the state that follows each.
func (c *checker) stepsFor(how assumptions, waits map[int]int64) (steps []engine.Step, positions []int) {
	var refs []engine.Ref
	for _, object := range c.inputs.objects {
		refs = append(refs, object.Ref)
	}
	var clock int64
	for i, step := range c.Steps[:c.needed] {
		seconds := waits[i]
		if how.waitBetweenCommands && i > 0 && step.Command != nil && !step.Reads() {
			seconds += longWait
		}
		if seconds > 0 {
			steps = append(steps, engine.Step{WaitSeconds: &seconds})
		}
		clock += seconds + timeOf(step)
		if how.sampled && step.Command != nil {
			step.Command = new(*step.Command)
			step.Command.SampleAt = clock
		}
		steps = append(steps, resolved(step.Step, refs, c.inputs.workload))
		positions = append(positions, len(steps))
	}
	return steps, positions
}

// timeOf returns the seconds that a step takes, with those in which a reader types it.
func timeOf(step timeline.Step) int64 {
	const pause, lettersPerSecond = 6, 8
	if step.WaitSeconds != nil {
		return min(*step.WaitSeconds, math.MaxInt32)
	}
	return int64(pause + len(step.Written)/lettersPerSecond)
}

// resolved completes the name that a directive's step gives for what it deletes or patches.
func resolved(step engine.Step, refs []engine.Ref, workload engine.Ref) engine.Step {
	find := func(ref engine.Ref) engine.Ref {
		if at := slices.IndexFunc(refs, args.Name{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}.Names); at >= 0 {
			return refs[at]
		}
		return cmp.Or(ref, workload)
	}
	if step.Delete != nil {
		step.Delete = new(find(*step.Delete))
	}
	if step.Patch != nil {
		step.Patch = &engine.ObjectPatch{Object: find(step.Patch.Object), Patch: step.Patch.Patch}
	}
	return step
}

// neededSteps is how many steps the last statement that is run needs.
func (c *checker) neededSteps() int {
	for _, statement := range slices.Backward(c.Statements[:min(len(c.Statements), MaxStatements)]) {
		switch {
		case !statement.Unchecked.IsZero() || len(statement.Steps) == 0 || !c.whyNotRun(statement).IsZero():
		case statement.Sentence != nil && statement.Sentence.Announces:
			return c.stepsWithinLimit()
		default:
			return statement.Steps[len(statement.Steps)-1] + len(statement.Others) + 1
		}
	}
	return 0
}

// replies joins what some steps print.
func (o branch) replies(steps []int) (joined engine.Reply) {
	for i, step := range steps {
		reply := o[step].Reply
		switch {
		case reply == nil:
		case i == 0 || reply.Unsupported != "":
			joined = *reply
		default:
			joined.Lines, joined.Errors = slices.Concat(joined.Lines, reply.Lines), slices.Concat(joined.Errors, reply.Errors)
			joined.Rejected, joined.Open = joined.Rejected || reply.Rejected, joined.Open || reply.Open
			joined.Guessed = slices.Concat(joined.Guessed, reply.Guessed)
			joined.Advice = slices.Concat(joined.Advice, reply.Advice)
			joined.Kinds, joined.Missing = slices.Concat(joined.Kinds, reply.Kinds), slices.Concat(joined.Missing, reply.Missing)
		}
	}
	return joined
}
