package live

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/engine/nodes"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// kube-scheduler breaks ties at random, so a workload is placed until enoughRepeats runs in a row show
// nothing new. One side of an even tie then stays unseen once in 4,096 times.
const (
	enoughRepeats = 12
	maxSamples    = 60
)

func makesPods(object engine.Object) bool {
	kinds := map[string][]string{"": {"Pod", "ReplicationController"}, "apps": {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"}, "batch": {"Job"}}
	return slices.Contains(kinds[object.Group()], object.Kind)
}

func (x *example) placePods(ctx context.Context) error {
	placement := &engine.PodPlacement{Sampled: true}
	var workloads []engine.Object
	var start relay.Counters
	if err := x.withTimeout(ctx, func(ctx context.Context) (err error) {
		if workloads, err = x.storeCluster(ctx, placement); err == nil {
			start, err = x.plane.Drain(ctx)
		}
		return err
	}); err != nil {
		return err
	}
	for samples, repeats := 0, 0; samples < maxSamples && repeats < enoughRepeats; samples++ {
		if err := x.withTimeout(ctx, func(ctx context.Context) error {
			spread, err := x.sample(ctx, workloads, placement.Nodes)
			if err != nil {
				return err
			}
			if repeats++; !slices.ContainsFunc(placement.Spreads, func(seen engine.Spread) bool { return slices.Equal(seen.Pods, spread.Pods) }) {
				placement.Spreads, repeats = append(placement.Spreads, spread), 0
			}
			return x.plane.Cleanup(ctx, start.Changes)
		}); err != nil {
			return err
		}
	}
	slices.SortFunc(placement.Spreads, func(a, b engine.Spread) int { return slices.Compare(b.Pods, a.Pods) })
	x.result.Pods = placement
	return nil
}

// storeCluster stores what the pods will find, and returns the workloads in the order that they are placed.
func (x *example) storeCluster(ctx context.Context, placement *engine.PodPlacement) (workloads []engine.Object, err error) {
	if err := x.plane.StartControllers(ctx, plane.Kubernetes); err != nil {
		return nil, err
	}
	spec := x.request.PlacePods
	var subject []engine.Object
	for _, object := range x.request.Objects {
		switch {
		case object.Kind == "PersistentVolumeClaim":
			err = problemf(engine.Unanswerable, &object.Ref, "nothing binds volume claims on a live control plane")
		case object.Same(spec.Workload):
			subject = append(subject, object)
			if spec.Replicas != nil {
				subject[0], err = withReplicas(object, *spec.Replicas)
			}
		case makesPods(object) && jsontree.At[string](jsontree.DecodeMap(object.JSON), "spec", "nodeName") != "":
			workloads = slices.Insert(workloads, 0, object)
		case makesPods(object):
			workloads = append(workloads, object)
		case object.IsNode():
			placement.Nodes = append(placement.Nodes, engine.NodeVerdict{Node: object.Name})
			if object, err = readyNode(object); err == nil {
				_, err = x.create(ctx, object, nil)
			}
		case x.canStore(object.Ref) && !object.IsKarmada():
			_, err = x.create(ctx, object, nil)
		}
		if err != nil {
			return nil, asProblem(err)
		}
	}
	if len(subject) == 0 {
		return nil, problemf(engine.BadRequest, nil, "%s is not in the example", spec.Workload)
	}
	return append(workloads, subject...), nil
}

// asProblem is for an object that passed alone and is refused among the others.
func asProblem(err error) error {
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		return problemf(engine.BadRequest, &refusal.Object, "the API server refuses %s: %s", refusal.Object, refusal.Error())
	}
	return err
}

// readyNode is a node as its kubelet and the node controller would leave it.
func readyNode(object engine.Object) (engine.Object, error) {
	var node corev1.Node
	err := json.Unmarshal(object.JSON, &node)
	if err == nil {
		nodes.Register(&node)
		object.JSON, err = json.Marshal(node)
	}
	return object, err
}

// sample places every workload once, and returns where the pods of the last one went.
func (x *example) sample(ctx context.Context, workloads []engine.Object, fleet []engine.NodeVerdict) (engine.Spread, error) {
	var last *storedObject
	for _, workload := range workloads {
		var err error
		if last, err = x.create(ctx, workload, nil); err != nil {
			return engine.Spread{}, asProblem(err)
		}
		if err := x.convergePods(ctx); err != nil {
			return engine.Spread{}, err
		}
	}
	spread := engine.Spread{Pods: make([]int, len(fleet))}
	made := 0
	for _, record := range x.plane.Relay.Records("pods") {
		if !x.descendsFrom(record, last) {
			continue
		}
		made++
		pod := jsontree.DecodeMap(record.JSON)
		node := jsontree.At[string](pod, "spec", "nodeName")
		if i := slices.IndexFunc(fleet, func(verdict engine.NodeVerdict) bool { return verdict.Node == node }); i >= 0 {
			spread.Pods[i]++
		} else if spread.Pending++; spread.PendingReason == "" {
			spread.PendingReason = jsontree.At[string](conditionOf(pod, "PodScheduled"), "message")
		}
	}
	if wanted, _ := jsontree.Int(x.current(last), "spec", "replicas"); last.Kind == "StatefulSet" {
		spread.Uncreated = max(wanted-made, 0)
	}
	return spread, nil
}

// descendsFrom reports whether a record is the workload's, or is owned by it through any number of others.
func (x *example) descendsFrom(record relay.Record, workload *storedObject) bool {
	if record.Path == workload.path {
		return true
	}
	return slices.ContainsFunc(x.plane.Relay.Records(), func(owner relay.Record) bool {
		return slices.Contains(record.Meta.Owners, relay.Owner{UID: owner.Meta.UID}) && x.descendsFrom(owner, workload)
	})
}

// convergePods waits for the scheduler, and stands in for the kubelet as far as it matters: a preempted pod goes,
// and a StatefulSet's pod becomes ready, so that the next one is made.
func (x *example) convergePods(ctx context.Context) error {
	for acted := true; acted; {
		if err := x.plane.Quiesce(ctx); err != nil {
			return err
		}
		acted = false
		for _, record := range x.plane.Relay.Records("pods") {
			var err error
			pod := jsontree.DecodeMap(record.JSON)
			isBound := jsontree.At[string](pod, "spec", "nodeName") != ""
			switch {
			case record.Meta.DeletionTimestamp != "":
				err = x.plane.Remove(ctx, record)
			case !isBound && conditionOf(pod, "PodScheduled") == nil:
				// It is in backoff in the scheduler's queue.
			case isBound && jsontree.At[string](pod, "metadata", "ownerReferences", "0", "kind") == "StatefulSet" && conditionOf(pod, "Ready") == nil:
				_, err = x.plane.MustCall(ctx, http.MethodPatch, record.Path+"/status", jsontree.Map{"status": jsontree.Map{
					"phase": "Running", "conditions": jsontree.List{jsontree.Map{"type": "Ready", "status": "True", "lastTransitionTime": fixedTime}},
				}})
			default:
				continue
			}
			if acted = true; err != nil {
				return err
			}
		}
	}
	return nil
}

const fixedTime = "2000-01-01T00:00:00Z"

func conditionOf(object jsontree.Map, kind string) jsontree.Map {
	for _, condition := range jsontree.Maps(object, "status", "conditions") {
		if condition["type"] == kind {
			return condition
		}
	}
	return nil
}
