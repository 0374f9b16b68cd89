package scenario

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// ForKarmada returns the scenario with all that propagation needs: a workload, a policy and a fleet, each
// assumed if the page gives none.
func (s *Scenario) ForKarmada(ctx context.Context) (*Scenario, error) {
	s, err := s.withWorkload(ctx)
	if err != nil {
		return nil, err
	}
	s = s.withPolicy()
	if len(s.Where(engine.Ref.IsPropagationPolicy)) == 0 {
		return nil, diag.Invalidf("the example has no propagation policy").WithHelp(ScopeHelp)
	}
	return s.WithFleet(), nil
}

// WithFleet returns the scenario with its clusters in place, and without its nodes.
func (s *Scenario) WithFleet() *Scenario {
	places, origin := s.Args.Clusters, Shorthand
	if len(places) == 0 && !slices.ContainsFunc(s.Objects, func(o *Object) bool { return o.IsCluster() }) {
		places, origin = s.AssumedFleet(), Assumed
	}
	return s.withPlaces(places, origin, clusterOf, engine.Ref.IsCluster, engine.Ref.IsNode)
}

// AssumedFleet returns clusters that the scenario's policies could be meant for.
func (s *Scenario) AssumedFleet() []args.Place {
	all := slices.Concat(s.Objects, slices.Concat(s.applied...))
	only := func(test func(engine.Ref) bool) []*Object {
		return slices.DeleteFunc(slices.Clone(all), func(o *Object) bool { return !test(o.Ref) })
	}
	return assumeFleet(only(engine.Ref.IsPropagationPolicy), only(engine.Ref.IsOverridePolicy), s.KnownClusters...)
}

// PlacePods asks kube-scheduler about the workload, on the scenario's nodes and without Karmada's objects.
// Counts holds the number of pods, or is empty.
func (s *Scenario) PlacePods(ctx context.Context, counts []int32, exactTotals bool) (*Evidence, error) {
	s = s.WithoutSteps().withPlaces(s.Args.Nodes, Shorthand, nodeOf, engine.Ref.IsNode, engine.Ref.IsKarmada)
	if len(s.Where(engine.Ref.IsNode)) == 0 {
		return nil, diag.Invalidf("the example has no nodes").WithHelp("give the argument `nodes: [a, b]`, or Node objects")
	}
	workload, err := s.Pick("workload", s.narrowed(engine.Ref.IsTemplate, engine.Ref.IsWorkload))
	if err != nil {
		return nil, err
	}
	question := engine.PlacePods{Workload: workload.Ref, ExactTotals: exactTotals}
	// A default count is not meant for a bare Pod.
	if len(counts) == 1 && (s.Args.Own(args.Replicas) || workload.Kind != "Pod") {
		question.Replicas = &counts[0]
	}
	return s.run(ctx, engine.Request{PlacePods: &question})
}

// withPlaces joins shorthand and written places. Shorthand that is only a name refers to the written one.
func (s *Scenario) withPlaces(places []args.Place, origin Origin, treeOf func(args.Place) jsontree.Map, isPlace, isForeign func(engine.Ref) bool) *Scenario {
	objects := slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool { return isForeign(o.Ref) })
	written := map[string]bool{}
	for _, o := range objects {
		written[o.Name] = written[o.Name] || isPlace(o.Ref)
	}
	for _, place := range places {
		if !written[place.Name] || !place.IsBare() {
			made := newObject(treeOf(place), origin)
			made.Place, objects = &place, append(objects, made)
		}
	}
	withDefaults := func(objects []*Object) []*Object {
		objects = slices.Clone(objects)
		for i, o := range objects {
			if isPlace(o.Ref) {
				objects[i] = setDefaults(o)
			}
		}
		return objects
	}
	changed := &Scenario{Args: s.Args, Objects: withDefaults(lastOfEach(objects)), runner: s.runner}
	for _, applied := range s.applied {
		changed.applied = append(changed.applied, withDefaults(applied))
	}
	return changed
}

// Describe lists some sources and shorthand nodes as inputs, without running them.
func Describe(sources []*Source, nodes []args.Place) []Input {
	written := &Scenario{}
	for _, source := range sources {
		written.Objects = append(written.Objects, newObject(source.Tree, Written))
	}
	return written.withPlaces(nodes, Shorthand, nodeOf, engine.Ref.IsNode, func(engine.Ref) bool { return false }).Inputs()
}

// Workload returns the object that a claim about placement is about.
func (s *Scenario) Workload() (*Object, error) {
	// A LimitRange or a StorageClass is there for the sake of another object, if there is one.
	test := s.narrowed(engine.Ref.IsTemplate, func(ref engine.Ref) bool { return !ref.AffectsAdmission() })
	if len(s.Where(test)) == 0 {
		policies := s.Where(engine.Ref.IsPropagationPolicy)
		test = func(ref engine.Ref) bool { return slices.ContainsFunc(policies, s.Find(ref).IsOfKindSelectedBy) }
	}
	// A default that names the policy is meant for the directives about its fields.
	if !s.Args.Own(args.Object) && slices.ContainsFunc(s.Where(s.Args.Object.Names), func(o *Object) bool { return o.IsPropagationPolicy() }) {
		s = s.WithObjects(s.Objects)
		s.Args.Object = args.Name{}
	}
	workload, err := s.Pick("workload", test)
	if err == nil && (workload.IsPropagationPolicy() || workload.IsOverridePolicy() || workload.IsCluster() || workload.IsNode()) {
		return nil, diag.Invalidf("%s is not something that is placed", workload.Ref).WithHelp("`object` names the workload here")
	}
	return workload, err
}

// narrowed returns the test for both conditions, or only the first if no object meets both.
func (s *Scenario) narrowed(test, preferred func(engine.Ref) bool) func(engine.Ref) bool {
	both := func(ref engine.Ref) bool { return test(ref) && preferred(ref) }
	if len(s.Where(both)) > 0 {
		return both
	}
	return test
}

// MainWorkload is Workload for a claim whose `object` may name something else.
func (s *Scenario) MainWorkload() (*Object, error) {
	if named := s.Where(s.Args.Object.Names); len(named) == 1 && named[0].IsTemplate() {
		return named[0], nil
	}
	unnamed := *s
	unnamed.Args.Object = args.Name{}
	return unnamed.Workload()
}

// Propagate asks Karmada, and takes the example's steps.
func (s *Scenario) Propagate(ctx context.Context, question engine.Propagate) (*Evidence, error) {
	// scaled is the workload's count while that is not the one of its last manifest.
	var scaled *int32
	if len(question.Replicas) == 1 {
		scaled = &question.Replicas[0]
	}
	for i, step := range s.Args.Steps {
		if scaled = cmp.Or(step.Change.Scale, scaled); step.Change.Scale != nil && len(question.Replicas) == 0 {
			question.Workload = s.scalable(question.Workload)
		}
		taken := step.Change
		for _, o := range s.applied[i] {
			if o.Same(question.Workload) && scaled != nil && o.Source.keepsCount {
				o = o.withCount(*scaled)
			} else if o.Same(question.Workload) {
				scaled = nil
			}
			taken.Apply = append(taken.Apply, o.Object)
		}
		if step.Delete != (args.Name{}) {
			deleted, err := s.named(step.Delete)
			if err != nil {
				return nil, diag.Within(fmt.Sprintf("step %d", i+1), err)
			}
			taken.Delete = &deleted.Ref
		}
		if taken.Patch != nil && taken.Patch.Object.APIVersion == "" {
			taken.Patch = &engine.ObjectPatch{Object: s.scalable(question.Workload), Patch: taken.Patch.Patch}
		}
		if step.Patched != (args.Name{}) {
			patched, err := s.named(step.Patched)
			if err != nil {
				return nil, diag.Within(fmt.Sprintf("step %d", i+1), err)
			}
			taken.Patch.Object = patched.Ref
		}
		question.Steps = append(question.Steps, taken)
	}
	return s.run(ctx, engine.Request{Propagate: &question})
}

// scalable returns what a step scales. For a claim about a ConfigMap or the like, that is the example's one workload.
func (s *Scenario) scalable(subject engine.Ref) engine.Ref {
	workloads := slices.DeleteFunc(s.All(), func(o *Object) bool { return !o.HasPods() })
	if group := subject.Group(); len(workloads) == 1 && (!strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")) {
		return workloads[0].Ref
	}
	return subject
}

// Admissions asks only what the server makes of the objects.
func (s *Scenario) Admissions(ctx context.Context) (*Evidence, error) {
	return s.run(ctx, engine.Request{})
}

func (s *Scenario) run(ctx context.Context, request engine.Request) (*Evidence, error) {
	evidence := &Evidence{}
	if request.Propagate != nil {
		evidence.Steps = s.Args.Steps
	}
	recounted := request.Propagate != nil && len(request.Propagate.Replicas) > 0 || request.PlacePods != nil && request.PlacePods.Replicas != nil
	for _, o := range s.Objects {
		input := o.Described()
		// A count that was neither written nor run would only mislead.
		if o.Origin == Assumed && recounted {
			input = o.Input
		}
		evidence.Inputs = append(evidence.Inputs, input)
		request.Objects = append(request.Objects, o.Object)
	}
	var err error
	if evidence.Request, evidence.Result, err = s.runner.run(ctx, request, s.All()); err != nil {
		return nil, err
	}
	for i, admission := range evidence.Result.Admissions {
		if admission.Rejected() {
			return nil, diag.Invalidf("%s (%s) is rejected: %s", s.Objects[i].Ref, s.Objects[i].Origin, FirstRejection(admission.Faults))
		}
	}
	return evidence, nil
}

// Described returns the object as an input, with its count for a trait if it has one.
func (o *Object) Described() Input {
	input := o.Input
	field, counted := replicaField(o.Ref)
	count, given := jsontree.Int(o.Tree, "spec", field)
	if counted && given {
		input.Traits = []string{fmt.Sprintf("%s %d", field, count)}
	}
	return input
}
