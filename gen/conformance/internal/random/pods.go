package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// pods is an example for kube-scheduler.
func (g *generator) pods() {
	g.covers("pods on nodes")
	for i := range g.between(2, 4) {
		node := manifest("v1", "Node", fmt.Sprint("node", i), tree{})
		jsontree.Set(node, tree{"tier": pick(g, tiers...), "topology.kubernetes.io/zone": pick(g, regions[:2]...)}, "metadata", "labels")
		jsontree.Set(node, g.capacity(), "status", "allocatable")
		if g.oneIn(5) {
			jsontree.Set(node, list{tree{"key": "dedicated", "effect": pick(g, "NoSchedule", "PreferNoSchedule")}}, "spec", "taints")
		}
		if g.oneIn(8) {
			g.covers("node conditions")
			jsontree.Set(node, list{pick(g, tree{"type": "Ready", "status": "False"}, tree{"type": "DiskPressure", "status": "True"})}, "status", "conditions")
		}
		g.add(node)
	}
	switch g.IntN(6) {
	case 0:
		g.covers("several workloads")
		g.add(g.replicated("Deployment", "api", g.between(1, 3)))
	case 1:
		g.add(g.limitRange())
	case 2:
		g.add(g.quota())
	case 3:
		pod := g.pod("running")
		jsontree.Set(pod, "node0", "spec", "nodeName")
		g.add(pod)
	}
	workload := g.replicated(pick(g, "Deployment", "Deployment", "StatefulSet", "Job"), "web", g.between(1, 5))
	spec := jsontree.At[tree](workload, "spec", "template", "spec")
	tier := tree{"matchExpressions": list{tree{"key": "tier", "operator": "In", "values": list{pick(g, tiers...)}}}}
	peers := tree{"labelSelector": tree{"matchLabels": tree{"app": "web"}}, "topologyKey": pick(g, "kubernetes.io/hostname", "topology.kubernetes.io/zone")}
	switch g.IntN(5) {
	case 0:
		jsontree.Set(spec, list{tier}, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	case 1:
		jsontree.Set(spec, list{tree{"weight": g.between(1, 100), "preference": tier}}, "affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution")
	case 2:
		jsontree.Set(spec, list{peers}, "affinity", pick(g, "podAffinity", "podAntiAffinity"), "requiredDuringSchedulingIgnoredDuringExecution")
	case 3:
		peers["maxSkew"], peers["whenUnsatisfiable"] = 1, pick(g, "DoNotSchedule", "ScheduleAnyway")
		spec["topologySpreadConstraints"] = list{peers}
	}
	if g.oneIn(4) {
		spec["tolerations"] = list{tree{"key": "dedicated", "operator": "Exists"}}
	}
	g.subject(workload)
	g.request.PlacePods = &engine.PlacePods{Workload: g.workload}
}
