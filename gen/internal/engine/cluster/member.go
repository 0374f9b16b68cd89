package cluster

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	quota "k8s.io/apiserver/pkg/quota/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// Member is a cluster with one node, as a member.Backend: each write returns once the cluster has settled.
type Member struct {
	cluster *Cluster
	changed func(old, current *unstructured.Unstructured)

	// writing is held for the whole of a write, so that changes are announced in order.
	writing sync.Mutex
	// settling is free while they are, so that whoever is told may read.
	settling sync.Mutex
	changes  []change
}

// NewMember returns a member that has joined Karmada. Its Server is that of config.
func NewMember(ctx context.Context, config Config, as member.Config) *Member {
	config.Server = as.Server
	c, _ := New(ctx, config, nil) // only starting objects can fail
	c.isMember = true
	for _, name := range apiserver.KarmadaNamespaces {
		c.install(apiserver.NewNamespace(name))
	}
	m := &Member{cluster: c}
	m.SetFree(as.Free)
	m.changed = as.Changed
	c.observer = m.observe
	return m
}

// Fork is that of member.Backend.
func (m *Member) Fork(changed func(old, current *unstructured.Unstructured)) member.Backend {
	m.settling.Lock()
	defer m.settling.Unlock()
	c := m.cluster.Fork()
	c.isMember = true
	c.failing = slices.Clone(m.cluster.failing)
	// What exists is news to the fork's controllers, and not to Karmada.
	c.deliver()
	fork := &Member{cluster: c, changed: changed}
	c.observer = fork.observe
	return fork
}

func (m *Member) observe(ch change) { m.changes = append(m.changes, ch) }

// write makes a change, lets the cluster settle, and announces all that has come of it.
func (m *Member) write(change func() error) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.settling.Lock()
	err := change()
	m.cluster.Settle(Ties{})
	changes := m.changes
	m.changes = nil
	m.settling.Unlock()
	if m.changed != nil {
		m.announce(changes)
	}
	return err
}

// announce leaves out what controllers have made, which Karmada does not manage, and the states in between an object's first and last.
func (m *Member) announce(changes []change) {
	shown := map[key]*unstructured.Unstructured{}
	for i, ch := range changes {
		object := ch.current
		if object == nil {
			object = ch.old
		}
		_, follows := shown[ch.key]
		if len(object.GetOwnerReferences()) > 0 || follows && slices.ContainsFunc(changes[i+1:], func(later change) bool { return later.key == ch.key }) {
			continue
		}
		old := shown[ch.key]
		if !follows && ch.old != nil {
			old = toUnstructured(ch.old)
		}
		shown[ch.key] = nil
		if ch.current != nil {
			shown[ch.key] = toUnstructured(ch.current)
		}
		if old != nil || ch.current != nil {
			m.changed(old, shown[ch.key])
		}
	}
}

// Get is that of apiserver.Storage.
func (m *Member) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	m.settling.Lock()
	defer m.settling.Unlock()
	return m.cluster.Get(kind, namespace, name)
}

// List is that of apiserver.Storage.
func (m *Member) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	m.settling.Lock()
	defer m.settling.Unlock()
	return m.cluster.List(kind, namespace)
}

// Create is that of apiserver.Storage.
func (m *Member) Create(object *unstructured.Unstructured, options apiserver.Options) (created *unstructured.Unstructured, _ error) {
	err := m.write(func() (err error) {
		created, err = m.cluster.Create(object, options)
		return err
	})
	return created, err
}

// Update is that of apiserver.Storage.
func (m *Member) Update(object *unstructured.Unstructured, options apiserver.Options) (updated *unstructured.Unstructured, _ error) {
	err := m.write(func() (err error) {
		updated, err = m.cluster.Update(object, options)
		return err
	})
	return updated, err
}

// Delete is that of apiserver.Storage.
func (m *Member) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	return m.write(func() error { return m.cluster.Delete(kind, namespace, name, options) })
}

// SetHealthy is that of member.Backend.
func (m *Member) SetHealthy(workload engine.Ref, healthy bool) {
	c := m.cluster
	_ = m.write(func() error { // nothing here fails
		c.failing = slices.DeleteFunc(c.failing, workload.Same)
		if !healthy {
			c.failing = append(c.failing, workload)
		}
		for _, pod := range all[*corev1.Pod](c, "") {
			c.wakeKubelet(pod)
		}
		return nil
	})
}

// SetFree is that of member.Backend.
func (m *Member) SetFree(free corev1.ResourceList) {
	_ = m.write(func() error { // nothing here fails
		stored, _ := find[*corev1.Node](m.cluster, "", standInNode)
		node := clone(stored)
		node.Status.Allocatable = free
		m.cluster.put(node)
		return nil
	})
}

// InUse is that of member.Backend.
func (m *Member) InUse() corev1.ResourceList {
	m.settling.Lock()
	defer m.settling.Unlock()
	used := corev1.ResourceList{}
	for _, pod := range all[*corev1.Pod](m.cluster, "") {
		if pod.Spec.NodeName != "" && !podutil.IsPodTerminal(pod) {
			used = quota.Add(used, requestsOf(pod))
			used = quota.Add(used, corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(1, resource.DecimalSI)})
		}
	}
	return used
}

// RanShort is that of member.Backend.
func (m *Member) RanShort() bool {
	m.settling.Lock()
	defer m.settling.Unlock()
	return m.cluster.ranShort
}

// Doubts is that of member.Backend.
func (m *Member) Doubts() apiserver.Doubts {
	m.settling.Lock()
	defer m.settling.Unlock()
	return m.cluster.Doubts()
}

// Problem is that of member.Backend.
func (m *Member) Problem() error {
	m.settling.Lock()
	defer m.settling.Unlock()
	return m.cluster.problem
}

// Close is that of member.Backend.
func (m *Member) Close() { m.cluster.Close() }
