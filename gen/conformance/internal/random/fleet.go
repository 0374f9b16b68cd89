package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	clusterNames = []string{"ash", "beech", "cedar", "elm", "fir"}
	regions      = []string{"east", "west", "north"}
	tiers        = []string{"gold", "silver"}
	taintKeys    = []string{"upkeep", "dedicated"}
)

func (g *generator) fleet() {
	g.clusters = clusterNames[:pick(g, 2, 2, 3, 3, 4, 5)]
	for _, name := range g.clusters {
		g.add(g.cluster(name))
	}
}

func (g *generator) cluster(name string) tree {
	region := pick(g, regions...)
	spec := tree{"syncMode": pick(g, "Pull", "Push"), "provider": pick(g, "acme", "initech"), "region": region, "zones": list{region + pick(g, "-a", "-b")}}
	if g.oneIn(7) {
		g.covers("taints")
		spec["taints"] = list{tree{"key": pick(g, taintKeys...), "value": "true", "effect": pick(g, "NoSchedule", "NoSchedule", "NoExecute")}}
	}
	cluster := manifest("cluster.karmada.io/v1alpha1", "Cluster", name, spec)
	jsontree.Set(cluster, tree{"tier": pick(g, tiers...)}, "metadata", "labels")
	summary := tree{"allocatable": g.capacity()}
	if g.oneIn(6) {
		summary["allocated"] = tree{"pods": "1", "cpu": "500m"}
	}
	cluster["status"] = tree{"resourceSummary": summary}
	if g.oneIn(25) {
		g.covers("cluster not ready")
		jsontree.Set(cluster, list{tree{
			"type": "Ready", "status": pick(g, "False", "Unknown"), "reason": "ClusterNotReady", "message": "", "lastTransitionTime": "2024-01-01T00:00:00Z",
		}}, "status", "conditions")
	}
	return cluster
}

func clusterRef(name string) engine.Ref {
	return engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: name}
}

// withCondition returns one of the fleet's clusters as it started, but for its one condition.
func (g *generator) withCondition(kind, status string) tree {
	wanted := clusterRef(pick(g, g.clusters...))
	cluster := g.find(wanted)
	jsontree.Set(cluster, list{tree{"type": kind, "status": status, "reason": "Reported", "message": "", "lastTransitionTime": "2024-01-01T00:00:00Z"}}, "status", "conditions")
	return cluster
}

func (g *generator) capacity() tree {
	if g.oneIn(3) {
		return tree{"pods": "110", "cpu": "64", "memory": "256Gi"}
	}
	g.covers("capacities")
	return tree{"pods": fmt.Sprint(g.between(2, 20)), "cpu": fmt.Sprint(g.between(2, 16)), "memory": fmt.Sprint(g.between(4, 32), "Gi")}
}

func (g *generator) podTemplate(app string) tree {
	container := tree{"name": "main", "image": "registry.example/team/" + app + ":1.0", "args": list{"--quiet"}}
	if g.oneIn(2) {
		container["resources"] = tree{"requests": tree{"cpu": pick(g, "250m", "1", "2"), "memory": pick(g, "512Mi", "1Gi", "3Gi")}}
	}
	return tree{"metadata": tree{"labels": tree{"app": app}}, "spec": tree{"containers": list{container}}}
}

// replicated makes a workload whose replicas Karmada can read.
func (g *generator) replicated(kind, name string, replicas int) tree {
	template := g.podTemplate(name)
	made := manifest("apps/v1", kind, name, tree{"replicas": replicas, "selector": tree{"matchLabels": tree{"app": name}}, "template": template})
	if kind == "Job" {
		jsontree.Set(template, "Never", "spec", "restartPolicy")
		made = manifest("batch/v1", kind, name, tree{"parallelism": replicas, "completions": replicas * g.between(1, 3), "template": template})
	}
	jsontree.Set(made, tree{"app": name}, "metadata", "labels")
	return made
}

// subject adds the workload that the example is about.
func (g *generator) subject(workload tree) {
	g.add(workload)
	g.workload = object(workload).Ref
}

func configMap(name string) tree {
	made := manifest("v1", "ConfigMap", name, nil)
	made["data"] = tree{"settings.yaml": "level: info\nretries: 3\n", "settings.json": `{"level":"info"}`}
	return made
}

func widgetCRD() tree {
	spec := tree{
		"type": "object", "required": list{"size"},
		"properties": tree{
			"size":   tree{"type": "integer", "minimum": 1, "maximum": 40},
			"colour": tree{"type": "string", "enum": list{"red", "blue"}, "default": "red"},
		},
		"x-kubernetes-validations": list{tree{"rule": "self.size != 13", "message": "size must not be 13"}},
	}
	return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.shop.example.com", tree{
		"group": "shop.example.com", "scope": "Namespaced", "names": tree{"kind": "Widget", "plural": "widgets"},
		"versions": list{tree{
			"name": "v1", "served": true, "storage": true,
			"schema": tree{"openAPIV3Schema": tree{"type": "object", "properties": tree{"spec": spec}}},
		}},
	})
}

func (g *generator) widget(size int) tree {
	g.covers("custom resources")
	g.request.CRDs = append(g.request.CRDs, object(widgetCRD()))
	return manifest("shop.example.com/v1", "Widget", "web", tree{"size": size})
}

func widgetInterpreter() tree {
	return manifest("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", "widgets", tree{
		"target": tree{"apiVersion": "shop.example.com/v1", "kind": "Widget"},
		"customizations": tree{
			"replicaResource": tree{"luaScript": "function GetReplicas(obj)\n  return obj.spec.size, nil\nend"},
			"replicaRevision": tree{"luaScript": "function ReviseReplica(obj, n)\n  obj.spec.size = n\n  return obj\nend"},
		},
	})
}
