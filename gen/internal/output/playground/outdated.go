package playground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// withoutOutdated empties each field on whose subject the manifests have said something new since it was written.
// An edit about anything else, such as a weight, leaves the field in force.
func (e Example) withoutOutdated() (_ Example, outdated []Remark) {
	if len(e.Earlier) == 0 {
		return e, nil
	}
	now := readObjects(e.Manifests)
	for _, field := range []struct {
		name Field
		text *string
		why  func(before, now objects, prefilled bool) string
	}{
		{Replicas, &e.Replicas, whyNotReplicas},
		{Clusters, &e.Clusters, e.whyNotClusters},
		{Arguments, &e.Arguments, whyNotArguments},
	} {
		earlier, isOlder := e.Earlier[field.name]
		if !isOlder || strings.TrimSpace(*field.text) == "" {
			continue
		}
		why := field.why(readObjects(earlier.Manifests), now, earlier.Prefilled)
		if why == "" {
			continue
		}
		outdated = append(outdated, Remark{field.name, "Emptied, since " + why + "."})
		*field.text = ""
		if field.name == Arguments {
			// With no step to apply them, the files would join the start.
			e.Files = nil
		}
	}
	return e, outdated
}

const anotherExample = "it came with another example"

func whyNotReplicas(before, now objects, _ bool) string {
	if hasNew(before.counts(), now.counts()) {
		return "the manifests have a new workload or count"
	}
	if hasNew(before.commands, now.commands) {
		return "the new commands may give their own count"
	}
	return ""
}

func (e Example) whyNotClusters(before, now objects, prefilled bool) string {
	switch {
	case hasNew(before.places(), now.places()):
		return "the manifests describe their own"
	case !now.replace(before):
		return ""
	case prefilled:
		return anotherExample
	}
	named := now.clusterNames()
	isNamed := func(place args.Place) bool { return slices.Contains(named, place.Name) }
	if len(named) > 0 && !slices.ContainsFunc(e.values().Clusters, isNamed) {
		return "the new manifests name none of them"
	}
	return ""
}

func whyNotArguments(before, now objects, prefilled bool) string {
	if prefilled && now.replace(before) {
		return anotherExample
	}
	return ""
}

func hasNew(before, now []string) bool {
	return slices.ContainsFunc(now, func(fact string) bool { return !slices.Contains(before, fact) })
}

// replace reports whether the objects have nothing in common with earlier ones. Text that is half typed replaces nothing.
func (all objects) replace(before objects) bool {
	return !all.broken && !before.isEmpty() && !all.isEmpty() && !slices.ContainsFunc(before.documents, all.has)
}

// counts lists what a count could be meant for, each with the count that it gives.
func (all objects) counts() (facts []string) {
	templates := all.where(engine.Ref.IsTemplate)
	for _, template := range templates {
		spec := jsontree.At[jsontree.Map](template.Tree, "spec")
		switch field := scenario.CountField(template.Ref); {
		case field != "":
			facts = append(facts, fmt.Sprint(scenario.Identity(template.Ref), spec[field]))
		case template.IsWorkload(), spec["replicas"] != nil:
			facts = append(facts, fmt.Sprint(scenario.Identity(template.Ref), spec["replicas"]))
		case isCustom(template.Ref):
			// Its interpreter may read any field.
			facts = append(facts, fmt.Sprint(scenario.Identity(template.Ref), spec))
		}
	}
	if len(facts) > 0 {
		return facts
	}
	// A ConfigMap or the like matters only where there is no workload beside it.
	for _, template := range templates {
		facts = append(facts, fmt.Sprint(scenario.Identity(template.Ref)))
	}
	if len(facts) > 0 {
		return facts
	}
	// An assumed workload takes any count, if its kind has one.
	for _, policy := range all.where(engine.Ref.IsPropagationPolicy) {
		first := jsontree.At[jsontree.Map](policy.Tree, "spec", "resourceSelectors", "0")
		selected := engine.Ref{APIVersion: jsontree.At[string](first, "apiVersion"), Kind: jsontree.At[string](first, "kind")}
		if selected.Kind != "" && scenario.CountField(selected) == "" {
			facts = append(facts, selected.Kind)
		}
	}
	return facts
}

func isCustom(ref engine.Ref) bool {
	return strings.Contains(ref.Group(), ".") && !strings.HasSuffix(ref.Group(), ".k8s.io")
}

// places lists the clusters and nodes that are written out.
func (all objects) places() (facts []string) {
	for _, place := range all.where(func(ref engine.Ref) bool { return ref.IsCluster() || ref.IsNode() }) {
		facts = append(facts, string(place.JSON))
	}
	return facts
}
