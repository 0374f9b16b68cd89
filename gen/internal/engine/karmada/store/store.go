// Package store holds a control plane's objects in memory, behind the clients that Karmada's
// controllers take. Every change is reported before the write returns, so nothing runs in the background.
//
// The fake clients of controller-runtime and client-go would each keep objects of their own, encode
// them on every call, and report changes on channels.
package store

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Key identifies an object, whatever its version.
type Key struct {
	schema.GroupKind
	client.ObjectKey
}

func (k Key) notFound() error {
	return apierrors.NewNotFound(schema.GroupResource{Group: k.Group, Resource: k.Kind}, k.Name)
}

// Hooks connect a store to the controllers. old is nil for a creation, and current for a removal.
type Hooks interface {
	// Admit may change or refuse an object that a controller writes.
	Admit(old, current client.Object) error
	// Changed is called after every change.
	Changed(old, current client.Object)
}

// Store is a set of objects. An object in it is never changed, only replaced, so stores can share them.
type Store struct {
	hooks Hooks

	// mutex is for the namespace controller, which writes its Works from goroutines.
	mutex   sync.Mutex
	objects map[Key]client.Object
	byKind  map[schema.GroupKind][]Key
	version int
	listed  int
}

// New returns an empty store.
func New(hooks Hooks) *Store {
	return &Store{hooks: hooks, objects: map[Key]client.Object{}, byKind: map[schema.GroupKind][]Key{}, version: 1}
}

// Fork returns a copy that shares the objects.
func (s *Store) Fork(hooks Hooks) *Store {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fork := &Store{hooks: hooks, objects: maps.Clone(s.objects), byKind: map[schema.GroupKind][]Key{}, version: s.version}
	for kind, keys := range s.byKind {
		fork.byKind[kind] = slices.Clone(keys)
	}
	return fork
}

// Find returns an object, or nil. The caller must not change it.
func (s *Store) Find(key Key) client.Object {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.objects[key]
}

// OfKind returns a kind's objects in order of creation. The caller must not change them.
func (s *Store) OfKind(kind schema.GroupKind) []client.Object {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	objects := make([]client.Object, len(s.byKind[kind]))
	for i, key := range s.byKind[kind] {
		objects[i] = s.objects[key]
	}
	s.listed += len(objects)
	return objects
}

// All is OfKind for a kind that is stored as a T.
func All[T client.Object](s *Store) (typed []T) {
	for _, object := range s.OfKind(kindOfType(reflect.TypeFor[T]()).GroupKind()) {
		typed = append(typed, object.(T))
	}
	return typed
}

// Kinds returns the kinds that have been stored, in order of name.
func (s *Store) Kinds() []schema.GroupKind {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(s.byKind), func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
}

// Listed returns how many objects have been listed since the last call.
func (s *Store) Listed() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	listed := s.listed
	s.listed = 0
	return listed
}

// Seed adds an object as it is, so that other stores can hold it too.
func (s *Store) Seed(object client.Object) {
	key := KeyOf(object)
	s.replace(key, s.Find(key), object)
}

// Reseed replaces a seed that no controller has read yet. It is no change to report.
func (s *Store) Reseed(object client.Object) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.objects[KeyOf(object)] = object
}

// Put creates or replaces an object, and takes it over. It keeps the server's own metadata.
func (s *Store) Put(object client.Object) {
	key := KeyOf(object)
	old := s.Find(key)
	if old != nil {
		object.SetResourceVersion(old.GetResourceVersion())
		object.SetGeneration(old.GetGeneration())
		object.SetCreationTimestamp(old.GetCreationTimestamp())
		object.SetUID(old.GetUID())
		switch {
		case object.GetDeletionTimestamp() != nil && len(object.GetFinalizers()) == 0:
			s.replace(key, old, nil)
			return
		case startsGeneration(old, object):
			object.SetGeneration(old.GetGeneration() + 1)
		case equality.Semantic.DeepEqual(old, object):
			return
		}
	}
	s.mutex.Lock()
	s.version++
	object.SetResourceVersion(strconv.Itoa(s.version))
	s.mutex.Unlock()
	s.replace(key, old, object)
}

// Remove deletes an object, or marks it as deleted if it has finalizers.
func (s *Store) Remove(key Key) {
	old := s.Find(key)
	if old == nil || old.GetDeletionTimestamp() != nil {
		return
	}
	marked := Copy(old)
	deleted := metav1.Unix(1, 0)
	marked.SetDeletionTimestamp(&deleted)
	s.Put(marked)
}

// Copy returns an object that the caller may change.
func Copy[T client.Object](object T) T { return object.DeepCopyObject().(T) }

func (s *Store) replace(key Key, old, current client.Object) {
	s.mutex.Lock()
	if current == nil {
		delete(s.objects, key)
		s.byKind[key.GroupKind] = slices.DeleteFunc(s.byKind[key.GroupKind], func(other Key) bool { return other == key })
	} else {
		s.objects[key] = current
		if old == nil {
			s.byKind[key.GroupKind] = append(s.byKind[key.GroupKind], key)
		}
	}
	s.mutex.Unlock()
	s.hooks.Changed(old, current)
}

var deploymentKind = schema.GroupKind{Group: "apps", Kind: "Deployment"}

// startsGeneration reports whether an API server would count this update in metadata.generation.
func startsGeneration(old, current client.Object) bool {
	switch {
	case old.GetGeneration() == 0:
		return false
	case old.GetDeletionTimestamp() == nil && current.GetDeletionTimestamp() != nil:
		return true
	case KeyOf(old).GroupKind == deploymentKind && !maps.Equal(old.GetAnnotations(), current.GetAnnotations()):
		return true
	}
	return !equality.Semantic.DeepEqual(specOf(old), specOf(current))
}

func specOf(object client.Object) any {
	if untyped, ok := object.(*unstructured.Unstructured); ok {
		content := maps.Clone(untyped.Object)
		delete(content, "metadata")
		delete(content, "status")
		return content
	}
	if spec := reflect.ValueOf(object).Elem().FieldByName("Spec"); spec.IsValid() {
		return spec.Addr().Interface()
	}
	return nil
}
