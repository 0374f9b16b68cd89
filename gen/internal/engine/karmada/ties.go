package karmada

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/scheduler/framework"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"k8s.io/apimachinery/pkg/types"
)

// This file holds the places where a real scheduler can go more than one way.

// A UID of each tie order.
const (
	ascendingUID  types.UID = "00000000-0000-4000-8000-000000000001"
	descendingUID types.UID = "00000000-0000-4000-8000-000000000000"
)

// DescendingTies reports whether Karmada gives the ties of a workload with this UID to the cluster
// whose name sorts last.
func DescendingTies(uid string) bool {
	equals := []workv1alpha2.TargetCluster{{Name: "a", Replicas: 1}, {Name: "b", Replicas: 1}}
	return slices.Contains(helper.SpreadReplicasByTargetClusters(1, equals, nil, types.UID(uid)), equals[1])
}

// maxCombinedTies is how many workloads that cannot affect each other have their ties combined in every way.
// Further ones go with the last of those, which still shows each of them both ways. Past manyTemplates, all go with the first.
const (
	maxCombinedTies = 4
	manyTemplates   = 30
)

// chooseTie settles an object's tie order for the rest of its life.
func (sim *simulation) chooseTie(r *record) types.UID {
	if (len(sim.ties) >= maxCombinedTies || len(sim.ties) > 0 && sim.templates > manyTemplates) && !sim.workloadsInteract() {
		r.tie = sim.ties[len(sim.ties)-1]
	} else {
		r.tie = []types.UID{ascendingUID, descendingUID}[sim.choices.choose(2)]
	}
	sim.ties = append(sim.ties, r.tie)
	return r.tie
}

func (sim *simulation) workloadsInteract() bool {
	return slices.ContainsFunc(sim.bindings(), func(b binding) bool {
		return b.spec.PropagateDeps || b.spec.WorkloadAffinityGroups != nil ||
			readsCapacity(b.spec) && (len(sim.Request.Steps) > 0 || sim.Settings.Enabled(features.SchedulingOvercommitProtection))
	})
}

// readsCapacity reports whether free room can have any bearing on where a binding goes.
func readsCapacity(spec *workv1alpha2.ResourceBindingSpec) bool {
	placement := spec.Placement
	if placement == nil || !spec.IsWorkload() {
		return false
	}
	return len(placement.SpreadConstraints) > 0 || aggregates(spec) ||
		divides(spec) && placement.ReplicaScheduling.WeightPreference != nil && placement.ReplicaScheduling.WeightPreference.DynamicWeight != ""
}

func aggregates(spec *workv1alpha2.ResourceBindingSpec) bool {
	return divides(spec) && spec.Placement.ReplicaScheduling.ReplicaDivisionPreference == policyv1alpha1.ReplicaDivisionPreferenceAggregated
}

// pick returns the index of the binding to schedule next. The detector's workers run side by side,
// so bindings reach the scheduler in any order, and that matters where they contend.
func (s *scheduler) pick(waiting []task) int {
	if i, found := slices.BinarySearchFunc(waiting, task{controller: bindingScheduler, key: s.last}, task.compare); found {
		return i
	}
	if !s.Settings.Enabled(features.WorkloadAffinity) && !s.Settings.Enabled(features.SchedulingOvercommitProtection) && !s.underQuota() {
		return 0
	}
	var pending []binding
	for i, t := range waiting {
		if t.controller != bindingScheduler {
			break
		}
		b, exists := asBinding(s.store.Find(t.key))
		if !exists {
			return i
		}
		pending = append(pending, b)
	}
	contenders := []int{0}
	for n := 0; n < len(contenders); n++ {
		s.spend(int64(len(pending)) * costPerListed)
		for i, other := range pending {
			if s.contend(pending[contenders[n]], other) && !slices.Contains(contenders, i) {
				contenders = append(contenders, i)
			}
		}
	}
	return contenders[s.choices.choose(len(contenders))]
}

// contend reports whether scheduling one binding can change where the other goes.
func (s *scheduler) contend(a, b binding) bool {
	x, y := groupsOf(a.spec), groupsOf(b.spec)
	sameNamespace, workloads := a.GetNamespace() == b.GetNamespace(), a.spec.IsWorkload() && b.spec.IsWorkload()
	return sameNamespace && x.AffinityGroup != "" && x.AffinityGroup == y.AffinityGroup ||
		sameNamespace && x.AntiAffinityGroup != "" && x.AntiAffinityGroup == y.AntiAffinityGroup ||
		sameNamespace && workloads && s.underQuota() ||
		workloads && s.Settings.Enabled(features.SchedulingOvercommitProtection) && (readsCapacity(a.spec) || readsCapacity(b.spec))
}

// chooseReasons decides which filter the message of a failure blames for each cluster that several refuse.
func (s *scheduler) chooseReasons(result scheduleResult) {
	failure, ok := errors.AsType[*framework.FitError](result.err)
	if !ok {
		return
	}
	for {
		undecided := map[string]bool{}
		for name, v := range result.byCluster {
			slices.SortStableFunc(v.rejections, func(a, b rejection) int { return cmp.Compare(s.filterIndex(a), s.filterIndex(b)) })
			failure.Diagnosis.ClusterToResultMap[name] = v.rejections[0].result
			if len(v.rejections) > 1 && s.filterIndex(v.rejections[0]) == len(s.filterOrder) {
				for _, o := range v.rejections {
					undecided[o.plugin] = true
				}
			}
		}
		if len(undecided) == 0 {
			return
		}
		s.filterOrder = append(s.filterOrder, slices.Sorted(maps.Keys(undecided))[s.choices.choose(len(undecided))])
	}
}

func (s *scheduler) filterIndex(o rejection) int {
	if turn := slices.Index(s.filterOrder, o.plugin); turn >= 0 {
		return turn
	}
	return len(s.filterOrder)
}

// sortUnordered gives a fixed order to the end of a result, and returns how long that end is. When an
// Aggregated workload grows within some of its clusters, upstream appends the others in a map's order.
func sortUnordered(spec *workv1alpha2.ResourceBindingSpec, status *workv1alpha2.ResourceBindingStatus, result []workv1alpha2.TargetCluster) int {
	if !aggregates(spec) || util.RescheduleRequired(spec.RescheduleTriggeredAt, status.LastScheduledTime) ||
		slices.ContainsFunc(result, func(c workv1alpha2.TargetCluster) bool { return c.Replicas > 0 && !spec.TargetContains(c.Name) }) {
		return 0
	}
	start := len(result)
	for start > 0 && (result[start-1].Replicas == 0 || slices.Contains(spec.Clusters, result[start-1])) {
		start--
	}
	if start == 0 || result[start-1].Replicas < spec.AssignedReplicasForCluster(result[start-1].Name) {
		return 0
	}
	slices.SortFunc(result[start:], func(a, b workv1alpha2.TargetCluster) int { return cmp.Compare(a.Name, b.Name) })
	return len(result) - start
}

// chooseClusterOrder returns a binding's clusters, with an order chosen for the last few. When an
// Aggregated workload shrinks, the order decides which of two equal shares is kept.
func (s *scheduler) chooseClusterOrder(spec *workv1alpha2.ResourceBindingSpec, unordered int) []workv1alpha2.TargetCluster {
	clusters := slices.Clone(spec.Clusters)
	if !aggregates(spec) || util.GetSumOfReplicas(clusters) <= spec.Replicas {
		return clusters
	}
	for i := max(0, len(clusters)-unordered); i < len(clusters); i++ {
		var equals []int
		for j := i; j < len(clusters); j++ {
			if j == i || clusters[j].Replicas > 0 && clusters[j].Replicas == clusters[i].Replicas {
				equals = append(equals, j)
			}
		}
		j := equals[s.choices.choose(len(equals))]
		clusters[i], clusters[j] = clusters[j], clusters[i]
	}
	return clusters
}
