package scenario

import (
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	// freeByDefault is what a place has free unless the page says otherwise.
	freeByDefault = map[string]string{"pods": "110", "cpu": "64", "memory": "256Gi"}
	clusterFree   = jsontree.Path{"status", "resourceSummary", "allocatable"}
	nodeFree      = jsontree.Path{"status", "allocatable"}
)

func clusterOf(p args.Place) jsontree.Map {
	tree := placeTree(p, "cluster.karmada.io/v1alpha1", "Cluster", clusterFree)
	jsontree.Set(tree, "Pull", "spec", "syncMode")
	for field, value := range map[string]string{"provider": p.Provider, "region": p.Region} {
		if value != "" {
			jsontree.Set(tree, value, "spec", field)
		}
	}
	for _, zone := range p.Zones {
		jsontree.Set(tree, append(jsontree.At[jsontree.List](tree, "spec", "zones"), zone), "spec", "zones")
	}
	return tree
}

func nodeOf(p args.Place) jsontree.Map { return placeTree(p, "v1", "Node", nodeFree) }

func placeTree(p args.Place, apiVersion, kind string, free jsontree.Path) jsontree.Map {
	tree := jsontree.Map{"apiVersion": apiVersion, "kind": kind, "metadata": jsontree.Map{"name": p.Name}}
	for key, value := range p.Labels {
		jsontree.Set(tree, value, "metadata", "labels", key)
	}
	for resource, amount := range p.Resources {
		jsontree.Set(tree, amount, free.Child(resource)...)
	}
	for _, taint := range p.Taints {
		written := jsontree.Map{"key": taint.Key, "effect": taint.Effect}
		if taint.Value != "" {
			written["value"] = taint.Value
		}
		jsontree.Set(tree, append(jsontree.At[jsontree.List](tree, "spec", "taints"), written), "spec", "taints")
	}
	return tree
}

// setDefaults gives a Cluster or a Node what the page leaves unsaid, and describes what it does say.
func setDefaults(object *Object) *Object {
	tree := jsontree.Clone(object.Tree)
	free := clusterFree
	if object.IsNode() {
		free = nodeFree
		for resource, amount := range jsontree.At[jsontree.Map](tree, "status", "capacity") {
			jsontree.Fill(tree, amount, free.Child(resource)...)
		}
	}
	traits := placeTraits(tree, free)
	for resource, amount := range freeByDefault {
		jsontree.Fill(tree, amount, free.Child(resource)...)
	}
	if object.IsNode() {
		jsontree.Fill(tree, object.Name, "metadata", "labels", "kubernetes.io/hostname")
	}
	filled := object.With(tree)
	filled.Traits = traits
	return filled
}

func placeTraits(tree jsontree.Map, free jsontree.Path) []string {
	var traits []string
	for _, field := range []string{"provider", "region"} {
		if value := jsontree.At[string](tree, "spec", field); value != "" {
			traits = append(traits, field+" "+value)
		}
	}
	for _, zone := range jsontree.Strings(tree, "spec", "zones") {
		traits = append(traits, "zone "+zone)
	}
	labels := jsontree.At[jsontree.Map](tree, "metadata", "labels")
	for _, key := range jsontree.Keys(labels) {
		traits = append(traits, key+"="+jsontree.Text(labels[key]))
	}
	resources := jsontree.At[jsontree.Map](tree, free...)
	for _, resource := range jsontree.Keys(resources) {
		traits = append(traits, jsontree.Text(resources[resource])+" "+resource)
	}
	for _, taint := range jsontree.Maps(tree, "spec", "taints") {
		text := jsontree.At[string](taint, "key")
		if value := jsontree.At[string](taint, "value"); value != "" {
			text += "=" + value
		}
		traits = append(traits, "taint "+text+":"+jsontree.At[string](taint, "effect"))
	}
	return traits
}
