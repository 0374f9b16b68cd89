package cluster

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/preemption"

	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

type candidate struct {
	node    string
	victims []*corev1.Pod
}

func (c candidate) Name() string                 { return c.node }
func (c candidate) Victims() *extenderv1.Victims { return &extenderv1.Victims{Pods: c.victims} }

// victims follows Preempt for a pod that fits no node. It returns nil if no eviction would help.
func (p *planner) victims(cycle *scheduling.Cycle) []*corev1.Pod {
	evaluator := p.scheduler.Preemption
	if eligible, _ := evaluator.PodEligibleToPreemptOthers(p.ctx, cycle.Pod, nil); !eligible {
		return nil
	}
	var candidates []preemption.Candidate
	var lower []*corev1.Pod
	for _, node := range p.scheduler.Snapshot.Nodes {
		name := node.Node().Name
		if cycle.Diagnosis.NodeToStatus.Get(name).Code() != fwk.Unschedulable {
			continue
		}
		victims, _, _ := evaluator.SelectVictimsOnNode(p.ctx, cycle.State.Clone(), cycle.Pod, node.Snapshot(), nil)
		if len(victims) == 0 {
			continue
		}
		candidates = append(candidates, candidate{name, victims})
		for _, neighbour := range node.GetPods() {
			if corev1helpers.PodPriority(neighbour.GetPod()) < corev1helpers.PodPriority(cycle.Pod) {
				lower = append(lower, neighbour.GetPod())
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	if len(all[*policyv1.PodDisruptionBudget](p.Cluster, "")) > 0 {
		p.fail(errors.New("a pod would preempt others, and the controller of a PodDisruptionBudget, which has a say in that, does not run"))
	}
	// Upstream's last criterion is which pods started later, and without one it takes any node.
	chosen := candidates[0]
	for _, other := range candidates[1:] {
		if evaluator.SelectCandidate(p.ctx, []preemption.Candidate{startedLater(chosen), other}).Name() == other.Name() {
			chosen = other
		}
	}
	p.doubtChoice(lower, chosen.Victims().Pods)
	return chosen.Victims().Pods
}

// startedLater makes a candidate win against one that is otherwise as good.
func startedLater(of preemption.Candidate) candidate {
	later := candidate{node: of.Name()}
	for _, victim := range of.Victims().Pods {
		copied := *victim
		copied.Status.StartTime = nil // upstream takes that for now
		later.victims = append(later.victims, &copied)
	}
	return later
}

// doubtChoice is for pods that have a victim's priority, and may as well have been chosen. If they are of another
// workload, it is not known which of the two keeps running.
func (p *planner) doubtChoice(lower, victims []*corev1.Pod) {
	for _, pod := range lower {
		if slices.Contains(victims, pod) {
			continue
		}
		for _, victim := range victims {
			switch {
			case corev1helpers.PodPriority(pod) != corev1helpers.PodPriority(victim):
			case classOf(pod) == classOf(victim):
				p.guesses[pod.UID] = max(p.guesses[pod.UID], mayBeElsewhere)
			default:
				p.fail(errors.New("which pods are preempted turns on which of them started last"))
			}
		}
	}
}
