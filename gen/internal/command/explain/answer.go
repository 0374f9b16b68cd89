package explain

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Answer is where one object ends up, and what decided that.
type Answer struct {
	// Object is zero for what holds of a whole step, or of the whole input.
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
	// standing holds how each object stands now, in the order that they came.
	standing []*standing
}

// standing is an object's last outcome. Its causes date from then, and lasting is found anew at each stage.
type standing struct {
	object          engine.Ref
	outcome         string
	causes, lasting []string
	evictions       []engine.Eviction
	exists          bool
}

func (s *standing) answer(when string) Answer {
	return Answer{Object: s.object, When: when, Outcome: s.outcome, Causes: appendNew(slices.Clone(s.causes), s.lasting...)}
}

// answersOf also gives each stage its own answers. Of the stages of a report's commands, only the end is answered.
func answersOf(request engine.Request, trials []Trial, played int) (answers []Answer) {
	for _, trial := range trials {
		a := answerer{request: request, trees: map[engine.Ref]jsontree.Map{}}
		a.add(request.Objects)
		// idle are the causes of the report's last steps, if those have moved nothing.
		var idle []string
		for at, stage := range trial.Stages {
			if at > 0 {
				a.add(objectsOf(request.Propagate.Steps[at-1]))
			}
			a.add(stage.objects)
			when := whenOf(trial, len(trials), at, played)
			ofStage := a.stage(stage, at, when)
			trial.Stages[at].answers = ofStage
			if at > played || played == 0 {
				answers = append(answers, ofStage...)
				continue
			}
			if len(ofStage) > 0 && ofStage[0].Object != (engine.Ref{}) {
				idle = slices.Clone(stage.NoEffect)
			} else if len(ofStage) > 0 {
				idle = appendNew(idle, ofStage[0].Causes...)
			}
			if at == played {
				answers = append(answers, a.now(when, idle)...)
			}
		}
	}
	return answers
}

// objectsOf returns a step's manifests, in the namespace that its command gives them.
func objectsOf(step engine.Step) []engine.Object {
	objects := slices.Clone(step.Objects())
	for i, object := range objects {
		if step.Command != nil && object.Namespace == "" && !isClusterScoped(object.Ref) {
			objects[i].Namespace = step.Command.Namespace
		}
	}
	return objects
}

// isClusterScoped goes by the kind's name, which will do for those that causes are about.
func isClusterScoped(object engine.Ref) bool {
	return strings.HasPrefix(object.Kind, "Cluster") || object.Kind == "Namespace"
}

func whenOf(trial Trial, trials, at, played int) string {
	var when []string
	if trials > 1 && trial.Replicas != nil {
		when = append(when, "with "+count(*trial.Replicas, "replica"))
	}
	switch {
	case at > played:
		when = append(when, "after the step \""+trial.Stages[at].Step+"\"")
	case len(trial.Stages) == played+1:
	case played > 0:
		when = append(when, "after the commands")
	default:
		when = append(when, "at the start")
	}
	return strings.Join(when, ", ")
}

// now answers for every object so far. The first gets some more causes.
func (a *answerer) now(when string, causes []string) (answers []Answer) {
	for _, s := range a.standing {
		answers = append(answers, s.answer(when))
	}
	if len(answers) > 0 {
		answers[0].Causes = appendNew(answers[0].Causes, causes...)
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

func (a *answerer) standingOf(object engine.Ref) *standing {
	return *findOrAdd(&a.standing, &standing{object: object}, func(other *standing) bool { return other.object == object })
}

// stage answers for the objects of which there is something new to say.
func (a *answerer) stage(stage Stage, at int, when string) (answers []Answer) {
	isNew := map[engine.Ref]bool{}
	for _, placement := range stage.Placements {
		if !placement.Unchanged {
			isNew[placement.Object] = a.update(placement, stage, at)
		}
	}
	for _, placement := range stage.Placements {
		s := a.standingOf(placement.Object)
		before := s.lasting
		s.lasting = a.lastingCauses(placement, stage)
		if isNew[s.object] {
			answers = append(answers, s.answer(when))
		} else if len(s.lasting) > 0 && !slices.Equal(before, s.lasting) {
			answers = append(answers, Answer{Object: s.object, When: when, Outcome: "still " + s.outcome, Causes: slices.Clone(s.lasting)})
		}
	}
	for _, s := range a.standing {
		if s.exists && !slices.ContainsFunc(stage.Placements, func(placement Placement) bool { return placement.Object == s.object }) {
			*s = standing{object: s.object, outcome: "it no longer exists"}
			answers = append(answers, s.answer(when))
		}
	}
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

// update reports whether an object has a new outcome or a new cause. A scheduling that changes nothing has neither.
func (a *answerer) update(placement Placement, stage Stage, at int) bool {
	s := a.standingOf(placement.Object)
	var outcomes, causes []string
	for _, decision := range placement.Decisions {
		for _, eviction := range decision.Evictions {
			causes = appendNew(causes, evictionCause(eviction, "spec.placement.clusterTolerations"))
			s.evictions = append(s.evictions, eviction)
		}
		for _, split := range decision.Splits {
			outcomes = appendNew(outcomes, describeTargets(split.Targets, decision.Replicas != nil))
			causes = appendNew(causes, deliveryCauses(split.Deliveries)...)
		}
		causes = appendNew(causes, a.causes(placement, decision)...)
		if at == 0 && len(decision.Rounds) == 0 && a.hasBinding(placement.Object) {
			causes = appendNew(causes, "it stays where its binding has it, since neither its replicas nor its placement have changed; "+whatMoves)
		}
	}
	causes = appendNew(causes, a.overrideCauses(placement, stage)...)
	causes = appendNew(causes, a.autoscalerCauses(placement, stage)...)
	outcome := strings.Join(outcomes, "; or ")
	if outcome == s.outcome && slices.Equal(causes, s.causes) {
		return false
	}
	s.outcome = outcome
	s.causes = causes
	s.exists = true
	return true
}

const whatMoves = "Karmada does not move replicas for a new cluster or for free room, but does for a new count, a changed placement, an eviction or a WorkloadRebalancer"

func (a *answerer) hasBinding(object engine.Ref) bool {
	return slices.ContainsFunc(a.request.Propagate.Dumped, func(dumped engine.Dumped) bool { return dumped.Object.Same(object) && dumped.Binding != nil })
}

// stepCauses explains a step that rightly moves nothing.
func stepCauses(step engine.Step) []string {
	adds, removes := taintsChangedBy(step)
	switch {
	case slices.Contains(adds, "NoSchedule"):
		return []string{"a NoSchedule taint only keeps new workloads away; NoExecute is the effect that evicts"}
	case step.Down != "":
		return []string{"a cluster that is down gets only a NoSchedule taint; a ClusterTaintPolicy can add a NoExecute taint, which evicts"}
	case step.Unhealthy != "":
		return []string{"only spec.failover.application moves an unhealthy workload, once its tolerationSeconds have passed"}
	case step.Up != "" || removes || slices.ContainsFunc(step.Apply, engine.Object.IsCluster):
		return []string{whatMoves}
	}
	return nil
}

// taintsChangedBy returns the effects of those that a step adds, and whether it removes any.
func taintsChangedBy(step engine.Step) (adds []string, removes bool) {
	for _, change := range step.Taint {
		if !change.Remove {
			adds = append(adds, change.Effect)
		}
		removes = removes || change.Remove
	}
	switch command := step.Command; {
	case command == nil:
	case command.Verb == engine.VerbCordon:
		adds = []string{"NoSchedule"}
	case command.Verb == engine.VerbUncordon:
		removes = true
	case command.Verb == engine.VerbTaint:
		for _, change := range command.Changes() {
			_, effect, _ := strings.Cut(change, ":")
			adds = append(adds, effect)
			removes = removes || strings.HasSuffix(change, "-")
		}
	}
	return adds, removes
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
