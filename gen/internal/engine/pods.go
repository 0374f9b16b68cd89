package engine

import "slices"

// PlacePods asks kube-scheduler to place a workload's pods on the request's Node objects, one at a time.
// A node's status.allocatable is given; where the status leaves it out, the node is ready. A Pod with a nodeName
// is already running. Other Pods enter the queue before what follows them in the request, and the pods of
// workloads race: every order is tried.
type PlacePods struct {
	Workload Ref `json:"workload"`
	// Replicas, if set, replaces the workload's own count.
	Replicas *int32 `json:"replicas,omitempty"`
	// ExactTotals keeps apart outcomes that differ only in NodeVerdict.Total, which every pod of a racing workload
	// changes. Without it, the totals are those of one order.
	ExactTotals bool `json:"exactTotals,omitempty"`
}

// PodPlacement is where a workload's pods go.
type PodPlacement struct {
	// Nodes are in the request's order, as the workload's first pod finds them when it gets a node or preempts,
	// or else in the end.
	Nodes []NodeVerdict `json:"nodes"`
	// Scored is unset when the engine cannot see inside the scheduler. Then only the nodes' names are known.
	Scored bool `json:"scored"`
	// Spreads holds every distinct outcome, in a fixed order. More than one means a tie.
	Spreads []Spread `json:"spreads"`
	// Interchangeable holds the groups of nodes that the scheduler cannot tell apart, as indexes into Nodes.
	Interchangeable [][]int `json:"interchangeable,omitempty"`
	// Folded is set when there are too many outcomes to list. Each Spread then stands for every way of
	// swapping the nodes within those groups.
	Folded bool `json:"folded,omitempty"`
	// Sampled is set when Spreads holds outcomes that were seen, and there may be others.
	Sampled bool `json:"sampled,omitempty"`
	// Choices say why the first pod takes its node, and why a later one goes to another. With a tie, each is of one way that it goes.
	Choices []Choice `json:"choices,omitempty"`
}

// Alike returns the nodes whose entries in a Spread may also be those of the given one, itself included.
func (p *PodPlacement) Alike(node int) []int {
	for _, group := range p.Interchangeable {
		if p.Folded && slices.Contains(group, node) {
			return group
		}
	}
	return []int{node}
}

// NodeVerdict is what the scheduler's plugins made of one node.
type NodeVerdict struct {
	Node     string `json:"node"`
	Eligible bool   `json:"eligible"`
	// FilteredBy names the plugin that refused the node, and Reason is its message.
	FilteredBy string `json:"filteredBy,omitempty"`
	Reason     string `json:"reason,omitempty"`
	// Weight is the NodeAffinity plugin's raw score: the sum of the matching preferred terms.
	Weight int64 `json:"weight"`
	// Score is that score normalised, from 0 to 100.
	Score  int64         `json:"score"`
	Total  int64         `json:"total"`
	Scores []PluginScore `json:"scores,omitempty"`
}

// Spread is one way that the pods can end up.
type Spread struct {
	// Pods is parallel to PodPlacement.Nodes.
	Pods    []int `json:"pods"`
	Pending int   `json:"pending"`
	// PendingReason is the scheduler's message for the first pod that has no node.
	PendingReason string `json:"pendingReason,omitempty"`
	// Uncreated counts the pods that do not exist: admission rejects them, an OrderedReady StatefulSet holds them
	// back behind a pending one, or nothing replaces them after preemption. Rejection is admission's message.
	Uncreated int    `json:"uncreated,omitempty"`
	Rejection string `json:"rejection,omitempty"`
	// Nodes replaces PodPlacement.Nodes for this outcome. It is set, in every outcome, only where a tie among
	// other workloads changes how the first pod finds the nodes. Two outcomes may then differ in nothing else.
	Nodes []NodeVerdict `json:"nodes,omitempty"`
}
