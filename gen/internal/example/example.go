package example

import (
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Example is a set of objects that are in place together. Its methods leave it as it is.
type Example struct {
	Arguments Arguments
	Members   []*Member
	lab       Lab
	// applied is parallel to Arguments.Steps.
	applied [][]*Member
}

// Of makes an example of objects that are already admitted.
func (l Lab) Of(arguments Arguments, members []*Member) *Example {
	arguments.Steps = nil
	return &Example{Arguments: arguments, Members: lastOfEach(members), lab: l}
}

// Assemble admits the starting state and what each step applies, and reports the faults of the former.
func (l Lab) Assemble(ctx context.Context, arguments Arguments, start []*Source, applied [][]*Source) (*Example, error) {
	e := &Example{Arguments: arguments, lab: l}
	inputs := slices.DeleteFunc(slices.Clone(start), func(s *Source) bool { return !isInput(s, start, arguments.Object) })
	var err error
	if e.Members, err = l.settleAll(ctx, inputs, arguments.Object, nil); err != nil {
		return nil, err
	}
	for _, sources := range applied {
		members, err := l.settleAll(ctx, sources, arguments.Object, slices.Concat(e.Members, slices.Concat(e.applied...)))
		if err != nil {
			return nil, err
		}
		e.applied = append(e.applied, members)
	}
	// A CRD is here for its schema, unless the example is about it.
	everything := e.Everything()
	e.Members = slices.DeleteFunc(e.Members, func(m *Member) bool {
		return m.IsCRD() && !arguments.Object.Names(m.Ref) && len(everything) > 1 && !slices.ContainsFunc(everything, m.IsOfKindSelectedBy)
	})
	return e, e.checkMembers()
}

func (l Lab) settleAll(ctx context.Context, sources []*Source, object Name, earlier []*Member) ([]*Member, error) {
	members := make([]*Member, len(sources))
	var workload *Member
	consider := func(m *Member) {
		if m.IsTemplate() && (workload == nil || object.Names(m.Ref) || !workload.HasPods() && m.HasPods() && !object.Names(workload.Ref)) {
			workload = m
		}
	}
	for _, m := range earlier {
		consider(m)
	}
	// Policies come second, since one with its selectors elided is made to select the workload.
	for _, policies := range []bool{false, true} {
		for i, source := range sources {
			if source.IsPropagationPolicy() != policies {
				continue
			}
			if source.Templated {
				return nil, Lacks("%s is a template, which cannot be run until it is rendered", source.Ref)
			}
			if source.Output {
				source = source.asInput()
			}
			var err error
			if members[i], err = l.settle(ctx, source.over(earlier), workload, false); err != nil {
				return nil, err
			}
			consider(members[i])
		}
	}
	return lastOfEach(members), nil
}

// lastOfEach lets a later object take the place of an earlier one of its name.
func lastOfEach(members []*Member) []*Member {
	var kept []*Member
	index := map[engine.Ref]int{}
	for _, m := range members {
		key := Identity(m.Ref)
		if i, seen := index[key]; seen {
			kept[i] = m
			continue
		}
		index[key] = len(kept)
		kept = append(kept, m)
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

func (e *Example) checkMembers() error {
	var first error
	for _, m := range e.Members {
		m.ReportFaults()
		switch {
		case first != nil || !m.Admission.Refused():
		case m.AtFault() && m.Source.muted:
			first = Lacks("%s is command output, and cannot be run: %s", m.Ref, FirstRefusal(m.Faults))
		case m.AtFault():
			first = Undecided("%s is refused", m.Ref)
		default:
			first = Lacks("too much of %s is left out for it to be run: %s", m.Ref, FirstRefusal(m.Admission.Faults))
		}
	}
	return first
}

// FirstRefusal returns the message of the first fault that is not a mere warning.
func FirstRefusal(faults []engine.Fault) string {
	for _, fault := range faults {
		if fault.Kind.Refuses() {
			return fault.Message
		}
	}
	return ""
}

// Everything returns the starting state, and then the objects that only steps bring.
func (e *Example) Everything() []*Member {
	all := slices.Clone(e.Members)
	for _, m := range slices.Concat(e.applied...) {
		if !slices.ContainsFunc(all, func(other *Member) bool { return other.Same(m.Ref) }) {
			all = append(all, m)
		}
	}
	return all
}

// Where returns the objects whose identity passes a test, those that steps bring included.
func (e *Example) Where(test func(engine.Ref) bool) []*Member {
	return slices.DeleteFunc(e.Everything(), func(m *Member) bool { return !test(m.Ref) })
}

// Member returns the object that a result refers to, or nil.
func (e *Example) Member(ref engine.Ref) *Member {
	for _, m := range e.Everything() {
		// The server drops a namespace that was written for a cluster-scoped kind.
		if m.Same(ref) || ref.Namespace == "" && m.Admission.Stored.Same(ref) {
			return m
		}
	}
	return nil
}

// MemberAfter is Member, for the object as it stands after some steps.
func (e *Example) MemberAfter(steps int, ref engine.Ref) *Member {
	first := e.Member(ref)
	for _, m := range slices.Backward(slices.Concat(e.applied[:steps]...)) {
		if first != nil && m.Same(first.Ref) {
			return m
		}
	}
	return first
}

// WithMembers returns the example with another starting state.
func (e *Example) WithMembers(members []*Member) *Example {
	changed := *e
	changed.Members = members
	return &changed
}

// WithoutSteps returns the example's start alone.
func (e *Example) WithoutSteps() *Example { return e.lab.Of(e.Arguments, e.Members) }

// Pick returns the object that the `object` argument names, or else the only one that passes a test.
func (e *Example) Pick(noun string, test func(engine.Ref) bool) (*Member, error) {
	if e.Arguments.Object != (Name{}) {
		return e.find(e.Arguments.Object)
	}
	switch candidates := e.Where(test); len(candidates) {
	case 0:
		return nil, Lacks("the example has no %s", noun).WithHelp(scopeHelp)
	case 1:
		return candidates[0], nil
	default:
		return nil, Lacks("the example has more than one %s: %s", noun, strings.Join(names(candidates), ", ")).
			WithHelp("choose one with the argument `object: " + candidates[0].String() + "`")
	}
}

const scopeHelp = "an example is the manifests above the directive since the last heading, and what `use` names; " +
	"a bare piece of a policy needs at= after its fence's language"

func (e *Example) find(name Name) (*Member, error) {
	switch found := e.Where(name.Names); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, Lacks("more than one object is %s", name).WithHelp("write it as Kind/namespace/name")
	case len(e.Members) == 0:
		return nil, Lacks("the example has no %s", name).WithHelp(scopeHelp)
	}
	return nil, Lacks("the example has no %s", name).WithHelp(spelling.Hint(name.String(), names(e.Everything())))
}

func names(members []*Member) []string {
	const enough = 12
	var listed []string
	for _, m := range members[:min(len(members), enough)] {
		listed = append(listed, m.String())
	}
	return listed
}

// Selectors returns a policy's resource selectors.
func (m *Member) Selectors() []jsontree.Map {
	return jsontree.Maps(m.Tree, "spec", "resourceSelectors")
}

// IsOfKindSelectedBy reports whether a propagation policy has a selector for the object's kind. Whether the
// selector matches is for the engine to say.
func (m *Member) IsOfKindSelectedBy(policy *Member) bool {
	return policy.IsPropagationPolicy() && slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool { return selector["kind"] == m.Kind })
}
