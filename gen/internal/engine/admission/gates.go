package admission

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/karmada-io/karmada/pkg/features"
	"k8s.io/component-base/featuregate"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// gatedField is a field that Karmada accepts whatever its gates, and acts on only if one is on.
type gatedField struct {
	path jsontree.Path
	gate featuregate.Feature
	// value, if set, is the one value or list item that needs the gate.
	value string
	// evicts is set if the field acts through NoExecute taints, which also takes a flag.
	evicts bool
}

func gatedFields(kind string) []gatedField {
	switch kind {
	case "PropagationPolicy", "ClusterPropagationPolicy":
		return []gatedField{
			{path: jsontree.Path{"spec", "preemption"}, gate: features.PolicyPreemption, value: "Always"},
			{path: jsontree.Path{"spec", "propagateDeps"}, gate: features.PropagateDeps},
			{path: jsontree.Path{"spec", "schedulePriority"}, gate: features.PriorityBasedScheduling},
			{path: jsontree.Path{"spec", "placement", "workloadAffinity"}, gate: features.WorkloadAffinity},
			{path: jsontree.Path{"spec", "failover", "cluster"}, gate: features.Failover, evicts: true},
			{path: jsontree.Path{"spec", "failover", "cluster", "statePreservation"}, gate: features.StatefulFailoverInjection, evicts: true},
			{path: jsontree.Path{"spec", "failover", "application", "statePreservation"}, gate: features.StatefulFailoverInjection},
		}
	case "ClusterTaintPolicy":
		return []gatedField{{path: jsontree.Path{"spec", "taints"}, gate: features.Failover}}
	case "MultiClusterService":
		return []gatedField{{path: jsontree.Path{"spec", "types"}, gate: features.MultiClusterService, value: "CrossCluster"}}
	case "ResourceInterpreterCustomization":
		return []gatedField{{path: jsontree.Path{"spec", "customizations", "componentResource"}, gate: features.MultiplePodTemplatesScheduling}}
	}
	return nil
}

// warnOfDisabledGates warns of written fields that need one of Karmada's gates while it is off.
func (r *request) warnOfDisabledGates() {
	if !isKarmadaGroup(r.gvk.Group) {
		return
	}
	for _, field := range gatedFields(r.gvk.Kind) {
		value, _ := jsontree.Get(r.written, field.path...)
		asked := !isZero(value)
		if field.value != "" {
			asked = value == field.value || slices.Contains(jsontree.Strings(value), field.value)
		}
		if asked && !r.server.settings.Enabled(field.gate) {
			r.add(rawFault{
				kind: engine.GatedOff, path: field.path, gate: string(field.gate), help: r.gateHelp(field, value),
				message: fmt.Sprintf("%s has no effect while the feature gate %s is off", field.path, field.gate),
			})
		}
	}
}

// gateHelp names all that must be turned on for a field to act.
func (r *request) gateHelp(field gatedField, value jsontree.Value) string {
	const flag = "enable-no-execute-taint-eviction"
	addsNoExecute := slices.ContainsFunc(jsontree.Maps(value), func(taint jsontree.Map) bool { return taint["effect"] == "NoExecute" })
	if (field.evicts || addsNoExecute) && !r.server.settings.EnableNoExecuteTaintEviction {
		return fmt.Sprintf(`it also needs --%s; name both on the page, or assume them: gates: {%s: true}, flags: {%[1]s: "true"}`, flag, field.gate)
	}
	return fmt.Sprintf("name the gate on the page, or assume it: gates: {%s: true}", field.gate)
}

// warnOfDroppedFields warns of written fields that a strategy took out in silence, which is what
// Kubernetes does with a field whose gate is off. Those all lie under spec.
func (r *request) warnOfDroppedFields() {
	if r.old == nil && !isKarmadaGroup(r.gvk.Group) {
		r.compare(jsontree.Path{"spec"}, r.written["spec"], r.tree["spec"])
	}
}

func (r *request) compare(path jsontree.Path, written, stored jsontree.Value) {
	if stored == nil {
		if !isZero(written) {
			r.report(engine.GatedOff, path, fmt.Sprintf("%s is dropped by the API server, as it is when its feature gate in Kubernetes is off", path))
		}
		return
	}
	switch written := written.(type) {
	case jsontree.Map:
		if stored, ok := stored.(jsontree.Map); ok {
			for key, child := range written {
				r.compare(path.Child(key), child, stored[key])
			}
		}
	case jsontree.List:
		// Lists that the server fills cannot be compared by position.
		if stored, _ := stored.(jsontree.List); len(stored) == len(written) {
			for i, item := range written {
				r.compare(path.Index(i), item, stored[i])
			}
		}
	}
}

// isZero reports whether a value says nothing that its absence would not.
func isZero(value jsontree.Value) bool {
	switch value := value.(type) {
	case jsontree.Map:
		for _, child := range value {
			if !isZero(child) {
				return false
			}
		}
		return true
	case jsontree.List:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == int64(0) || value == json.Number("0")
}
