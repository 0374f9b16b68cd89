package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// conditionTaints are the taints by which the node lifecycle controller tells the scheduler of a node's conditions.
var conditionTaints = []struct {
	condition corev1.NodeConditionType
	status    corev1.ConditionStatus
	key       string
	evicts    bool
}{
	{corev1.NodeReady, corev1.ConditionFalse, corev1.TaintNodeNotReady, true},
	{corev1.NodeReady, corev1.ConditionUnknown, corev1.TaintNodeUnreachable, true},
	{corev1.NodeMemoryPressure, corev1.ConditionTrue, corev1.TaintNodeMemoryPressure, false},
	{corev1.NodeDiskPressure, corev1.ConditionTrue, corev1.TaintNodeDiskPressure, false},
	{corev1.NodePIDPressure, corev1.ConditionTrue, corev1.TaintNodePIDPressure, false},
	{corev1.NodeNetworkUnavailable, corev1.ConditionTrue, corev1.TaintNodeNetworkUnavailable, false},
}

// Register gives a node what it would gain on joining a cluster: the hostname label, a Ready condition
// unless it states one, and the taints that follow from its conditions and from a cordon.
func Register(node *corev1.Node) {
	if !metav1.HasLabel(node.ObjectMeta, corev1.LabelHostname) {
		metav1.SetMetaDataLabel(&node.ObjectMeta, corev1.LabelHostname, node.Name)
	}
	if conditionOf(node, corev1.NodeReady) == "" {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue})
	}
	for _, rule := range conditionTaints {
		if conditionOf(node, rule.condition) != rule.status {
			continue
		}
		taint(node, rule.key, corev1.TaintEffectNoSchedule)
		if rule.evicts {
			taint(node, rule.key, corev1.TaintEffectNoExecute)
		}
	}
	if node.Spec.Unschedulable {
		taint(node, corev1.TaintNodeUnschedulable, corev1.TaintEffectNoSchedule)
	}
}

func conditionOf(node *corev1.Node, kind corev1.NodeConditionType) corev1.ConditionStatus {
	for _, condition := range node.Status.Conditions {
		if condition.Type == kind {
			return condition.Status
		}
	}
	return ""
}

func taint(node *corev1.Node, key string, effect corev1.TaintEffect) {
	added := corev1.Taint{Key: key, Effect: effect}
	if !slices.ContainsFunc(node.Spec.Taints, func(present corev1.Taint) bool { return present.MatchTaint(&added) }) {
		node.Spec.Taints = append(node.Spec.Taints, added)
	}
}
