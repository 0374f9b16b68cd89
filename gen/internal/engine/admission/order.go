package admission

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// IsKarmada reports whether a request is put to a Karmada control plane, and not to a plain cluster.
// Cluster objects do not count, since they are assumed for any example that takes steps.
func IsKarmada(request engine.Request) bool {
	holdsKarmada := func(objects []engine.Object) bool {
		return slices.ContainsFunc(objects, func(object engine.Object) bool { return object.IsKarmada() && !object.IsCluster() })
	}
	return request.PlacePods == nil && (holdsKarmada(request.Objects) ||
		request.Propagate != nil && slices.ContainsFunc(request.Propagate.Steps, func(step engine.Step) bool { return step.Command != nil || holdsKarmada(step.Apply) }))
}

// Order returns the indexes of a request's objects in the order that they are created. That is as they are
// written, but for what must exist first: a Namespace, and the ServiceAccount and classes that a Pod names.
// When pods are placed, workloads come after all else.
func Order(request engine.Request) []int {
	objects := request.Objects
	written := make([]int, len(objects))
	var nameable []int
	for i, object := range objects {
		if written[i] = i; object.AffectsAdmission() && !object.IsNode() {
			nameable = append(nameable, i)
		}
	}
	if request.PlacePods != nil {
		slices.SortStableFunc(written, func(a, b int) int { return trueFirst(!objects[a].IsWorkload(), !objects[b].IsWorkload()) })
	}
	if len(nameable) == 0 {
		return written
	}
	order, done := make([]int, 0, len(objects)), make([]bool, len(objects))
	var add func(int)
	add = func(i int) {
		if done[i] {
			return
		}
		done[i] = true
		for _, needed := range prerequisites(objects[i]) {
			if at := slices.IndexFunc(nameable, func(j int) bool { return objects[j].Same(needed) }); at >= 0 {
				add(nameable[at])
			}
		}
		order = append(order, i)
	}
	for _, i := range written {
		add(i)
	}
	return order
}

func prerequisites(object engine.Object) []engine.Ref {
	var needed []engine.Ref
	isPod := object.IsWorkload() && object.Kind == "Pod"
	if object.Namespace != "" || object.IsWorkload() {
		needed = append(needed, engine.Ref{APIVersion: "v1", Kind: "Namespace", Name: cmp.Or(object.Namespace, engine.DefaultNamespace)})
	}
	if !isPod {
		return needed
	}
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(object.JSON), "spec")
	account := cmp.Or(jsontree.At[string](spec, "serviceAccountName"), jsontree.At[string](spec, "serviceAccount"))
	return append(needed,
		engine.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: object.Namespace, Name: account},
		engine.Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: jsontree.At[string](spec, "priorityClassName")},
		engine.Ref{APIVersion: "node.k8s.io/v1", Kind: "RuntimeClass", Name: jsontree.At[string](spec, "runtimeClassName")})
}
