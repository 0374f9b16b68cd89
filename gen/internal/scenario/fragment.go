package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// PlaceFragments returns a block in which each fragment whose keys fit one schema has become a part of an object.
// The schemas are those of the linked kinds and of some CRDs.
func (r Runner) PlaceFragments(ctx context.Context, block *manifest.Block, crds []engine.Object) (*manifest.Block, error) {
	placed := *block
	placed.Fragments = nil
	for _, fragment := range block.Fragments {
		var result engine.Result
		if fragment.MayBePart() {
			var err error
			if result, err = r.Engine.Run(ctx, engine.Request{CRDs: crds, Identify: fragment.JSON()}); err != nil {
				return nil, err
			}
		}
		if result.Match == nil {
			placed.Fragments = append(placed.Fragments, fragment)
			continue
		}
		part, orphans := fragment.Place(*result.Match)
		placed.Parts, placed.Fragments = append(placed.Parts, part), append(placed.Fragments, orphans...)
	}
	return &placed, nil
}

// AdmitEmbedded judges the manifests inside an object that was itself judged. A server stores them unread, but
// some controller will apply them. A fault that the outer kind's schema has found too is left to that.
func (r Runner) AdmitEmbedded(ctx context.Context, outer *Object) (embedded []*Object, err error) {
	if !outer.Admission.Unchecked.IsZero() {
		return nil, nil
	}
	for _, inner := range outer.Source.Embedded() {
		isFound := func(path jsontree.Path) bool {
			return slices.ContainsFunc(outer.Admission.Faults, func(fault engine.Fault) bool {
				return path.HasPrefix(pathOf(fault)) && (fault.Kind == engine.UnknownField || fault.Kind == engine.WrongType || slices.Equal(path, pathOf(fault)))
			})
		}
		if isFound(inner.Path) {
			continue
		}
		object, err := r.Admit(ctx, &Source{Document: inner.Document, In: outer.Source.In})
		if err != nil {
			return nil, err
		}
		object.Faults = slices.DeleteFunc(object.Faults, func(fault engine.Fault) bool { return isFound(inner.Path.Child(pathOf(fault)...)) })
		embedded = append(embedded, object)
	}
	return embedded, nil
}
