package karmada

import (
	"maps"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	clusterlister "github.com/karmada-io/karmada/pkg/generated/listers/cluster/v1alpha1"
	schedulercache "github.com/karmada-io/karmada/pkg/scheduler/cache"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/karmada-io/karmada/pkg/util/names"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// fleet lists the clusters as they would report themselves, with the replicas of earlier steps running.
type fleet struct {
	// ClusterLister is nil: the scheduler's cache only lists.
	clusterlister.ClusterLister
	simulation *simulation
}

func (f fleet) List(labels.Selector) ([]*clusterv1alpha1.Cluster, error) {
	clusters := store.All[*clusterv1alpha1.Cluster](f.simulation.store)
	for i, stored := range clusters {
		reported := *stored
		if modelledNodes(stored) == 0 {
			// The scheduler copies every cluster on every call, and the default models are most of one.
			reported.Spec.ResourceModels = nil
		}
		if used := f.simulation.used[stored.Name]; len(used) > 0 && stored.Status.ResourceSummary != nil {
			summary := *stored.Status.ResourceSummary
			summary.Allocated = quota.Add(summary.Allocated, used)
			reported.Status.ResourceSummary = &summary
		}
		clusters[i] = &reported
	}
	return clusters, nil
}

// modelledNodes counts the nodes that the estimator simulates for a cluster.
func modelledNodes(cluster *clusterv1alpha1.Cluster) (nodes int) {
	if summary := cluster.Status.ResourceSummary; summary != nil {
		for _, grade := range summary.AllocatableModelings {
			nodes += min(max(grade.Count, 0), engine.MaxNodes+1)
		}
	}
	return nodes
}

// usage adds up what the bindings place on each cluster.
func (sim *simulation) usage() map[string]corev1.ResourceList {
	used := map[string]corev1.ResourceList{}
	for _, b := range sim.bindings() {
		sim.spend(int64(len(b.spec.Clusters)) * costPerCluster)
		for _, target := range b.spec.Clusters {
			share := &workv1alpha2.ResourceBinding{Spec: *b.spec}
			share.Spec.Clusters = []workv1alpha2.TargetCluster{target}
			var pods int64
			for _, component := range componentsOn(b.spec, target) {
				pods += int64(component.Replicas)
			}
			if pods > 0 {
				requests := helper.CalculateResourceUsage(share)
				requests[corev1.ResourcePods] = *resource.NewQuantity(pods, resource.DecimalSI)
				used[target.Name] = quota.Add(used[target.Name], requests)
			}
		}
	}
	return used
}

// componentsOn returns the pods that a binding runs on one of its clusters.
func componentsOn(spec *workv1alpha2.ResourceBindingSpec, target workv1alpha2.TargetCluster) []workv1alpha2.Component {
	if len(spec.Components) > 0 {
		return spec.Components
	}
	only := workv1alpha2.Component{Name: spec.Resource.Name, Replicas: target.Replicas}
	if needs := spec.ReplicaRequirements; needs != nil {
		only.ReplicaRequirements = &workv1alpha2.ComponentReplicaRequirements{NodeClaim: needs.NodeClaim, ResourceRequest: needs.ResourceRequest}
	}
	return []workv1alpha2.Component{only}
}

// freeCapacity gives back the room that this step has freed, if a controller is waiting for some.
// It reports whether there was any.
func (sim *simulation) freeCapacity() (freed bool) {
	if len(sim.queue.failed) == 0 || len(sim.used) == 0 {
		return false
	}
	current := sim.usage()
	for cluster, used := range sim.used {
		for name, before := range maps.Clone(used) {
			if now := current[cluster][name]; now.Cmp(before) < 0 {
				used[name], freed = now, true
			}
		}
	}
	if freed {
		sim.queue.changes++
	}
	return freed
}

// assume follows updateAssumptionsCache: the scheduler reserves room for what it has just placed.
func (s *scheduler) assume(b binding) {
	if !s.Settings.Enabled(features.SchedulingOvercommitProtection) || !b.spec.IsWorkload() || b.GetNamespace() == "" {
		return
	}
	s.forget(b)
	for _, target := range b.spec.Clusters {
		s.cache.AssigningResourceBindings().Assume(names.NamespacedKey(b.GetNamespace(), b.GetName()), target.Name,
			schedulercache.AssumedWorkload{Namespace: b.GetNamespace(), Components: componentsOn(b.spec, target)})
	}
	s.records[b.templateKey()].assumedUntil = s.setTimer(schedulercache.DefaultAssumptionTTL)
}

func (s *scheduler) forget(b binding) {
	s.cache.AssigningResourceBindings().ReleaseAssumption(names.NamespacedKey(b.GetNamespace(), b.GetName()))
	s.records[b.templateKey()].assumedUntil = time.Time{}
}

// reviewAssumptions drops the reservations that have timed out, or whose pods are healthy.
func (s *scheduler) reviewAssumptions() {
	for _, b := range s.bindings() {
		switch r := s.records[b.templateKey()]; {
		case r.assumedUntil.IsZero():
		case s.members == healthyAtOnce || s.now.After(r.assumedUntil):
			s.forget(b)
		case s.healthProblem == nil:
			s.healthProblem = newProblem(engine.NeedsMembers, &r.ref, "",
				"the result depends on pod health: under SchedulingOvercommitProtection the scheduler reserves room for %s "+
					"until its pods are healthy or %s has passed; turn the gate off, or wait that long between steps",
				r.ref, schedulercache.DefaultAssumptionTTL)
		}
	}
}
