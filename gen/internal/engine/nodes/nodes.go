// Package nodes places pods with kube-scheduler's default profile.
//
// Every filter and score, and the choice of victims, is upstream's. The glue here stands in for what is
// unexported or needs a running cluster: the controllers, one scheduling cycle and the queue. content/contributing/glue.md lists it.
package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// Input is a request whose objects have been admitted.
type Input struct {
	Server *admission.Server
	// Stored is parallel to Written, and is not masked.
	Written, Stored []engine.Object
	Request         engine.PlacePods
}

// Place answers a request. It is safe for concurrent use.
func Place(ctx context.Context, input Input) (placement *engine.PodPlacement, problem *engine.Problem) {
	defer func() {
		if cause := recover(); cause != nil {
			placement, problem = nil, &engine.Problem{Kind: engine.Crashed, Message: fmt.Sprintf("kube-scheduler panicked: %v", cause)}
		}
	}()
	placement, err := place(klog.NewContext(ctx, logr.Discard()), input)
	if err == nil {
		return placement, nil
	}
	if known, ok := errors.AsType[*problemError](err); ok {
		return nil, new(known.Problem)
	}
	return nil, &engine.Problem{Kind: engine.Crashed, Message: "kube-scheduler failed: " + err.Error()}
}

func place(ctx context.Context, input Input) (*engine.PodPlacement, error) {
	stored := slices.Clone(input.Stored)
	target := slices.IndexFunc(stored, func(object engine.Object) bool { return object.Same(input.Request.Workload) })
	if target < 0 {
		return nil, problemf(engine.BadRequest, nil, "", "%s is not in the example", input.Request.Workload)
	}
	if ref := &stored[target].Ref; !ref.IsWorkload() || ref.Kind == "CronJob" {
		return nil, problemf(engine.BadRequest, ref, "kind",
			"%s has no pods to place: name a Pod, Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job", ref)
	}
	server, quotas := input.Server.WithStored(input.Stored).SplitQuotas()
	if replicas := input.Request.Replicas; replicas != nil {
		var err error
		if stored[target], err = withReplicas(server, input.Written[target], stored[target], *replicas); err != nil {
			return nil, err
		}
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
	batches, err := (&controllers{ctx: ctx, server: server, quotas: quotas, cluster: cluster, work: work}).run(target)
	if err != nil {
		return nil, err
	}
	return newSearch(ctx, scheduler, work, batches, input.Request.ExactTotals).run()
}

// problemError carries a Problem up as an error.
type problemError struct{ engine.Problem }

func (r *problemError) Error() string { return r.Message }

func problemf(kind engine.ProblemKind, object *engine.Ref, path, format string, args ...any) error {
	return &problemError{engine.Problem{Kind: kind, Message: fmt.Sprintf(format, args...), Object: object, Path: path}}
}

func unsupportedf(object *engine.Ref, path, format string, args ...any) error {
	return problemf(engine.Unsupported, object, path, format, args...)
}
