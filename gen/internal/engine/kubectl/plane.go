package kubectl

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Plane is a Karmada control plane and its members, with no controller at work.
type Plane interface {
	ControlPlane() API
	// Member returns nil if no such cluster has joined.
	Member(name string) Member
	// CRDs are those of the request. Those that are objects of a server are found there.
	CRDs() []engine.Object
	// Events are those recorded on the control plane so far, oldest first.
	Events() []engine.Event
	// Divisions are the workloads whose shares turn on the clusters' capacity, if the plane can tell.
	Divisions() []engine.Division
}

// Member is a member cluster, as package member makes one.
type Member interface {
	API
	// Kinds are those of the objects that it holds.
	Kinds() []schema.GroupVersionKind
	// Uncertain lists the workloads whose pods a real cluster may not run as this one reports.
	Uncertain() []engine.Ref
}

// API is one API server. The namespace of a cluster-scoped kind is empty, and namespaces are taken to exist.
//
// Callers own the objects that they get, which have their apiVersion and kind. An error is one of
// k8s.io/apimachinery/pkg/api/errors, or an *engine.Refusal from admission. Any other means that the
// server cannot answer, and becomes the reason why the command is not supported.
type API interface {
	Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error)
	// List takes an empty namespace for all of them.
	List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error)
	// Create and Update admit an object, and return it as stored, before any controller has acted on it.
	Create(object *unstructured.Unstructured) (*unstructured.Unstructured, error)
	Update(object *unstructured.Unstructured) (*unstructured.Unstructured, error)
	Delete(kind schema.GroupVersionKind, namespace, name string) error
}
