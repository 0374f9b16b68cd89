package karmada

import (
	"maps"
	"slices"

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
	"github.com/docproof/docproof/gen/internal/engine/member"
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
		if summary := stored.Status.ResourceSummary; summary == nil || len(summary.AllocatableModelings) == 0 {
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

// usage adds up what runs on each cluster. Where no member can tell, that is what the bindings place.
func (sim *simulation) usage() map[string]corev1.ResourceList {
	used := map[string]corev1.ResourceList{}
	for name, m := range sim.members {
		if running := m.InUse(); len(running) > 0 {
			used[name] = running
		}
	}
	for _, b := range sim.bindings() {
		if sim.withMembers && member.ReportsStatus(b.templateKey().GroupKind) {
			continue
		}
		sim.spend(int64(len(b.spec.Clusters)) * costPerCluster)
		for _, target := range b.spec.Clusters {
			if share := usageOn(b.spec, target); len(share) > 0 {
				used[target.Name] = quota.Add(used[target.Name], share)
			}
		}
	}
	for name, counted := range sim.counted {
		used[name] = quota.Subtract(used[name], counted)
	}
	return used
}

// usageOn returns what a binding's pods on one cluster request, with their number. It is nil if there are none.
func usageOn(spec *workv1alpha2.ResourceBindingSpec, target workv1alpha2.TargetCluster) corev1.ResourceList {
	var pods int64
	for _, component := range componentsOn(spec, target) {
		pods += int64(component.Replicas)
	}
	if pods == 0 {
		return nil
	}
	share := &workv1alpha2.ResourceBinding{Spec: *spec}
	share.Spec.Clusters = []workv1alpha2.TargetCluster{target}
	requests := helper.CalculateResourceUsage(share)
	requests[corev1.ResourcePods] = *resource.NewQuantity(pods, resource.DecimalSI)
	return requests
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
func (s *scheduler) assume(old, b binding) {
	if !s.Settings.Enabled(features.SchedulingOvercommitProtection) || !b.spec.IsWorkload() || b.GetNamespace() == "" {
		return
	}
	before := s.assumed[b.key()]
	s.forget(b.key())
	clusters := map[string]reservation{}
	for _, target := range b.spec.Clusters {
		clusters[target.Name] = reservation{
			components:   componentsOn(b.spec, target),
			turnsHealthy: before[target.Name].turnsHealthy || !slices.Contains(old.spec.Clusters, target) || !old.isHealthyOn(target.Name),
		}
	}
	s.reserve(b.key(), clusters)
	s.setTimer(task{controller: assumptionExpiry, key: b.key()}, schedulercache.DefaultAssumptionTTL)
}

// reservation is the room that is kept for a binding on one cluster.
type reservation struct {
	components []workv1alpha2.Component
	// turnsHealthy is set if the cluster will report the workload as newly healthy. Otherwise only time ends the reservation.
	turnsHealthy bool
}

func (s *scheduler) reserve(key store.Key, clusters map[string]reservation) {
	s.assumed[key] = clusters
	for cluster, reserved := range clusters {
		s.cache.AssigningResourceBindings().Assume(names.NamespacedKey(key.Namespace, key.Name), cluster,
			schedulercache.AssumedWorkload{Namespace: key.Namespace, Components: reserved.components})
	}
}

func (s *scheduler) forget(key store.Key) {
	s.cache.AssigningResourceBindings().ReleaseAssumption(names.NamespacedKey(key.Namespace, key.Name))
	delete(s.assumed, key)
	delete(s.timers, task{controller: assumptionExpiry, key: key})
}

func (b binding) isHealthyOn(cluster string) bool {
	item, _ := helper.FindTargetStatusItemByCluster(b.status.AggregatedStatus, cluster)
	return item.Health == workv1alpha2.ResourceHealthy
}

// releaseHealthy follows releaseHealthyClusterAssumptions. It runs between instants, as the members' reports of room do.
func (s *scheduler) releaseHealthy() {
	s.awaitsHealth = false
	for key, clusters := range s.assumed {
		b, _ := asBinding(s.store.Find(key))
		s.awaitsHealth = s.awaitsHealth || s.timers[task{controller: assumptionExpiry, key: key}].After(s.now)
		for cluster, reserved := range clusters {
			if reserved.turnsHealthy && b.isHealthyOn(cluster) {
				s.cache.AssigningResourceBindings().ReleaseClusterAssumption(names.NamespacedKey(key.Namespace, key.Name), cluster)
				delete(clusters, cluster)
			}
		}
	}
}
