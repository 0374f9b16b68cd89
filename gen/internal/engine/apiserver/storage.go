// Package apiserver serves a store of objects as the Kubernetes API, behind an http.RoundTripper that opens no socket.
// It does what a server does around storage: discovery, selectors, tables, patches and subresources. A plain
// cluster, a member and Karmada's control plane differ only in their Storage.
package apiserver

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Storage admits and holds objects. The namespace of a cluster-scoped kind is empty.
//
// Callers own the objects that they get, which have their apiVersion and kind. An error that is no API status
// means that the storage cannot tell what a real server would answer.
type Storage interface {
	Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error)
	// List takes an empty namespace for all of them.
	List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error)
	// Create and Update return the object as stored, before any controller has acted on it.
	Create(object *unstructured.Unstructured, options Options) (*unstructured.Unstructured, error)
	Update(object *unstructured.Unstructured, options Options) (*unstructured.Unstructured, error)
	Delete(kind schema.GroupVersionKind, namespace, name string, options Options) error
}

// Options are those of a write.
type Options struct {
	DryRun bool
	// Lenient drops unknown fields, where they would otherwise be refused.
	Lenient     bool
	Propagation metav1.DeletionPropagation
}

// Doubts says what of a cluster's state may be otherwise on a real one.
type Doubts struct {
	// Running are the workloads whose pods may not run as they do here. Counted are those that may also have more or fewer.
	Running, Counted []engine.Ref
	// Placed holds the pods that are sure to be on their nodes.
	Placed map[types.UID]bool
	// Nodes is empty for a cluster whose nodes the page does not show.
	Nodes engine.NodeFacts
}

// RefOf identifies an object.
func RefOf(object *unstructured.Unstructured) engine.Ref {
	return engine.Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
}
