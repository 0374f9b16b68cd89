package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// overrides is an example about what clusters receive.
func (m *maker) overrides() {
	m.covers("overrides")
	m.fleet()
	follower := false
	if m.oneIn(5) {
		m.subject(configMap("web"))
	} else {
		workload := m.replicated(pick(m, "Deployment", "Deployment", "StatefulSet", "Job"), "web", m.between(1, 6))
		if follower = m.oneIn(4); follower {
			jsontree.Set(workload, list{tree{"name": "settings", "configMap": tree{"name": "settings"}}}, "spec", "template", "spec", "volumes")
		}
		m.subject(workload)
	}
	policy := m.policy("PropagationPolicy", "main")
	if follower {
		m.covers("propagateDeps")
		jsontree.Set(policy, true, "spec", "propagateDeps")
		m.add(configMap("settings"))
	}
	if m.oneIn(10) {
		m.covers("suspension")
		jsontree.Set(policy, tree{"dispatchingOnClusters": tree{"clusterNames": m.some(m.clusters)}}, "spec", "suspension")
	}
	m.add(policy)
	for _, i := range m.Perm(m.between(1, 3)) {
		m.add(m.overridePolicy(fmt.Sprint("override", i)))
	}
	m.request.Propagate = &engine.Propagate{Workload: m.workload, Deliver: true}
}

func (m *maker) overridePolicy(name string) tree {
	var rules list
	for range m.between(1, 2) {
		rule := tree{"overriders": m.overriders()}
		if !m.oneIn(3) {
			rule["targetCluster"] = m.affinity()
		}
		rules = append(rules, rule)
	}
	kind := pick(m, "OverridePolicy", "OverridePolicy", "ClusterOverridePolicy")
	return manifest(policyAPI, kind, name, tree{"resourceSelectors": list{m.selector()}, "overrideRules": rules})
}

func (m *maker) overriders() tree {
	word := pick(m, "one", "two", "three")
	plaintext := func(operator, path string, value jsontree.Value) tree {
		return tree{"plaintext": list{tree{"operator": operator, "path": path, "value": value}}}
	}
	if m.oneIn(20) {
		m.covers("overrides that fail")
		return plaintext("replace", "/spec/absent/field", word)
	}
	choices := []tree{
		{"labelsOverrider": list{tree{"operator": pick(m, "add", "replace"), "value": tree{pick(m, "site", "app"): word}}}},
		{"annotationsOverrider": list{tree{"operator": "add", "value": tree{"example.com/note": word}}}},
	}
	if m.workload.Kind == "ConfigMap" {
		return pick(m, append(choices,
			plaintext("add", "/data/extra", word),
			tree{"fieldOverrider": list{tree{"fieldPath": "/data/settings.yaml", "yaml": list{tree{"subPath": "/level", "operator": "replace", "value": word}}}}},
			tree{"fieldOverrider": list{tree{"fieldPath": "/data/settings.json", "json": list{tree{"subPath": "/added", "operator": "add", "value": word}}}}},
		)...)
	}
	return pick(m, append(choices,
		tree{"imageOverrider": list{tree{"component": pick(m, "Registry", "Repository", "Tag"), "operator": pick(m, "replace", "add"), "value": word}}},
		tree{"imageOverrider": list{tree{"component": pick(m, "Registry", "Tag"), "operator": "remove"}}},
		tree{pick(m, "argsOverrider", "commandOverrider"): list{tree{"containerName": "main", "operator": pick(m, "add", "remove"), "value": list{pick(m, "--quiet", word)}}}},
		plaintext("add", "/spec/template/spec/containers/0/env", list{tree{"name": "SITE", "value": word}}),
		plaintext("add", "/spec/template/spec/terminationGracePeriodSeconds", m.between(1, 90)),
	)...)
}
