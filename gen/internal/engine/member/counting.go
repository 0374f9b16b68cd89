package member

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// counting is a Backend that keeps only the counts of each workload's pods, so that any number of replicas costs the same.
// Every pod that fits is ready at once.
type counting struct {
	config Config

	// writing is held for the whole of a write, so that changes are announced in order.
	writing  sync.Mutex
	failing  []engine.Ref
	ranShort bool

	// state guards the fields below. It is free while Changed runs.
	state   sync.RWMutex
	entries map[key]*entry
	order   []key
	version int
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

func newCounting(config Config) *counting {
	return &counting{config: config, entries: map[key]*entry{}, version: 1}
}

func (c *counting) Fork(changed func(old, current *unstructured.Unstructured)) Backend {
	c.writing.Lock()
	defer c.writing.Unlock()
	fork := &counting{
		config: c.config, failing: slices.Clone(c.failing), ranShort: c.ranShort,
		entries: maps.Clone(c.entries), order: slices.Clone(c.order), version: c.version,
	}
	fork.config.Changed = changed
	return fork
}

func (c *counting) RanShort() bool {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.ranShort
}

func (c *counting) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	stored, err := c.find(key{kind.GroupKind(), namespace, name})
	if err != nil {
		return nil, err
	}
	return stored.object.DeepCopy(), nil
}

func (c *counting) List(kind schema.GroupVersionKind, namespace string) (objects []*unstructured.Unstructured, _ error) {
	for _, e := range c.snapshot() {
		if k := keyOf(e.object); k.GroupKind == kind.GroupKind() && (namespace == "" || k.namespace == namespace) {
			objects = append(objects, e.object.DeepCopy())
		}
	}
	return objects, nil
}

func (c *counting) find(k key) (*entry, error) {
	if stored := c.entry(k); stored != nil {
		return stored, nil
	}
	return nil, apierrors.NewNotFound(resourceOf(k.GroupKind), k.name)
}

// Create admits and stores a new object, and returns it as it was before its controller acted.
// Admission's faults come as an *engine.Rejection.
func (c *counting) Create(object *unstructured.Unstructured, _ apiserver.Options) (*unstructured.Unstructured, error) {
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
func (c *counting) Update(object *unstructured.Unstructured, _ apiserver.Options) (*unstructured.Unstructured, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	k := keyOf(object)
	old, err := c.find(k)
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
func (c *counting) Delete(kind schema.GroupVersionKind, namespace, name string, _ apiserver.Options) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	k := key{kind.GroupKind(), namespace, name}
	if _, err := c.find(k); err != nil {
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

func (c *counting) admit(old, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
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
	if admitted.Rejected() {
		return nil, &engine.Rejection{Object: written.Ref, Faults: admitted.Faults}
	}
	stored := &unstructured.Unstructured{}
	return stored, stored.UnmarshalJSON(admitted.Stored.JSON)
}

// server returns the member's API server, whose admission plugins see what the member holds.
func (c *counting) server() (*admission.Server, error) {
	server, entries := c.config.Server.ForMember(), c.snapshot()
	if !slices.ContainsFunc(entries, func(e *entry) bool { return apiserver.RefOf(e.object).AffectsAdmission() }) {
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
	return engine.Object{Ref: apiserver.RefOf(object), JSON: data}, err
}

func resourceOf(kind schema.GroupKind) schema.GroupResource {
	plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return plural.GroupResource()
}

func (c *counting) entry(k key) *entry {
	c.state.RLock()
	defer c.state.RUnlock()
	return c.entries[k]
}

func (c *counting) snapshot() []*entry {
	c.state.RLock()
	defer c.state.RUnlock()
	entries := make([]*entry, len(c.order))
	for i, k := range c.order {
		entries[i] = c.entries[k]
	}
	return entries
}

// put stores an entry under a new version, or removes one, and announces that.
func (c *counting) put(k key, e *entry) {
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

func (c *counting) SetHealthy(workload engine.Ref, healthy bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.failing = slices.DeleteFunc(c.failing, workload.Same)
	if !healthy {
		c.failing = append(c.failing, workload)
	}
	c.reconcile()
}

func (c *counting) SetFree(free corev1.ResourceList) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.config.Free = free
	c.reconcile()
}

func (c *counting) Problem() error { return nil }
func (c *counting) Close()         {}
