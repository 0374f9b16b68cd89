package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file assumes nodes. Like an assumed fleet, they only have to make a result worth reading: which of them a
// pod then takes is for the scheduler to say.

const (
	hostnameLabel = "kubernetes.io/hostname"
	// maxAssumedNodes keeps the ties among them few enough to be followed.
	maxAssumedNodes = 12
	// spreadNodes is how many there are for pods that go by a topology.
	spreadNodes = 3
)

// PodSpec returns that of a workload's pods, or nil.
func (o *Object) PodSpec() jsontree.Map {
	template, hasPods := podTemplates[o.Kind+"."+o.Group()]
	if !hasPods {
		return nil
	}
	return jsontree.At[jsontree.Map](o.Tree, template.Child("spec")...)
}

// PicksNodes reports whether the object is a Pod, or a workload whose pods say something of their nodes.
func (o *Object) PicksNodes() bool {
	spec := o.PodSpec()
	return spec != nil && (o.Kind == "Pod" || slices.ContainsFunc([]string{"nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints"},
		func(field string) bool { return spec[field] != nil }))
}

// wishes are what some pods ask of nodes.
type wishes struct {
	// wanted holds the labels of nodes that they would take, and refused those of nodes that they would not.
	wanted, refused []map[string]string
	topologies      []string
	resources       map[string]string
}

func wishesOf(workloads []*Object) wishes {
	w := wishes{resources: map[string]string{}}
	for _, workload := range workloads {
		if workload.PodSpec() != nil {
			w.add(workload)
		}
	}
	return w
}

func (w *wishes) add(workload *Object) {
	spec := workload.PodSpec()
	affinity := jsontree.At[jsontree.Map](spec, "affinity", "nodeAffinity")
	selected := labelsMatching(jsontree.Map{"matchLabels": spec["nodeSelector"]})
	if spec["nodeName"] != nil {
		selected[hostnameLabel] = jsontree.At[string](spec, "nodeName")
	}
	terms := jsontree.Maps(affinity, "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	var required []map[string]string
	for _, term := range terms {
		required = append(required, joined(labelsMatching(term), selected))
	}
	if len(terms) == 0 {
		required = append(required, selected)
	}
	var wanted, avoided []map[string]string
	for _, preferred := range jsontree.Maps(affinity, "preferredDuringSchedulingIgnoredDuringExecution") {
		term := jsontree.At[jsontree.Map](preferred, "preference")
		wanted = appendUnlike(wanted, joined(labelsMatching(term), required[0]))
		avoided = append(avoided, joined(labelsAgainst(term), required[0]))
	}
	wanted = appendUnlike(wanted, slices.Concat(required, avoided)...)

	enough := 1
	jsontree.Walk(spec, func(path jsontree.Path, value jsontree.Value) {
		last := path[len(path)-1]
		switch {
		case last == "topologyKey":
			w.topologies = append(w.topologies, jsontree.Text(value))
			enough = max(enough, spreadNodes)
		case len(path) > 2 && path[len(path)-3] == "resources" && freeByDefault[last] == "" && strings.Contains(last, "/"):
			w.resources[last] = "1k"
		case len(path) > 2 && path[len(path)-3] == "resources" && freeByDefault[last] == "" && path[len(path)-2] != "claims":
			w.resources[last] = "1Pi"
		}
	})
	// Pods that must keep apart are not to be left pending by the number of nodes that is assumed.
	if len(jsontree.Maps(spec, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution")) > 0 {
		replicas, _ := jsontree.Int(workload.Tree, "spec", "replicas")
		enough = max(enough, min(replicas, maxAssumedNodes))
	}
	for len(wanted) < enough && required[0][hostnameLabel] == "" {
		wanted = append(wanted, required[0])
	}
	for _, labels := range wanted {
		if copiesOf(w.wanted, labels) < copiesOf(wanted, labels) {
			w.wanted = append(w.wanted, labels)
		}
	}
	if len(terms) > 0 {
		w.refused = appendUnlike(w.refused, labelsAgainst(terms[0]))
	} else if len(selected) > 0 {
		w.refused = appendUnlike(w.refused, map[string]string{})
	}
}

func copiesOf(all []map[string]string, labels map[string]string) (equal int) {
	for _, other := range all {
		if maps.Equal(other, labels) {
			equal++
		}
	}
	return equal
}

func appendUnlike(all []map[string]string, more ...map[string]string) []map[string]string {
	for _, labels := range more {
		if copiesOf(all, labels) == 0 {
			all = append(all, labels)
		}
	}
	return all
}

// joined lets the second labels win.
func joined(first, second map[string]string) map[string]string {
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}

// labelsMatching returns labels that a node selector term is meant to match. A node's name counts as its hostname.
func labelsMatching(term jsontree.Map) map[string]string {
	labels := map[string]string{}
	for key, value := range labelsFor(term, 0) {
		labels[key] = jsontree.Text(value)
		if value == "" {
			labels[key] = ""
		}
	}
	for _, expression := range jsontree.Maps(term, "matchExpressions") {
		bound, _ := strconv.Atoi(jsontree.At[string](expression, "values", "0"))
		switch key := jsontree.At[string](expression, "key"); expression["operator"] {
		case "Gt":
			labels[key] = strconv.Itoa(bound + 1)
		case "Lt":
			labels[key] = strconv.Itoa(max(bound-1, 0))
		}
	}
	for _, field := range jsontree.Maps(term, "matchFields") {
		if field["operator"] == "In" {
			labels[hostnameLabel] = jsontree.At[string](field, "values", "0")
		}
	}
	return labels
}

// labelsAgainst returns labels that a term rules out.
func labelsAgainst(term jsontree.Map) map[string]string {
	place := args.Place{Labels: map[string]string{}}
	violateSelector(&place, jsontree.Map{"labelSelector": term})
	return place.Labels
}

// AssumeNodes returns nodes for each thing that the pods of some workloads require or prefer, and one that they rule out.
func AssumeNodes(workloads []*Object) (nodes []Node) {
	w := wishesOf(workloads)
	all := appendUnlike(slices.Clone(w.wanted[:min(len(w.wanted), maxAssumedNodes)]), w.refused[:min(len(w.refused), spreadNodes)]...)
	if len(all) == 0 {
		all = append(all, map[string]string{})
	}
	for i, labels := range all {
		node := Node{Assumed: true, Place: args.Place{Name: cmp.Or(labels[hostnameLabel], fmt.Sprint("node", i+1)), Labels: maps.Clone(labels)}}
		delete(node.Labels, hostnameLabel)
		if !slices.ContainsFunc(nodes, func(other Node) bool { return other.Name == node.Name }) {
			nodes = append(nodes, node)
		}
	}
	w.fill(nodes, func(string) bool { return false })
	return nodes
}

// CompleteNodes gives nodes what the pods of some workloads ask for, where it is not known whether they have it.
// It returns the labels and the resources that it has assumed.
func CompleteNodes(shown []Node, workloads []*Object, isKnown func(label string) bool) (nodes []Node, assumed []string) {
	w := wishesOf(workloads)
	isSettled := func(label string) bool {
		return label == hostnameLabel || isKnown(label) || slices.ContainsFunc(shown, func(node Node) bool {
			_, has := node.Labels[label]
			return has
		})
	}
	nodes = slices.Clone(shown)
	wanted := w.wanted
	for i, node := range nodes {
		nodes[i].Labels = joined(map[string]string{}, node.Labels)
		if len(wanted) == 0 || node.Cordoned || node.NotReady || len(node.Taints) > 0 {
			continue
		}
		for key, value := range wanted[0] {
			if !isSettled(key) {
				nodes[i].Labels[key] = value
				assumed = append(assumed, key)
			}
		}
		wanted = wanted[1:]
	}
	assumed = append(assumed, w.fill(nodes, isSettled)...)
	slices.Sort(assumed)
	return nodes, slices.Compact(assumed)
}

// fill puts each node in a domain of its own for every topology, and gives all of them the resources that none has.
func (w wishes) fill(nodes []Node, isSettled func(label string) bool) (assumed []string) {
	for _, key := range w.topologies {
		for i, node := range nodes {
			_, has := node.Labels[key]
			if !has && key != hostnameLabel && !isSettled(key) {
				node.Labels[key] = fmt.Sprint(key[strings.LastIndex(key, "/")+1:], i+1)
				assumed = append(assumed, key)
			}
		}
	}
	for name, amount := range w.resources {
		if slices.ContainsFunc(nodes, func(node Node) bool { return node.Resources[name] != "" }) {
			continue
		}
		for i := range nodes {
			nodes[i].Resources = joined(map[string]string{name: amount}, nodes[i].Resources)
		}
		assumed = append(assumed, name)
	}
	return assumed
}

// WithNodes returns the scenario with more nodes.
func (s *Scenario) WithNodes(nodes []Node) *Scenario {
	objects := slices.Clone(s.Objects)
	for _, node := range nodes {
		objects = append(objects, node.object())
	}
	return s.WithObjects(objects)
}
