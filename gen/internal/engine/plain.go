package engine

import (
	"slices"
	"strings"
)

// Plain asks for steps to be taken on one Kubernetes cluster, which starts with the request's objects.
// A Node among them has only the resources that are known.
type Plain struct {
	Steps []Step `json:"steps"`
	// Workload is the object that Step.Scale applies to.
	Workload Ref       `json:"workload,omitzero"`
	Nodes    NodeFacts `json:"nodes,omitzero"`
	// EveryTie asks for each way that the scheduler's ties can go. Otherwise one is followed: the nearest to Command.Shown.
	EveryTie bool `json:"everyTie,omitempty"`
	// Explain asks for State.Workloads in the last state.
	Explain bool `json:"explain,omitempty"`
}

// NodeFacts says how much is known of a cluster's nodes.
type NodeFacts struct {
	// Complete is set if the cluster has no nodes but the request's.
	Complete bool `json:"complete,omitempty"`
	// AllLabels is set if they have no labels but theirs. Otherwise that holds for the keys in Labels.
	AllLabels bool     `json:"allLabels,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	// Prepared is set if the reader may have given them labels that the page does not set.
	Prepared bool `json:"prepared,omitempty"`
}

// Knows reports whether it is known which nodes have a label. One with no prefix is nothing that an installer sets.
func (f NodeFacts) Knows(label string) bool {
	if f.AllLabels && f.Complete || label == "kubernetes.io/os" || slices.Contains(f.Labels, label) {
		return true
	}
	return f.Complete && (label == "kubernetes.io/hostname" || !f.Prepared && !strings.Contains(label, "/") || strings.HasPrefix(label, "node-role.kubernetes.io/"))
}
