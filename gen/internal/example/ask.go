package example

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// ForKarmada returns the example with all that propagation needs: a workload, a policy and a fleet, each
// assumed if the page gives none.
func (e *Example) ForKarmada(ctx context.Context) (*Example, error) {
	e, err := e.withWorkload(ctx)
	if err != nil {
		return nil, err
	}
	e = e.withPolicy()
	if len(e.Where(engine.Ref.IsPropagationPolicy)) == 0 {
		return nil, Lacks("the example has no propagation policy").WithHelp(scopeHelp)
	}
	return e.WithFleet(), nil
}

// WithFleet returns the example with its clusters in place, and without its nodes.
func (e *Example) WithFleet() *Example {
	places, origin := e.Arguments.Clusters, Shorthand
	if len(places) == 0 && !slices.ContainsFunc(e.Members, func(m *Member) bool { return m.IsCluster() }) {
		all := slices.Concat(e.Members, slices.Concat(e.applied...))
		only := func(test func(engine.Ref) bool) []*Member {
			return slices.DeleteFunc(slices.Clone(all), func(m *Member) bool { return !test(m.Ref) })
		}
		places, origin = assumeFleet(only(engine.Ref.IsPropagationPolicy), only(engine.Ref.IsOverridePolicy)), Assumed
	}
	return e.withPlaces(places, origin, Place.cluster, engine.Ref.IsCluster, engine.Ref.IsNode)
}

// ForScheduler returns the example with its nodes in place, and without Karmada's objects.
func (e *Example) ForScheduler() (*Example, error) {
	e = e.WithoutSteps().withPlaces(e.Arguments.Nodes, Shorthand, Place.node, engine.Ref.IsNode, engine.Ref.IsKarmada)
	if len(e.Where(engine.Ref.IsNode)) == 0 {
		return nil, Lacks("the example has no nodes").WithHelp("give the argument `nodes: [a, b]`, or Node objects")
	}
	return e, nil
}

// withPlaces joins shorthand and written places. Shorthand that is only a name refers to the written one.
func (e *Example) withPlaces(places []Place, origin Origin, object func(Place) jsontree.Map, isPlace, isForeign func(engine.Ref) bool) *Example {
	members := slices.DeleteFunc(slices.Clone(e.Members), func(m *Member) bool { return isForeign(m.Ref) })
	written := map[string]bool{}
	for _, m := range members {
		written[m.Name] = written[m.Name] || isPlace(m.Ref)
	}
	for _, place := range places {
		if !written[place.Name] || !place.isBare() {
			members = append(members, newMember(object(place), origin))
		}
	}
	members = lastOfEach(members)
	for i, m := range members {
		if isPlace(m.Ref) {
			members[i] = furnish(m)
		}
	}
	changed := e.WithMembers(members)
	changed.applied = nil
	for _, applied := range e.applied {
		applied = slices.Clone(applied)
		for i, m := range applied {
			if isPlace(m.Ref) {
				applied[i] = furnish(m)
			}
		}
		changed.applied = append(changed.applied, applied)
	}
	return changed
}

// Workload returns the object that a claim about placement is about.
func (e *Example) Workload() (*Member, error) {
	test := engine.Ref.IsTemplate
	if len(e.Where(test)) == 0 {
		policies := e.Where(engine.Ref.IsPropagationPolicy)
		test = func(ref engine.Ref) bool { return slices.ContainsFunc(policies, e.Member(ref).IsOfKindSelectedBy) }
	}
	// A default that names the policy is meant for the directives about its fields.
	if !e.Arguments.Own("object") && slices.ContainsFunc(e.Where(e.Arguments.Object.Names), func(m *Member) bool { return m.IsPropagationPolicy() }) {
		e = e.WithMembers(e.Members)
		e.Arguments.Object = Name{}
	}
	workload, err := e.Pick("workload", test)
	if err == nil && (workload.IsPropagationPolicy() || workload.IsOverridePolicy() || workload.IsCluster() || workload.IsNode()) {
		return nil, Lacks("%s is not something that is placed", workload.Ref).WithHelp("`object` names the workload here")
	}
	return workload, err
}

// Propagate asks Karmada, and takes the example's steps.
func (e *Example) Propagate(ctx context.Context, question engine.Propagate) (*Evidence, error) {
	// scaled is the workload's count while that is not the one of its last manifest.
	var scaled *int32
	if len(question.Replicas) == 1 {
		scaled = &question.Replicas[0]
	}
	for i, step := range e.Arguments.Steps {
		if scaled = cmp.Or(step.Scale, scaled); step.Scale != nil && len(question.Replicas) == 0 {
			question.Workload = e.scalable(question.Workload)
		}
		taken := engine.Step{Scale: step.Scale, Taint: step.Taint}
		for _, m := range e.applied[i] {
			if m.Same(question.Workload) && scaled != nil && m.Source.keepsCount {
				m = m.withCount(*scaled)
			} else if m.Same(question.Workload) {
				scaled = nil
			}
			taken.Apply = append(taken.Apply, m.Object)
		}
		if step.Wait != nil {
			taken.WaitSeconds = new(int64(step.Wait.Seconds()))
		}
		if step.Delete != (Name{}) {
			doomed, err := e.find(step.Delete)
			if err != nil {
				return nil, within(fmt.Sprintf("step %d", i+1), err)
			}
			taken.Delete = &doomed.Ref
		}
		question.Steps = append(question.Steps, taken)
	}
	return e.ask(ctx, engine.Request{Propagate: &question})
}

// scalable returns what a step scales. For a claim about a ConfigMap or the like, that is the example's one workload.
func (e *Example) scalable(subject engine.Ref) engine.Ref {
	workloads := slices.DeleteFunc(e.Everything(), func(m *Member) bool { return !m.HasPods() })
	if group := subject.Group(); len(workloads) == 1 && (!strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")) {
		return workloads[0].Ref
	}
	return subject
}

// PlacePods asks kube-scheduler.
func (e *Example) PlacePods(ctx context.Context, question engine.PlacePods) (*Evidence, error) {
	return e.ask(ctx, engine.Request{PlacePods: &question})
}

// Admissions asks only what the server makes of the objects.
func (e *Example) Admissions(ctx context.Context) (*Evidence, error) {
	return e.ask(ctx, engine.Request{})
}

func (e *Example) ask(ctx context.Context, request engine.Request) (*Evidence, error) {
	evidence := &Evidence{}
	recounted := request.Propagate != nil && len(request.Propagate.Replicas) > 0 || request.PlacePods != nil && request.PlacePods.Replicas != nil
	for _, m := range e.Members {
		input := m.Input
		// A count that was neither written nor run would only mislead.
		if field, ok := replicaField(m.Ref); ok && (m.Origin != Assumed || !recounted) {
			if count, given := jsontree.Int(m.Tree, "spec", field); given {
				input.Traits = []string{fmt.Sprintf("%s %d", field, count)}
			}
		}
		evidence.Inputs = append(evidence.Inputs, input)
		request.Objects = append(request.Objects, m.Object)
	}
	var err error
	if evidence.Request, evidence.Result, err = e.lab.run(ctx, request, e.Everything()); err != nil {
		return nil, err
	}
	for i, admission := range evidence.Result.Admissions {
		if admission.Refused() {
			return nil, Lacks("%s (%s) is refused: %s", e.Members[i].Ref, e.Members[i].Origin, FirstRefusal(admission.Faults))
		}
	}
	return evidence, nil
}
