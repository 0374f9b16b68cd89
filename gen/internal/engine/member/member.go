// Package member is a member cluster as Karmada's controllers reach it. Nothing runs in the background: a write
// returns when the cluster has settled.
package member

import (
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// Config describes a member.
type Config struct {
	Name string
	// Server admits objects. Its settings must be held during every write.
	Server *admission.Server
	// Free is the room for pods. A resource that it does not list has no limit.
	Free corev1.ResourceList
	// Changed, if set, is called after each change, in order. old is nil for a creation, and current for a
	// deletion. It may read the cluster, but must change neither the cluster nor the objects.
	Changed func(old, current *unstructured.Unstructured)
	// Backend, if set, makes what holds the member's objects. Otherwise only counts of pods are kept, which is
	// all that a table needs.
	Backend func(Config) Backend
}

// Backend holds a member's objects and runs its workloads. It is safe for concurrent use.
type Backend interface {
	apiserver.Storage
	// SetHealthy makes a workload's pods fail their readiness checks, or pass them again.
	// It also holds for a workload that arrives later.
	SetHealthy(workload engine.Ref, healthy bool)
	// SetFree replaces Config.Free. Pods that run already keep running.
	SetFree(free corev1.ResourceList)
	// InUse adds up the requests of the pods that run, and counts them as the resource "pods".
	InUse() corev1.ResourceList
	// RanShort reports whether a pod may ever have had to wait for room.
	RanShort() bool
	// Fork returns a copy that goes on by itself, and whose changes go to another Config.Changed.
	Fork(changed func(old, current *unstructured.Unstructured)) Backend
	Doubts() apiserver.Doubts
	// Problem returns why the member is no longer what a real one would be, or nil.
	Problem() error
	Close()
}

// Cluster is one member. Its Backend answers also while it is down.
type Cluster struct {
	Backend
	name string
	down atomic.Bool
}

// New returns an empty cluster.
func New(config Config) *Cluster {
	if config.Backend == nil {
		return &Cluster{Backend: newCounting(config), name: config.Name}
	}
	return &Cluster{Backend: config.Backend(config), name: config.Name}
}

// Fork is that of Backend.
func (c *Cluster) Fork(changed func(old, current *unstructured.Unstructured)) *Cluster {
	fork := &Cluster{Backend: c.Backend.Fork(changed), name: c.name}
	fork.SetDown(c.Down())
	return fork
}

// SetDown makes the cluster stop answering, or answer again. Its pods keep running.
func (c *Cluster) SetDown(down bool) { c.down.Store(down) }

// Down reports whether the cluster has stopped answering.
func (c *Cluster) Down() bool { return c.down.Load() }

func (c *Cluster) unreachable() error { return apierrors.NewServiceUnavailable(c.name + " is down") }

// Get is that of apiserver.Storage.
func (c *Cluster) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	if c.Down() {
		return nil, c.unreachable()
	}
	return c.Backend.Get(kind, namespace, name)
}

// List is that of apiserver.Storage.
func (c *Cluster) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if c.Down() {
		return nil, c.unreachable()
	}
	return c.Backend.List(kind, namespace)
}

// Create is that of apiserver.Storage.
func (c *Cluster) Create(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	if c.Down() {
		return nil, c.unreachable()
	}
	return c.Backend.Create(object, options)
}

// Update is that of apiserver.Storage.
func (c *Cluster) Update(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	if c.Down() {
		return nil, c.unreachable()
	}
	return c.Backend.Update(object, options)
}

// Delete is that of apiserver.Storage.
func (c *Cluster) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	if c.Down() {
		return c.unreachable()
	}
	return c.Backend.Delete(kind, namespace, name, options)
}
