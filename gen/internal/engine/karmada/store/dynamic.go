package store

import (
	"context"

	"github.com/karmada-io/karmada/pkg/util/fedinformer/genericmanager"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Mapper names each kind's resource after the kind itself. Controllers only hand the name back to
// Dynamic and Informers, so a kind needs no CRD.
type Mapper struct{ meta.RESTMapper }

// RESTMapping implements meta.RESTMapper.
func (Mapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	return &meta.RESTMapping{Resource: schema.GroupVersionResource{Group: kind.Group, Version: versions[0], Resource: kind.Kind}}, nil
}

// view is the objects of one kind, in one namespace or in all.
type view struct {
	store     *Store
	kind      schema.GroupKind
	namespace string
}

func (s *Store) view(resource schema.GroupVersionResource) view {
	return view{store: s, kind: schema.GroupKind{Group: resource.Group, Kind: resource.Resource}}
}

func (v view) List(selector labels.Selector) ([]runtime.Object, error) {
	return selectFrom(v.store.OfKind(v.kind), v.namespace, selector), nil
}

func (v view) Get(name string) (runtime.Object, error) {
	key := Key{v.kind, client.ObjectKey{Namespace: v.namespace, Name: name}}
	if namespace, bare, err := cache.SplitMetaNamespaceKey(name); err == nil && namespace != "" {
		key.Namespace, key.Name = namespace, bare
	}
	if found := v.store.Find(key); found != nil {
		return found, nil
	}
	return nil, key.notFound()
}

func (v view) ByNamespace(namespace string) cache.GenericNamespaceLister {
	v.namespace = namespace
	return v
}

// Informers returns the store as Karmada's informer manager. It takes no handlers: Hooks sees every change.
func (s *Store) Informers() genericmanager.SingleClusterInformerManager { return informers{store: s} }

type informers struct {
	genericmanager.SingleClusterInformerManager
	store *Store
}

func (i informers) Lister(resource schema.GroupVersionResource) cache.GenericLister {
	return i.store.view(resource)
}

func (informers) IsHandlerExist(schema.GroupVersionResource, cache.ResourceEventHandler) bool {
	return true
}

// Dynamic returns the store as a dynamic client.
func (s *Store) Dynamic() dynamic.Interface { return dynamicClient{view: view{store: s}} }

type dynamicClient struct {
	dynamic.ResourceInterface
	view view
}

func (c dynamicClient) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return dynamicClient{view: c.view.store.view(resource)}
}

func (c dynamicClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.view.namespace = namespace
	return c
}

func (c dynamicClient) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	found, err := c.view.Get(name)
	if err != nil {
		return nil, err
	}
	return Unstructured(found)
}

func (c dynamicClient) List(_ context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	selector, err := labels.Parse(options.LabelSelector)
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	for _, found := range selectFrom(c.view.store.OfKind(c.view.kind), c.view.namespace, selector) {
		item, err := Unstructured(found)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, *item)
	}
	return list, nil
}

func (c dynamicClient) Update(_ context.Context, object *unstructured.Unstructured, _ metav1.UpdateOptions, _ ...string) (*unstructured.Unstructured, error) {
	return object, c.view.store.update(object)
}

func (c dynamicClient) UpdateStatus(_ context.Context, object *unstructured.Unstructured, _ metav1.UpdateOptions) (*unstructured.Unstructured, error) {
	return object, c.view.store.update(object)
}
