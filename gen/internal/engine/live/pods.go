package live

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// kube-scheduler breaks ties at random, so a workload is placed until enoughRepeats runs in a row show
// nothing new. One side of an even tie then stays unseen once in 4,096 times.
const (
	enoughRepeats = 12
	maxSamples    = 60
)

func (x *example) placePods(ctx context.Context) error {
	placement := &engine.PodPlacement{Sampled: true}
	var quotas, workloads []engine.Object
	var start relay.Counters
	if err := x.withTimeout(ctx, func(ctx context.Context) (err error) {
		if quotas, workloads, err = x.storeCluster(ctx, placement); err != nil {
			return err
		}
		if err = x.plane.Quiesce(ctx); err == nil {
			start, err = x.plane.Drain(ctx)
		}
		return err
	}); err != nil {
		return err
	}
	// The pods of workloads that are applied together race, so each takes its turn at being last. A Pod, and a
	// ReplicaSet that could be adopted, exist before what is written after them.
	racing := max(len(workloads), 1)
	if slices.ContainsFunc(workloads, func(object engine.Object) bool { return object.Kind == "Pod" || object.Kind == "ReplicaSet" }) {
		racing = 1
	}
	for samples, repeats := 0, 0; samples < maxSamples && repeats < enoughRepeats; samples++ {
		if err := x.withTimeout(ctx, func(ctx context.Context) error {
			turn := samples % racing
			spread, err := x.sample(ctx, slices.Concat(quotas, workloads[turn:], workloads[:turn]), placement.Nodes)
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

// storeCluster stores what the pods will find. It returns what each sample must store anew:
// the quotas, whose usage changes, and the workloads.
func (x *example) storeCluster(ctx context.Context, placement *engine.PodPlacement) (quotas, workloads []engine.Object, err error) {
	if err := x.plane.StartControllers(ctx, plane.Kubernetes); err != nil {
		return nil, nil, err
	}
	spec := x.request.PlacePods
	if !slices.ContainsFunc(x.request.Objects, func(object engine.Object) bool { return object.Same(spec.Workload) }) {
		return nil, nil, problemf(engine.BadRequest, nil, "%s is not in the example", spec.Workload)
	}
	for _, object := range x.request.Objects {
		if err := x.checkPlaceable(object); err != nil {
			return nil, nil, err
		}
		if object.Same(spec.Workload) && spec.Replicas != nil {
			if object, err = withReplicas(object, *spec.Replicas); err != nil {
				return nil, nil, err
			}
		}
		switch {
		case isQuota(object):
			quotas = append(quotas, object)
		case object.IsWorkload():
			workloads = append(workloads, object)
		case object.IsNode():
			placement.Nodes = append(placement.Nodes, engine.NodeVerdict{Node: object.Name})
			_, err = x.create(ctx, registeredNode(object), nil)
		case x.canStore(object.Ref) && !object.IsKarmada():
			_, err = x.create(ctx, object, nil)
		}
		if err != nil {
			return nil, nil, asProblem(err)
		}
	}
	for _, object := range slices.Concat(quotas, workloads) {
		if _, err := x.provideFor(ctx, object); err != nil {
			return nil, nil, err
		}
	}
	return quotas, workloads, x.plane.SyncAdmission(ctx)
}

// checkPlaceable fails for an object whose pods would wait for something that the plane lacks.
func (x *example) checkPlaceable(object engine.Object) error {
	spec := podSpecOf(object)
	_, claims := jsontree.Get(jsontree.DecodeMap(object.JSON), "spec", "volumeClaimTemplates")
	switch {
	case object.Kind == "PersistentVolumeClaim" || claims:
		return problemf(engine.Unanswerable, &object.Ref, "nothing binds volume claims on a live control plane")
	case object.Kind == "HorizontalPodAutoscaler", object.Kind == "CronJob":
		return problemf(engine.Unanswerable, &object.Ref, "a live control plane does not run the %s controller", object.Kind)
	case !object.IsWorkload():
		return nil
	case cmp.Or(jsontree.At[string](spec, "schedulerName"), corev1.DefaultSchedulerName) != corev1.DefaultSchedulerName:
		return problemf(engine.Unanswerable, &object.Ref, "a live control plane runs only the default scheduler")
	}
	for field, kind := range map[string]string{"priorityClassName": "PriorityClass", "runtimeClassName": "RuntimeClass"} {
		name := jsontree.At[string](spec, field)
		if name != "" && !strings.HasPrefix(name, "system-") &&
			!slices.ContainsFunc(x.request.Objects, func(class engine.Object) bool { return class.Kind == kind && class.Name == name }) {
			return problemf(engine.Unanswerable, &object.Ref, "a live control plane needs the classes that the pods of %s name", object.Ref)
		}
	}
	return nil
}

// asProblem is for an object that passed alone and is refused among the others.
func asProblem(err error) error {
	if rejection, ok := errors.AsType[*engine.Rejection](err); ok {
		return problemf(engine.BadRequest, &rejection.Object, "the API server refuses %s: %s", rejection.Object, rejection.Error())
	}
	return err
}

// registeredNode is a node as its kubelet would register it. The node controller adds the taints.
func registeredNode(object engine.Object) engine.Object {
	node := jsontree.DecodeMap(object.JSON)
	jsontree.Fill(node, object.Name, "metadata", "labels", corev1.LabelHostname)
	if conditionOf(node, "Ready") == nil {
		conditions := jsontree.At[jsontree.List](node, "status", "conditions")
		jsontree.Set(node, append(conditions, jsontree.Map{"type": "Ready", "status": "True"}), "status", "conditions")
	}
	object.JSON = jsontree.Encode(node)
	return object
}

// sample stores the objects one by one, and returns where the pods of the asked workload went.
func (x *example) sample(ctx context.Context, objects []engine.Object, fleet []engine.NodeVerdict) (engine.Spread, error) {
	var subject *storedObject
	for _, object := range objects {
		made, err := x.create(ctx, object, nil)
		if _, ok := errors.AsType[*engine.Rejection](err); ok && object.Kind == "Pod" && slices.ContainsFunc(objects, isQuota) {
			continue // An earlier workload has used up the quota.
		} else if err != nil {
			return engine.Spread{}, asProblem(err)
		}
		if object.Same(x.request.PlacePods.Workload) {
			subject = made
		}
		if err := x.convergePods(ctx); err != nil {
			return engine.Spread{}, err
		}
	}
	spread := engine.Spread{Pods: make([]int, len(fleet))}
	if subject == nil {
		spread.Uncreated = 1
		return spread, nil
	}
	made := 0
	for _, record := range x.plane.Relay.Records("pods") {
		if !x.descendsFrom(record, subject) {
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
	spread.Uncreated = max(wantedPods(x.current(subject))-made, 0)
	return spread, nil
}

// wantedPods is how many pods a workload's controller tries to have.
func wantedPods(workload jsontree.Map) int {
	wanted, _ := jsontree.Int(workload, "spec", "replicas")
	if scheduled, isDaemonSet := jsontree.Int(workload, "status", "desiredNumberScheduled"); isDaemonSet {
		return scheduled
	}
	if parallelism, isJob := jsontree.Int(workload, "spec", "parallelism"); isJob && !jsontree.At[bool](workload, "spec", "suspend") {
		if completions, set := jsontree.Int(workload, "spec", "completions"); set {
			return min(parallelism, completions)
		}
		return parallelism
	}
	return wanted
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
// and a pod becomes ready if a StatefulSet or a rollout may be waiting for that.
func (x *example) convergePods(ctx context.Context) error {
	for acted := true; acted; {
		if err := x.plane.Quiesce(ctx); err != nil {
			return err
		}
		acted = false
		rollout := len(x.plane.Relay.Records("replicasets.apps")) > len(x.plane.Relay.Records("deployments.apps"))
		for _, record := range x.plane.Relay.Records("pods") {
			var err error
			pod := jsontree.DecodeMap(record.JSON)
			isBound := jsontree.At[string](pod, "spec", "nodeName") != ""
			switch {
			case record.Meta.DeletionTimestamp != "":
				err = x.plane.Remove(ctx, record)
			case !isBound && jsontree.At[string](pod, "spec", "schedulerName") == corev1.DefaultSchedulerName &&
				(conditionOf(pod, "PodScheduled") == nil || jsontree.At[string](pod, "status", "nominatedNodeName") != ""):
				// It is in backoff in the scheduler's queue.
			case isBound && (rollout || jsontree.At[string](pod, "metadata", "ownerReferences", "0", "kind") == "StatefulSet") && conditionOf(pod, "Ready") == nil:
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
