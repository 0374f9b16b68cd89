package example

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Place is a cluster or a node in shorthand.
type Place struct {
	Name              string
	Resources, Labels map[string]string
	Taints            []engine.TaintChange
	Provider, Region  string
	Zones             []string
}

var (
	nodeTraits    = []string{"pods", "cpu", "memory", "resources", "labels", "taints"}
	clusterTraits = append(slices.Clone(nodeTraits), "provider", "region", "zones")
	// freeByDefault is what a place has free unless the page says otherwise.
	freeByDefault = map[string]string{"pods": "110", "cpu": "64", "memory": "256Gi"}
)

func readPlaces(node *yaml.Node, traits []string) ([]Place, error) {
	var places []Place
	seen := map[string]bool{}
	add := func(name string, value *yaml.Node) error {
		if seen[name] {
			return fmt.Errorf("%s is listed twice", name)
		}
		if seen[name] = true; len(places) == engine.MaxClusters {
			return overLimit("more than %d", engine.MaxClusters)
		}
		places = append(places, Place{Name: name})
		if value == nil {
			return nil
		}
		return within(name, eachEntry(value, func(trait string, value *yaml.Node) error {
			if !slices.Contains(traits, trait) {
				return Lacks("%q is unknown", trait).WithHelp(spelling.Hint(trait, traits))
			}
			return within(trait, places[len(places)-1].read(trait, value))
		}))
	}
	for _, item := range items(node) {
		name, err := readText(item)
		if resolve(item).Kind == yaml.MappingNode {
			err = eachEntry(item, add)
		} else if err == nil {
			err = add(name, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(places) == 0 {
		return nil, errors.New("there are none")
	}
	return places, nil
}

func (p *Place) read(trait string, value *yaml.Node) (err error) {
	if p.Resources == nil {
		p.Resources = map[string]string{}
	}
	switch trait {
	case "resources":
		var resources map[string]string
		resources, err = readTextMap(value)
		maps.Copy(p.Resources, resources)
	case "labels":
		p.Labels, err = readTextMap(value)
	case "taints":
		err = p.readTaints(value)
	case "provider":
		p.Provider, err = readText(value)
	case "region":
		p.Region, err = readText(value)
	case "zones":
		p.Zones, err = readTexts(value)
	default:
		p.Resources[trait], err = readText(value)
	}
	return err
}

// readTaints takes kubectl's notation, or the mappings of a manifest.
func (p *Place) readTaints(node *yaml.Node) error {
	for _, item := range items(node) {
		text, err := readText(item)
		if resolve(item).Kind == yaml.MappingNode {
			var fields map[string]string
			fields, err = readTextMap(item)
			text = fields["key"] + "=" + fields["value"] + ":" + fields["effect"]
		}
		if err != nil {
			return err
		}
		taint, err := parseTaint(text)
		if err == nil && taint.Remove {
			err = fmt.Errorf("%q removes a taint, which only a step can do", text)
		}
		if err != nil {
			return err
		}
		p.Taints = append(p.Taints, taint)
	}
	return nil
}

// isBare reports whether only the name is given.
func (p Place) isBare() bool { return p.Resources == nil }

var (
	clusterFree = jsontree.Path{"status", "resourceSummary", "allocatable"}
	nodeFree    = jsontree.Path{"status", "allocatable"}
)

func (p Place) cluster() jsontree.Map {
	tree := p.tree("cluster.karmada.io/v1alpha1", "Cluster", clusterFree)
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

func (p Place) node() jsontree.Map { return p.tree("v1", "Node", nodeFree) }

func (p Place) tree(apiVersion, kind string, free jsontree.Path) jsontree.Map {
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

// furnish gives a Cluster or a Node what the page leaves unsaid, and describes what it does say.
func furnish(member *Member) *Member {
	tree := jsontree.Clone(member.Tree)
	free := clusterFree
	if member.IsNode() {
		free = nodeFree
		for resource, amount := range jsontree.At[jsontree.Map](tree, "status", "capacity") {
			jsontree.Fill(tree, amount, free.Child(resource)...)
		}
	}
	traits := placeTraits(tree, free)
	for resource, amount := range freeByDefault {
		jsontree.Fill(tree, amount, free.Child(resource)...)
	}
	if member.IsNode() {
		jsontree.Fill(tree, member.Name, "metadata", "labels", "kubernetes.io/hostname")
	}
	furnished := member.With(tree)
	furnished.Traits = traits
	return furnished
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
