package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// pods is an example for kube-scheduler.
func (m *maker) pods() {
	m.covers("pods on nodes")
	for i := range m.between(2, 4) {
		node := manifest("v1", "Node", fmt.Sprint("node", i), tree{})
		jsontree.Set(node, tree{"tier": pick(m, tiers...), "topology.kubernetes.io/zone": pick(m, regions[:2]...)}, "metadata", "labels")
		jsontree.Set(node, m.capacity(), "status", "allocatable")
		if m.oneIn(5) {
			jsontree.Set(node, list{tree{"key": "dedicated", "effect": pick(m, "NoSchedule", "PreferNoSchedule")}}, "spec", "taints")
		}
		m.add(node)
	}
	workload := m.replicated(pick(m, "Deployment", "Deployment", "StatefulSet", "Job"), "web", m.between(1, 5))
	spec := jsontree.At[tree](workload, "spec", "template", "spec")
	tier := tree{"matchExpressions": list{tree{"key": "tier", "operator": "In", "values": list{pick(m, tiers...)}}}}
	peers := tree{"labelSelector": tree{"matchLabels": tree{"app": "web"}}, "topologyKey": pick(m, "kubernetes.io/hostname", "topology.kubernetes.io/zone")}
	switch m.IntN(5) {
	case 0:
		jsontree.Set(spec, list{tier}, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	case 1:
		jsontree.Set(spec, list{tree{"weight": m.between(1, 100), "preference": tier}}, "affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution")
	case 2:
		jsontree.Set(spec, list{peers}, "affinity", pick(m, "podAffinity", "podAntiAffinity"), "requiredDuringSchedulingIgnoredDuringExecution")
	case 3:
		peers["maxSkew"], peers["whenUnsatisfiable"] = 1, pick(m, "DoNotSchedule", "ScheduleAnyway")
		spec["topologySpreadConstraints"] = list{peers}
	}
	if m.oneIn(4) {
		spec["tolerations"] = list{tree{"key": "dedicated", "operator": "Exists"}}
	}
	m.subject(workload)
	m.request.PlacePods = &engine.PlacePods{Workload: m.workload}
}
