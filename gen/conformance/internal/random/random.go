// Package random makes seeded examples that range over what an engine must get right.
package random

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

type (
	tree = jsontree.Map
	list = jsontree.List
)

// Example is a request and what it exercises.
type Example struct {
	Family  string
	Topics  []string
	Request engine.Request
}

// families take turns, so that any run of examples has its share of each.
var families = []struct {
	name string
	make func(*generator)
}{
	{"placement", (*generator).placement},
	{"steps", (*generator).history},
	{"overrides", (*generator).overrides},
	{"admission", (*generator).admission},
	{"plugins", (*generator).plugins},
	{"failover", (*generator).failover},
	{"placement", (*generator).placement},
	{"commands", (*generator).commands},
	{"gates", (*generator).gated},
	{"plugins", (*generator).plugins},
	{"steps", (*generator).history},
	{"placement", (*generator).placement},
	{"admission", (*generator).admission},
	{"pods", (*generator).pods},
	{"overrides", (*generator).overrides},
	{"placement", (*generator).placement},
	{"reads", (*generator).reads},
	{"plugins", (*generator).plugins},
	{"admission", (*generator).admission},
	{"gates", (*generator).gated},
}

// New makes example number n of a seed. It does not depend on which others are made.
func New(seed uint64, n int) Example {
	family := families[n%len(families)]
	return generate(family.name, family.make, seed, n)
}

func generate(family string, fill func(*generator), seed uint64, n int) Example {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(n)))}
	fill(g)
	slices.Sort(g.topics)
	return Example{Family: family, Topics: slices.Compact(g.topics), Request: g.request}
}

// generator holds an example while it is made.
type generator struct {
	*rand.Rand
	request engine.Request
	topics  []string
	// clusters are the fleet's names.
	clusters []string
	workload engine.Ref
	// shell reads the example's command lines.
	shell *cmdline.Session
}

func (g *generator) covers(topic string) { g.topics = append(g.topics, topic) }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// some returns at least one of the names, in any order.
func (g *generator) some(names []string) list {
	var chosen list
	for _, i := range g.Perm(len(names))[:g.between(1, len(names))] {
		chosen = append(chosen, names[i])
	}
	return chosen
}

func (g *generator) add(manifests ...tree) {
	for _, manifest := range manifests {
		g.request.Objects = append(g.request.Objects, object(manifest))
	}
}

// run adds a command line, whose words have no spaces, with the manifests that it reads.
func (g *generator) run(line string, manifests ...tree) {
	invocation, _ := g.shell.Parse(strings.Fields(line))
	if invocation.Unsupported != "" {
		panic(line + ": " + invocation.Unsupported)
	}
	invocation.Command.Objects = apply(manifests...).Apply
	g.step(engine.Step{Command: &invocation.Command})
}

// find returns a copy of an object of the starting state.
func (g *generator) find(wanted engine.Ref) tree {
	i := slices.IndexFunc(g.request.Objects, func(object engine.Object) bool { return object.Same(wanted) })
	return jsontree.DecodeMap(g.request.Objects[i].JSON)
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
