package explain

import (
	"cmp"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func isBinding(ref engine.Ref) bool {
	return ref.IsKarmada() && (ref.Kind == "ResourceBinding" || ref.Kind == "ClusterResourceBinding")
}

// dumpedIn returns what a control plane had already decided, by the UIDs and bindings among the objects,
// and the clusters that those bindings name.
func dumpedIn(written *scenario.Scenario) (dumped []engine.Dumped, clusters []string) {
	for _, o := range written.Objects {
		if o.Source == nil || o.Source.Printed == nil {
			continue
		}
		found := engine.Dumped{Object: o.Ref, UID: jsontree.At[string](o.Source.Printed, "metadata", "uid")}
		if resource := jsontree.At[jsontree.Map](o.Source.Printed, "spec", "resource"); isBinding(o.Ref) {
			text := func(field string) string { return jsontree.At[string](resource, field) }
			found = engine.Dumped{
				Object: engine.Ref{APIVersion: text("apiVersion"), Kind: text("kind"), Namespace: cmp.Or(text("namespace"), o.Namespace), Name: text("name")},
				UID:    text("uid"), Binding: jsontree.Encode(o.Source.Printed),
			}
			for _, target := range jsontree.Maps(o.Source.Printed, "spec", "clusters") {
				clusters = appendNew(clusters, jsontree.At[string](target, "name"))
			}
		} else if found.UID == "" || !o.IsTemplate() {
			continue
		}
		entry := findOrAdd(&dumped, found, func(other engine.Dumped) bool { return other.Object.Same(found.Object) })
		if entry.UID = cmp.Or(entry.UID, found.UID); found.Binding != nil {
			entry.Binding = found.Binding
		}
	}
	return dumped, clusters
}

// rebalancing returns a step that has the scheduler place afresh the workloads that stay where their bindings have them.
func rebalancing(evidence *scenario.Evidence) (step engine.Step, needed bool) {
	var workloads jsontree.List
	for _, dumped := range evidence.Request.Propagate.Dumped {
		binding, _ := evidence.Result.Trials[0].Branches[0].States[0].Binding(dumped.Object)
		if ref := binding.Object; dumped.Binding != nil && binding.Policy != nil && binding.Stalled == nil && len(binding.Rounds) == 0 {
			workloads = append(workloads, jsontree.Map{"apiVersion": ref.APIVersion, "kind": ref.Kind, "namespace": ref.Namespace, "name": ref.Name})
		}
	}
	return engine.Step{Apply: []engine.Object{manifest.ObjectOf(jsontree.Map{
		"apiVersion": "apps.karmada.io/v1alpha1", "kind": "WorkloadRebalancer",
		"metadata": jsontree.Map{"name": "what-if"}, "spec": jsontree.Map{"workloads": workloads},
	})}}, len(workloads) > 0
}
