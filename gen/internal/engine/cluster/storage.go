package cluster

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// This file is the cluster as an apiserver.Storage. No controller acts until Settle.

// Get returns a copy of an object, in the version in which it was written.
func (c *Cluster) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.spend(costPerRead)
	object, err := c.get(key{kind.GroupKind(), types.NamespacedName{Namespace: namespace, Name: name}})
	if err != nil {
		return nil, err
	}
	return toUnstructured(object), nil
}

func (c *Cluster) get(k key) (Object, error) {
	object := c.find(k)
	switch {
	case c.problem != nil:
		return nil, c.problem
	case object != nil && !isStandIn(object):
		return object, nil
	case k.GroupKind == nodeKind && !c.config.Nodes.Complete:
		return nil, fmt.Errorf("the page does not say whether there is a node %s", k.Name)
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Group: k.Group, Resource: k.Kind}, k.Name)
}

// List returns copies of a kind's objects.
func (c *Cluster) List(kind schema.GroupVersionKind, namespace string) (objects []*unstructured.Unstructured, _ error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	stored := c.list(kind.GroupKind(), namespace)
	c.spend(int64(len(stored)) * costPerRead)
	if c.problem != nil {
		return nil, c.problem
	}
	for _, object := range stored {
		if !isStandIn(object) {
			objects = append(objects, toUnstructured(object))
		}
	}
	return objects, nil
}

// Create admits and stores a new object.
func (c *Cluster) Create(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	created, err := c.create(object.DeepCopy(), options)
	if err != nil {
		return nil, err
	}
	return toUnstructured(created), nil
}

// Update admits an object in place of the stored one.
func (c *Cluster) Update(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	old, err := c.get(keyOf(object))
	if err != nil {
		return nil, err
	}
	updated, err := c.update(old, object.DeepCopy(), options)
	if err != nil {
		return nil, err
	}
	return toUnstructured(updated), nil
}

// Delete removes an object, unless finalizers hold it.
func (c *Cluster) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	object, err := c.get(key{kind.GroupKind(), types.NamespacedName{Namespace: namespace, Name: name}})
	if err != nil {
		return err
	}
	if err := c.server().Delete(encode(object)).Err; err != nil || options.DryRun {
		return err
	}
	c.collects = true
	c.remove(object, options.Propagation)
	return nil
}
