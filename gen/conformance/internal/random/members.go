package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func wait(seconds int64) engine.Step { return engine.Step{WaitSeconds: &seconds} }

// failover is an example in which what members report, and time, move a workload.
func (g *generator) failover() {
	g.enableEviction()
	g.fleet()
	g.subject(g.replicated("Deployment", "web", g.between(1, 4)))
	policy := g.policy("PropagationPolicy", "main")
	g.request.Propagate = &engine.Propagate{Workload: g.workload}
	name := pick(g, g.clusters...)
	g.covers("waiting")
	if g.oneIn(2) {
		g.covers("application failover")
		jsontree.Set(policy, true, "spec", "propagateDeps")
		jsontree.Set(policy, tree{
			"decisionConditions": tree{"tolerationSeconds": 120}, "purgeMode": pick(g, "Gracefully", "Gracefully", "Never"),
		}, "spec", "failover", "application")
		g.step(engine.Step{Unhealthy: name})
		g.step(wait(pick[int64](g, 60, 180, 180)))
		g.step(engine.Step{Healthy: name})
	} else {
		g.covers("eviction")
		jsontree.Set(policy, list{tree{"key": "outage", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 120}}, "spec", "placement", "clusterTolerations")
		if g.oneIn(3) {
			g.step(engine.Step{Unhealthy: pick(g, g.clusters...)})
		}
		g.step(engine.Step{Taint: []engine.TaintChange{{Cluster: name, Key: "outage", Effect: "NoExecute"}, {Cluster: name, Key: "outage", Effect: "NoSchedule"}}})
		g.step(wait(pick[int64](g, 60, 180, 900)))
	}
	g.add(policy)
	g.step(g.scale())
}

// reads is an example that asks for objects as the controllers leave them.
func (g *generator) reads() {
	g.covers("reading objects")
	g.runningWorkload()
	g.request.Propagate.Read = []engine.Ref{pick(g, g.workload, engine.Ref{Kind: "ResourceBinding"}, engine.Ref{Kind: "Work", Name: g.workload.Name}),
		pick(g, clusterRef(g.clusters[0]), engine.Ref{Kind: "PropagationPolicy"})}
	if g.oneIn(2) {
		g.step(g.scale())
	}
}

// commands is a tutorial: it applies a workload and a policy, changes something, and looks at the result.
func (g *generator) commands() {
	g.covers("commands")
	g.fleet()
	workload := g.replicated("Deployment", "web", g.between(1, 4))
	g.workload, g.request.Propagate = object(workload).Ref, &engine.Propagate{}
	policy := g.policy("PropagationPolicy", "main")
	jsontree.Set(policy, g.oneIn(3), "spec", "preserveResourcesOnDeletion")
	cluster := pick(g, g.clusters...)
	g.shell = cmdline.NewSession(g.clusters)
	if g.oneIn(4) {
		g.covers("conflicts on a member")
		jsontree.Set(policy, pick(g, "Abort", "Overwrite"), "spec", "conflictResolution")
		g.run("kubectl create -f - --context "+cluster, g.replicated("Deployment", "web", 1))
	}
	g.run("kubectl apply -f -", policy, workload)
	g.run(pick(g,
		fmt.Sprint("kubectl scale deployment web --replicas=", g.between(0, 6)),
		"kubectl delete deployment web",
		"kubectl delete deployment web --ignore-not-found --context "+cluster,
		"kubectl delete pp main",
		fmt.Sprintf(`kubectl patch deployment web --type=merge -p {"spec":{"replicas":%d}}`, g.between(1, 6)),
		"kubectl label cluster "+cluster+" --overwrite tier="+pick(g, tiers...),
		"karmadactl cordon "+cluster,
	))
	for _, kind := range []string{"deploy", "rb", "clusters", "work -A"} {
		g.run("kubectl get " + kind)
	}
	g.run("karmadactl get --operation-scope=members " + pick(g, "deploy", "pods"))
	g.run("kubectl get -o yaml " + pick(g, "deploy", "rb"))
	g.run("kubectl describe deployment web")
}
