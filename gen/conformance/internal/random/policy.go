package random

import (
	"fmt"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const policyAPI = "policy.karmada.io/v1alpha1"

// placement is an example with no history: one workload, and one policy or a few that compete for it.
func (g *generator) placement() {
	g.fleet()
	g.request.Propagate = &engine.Propagate{}
	kind := "PropagationPolicy"
	switch g.IntN(24) {
	case 0, 1:
		g.covers("kinds without replicas")
		g.subject(configMap("web"))
	case 2:
		g.covers("kinds without replicas")
		kind = "ClusterPropagationPolicy"
		g.subject(manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "web", nil))
	case 4:
		g.covers("odd names")
		kind = "ClusterPropagationPolicy"
		g.subject(manifest("rbac.authorization.k8s.io/v1", "ClusterRole", pick(g, "read_only", "system:reader", "Reader", "a.b", strings.Repeat("long", 62)), nil))
	case 5:
		g.covers("odd names")
		g.subject(configMap(pick(g, "1", "web.example.com", strings.Repeat("long", 16), strings.Repeat("long", 62))))
	case 3:
		g.subject(g.widget(g.between(1, 12)))
		if !g.oneIn(3) {
			g.covers("Lua interpreters")
			g.add(widgetInterpreter())
		}
	default:
		g.subject(g.replicated(pick(g, "Deployment", "Deployment", "Deployment", "StatefulSet", "Job"), "web", g.between(0, 14)))
		if g.oneIn(4) {
			g.request.Propagate.Replicas = []int32{int32(g.between(1, 5)), int32(g.between(6, 40))}
		}
	}
	g.request.Propagate.Workload = g.workload
	g.add(g.policy(kind, "main"))
	if g.oneIn(5) {
		g.add(g.competingPolicy("rival"))
	}
	if g.oneIn(10) {
		g.addWorkload(g.add)
	}
}

// addWorkload makes a second Deployment with a policy of its own.
func (g *generator) addWorkload(add func(...tree)) {
	g.covers("several workloads")
	add(manifest(policyAPI, "PropagationPolicy", "second", tree{
		"resourceSelectors": list{tree{"apiVersion": "apps/v1", "kind": "Deployment", "name": "api"}}, "placement": g.placementSpec(),
	}))
	add(g.replicated("Deployment", "api", g.between(1, 12)))
}

func (g *generator) policy(kind, name string) tree {
	return manifest(policyAPI, kind, name, tree{"resourceSelectors": list{g.selector()}, "placement": g.placementSpec()})
}

func (g *generator) competingPolicy(name string) tree {
	g.covers("competing policies")
	policy := g.policy(pick(g, "PropagationPolicy", "PropagationPolicy", "ClusterPropagationPolicy"), name)
	jsontree.Set(policy, g.between(-1, 1), "spec", "priority")
	return policy
}

func (g *generator) selector() tree {
	selector := tree{"apiVersion": g.workload.APIVersion, "kind": g.workload.Kind}
	switch {
	case g.oneIn(6) && g.workload.APIVersion == "apps/v1":
		selector["labelSelector"] = tree{"matchLabels": tree{"app": g.workload.Name}}
	case g.oneIn(6):
	default:
		selector["name"] = g.workload.Name
	}
	return selector
}

func (g *generator) placementSpec() tree {
	placement := tree{}
	switch g.IntN(5) {
	case 0, 1:
		g.covers("clusterAffinity")
		placement["clusterAffinity"] = g.affinity()
	case 2:
		g.covers("clusterAffinities")
		var groups list
		for i := range g.between(2, 3) {
			group := g.affinity()
			group["affinityName"] = fmt.Sprint("group", i)
			groups = append(groups, group)
		}
		placement["clusterAffinities"] = groups
	}
	if g.oneIn(4) {
		g.covers("tolerations")
		placement["clusterTolerations"] = list{pick(g,
			tree{"key": pick(g, taintKeys...), "operator": "Exists"},
			tree{"key": pick(g, taintKeys...), "value": pick(g, "true", "false"), "effect": "NoSchedule"},
		)}
	}
	if g.oneIn(4) {
		placement["spreadConstraints"] = g.spread()
	}
	if strategy := g.strategy(); strategy != nil {
		placement["replicaScheduling"] = strategy
	}
	return placement
}

func (g *generator) affinity() tree {
	switch g.IntN(6) {
	case 0:
		return tree{"exclude": list{pick(g, g.clusters...)}}
	case 1:
		return tree{"labelSelector": tree{"matchLabels": tree{"tier": pick(g, tiers...)}}}
	case 2:
		return tree{"fieldSelector": tree{"matchExpressions": list{tree{"key": "region", "operator": pick(g, "In", "In", "NotIn"), "values": g.some(regions)}}}}
	}
	return tree{"clusterNames": g.some(g.clusters)}
}

func (g *generator) spread() list {
	g.covers("spread constraints")
	least := g.between(1, 2)
	constraints := list{tree{"spreadByField": "cluster", "minGroups": least, "maxGroups": least + g.IntN(3)}}
	if g.oneIn(2) {
		least = g.between(1, least)
		constraints = append(constraints, tree{"spreadByField": pick(g, "region", "region", "region", "zone", "provider"), "minGroups": least, "maxGroups": least + g.IntN(2)})
	}
	return constraints
}

func (g *generator) strategy() tree {
	divided := tree{"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
	switch g.IntN(10) {
	case 0:
		g.covers("Duplicated")
		return nil
	case 1:
		g.covers("Duplicated")
		return tree{"replicaSchedulingType": "Duplicated"}
	case 2:
		g.covers("default strategy")
		return tree{}
	case 3, 4:
		g.covers("Aggregated")
		divided["replicaDivisionPreference"] = "Aggregated"
	case 5, 6:
		g.covers("dynamic weights")
		divided["weightPreference"] = tree{"dynamicWeight": "AvailableReplicas"}
	default:
		g.covers("static weights")
		var weights list
		for _, name := range g.some(g.clusters) {
			weights = append(weights, tree{"targetCluster": tree{"clusterNames": list{name}}, "weight": g.between(1, 3)})
		}
		if g.oneIn(4) {
			weights = append(weights, tree{"targetCluster": g.affinity(), "weight": g.between(1, 3)})
		}
		divided["weightPreference"] = tree{"staticWeightList": weights}
	}
	return divided
}
