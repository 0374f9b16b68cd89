package kubectl

import (
	"fmt"
	"slices"

	"github.com/karmada-io/karmada/pkg/util/names"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// controlPlane adds to a storage of Karmada's objects what a real control plane has from the start, and its events.
// It also holds writes to namespaces that exist.
type controlPlane struct {
	apiserver.Storage
	events []engine.Event
}

func (c controlPlane) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	object, err := c.Storage.Get(kind, namespace, name)
	if !apierrors.IsNotFound(err) {
		return object, err
	}
	if kind.GroupKind() == namespaceKind {
		return c.givenNamespace(name, err)
	}
	for _, given := range c.given(kind.GroupKind(), namespace) {
		if given.GetName() == name {
			return given, nil
		}
	}
	return nil, err
}

func (c controlPlane) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if kind.GroupKind() == eventKind {
		return c.listEvents(namespace), nil
	}
	objects, err := c.Storage.List(kind, namespace)
	for _, given := range c.given(kind.GroupKind(), namespace) {
		if !slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool { return object.GetName() == given.GetName() }) {
			objects = append(objects, given)
		}
	}
	return objects, err
}

func (c controlPlane) given(kind schema.GroupKind, namespace string) (objects []*unstructured.Unstructured) {
	var typed []runtime.Object
	switch {
	case kind == namespaceKind:
		for _, name := range c.namespaces() {
			typed = append(typed, apiserver.NewNamespace(name))
		}
	case kind.Group == "" && namespace != "" && slices.Contains([]string{"Service", "ConfigMap", "ServiceAccount"}, kind.Kind):
		if _, err := c.Get(namespaceKind.WithVersion("v1"), "", namespace); err == nil {
			typed = apiserver.Preinstalled(namespace)
		}
	}
	for _, object := range typed {
		if object.GetObjectKind().GroupVersionKind().GroupKind() == kind {
			objects = append(objects, toUnstructured(object))
		}
	}
	return objects
}

// givenNamespace spares most writes the listing of the clusters.
func (c controlPlane) givenNamespace(name string, notFound error) (*unstructured.Unstructured, error) {
	if !slices.Contains(apiserver.SystemNamespaces, name) && !slices.Contains(c.namespaces(), name) {
		return nil, notFound
	}
	return toUnstructured(apiserver.NewNamespace(name)), nil
}

func (c controlPlane) namespaces() []string {
	all := slices.Concat(apiserver.SystemNamespaces, apiserver.KarmadaNamespaces)
	clusters, _ := c.Storage.List(clusterKind.WithVersion("v1alpha1"), "") // a storage that cannot list them answers nothing else either
	for _, cluster := range clusters {
		all = append(all, names.GenerateExecutionSpaceName(cluster.GetName()))
	}
	return all
}

func (c controlPlane) listEvents(namespace string) (objects []*unstructured.Unstructured) {
	for i, event := range c.events {
		about := event.Object
		if namespace != "" && about.Namespace != namespace {
			continue
		}
		involved := corev1.ObjectReference{APIVersion: about.APIVersion, Kind: about.Kind, Namespace: about.Namespace, Name: about.Name}
		if object, err := c.Storage.Get(schema.FromAPIVersionAndKind(about.APIVersion, about.Kind), about.Namespace, about.Name); err == nil {
			involved.UID = object.GetUID()
		}
		objects = append(objects, toUnstructured(&corev1.Event{
			TypeMeta:       metav1.TypeMeta{APIVersion: "v1", Kind: eventKind.Kind},
			ObjectMeta:     metav1.ObjectMeta{Namespace: about.Namespace, Name: fmt.Sprintf("%s.%06d", about.Name, i)},
			InvolvedObject: involved, Type: event.Type, Reason: event.Reason, Message: event.Message, Source: corev1.EventSource{Component: event.From},
		}))
	}
	return objects
}

func (c controlPlane) Create(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	if c.isGiven(object) {
		return nil, apierrors.NewAlreadyExists(resource.GroupResource(), object.GetName())
	}
	if object.GetNamespace() == "" {
		return c.Storage.Create(object, options)
	}
	namespace, err := c.Get(namespaceKind.WithVersion("v1"), "", object.GetNamespace())
	switch {
	case apierrors.IsNotFound(err):
		return nil, apierrors.NewNotFound(corev1.Resource("namespaces"), object.GetNamespace())
	case err != nil:
		return nil, err
	case namespace.GetDeletionTimestamp() != nil:
		return nil, apiserver.Terminating(resource.GroupResource(), object)
	}
	return c.Storage.Create(object, options)
}

func (c controlPlane) isGiven(object *unstructured.Unstructured) bool {
	given := c.given(object.GroupVersionKind().GroupKind(), object.GetNamespace())
	return slices.ContainsFunc(given, func(other *unstructured.Unstructured) bool { return other.GetName() == object.GetName() })
}

// Update stores an object of the control plane's own once a command changes it.
func (c controlPlane) Update(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	_, err := c.Storage.Get(object.GroupVersionKind(), object.GetNamespace(), object.GetName())
	if apierrors.IsNotFound(err) && c.isGiven(object) {
		return c.Storage.Create(object, options)
	}
	return c.Storage.Update(object, options)
}

func (c controlPlane) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	if object, err := c.Get(kind, namespace, name); err == nil && c.isGiven(object) {
		return fmt.Errorf("docproof does not follow the deletion of %s, which is the control plane's own", apiserver.RefOf(object))
	}
	return c.Storage.Delete(kind, namespace, name, options)
}

func toUnstructured(typed runtime.Object) *unstructured.Unstructured {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		panic("kubectl: an API type has no JSON form: " + err.Error())
	}
	return &unstructured.Unstructured{Object: content}
}
