// Package random makes seeded examples that range over what an engine must get right.
package random

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

type (
	tree = jsontree.Map
	list = jsontree.List
)

// Example is a request and what it exercises.
type Example struct {
	Name    string
	Topics  []string
	Request engine.Request
}

// families are dealt in turn, so that any run of examples has its share of each.
var families = []struct {
	name string
	make func(*maker)
}{
	{"placement", (*maker).placement},
	{"steps", (*maker).history},
	{"overrides", (*maker).overrides},
	{"admission", (*maker).admission},
	{"placement", (*maker).placement},
	{"steps", (*maker).history},
	{"placement", (*maker).placement},
	{"admission", (*maker).admission},
	{"gates", (*maker).gated},
	{"placement", (*maker).placement},
	{"steps", (*maker).history},
	{"overrides", (*maker).overrides},
	{"admission", (*maker).admission},
	{"placement", (*maker).placement},
	{"pods", (*maker).pods},
}

// New makes example number n of a seed. It does not depend on which others are made.
func New(seed uint64, n int) Example {
	family := families[n%len(families)]
	m := &maker{Rand: rand.New(rand.NewPCG(seed, uint64(n)))}
	family.make(m)
	slices.Sort(m.topics)
	return Example{Name: fmt.Sprintf("%s-%d", family.name, n), Topics: slices.Compact(m.topics), Request: m.request}
}

// maker holds an example while it is made.
type maker struct {
	*rand.Rand
	request engine.Request
	topics  []string
	// clusters are the fleet's names.
	clusters []string
	workload engine.Ref
}

func (m *maker) covers(topic string) { m.topics = append(m.topics, topic) }

func (m *maker) oneIn(n int) bool { return m.IntN(n) == 0 }

func (m *maker) between(low, high int) int { return low + m.IntN(high-low+1) }

func pick[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

// some returns at least one of the names, in any order.
func (m *maker) some(names []string) list {
	var chosen list
	for _, i := range m.Perm(len(names))[:m.between(1, len(names))] {
		chosen = append(chosen, names[i])
	}
	return chosen
}

func (m *maker) add(manifests ...tree) {
	for _, manifest := range manifests {
		m.request.Objects = append(m.request.Objects, object(manifest))
	}
}

func manifest(apiVersion, kind, name string, spec tree) tree {
	made := tree{"apiVersion": apiVersion, "kind": kind, "metadata": tree{"name": name}}
	if spec != nil {
		made["spec"] = spec
	}
	return made
}

func object(manifest tree) engine.Object {
	return engine.Object{
		Ref: engine.Ref{
			APIVersion: jsontree.At[string](manifest, "apiVersion"),
			Kind:       jsontree.At[string](manifest, "kind"),
			Namespace:  jsontree.At[string](manifest, "metadata", "namespace"),
			Name:       jsontree.At[string](manifest, "metadata", "name"),
		},
		JSON: jsontree.Encode(manifest),
	}
}
