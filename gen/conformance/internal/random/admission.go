package random

import (
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// admission is a few objects, most of them spoiled in one place. Whether that matters is for the engines to say.
func (m *maker) admission() {
	m.covers("objects to refuse")
	m.clusters = clusterNames
	workload := m.replicated(pick(m, "Deployment", "StatefulSet", "Job"), "web", 2)
	m.workload = object(workload).Ref
	candidates := []tree{
		workload,
		m.policy(pick(m, "PropagationPolicy", "ClusterPropagationPolicy"), "main"),
		m.overridePolicy("site"),
		pick(m, m.cluster("ash"), configMap("settings"), service(), manifest("v1", "Pod", "one", jsontree.At[tree](m.podTemplate("one"), "spec"))),
	}
	if m.oneIn(4) {
		candidates = append(candidates, m.widget(pick(m, 0, 5, 13, 41)))
	}
	for _, candidate := range candidates {
		if !m.oneIn(6) {
			m.spoil(candidate)
		}
		m.add(candidate)
	}
	m.add(m.contradiction())
}

func service() tree {
	return manifest("v1", "Service", "web", tree{"selector": tree{"app": "web"}, "ports": list{tree{"name": "http", "port": 80}}})
}

// spoil makes one of the slips that writers make, at a field chosen at random.
func (m *maker) spoil(manifest tree) {
	var fields []jsontree.Path
	jsontree.Walk(manifest, func(path jsontree.Path, _ jsontree.Value) {
		if jsontree.At[tree](manifest, path[:len(path)-1]...) != nil && (path[0] == "spec" || path[0] == "data") {
			fields = append(fields, path)
		}
	})
	path := pick(m, fields...)
	value, _ := jsontree.Get(manifest, path...)
	switch m.IntN(4) {
	case 0:
		jsontree.Delete(manifest, path...)
		jsontree.Set(manifest, value, path[:len(path)-1].Child(path[len(path)-1]+"z")...)
	case 1:
		jsontree.Delete(manifest, path...)
	case 2:
		jsontree.Set(manifest, pick[jsontree.Value](m, true, 7, "text", list{"item"}, tree{"key": "value"}), path...)
	default:
		if _, isText := value.(string); isText {
			jsontree.Set(manifest, pick(m, "Not Valid!", ""), path...)
		} else {
			jsontree.Set(manifest, -1, path...)
		}
	}
}

// contradiction is well formed, and up to a webhook or to discovery to refuse.
func (m *maker) contradiction() tree {
	policy := func(spec tree) tree {
		jsontree.Fill(spec, list{m.selector()}, "resourceSelectors")
		jsontree.Fill(spec, tree{}, "placement")
		return manifest(policyAPI, "PropagationPolicy", "odd", spec)
	}
	spread := func(constraint tree) tree {
		return policy(tree{"placement": tree{"spreadConstraints": list{constraint}}})
	}
	return pick(m,
		policy(tree{"placement": tree{"clusterAffinity": m.affinity(), "clusterAffinities": list{tree{"affinityName": "a"}}}}),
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
