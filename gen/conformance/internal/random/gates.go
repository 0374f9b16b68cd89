package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// gated is an example that needs other settings than the release's own.
func (g *generator) gated() {
	g.runningWorkload()
	preempt := func() {
		g.covers("preemption")
		policy := g.competingPolicy("urgent")
		jsontree.Set(policy, "Always", "spec", "preemption")
		jsontree.Set(policy, g.workload.Name, "spec", "resourceSelectors", "0", "name")
		jsontree.Set(policy, engine.DefaultNamespace, "spec", "resourceSelectors", "0", "namespace")
		g.step(apply(policy))
	}
	evict := func() {
		g.covers("eviction")
		taint := g.taint("NoExecute")
		g.step(engine.Step{Taint: []engine.TaintChange{taint}})
		if g.oneIn(2) {
			taint.Remove = true
			g.step(engine.Step{Taint: []engine.TaintChange{taint}})
		}
	}
	switch g.IntN(6) {
	case 2:
		g.taintPolicy()
	case 3:
		g.contention("PriorityBasedScheduling", "SchedulingOvercommitProtection")
	case 4:
		g.federatedQuota()
	case 0:
		g.request.Settings.Gates = map[string]bool{"PropagationPolicyPreemption": true}
		g.request.Settings.Flags = map[string]string{"enable-empty-workload-propagation": "true"}
		preempt()
	case 1:
		g.enableEviction()
		evict()
	default:
		g.covers("profile local-up")
		g.request.Settings.Profile = engine.ProfileLocalUp
		pick(g, preempt, evict)()
	}
	g.step(g.scale())
}

func (g *generator) enableEviction() {
	g.request.Settings.Gates = map[string]bool{"Failover": true}
	g.request.Settings.Flags = map[string]string{"enable-no-execute-taint-eviction": "true", "allow-no-execute-taint-policy": "true"}
}

func (g *generator) taintPolicy() {
	g.covers("taint policies")
	g.covers("cluster conditions that change")
	g.enableEviction()
	when := func(operator string) list {
		return list{tree{"conditionType": "DiskFull", "operator": operator, "statusValues": list{"True"}}}
	}
	g.add(manifest(policyAPI, "ClusterTaintPolicy", "full", tree{
		"targetClusters": g.affinity(), "addOnConditions": when("In"), "removeOnConditions": when("NotIn"),
		"taints": list{tree{"key": "full", "effect": pick(g, "NoSchedule", "NoExecute")}},
	}))
	cluster := g.withCondition("DiskFull", "True")
	g.step(apply(cluster))
	jsontree.Set(cluster, "False", "status", "conditions", "0", "status")
	g.step(apply(cluster))
}

// contention has a second workload want the room of the first, which is then freed.
func (g *generator) contention(gates ...string) {
	g.covers("the scheduler's queue and reservations")
	g.request.Settings.Gates = map[string]bool{pick(g, gates...): true}
	g.addWorkload(func(manifests ...tree) { g.step(apply(manifests...)) })
	g.step(engine.Step{Scale: new(int32(1))})
}

func (g *generator) federatedQuota() {
	g.covers("federated quotas")
	g.request.Settings.Gates = map[string]bool{"FederatedQuotaEnforcement": true}
	g.add(manifest(policyAPI, "FederatedResourceQuota", "team", tree{"overall": tree{"cpu": fmt.Sprint(g.between(2, 20))}}))
	g.step(g.scale())
}
