package cluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/viajson"
)

// Object has its Go type if client-go has one, and is unstructured otherwise. A stored one has its apiVersion and kind.
type Object interface {
	runtime.Object
	metav1.Object
}

type key struct {
	schema.GroupKind
	types.NamespacedName
}

func keyOf(object Object) key {
	return key{kindOf(object).GroupKind(), nameOf(object)}
}

func nameOf(object Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (k key) compare(other key) int {
	return cmp.Or(compareKinds(k.GroupKind, other.GroupKind), compareNames(k.NamespacedName, other.NamespacedName))
}

func compareKinds(a, b schema.GroupKind) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group))
}

func compareNames(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// change has no old for a creation, and no current for a removal.
type change struct {
	key
	old, current Object
}

// kindOf also works for a typed object that a controller has made, which does not say.
func kindOf(object runtime.Object) schema.GroupVersionKind {
	if kind := object.GetObjectKind().GroupVersionKind(); !kind.Empty() {
		return kind
	}
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	check(err)
	return kinds[0]
}

func kindFor[T Object]() schema.GroupKind {
	return kindOf(reflect.New(reflect.TypeFor[T]().Elem()).Interface().(Object)).GroupKind()
}

var (
	podKind   = schema.GroupKind{Kind: "Pod"}
	nodeKind  = schema.GroupKind{Kind: "Node"}
	eventKind = schema.GroupKind{Kind: "Event"}
	quotaKind = schema.GroupKind{Kind: "ResourceQuota"}
)

func refOf(object Object) engine.Ref {
	apiVersion, kind := kindOf(object).ToAPIVersionAndKind()
	return engine.Ref{APIVersion: apiVersion, Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

func clone[T runtime.Object](object T) T { return object.DeepCopyObject().(T) }

func encode(object Object) engine.Object {
	return engine.Object{Ref: refOf(object), JSON: must(json.Marshal(object))}
}

func decode(stored engine.Object) (Object, error) {
	var object Object = &unstructured.Unstructured{}
	if typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(stored.APIVersion, stored.Kind)); err == nil {
		object = typed.(Object)
	}
	return object, json.Unmarshal(stored.JSON, object)
}

func toUnstructured(object Object) *unstructured.Unstructured {
	if untyped, ok := object.(*unstructured.Unstructured); ok {
		return untyped.DeepCopy()
	}
	return &unstructured.Unstructured{Object: must(viajson.ToMap(object))}
}

// find returns nil if there is no such object. The caller must not change it.
func (c *Cluster) find(k key) Object { return c.objects[k.GroupKind][k.NamespacedName] }

func find[T Object](c *Cluster, namespace, name string) (T, bool) {
	typed, found := c.find(key{kindFor[T](), types.NamespacedName{Namespace: namespace, Name: name}}).(T)
	return typed, found
}

// list returns a kind's objects by name. An empty namespace means all.
func (c *Cluster) list(kind schema.GroupKind, namespace string) (found []Object) {
	objects := c.objects[kind]
	for _, name := range slices.SortedFunc(maps.Keys(objects), compareNames) {
		if namespace == "" || name.Namespace == namespace {
			found = append(found, objects[name])
		}
	}
	return found
}

func all[T Object](c *Cluster, namespace string) (typed []T) {
	for _, object := range c.list(kindFor[T](), namespace) {
		typed = append(typed, object.(T))
	}
	return typed
}

// kinds returns those that have been stored, in order.
func (c *Cluster) kinds() []schema.GroupKind {
	return slices.SortedFunc(maps.Keys(c.objects), compareKinds)
}

// put takes an object over and stores it, or removes it once nothing holds up its deletion. Versions count for
// each object, so that it does not matter which of a controller's goroutines comes first.
func (c *Cluster) put(object Object) Object {
	object.GetObjectKind().SetGroupVersionKind(kindOf(object))
	k := keyOf(object)
	old, version := c.find(k), 0
	if old != nil {
		object.SetCreationTimestamp(old.GetCreationTimestamp())
		object.SetResourceVersion(old.GetResourceVersion())
		if equality.Semantic.DeepEqual(old, object) {
			return old
		}
		version = must(strconv.Atoi(old.GetResourceVersion()))
	} else {
		object.SetCreationTimestamp(c.now())
	}
	object.SetResourceVersion(strconv.Itoa(version + 1))
	c.spend(costPerWrite)
	if isReadByAdmission(object) {
		c.admitter = nil
	}
	if c.objects[k.GroupKind] == nil {
		c.objects[k.GroupKind] = map[types.NamespacedName]Object{}
	}
	if object.GetDeletionTimestamp() != nil && !isHeld(object) {
		delete(c.objects[k.GroupKind], k.NamespacedName)
		c.namesakes[k]++
		c.changes = append(c.changes, change{k, object, nil})
	} else {
		c.objects[k.GroupKind][k.NamespacedName] = object
		c.changes = append(c.changes, change{k, old, object})
	}
	return object
}

func isHeld(object Object) bool {
	namespace, isNamespace := object.(*corev1.Namespace)
	return len(object.GetFinalizers()) > 0 || isNamespace && len(namespace.Spec.Finalizers) > 0
}

var propagationFinalizers = map[metav1.DeletionPropagation]string{
	metav1.DeletePropagationOrphan: metav1.FinalizerOrphanDependents, metav1.DeletePropagationForeground: metav1.FinalizerDeleteDependents,
}

// remove deletes an object, or marks it as deleted if it has finalizers. The ideal kubelet needs no grace period.
func (c *Cluster) remove(object Object, propagation metav1.DeletionPropagation) {
	marked := clone(object)
	if marked.GetDeletionTimestamp() == nil {
		marked.SetDeletionTimestamp(new(c.now()))
		marked.SetDeletionGracePeriodSeconds(new(int64(0)))
	}
	for _, finalizer := range []string{propagationFinalizers[propagation], cleanupFinalizerOf(object)} {
		if finalizer != "" && !slices.Contains(marked.GetFinalizers(), finalizer) {
			marked.SetFinalizers(append(marked.GetFinalizers(), finalizer))
		}
	}
	if namespace, ok := marked.(*corev1.Namespace); ok {
		namespace.Status.Phase = corev1.NamespaceTerminating
	}
	c.put(marked)
}

// wantedPods is how many pods a workload asks for in all.
func wantedPods(object Object) int64 {
	switch typed := object.(type) {
	case *appsv1.Deployment:
		return int64(*typed.Spec.Replicas)
	case *appsv1.ReplicaSet:
		return int64(*typed.Spec.Replicas)
	case *appsv1.StatefulSet:
		return int64(*typed.Spec.Replicas)
	case *corev1.ReplicationController:
		return int64(*typed.Spec.Replicas)
	case *batchv1.Job:
		return int64(max(*typed.Spec.Parallelism, ptr.Deref(typed.Spec.Completions, 0)))
	}
	return 0
}
