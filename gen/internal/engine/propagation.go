package engine

import (
	"encoding/json"
	"slices"
)

// Propagate asks Karmada's controllers to act on a request's objects, all of which are in place first.
// The fleet is the request's Cluster objects. Their status.resourceSummary is given; where the status
// leaves it out, a cluster is ready and serves every kind.
type Propagate struct {
	// Workload is the object that Replicas and Step.Scale apply to.
	Workload Ref `json:"workload,omitzero"`
	// Replicas are counts to schedule afresh, a trial each. Empty means the workload as written.
	Replicas []int32 `json:"replicas,omitempty"`
	// Steps are taken in order after the start, within every trial.
	Steps []Step `json:"steps,omitempty"`
	// Dumped is what a real control plane had decided about the objects of the start. The example goes on from there.
	Dumped []Dumped `json:"dumped,omitempty"`
	// Deliver asks for Binding.Deliveries.
	Deliver bool `json:"deliver,omitempty"`
	// Read asks for State.Objects. It may name what Karmada makes, such as a ResourceBinding or a Work.
	// An empty APIVersion, Namespace or Name matches any, and a Work also answers to its workload's name.
	Read []Ref `json:"read,omitempty"`
	// Explain asks for a Binding's Candidates, Rounds, Evictions and Tolerated and, with Deliver, for its OverrideNotes.
	Explain bool `json:"explain,omitempty"`
}

// NeedsPods reports whether members must run real pods. Counts will do until a command writes or reaches a member.
func (p Propagate) NeedsPods() bool {
	return slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Command != nil && (!step.Reads() || step.Command.OnMembers()) })
}

// Dumped is an object's part of a dump.
type Dumped struct {
	Object Ref `json:"object"`
	// UID, if known, decides the object's ties.
	UID string `json:"uid,omitempty"`
	// Binding is its ResourceBinding or ClusterResourceBinding as printed, or nil.
	Binding json.RawMessage `json:"binding,omitempty"`
}

// Trial is the example run once from nothing.
type Trial struct {
	// Branches holds every distinct way that it can go, in a fixed order. More than one means a tie.
	Branches []Branch `json:"histories"`
	// UntriedFrom, if set, is the first step at which a tie could go a way that no branch takes, counted from 1.
	UntriedFrom int `json:"untriedFrom,omitempty"`
	// Ignores is set only for a trial with commands.
	Ignores Ignored `json:"ignores,omitzero"`
}

// Ignored says which inputs have had no bearing on a trial, so that it need not be run with others. An engine that cannot tell sets none.
type Ignored struct {
	// Waits is set if waiting between the steps would change no state.
	Waits bool `json:"waits,omitempty"`
	// Room is set if more room on the clusters would change none.
	Room bool `json:"room,omitempty"`
}

// Branch is one way that a trial can go.
type Branch struct {
	// States holds the start, and then the state after each step.
	States []State `json:"states"`
}

// State is the control plane once its controllers have nothing left to do.
type State struct {
	// Rejections are the objects of this step that admission rejected. The step left them as they were.
	Rejections []Rejection `json:"refusals,omitempty"`
	// Bindings has an entry for every existing object that IsTemplate, and for any other that a
	// policy claims, in the order that they were first applied.
	Bindings []Binding `json:"bindings"`
	// Objects are the existing objects that Propagate.Read names, in its order.
	Objects []Snapshot `json:"objects,omitempty"`
	// Preserved are the copies that members keep under preserveResourcesOnDeletion, and that Karmada has let go of.
	Preserved []Preserved `json:"preserved,omitempty"`
	// NoEffect says in words what kept this step from deciding anything, such as a gate that is off.
	// It is empty for a step that rightly moves nothing, and for the start unless that is a dump.
	NoEffect []string `json:"noEffect,omitempty"`
	// Workloads answers Plain.Explain.
	Workloads []WorkloadPods `json:"workloads,omitempty"`
	// MayBeEvicted are the pods, or their Jobs, that may or may not have been on a node that lost its pods before this step.
	MayBeEvicted []Ref `json:"mayBeEvicted,omitempty"`
	// Reply answers the step's Command.
	Reply *Reply `json:"reply,omitempty"`
}

// Binding returns the entry for an object. The entry is empty if the object does not exist.
func (s State) Binding(object Ref) (Binding, bool) {
	for _, binding := range s.Bindings {
		if binding.Object.Same(object) {
			return binding, true
		}
	}
	return Binding{}, false
}

// Preserved is a member's copy of an object, masked and without its status.
type Preserved struct {
	Object
	Cluster string `json:"cluster"`
}

// StillSends reports whether a copy is on a cluster that its object is still placed on. Such a copy is the member's own,
// which Karmada has not overwritten, and so it is not preserved.
func (s State) StillSends(kept Preserved) bool {
	binding, _ := s.Binding(kept.Ref)
	return slices.ContainsFunc(binding.Targets, func(target Target) bool { return target.Cluster == kept.Cluster })
}

// PreservedOn returns the copy of an object that a cluster has kept.
func (s State) PreservedOn(cluster string, object Ref) (Preserved, bool) {
	for _, kept := range s.Preserved {
		if kept.Cluster == cluster && kept.Same(object) {
			return kept, true
		}
	}
	return Preserved{}, false
}

// Snapshot is an object of the control plane once the controllers have acted, masked.
type Snapshot struct {
	Object
	// Unknown lists the fields, like status, under which a real control plane may show anything.
	Unknown []string `json:"unknown,omitempty"`
}

// Rejection is a change that admission rejected.
type Rejection struct {
	Object Ref     `json:"object"`
	Faults []Fault `json:"faults"`
}

// Binding is where one object stands.
type Binding struct {
	Object Ref `json:"object"`
	// Policy is the policy that holds the claim, or nil.
	Policy *Ref `json:"policy,omitempty"`
	// RequiredBy lists the workloads that the object follows under propagateDeps.
	RequiredBy []Ref `json:"requiredBy,omitempty"`
	// HasReplicas is whether an interpreter can read the kind's replicas. Replicas is what it read.
	HasReplicas bool  `json:"hasReplicas"`
	Replicas    int32 `json:"replicas"`
	// HasComponents is set for a workload of several pod templates, which is scheduled as one unit.
	HasComponents bool `json:"hasComponents,omitempty"`
	// SchedulingType is Duplicated or Divided, and empty with no policy.
	SchedulingType string `json:"schedulingType,omitempty"`
	// Targets are the clusters that the object is bound to, by name, those that it follows a workload to included.
	// After a failed rescheduling they are whatever Karmada leaves in the binding.
	Targets []Target `json:"targets,omitempty"`
	// Group is the name of the clusterAffinities term in use.
	Group string `json:"group,omitempty"`
	// Failure is the message of a Scheduled condition that is false, or the error that keeps the
	// detector from writing the binding.
	Failure string `json:"failure,omitempty"`
	// Stalled is set when a policy selects the object and Karmada does not act on it. That is no Failure.
	Stalled *Stall `json:"stalled,omitempty"`
	// IdleWeights are the indexes in staticWeightList that matched no feasible cluster.
	IdleWeights []int `json:"idleWeights,omitempty"`
	// Unrequested lists the resources that some cluster has and the workload does not request, so that
	// their amounts decide nothing. It is set only where the placement goes by free room.
	Unrequested []string `json:"unrequested,omitempty"`
	// Suspended lists the Targets to which dispatching is suspended.
	Suspended []string `json:"suspended,omitempty"`

	// Candidates are the other policies whose selectors match the object.
	Candidates []Candidate `json:"rivals,omitempty"`
	// Rounds are the calls to the scheduler that led from the previous state to this one. None means no rescheduling.
	Rounds []Round `json:"rounds,omitempty"`
	// Evictions are those since the previous state. Tolerated are the NoExecute taints under which the object stays.
	Evictions []Eviction `json:"evictions,omitempty"`
	Tolerated []Eviction `json:"tolerated,omitempty"`
	// Deliveries are what the clusters receive, by cluster name.
	Deliveries    []Delivery     `json:"deliveries,omitempty"`
	OverrideNotes []OverrideNote `json:"overrideNotes,omitempty"`
}

// Stall says why an object that a policy selects is not scheduled, such as an absent dependent override.
type Stall struct {
	Policy Ref    `json:"policy"`
	Reason string `json:"reason"`
}

// Target is a cluster's share. It is 0 on a cluster that the object only follows a workload to.
type Target struct {
	Cluster  string `json:"cluster"`
	Replicas int32  `json:"replicas"`
}

// Candidate is a policy that matches an object and does not hold the claim.
type Candidate struct {
	Policy Ref `json:"policy"`
	// Reason says in words why it lost.
	Reason string `json:"reason"`
}

// Round is one call to Karmada's scheduler.
type Round struct {
	// Trigger says in words why the scheduler ran.
	Trigger string `json:"trigger"`
	// Group is the clusterAffinities term that was tried.
	Group    string           `json:"group,omitempty"`
	Clusters []ClusterVerdict `json:"clusters"`
	Failure  string           `json:"failure,omitempty"`
	// Raised is set if maxGroups has made the call fail, or has kept the object from further clusters.
	Raised *Raised `json:"raised,omitempty"`
}

// ClusterVerdict is what the scheduler's plugins made of one cluster.
type ClusterVerdict struct {
	Cluster string `json:"cluster"`
	// FilteredBy names the plugin that refused the cluster, and Reason is its message.
	FilteredBy string        `json:"filteredBy,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Scores     []PluginScore `json:"scores,omitempty"`
	// Room is the estimate of how many more replicas fit, where one was made.
	Room *int32 `json:"room,omitempty"`
	// Weights are those of staticWeightList that match the cluster.
	Weights []int64 `json:"weights,omitempty"`
	// PassedOver is set for a cluster that passed the filters, and that the spread constraints did not select.
	PassedOver bool `json:"passedOver,omitempty"`
}

// PluginScore is one plugin's part of a total score, with its weight applied.
type PluginScore struct {
	Plugin string `json:"plugin"`
	Score  int64  `json:"score"`
}

// Delivery is what one cluster receives.
type Delivery struct {
	Cluster string `json:"cluster"`
	// Base is the manifest before overrides, with the cluster's share of replicas. It may be unknown.
	Base json.RawMessage `json:"base,omitempty"`
	// JSON is the manifest in the cluster's Work. It is empty if there is no Work.
	JSON json.RawMessage `json:"json,omitempty"`
	// Overrides are the policies that were applied, in order.
	Overrides []Ref `json:"overrides,omitempty"`
	// Suspended is set when the Work is held back from the cluster.
	Suspended bool `json:"suspended,omitempty"`
	// Failure is why no Work could be made or updated, and FailedPolicy is the override policy to blame, if known.
	Failure      string `json:"failure,omitempty"`
	FailedPolicy *Ref   `json:"failedPolicy,omitempty"`
	// Faults are the member's reasons to refuse JSON.
	Faults []Fault `json:"faults,omitempty"`
}
