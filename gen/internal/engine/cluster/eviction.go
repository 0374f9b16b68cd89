package cluster

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/tainteviction"
	"k8s.io/utils/clock"

	"github.com/docproof/docproof/gen/internal/engine"
)

// evictor is upstream's taint eviction. It is also that controller's clock, so that its timers are data which a fork can take over.
type evictor struct {
	clock.WithDelayedExecution
	upstream *tainteviction.Controller
	workers  *tainteviction.TimedWorkerQueue
	running  *sync.WaitGroup
	// delay is that of the last timer, or 0.
	delay time.Duration
}

func (e *evictor) AfterFunc(delay time.Duration, _ func()) clock.Timer {
	e.delay = delay
	return noTimer{}
}

type noTimer struct{ clock.Timer }

func (noTimer) Stop() bool { return true }

func (c *Cluster) startEvictor() {
	core := c.factory().Core().V1()
	c.evictor = &evictor{upstream: must(tainteviction.New(c.ctx, c.client, core.Pods(), core.Nodes(), "taint-eviction-controller"))}
	c.leaveQueue(c.evictor.upstream, "nodeUpdateQueue")
	c.leaveQueue(c.evictor.upstream, "podUpdateQueue")
	c.evictor.workers, c.evictor.running = evictionWorkers(c.evictor.upstream, c.evictor)
}

// checkTaints evicts a pod that does not tolerate its node's NoExecute taints, or notes when it no longer will.
func (c *Cluster) checkTaints(pod *corev1.Pod) {
	delay := c.judge(pod, pod.Spec.Tolerations)
	due, waiting := c.evictions[keyOf(pod)]
	switch {
	case delay == 0:
		delete(c.evictions, keyOf(pod))
	case !waiting || c.clock.Now().Add(delay).Before(due):
		c.evictions[keyOf(pod)] = c.clock.Now().Add(delay)
	}
}

// evict is for a pod whose tolerations have run out.
func (c *Cluster) evict(k key) {
	delete(c.evictions, k)
	if pod, exists := c.find(k).(*corev1.Pod); exists {
		c.judge(pod, nil)
	}
}

// judge has upstream evict a pod or not. It returns how long the pod may stay, or 0 if that is not limited.
func (c *Cluster) judge(pod *corev1.Pod, tolerations []corev1.Toleration) time.Duration {
	node, exists := find[*corev1.Node](c, "", pod.Spec.NodeName)
	if !exists || pod.DeletionTimestamp != nil {
		return 0
	}
	taints := noExecuteTaints(node)
	if len(taints) == 0 {
		return 0
	}
	if c.evictor == nil {
		c.startEvictor()
	}
	e := c.evictor
	e.delay = 0
	e.workers.CancelWork(klog.FromContext(c.ctx), nameOf(pod).String())
	processPodOnNode(e.upstream, c.ctx, nameOf(pod), node.Name, tolerations, taints, c.clock.Now())
	e.running.Wait()
	left, stays := c.find(keyOf(pod)).(*corev1.Pod)
	if !stays || left.DeletionTimestamp != nil {
		eviction, _ := c.evictionOf(pod)
		c.addNote(note{workload: c.workloadOf(pod), evictions: []engine.Eviction{eviction}})
	}
	return e.delay
}

func noExecuteTaints(node *corev1.Node) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool { return taint.Effect != corev1.TaintEffectNoExecute })
}
