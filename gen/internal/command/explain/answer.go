package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Answer is where one object ends up, and what decided that if it is not placed or not moved.
type Answer struct {
	// Object is zero for what holds of a whole step.
	Object engine.Ref `json:"object,omitzero"`
	// When names the count or the step, where there are several.
	When    string   `json:"when,omitempty"`
	Outcome string   `json:"outcome"`
	Causes  []string `json:"causes,omitempty"`
}

// answerer reads a run's own inputs, to name the fields behind its results.
type answerer struct {
	request engine.Request
	// objects holds the start, and then what the steps so far have applied.
	objects []engine.Object
	trees   map[engine.Ref]jsontree.Map
	fleet   []string
	// said holds the last answer for each object, so that a scheduling that changes nothing gets none.
	said map[engine.Ref]string
}

func answersOf(request engine.Request, trials []Trial) (answers []Answer) {
	for _, trial := range trials {
		a := answerer{request: request, trees: map[engine.Ref]jsontree.Map{}, said: map[engine.Ref]string{}}
		a.add(request.Objects)
		for at, stage := range trial.Stages {
			var when []string
			if len(trials) > 1 && trial.Replicas != nil {
				when = append(when, "with "+count(*trial.Replicas, "replica"))
			}
			if at > 0 {
				a.add(request.Propagate.Steps[at-1].Objects())
				when = append(when, "after the step \""+stage.Step+"\"")
			} else if len(trial.Stages) > 1 {
				when = append(when, "at the start")
			}
			answers = append(answers, a.stage(stage, at, strings.Join(when, ", "))...)
		}
	}
	return answers
}

func (a *answerer) add(objects []engine.Object) {
	for _, object := range objects {
		if _, known := a.trees[scenario.Identity(object.Ref)]; !known {
			if a.objects = append(a.objects, object); object.IsCluster() {
				a.fleet = append(a.fleet, object.Name)
			}
		}
		a.trees[scenario.Identity(object.Ref)] = jsontree.DecodeMap(object.JSON)
	}
}

func (a *answerer) tree(ref engine.Ref) jsontree.Map { return a.trees[scenario.Identity(ref)] }

func (a *answerer) stage(stage Stage, at int, when string) (answers []Answer) {
	var gone []Answer
	for _, placement := range stage.Placements {
		if placement.Unchanged {
			continue
		}
		answer := Answer{Object: placement.Object, When: when}
		var outcomes []string
		for _, decision := range placement.Decisions {
			for _, split := range decision.Splits {
				outcomes = appendNew(outcomes, describeTargets(split.Targets, decision.Replicas != nil))
				answer.Causes = appendNew(answer.Causes, deliveryCauses(split.Deliveries)...)
			}
			answer.Causes = appendNew(answer.Causes, a.causes(placement.Object, decision)...)
			if at == 0 && len(decision.Rounds) == 0 && a.hasBinding(placement.Object) {
				answer.Causes = appendNew(answer.Causes, "it stays where its binding has it, since neither its replicas nor its placement have changed; "+whatMoves)
			}
		}
		answer.Causes = appendNew(answer.Causes, a.autoscalerCauses(placement, stage)...)
		answer.Outcome = strings.Join(outcomes, "; or ")
		if text := fmt.Sprint(answer.Outcome, answer.Causes); text != a.said[answer.Object] {
			a.said[answer.Object], answers = text, append(answers, answer)
		}
	}
	for object := range a.said {
		if !slices.ContainsFunc(stage.Placements, func(placement Placement) bool { return placement.Object == object }) {
			delete(a.said, object)
			gone = append(gone, Answer{Object: object, When: when, Outcome: "it no longer exists"})
		}
	}
	slices.SortFunc(gone, func(a, b Answer) int { return strings.Compare(nameOf(a.Object), nameOf(b.Object)) })
	answers = append(answers, gone...)
	causes := slices.Clone(stage.NoEffect)
	for _, rejection := range stage.Rejections {
		causes = append(causes, nameOf(rejection.Object)+" is rejected: "+scenario.FirstRejection(rejection.Faults))
	}
	if len(answers) == 0 && at > 0 {
		if len(causes) == 0 {
			causes = stepCauses(a.request.Propagate.Steps[at-1])
		}
		return []Answer{{When: when, Outcome: "nothing moves", Causes: causes}}
	}
	if len(answers) > 0 {
		answers[0].Causes = append(answers[0].Causes, causes...)
	}
	return answers
}

const whatMoves = "Karmada does not move replicas for a new cluster or for free room, but does for a new count, a changed placement, an eviction or a WorkloadRebalancer"

func (a *answerer) hasBinding(object engine.Ref) bool {
	return slices.ContainsFunc(a.request.Propagate.Dumped, func(dumped engine.Dumped) bool { return dumped.Object.Same(object) && dumped.Binding != nil })
}

// stepCauses explains a step that rightly moves nothing.
func stepCauses(step engine.Step) []string {
	switch {
	case slices.ContainsFunc(step.Taint, func(change engine.TaintChange) bool { return !change.Remove && change.Effect == "NoSchedule" }):
		return []string{"a NoSchedule taint only keeps new workloads away; NoExecute is the effect that evicts"}
	case step.Down != "":
		return []string{"a cluster that is down gets only a NoSchedule taint; a ClusterTaintPolicy can add a NoExecute taint, which evicts"}
	case step.Unhealthy != "":
		return []string{"only spec.failover.application moves an unhealthy workload, once its tolerationSeconds have passed"}
	case step.Up != "" || len(step.Taint) > 0 && step.Taint[0].Remove || slices.ContainsFunc(step.Apply, engine.Object.IsCluster):
		return []string{whatMoves}
	}
	return nil
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (n *Node) answers(e *Explanation) {
	if len(e.Answers)+len(e.Omitted) == 0 && e.Pods == nil {
		return
	}
	section := n.heading("Answer")
	for _, answer := range e.Answers {
		subject := answer.When
		if answer.Object != (engine.Ref{}) {
			subject = strings.TrimSuffix(nameOf(answer.Object)+", "+answer.When, ", ")
		}
		line := section.line("%s: %s", subject, answer.Outcome)
		for _, cause := range answer.Causes {
			line.line("%s", cause)
		}
	}
	if e.Pods != nil {
		section.spreads(e.Pods, e.Pods.Spreads[:min(len(e.Pods.Spreads), maxSpreadsShown)])
	}
	for _, omitted := range e.Omitted {
		section.line("%s: no answer", nameOf(omitted.Object)).line("%s", omitted.Reason)
	}
}
