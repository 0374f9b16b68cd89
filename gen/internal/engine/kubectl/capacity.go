package kubectl

import (
	"slices"

	"github.com/karmada-io/karmada/pkg/util/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// noteDivisions keeps those of the plane's divisions that could change what a command finds.
func (r *run) noteDivisions() {
	for _, division := range r.plane.Divisions {
		if r.Reads() && slices.ContainsFunc(r.calls, func(c call) bool { return !r.isIncidental(c.Resource) && r.bearsOn(division.Workload, c) }) {
			r.reply.Divisions = append(r.reply.Divisions, division)
		}
	}
}

func (r *run) bearsOn(workload engine.Ref, c call) bool {
	binding := names.GenerateBindingName(workload.Kind, workload.Name)
	switch kind := c.Resource.GroupKind(); {
	case kind == workKind:
		return true
	case c.Namespace != "" && workload.Namespace != "" && c.Namespace != workload.Namespace:
		return false
	case kind == kindOf(workload):
		return c.Name == "" || c.Name == workload.Name
	case isBinding(c.Resource):
		return c.Name == "" || c.Name == binding
	case kind == podKind || kind == replicaSetKind || kind == eventKind:
		return true
	case c.Resource.IsKarmada() || isReplicated(kind) || !r.OnMembers():
		return false
	}
	// Any other object may follow the workload to its clusters.
	stored, err := r.plane.ControlPlane.Get(bindingKind.WithVersion("v1alpha2"), workload.Namespace, binding)
	return err == nil && jsontree.At[bool](stored.Object, "spec", "propagateDeps")
}
