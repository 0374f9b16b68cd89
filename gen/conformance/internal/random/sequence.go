package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	workers = []string{"worker1", "worker2", "worker3"}
	zones   = []string{"east", "west"}
)

// episodes are the parts of a sequence. Each makes objects of its own, and leaves most of them for the later ones to meet.
var episodes = []func(*generator){
	(*generator).rollout, (*generator).nodeLabels, (*generator).budget, (*generator).statefulSet, (*generator).taints,
	(*generator).services, (*generator).job, (*generator).finalizers, (*generator).daemonSet, (*generator).creators,
	(*generator).maintenance, (*generator).applying, (*generator).namespace, (*generator).customKind, (*generator).crowding,
}

// episodesInSequence is large because each sequence needs a real cluster of its own.
const episodesInSequence = 4

// Sequence makes sequence number n of a seed: commands on a plain cluster. Episodes take turns, so that
// any four sequences in a row have them all.
func Sequence(seed uint64, n int) Example {
	return generate("sequence", func(g *generator) {
		g.shell = cmdline.NewPlainSession()
		g.request.Plain = &engine.Plain{Nodes: engine.NodeFacts{Complete: true, AllLabels: true}}
		for _, name := range workers {
			node := manifest("v1", "Node", name, nil)
			jsontree.Set(node, tree{"zone": pick(g, zones...), "kubernetes.io/os": "linux", "beta.kubernetes.io/os": "linux"}, "metadata", "labels")
			jsontree.Set(node, tree{"cpu": "4"}, "status", "allocatable")
			g.add(node)
		}
		g.kubectl("get nodes --show-labels")
		for _, i := range g.Perm(episodesInSequence) {
			episodes[(n*episodesInSequence+i)%len(episodes)](g)
		}
		g.kubectl("get %s", pick(g, "all", "pods -o wide", "pods --sort-by=.metadata.name", "deploy,sts,ds,jobs"))
		for _, step := range g.request.Steps() {
			for _, made := range step.Makes() {
				if made.Kind == "Namespace" || made.Kind == "PriorityClass" || made.IsCRD() {
					g.request.Absent = append(g.request.Absent, made.Ref)
				}
				if made.IsCRD() {
					g.request.CRDs = append(g.request.CRDs, made)
				}
			}
		}
	}, seed, n)
}

func (g *generator) kubectl(format string, args ...any) {
	g.run("kubectl " + fmt.Sprintf(format, args...))
}

// oneOf runs one of some command lines.
func (g *generator) oneOf(lines ...string) { g.run("kubectl " + pick(g, lines...)) }

func podSpec() tree { return tree{"containers": list{tree{"name": "main", "image": "nginx:1.27"}}} }

func controllerOf(kind, name string, pod tree) tree {
	return manifest("apps/v1", kind, name, tree{
		"selector": tree{"matchLabels": tree{"app": name}}, "template": tree{"metadata": tree{"labels": tree{"app": name}}, "spec": pod},
	})
}

func replicasOf(kind, name string, replicas int, pod tree) tree {
	made := controllerOf(kind, name, pod)
	jsontree.Set(made, replicas, "spec", "replicas")
	return made
}
