package cluster

import (
	"context"
	"sync"
	"time"
	_ "unsafe" // for linkname

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/daemon"
	"k8s.io/kubernetes/pkg/controller/deployment"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"
	"k8s.io/kubernetes/pkg/controller/job"
	"k8s.io/kubernetes/pkg/controller/replication"
	"k8s.io/kubernetes/pkg/controller/statefulset"
	"k8s.io/kubernetes/pkg/controller/tainteviction"
	"k8s.io/utils/clock"

	"github.com/docproof/docproof/gen/internal/engine/internal/private"
)

// Upstream's controllers export only a Run that starts goroutines. This file is all that reaches past that. A field
// that has changed panics, but a function that has changed would still link, so testdata/upstream.txt hashes each.

//go:linkname nextDeployment k8s.io/kubernetes/pkg/controller/deployment.(*DeploymentController).processNextWorkItem
func nextDeployment(*deployment.DeploymentController, context.Context) bool //nolint:revive // the receiver comes first

//go:linkname nextStatefulSet k8s.io/kubernetes/pkg/controller/statefulset.(*StatefulSetController).processNextWorkItem
func nextStatefulSet(*statefulset.StatefulSetController, context.Context) bool //nolint:revive // the receiver comes first

//go:linkname nextNodeUpdate k8s.io/kubernetes/pkg/controller/daemon.(*DaemonSetsController).processNextNodeUpdate
func nextNodeUpdate(*daemon.DaemonSetsController, context.Context) bool //nolint:revive // the receiver comes first

//go:linkname nextOrphanPod k8s.io/kubernetes/pkg/controller/job.(*Controller).processNextOrphanPod
func nextOrphanPod(*job.Controller, context.Context) bool //nolint:revive // the receiver comes first

//go:linkname syncMonitors k8s.io/kubernetes/pkg/controller/garbagecollector.(*GraphBuilder).syncMonitors
func syncMonitors(*garbagecollector.GraphBuilder, klog.Logger, map[schema.GroupVersionResource]struct{}) error

//go:linkname nextGraphChange k8s.io/kubernetes/pkg/controller/garbagecollector.(*GraphBuilder).processGraphChanges
func nextGraphChange(*garbagecollector.GraphBuilder, klog.Logger) bool

//go:linkname nextToDelete k8s.io/kubernetes/pkg/controller/garbagecollector.(*GarbageCollector).processAttemptToDeleteWorker
func nextToDelete(*garbagecollector.GarbageCollector, context.Context) bool //nolint:revive // the receiver comes first

//go:linkname nextToOrphan k8s.io/kubernetes/pkg/controller/garbagecollector.(*GarbageCollector).processAttemptToOrphanWorker
func nextToOrphan(*garbagecollector.GarbageCollector, klog.Logger) bool

//go:linkname processPodOnNode k8s.io/kubernetes/pkg/controller/tainteviction.(*Controller).processPodOnNode
func processPodOnNode(*tainteviction.Controller, context.Context, types.NamespacedName, string, []corev1.Toleration, []corev1.Taint, time.Time) //nolint:revive // the receiver comes first

// takeQueue puts a queue of ours in place of a controller's own.
func (c *Cluster) takeQueue(owner any, field string, process func()) *queue {
	theirs := private.Field[workqueue.TypedRateLimitingInterface[string]](owner, field)
	(*theirs).ShutDown()
	ours := &queue{process: process}
	*theirs = ours
	c.queues = append(c.queues, ours)
	return ours
}

// takeSyncQueue is takeQueue for a controller that keeps its sync function in a field.
func (c *Cluster) takeSyncQueue(owner any, field string) (ours *queue) {
	syncKey := *private.Field[func(context.Context, string) error](owner, "syncHandler")
	ours = c.takeQueue(owner, field, func() {
		key, _ := ours.Get()
		if syncKey(c.ctx, key) != nil {
			ours.AddRateLimited(key)
		}
	})
	return ours
}

// takeCopiedQueue is takeSyncQueue for the replication manager. That is a copy of its controller, whose handlers
// go on adding to the queue of the original.
func (c *Cluster) takeCopiedQueue(manager *replication.ReplicationManager) {
	field := private.Field[workqueue.TypedRateLimitingInterface[string]](manager, "queue")
	theirs := *field
	context.AfterFunc(c.ctx, theirs.ShutDown)
	*field = &queue{}
	ours := c.takeSyncQueue(manager, "queue")
	c.drains = append(c.drains, func() {
		for theirs.Len() > 0 {
			key, _ := theirs.Get()
			theirs.Done(key)
			ours.Add(key)
		}
	})
}

// theirQueue is a queue whose items have a private type, so that it must stay upstream's.
type theirQueue interface {
	Len() int
	ShutDown()
}

// leaveQueue ends such a queue's goroutines with the cluster.
func (c *Cluster) leaveQueue(owner any, field string) theirQueue {
	theirs := private.Value(owner, field).(theirQueue)
	context.AfterFunc(c.ctx, theirs.ShutDown)
	return theirs
}

func setRecorder(owner any, field string, recorder record.EventRecorder) {
	*private.Field[record.EventRecorder](owner, field) = recorder
}

// setPodRecorder makes a controller's pod control record events with us.
func (c *Cluster) setPodRecorder(owner any, recorder record.EventRecorder) {
	*private.Field[controller.PodControlInterface](owner, "podControl") = controller.RealPodControl{KubeClient: c.client, Recorder: recorder}
}

func setJobClock(jobs *job.Controller, to clock.WithTicker) {
	*private.Field[clock.WithTicker](jobs, "clock") = to
}

// evictionWorkers returns the queue of pods to be evicted, with its timers on a clock of ours, and what waits for its goroutines.
func evictionWorkers(evictor *tainteviction.Controller, timers clock.WithDelayedExecution) (*tainteviction.TimedWorkerQueue, *sync.WaitGroup) {
	workers := *private.Field[*tainteviction.TimedWorkerQueue](evictor, "taintEvictionQueue")
	*private.Field[clock.WithDelayedExecution](workers, "clock") = timers
	return workers, private.Field[sync.WaitGroup](workers, "workerWG")
}
