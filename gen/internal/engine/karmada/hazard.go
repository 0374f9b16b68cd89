package karmada

import (
	"bytes"
	"slices"

	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/jsontree"
)

// Hazard is a part of a request that upstream runs with no bound on memory.
type Hazard struct {
	// Name is what to call it in a message.
	Name   string
	Object engine.Ref
	Path   string
}

// FindHazard returns what makes a request unsafe to answer in a process that must survive it, or nil.
func FindHazard(start []engine.Object, ask engine.Propagate) *Hazard {
	objects := allObjects(start, ask)
	for _, object := range objects {
		if interpretsAny(object, objects) {
			return &Hazard{Name: "Lua", Object: object.Ref, Path: "spec.customizations"}
		}
		// A fieldOverrider parses YAML out of a string, and expands its aliases.
		if object.IsOverridePolicy() && bytes.Contains(object.JSON, []byte(`"yaml"`)) && slices.ContainsFunc(objects, mayHoldAlias) {
			return &Hazard{Name: "YAML with aliases", Object: object.Ref, Path: "spec"}
		}
	}
	return nil
}

func interpretsAny(customization engine.Object, objects []engine.Object) bool {
	if customization.Group() != configv1alpha1.GroupName || customization.Kind != configv1alpha1.ResourceKindResourceInterpreterCustomization {
		return false
	}
	kind := jsontree.At[string](jsontree.DecodeMap(customization.JSON), "spec", "target", "kind")
	// A step that names no kind may keep the one that is stored.
	return kind == "" || slices.ContainsFunc(objects, func(object engine.Object) bool { return object.Kind == kind })
}

func mayHoldAlias(object engine.Object) bool {
	hasAnchor := bytes.ContainsRune(object.JSON, '&') || bytes.Contains(object.JSON, []byte(`\u0026`))
	return hasAnchor && bytes.ContainsRune(object.JSON, '*')
}
