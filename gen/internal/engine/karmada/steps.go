package karmada

import (
	"encoding/json"
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// runStep makes a step's changes, all before any controller acts, and returns those that admission refused.
func (sim *simulation) runStep(step engine.Step) (refusals []engine.Refusal) {
	for _, r := range sim.records {
		r.rounds = nil
	}
	sim.advanceTo(sim.now)
	switch step.Kind() {
	case engine.StepScale:
		refusals = sim.scale(*step.Scale)
	case engine.StepDelete:
		refusals = sim.delete(*step.Delete)
	case engine.StepWait:
		sim.wait(time.Duration(*step.WaitSeconds) * time.Second)
	case engine.StepApply:
		for _, object := range step.Apply {
			refusals = append(refusals, sim.apply(object)...)
		}
	case engine.StepTaint:
		for _, change := range step.Taint {
			refusals = append(refusals, sim.taint(change)...)
		}
	case engine.StepCommand, engine.StepPatch, engine.StepUnhealthy, engine.StepHealthy, engine.StepDown, engine.StepUp:
		sim.abort(engine.Unsupported, nil, "", "the step %s is not supported", step.Kind())
	default:
		sim.abort(engine.BadRequest, nil, "", "a step must make exactly one kind of change")
	}
	sim.checkFleet()
	return refusals
}

func (sim *simulation) apply(object engine.Object) []engine.Refusal {
	if object.Group() == workv1alpha2.GroupName {
		sim.abort(engine.Unanswerable, &object.Ref, "kind", "a step cannot apply a %s: Karmada's controllers write those", object.Kind)
		return nil
	}
	key, exists := sim.find(object.Ref)
	if !exists {
		sim.spend(costPerAdmission)
		admitted := sim.server().Create(object)
		if admitted.Refused() {
			return refusal(object.Ref, admitted)
		}
		if created := sim.decode(admitted.Stored, nil, sim.tick()); created != nil {
			sim.store.Put(sim.register(seed{ref: admitted.Stored.Ref, written: object.JSON, object: created}))
		}
		return nil
	}
	r := sim.records[key]
	merged, err := MergeApplied(r.applied, object.JSON, sim.encode(sim.store.Find(key)))
	if err != nil {
		// What cannot be merged has a field of the wrong shape, which admission names.
		if shape := sim.Server.Shape(object); shape.Refused() {
			return refusal(r.ref, shape)
		}
		return []engine.Refusal{{Object: r.ref, Faults: []engine.Fault{{Kind: engine.Invalid, Message: err.Error()}}}}
	}
	refusals := sim.update(key, object.APIVersion, merged)
	if len(refusals) == 0 {
		r.applied = object.JSON
	}
	return refusals
}

// MergeApplied returns what `kubectl apply` makes of a live object. Fields that the last applied
// manifest had and the new one lacks are removed, and those that others have set stay.
func MergeApplied(lastApplied, modified, live []byte) ([]byte, error) {
	// kubectl writes the namespace into every manifest, and the server owns the rest of these.
	var manifests [2][]byte
	var kind schema.GroupVersionKind
	for i, manifest := range [][]byte{lastApplied, modified} {
		tree := jsontree.DecodeMap(manifest)
		for _, field := range []string{"namespace", "uid", "resourceVersion", "generation", "creationTimestamp"} {
			jsontree.Delete(tree, "metadata", field)
		}
		manifests[i] = jsontree.Encode(tree)
		kind = schema.FromAPIVersionAndKind(jsontree.At[string](tree, "apiVersion"), jsontree.At[string](tree, "kind"))
	}
	builtIn, err := scheme.Scheme.New(kind)
	if err != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(manifests[0], manifests[1], live)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(live, patch)
	}
	listKeys, err := strategicpatch.NewPatchMetaFromStruct(builtIn)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(manifests[0], manifests[1], live, listKeys, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, listKeys)
}

// update puts a changed object through admission, and stores it unless it is refused.
func (sim *simulation) update(key store.Key, apiVersion string, changed []byte) []engine.Refusal {
	sim.spend(costPerAdmission)
	r, old := sim.records[key], sim.store.Find(key)
	ref := r.ref
	ref.APIVersion = apiVersion
	admitted := sim.server().Update(engine.Object{Ref: r.ref, JSON: sim.encode(old)}, engine.Object{Ref: ref, JSON: changed})
	if admitted.Refused() {
		return refusal(r.ref, admitted)
	}
	if updated := sim.decode(admitted.Stored, old, sim.tick()); updated != nil {
		r.ref = admitted.Stored.Ref
		sim.store.Put(updated)
	}
	return nil
}

var customizationKind = store.KeyOf(&configv1alpha1.ResourceInterpreterCustomization{}).GroupKind

// server returns an API server whose webhooks see the customizations that exist now.
func (sim *simulation) server() *admission.Server {
	var customizations []engine.Object
	for _, object := range sim.store.OfKind(customizationKind) {
		customizations = append(customizations, engine.Object{Ref: sim.records[store.KeyOf(object)].ref, JSON: sim.encode(object)})
	}
	return sim.Server.WithStored(customizations)
}

func refusal(object engine.Ref, admitted engine.Admission) []engine.Refusal {
	return []engine.Refusal{{Object: object, Faults: admission.Mask(admitted).Faults}}
}

func (sim *simulation) encode(object client.Object) []byte {
	data, err := json.Marshal(object)
	if err != nil {
		sim.abort(engine.Crashed, sim.subject(store.KeyOf(object)), "", "Karmada wrote an object that is not JSON: %v", err)
	}
	return data
}

func (sim *simulation) delete(ref engine.Ref) []engine.Refusal {
	key, exists := sim.find(ref)
	if !exists {
		sim.abort(engine.BadRequest, nil, "", "a step deletes %s, which does not exist at that point", ref)
		return nil
	}
	ref = sim.records[key].ref
	if faults := sim.Server.Delete(engine.Object{Ref: ref, JSON: sim.encode(sim.store.Find(key))}).Faults; len(faults) > 0 {
		return []engine.Refusal{{Object: ref, Faults: faults}}
	}
	deleted := []store.Key{key}
	if key.GroupKind == namespaceKind {
		deleted = append(deleted, slices.DeleteFunc(slices.Clone(sim.order), func(other store.Key) bool { return other.Namespace != key.Name })...)
	}
	for _, key := range deleted {
		sim.store.Remove(key)
	}
	sim.runUntilIdle()
	// The finalizers that are left belong to controllers that do not run here.
	for _, key := range deleted {
		if object := sim.store.Find(key); object != nil {
			object = store.Copy(object)
			object.SetFinalizers(nil)
			sim.store.Put(object)
		}
	}
	return nil
}

func (sim *simulation) taint(change engine.TaintChange) []engine.Refusal {
	key := clusterKey(change.Cluster)
	stored, exists := sim.store.Find(key).(*clusterv1alpha1.Cluster)
	if !exists {
		var known []string
		for _, cluster := range sim.store.OfKind(clusterKind) {
			known = append(known, cluster.GetName())
		}
		sim.abort(engine.BadRequest, nil, "", "a step taints %q, which is no cluster of the example; %s", change.Cluster, spelling.Hint(change.Cluster, known))
		return nil
	}
	cluster, effect := stored.DeepCopy(), corev1.TaintEffect(change.Effect)
	cluster.Spec.Taints = slices.DeleteFunc(cluster.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == change.Key && (taint.Effect == effect || change.Remove && effect == "")
	})
	switch {
	case !change.Remove:
		cluster.Spec.Taints = append(cluster.Spec.Taints, corev1.Taint{Key: change.Key, Value: change.Value, Effect: effect})
	case len(cluster.Spec.Taints) == len(stored.Spec.Taints):
		sim.abort(engine.BadRequest, nil, "", "a step removes the taint %q, which %s does not have at that point", change.Key, change.Cluster)
		return nil
	}
	return sim.update(key, cluster.APIVersion, sim.encode(cluster))
}
