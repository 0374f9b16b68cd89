// Package member is an ideal member cluster. It admits and stores what it is sent, and every pod that
// fits is ready at once. Nothing runs in the background: a write returns when the cluster has settled.
package member

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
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
}

// Cluster is one member. It is safe for concurrent use.
type Cluster struct {
	config Config

	// writing is held for the whole of a write, so that changes are announced in order.
	writing sync.Mutex
	failing []engine.Ref

	// state guards the fields below. It is free while Changed runs.
	state   sync.RWMutex
	entries map[key]*entry
	order   []key
	version int
	down    bool
}

type key struct {
	schema.GroupKind
	namespace, name string
}

func keyOf(object *unstructured.Unstructured) key {
	return key{object.GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName()}
}

// entry is a stored object. It is never changed, only replaced.
type entry struct {
	object *unstructured.Unstructured
	// workload is zero for an object that makes no pods.
	workload workload
	// reported is set once the status has been written for this spec.
	reported bool
}

// New returns an empty cluster.
func New(config Config) *Cluster {
	return &Cluster{config: config, entries: map[key]*entry{}, version: 1}
}

// Get returns a copy of an object, in the version in which it was written.
func (c *Cluster) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	if err := c.reachable(); err != nil {
		return nil, err
	}
	found, err := c.find(key{kind.GroupKind(), namespace, name})
	return found.DeepCopy(), err
}

// List returns copies of a kind's objects in order of creation. An empty namespace means all.
func (c *Cluster) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if err := c.reachable(); err != nil {
		return nil, err
	}
	objects, err := c.list(kind.GroupKind(), namespace)
	for i, object := range objects {
		objects[i] = object.DeepCopy()
	}
	return objects, err
}

// Kinds returns the kinds of the stored objects.
func (c *Cluster) Kinds() (kinds []schema.GroupVersionKind) {
	for _, e := range c.snapshot() {
		if kind := e.object.GroupVersionKind(); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (c *Cluster) find(k key) (*unstructured.Unstructured, error) {
	if stored := c.entry(k); stored != nil {
		return stored.object, nil
	}
	if k.GroupKind == podKind || k.GroupKind == replicaSetKind {
		all, err := c.list(k.GroupKind, k.namespace)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(object *unstructured.Unstructured) bool { return object.GetName() == k.name }); i >= 0 {
			return all[i], nil
		}
	}
	return nil, apierrors.NewNotFound(resourceOf(k.GroupKind), k.name)
}

func (c *Cluster) list(kind schema.GroupKind, namespace string) (objects []*unstructured.Unstructured, err error) {
	for _, e := range c.snapshot() {
		switch k := keyOf(e.object); {
		case namespace != "" && k.namespace != namespace:
		case k.GroupKind == kind:
			objects = append(objects, e.object)
		case kind == replicaSetKind && k.GroupKind == deploymentKind:
			objects = append(objects, e.replicaSet())
		case kind == podKind && e.workload.template != nil:
			if len(objects)+int(e.workload.pods) > engine.MaxRows {
				return nil, fmt.Errorf("%s has more than %d pods to list", c.config.Name, engine.MaxRows)
			}
			objects = append(objects, e.pods(c.config.Name)...)
		}
	}
	return objects, nil
}

// Create admits and stores a new object, and returns it as it was before its controller acted.
// Admission's faults come as an *engine.Refusal.
func (c *Cluster) Create(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	created, err := c.admit(nil, object)
	if err != nil {
		return nil, err
	}
	k := keyOf(created)
	if c.entry(k) != nil {
		return nil, apierrors.NewAlreadyExists(resourceOf(k.GroupKind), k.name)
	}
	c.put(k, &entry{object: created, workload: workloadOf(created)})
	c.reconcile()
	return created.DeepCopy(), nil
}

// Update is Create for an object that exists. One that names a resourceVersion must name the current one.
func (c *Cluster) Update(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	k := keyOf(object)
	old, err := c.writable(k)
	if err != nil {
		return nil, err
	}
	if current := old.object.GetResourceVersion(); cmp.Or(object.GetResourceVersion(), current) != current {
		return nil, apierrors.NewConflict(resourceOf(k.GroupKind), k.name, fmt.Errorf("it is at version %s", current))
	}
	updated, err := c.admit(old.object, object)
	if err != nil {
		return nil, err
	}
	updated.SetResourceVersion(old.object.GetResourceVersion())
	if !equality.Semantic.DeepEqual(old.object, updated) {
		c.put(k, &entry{object: updated, workload: workloadOf(updated).after(old.workload)})
		c.reconcile()
	}
	return updated.DeepCopy(), nil
}

// Delete removes an object at once, whatever its finalizers, and with a Namespace all that is in it.
// A workload's pod is replaced by one of the same name.
func (c *Cluster) Delete(kind schema.GroupVersionKind, namespace, name string) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	k := key{kind.GroupKind(), namespace, name}
	if _, err := c.Get(kind, namespace, name); err != nil || c.entry(k) == nil {
		return err
	}
	for _, e := range c.snapshot() {
		if k.GroupKind == namespaceKind && e.object.GetNamespace() == name {
			c.put(keyOf(e.object), nil)
		}
	}
	c.put(k, nil)
	c.reconcile()
	return nil
}

// writable returns the stored entry for a key.
func (c *Cluster) writable(k key) (*entry, error) {
	if _, err := c.Get(k.WithVersion(""), k.namespace, k.name); err != nil {
		return nil, err
	}
	if stored := c.entry(k); stored != nil {
		return stored, nil
	}
	return nil, fmt.Errorf("a change to a %s that a workload controls is not simulated", k.Kind)
}

func (c *Cluster) admit(old, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if err := c.reachable(); err != nil {
		return nil, err
	}
	written, err := encode(object)
	if err != nil {
		return nil, err
	}
	server, err := c.server()
	if err != nil {
		return nil, err
	}
	var admitted engine.Admission
	if old == nil {
		admitted = server.Create(written)
	} else {
		previous, err := encode(old)
		if err != nil {
			return nil, err
		}
		admitted = server.Update(previous, written)
	}
	if admitted.Unsupported != "" {
		return nil, errors.New(admitted.Unsupported)
	}
	if admitted.Refused() {
		return nil, &engine.Refusal{Object: written.Ref, Faults: admitted.Faults}
	}
	stored := &unstructured.Unstructured{}
	return stored, stored.UnmarshalJSON(admitted.Stored.JSON)
}

// server returns the member's API server, whose admission plugins see what the member holds.
func (c *Cluster) server() (*admission.Server, error) {
	server, entries := c.config.Server.ForMember(), c.snapshot()
	if !slices.ContainsFunc(entries, func(e *entry) bool { return refOf(e.object).AffectsAdmission() }) {
		return server, nil
	}
	stored := make([]engine.Object, len(entries))
	for i, e := range entries {
		var err error
		if stored[i], err = encode(e.object); err != nil {
			return nil, err
		}
	}
	return server.WithStored(stored), nil
}

func encode(object *unstructured.Unstructured) (engine.Object, error) {
	data, err := object.MarshalJSON()
	return engine.Object{Ref: refOf(object), JSON: data}, err
}

func refOf(object *unstructured.Unstructured) engine.Ref {
	return engine.Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
}

func resourceOf(kind schema.GroupKind) schema.GroupResource {
	plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return plural.GroupResource()
}

func (c *Cluster) entry(k key) *entry {
	c.state.RLock()
	defer c.state.RUnlock()
	return c.entries[k]
}

func (c *Cluster) snapshot() []*entry {
	c.state.RLock()
	defer c.state.RUnlock()
	entries := make([]*entry, len(c.order))
	for i, k := range c.order {
		entries[i] = c.entries[k]
	}
	return entries
}

// put stores an entry under a new version, or removes one, and announces that.
func (c *Cluster) put(k key, e *entry) {
	var old, current *unstructured.Unstructured
	c.state.Lock()
	c.version++
	if before := c.entries[k]; before != nil {
		old = before.object
	} else {
		c.order = append(c.order, k)
	}
	if e == nil {
		delete(c.entries, k)
		c.order = slices.DeleteFunc(c.order, func(other key) bool { return other == k })
	} else {
		current = e.object
		current.SetResourceVersion(strconv.Itoa(c.version))
		c.entries[k] = e
	}
	c.state.Unlock()
	if c.config.Changed != nil {
		c.config.Changed(old, current)
	}
}

// ResourceVersion is that of the last change.
func (c *Cluster) ResourceVersion() string {
	c.state.RLock()
	defer c.state.RUnlock()
	return strconv.Itoa(c.version)
}

// SetDown makes the cluster stop answering, or answer again. Its pods keep running.
func (c *Cluster) SetDown(down bool) {
	c.state.Lock()
	defer c.state.Unlock()
	c.down = down
}

// Down reports whether the cluster has stopped answering.
func (c *Cluster) Down() bool {
	c.state.RLock()
	defer c.state.RUnlock()
	return c.down
}

func (c *Cluster) reachable() error {
	if c.Down() {
		return apierrors.NewServiceUnavailable(c.config.Name + " is down")
	}
	return nil
}

// SetHealthy makes a workload's pods fail their readiness checks, or pass them again.
// It also holds for a workload that arrives later.
func (c *Cluster) SetHealthy(workload engine.Ref, healthy bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.failing = slices.DeleteFunc(c.failing, workload.Same)
	if !healthy {
		c.failing = append(c.failing, workload)
	}
	c.reconcile()
}

// SetFree replaces Config.Free. Pods that run already keep running.
func (c *Cluster) SetFree(free corev1.ResourceList) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.config.Free = free
	c.reconcile()
}
