package scenario

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// isInput reports whether an object is a part of the starting state. Command output mostly shows what came
// of the example. It is a part only where the page has nothing written that it could be the outcome of.
func isInput(source *Source, all []*Source, named args.Name) bool {
	if !source.Output || source.IsCluster() || source.IsNode() {
		return true
	}
	written := func(test func(*Source) bool) bool {
		return slices.ContainsFunc(all, func(other *Source) bool { return !other.Output && test(other) })
	}
	switch {
	case source.IsPropagationPolicy():
		return !written(func(other *Source) bool { return other.IsPropagationPolicy() })
	case source.IsOverridePolicy() || named.Names(source.Ref):
		return !written(func(other *Source) bool { return other.Same(source.Ref) })
	case !source.IsTemplate() || written(func(other *Source) bool { return other.Kind == source.Kind }):
		return false
	}
	var selectors []jsontree.Map
	for _, other := range all {
		if other.IsPropagationPolicy() {
			selectors = append(selectors, jsontree.Maps(other.Tree, "spec", "resourceSelectors")...)
		}
	}
	if len(selectors) == 0 {
		_, hasPods := podTemplates[source.Kind+"."+source.Group()]
		return hasPods && !written(func(other *Source) bool { return other.IsTemplate() })
	}
	return slices.ContainsFunc(selectors, func(selector jsontree.Map) bool { return selector["kind"] == source.Kind })
}

// asInput returns the manifest behind command output. Authors cut output short without saying so, and it is
// not admitted, so what it lacks is assumed and its faults are no findings.
func (s *Source) asInput() *Source {
	input := &Source{Document: s.AsInput(), In: s.In}
	if !s.IsCluster() && !s.IsNode() {
		input.Elided, input.muted = true, true
	}
	return input
}
