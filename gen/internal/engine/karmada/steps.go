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

// take makes a step's changes, all before any controller acts, and returns those that admission refused.
func (w *world) take(step engine.Step) (refusals []engine.Refusal) {
	for _, r := range w.records {
		r.rounds = nil
	}
	w.advanceTo(w.now)
	switch {
	case step.Scale != nil:
		refusals = w.scale(*step.Scale)
	case step.Delete != nil:
		refusals = w.delete(*step.Delete)
	case step.WaitSeconds != nil:
		w.wait(time.Duration(*step.WaitSeconds) * time.Second)
	}
	for _, object := range step.Apply {
		refusals = append(refusals, w.apply(object)...)
	}
	for _, change := range step.Taint {
		refusals = append(refusals, w.taint(change)...)
	}
	w.checkFleet()
	return refusals
}

func (w *world) apply(object engine.Object) []engine.Refusal {
	if object.Group() == workv1alpha2.GroupName {
		w.refuse(engine.Unanswerable, &object.Ref, "kind", "a step cannot apply a %s: Karmada's controllers write those", object.Kind)
		return nil
	}
	key, exists := w.find(object.Ref)
	if !exists {
		w.spend(costPerAdmission)
		admitted := w.server().Create(object)
		if admitted.Refused() {
			return refusal(object.Ref, admitted)
		}
		if created := w.decode(admitted.Stored, nil, w.tick()); created != nil {
			w.store.Put(w.enrol(seed{ref: admitted.Stored.Ref, written: object.JSON, object: created}))
		}
		return nil
	}
	r := w.records[key]
	merged, err := MergeApplied(r.applied, object.JSON, w.encode(w.store.Find(key)))
	if err != nil {
		// What cannot be merged has a field of the wrong shape, which admission names.
		if shape := w.Server.Shape(object); shape.Refused() {
			return refusal(r.ref, shape)
		}
		return []engine.Refusal{{Object: r.ref, Faults: []engine.Fault{{Kind: engine.Invalid, Message: err.Error()}}}}
	}
	refusals := w.update(key, object.APIVersion, merged)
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
func (w *world) update(key store.Key, apiVersion string, changed []byte) []engine.Refusal {
	w.spend(costPerAdmission)
	r, old := w.records[key], w.store.Find(key)
	ref := r.ref
	ref.APIVersion = apiVersion
	admitted := w.server().Update(engine.Object{Ref: r.ref, JSON: w.encode(old)}, engine.Object{Ref: ref, JSON: changed})
	if admitted.Refused() {
		return refusal(r.ref, admitted)
	}
	if updated := w.decode(admitted.Stored, old, w.tick()); updated != nil {
		r.ref = admitted.Stored.Ref
		w.store.Put(updated)
	}
	return nil
}

var customizationKind = store.KeyOf(&configv1alpha1.ResourceInterpreterCustomization{}).GroupKind

// server returns an API server whose webhooks see the customizations that exist now.
func (w *world) server() *admission.Server {
	var neighbours []engine.Object
	for _, object := range w.store.OfKind(customizationKind) {
		neighbours = append(neighbours, engine.Object{Ref: w.records[store.KeyOf(object)].ref, JSON: w.encode(object)})
	}
	return w.Server.Beside(neighbours)
}

func refusal(object engine.Ref, admitted engine.Admission) []engine.Refusal {
	return []engine.Refusal{{Object: object, Faults: admission.Mask(admitted).Faults}}
}

func (w *world) encode(object client.Object) []byte {
	data, err := json.Marshal(object)
	if err != nil {
		w.refuse(engine.Crashed, w.subject(store.KeyOf(object)), "", "Karmada wrote an object that is not JSON: %v", err)
	}
	return data
}

func (w *world) delete(ref engine.Ref) []engine.Refusal {
	key, exists := w.find(ref)
	if !exists {
		w.refuse(engine.BadRequest, nil, "", "a step deletes %s, which does not exist at that point", ref)
		return nil
	}
	ref = w.records[key].ref
	if faults := w.Server.Delete(engine.Object{Ref: ref, JSON: w.encode(w.store.Find(key))}); len(faults) > 0 {
		return []engine.Refusal{{Object: ref, Faults: faults}}
	}
	doomed := []store.Key{key}
	if key.GroupKind == namespaceKind {
		doomed = append(doomed, slices.DeleteFunc(slices.Clone(w.order), func(other store.Key) bool { return other.Namespace != key.Name })...)
	}
	for _, key := range doomed {
		w.store.Remove(key)
	}
	w.settle()
	// The finalizers that are left belong to controllers that do not run here.
	for _, key := range doomed {
		if object := w.store.Find(key); object != nil {
			object = store.Copy(object)
			object.SetFinalizers(nil)
			w.store.Put(object)
		}
	}
	return nil
}

func (w *world) taint(change engine.TaintChange) []engine.Refusal {
	key := clusterKey(change.Cluster)
	stored, exists := w.store.Find(key).(*clusterv1alpha1.Cluster)
	if !exists {
		var known []string
		for _, cluster := range w.store.OfKind(clusterKind) {
			known = append(known, cluster.GetName())
		}
		w.refuse(engine.BadRequest, nil, "", "a step taints %q, which is no cluster of the example; %s", change.Cluster, spelling.Hint(change.Cluster, known))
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
		w.refuse(engine.BadRequest, nil, "", "a step removes the taint %q, which %s does not have at that point", change.Key, change.Cluster)
		return nil
	}
	return w.update(key, cluster.APIVersion, w.encode(cluster))
}
