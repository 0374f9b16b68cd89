package karmada

import (
	"errors"
	"slices"

	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

func hasCommands(request engine.Propagate) bool {
	return slices.ContainsFunc(request.Steps, func(step engine.Step) bool { return step.Command != nil })
}

// runCommand carries out a command. The controllers act afterwards.
func (sim *simulation) runCommand(command engine.Command) *engine.Reply {
	sim.spend(costPerCommand)
	sim.inCommand = true
	defer func() { sim.inCommand = false }()
	return new(kubectl.Run(plane{sim, command.Reads()}, command))
}

// plane is the simulation as kubectl.Plane.
type plane struct {
	sim *simulation
	// reading is set for a command that prints objects.
	reading bool
}

func (p plane) ControlPlane() kubectl.API { return guardedAPI{controlPlaneAPI{p.sim}, p} }

func (p plane) Member(name string) kubectl.Member {
	if m := p.sim.members[name]; m != nil {
		return guardedMember{guardedAPI{m, p}, m}
	}
	return nil
}

func (p plane) CRDs() []engine.Object  { return p.sim.CRDs }
func (p plane) Events() []engine.Event { return p.sim.events }

func (p plane) Divisions() (divisions []engine.Division) {
	for _, b := range p.sim.bindings() {
		if r := p.sim.records[b.templateKey()]; readsCapacity(b.spec) && len(r.eligible) > 0 {
			total := b.spec.Replicas
			if !divides(b.spec) && len(b.spec.Clusters) > 0 {
				total = util.GetSumOfReplicas(b.spec.Clusters)
			}
			divisions = append(divisions, engine.Division{Workload: r.ref, Replicas: total, Eligible: r.eligible})
		}
	}
	return divisions
}

// check keeps a command from printing what a controller that does not run here would have changed.
func (p plane) check(kind schema.GroupVersionKind, name string) error {
	if problem := p.sim.affectedByOmitted(kind.Kind, name); problem != nil && p.reading {
		return errors.New(problem.Message)
	}
	return nil
}

// guardedAPI calls check before every read.
type guardedAPI struct {
	kubectl.API
	plane plane
}

func (a guardedAPI) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	if err := a.plane.check(kind, name); err != nil {
		return nil, err
	}
	return a.API.Get(kind, namespace, name)
}

func (a guardedAPI) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if err := a.plane.check(kind, ""); err != nil {
		return nil, err
	}
	objects, err := a.API.List(kind, namespace)
	a.plane.sim.spend(int64(len(objects)) * costPerRow)
	return objects, err
}

// guardedMember adds what kubectl asks of a member alone.
type guardedMember struct {
	guardedAPI
	cluster *member.Cluster
}

func (m guardedMember) Uncertain() []engine.Ref          { return m.cluster.Uncertain() }
func (m guardedMember) Kinds() []schema.GroupVersionKind { return m.cluster.Kinds() }
