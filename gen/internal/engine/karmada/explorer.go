package karmada

import (
	"context"
	"errors"
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// epoch is when every simulation starts.
var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// explorer is what all the simulations of one request share.
type explorer struct {
	Input
	ctx context.Context
	// seeds is the starting state, decoded once.
	seeds []seed
	// kinds holds an object of every kind in the request, and served those that a member has from the start.
	kinds, served []engine.Ref
	skippedAPIs   *util.SkippedResourceConfig
	// templates counts the objects of the start that may be propagated.
	templates int
	// withMembers is set when the simulations run member clusters.
	withMembers bool
	hasCommands bool
	// evicts is set when the taint manager evicts.
	evicts bool

	bearing
	// servedClusters holds each stored Cluster as commands get it.
	servedClusters map[*clusterv1alpha1.Cluster]*unstructured.Unstructured

	// step is the step that is being taken, counted from 1.
	step int
	// spent is the work done so far, in the units of maxWork.
	spent int64
	// problem is the first reason why there is no answer. Once it is set, nothing more runs.
	problem *engine.Problem
}

// seed is an admitted object on its way into a simulation.
type seed struct {
	ref     engine.Ref
	written []byte
	object  client.Object
}

func newExplorer(ctx context.Context, input Input) (*explorer, *engine.Problem) {
	e := &explorer{Input: input, ctx: ctx, skippedAPIs: util.NewSkippedResourceConfig()}
	e.servedClusters = map[*clusterv1alpha1.Cluster]*unstructured.Unstructured{}
	e.withMembers, e.hasCommands, e.evicts = involvesMembers(input.Request), hasCommands(input.Request), len(e.evictionNeeds()) == 0
	if err := e.skippedAPIs.Parse(input.Settings.SkippedPropagatingAPIs); err != nil {
		return nil, newProblem(engine.BadRequest, nil, "", "%v", err)
	}
	for _, object := range allObjects(input.Stored, input.Request) {
		if !slices.ContainsFunc(e.kinds, func(known engine.Ref) bool { return kindOf(known) == kindOf(object.Ref) }) {
			e.kinds = append(e.kinds, object.Ref)
		}
	}
	e.served = e.servedKinds()
	for i, stored := range input.Stored {
		// Bindings and Works on a page show what Karmada wrote. Here it writes its own.
		if stored.Group() == workv1alpha2.GroupName {
			continue
		}
		if stored.IsTemplate() {
			e.templates++
		}
		if object := e.decode(stored, nil, epoch); object != nil {
			object.SetResourceVersion("1")
			e.seeds = append(e.seeds, seed{ref: stored.Ref, written: input.Written[i].JSON, object: object})
		}
	}
	return e, e.problem
}

// allObjects returns the starting objects and those that steps apply.
func allObjects(start []engine.Object, request engine.Propagate) []engine.Object {
	objects := slices.Clip(start)
	for _, step := range request.Steps {
		objects = append(objects, step.Makes()...)
	}
	return objects
}

func hasCommands(request engine.Propagate) bool {
	return slices.ContainsFunc(request.Steps, func(step engine.Step) bool { return step.Command != nil })
}

func kindOf(ref engine.Ref) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
}

// decode reads an admitted object that is stored at the given time, in place of old if that is not nil.
func (e *explorer) decode(stored engine.Object, old client.Object, now time.Time) client.Object {
	object, err := store.Decode(kindOf(stored.Ref).GroupKind(), stored.JSON)
	if err != nil {
		e.abort(engine.Crashed, &stored.Ref, "", "Karmada cannot read %s: %v", stored.Ref, err)
		return nil
	}
	object.SetNamespace(stored.Namespace)
	object.SetName(stored.Name)
	if stored.IsKarmada() {
		object.SetCreationTimestamp(metav1.NewTime(now))
		object.SetGeneration(1)
	} else if object.GetGeneration() == 0 && !member.ReportsStatus(kindOf(stored.Ref).GroupKind()) {
		// Every custom resource has a generation, also one whose CRD is not at hand to admit it.
		object.SetGeneration(1)
	}
	if stored.IsCRD() && e.hasCommands {
		apiserver.Establish(object.(*unstructured.Unstructured))
	}
	if cluster, ok := object.(*clusterv1alpha1.Cluster); ok {
		before, _ := old.(*clusterv1alpha1.Cluster)
		CompleteCluster(cluster, e.served)
		if before == nil {
			cluster = e.joinCluster(cluster)
			cluster.Generation = 1
		}
		setTaintTimes(before, cluster, now)
		return cluster
	}
	return object
}

// abort ends the request, unless it has ended already.
func (e *explorer) abort(kind engine.ProblemKind, object *engine.Ref, path, format string, args ...any) {
	e.fail(newProblem(kind, object, path, format, args...))
}

// fail is abort for a problem that is at hand, or nil.
func (e *explorer) fail(problem *engine.Problem) {
	if e.problem == nil && problem != nil {
		e.problem, problem.Step = problem, e.step
	}
}

// aborted returns the problem as an error, or nil.
func (e *explorer) aborted() error {
	if e.problem == nil {
		return nil
	}
	return errors.New(e.problem.Message)
}
