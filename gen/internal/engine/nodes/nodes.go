// Package nodes places pods with kube-scheduler's default profile.
//
// Every filter and score is upstream's. The glue here stands in for what is unexported or needs a
// running cluster: the workload controllers (workload.go), the node lifecycle controller (node.go),
// one scheduling cycle (scheduler.go) and the queue (search.go).
package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Server admits the pods that controllers make.
type Server interface {
	Create(engine.Object) engine.Admission
}

// Place answers ask over a request's admitted objects, which must not be masked. It is safe for concurrent use.
func Place(ctx context.Context, server Server, stored []engine.Object, ask engine.PlacePods) (placement *engine.PodPlacement, problem *engine.Problem) {
	defer func() {
		if cause := recover(); cause != nil {
			placement, problem = nil, &engine.Problem{Kind: engine.Crashed, Message: fmt.Sprintf("kube-scheduler panicked: %v", cause)}
		}
	}()
	placement, err := place(klog.NewContext(ctx, logr.Discard()), server, stored, ask)
	if err == nil {
		return placement, nil
	}
	if known, ok := errors.AsType[*problemError](err); ok {
		return nil, &known.Problem
	}
	return nil, &engine.Problem{Kind: engine.Crashed, Message: "kube-scheduler failed: " + err.Error()}
}

func place(ctx context.Context, server Server, stored []engine.Object, ask engine.PlacePods) (*engine.PodPlacement, error) {
	target := slices.IndexFunc(stored, func(object engine.Object) bool { return object.Same(ask.Workload) })
	if target < 0 {
		return nil, problemf(engine.BadRequest, nil, "", "%s is not in the example", ask.Workload)
	}
	cluster, err := newCluster(stored)
	if err != nil {
		return nil, err
	}
	scheduler, err := newScheduler(ctx, cluster)
	if err != nil {
		return nil, err
	}
	work := &budget{}
	controllers := &controllers{ctx: ctx, server: server, cluster: cluster, work: work}
	var batches []*batch
	for i := range stored {
		if i == target {
			continue
		}
		others, err := controllers.podsOf(i, nil)
		if err != nil {
			return nil, err
		}
		batches = append(batches, others...)
	}
	own, err := controllers.podsOf(target, ask.Replicas)
	if err != nil {
		return nil, err
	}
	if len(own) == 0 {
		return nil, problemf(engine.BadRequest, &stored[target].Ref, "kind",
			"%s has no pods to place: name a Pod, Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job", ask.Workload)
	}
	return explore(ctx, scheduler, work, batches, own)
}

// problemError carries a Problem up as an error.
type problemError struct{ engine.Problem }

func (r *problemError) Error() string { return r.Message }

func problemf(kind engine.ProblemKind, object *engine.Ref, path, format string, args ...any) error {
	return &problemError{engine.Problem{Kind: kind, Message: fmt.Sprintf(format, args...), Object: object, Path: path}}
}
