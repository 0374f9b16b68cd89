package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const policyAPI = "policy.karmada.io/v1alpha1"

// placement is an example with no history: one workload, and one policy or a few that compete for it.
func (m *maker) placement() {
	m.fleet()
	m.request.Propagate = &engine.Propagate{}
	kind := "PropagationPolicy"
	switch m.IntN(24) {
	case 0, 1:
		m.covers("kinds without replicas")
		m.subject(configMap("web"))
	case 2:
		m.covers("kinds without replicas")
		kind = "ClusterPropagationPolicy"
		m.subject(manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "web", nil))
	case 3:
		m.subject(m.widget(m.between(1, 12)))
		if !m.oneIn(3) {
			m.covers("Lua interpreters")
			m.add(widgetInterpreter())
		}
	default:
		m.subject(m.replicated(pick(m, "Deployment", "Deployment", "Deployment", "StatefulSet", "Job"), "web", m.between(0, 14)))
		if m.oneIn(4) {
			m.request.Propagate.Replicas = []int32{int32(m.between(1, 5)), int32(m.between(6, 40))}
		}
	}
	m.request.Propagate.Workload = m.workload
	m.add(m.policy(kind, "main"))
	if m.oneIn(5) {
		m.add(m.rival("rival"))
	}
}

func (m *maker) policy(kind, name string) tree {
	return manifest(policyAPI, kind, name, tree{"resourceSelectors": list{m.selector()}, "placement": m.where()})
}

func (m *maker) rival(name string) tree {
	m.covers("competing policies")
	rival := m.policy(pick(m, "PropagationPolicy", "PropagationPolicy", "ClusterPropagationPolicy"), name)
	jsontree.Set(rival, m.between(-1, 1), "spec", "priority")
	return rival
}

func (m *maker) selector() tree {
	selector := tree{"apiVersion": m.workload.APIVersion, "kind": m.workload.Kind}
	switch {
	case m.oneIn(6) && m.workload.APIVersion == "apps/v1":
		selector["labelSelector"] = tree{"matchLabels": tree{"app": m.workload.Name}}
	case m.oneIn(6):
	default:
		selector["name"] = m.workload.Name
	}
	return selector
}

func (m *maker) where() tree {
	placement := tree{}
	switch m.IntN(5) {
	case 0, 1:
		m.covers("clusterAffinity")
		placement["clusterAffinity"] = m.affinity()
	case 2:
		m.covers("clusterAffinities")
		var groups list
		for i := range m.between(2, 3) {
			group := m.affinity()
			group["affinityName"] = fmt.Sprint("group", i)
			groups = append(groups, group)
		}
		placement["clusterAffinities"] = groups
	}
	if m.oneIn(4) {
		m.covers("tolerations")
		placement["clusterTolerations"] = list{pick(m,
			tree{"key": pick(m, taintKeys...), "operator": "Exists"},
			tree{"key": pick(m, taintKeys...), "value": pick(m, "true", "false"), "effect": "NoSchedule"},
		)}
	}
	if m.oneIn(4) {
		placement["spreadConstraints"] = m.spread()
	}
	if strategy := m.strategy(); strategy != nil {
		placement["replicaScheduling"] = strategy
	}
	return placement
}

func (m *maker) affinity() tree {
	switch m.IntN(6) {
	case 0:
		return tree{"exclude": list{pick(m, m.clusters...)}}
	case 1:
		return tree{"labelSelector": tree{"matchLabels": tree{"tier": pick(m, tiers...)}}}
	case 2:
		return tree{"fieldSelector": tree{"matchExpressions": list{tree{"key": "region", "operator": pick(m, "In", "In", "NotIn"), "values": m.some(regions)}}}}
	}
	return tree{"clusterNames": m.some(m.clusters)}
}

func (m *maker) spread() list {
	m.covers("spread constraints")
	least := m.between(1, 2)
	constraints := list{tree{"spreadByField": "cluster", "minGroups": least, "maxGroups": least + m.IntN(3)}}
	if m.oneIn(2) {
		least = m.between(1, least)
		constraints = append(constraints, tree{"spreadByField": pick(m, "region", "region", "region", "zone", "provider"), "minGroups": least, "maxGroups": least + m.IntN(2)})
	}
	return constraints
}

func (m *maker) strategy() tree {
	divided := tree{"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
	switch m.IntN(10) {
	case 0:
		m.covers("Duplicated")
		return nil
	case 1:
		m.covers("Duplicated")
		return tree{"replicaSchedulingType": "Duplicated"}
	case 2:
		m.covers("default strategy")
		return tree{}
	case 3, 4:
		m.covers("Aggregated")
		divided["replicaDivisionPreference"] = "Aggregated"
	case 5, 6:
		m.covers("dynamic weights")
		divided["weightPreference"] = tree{"dynamicWeight": "AvailableReplicas"}
	default:
		m.covers("static weights")
		var weights list
		for _, name := range m.some(m.clusters) {
			weights = append(weights, tree{"targetCluster": tree{"clusterNames": list{name}}, "weight": m.between(1, 3)})
		}
		if m.oneIn(4) {
			weights = append(weights, tree{"targetCluster": m.affinity(), "weight": m.between(1, 3)})
		}
		divided["weightPreference"] = tree{"staticWeightList": weights}
	}
	return divided
}
