package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	v1helper "k8s.io/kubernetes/pkg/apis/core/v1/helper"

	"github.com/docproof/docproof/gen/internal/engine"
)

// When a node loses its pods, it is not known whether one whose node is only a guess was among them.
// That matters for the pods that no controller makes again.

// MayBeEvicted returns such pods, or their Jobs. The result is shared.
func (c *Cluster) MayBeEvicted() []engine.Ref { return c.exposed }

// NoteDrain must come before a node is drained.
func (c *Cluster) NoteDrain() {
	c.expose(func(*corev1.Pod) bool { return true })
}

// noteEvictingNode is shown a node's change before any pod is evicted for it.
func (c *Cluster) noteEvictingNode(ch change) {
	node, exists := ch.current.(*corev1.Node)
	if !exists {
		c.NoteDrain()
		return
	}
	before, existed := ch.old.(*corev1.Node)
	if !existed || len(noExecuteTaints(node)) == 0 {
		return
	}
	nodes := all[*corev1.Node](c, "")
	c.expose(func(pod *corev1.Pod) bool {
		keepsPod := func(other *corev1.Node) bool { return c.keepsForGood(other, pod) }
		// If every node evicts a pod, its own does.
		return keepsPod(before) && !keepsPod(node) && slices.ContainsFunc(nodes, keepsPod)
	})
}

func (c *Cluster) keepsForGood(node *corev1.Node, pod *corev1.Pod) bool {
	tolerated, used := v1helper.GetMatchingTolerations(klog.FromContext(c.ctx), noExecuteTaints(node), pod.Spec.Tolerations)
	return tolerated && !slices.ContainsFunc(used, func(toleration corev1.Toleration) bool { return toleration.TolerationSeconds != nil })
}

func (c *Cluster) expose(isAtRisk func(*corev1.Pod) bool) {
	for _, pod := range all[*corev1.Pod](c, "") {
		comesBack := metav1.GetControllerOfNoCopy(pod) != nil && !podutil.IsPodTerminal(pod)
		if comesBack || pod.Spec.NodeName == "" || c.guesses[pod.UID] == sure || !isAtRisk(pod) {
			continue
		}
		workload := c.workloadOf(pod)
		if !slices.Contains(c.exposed, workload) {
			c.exposed = append(slices.Clip(c.exposed), workload)
		}
	}
}

// noteNewPod ends the doubt about an earlier pod or Job of the same name.
func (c *Cluster) noteNewPod(pod *corev1.Pod) {
	if len(c.exposed) > 0 {
		workload := c.workloadOf(pod)
		c.exposed = slices.DeleteFunc(slices.Clone(c.exposed), workload.Same)
	}
}
