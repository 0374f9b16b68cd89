package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// history is an example with a sequence of steps.
func (m *maker) history() {
	m.running()
	for i := range m.between(1, 4) {
		m.step(m.anyStep(i))
	}
	switch m.IntN(12) {
	case 0, 1:
		m.covers("deleting a policy")
		m.step(engine.Step{Delete: &engine.Ref{APIVersion: policyAPI, Kind: "PropagationPolicy", Name: "main"}})
		m.step(m.scale())
	case 2:
		m.covers("deleting a cluster")
		m.step(engine.Step{Delete: &engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: pick(m, m.clusters...)}})
	case 3:
		m.covers("deleting a workload")
		m.step(engine.Step{Delete: &m.workload})
	}
}

func (m *maker) running() {
	m.covers("step sequences")
	m.fleet()
	m.subject(m.replicated(pick(m, "Deployment", "Deployment", "StatefulSet"), "web", m.between(1, 10)))
	policy := m.policy("PropagationPolicy", "main")
	if m.oneIn(10) {
		m.covers("lazy activation")
		jsontree.Set(policy, "Lazy", "spec", "activationPreference")
	}
	m.add(policy)
	m.request.Propagate = &engine.Propagate{Workload: m.workload}
}

func (m *maker) step(step engine.Step) {
	m.request.Propagate.Steps = append(m.request.Propagate.Steps, step)
}

func apply(manifests ...tree) engine.Step {
	var step engine.Step
	for _, manifest := range manifests {
		step.Apply = append(step.Apply, object(manifest))
	}
	return step
}

func (m *maker) scale() engine.Step {
	m.covers("scaling")
	return engine.Step{Scale: new(int32(m.between(0, 24)))}
}

func (m *maker) taint(effect string) engine.TaintChange {
	m.covers("taints")
	return engine.TaintChange{Cluster: pick(m, m.clusters...), Key: "outage", Value: "true", Effect: effect}
}

func (m *maker) anyStep(n int) engine.Step {
	switch m.IntN(13) {
	case 0, 1:
		return engine.Step{Taint: []engine.TaintChange{m.taint(pick(m, "NoSchedule", "NoExecute"))}}
	case 2, 3:
		m.covers("changing a policy")
		return apply(m.policy("PropagationPolicy", "main"))
	case 4:
		return apply(m.rival(fmt.Sprint("rival", n)))
	case 5:
		m.covers("changing the fleet")
		return apply(m.cluster(pick(m, "oak", pick(m, m.clusters...))))
	case 6:
		m.covers("rebalancing")
		return apply(manifest("apps.karmada.io/v1alpha1", "WorkloadRebalancer", fmt.Sprint("again", n), tree{"workloads": list{
			tree{"apiVersion": m.workload.APIVersion, "kind": m.workload.Kind, "namespace": engine.DefaultNamespace, "name": m.workload.Name},
		}}))
	case 7:
		m.covers("changing a workload")
		changed := m.replicated(m.workload.Kind, m.workload.Name, m.between(1, 10))
		if m.oneIn(3) {
			m.covers("refused steps")
			jsontree.Set(changed, tree{"app": "other"}, "spec", "selector", "matchLabels")
			jsontree.Set(changed, tree{"app": "other"}, "spec", "template", "metadata", "labels")
		}
		return apply(changed)
	}
	return m.scale()
}

// gated is an example that needs other settings than the release's own.
func (m *maker) gated() {
	m.running()
	preempt := func() {
		m.covers("preemption")
		rival := m.rival("urgent")
		jsontree.Set(rival, "Always", "spec", "preemption")
		jsontree.Set(rival, m.workload.Name, "spec", "resourceSelectors", "0", "name")
		jsontree.Set(rival, engine.DefaultNamespace, "spec", "resourceSelectors", "0", "namespace")
		m.step(apply(rival))
	}
	evict := func() {
		m.covers("eviction")
		taint := m.taint("NoExecute")
		m.step(engine.Step{Taint: []engine.TaintChange{taint}})
		if m.oneIn(2) {
			taint.Remove = true
			m.step(engine.Step{Taint: []engine.TaintChange{taint}})
		}
	}
	switch m.IntN(3) {
	case 0:
		m.request.Settings.Gates = map[string]bool{"PropagationPolicyPreemption": true}
		m.request.Settings.Flags = map[string]string{"enable-empty-workload-propagation": "true"}
		preempt()
	case 1:
		m.request.Settings.Gates = map[string]bool{"Failover": true}
		m.request.Settings.Flags = map[string]string{"enable-no-execute-taint-eviction": "true"}
		evict()
	default:
		m.covers("profile local-up")
		m.request.Settings.Profile = engine.ProfileLocalUp
		pick(m, preempt, evict)()
	}
	m.step(m.scale())
}
