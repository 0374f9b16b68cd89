package karmada

import (
	"cmp"
	"maps"
	"slices"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// observe adds to a step's state what an idle simulation holds.
func (sim *simulation) observe(state engine.State) engine.State {
	if sim.checkApplicationFailover(); sim.problem == nil {
		state.Objects, state.Preserved = sim.read(), sim.preserved()
	}
	for _, key := range sim.order {
		template, r := sim.template(key), sim.records[key]
		if sim.problem == nil && template != nil && (r.ref.IsTemplate() || sim.claimingPolicy(template).Object != nil) {
			state.Bindings = append(state.Bindings, sim.describe(key, template))
			sim.confineTo(key)
		}
	}
	state.Preserved = slices.DeleteFunc(state.Preserved, state.StillSends)
	return state
}

func (sim *simulation) describe(key store.Key, template *unstructured.Unstructured) engine.Binding {
	r, holder := sim.records[key], sim.claimingPolicy(template)
	sim.checkOmitted(key, template)
	sim.checkAPIVersion(key, template)
	shown := engine.Binding{Object: r.ref, Policy: sim.refOf(holder), HasReplicas: sim.hasReplicas(template), Rounds: r.rounds}

	b, bound := asBinding(sim.store.Find(bindingKey(key)))
	if bound && b.templateKey() != key {
		// Two kinds of one name from different groups cannot share the binding's name.
		b, bound = binding{}, false
	}
	if bound {
		shown.Targets, shown.RequiredBy = targetsOf(b.spec), sim.requiredBy(b)
	}
	if bound && b.spec.Placement != nil {
		shown.Replicas, shown.Failure, shown.IdleWeights = b.spec.Replicas, b.failure(), r.idleWeights
		shown.HasComponents, shown.Unrequested, shown.Suspended = len(b.spec.Components) > 0, sim.unrequested(b), suspendedTargets(b.spec)
		if len(b.spec.Placement.ClusterAffinities) > 0 {
			shown.Group = b.status.SchedulerObservedAffinityName
		}
	} else {
		shown.Replicas = sim.readReplicas(template)
	}

	winner := holder
	if holder.Object == nil {
		winner = sim.bestMatch(template)
	} else if shown.SchedulingType = string(holder.spec.Placement.ReplicaSchedulingType()); bound && b.spec.Placement != nil {
		shown.SchedulingType = string(b.spec.Placement.ReplicaSchedulingType())
	}
	if winner.Object != nil {
		if reason := sim.stall(template, winner, b); reason != "" {
			shown.Stalled = &engine.Stall{Policy: *sim.refOf(winner), Reason: reason}
		} else if r.detectorError != nil {
			shown.Failure = r.detectorError.Error()
		}
		if sim.Request.Explain {
			shown.Candidates = sim.candidates(template, winner)
		}
	}

	if key.GroupKind == namespaceKind && !bound {
		// The namespace controller makes Works with no binding.
		for _, cluster := range slices.Sorted(maps.Keys(r.attempts)) {
			if sim.store.Find(clusterKey(cluster)) != nil {
				shown.Targets = append(shown.Targets, engine.Target{Cluster: cluster})
			}
		}
	}
	if sim.Request.Deliver {
		for _, target := range shown.Targets {
			shown.Deliveries = append(shown.Deliveries, sim.delivery(key, target.Cluster))
		}
	}
	if sim.Request.Explain && bound {
		shown.Evictions = r.evictions
		shown.Tolerated = sim.tolerated(b)
	}
	if sim.Request.Explain && sim.Request.Deliver {
		shown.OverrideNotes = sim.overrideNotes(key, template, shown.Targets)
	}
	return shown
}

// targetsOf lists a binding's own clusters and those of the workloads that it follows, by name.
func targetsOf(spec *workv1alpha2.ResourceBindingSpec) (targets []engine.Target) {
	for _, target := range spec.Clusters {
		targets = append(targets, engine.Target{Cluster: target.Name, Replicas: target.Replicas})
	}
	for _, workload := range spec.RequiredBy {
		for _, target := range workload.Clusters {
			targets = append(targets, engine.Target{Cluster: target.Name})
		}
	}
	slices.SortStableFunc(targets, func(a, b engine.Target) int { return cmp.Compare(a.Cluster, b.Cluster) })
	return slices.CompactFunc(targets, func(a, b engine.Target) bool { return a.Cluster == b.Cluster })
}

func (sim *simulation) requiredBy(b binding) (workloads []engine.Ref) {
	for _, workload := range b.spec.RequiredBy {
		key := store.Key{GroupKind: bindingKind, ObjectKey: client.ObjectKey{Namespace: workload.Namespace, Name: workload.Name}}
		if ref := sim.subject(key); ref != nil {
			workloads = append(workloads, *ref)
		}
	}
	slices.SortFunc(workloads, func(a, b engine.Ref) int { return cmp.Compare(a.String(), b.String()) })
	return workloads
}

// suspendedTargets follows shouldSuspendDispatching.
func suspendedTargets(spec *workv1alpha2.ResourceBindingSpec) (clusters []string) {
	if spec.Suspension == nil {
		return nil
	}
	named := ptr.Deref(spec.Suspension.DispatchingOnClusters, policyv1alpha1.SuspendClusters{}).ClusterNames
	for _, target := range targetsOf(spec) {
		if ptr.Deref(spec.Suspension.Dispatching, false) || slices.Contains(named, target.Cluster) {
			clusters = append(clusters, target.Cluster)
		}
	}
	return clusters
}
