package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// history is an example with a sequence of steps.
func (g *generator) history() {
	g.runningWorkload()
	for i := range g.between(1, 3) {
		g.step(g.anyStep(i))
	}
	switch g.IntN(8) {
	case 0:
		g.covers("deleting a policy")
		g.step(engine.Step{Delete: &engine.Ref{APIVersion: policyAPI, Kind: "PropagationPolicy", Name: "main"}})
		g.step(g.scale())
	case 2:
		g.covers("deleting a cluster")
		g.step(engine.Step{Delete: new(clusterRef(pick(g, g.clusters...)))})
		g.step(g.scale())
	case 3:
		g.covers("deleting a workload")
		g.step(engine.Step{Delete: &g.workload})
	case 1:
		g.addWorkload(func(manifests ...tree) { g.step(apply(manifests...)) })
		g.covers("deleting a workload")
		g.step(engine.Step{Delete: &g.workload})
	}
}

func (g *generator) runningWorkload() {
	g.covers("step sequences")
	g.fleet()
	g.subject(g.replicated(pick(g, "Deployment", "Deployment", "StatefulSet"), "web", g.between(1, 10)))
	policy := g.policy("PropagationPolicy", "main")
	if g.oneIn(10) {
		g.covers("lazy activation")
		jsontree.Set(policy, "Lazy", "spec", "activationPreference")
	}
	g.add(policy)
	g.request.Propagate = &engine.Propagate{Workload: g.workload}
}

func (g *generator) step(step engine.Step) {
	if plain := g.request.Plain; plain != nil {
		plain.Steps = append(plain.Steps, step)
		return
	}
	g.request.Propagate.Steps = append(g.request.Propagate.Steps, step)
}

func apply(manifests ...tree) engine.Step {
	var step engine.Step
	for _, manifest := range manifests {
		step.Apply = append(step.Apply, object(manifest))
	}
	return step
}

func (g *generator) scale() engine.Step {
	g.covers("scaling")
	return engine.Step{Scale: new(int32(g.between(0, 24)))}
}

func (g *generator) taint(effect string) engine.TaintChange {
	g.covers("taints")
	return engine.TaintChange{Cluster: pick(g, g.clusters...), Key: "outage", Value: "true", Effect: effect}
}

func (g *generator) anyStep(n int) engine.Step {
	switch g.IntN(17) {
	case 0, 1:
		return engine.Step{Taint: []engine.TaintChange{g.taint(pick(g, "NoSchedule", "NoExecute"))}}
	case 2, 3:
		g.covers("changing a policy")
		return apply(g.policy("PropagationPolicy", "main"))
	case 4:
		return apply(g.competingPolicy(fmt.Sprint("rival", n)))
	case 5:
		g.covers("changing the fleet")
		return apply(g.cluster(pick(g, "oak", pick(g, g.clusters...))))
	case 6:
		g.covers("rebalancing")
		return apply(manifest("apps.karmada.io/v1alpha1", "WorkloadRebalancer", fmt.Sprint("again", n), tree{"workloads": list{
			tree{"apiVersion": g.workload.APIVersion, "kind": g.workload.Kind, "namespace": engine.DefaultNamespace, "name": g.workload.Name},
		}}))
	case 7:
		g.covers("changing a workload")
		changed := g.replicated(g.workload.Kind, g.workload.Name, g.between(1, 10))
		if g.oneIn(3) {
			g.covers("refused steps")
			jsontree.Set(changed, tree{"app": "other"}, "spec", "selector", "matchLabels")
			jsontree.Set(changed, tree{"app": "other"}, "spec", "template", "metadata", "labels")
		}
		return apply(changed)
	case 8, 9:
		g.covers("cluster conditions that change")
		return apply(g.withCondition("Ready", pick(g, "True", "False", "Unknown")))
	case 10:
		g.covers("down and up")
		name := pick(g, g.clusters...)
		g.step(engine.Step{Down: name})
		g.step(g.scale())
		return engine.Step{Up: name}
	case 11:
		g.covers("patches")
		patch := engine.ObjectPatch{Object: g.workload, Patch: engine.Patch{Text: fmt.Sprintf(`{"spec": {"replicas": %d}}`, g.between(-1, 9))}}
		if g.oneIn(2) {
			patch.Object = clusterRef(pick(g, g.clusters...))
			patch.Text = fmt.Sprintf(`{"metadata": {"labels": {"tier": %q}}}`, pick(g, tiers...))
		}
		return engine.Step{Patch: &patch}
	}
	return g.scale()
}
