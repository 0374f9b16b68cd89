package admission

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// carryOver gives an updated manifest what admission added to the stored object and will not let go.
// `kubectl apply` keeps those fields too, since the author never set them.
func (r *request) carryOver() {
	if r.old == nil || r.write != nil {
		return
	}
	for key := range jsontree.At[jsontree.Map](r.old, "metadata", "labels") {
		if isPermanentID(key) {
			r.carry("metadata", "labels", key)
		}
	}
	finalizers := jsontree.At[jsontree.List](r.tree, "metadata", "finalizers")
	for _, finalizer := range jsontree.Strings(r.old, "metadata", "finalizers") {
		if strings.HasPrefix(finalizer, "karmada.io/") && !slices.Contains(finalizers, jsontree.Value(finalizer)) {
			finalizers = append(finalizers, finalizer)
			jsontree.Set(r.tree, finalizers, "metadata", "finalizers")
		}
	}
	if r.gvk.Group == "batch" && r.gvk.Kind == "Job" && !jsontree.At[bool](r.old, "spec", "manualSelector") {
		r.carry("spec", "selector")
		for _, key := range []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"} {
			r.carry("spec", "template", "metadata", "labels", key)
		}
		r.carry("spec", "completions")
	}
}

func (r *request) carry(path ...string) {
	if value, ok := jsontree.Get(r.old, path...); ok {
		jsontree.Fill(r.tree, jsontree.Clone(value), path...)
	}
}
