package args

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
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
	ownResources  = []string{"pods", "cpu", "memory"}
	nodeTraits    = append(slices.Clone(ownResources), "resources", "labels", "taints")
	clusterTraits = append(slices.Clone(nodeTraits), "provider", "region", "zones")
)

func placesWith(traits []string) func(*yaml.Node) ([]Place, error) {
	return func(node *yaml.Node) ([]Place, error) { return readPlaces(node, traits) }
}

func readPlaces(node *yaml.Node, traits []string) ([]Place, error) {
	var places []Place
	seen := map[string]bool{}
	add := func(name string, value *yaml.Node) error {
		if seen[name] {
			return fmt.Errorf("%s is listed twice", name)
		}
		if seen[name] = true; len(places) == engine.MaxClusters {
			return diag.Limitf("more than %d", engine.MaxClusters)
		}
		places = append(places, Place{Name: name})
		if value == nil {
			return nil
		}
		return diag.Within(name, eachEntry(value, func(trait string, value *yaml.Node) error {
			if !slices.Contains(traits, trait) {
				return diag.Invalidf("%q is unknown", trait).WithHelp(spelling.Hint(trait, traits))
			}
			return diag.Within(trait, places[len(places)-1].read(trait, value))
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

// Traits returns the mapping that reads as the place.
func (p Place) Traits() jsontree.Map {
	traits := jsontree.Map{}
	for resource, amount := range p.Resources {
		if slices.Contains(ownResources, resource) {
			traits[resource] = amount
		} else {
			jsontree.Set(traits, amount, "resources", resource)
		}
	}
	for key, value := range p.Labels {
		jsontree.Set(traits, value, "labels", key)
	}
	for _, taint := range p.Taints {
		traits["taints"] = append(jsontree.At[jsontree.List](traits, "taints"), taint.Taint())
	}
	for _, zone := range p.Zones {
		traits["zones"] = append(jsontree.At[jsontree.List](traits, "zones"), zone)
	}
	for trait, value := range map[string]string{"provider": p.Provider, "region": p.Region} {
		if value != "" {
			traits[trait] = value
		}
	}
	return traits
}

// IsBare reports whether only the name is given.
func (p Place) IsBare() bool { return p.Resources == nil }
