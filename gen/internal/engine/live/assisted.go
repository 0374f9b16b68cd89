package live

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/settings"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// searchGroup is served by a component that a live control plane does not run.
const searchGroup = "search.karmada.io"

// assisted is a live engine as users get it. The linked engine places nothing. It keeps requests that are
// past docproof's limits from the plane, and explains what no API shows. Conformance does without it.
type assisted struct{ live, linked engine.Engine }

func (a assisted) Versions() engine.Versions { return a.live.Versions() }

func (a assisted) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	if request.Identify != nil {
		// A server judges whole objects only.
		return a.linked.Run(ctx, engine.Request{CRDs: request.CRDs, Identify: request.Identify})
	}
	if request.Plain != nil {
		// A folder of programs is a release of Karmada, and such a page has nothing of Karmada's.
		result, err := a.linked.Run(ctx, request)
		result.By = a.linked.Versions()
		return result, err
	}
	known := request
	known.Settings.Gates = maps.Clone(request.Settings.Gates)
	maps.DeleteFunc(known.Settings.Gates, func(gate string, _ bool) bool { return !slices.Contains(settings.GateNames(), gate) })
	linked, err := a.linked.Run(ctx, known)
	if err != nil {
		return engine.Result{}, err
	}
	problem := linked.Problem
	stops := problem != nil && problem.Kind != engine.Crashed && problem.Kind != engine.Unanswerable
	if stops {
		request.Propagate, request.PlacePods = stepsBefore(request.Propagate, linked), nil
	}
	result, err := a.live.Run(ctx, request)
	if err != nil {
		return result, err
	}
	otherRelease := a.Versions().Release() != a.linked.Versions().Release()
	for i := range min(len(result.Admissions), len(linked.Admissions)) {
		result.Admissions[i] = explainAdmission(request.Objects[i], result.Admissions[i], linked.Admissions[i])
		if ref := request.Objects[i].Ref; otherRelease && result.Admissions[i].Unchecked == notServed(ref) && ref.IsKarmada() && ref.Group() != searchGroup {
			message := fmt.Sprintf("Karmada %s has no kind %s in %s", a.Versions().Karmada, ref.Kind, ref.APIVersion)
			result.Admissions[i] = engine.Admission{Faults: []engine.Fault{{Kind: engine.Invalid, Path: "kind", Message: message}}}
		}
	}
	if request.Propagate != nil && request.Propagate.Deliver && slices.ContainsFunc(linked.Trials, keepsCopies) {
		return engine.Result{Admissions: result.Admissions, Problem: &engine.Problem{
			Kind: engine.Unanswerable, Message: "docproof does not read from a live member the copy that it keeps under preserveResourcesOnDeletion",
		}}, nil
	}
	for i := range min(len(result.Trials), len(linked.Trials)) {
		// What is a tie of one workload in the linked release may be none in another.
		if (!otherRelease || mayRace(result.Trials[i])) && !showsEveryOrder(result.Trials[i], linked.Trials[i]) {
			return engine.Result{Admissions: result.Admissions, Problem: &engine.Problem{
				Kind: engine.Unanswerable, Message: "the result depends on an order that cannot be chosen on a live control plane",
			}}, nil
		}
		result.Trials[i] = explainTrial(result.Trials[i], linked.Trials[i])
	}
	if slices.ContainsFunc(result.Admissions, engine.Admission.Rejected) {
		result.Trials, result.Pods = nil, nil
	} else if stops && result.Problem == nil {
		result.Problem = problem
	}
	return result, nil
}

func keepsCopies(trial engine.Trial) bool {
	return slices.ContainsFunc(trial.Branches, func(branch engine.Branch) bool {
		return slices.ContainsFunc(branch.States, func(state engine.State) bool { return len(state.Preserved) > 0 })
	})
}

// stepsBefore returns the part of a request that the linked engine answered before its problem, or nil.
func stepsBefore(spec *engine.Propagate, linked engine.Result) *engine.Propagate {
	if spec == nil || linked.Problem.Step == 0 || len(linked.Trials) == 0 {
		return nil
	}
	before := *spec
	before.Steps = spec.Steps[:linked.Problem.Step-1]
	return &before
}

// explainAdmission fills in what a server cannot say. It cannot tell a removed or misspelt API from a third
// party's, nor an object with no metadata from a piece of a configuration file.
func explainAdmission(object engine.Object, live, linked engine.Admission) engine.Admission {
	_, named := jsontree.DecodeMap(object.JSON)["metadata"]
	aboutKind := func(fault engine.Fault) bool {
		return fault.Kind == engine.RemovedAPI || fault.Kind.Rejects() && (fault.Path == "kind" || fault.Path == "apiVersion")
	}
	switch {
	case live.Unchecked == notServed(object.Ref) && slices.ContainsFunc(linked.Faults, aboutKind):
		return engine.Admission{Faults: linked.Faults}
	case !linked.Unchecked.IsZero() && (!named || live.Unchecked == notServed(object.Ref)):
		return engine.Admission{Unchecked: linked.Unchecked, Stored: linked.Stored}
	}
	live.Unsupported, live.Assumed = linked.Unsupported, linked.Assumed
	return live
}

// mayRace reports whether a trial has several objects that are placed.
func mayRace(trial engine.Trial) bool {
	return slices.ContainsFunc(trial.Branches, func(branch engine.Branch) bool {
		return slices.ContainsFunc(branch.States, func(state engine.State) bool { return len(state.Bindings) > 1 })
	})
}

// showsEveryOrder reports false if the plane showed some of the outcomes of a race, and nothing else.
// Those would otherwise pass for the only ones.
func showsEveryOrder(live, linked engine.Trial) bool {
	within := func(some, all []engine.Branch) bool {
		return !slices.ContainsFunc(some, func(branch engine.Branch) bool {
			return !slices.ContainsFunc(all, func(other engine.Branch) bool { return samePlacements(branch, other, false) })
		})
	}
	return within(linked.Branches, live.Branches) || !within(live.Branches, linked.Branches)
}

// explainTrial explains each branch that the linked engine found too. Where two filters reject one cluster,
// the message blames whichever ran first, an order that is drawn when the scheduler starts. Every wording
// then counts, so that the answer is the same from run to run.
func explainTrial(live, linked engine.Trial) (explained engine.Trial) {
	add := func(branch engine.Branch) {
		if !slices.ContainsFunc(explained.Branches, func(seen engine.Branch) bool { return jsontree.Equal(seen, branch) }) {
			explained.Branches = append(explained.Branches, branch)
		}
	}
	for _, seen := range live.Branches {
		verbatim := slices.ContainsFunc(linked.Branches, func(other engine.Branch) bool { return samePlacements(seen, other, true) })
		if !verbatim {
			add(withReplicaCounts(seen, linked))
		}
		for _, other := range linked.Branches {
			if verbatim && samePlacements(seen, other, false) {
				add(explainBranch(withReplicaCounts(seen, linked), other))
			}
		}
	}
	return explained
}

// withReplicaCounts returns a copy that says whether Karmada can read a kind's replicas where no binding shows it.
func withReplicaCounts(branch engine.Branch, linked engine.Trial) engine.Branch {
	branch.States = slices.Clone(branch.States)
	for step := range branch.States {
		bindings := slices.Clone(branch.States[step].Bindings)
		branch.States[step].Bindings = bindings
		if len(linked.Branches) == 0 || step >= len(linked.Branches[0].States) {
			continue
		}
		for i := range bindings {
			other, _ := linked.Branches[0].States[step].Binding(bindings[i].Object)
			if placed := len(bindings[i].Targets) > 0 && bindings[i].Policy != nil; !bindings[i].HasReplicas && (!placed || other.Replicas == 0) {
				bindings[i].HasReplicas, bindings[i].Replicas = other.HasReplicas, other.Replicas
			}
		}
	}
	return branch
}

// explainBranch adds the explanations of a linked branch with the same placements. It changes its argument.
func explainBranch(branch, linked engine.Branch) engine.Branch {
	for step, other := range linked.States {
		state := &branch.States[step]
		if state.NoEffect, state.Preserved = other.NoEffect, other.Preserved; state.Reply != nil && other.Reply != nil {
			reply := *state.Reply
			reply.Divisions, state.Reply = other.Reply.Divisions, &reply
		}
		for i, theirs := range other.Bindings {
			binding := &state.Bindings[i]
			binding.Failure, binding.Unrequested = theirs.Failure, theirs.Unrequested
			binding.Deliveries = slices.Clone(binding.Deliveries)
			for j := range min(len(binding.Deliveries), len(theirs.Deliveries)) {
				// The binding controller joins the errors of all clusters into one.
				if own := theirs.Deliveries[j].Failure; own != "" && strings.Contains(binding.Deliveries[j].Failure, own) {
					binding.Deliveries[j].Failure = own
				}
			}
		}
	}
	return branch
}

func samePlacements(a, b engine.Branch, verbatim bool) bool {
	return slices.EqualFunc(a.States, b.States, func(a, b engine.State) bool {
		return slices.EqualFunc(a.Bindings, b.Bindings, func(a, b engine.Binding) bool {
			return slices.Equal(a.Targets, b.Targets) && (a.Failure == b.Failure || !verbatim && a.Failure != "" && b.Failure != "")
		})
	})
}
