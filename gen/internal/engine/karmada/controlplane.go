//go:build !js

package karmada

import (
	"cmp"
	"errors"
	"fmt"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// controlPlane is the simulation's store as an apiserver.Storage.
type controlPlane struct{ sim *simulation }

func (c controlPlane) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	object := c.sim.store.Find(store.Key{GroupKind: kind.GroupKind(), ObjectKey: client.ObjectKey{Namespace: namespace, Name: name}})
	if object == nil {
		return nil, apierrors.NewNotFound(c.resource(kind), name)
	}
	return c.served(object)
}

// served takes a Cluster through JSON, since it has unsigned numbers, which an unstructured object cannot copy.
func (c controlPlane) served(object client.Object) (*unstructured.Unstructured, error) {
	cluster, isCluster := object.(*clusterv1alpha1.Cluster)
	if !isCluster {
		return c.sim.unstructured(object), nil
	}
	if c.sim.servedClusters[cluster] == nil {
		typed := *cluster
		typed.APIVersion, typed.Kind = clusterv1alpha1.GroupVersion.String(), clusterKind.Kind
		served := &unstructured.Unstructured{}
		err := served.UnmarshalJSON(c.sim.encode(&typed))
		if err != nil {
			return nil, err
		}
		c.sim.servedClusters[cluster] = served
	}
	return c.sim.servedClusters[cluster].DeepCopy(), nil
}

func (c controlPlane) resource(kind schema.GroupVersionKind) schema.GroupResource {
	served, _ := c.sim.Server.Kind(kind.GroupVersion().String(), kind.Kind)
	return schema.GroupResource{Group: kind.Group, Resource: cmp.Or(served.Plural, kind.Kind)}
}

func (c controlPlane) List(kind schema.GroupVersionKind, namespace string) (objects []*unstructured.Unstructured, _ error) {
	for _, object := range byName(c.sim.store.OfKind(kind.GroupKind())) {
		if namespace == "" || namespace == object.GetNamespace() {
			served, err := c.served(object)
			if err != nil {
				return nil, err
			}
			objects = append(objects, served)
		}
	}
	return objects, nil
}

func (c controlPlane) Create(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	if object.GroupVersionKind().Group == workv1alpha2.GroupName {
		return nil, fmt.Errorf("docproof lets only Karmada's controllers create a %s", object.GetKind())
	}
	written := c.sim.manifest(object)
	admitted := c.sim.server().Write(admission.Write{Object: written, Lenient: options.Lenient})
	if admitted.Err != nil {
		return nil, admitted.Err
	}
	if _, err := c.Get(object.GroupVersionKind(), admitted.Stored.Namespace, admitted.Stored.Name); err == nil {
		return nil, apierrors.NewAlreadyExists(c.resource(object.GroupVersionKind()), admitted.Stored.Name)
	}
	if !options.DryRun {
		c.sim.add(admitted.Stored, written.JSON)
	}
	return c.written(admitted.Stored, options)
}

func (c controlPlane) Update(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	key := store.KeyOf(object)
	old, err := c.Get(object.GroupVersionKind(), key.Namespace, key.Name)
	if err != nil {
		return nil, err
	}
	if key.Group == workv1alpha2.GroupName && !jsontree.Equal(subjectOf(old), subjectOf(object)) {
		return nil, fmt.Errorf("docproof lets only Karmada's controllers change what a %s is for", key.Kind)
	}
	admitted := c.sim.server().Write(admission.Write{Old: c.sim.manifest(old), Object: c.sim.manifest(object), Lenient: options.Lenient})
	if admitted.Err != nil {
		return nil, admitted.Err
	}
	if !options.DryRun {
		c.sim.replace(key, admitted.Stored)
	}
	return c.written(admitted.Stored, options)
}

// subjectOf returns the template that a binding names, or how many manifests a Work has.
func subjectOf(object *unstructured.Unstructured) jsontree.Value {
	if object.GetKind() == workKind.Kind {
		return len(jsontree.Maps(object.Object, "spec", "workload", "manifests"))
	}
	return jsontree.At[jsontree.Map](object.Object, "spec", "resource")
}

// written returns an object as it is stored. One that is not, after a dry run or with its last finalizer, is as it was admitted.
func (c controlPlane) written(admitted engine.Object, options apiserver.Options) (*unstructured.Unstructured, error) {
	if err := c.sim.aborted(); err != nil {
		return nil, err
	}
	if stored, err := c.Get(kindOf(admitted.Ref), admitted.Namespace, admitted.Name); err == nil && !options.DryRun {
		return stored, nil
	}
	object := &unstructured.Unstructured{}
	return object, object.UnmarshalJSON(admitted.JSON)
}

func (c controlPlane) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	object, err := c.Get(kind, namespace, name)
	if err != nil {
		return err
	}
	if options.Propagation == metav1.DeletePropagationOrphan {
		return errors.New("docproof does not follow what Karmada does with an orphaned binding")
	}
	if err := c.sim.server().Delete(c.sim.manifest(object)).Err; err != nil || options.DryRun {
		return err
	}
	c.sim.remove(store.KeyOf(object))
	return c.sim.aborted()
}
