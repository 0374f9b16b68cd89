package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// elisionExcuses reports whether a fault that survived completion is still about something absent.
func elisionExcuses(fault engine.Fault, document *manifest.Document) bool {
	written := document.Tree
	if fault.Kind == engine.RemovedAPI || fault.Kind == engine.TooLarge {
		return false
	}
	path, present := jsontree.Resolve(written, pathOf(fault))
	value, _ := jsontree.Get(written, path...)
	_, isMap := value.(jsontree.Map)
	_, isList := value.(jsontree.List)
	switch {
	case fault.Kind == engine.WrongType:
		return isMap && fault.WantType == "array" && document.MayLackDash(path)
	case fault.Kind == engine.UnknownField:
		// The line `spec:` or `status:` is often among those left out, and its fields then seem to be those of the key before.
		ofSpec := fault.Respelling == "" && len(path) > 1 && path[len(path)-2] == "metadata"
		return (ofSpec || fault.FitsStatus && len(path) == 2) && document.MayLackParent(path)
	case !present:
		return true
	case isList && document.TakenFor != "" && document.HasElision():
		return true // a rule about the whole list may need the items that are left out
	case isMap || isList:
		return jsontree.IsLeaf(value) || fault.Kind == engine.Missing || fault.Incomplete
	}
	// A name that refers to something which is not shown.
	return fault.Reason == engine.ReasonNotFound
}

// Orphaned lists the fields that are not judged because an elision may stand for where they belong.
func (o *Object) Orphaned() []jsontree.Path {
	var paths []jsontree.Path
	for _, fault := range o.Admission.Faults {
		if (fault.Kind == engine.UnknownField || fault.Kind == engine.WrongType) && o.IsElided() && (elisionExcuses(fault, o.Source.Document) || o.hidesParents(fault)) {
			paths = append(paths, pathOf(fault))
		}
	}
	return paths
}

// admitEmptied judges the keys whose values are left out. Completion takes them for absent, but they are written.
func (r Runner) admitEmptied(ctx context.Context, object *Object) error {
	emptied := object.Source.Emptied
	if len(emptied) == 0 {
		return nil
	}
	tree := jsontree.Clone(object.Source.Tree)
	for _, path := range emptied {
		jsontree.Set(tree, nil, path...)
	}
	probe := object.With(tree)
	err := r.admit(ctx, probe, true)
	for _, fault := range probe.Admission.Faults {
		if fault.Kind == engine.UnknownField && slices.ContainsFunc(emptied, func(path jsontree.Path) bool { return slices.Equal(path, pathOf(fault)) }) {
			object.Admission.Faults = append(slices.Clip(object.Admission.Faults), fault)
		}
	}
	return err
}
