package karmada

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file is the part that kube-controller-manager and the API server play in a deletion.

var crdKind = apiserver.CRDKind.GroupKind()

// holdsContents is the finalizer by which a Namespace or a CRD waits for what is in it.
var holdsContents = map[string]string{namespaceKind.Kind: string(corev1.FinalizerKubernetes), crdKind.Kind: apiextensionsv1.CustomResourceCleanupFinalizer}

// remove deletes an object, and with a Namespace or a CRD all that is in it.
func (sim *simulation) remove(key store.Key) {
	contents := sim.contents(key)
	if len(contents) > 0 {
		held := sim.template(key).DeepCopy()
		held.SetFinalizers(append(held.GetFinalizers(), holdsContents[key.Kind]))
		if key.GroupKind == namespaceKind {
			jsontree.Set(held.Object, string(corev1.NamespaceTerminating), "status", "phase")
		}
		sim.store.Put(held)
	}
	deleted := append([]store.Key{key}, contents...)
	for _, key := range deleted {
		sim.store.Remove(key)
	}
	sim.runUntilIdle()
	for _, key := range deleted {
		// A Cluster and a Work wait for controllers that run here.
		if key.GroupKind != clusterKind && key.GroupKind != workKind {
			// A step says that the object goes, whatever holds it.
			sim.dropFinalizers(key, func(name string) bool {
				return name != holdsContents[key.Kind] && (!sim.inCommand || HasController(name))
			})
		}
	}
	sim.releaseEmptied()
}

// HasController reports whether a finalizer is one that a control plane takes away. A reader's own stays.
func HasController(finalizer string) bool {
	domain, _, _ := strings.Cut(finalizer, "/")
	return !strings.Contains(domain, ".") ||
		slices.ContainsFunc([]string{"karmada.io", "kubernetes.io", "k8s.io"}, func(own string) bool { return strings.HasSuffix("."+domain, "."+own) })
}

func (sim *simulation) dropFinalizers(key store.Key, drops func(string) bool) {
	if object := sim.store.Find(key); object != nil && object.GetDeletionTimestamp() != nil {
		object = store.Copy(object)
		object.SetFinalizers(slices.DeleteFunc(object.GetFinalizers(), drops))
		sim.store.Put(object)
	}
}

// releaseEmptied lets each deleted Namespace and CRD go that has nothing left in it.
func (sim *simulation) releaseEmptied() {
	for _, object := range append(sim.store.OfKind(crdKind), sim.store.OfKind(namespaceKind)...) {
		if key := store.KeyOf(object); object.GetDeletionTimestamp() != nil && len(sim.contents(key)) == 0 {
			sim.dropFinalizers(key, func(name string) bool { return name == holdsContents[key.Kind] })
		}
	}
}

func (sim *simulation) contents(container store.Key) (keys []store.Key) {
	for _, key := range sim.order {
		isIn := container.GroupKind == namespaceKind && key.Namespace == container.Name ||
			container.GroupKind == crdKind && key.GroupKind == apiserver.KindDefinedBy(sim.template(container))
		if isIn && sim.store.Find(key) != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// collectGarbage removes what a template owned: its binding, and a Namespace's Works.
func (sim *simulation) collectGarbage(owner store.Key) {
	sim.store.Remove(bindingKey(owner))
	if owner.GroupKind == namespaceKind {
		for _, name := range slices.Sorted(maps.Keys(sim.members)) {
			sim.store.Remove(workKey(owner, name))
		}
	}
}
