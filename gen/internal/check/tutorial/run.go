package tutorial

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
)

// reading is one way to fill in what a page leaves unsaid.
type reading struct {
	// doubt is why a statement is unchecked that holds on this reading, and not on the first.
	doubt                             string
	roomy, localUp, patient, prepared bool
}

var (
	asGiven       = reading{}
	otherReadings = []reading{
		{roomy: true, doubt: "it holds only on clusters with more room than is assumed"},
		{localUp: true, doubt: "it holds only with the profile local-up, which nothing sets"},
		{patient: true, doubt: "it holds only if the reader waits between the commands"},
		{prepared: true, doubt: "it may hold if the nodes have labels that the page does not set"},
	}
)

// patientSeconds outlasts the usual tolerations and grace periods.
const patientSeconds = 15 * 60

// run is the history, run once in every way that its ties allow.
type run struct {
	outcomes []outcome
	// problem says why the outcomes end early, or why there are none.
	problem string
	// agreeing are the outcomes that give the first few statements that held, as many as narrowed says.
	agreeing []outcome
	narrowed int
	// untriedFrom is the first of the tutorial's steps at which a tie can go a way that no outcome takes, counted from 1, or 0.
	untriedFrom int
}

// outcome holds the state after each of the tutorial's steps.
type outcome []engine.State

func (r *run) reaches(step int) bool {
	return len(r.outcomes) > 0 && !slices.ContainsFunc(r.outcomes, func(o outcome) bool { return step >= len(o) })
}

func (r *run) isUntried(step int) bool { return r.untriedFrom > 0 && step >= r.untriedFrom-1 }

// maxRuns bounds how often a page's history is run.
const maxRuns = 64

// canRead reports whether a reading is open to the page.
func (c *checker) canRead(how reading) bool {
	if c.isPlain() {
		return how.patient && bytes.Contains(c.Source, []byte("NoExecute")) || how.prepared && c.Nodes.Complete && !c.Nodes.AllLabels
	}
	return how.patient || how.localUp && c.inputs.settings.Profile == "" || how.roomy && !c.inputs.hasCapacity
}

func (c *checker) run(how reading, waits map[int]int64) (*run, error) {
	if !c.canRead(how) {
		how = asGiven
	}
	key := fmt.Sprint(how, waits, c.everyTie)
	if r, found := c.runs[key]; found {
		return r, nil
	}
	if len(c.runs) == maxRuns {
		return &run{problem: fmt.Sprintf("the page's history would have to be run more than %d times", maxRuns)}, nil
	}
	steps, positions := c.stepsFor(how, waits)
	runner := c.Runner
	if runner.Settings = c.inputs.settings; how.localUp {
		runner.Settings.Profile = engine.ProfileLocalUp
	}
	request := engine.Request{Propagate: &engine.Propagate{Workload: c.inputs.workload, Steps: steps}}
	if c.isPlain() {
		request = engine.Request{Plain: &engine.Plain{Workload: c.inputs.workload, Steps: steps, Nodes: c.Nodes.NodeFacts, EveryTie: c.everyTie}}
		request.Plain.Nodes.Prepared = how.prepared
	}
	result, err := runner.Follow(c.ctx, c.start(how), request)
	if err != nil {
		return nil, err
	}
	c.by = result.By
	r := &run{problem: "its clusters, nodes or namespaces are rejected"}
	if result.Problem != nil {
		r.problem = result.Problem.Message
	}
	for _, trial := range result.Trials {
		if trial.UntriedFrom > 0 {
			r.untriedFrom = 1 + slices.IndexFunc(positions, func(position int) bool { return position >= trial.UntriedFrom })
		}
		for _, history := range trial.Branches {
			var o outcome
			for _, position := range positions {
				if position < len(history.States) {
					o = append(o, history.States[position])
				}
			}
			r.outcomes = append(r.outcomes, o)
		}
	}
	r.agreeing, c.runs[key] = r.outcomes, r
	return r, nil
}

// stepsFor returns the tutorial's steps with waits among them, and the index of the state that follows each.
func (c *checker) stepsFor(how reading, waits map[int]int64) (steps []engine.Step, positions []int) {
	var refs []engine.Ref
	for _, object := range c.inputs.objects {
		refs = append(refs, object.Ref)
	}
	for i, step := range c.Steps[:c.neededSteps()] {
		seconds := waits[i]
		if how.patient && i > 0 && step.Command != nil && !step.Reads() {
			seconds += patientSeconds
		}
		if seconds > 0 {
			steps = append(steps, engine.Step{WaitSeconds: &seconds})
		}
		steps = append(steps, resolved(step.Step, refs, c.inputs.workload))
		positions = append(positions, len(steps))
	}
	return steps, positions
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

// laterMoments returns the waits after which a step would print something else, and why there may be more.
func (r *run) laterMoments(step int) (seconds []int64, open string) {
	if !r.reaches(step) {
		return nil, ""
	}
	distinct := map[int64]bool{}
	for _, o := range r.agreeing {
		for _, later := range o.replies([]int{step}).Later {
			if later.Unsupported != "" {
				open = later.Unsupported
			} else {
				distinct[later.AfterSeconds] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(distinct)), open
}

// replies joins what some steps print.
func (o outcome) replies(steps []int) (joined engine.Reply) {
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
