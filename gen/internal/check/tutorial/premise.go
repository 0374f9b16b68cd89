package tutorial

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// premise is what a page is taken to start from where it does not say. One premise holds for the whole page.
type premise struct {
	// otherTaint is set if the control plane's node is not as usual: tainted if it is the only node, and otherwise not.
	otherTaint bool
	// onKarmada is set if a page whose code has nothing of Karmada's is run on its control plane.
	onKarmada bool
	// absent are objects that the page needs and never makes, and that are not there.
	absent []engine.Ref
}

// maxAbsent bounds the objects whose absence is tried.
const maxAbsent = 4

// otherPremises returns the changes that can be made to the usual one.
func otherPremises(page Page) (changes []func(premise) premise) {
	if page.Plain && slices.ContainsFunc(page.Nodes.All, func(node *timeline.Node) bool { return node.Role() != "" && !node.TaintsKnown }) {
		changes = append(changes, func(p premise) premise {
			p.otherTaint = true
			return p
		})
	}
	if page.mayBeOnKarmada() {
		changes = append(changes, func(p premise) premise {
			p.onKarmada = true
			return p
		})
	}
	unmade := needsOf(page.Steps).unmade
	for _, object := range unmade[:min(len(unmade), maxAbsent)] {
		changes = append(changes, func(p premise) premise {
			p.absent = append(slices.Clip(p.absent), object)
			return p
		})
	}
	return changes
}

func (p Page) speaksOfKarmada() bool {
	return bytes.Contains(bytes.ToLower(p.Source), []byte("karmada"))
}

func (p Page) mayBeOnKarmada() bool {
	return p.Plain && len(p.Nodes.All) == 0 && (p.speaksOfKarmada() || len(p.ArgsIn(p.Statements[0].Section).Clusters) > 0)
}

// isPlain reports whether the timeline is run on one cluster.
func (c *checker) isPlain() bool { return c.Plain && !c.premise.onKarmada }

// nodes returns the page's, as they are before its first step.
func (c *checker) nodes() (nodes []scenario.Node) {
	for _, node := range c.Nodes.All {
		made := scenario.Node{Place: node.Place, Cordoned: node.Cordoned, NotReady: node.NotReady}
		isAlone := len(c.Nodes.All) == 1
		if role := node.Role(); role != "" && !node.TaintsKnown && isAlone == c.premise.otherTaint {
			made.Taints = append(slices.Clip(made.Taints), engine.TaintChange{Key: role, Effect: "NoSchedule"})
		}
		nodes = append(nodes, made)
	}
	return nodes
}

// needs holds the objects that others name, and without which a server refuses those.
type needs struct {
	// made are those that the page makes, which are absent until then, and unmade the others.
	made, unmade []engine.Ref
}

var neededKinds = []string{"Namespace", "ServiceAccount", "PriorityClass", "RuntimeClass", "StorageClass", "CustomResourceDefinition"}

func needsOf(steps []timeline.Step) (n needs) {
	var named []engine.Ref
	for _, step := range steps {
		namespace := ""
		if step.Command != nil && !step.Reads() {
			namespace = step.Command.Namespace
		}
		for _, object := range step.Makes() {
			object.Namespace = cmp.Or(object.Namespace, namespace)
			named = append(named, neededBy(object)...)
			if object.Kind != "ServiceAccount" {
				object.Namespace = ""
			}
			if slices.Contains(neededKinds, object.Kind) && !slices.ContainsFunc(n.made, object.Same) {
				n.made = append(n.made, object.Ref)
			}
		}
	}
	for _, object := range named {
		if !slices.ContainsFunc(slices.Concat(n.made, n.unmade), object.Same) {
			n.unmade = append(n.unmade, object)
		}
	}
	return n
}

// preinstalled matches the names of what every cluster or control plane has.
var preinstalled = regexp.MustCompile(`^(?:default|kube-(?:system|public|node-lease)|karmada-(?:system|cluster|es-.*)|system-(?:node|cluster)-critical)$`)

func neededBy(object engine.Object) (needed []engine.Ref) {
	add := func(apiVersion, kind, namespace, name string) {
		if name != "" && !preinstalled.MatchString(name) {
			needed = append(needed, engine.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name})
		}
	}
	add("v1", "Namespace", "", object.Namespace)
	if !object.IsWorkload() || object.JSON == nil {
		return needed
	}
	jsontree.Walk(jsontree.DecodeMap(object.JSON), func(path jsontree.Path, value jsontree.Value) {
		name, _ := value.(string)
		switch strings.Join(path[max(len(path)-2, 0):], ".") {
		case "spec.serviceAccountName":
			add("v1", "ServiceAccount", object.Namespace, name)
		case "spec.priorityClassName":
			add("scheduling.k8s.io/v1", "PriorityClass", "", name)
		case "spec.runtimeClassName":
			add("node.k8s.io/v1", "RuntimeClass", "", name)
		}
	})
	return needed
}

// start returns what a timeline is run from.
func (c *checker) start(how assumptions) scenario.Start {
	needs := needsOf(c.Steps)
	start := scenario.Start{Absent: slices.Concat(needs.made, c.premise.absent)}
	for _, object := range needs.unmade {
		if object.Kind == "Namespace" && !slices.Contains(c.premise.absent, object) {
			start.Namespaces = append(start.Namespaces, object.Name)
		}
	}
	if c.isPlain() {
		start.Nodes = c.nodes()
	} else {
		start.Clusters, start.Written = c.inputs.fleet(how.unlimitedCapacity), c.inputs.written
	}
	return start
}
