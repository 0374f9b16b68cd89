package karmada

import (
	"cmp"
	"slices"
	"time"

	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// read returns the objects that the request names.
func (sim *simulation) read() (snapshots []engine.Snapshot) {
	for _, wanted := range sim.Request.Read {
		sim.fail(sim.affectedByOmitted(wanted.Kind, wanted.Name))
		for _, kind := range sim.store.Kinds() {
			if kind.Kind != wanted.Kind || wanted.APIVersion != "" && kind.Group != wanted.Group() {
				continue
			}
			for _, object := range byName(sim.store.OfKind(kind)) {
				if isNamed(object, wanted) {
					snapshots = append(snapshots, sim.snapshot(object))
				}
			}
		}
	}
	return snapshots
}

func isNamed(object client.Object, wanted engine.Ref) bool {
	if wanted.Namespace != "" && object.GetNamespace() != "" && wanted.Namespace != object.GetNamespace() {
		return false
	}
	if work, ok := object.(*workv1alpha1.Work); ok {
		if manifest, err := manifestOf(work); err == nil && manifest.GetName() == wanted.Name {
			return true
		}
	}
	return wanted.Name == "" || wanted.Name == object.GetName()
}

// byName sorts objects as an API server lists them.
func byName(objects []client.Object) []client.Object {
	slices.SortFunc(objects, func(a, b client.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects
}

func (sim *simulation) snapshot(object client.Object) engine.Snapshot {
	sim.spend(costPerAdmission)
	shown, key := sim.manifest(object), store.KeyOf(object)
	if r := sim.records[key]; r != nil {
		shown.JSON = admission.MaskAgainst(shown.JSON, r.applied)
	} else {
		shown.JSON = admission.MaskJSON(shown.JSON)
	}
	tree := jsontree.DecodeMap(shown.JSON)
	var varying []jsontree.Path
	jsontree.Walk(tree, func(path jsontree.Path, value jsontree.Value) {
		if len(path) > 0 && varies(key, path, value) {
			varying = append(varying, slices.Clone(path))
		}
	})
	for _, path := range varying {
		jsontree.Set(tree, engine.Masked, path...)
	}
	shown.JSON = jsontree.Encode(tree)
	return engine.Snapshot{Object: shown, Unknown: sim.unknownFields(object)}
}

// varies reports whether a controller's value differs from run to run: a time, or a count of racing writes.
func varies(object store.Key, path jsontree.Path, value jsontree.Value) bool {
	key, made := path[len(path)-1], object.Group == workv1alpha2.GroupName
	if text, ok := value.(string); ok && (made || path[0] == "status" || key == "timeAdded" || key == "deletionTimestamp") {
		if _, err := time.Parse(time.RFC3339, text); err == nil {
			return true
		}
	}
	return (made || object.GroupKind == clusterKind) && path.String() == "metadata.generation" ||
		made && (key == "generation" || key == "observedGeneration" || key == "schedulerObservedGeneration" || key == "resourceVersion" || key == "uid")
}

// unknownFields lists the fields that something which does not run here would write.
func (sim *simulation) unknownFields(object client.Object) []string {
	if b, ok := asBinding(object); ok && !sim.knowsStatus(b.templateKey()) {
		return []string{"status.aggregatedStatus"}
	}
	switch typed := object.(type) {
	case *workv1alpha1.Work:
		if manifest, err := manifestOf(typed); err != nil || !sim.knowsStatus(store.KeyOf(manifest)) {
			return []string{"status.manifestStatuses"}
		}
	case *clusterv1alpha1.Cluster:
		var unknown []string
		written := jsontree.DecodeMap(sim.records[store.KeyOf(object)].applied)
		for _, field := range []string{"apiEnablements", "kubernetesVersion", "nodeSummary"} {
			if _, stated := jsontree.Get(written, "status", field); !stated {
				unknown = append(unknown, "status."+field)
			}
		}
		if len(sim.usage()[typed.Name]) > 0 {
			unknown = append(unknown, "status.resourceSummary.allocated", "status.resourceSummary.allocatableModelings")
		}
		return unknown
	case *autoscalingv1alpha1.FederatedHPA:
		return []string{"status"}
	case *policyv1alpha1.FederatedResourceQuota:
		if len(typed.Spec.StaticAssignments) > 0 {
			return []string{"status"}
		}
	case *unstructured.Unstructured:
		if !sim.knowsStatus(store.KeyOf(object)) {
			return []string{"status"}
		}
	}
	return nil
}

// knowsStatus reports whether members report of a template what real ones would. That holds for a count
// of pods that are sure to run, and for a built-in kind whose status Karmada does not collect.
func (sim *simulation) knowsStatus(key store.Key) bool {
	r := sim.records[key]
	switch {
	case r == nil || !member.ReportsStatus(key.GroupKind):
		return false
	case key.Group != appsv1.GroupName || key.Kind == util.DaemonSetKind:
		return !sim.interpreter.HookEnabled(kindOf(r.ref), configv1alpha1.InterpreterOperationAggregateStatus)
	}
	for _, m := range sim.members {
		if doubts := m.Doubts(); slices.ContainsFunc(append(doubts.Running, doubts.Counted...), r.ref.Same) {
			return false
		}
	}
	return true
}

// unstructured returns a copy of a stored object, with its apiVersion and kind.
func (sim *simulation) unstructured(object client.Object) *unstructured.Unstructured {
	copied, err := store.Unstructured(object)
	if err != nil {
		sim.abort(engine.Crashed, sim.subject(store.KeyOf(object)), "", "Karmada wrote an object that is not JSON: %v", err)
	}
	return copied
}

// manifest returns a stored object as the API server would serve it.
func (sim *simulation) manifest(object client.Object) engine.Object {
	copied := sim.unstructured(object)
	return engine.Object{
		Ref:  engine.Ref{APIVersion: copied.GetAPIVersion(), Kind: copied.GetKind(), Namespace: copied.GetNamespace(), Name: copied.GetName()},
		JSON: sim.encode(copied),
	}
}
