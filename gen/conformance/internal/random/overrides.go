package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// overrides is an example about what clusters receive.
func (g *generator) overrides() {
	g.covers("overrides")
	g.fleet()
	follower := false
	if g.oneIn(5) {
		g.subject(configMap("web"))
	} else {
		workload := g.replicated(pick(g, "Deployment", "Deployment", "StatefulSet", "Job"), "web", g.between(1, 6))
		if follower = g.oneIn(4); follower {
			jsontree.Set(workload, list{tree{"name": "settings", "configMap": tree{"name": "settings"}}}, "spec", "template", "spec", "volumes")
		}
		g.subject(workload)
	}
	policy := g.policy("PropagationPolicy", "main")
	if follower {
		g.covers("propagateDeps")
		jsontree.Set(policy, true, "spec", "propagateDeps")
		g.add(configMap("settings"))
	}
	if g.oneIn(10) {
		g.covers("suspension")
		jsontree.Set(policy, tree{"dispatchingOnClusters": tree{"clusterNames": g.some(g.clusters)}}, "spec", "suspension")
	}
	g.add(policy)
	for _, i := range g.Perm(g.between(1, 3)) {
		g.add(g.overridePolicy(fmt.Sprint("override", i)))
	}
	g.request.Propagate = &engine.Propagate{Workload: g.workload, Deliver: true}
}

func (g *generator) overridePolicy(name string) tree {
	var rules list
	for range g.between(1, 2) {
		rule := tree{"overriders": g.overriders()}
		if !g.oneIn(3) {
			rule["targetCluster"] = g.affinity()
		}
		rules = append(rules, rule)
	}
	kind := pick(g, "OverridePolicy", "OverridePolicy", "ClusterOverridePolicy")
	return manifest(policyAPI, kind, name, tree{"resourceSelectors": list{g.selector()}, "overrideRules": rules})
}

func (g *generator) overriders() tree {
	word := pick(g, "one", "two", "three")
	plaintext := func(operator, path string, value jsontree.Value) tree {
		return tree{"plaintext": list{tree{"operator": operator, "path": path, "value": value}}}
	}
	if g.oneIn(20) {
		g.covers("overrides that fail")
		return plaintext("replace", "/spec/absent/field", word)
	}
	choices := []tree{
		{"labelsOverrider": list{tree{"operator": pick(g, "add", "replace"), "value": tree{pick(g, "site", "app"): word}}}},
		{"annotationsOverrider": list{tree{"operator": "add", "value": tree{"example.com/note": word}}}},
	}
	if g.workload.Kind == "ConfigMap" {
		return pick(g, append(choices,
			plaintext("add", "/data/extra", word),
			tree{"fieldOverrider": list{tree{"fieldPath": "/data/settings.yaml", "yaml": list{tree{"subPath": "/level", "operator": "replace", "value": word}}}}},
			tree{"fieldOverrider": list{tree{"fieldPath": "/data/settings.json", "json": list{tree{"subPath": "/added", "operator": "add", "value": word}}}}},
		)...)
	}
	return pick(g, append(choices,
		tree{"imageOverrider": list{tree{"component": pick(g, "Registry", "Repository", "Tag"), "operator": pick(g, "replace", "add"), "value": word}}},
		tree{"imageOverrider": list{tree{"component": pick(g, "Registry", "Tag"), "operator": "remove"}}},
		tree{pick(g, "argsOverrider", "commandOverrider"): list{tree{"containerName": "main", "operator": pick(g, "add", "remove"), "value": list{pick(g, "--quiet", word)}}}},
		plaintext("add", "/spec/template/spec/containers/0/env", list{tree{"name": "SITE", "value": word}}),
		plaintext("add", "/spec/template/spec/terminationGracePeriodSeconds", g.between(1, 90)),
	)...)
}
