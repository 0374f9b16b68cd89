package random

import (
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// admission is a few objects, most of them corrupted in one place. Whether that matters is for the engines to say.
func (g *generator) admission() {
	g.covers("objects to refuse")
	g.clusters = clusterNames
	workload := g.replicated(pick(g, "Deployment", "StatefulSet", "Job"), "web", 2)
	g.workload = object(workload).Ref
	candidates := []tree{
		workload,
		g.policy(pick(g, "PropagationPolicy", "ClusterPropagationPolicy"), "main"),
		g.overridePolicy("site"),
		pick(g, g.cluster("ash"), configMap("settings"), service(), manifest("v1", "Pod", "one", jsontree.At[tree](g.podTemplate("one"), "spec"))),
	}
	if g.oneIn(4) {
		candidates = append(candidates, g.widget(pick(g, 0, 5, 13, 41)))
	}
	for _, candidate := range candidates {
		if !g.oneIn(6) {
			g.corrupt(candidate)
		}
		g.add(candidate)
	}
	g.add(g.invalidObject())
}

func service() tree {
	return manifest("v1", "Service", "web", tree{"selector": tree{"app": "web"}, "ports": list{tree{"name": "http", "port": 80}}})
}

// corrupt makes one of the mistakes that writers make, at a field chosen at random.
func (g *generator) corrupt(manifest tree) {
	var fields []jsontree.Path
	jsontree.Walk(manifest, func(path jsontree.Path, _ jsontree.Value) {
		if jsontree.At[tree](manifest, path[:len(path)-1]...) != nil && (path[0] == "spec" || path[0] == "data") {
			fields = append(fields, path)
		}
	})
	path := pick(g, fields...)
	value, _ := jsontree.Get(manifest, path...)
	switch g.IntN(4) {
	case 0:
		jsontree.Delete(manifest, path...)
		jsontree.Set(manifest, value, path[:len(path)-1].Child(path[len(path)-1]+"z")...)
	case 1:
		jsontree.Delete(manifest, path...)
	case 2:
		jsontree.Set(manifest, pick[jsontree.Value](g, true, 7, "text", list{"item"}, tree{"key": "value"}), path...)
	default:
		if _, isText := value.(string); isText {
			jsontree.Set(manifest, pick(g, "Not Valid!", ""), path...)
		} else {
			jsontree.Set(manifest, -1, path...)
		}
	}
}

// invalidObject is well formed, and up to a webhook or to discovery to refuse.
func (g *generator) invalidObject() tree {
	policy := func(spec tree) tree {
		jsontree.Fill(spec, list{g.selector()}, "resourceSelectors")
		jsontree.Fill(spec, tree{}, "placement")
		return manifest(policyAPI, "PropagationPolicy", "odd", spec)
	}
	spread := func(constraint tree) tree {
		return policy(tree{"placement": tree{"spreadConstraints": list{constraint}}})
	}
	return pick(g,
		policy(tree{"placement": tree{"clusterAffinity": g.affinity(), "clusterAffinities": list{tree{"affinityName": "a"}}}}),
		policy(tree{"placement": tree{"clusterAffinities": list{tree{"affinityName": "a"}, tree{"affinityName": "a"}}}}),
		policy(tree{"preemption": "Always", "resourceSelectors": list{tree{"apiVersion": "v1", "kind": "Secret"}}}),
		policy(tree{"failover": tree{"application": tree{"decisionConditions": tree{"tolerationSeconds": 30}}}}),
		spread(tree{"spreadByField": "cluster", "minGroups": 3, "maxGroups": 2}),
		spread(tree{"spreadByField": "region", "minGroups": 1, "maxGroups": 2}),
		spread(tree{"spreadByField": "cluster", "spreadByLabel": "tier"}),
		manifest("extensions/v1beta1", "Ingress", "odd", tree{}),
		manifest("batch/v1beta1", "CronJob", "odd", tree{}),
		manifest("v1", "ConfigMap", "Not_A_Name", nil),
	)
}
