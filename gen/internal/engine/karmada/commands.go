//go:build !js

package karmada

import (
	"errors"

	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// session is what a simulation keeps between commands.
type session = *kubectl.Session

func forkSession(s session) session {
	if s == nil {
		return nil
	}
	return s.Fork()
}

// memberBackend returns what holds the objects of the members of one simulation, or nil if counts of pods will do.
func (e *explorer) memberBackend() func(member.Config) member.Backend {
	if !e.Request.NeedsPods() {
		return nil
	}
	config := cluster.Config{Installed: apiserver.Installed(e.whole()), Absent: e.Absent, Budget: &cluster.Budget{}}
	return func(as member.Config) member.Backend {
		e.spend(costPerMember)
		return cluster.NewMember(e.ctx, config, as)
	}
}

// whole returns the request that the input was made from.
func (in Input) whole() engine.Request {
	return engine.Request{CRDs: in.CRDs, Objects: in.Written, Absent: in.Absent, Propagate: &in.Request}
}

// runCommand carries out a command. The controllers act afterwards.
func (sim *simulation) runCommand(command engine.Command) *engine.Reply {
	sim.spend(costPerCommand)
	sim.inCommand = true
	defer func() { sim.inCommand = false }()
	if sim.session == nil {
		sim.session = kubectl.NewSession(sim.whole())
	}
	plane := kubectl.Plane{
		ControlPlane: guarded{controlPlane{sim}, sim, command.Reads()}, Members: map[string]kubectl.Cluster{},
		Events: sim.events, Divisions: sim.divisions(),
	}
	for name, m := range sim.members {
		plane.Members[name] = guardedMember{guarded{m, sim, command.Reads()}, m}
	}
	reply := sim.session.Run(plane, command)
	sim.noteReply(command, reply)
	return &reply
}

func (sim *simulation) divisions() (divisions []engine.Division) {
	for _, b := range sim.bindings() {
		if r := sim.records[b.templateKey()]; readsCapacity(b.spec) && len(r.eligible) > 0 {
			total := b.spec.Replicas
			if !divides(b.spec) && len(b.spec.Clusters) > 0 {
				total = util.GetSumOfReplicas(b.spec.Clusters)
			}
			divisions = append(divisions, engine.Division{Workload: r.ref, Replicas: total, Eligible: r.eligible})
		}
	}
	return divisions
}

// guarded keeps a command from printing what a controller that does not run here would have changed.
type guarded struct {
	apiserver.Storage
	sim *simulation
	// reading is set for a command that prints objects.
	reading bool
}

func (g guarded) check(kind schema.GroupVersionKind, name string) error {
	if problem := g.sim.affectedByOmitted(kind.Kind, name); problem != nil && g.reading {
		return errors.New(problem.Message)
	}
	return nil
}

func (g guarded) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	if err := g.check(kind, name); err != nil {
		return nil, err
	}
	return g.Storage.Get(kind, namespace, name)
}

func (g guarded) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if err := g.check(kind, ""); err != nil {
		return nil, err
	}
	objects, err := g.Storage.List(kind, namespace)
	g.sim.spend(int64(len(objects)) * costPerRow)
	return objects, err
}

type guardedMember struct {
	guarded
	cluster *member.Cluster
}

func (m guardedMember) Doubts() apiserver.Doubts { return m.cluster.Doubts() }
