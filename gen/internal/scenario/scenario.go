package scenario

import (
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Scenario is a set of objects that are in place together, and the steps that follow. Its methods leave it as it is.
type Scenario struct {
	Args    args.Values
	Objects []*Object
	runner  Runner
	// applied is parallel to Args.Steps.
	applied [][]*Object
	// KnownClusters are names that an assumed fleet starts from.
	KnownClusters []string
}

// Sources are the documents of a scenario's start, and those that each of its steps applies.
type Sources struct {
	Start   []*Source
	Applied [][]*Source
}

// Of makes a scenario with no steps of objects that are already admitted.
func (r Runner) Of(values args.Values, objects []*Object) *Scenario {
	values.Steps = nil
	return &Scenario{Args: values, Objects: lastOfEach(objects), runner: r}
}

// Assemble admits the objects. The scenario is nil only with an error; see CheckAdmitted for the verdicts.
func (r Runner) Assemble(ctx context.Context, values args.Values, sources Sources) (*Scenario, error) {
	s := &Scenario{Args: values, runner: r}
	inputs := slices.DeleteFunc(slices.Clone(sources.Start), func(source *Source) bool { return !isInput(source, sources.Start, values.Object) })
	var err error
	if s.Objects, err = r.admitAll(ctx, inputs, values.Object, nil); err != nil {
		return nil, err
	}
	for _, applied := range sources.Applied {
		applied = slices.Clone(applied)
		for i, source := range applied {
			applied[i] = source.mustBeWhole()
		}
		objects, err := r.admitAll(ctx, applied, values.Object, slices.Concat(s.Objects, slices.Concat(s.applied...)))
		if err != nil {
			return nil, err
		}
		s.applied = append(s.applied, objects)
	}
	// A CRD is here for its schema, unless the example is about it.
	all := s.All()
	s.Objects = slices.DeleteFunc(s.Objects, func(o *Object) bool {
		return o.IsCRD() && !values.Object.Names(o.Ref) && len(all) > 1 && !slices.ContainsFunc(all, o.IsOfKindSelectedBy)
	})
	if s.Objects, err = r.AdmitTogether(ctx, s.Objects); err != nil {
		return nil, err
	}
	return s, nil
}

func (r Runner) admitAll(ctx context.Context, sources []*Source, named args.Name, earlier []*Object) ([]*Object, error) {
	objects := make([]*Object, len(sources))
	var workload *Object
	consider := func(o *Object) {
		if o.IsTemplate() && (workload == nil || named.Names(o.Ref) || !workload.HasPods() && o.HasPods() && !named.Names(workload.Ref)) {
			workload = o
		}
	}
	for _, o := range earlier {
		consider(o)
	}
	// Policies come second, since one with its selectors elided is made to select the workload.
	for _, policies := range []bool{false, true} {
		for i, source := range sources {
			if source.IsPropagationPolicy() != policies {
				continue
			}
			if source.Templated {
				return nil, diag.Invalidf("%s is a template, which cannot be run until it is rendered", source.Ref)
			}
			if source.Output {
				source = source.asInput()
			}
			source, err := source.over(earlier)
			if err != nil {
				return nil, err
			}
			if objects[i], err = r.admitAsShown(ctx, source, workload, false); err != nil {
				return nil, err
			}
			consider(objects[i])
		}
	}
	return lastOfEach(objects), nil
}

// lastOfEach lets a later object take the place of an earlier one of its name.
func lastOfEach(objects []*Object) []*Object {
	var kept []*Object
	index := map[engine.Ref]int{}
	for _, o := range objects {
		key := Identity(o.Ref)
		if i, seen := index[key]; seen {
			kept[i] = o
			continue
		}
		index[key] = len(kept)
		kept = append(kept, o)
	}
	return kept
}

// Identity is equal for refs that name one stored object.
func Identity(ref engine.Ref) engine.Ref {
	if ref.APIVersion = ref.Group(); ref.Namespace == engine.DefaultNamespace {
		ref.Namespace = ""
	}
	return ref
}

// CheckAdmitted says why the scenario cannot run, if an object of its start is rejected.
func (s *Scenario) CheckAdmitted() error {
	for _, o := range s.Objects {
		switch {
		case !o.Admission.Rejected():
		case o.AtFault() && o.Source.muted:
			return diag.Invalidf("%s is command output, and cannot be run: %s", o.Ref, FirstRejection(o.Faults))
		case o.AtFault():
			return diag.Unchecked(reason.FaultyExample.With(o.String() + " is rejected"))
		default:
			return diag.Invalidf("too much of %s is left out for it to be run: %s", o.Ref, FirstRejection(o.Admission.Faults))
		}
	}
	return nil
}

// FirstRejection returns the message of the first fault that is not a mere warning.
func FirstRejection(faults []engine.Fault) string {
	for _, fault := range faults {
		if fault.Kind.Rejects() {
			return fault.Message
		}
	}
	return ""
}

// All returns the starting state, and then the objects that only steps bring.
func (s *Scenario) All() []*Object {
	all := slices.Clone(s.Objects)
	for _, o := range slices.Concat(s.applied...) {
		if !slices.ContainsFunc(all, func(other *Object) bool { return other.Same(o.Ref) }) {
			all = append(all, o)
		}
	}
	return all
}

// Inputs returns the starting state, with where each object came from.
func (s *Scenario) Inputs() (inputs []Input) {
	for _, o := range s.Objects {
		inputs = append(inputs, o.Input)
	}
	return inputs
}

// Where returns the objects whose identity passes a test, those that steps bring included.
func (s *Scenario) Where(test func(engine.Ref) bool) []*Object {
	return slices.DeleteFunc(s.All(), func(o *Object) bool { return !test(o.Ref) })
}

// Find returns the object that a result refers to, or nil.
func (s *Scenario) Find(ref engine.Ref) *Object {
	for _, o := range s.All() {
		// The server drops a namespace that was written for a cluster-scoped kind.
		if o.Same(ref) || ref.Namespace == "" && o.Admission.Stored.Same(ref) {
			return o
		}
	}
	return nil
}

// FindAfter is Find, for the object as it stands after some steps.
func (s *Scenario) FindAfter(steps int, ref engine.Ref) *Object {
	first := s.Find(ref)
	for _, o := range slices.Backward(slices.Concat(s.applied[:steps]...)) {
		if first != nil && o.Same(first.Ref) {
			return o
		}
	}
	return first
}

// WithObjects returns the scenario with another starting state.
func (s *Scenario) WithObjects(objects []*Object) *Scenario {
	changed := *s
	changed.Objects = objects
	return &changed
}

// WithSteps returns the scenario with other steps, which apply nothing.
func (s *Scenario) WithSteps(steps []args.Step) *Scenario {
	changed := *s
	changed.Args.Steps = steps
	changed.applied = make([][]*Object, len(steps))
	return &changed
}

// WithoutSteps returns the scenario's start alone.
func (s *Scenario) WithoutSteps() *Scenario { return s.runner.Of(s.Args, s.Objects) }

// Pick returns the object that the `object` argument names, or else the only one that passes a test.
func (s *Scenario) Pick(noun string, test func(engine.Ref) bool) (*Object, error) {
	if s.Args.Object != (args.Name{}) {
		return s.named(s.Args.Object)
	}
	switch candidates := s.Where(test); len(candidates) {
	case 0:
		return nil, diag.Invalidf("the example has no %s", noun).WithHelp(ScopeHelp)
	case 1:
		return candidates[0], nil
	default:
		return nil, diag.Invalidf("the example has more than one %s: %s", noun, strings.Join(names(candidates), ", ")).
			WithHelp(ChoiceHelp + candidates[0].String() + "`")
	}
}

// ChoiceHelp begins the help of an error about several objects that would do.
const ChoiceHelp = "choose one with the argument `object: "

// ScopeHelp is the help of an error about an object that a page's example lacks.
const ScopeHelp = "an example is the manifests above the directive since the last heading, and what `use` names; " +
	"a bare piece of a policy needs at= after its fence's language"

func (s *Scenario) named(name args.Name) (*Object, error) {
	switch found := s.Where(name.Names); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, diag.Invalidf("more than one object is %s", name).WithHelp("write it as Kind/namespace/name")
	case len(s.Objects) == 0:
		return nil, diag.Invalidf("the example has no %s", name).WithHelp(ScopeHelp)
	}
	return nil, diag.Invalidf("the example has no %s", name).WithHelp(spelling.Hint(name.String(), names(s.All())))
}

func names(objects []*Object) (listed []string) {
	const enough = 12
	for _, o := range objects[:min(len(objects), enough)] {
		listed = append(listed, o.String())
	}
	return listed
}

// Selectors returns a policy's resource selectors.
func (o *Object) Selectors() []jsontree.Map {
	return jsontree.Maps(o.Tree, "spec", "resourceSelectors")
}

// IsOfKindSelectedBy reports whether a propagation policy has a selector for the object's kind. Whether the
// selector matches is for the engine to say.
func (o *Object) IsOfKindSelectedBy(policy *Object) bool {
	return policy.IsPropagationPolicy() && slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool { return selector["kind"] == o.Kind })
}
