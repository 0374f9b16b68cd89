// Package explain answers "why did it land there?" from the evidence of one run. It rearranges what the
// engine reported, stage by stage, and decides nothing itself.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Explanation is one run, in the order that things happened. Its strings hold users' text unescaped.
type Explanation struct {
	// Answers sum up the trials, and Omitted are the objects that have none.
	Answers []Answer           `json:"answers,omitempty"`
	Omitted []scenario.Omitted `json:"omitted,omitempty"`
	// Notes say what was assumed or read from prose, and Commands what came of those that a report has.
	Notes    []string           `json:"notes,omitempty"`
	Commands []scenario.Command `json:"commands,omitempty"`

	Settings engine.Settings `json:"settings,omitzero"`
	Inputs   []Input         `json:"inputs"`
	// Trials has an entry for each replica count that was scheduled.
	Trials []Trial `json:"trials,omitempty"`
	Pods   *Pods   `json:"pods,omitempty"`
	// OtherPods has the workloads after the first.
	OtherPods []Pods `json:"otherPods,omitempty"`
	// Problem, if set, is why the explanation stops short.
	Problem *engine.Problem `json:"problem,omitempty"`
}

// Input is one object of the starting state, and what admission made of it.
type Input struct {
	Object engine.Ref      `json:"object"`
	Origin scenario.Origin `json:"origin"`
	Traits []string        `json:"traits,omitempty"`
	// Unchecked is why the object could not be judged.
	Unchecked string         `json:"unchecked,omitempty"`
	Faults    []engine.Fault `json:"faults,omitempty"`
	// Defaults is left empty for an object that the author did not write.
	Defaults []Default `json:"defaults,omitempty"`
}

// Default is a field that admission filled in or changed.
type Default struct {
	Change
	// By is empty if the engine cannot see the steps of admission.
	By engine.Setter `json:"by,omitempty"`
}

// Change is a field that differs. Values are written as a reader would see them; an absent one is empty.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Trial is the example run once from nothing.
type Trial struct {
	// Replicas is the count that replaced the workload's own, if any.
	Replicas *int32 `json:"replicas,omitempty"`
	// Branches is the number of ways that ties can fall. They are numbered from 1.
	Branches int `json:"branches"`
	// Stages holds the start, and then an entry for each step.
	Stages []Stage `json:"stages"`
}

// Stage is the control plane at rest.
type Stage struct {
	// Step says in words what was done. It is empty for the start.
	Step       string             `json:"step,omitempty"`
	Rejections []engine.Rejection `json:"refusals,omitempty"`
	Placements []Placement        `json:"placements"`
	// NoEffect says what kept the step from deciding anything.
	NoEffect []string `json:"noEffect,omitempty"`

	// objects are the policies as commands have left them.
	objects []engine.Object
	answers []Answer
}

// Placement is where one object stands.
type Placement struct {
	Object engine.Ref `json:"object"`
	// Unchanged is set when the scheduler did not run and everything is as it was at the stage before.
	Unchanged bool `json:"unchanged,omitempty"`
	// Decisions has more than one entry only where a tie changed what the scheduler saw.
	Decisions []Decision `json:"decisions"`
}

// Decision is the reasoning that leads to an object's split.
type Decision struct {
	// Policy holds the claim, and Candidates are the other policies that match.
	Policy     *engine.Ref        `json:"policy,omitempty"`
	Candidates []engine.Candidate `json:"rivals,omitempty"`
	RequiredBy []engine.Ref       `json:"requiredBy,omitempty"`
	// Stalled is set when a policy selects the object and Karmada does not act on it.
	Stalled *engine.Stall `json:"stalled,omitempty"`
	// Replicas is nil for a kind that has none.
	Replicas       *int32 `json:"replicas,omitempty"`
	SchedulingType string `json:"schedulingType,omitempty"`
	// Rounds are the calls to the scheduler since the stage before.
	Rounds []engine.Round `json:"rounds,omitempty"`
	// Evictions are those since the stage before, and Tolerated the NoExecute taints under which the object stays.
	Evictions []engine.Eviction `json:"evictions,omitempty"`
	Tolerated []engine.Eviction `json:"tolerated,omitempty"`
	// Group is the clusterAffinities term in use.
	Group string `json:"group,omitempty"`
	// IdleWeights are the indexes in staticWeightList that matched no feasible cluster.
	IdleWeights []int  `json:"idleWeights,omitempty"`
	Failure     string `json:"failure,omitempty"`
	// Splits are ordered as in a table. More than one means a tie.
	Splits []Split `json:"splits"`

	// randomTies is set for a release that does not break ties by the UID.
	randomTies bool
}

// Split is one way that an object falls over the clusters.
type Split struct {
	// Branches lists the trial's branches that lead here, so that a tie can be followed through the steps.
	Branches      []int                 `json:"branches"`
	Targets       []engine.Target       `json:"targets,omitempty"`
	Deliveries    []Delivery            `json:"deliveries,omitempty"`
	OverrideNotes []engine.OverrideNote `json:"overrideNotes,omitempty"`
}

// Delivery is how what one cluster receives differs from the object as stored, apart from its replicas.
type Delivery struct {
	Cluster string `json:"cluster"`
	// Overrides are the policies that were applied, in order, and Changes is their joint effect.
	Overrides []engine.Ref `json:"overrides,omitempty"`
	Changes   []Change     `json:"changes,omitempty"`
	Suspended bool         `json:"suspended,omitempty"`
	// Failure is why no Work could be made or updated, and FailedPolicy is the policy to blame, if known.
	Failure      string      `json:"failure,omitempty"`
	FailedPolicy *engine.Ref `json:"failedPolicy,omitempty"`
	// Faults are the member's objections.
	Faults []engine.Fault `json:"faults,omitempty"`
}

// Pods is where kube-scheduler puts a workload's pods.
type Pods = scenario.WorkloadPlacement

// Of explains a run. The result shares memory with the evidence, so neither may be changed.
func Of(evidence *scenario.Evidence) *Explanation {
	request, result := evidence.Request, evidence.Result
	told := cmp.Or(evidence.Told, &scenario.Told{})
	explanation := &Explanation{
		Settings: request.Settings, Inputs: inputsOf(evidence), Problem: result.Problem, Omitted: evidence.Omitted,
		Notes: told.Notes, Commands: told.Commands, OtherPods: told.OtherPods,
	}
	switch {
	case request.Propagate != nil:
		explanation.Trials = trialsOf(request, result.Trials, told.Played)
		explanation.Answers = answersOf(request, explanation.Trials, len(told.Played))
	case request.PlacePods != nil && result.Pods != nil:
		explanation.Pods = &Pods{Workload: request.PlacePods.Workload, PodPlacement: *result.Pods}
		for _, pods := range slices.Concat([]Pods{*explanation.Pods}, told.OtherPods) {
			explanation.Answers = append(explanation.Answers, answerOfPods(&pods))
		}
	case request.Plain != nil:
		explanation.Answers = answersOfPlain(result.Trials[0])
	}
	if evidence.Told != nil && len(explanation.Answers)+len(explanation.Omitted) == 0 {
		explanation.Answers = []Answer{nothingToPlace(request, explanation.Inputs)}
	}
	return explanation
}

func nothingToPlace(request engine.Request, inputs []Input) Answer {
	answer := Answer{Outcome: "Nothing is placed"}
	switch {
	case request.Plain != nil:
		answer.Causes = []string{"there is no pod at the end"}
	case !slices.ContainsFunc(inputs, func(input Input) bool { return input.Object.IsTemplate() }):
		answer.Causes = []string{"the input has no workload, and nothing else that Karmada propagates"}
	case request.Propagate == nil:
		answer.Causes = []string{"the input has no PropagationPolicy or ClusterPropagationPolicy, and no nodes"}
	default:
		answer.Causes = []string{"no object that Karmada propagates has been made"}
	}
	return answer
}

// OfRun explains what the driver has made of Verb. It has an answer even if errors have kept the input from being run.
func OfRun(result check.Result, findings []diag.Finding) *Explanation {
	if result.Evidence != nil {
		return Of(result.Evidence).From(result.Versions)
	}
	answer := Answer{Outcome: "Nothing is placed, since the input cannot be applied as it is"}
	for _, found := range findings {
		if found.Severity == diag.Error && len(answer.Causes) < maxNearMisses {
			answer.Causes = appendNew(answer.Causes, fmt.Sprintf("line %d: %s", found.Line, found.Message))
		}
	}
	return &Explanation{Answers: []Answer{answer}, Inputs: []Input{}}
}
