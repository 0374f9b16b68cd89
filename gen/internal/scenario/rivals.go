package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Around returns the scenario with some policies and workloads in place of its own, and a fleet for them.
func (s *Scenario) Around(policies []*Object, workloads ...*Object) *Scenario {
	objects := slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool {
		return o.IsTemplate() || o.IsOverridePolicy() || o.IsPropagationPolicy()
	})
	return s.runner.Of(s.Args, slices.Concat(objects, policies, workloads)).WithAwaitedOverrides().WithFleet()
}

// MaySelect reports whether a policy is worth putting to the engine with an object. Whether it matches is for the engine to say.
func (o *Object) MaySelect(object *Object) bool {
	labels := labelsOf(object)
	return slices.ContainsFunc(o.Selectors(), func(selector jsontree.Map) bool {
		name := jsontree.At[string](selector, "name")
		if selector["kind"] != object.Kind || name != "" {
			return selector["kind"] == object.Kind && name == object.Name
		}
		for key, value := range jsontree.At[jsontree.Map](selector, "labelSelector", "matchLabels") {
			if labels[key] != value {
				return false
			}
		}
		return true
	})
}

// WithLabelsFor returns a stand-in with the labels that some policies select its kind by, as far as those go together.
func (o *Object) WithLabelsFor(policies []*Object) *Object {
	labels := jsontree.Map{}
	maps.Copy(labels, labelsOf(o))
	for _, policy := range policies {
		for _, selector := range policy.Selectors() {
			namespace := cmp.Or(jsontree.At[string](selector, "namespace"), policy.Namespace, o.Namespace)
			isInReach := cmp.Or(namespace, engine.DefaultNamespace) == cmp.Or(o.Namespace, engine.DefaultNamespace)
			wanted := labelsFor(jsontree.At[jsontree.Map](selector, "labelSelector"), 0)
			if isInReach && selector["kind"] == o.Kind && jsontree.At[string](selector, "name") == "" && !conflict(labels, wanted) {
				maps.Copy(labels, wanted)
			}
		}
	}
	if len(labels) == len(labelsOf(o)) {
		return o
	}
	tree := jsontree.Clone(o.Tree)
	jsontree.Set(tree, labels, "metadata", "labels")
	return o.With(tree)
}

func labelsOf(o *Object) jsontree.Map { return jsontree.At[jsontree.Map](o.Tree, "metadata", "labels") }

func conflict(labels, others jsontree.Map) bool {
	for key, value := range others {
		if labels[key] != nil && labels[key] != value {
			return true
		}
	}
	return false
}
