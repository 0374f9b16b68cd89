package store

import (
	"context"
	"reflect"
	"slices"
	"strings"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util/indexregistry"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client returns the store as controller-runtime's client. Only what Karmada's controllers call is there.
func (s *Store) Client() client.Client { return typedClient{store: s} }

type typedClient struct {
	client.Client
	store *Store
}

func (c typedClient) Get(_ context.Context, name client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	key := Key{KeyOf(into).GroupKind, name}
	found := c.store.Find(key)
	if found == nil {
		return key.notFound()
	}
	if reflect.TypeOf(found) != reflect.TypeOf(into) {
		copied, err := Unstructured(found)
		if err != nil {
			return err
		}
		return runtime.DefaultUnstructuredConverter.FromUnstructured(copied.Object, into)
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(Copy(found)).Elem())
	return nil
}

// indexes holds the field indexes that the controllers use. Each reports whether an object has a value.
var indexes = map[string]func(object runtime.Object, value string) bool{
	indexregistry.WorkIndexByLabelResourceBindingID: func(object runtime.Object, id string) bool {
		return object.(client.Object).GetLabels()[workv1alpha2.ResourceBindingPermanentIDLabel] == id
	},
	indexregistry.WorkIndexByLabelClusterResourceBindingID: func(object runtime.Object, id string) bool {
		return object.(client.Object).GetLabels()[workv1alpha2.ClusterResourceBindingPermanentIDLabel] == id
	},
	indexregistry.ResourceBindingIndexByFieldCluster: func(object runtime.Object, cluster string) bool {
		return object.(*workv1alpha2.ResourceBinding).Spec.TargetContains(cluster)
	},
	indexregistry.ClusterResourceBindingIndexByFieldCluster: func(object runtime.Object, cluster string) bool {
		return object.(*workv1alpha2.ClusterResourceBinding).Spec.TargetContains(cluster)
	},
}

func (c typedClient) List(_ context.Context, into client.ObjectList, given ...client.ListOption) error {
	options := (&client.ListOptions{}).ApplyOptions(given)
	kind := kindOfType(reflect.TypeOf(into)).GroupKind()
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	items := selectFrom(c.store.OfKind(kind), options.Namespace, options.LabelSelector)
	if options.FieldSelector != nil {
		for _, wanted := range options.FieldSelector.Requirements() {
			has := indexes[wanted.Field]
			if has == nil {
				panic("the store has no index " + wanted.Field)
			}
			items = slices.DeleteFunc(items, func(item runtime.Object) bool { return !has(item, wanted.Value) })
		}
	}
	if options.UnsafeDisableDeepCopy == nil {
		for i, item := range items {
			items[i] = item.DeepCopyObject()
		}
	}
	return meta.SetList(into, items)
}

func selectFrom(objects []client.Object, namespace string, selector labels.Selector) []runtime.Object {
	var selected []runtime.Object
	for _, object := range objects {
		if (namespace == "" || namespace == object.GetNamespace()) && (selector == nil || selector.Matches(labels.Set(object.GetLabels()))) {
			selected = append(selected, object)
		}
	}
	return selected
}

func (c typedClient) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	object.SetGeneration(1)
	return c.store.write(nil, object)
}

func (c typedClient) Update(_ context.Context, object client.Object, _ ...client.UpdateOption) error {
	return c.store.update(object)
}

// Patch needs no patch: controllers pass the object as they want it, and nobody writes in between.
func (c typedClient) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return c.store.update(object)
}

func (c typedClient) Delete(_ context.Context, object client.Object, _ ...client.DeleteOption) error {
	c.store.Remove(KeyOf(object))
	return nil
}

func (c typedClient) Status() client.SubResourceWriter { return statusClient{store: c.store} }

type statusClient struct {
	client.SubResourceWriter
	store *Store
}

func (c statusClient) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	return c.store.update(object)
}

func (c statusClient) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
	return c.store.update(object)
}

func (s *Store) update(object client.Object) error {
	key := KeyOf(object)
	old := s.Find(key)
	if old == nil {
		return key.notFound()
	}
	return s.write(old, object)
}

// write stores a copy, and hands back what a server would change.
func (s *Store) write(old, object client.Object) error {
	if err := s.hooks.Admit(old, object); err != nil {
		return err
	}
	stored := Copy(object)
	s.Put(stored)
	object.SetResourceVersion(stored.GetResourceVersion())
	object.SetGeneration(stored.GetGeneration())
	return nil
}
