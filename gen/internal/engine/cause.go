package engine

// This file holds what an engine tells, when it is asked to explain, of why things are where they are.

// Eviction is a workload's leaving a cluster or a node, past or to come.
type Eviction struct {
	From string `json:"from"`
	// Taint is the NoExecute taint that is tolerated least. It is empty for application failover.
	Taint string `json:"taint,omitempty"`
	// TolerationSeconds is nil if the taint is not tolerated at all or, while the workload stays, if it is for ever.
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
	// SecondsLeft is set for one that is to come.
	SecondsLeft int64 `json:"secondsLeft,omitempty"`
}

// Raised is another outcome, which the scheduler gives when it is called again with a higher maxGroups.
type Raised struct {
	// Constraints are the indexes in spreadConstraints that were changed, and MaxGroups is what each was raised to.
	// There are none if no higher one ends a failure, and Targets are then what it gives with no constraints at all.
	Constraints []int    `json:"constraints"`
	MaxGroups   int      `json:"maxGroups"`
	Targets     []Target `json:"targets"`
}

// OverrideNote is about a part of an override policy that selects an object, and does not do what it seems to.
type OverrideNote struct {
	Policy Ref `json:"policy"`
	// Field is a rule's targetCluster, or an overrider such as imageOverrider[0]. Cluster is set for an overrider.
	Field   string `json:"field"`
	Cluster string `json:"cluster,omitempty"`
	// Idle is set if it changes nothing. Reason may quote the object and the policy.
	Idle   bool   `json:"idle,omitempty"`
	Reason string `json:"reason"`
}

// Choice is why kube-scheduler put a pod on one node and not on another.
type Choice struct {
	// Pod counts the workload's pods, from 1.
	Pod  int    `json:"pod"`
	Node string `json:"node"`
	Over string `json:"over"`
	// FilteredBy names the plugin that refused the other node, and Reason is its message.
	FilteredBy string `json:"filteredBy,omitempty"`
	Reason     string `json:"reason,omitempty"`
	// For are the plugins whose scores decided it, and Against those that scored the other node higher.
	For     []ScorePair `json:"for,omitempty"`
	Against []ScorePair `json:"against,omitempty"`
}

// ScorePair is what one plugin gave the two nodes of a Choice, with its weight applied.
type ScorePair struct {
	Plugin string `json:"plugin"`
	Node   int64  `json:"node"`
	Over   int64  `json:"over"`
}

// WorkloadPods is where the pods of one workload are in a plain cluster.
type WorkloadPods struct {
	Workload Ref `json:"workload"`
	// OnNodes counts them by node.
	OnNodes       map[string]int `json:"onNodes,omitempty"`
	Pending       int            `json:"pending,omitempty"`
	PendingReason string         `json:"pendingReason,omitempty"`
	// Choices and Evictions are all so far. Tolerated are the NoExecute taints under which its pods stay.
	Choices   []Choice   `json:"choices,omitempty"`
	Evictions []Eviction `json:"evictions,omitempty"`
	Tolerated []Eviction `json:"tolerated,omitempty"`
}

// EndsBefore reports whether the toleration of one tolerated taint is shorter than that of another.
func (e Eviction) EndsBefore(other Eviction) bool {
	return e.TolerationSeconds != nil && (other.TolerationSeconds == nil || *e.TolerationSeconds < *other.TolerationSeconds)
}
