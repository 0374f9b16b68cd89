package cluster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	v1helper "k8s.io/kubernetes/pkg/apis/core/v1/helper"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// This file tells why pods are where they are. Its notes are taken only under Config.Explain.

// note is what the scheduler or taint eviction has done to a pod of a workload.
type note struct {
	workload  engine.Ref
	choices   []engine.Choice
	evictions []engine.Eviction
}

func (c *Cluster) addNote(n note) {
	if c.config.Explain {
		c.notes = append(slices.Clip(c.notes), n) // forks share the earlier ones
	}
}

// choices says why a cycle takes a node that has no pod like this one yet.
func (p *planner) choices(pod *corev1.Pod, cycle *scheduling.Cycle, name string) []engine.Choice {
	if !p.config.Explain || isOfDaemonSet(pod) {
		return nil
	}
	workload := p.workloadOf(pod)
	var taken, fullest, placed int
	counts := make([]int, len(p.scheduler.Snapshot.Nodes))
	for i, node := range p.scheduler.Snapshot.Nodes {
		for _, other := range node.GetPods() {
			if p.workloadOf(other.GetPod()) == workload {
				counts[i]++
				placed++
			}
		}
		if node.Node().Name == name {
			taken = i
		}
		if counts[i] > counts[fullest] {
			fullest = i
		}
	}
	if placed == 0 {
		return p.scheduler.FirstChoices(cycle, taken, p.known.ignoredScores(pod)...)
	}
	if counts[taken] > 0 {
		return nil
	}
	choice, decided := p.scheduler.Choice(cycle, taken, fullest, p.known.ignoredScores(pod)...)
	if !decided {
		return nil
	}
	choice.Pod = placed + 1
	return []engine.Choice{choice}
}

// evictionOf names the NoExecute taint of its node that a pod tolerates least, if there is one.
func (c *Cluster) evictionOf(pod *corev1.Pod) (eviction engine.Eviction, tainted bool) {
	node, exists := find[*corev1.Node](c, "", pod.Spec.NodeName)
	if !exists {
		return eviction, false
	}
	for _, taint := range noExecuteTaints(node) {
		found := engine.Eviction{From: node.Name, Taint: taint.ToString()}
		tolerated, used := v1helper.GetMatchingTolerations(klog.FromContext(c.ctx), []corev1.Taint{taint}, pod.Spec.Tolerations)
		if !tolerated {
			return found, true
		}
		found.TolerationSeconds = used[0].TolerationSeconds
		if !tainted || found.EndsBefore(eviction) {
			eviction = found
		}
		tainted = true
	}
	return eviction, tainted
}

// Workloads lists those that have pods, or have lost them to a taint, by name.
func (c *Cluster) Workloads() []engine.WorkloadPods {
	byRef := map[engine.Ref]engine.WorkloadPods{}
	for _, pod := range all[*corev1.Pod](c, "") {
		if pod.DeletionTimestamp != nil {
			continue
		}
		workload := c.workloadOf(pod)
		byRef[workload] = c.withPod(byRef[workload], pod)
	}
	for _, n := range c.notes {
		entry, hasPods := byRef[n.workload]
		if hasPods || len(n.evictions) > 0 {
			entry.Choices = append(entry.Choices, n.choices...)
			entry.Evictions = append(entry.Evictions, n.evictions...)
			byRef[n.workload] = entry
		}
	}
	var listed []engine.WorkloadPods
	for _, workload := range slices.SortedFunc(maps.Keys(byRef), func(a, b engine.Ref) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.Namespace, b.Namespace))
	}) {
		entry := byRef[workload]
		entry.Workload = workload
		listed = append(listed, entry)
	}
	return listed
}

func (c *Cluster) withPod(entry engine.WorkloadPods, pod *corev1.Pod) engine.WorkloadPods {
	if pod.Spec.NodeName == "" {
		entry.Pending++
		_, scheduled := podutil.GetPodCondition(&pod.Status, corev1.PodScheduled)
		if scheduled != nil {
			entry.PendingReason = cmp.Or(entry.PendingReason, scheduled.Message)
		}
		return entry
	}
	if entry.OnNodes == nil {
		entry.OnNodes = map[string]int{}
	}
	entry.OnNodes[pod.Spec.NodeName]++
	coming, tainted := c.evictionOf(pod)
	if tainted && entry.OnNodes[pod.Spec.NodeName] == 1 {
		due, isTimed := c.evictions[keyOf(pod)]
		if isTimed {
			coming.SecondsLeft = int64(max(due.Sub(c.clock.Now()), time.Second) / time.Second)
		}
		entry.Tolerated = append(entry.Tolerated, coming)
	}
	return entry
}
