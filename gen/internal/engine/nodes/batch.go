package nodes

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/docproof/docproof/gen/internal/engine"
)

// batch is a run of pods that the scheduler cannot tell apart. A workload with no pods has one empty
// batch, so that its nodes can still be judged.
type batch struct {
	// owner is the object that makes the pods, or the Pod itself. The batches of one owner are adjacent.
	owner *engine.Ref
	pod   *corev1.Pod
	// infos holds the pod as the scheduler sees it in each phase.
	infos [phases]*framework.PodInfo
	count int
	// rejected counts the further pods that admission stops, and rejection is its message.
	rejected  int
	rejection string
	// own is set if the pods belong to the workload that is asked about, and adopted for a Pod that has got a controller.
	own, adopted bool
	// ordered pods are created one by one, each once all before it in the workload have a node.
	ordered bool
	// daemonNodes, if not nil, holds the nodes of a DaemonSet, each of which gets a pod that is tied to it.
	daemonNodes []int
	// claims are bound when the pod gets a node.
	claims []*corev1.PersistentVolumeClaim
}

// phase is where a pod stands with a node.
type phase uint8

const (
	bound phase = iota
	// terminating is a victim of preemption that still takes room.
	terminating
	// nominated is a pod that has preempted, and waits for the room.
	nominated
	phases
)

func newBatch(owner *engine.Ref, pod *corev1.Pod, count int) (*batch, error) {
	b := &batch{owner: owner, pod: pod, count: count}
	// The scheduler tells pods apart by UID, and passes over a nominated pod that has the UID of the one in hand.
	stopping, waiting := *pod, *pod
	stopping.UID, stopping.DeletionTimestamp = pod.UID+"-terminating", &metav1.Time{}
	waiting.UID += "-nominated"
	for phase, variant := range [phases]*corev1.Pod{bound: pod, terminating: &stopping, nominated: &waiting} {
		var err error
		if b.infos[phase], err = framework.NewPodInfo(variant); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// isIdle reports whether the scheduler is never shown the pod, not even to judge the nodes.
func (b *batch) isIdle() bool { return b.count == 0 && (b.rejection != "" || !b.own) }

func (b *batch) isBarePod() bool { return b.owner.Kind == "Pod" }

// isReplacedAtOnce reports whether the controller makes a new pod while the old one is still terminating.
func (b *batch) isReplacedAtOnce() bool {
	return b.owner.Kind != "StatefulSet" && b.owner.Kind != "DaemonSet"
}
