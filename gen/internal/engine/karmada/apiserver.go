package karmada

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file is the API server as steps and commands see it: admission, and then the store.

// create admits and stores a new object.
func (sim *simulation) create(object engine.Object) (store.Key, []engine.Refusal) {
	admitted := sim.server().Create(object)
	if !sim.accepts(object.Ref, admitted) {
		return store.Key{}, refusal(object.Ref, admitted)
	}
	created := sim.decode(admitted.Stored, nil, sim.tick())
	if created == nil {
		return store.Key{}, nil
	}
	sim.store.Put(sim.register(seed{ref: admitted.Stored.Ref, written: object.JSON, object: created}))
	return store.KeyOf(created), nil
}

// update puts a changed object through admission, and stores it unless it is refused.
func (sim *simulation) update(key store.Key, apiVersion string, changed []byte) []engine.Refusal {
	old := sim.store.Find(key)
	stored := sim.manifest(old)
	ref := stored.Ref
	ref.APIVersion = apiVersion
	admitted := sim.server().Update(stored, engine.Object{Ref: ref, JSON: changed})
	if !sim.accepts(ref, admitted) {
		return refusal(stored.Ref, admitted)
	}
	updated := sim.decode(admitted.Stored, old, sim.tick())
	if updated == nil {
		return nil
	}
	if r := sim.records[key]; r != nil {
		r.ref = admitted.Stored.Ref
	}
	if cluster, ok := updated.(*clusterv1alpha1.Cluster); ok {
		sim.inferReadiness(old.(*clusterv1alpha1.Cluster), cluster)
	}
	if b, ok := asBinding(updated); ok {
		// JSON drops the fractions of a second by which the simulation orders these times.
		before, _ := asBinding(store.Copy(old))
		setEvictionTimes(before, b, sim.now)
		if *b.status = *before.status; b.spec.RescheduleTriggeredAt.Equal(wholeSeconds(before.spec.RescheduleTriggeredAt)) {
			b.spec.RescheduleTriggeredAt = before.spec.RescheduleTriggeredAt
		}
	}
	sim.store.Put(updated)
	return nil
}

func wholeSeconds(at *metav1.Time) *metav1.Time {
	if at == nil {
		return nil
	}
	return new(at.Rfc3339Copy())
}

// remove deletes an object, and with a Namespace all that is in it.
func (sim *simulation) remove(key store.Key) []engine.Refusal {
	stored := sim.manifest(sim.store.Find(key))
	if admitted := sim.server().Delete(stored); !sim.accepts(stored.Ref, admitted) {
		return refusal(stored.Ref, admitted)
	}
	deleted := []store.Key{key}
	if key.GroupKind == namespaceKind {
		deleted = append(deleted, slices.DeleteFunc(slices.Clone(sim.order), func(other store.Key) bool { return other.Namespace != key.Name })...)
	}
	for _, key := range deleted {
		sim.store.Remove(key)
	}
	sim.runUntilIdle()
	// A Cluster and a Work wait for controllers that run here. Other finalizers belong to controllers that do not.
	for _, key := range deleted {
		if object := sim.store.Find(key); object != nil && object.GetDeletionTimestamp() != nil && key.GroupKind != clusterKind && key.GroupKind != workKind {
			object = store.Copy(object)
			object.SetFinalizers(nil)
			sim.store.Put(object)
		}
	}
	return nil
}

// server returns an API server whose plugins and webhooks see the objects that exist now.
func (sim *simulation) server() *admission.Server {
	sim.spend(costPerAdmission)
	if !slices.ContainsFunc(sim.kinds, engine.Ref.AffectsAdmission) {
		return sim.Server
	}
	var stored []engine.Object
	for _, key := range sim.order {
		if object := sim.store.Find(key); object != nil && key.GroupKind != clusterKind {
			sim.spend(costPerRow)
			stored = append(stored, engine.Object{Ref: sim.records[key].ref, JSON: sim.encode(object)})
		}
	}
	return sim.Server.WithStored(stored)
}

// accepts reports whether a write may be stored.
func (sim *simulation) accepts(object engine.Ref, admitted engine.Admission) bool {
	if admitted.Unsupported != "" {
		sim.abort(engine.Unsupported, &object, "", "%s", admitted.Unsupported)
	}
	return admitted.Unsupported == "" && !admitted.Refused()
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

// controlPlaneAPI is Karmada's API server.
type controlPlaneAPI struct{ sim *simulation }

func (a controlPlaneAPI) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	object := a.sim.store.Find(store.Key{GroupKind: kind.GroupKind(), ObjectKey: client.ObjectKey{Namespace: namespace, Name: name}})
	if object == nil {
		return nil, apierrors.NewNotFound(a.resource(kind), name)
	}
	return a.sim.unstructured(object), nil
}

func (a controlPlaneAPI) resource(kind schema.GroupVersionKind) schema.GroupResource {
	served, _ := a.sim.Server.Kind(kind.GroupVersion().String(), kind.Kind)
	return schema.GroupResource{Group: kind.Group, Resource: cmp.Or(served.Plural, kind.Kind)}
}

func (a controlPlaneAPI) List(kind schema.GroupVersionKind, namespace string) (objects []*unstructured.Unstructured, _ error) {
	for _, object := range byName(a.sim.store.OfKind(kind.GroupKind())) {
		if namespace == "" || namespace == object.GetNamespace() {
			objects = append(objects, a.sim.unstructured(object))
		}
	}
	return objects, nil
}

func (a controlPlaneAPI) Create(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if object.GroupVersionKind().Group == workv1alpha2.GroupName {
		return nil, fmt.Errorf("docproof lets only Karmada's controllers create a %s", object.GetKind())
	}
	if a.sim.store.Find(store.KeyOf(object)) != nil {
		return nil, apierrors.NewAlreadyExists(a.resource(object.GroupVersionKind()), object.GetName())
	}
	return a.written(a.sim.create(a.sim.manifest(object)))
}

func (a controlPlaneAPI) Update(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	key := store.KeyOf(object)
	old, err := a.Get(object.GroupVersionKind(), key.Namespace, key.Name)
	if err != nil {
		return nil, err
	}
	if key.Group == workv1alpha2.GroupName && !jsontree.Equal(subjectOf(old), subjectOf(object)) {
		return nil, fmt.Errorf("docproof lets only Karmada's controllers change what a %s is for", key.Kind)
	}
	return a.written(key, a.sim.update(key, object.GetAPIVersion(), a.sim.encode(object)))
}

// subjectOf returns the template that a binding names, or how many manifests a Work has.
func subjectOf(object *unstructured.Unstructured) jsontree.Value {
	if object.GetKind() == workKind.Kind {
		return len(jsontree.Maps(object.Object, "spec", "workload", "manifests"))
	}
	return jsontree.At[jsontree.Map](object.Object, "spec", "resource")
}

func (a controlPlaneAPI) written(key store.Key, refusals []engine.Refusal) (*unstructured.Unstructured, error) {
	if err := cmp.Or(a.sim.aborted(), errorOf(refusals)); err != nil {
		return nil, err
	}
	if stored := a.sim.store.Find(key); stored != nil {
		return a.sim.unstructured(stored), nil
	}
	// An object that was waiting for its last finalizer has gone.
	return nil, apierrors.NewNotFound(a.resource(key.WithVersion("")), key.Name)
}

func (a controlPlaneAPI) Delete(kind schema.GroupVersionKind, namespace, name string) error {
	object, err := a.Get(kind, namespace, name)
	if err != nil {
		return err
	}
	return cmp.Or(errorOf(a.sim.remove(store.KeyOf(object))), a.sim.aborted())
}

func errorOf(refusals []engine.Refusal) error {
	if len(refusals) == 0 {
		return nil
	}
	return &refusals[0]
}
