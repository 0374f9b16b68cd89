package karmada

import (
	"cmp"
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	schedulercache "github.com/karmada-io/karmada/pkg/scheduler/cache"
	"github.com/karmada-io/karmada/pkg/scheduler/core"
	"github.com/karmada-io/karmada/pkg/scheduler/framework/plugins/clusteraffinity"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/indexregistry"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// scheduler is a simulation's karmada-scheduler.
type scheduler struct {
	*simulation
	cache schedulercache.Cache
	// algorithm is nil until it is needed.
	algorithm *algorithm
	// last is the binding that was looked at last in this instant. It is finished with before another begins.
	last store.Key
	// filterOrder holds the filters that are known to run before all others, in order.
	filterOrder []string

	// assumed holds the reservations by binding and cluster.
	assumed map[store.Key]map[string]reservation
	// awaitsHealth is set while a reservation from an earlier instant has not expired.
	awaitsHealth bool
	// parking is how long an unschedulable binding waits, once that has been chosen.
	parking time.Duration
}

func newScheduler(sim *simulation) *scheduler {
	var groups cache.Indexer
	if sim.Settings.Enabled(features.WorkloadAffinity) {
		groups = cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{
			indexregistry.ResourceBindingIndexByAffinityGroup: func(object any) ([]string, error) {
				return []string{groupsOf(&object.(*workv1alpha2.ResourceBinding).Spec).AffinityGroup}, nil
			},
			indexregistry.ResourceBindingIndexByAntiAffinityGroup: func(object any) ([]string, error) {
				return []string{groupsOf(&object.(*workv1alpha2.ResourceBinding).Spec).AntiAffinityGroup}, nil
			},
		})
	}
	// Assumptions expire on the simulated clock, so the real one must never get there.
	return &scheduler{simulation: sim, assumed: map[store.Key]map[string]reservation{}, cache: schedulercache.NewCache(fleet{simulation: sim}, groups, maxWait)}
}

func groupsOf(spec *workv1alpha2.ResourceBindingSpec) workv1alpha2.WorkloadAffinityGroups {
	return *cmp.Or(spec.WorkloadAffinityGroups, &workv1alpha2.WorkloadAffinityGroups{})
}

// index keeps the workload affinity plugins' view of the ResourceBindings current.
func (s *scheduler) index(old, current binding) {
	groups := s.cache.ResourceBindingIndexer()
	object, ok := cmp.Or(current.Object, old.Object).(*workv1alpha2.ResourceBinding)
	// These fail only for an object with no name.
	switch {
	case groups == nil || !ok:
	case current.Object == nil:
		_ = groups.Delete(object)
	default:
		_ = groups.Update(object)
	}
}

func (s *scheduler) release() {
	if s.algorithm != nil {
		s.algorithm.release()
	}
}

// scheduleResult is the result of one call to the generic scheduler.
type scheduleResult struct {
	group     string
	clusters  []workv1alpha2.TargetCluster
	err       error
	byCluster map[string]*pluginResults
	// unordered counts the clusters at the end whose order is a map's.
	unordered int
}

// schedule calls the generic scheduler for one clusterAffinities term, making whatever choices that takes.
func (s *scheduler) schedule(b binding, group string) scheduleResult {
	r := s.records[b.templateKey()]
	spec := *b.spec
	spec.Clusters = s.chooseClusterOrder(&spec, r.unordered)
	if r.tie != "" || !divides(&spec) {
		return s.call(spec, *b.status, group, cmp.Or(r.tie, ascendingUID))
	}
	ascending, descending := s.call(spec, *b.status, group, ascendingUID), s.call(spec, *b.status, group, descendingUID)
	if slices.Equal(ascending.clusters, descending.clusters) || s.chooseTie(r) == ascendingUID {
		return ascending
	}
	return descending
}

func divides(spec *workv1alpha2.ResourceBindingSpec) bool {
	return spec.Replicas > 0 && spec.Placement.ReplicaSchedulingType() == policyv1alpha1.ReplicaSchedulingTypeDivided
}

func (s *scheduler) call(spec workv1alpha2.ResourceBindingSpec, status workv1alpha2.ResourceBindingStatus, group string, uid types.UID) scheduleResult {
	result := scheduleResult{group: group, byCluster: map[string]*pluginResults{}}
	if s.algorithm == nil {
		if s.algorithm, result.err = takeAlgorithm(s.Settings.Plugins); result.err != nil {
			s.abort(engine.Crashed, nil, "", "Karmada's scheduler cannot start: %v", result.err)
		}
	}
	if s.spend(s.costOfScheduling(&spec)); s.problem != nil {
		return result
	}
	s.readsRoom = s.readsRoom || readsCapacity(&spec)
	// The scheduler writes into the placement that it is given.
	spec.Placement, spec.Resource.UID, status.SchedulerObservedAffinityName = spec.Placement.DeepCopy(), uid, group
	s.algorithm.Cache, s.algorithm.byCluster = s.cache, result.byCluster
	scheduled, err := s.algorithm.generic.Schedule(s.ctx, &spec, &status,
		&core.ScheduleAlgorithmOption{EnableEmptyWorkloadPropagation: s.Settings.EnableEmptyWorkloadPropagation})
	result.clusters, result.err = scheduled.SuggestedClusters, err
	result.unordered = sortUnordered(&spec, &status, result.clusters)
	return result
}

// recordResult notes a scheduling in the object's record.
func (s *scheduler) recordResult(old, updated binding, result scheduleResult, rounds []engine.Round) {
	r := s.records[old.templateKey()]
	moved := !slices.Equal(old.spec.Clusters, updated.spec.Clusters)
	if moved {
		r.unordered = result.unordered
	}
	r.idleWeights = idleWeights(old.spec.Placement, result.byCluster)
	if r.eligible = nil; s.hasCommands {
		for _, cluster := range feasibleClusters(old.spec.Placement, result.byCluster) {
			r.eligible = append(r.eligible, cluster.Name)
		}
		slices.Sort(r.eligible)
	}
	// The scheduler's own write enqueues it again, and a second call that changes nothing explains nothing.
	if len(r.rounds) == 0 || !slices.Equal(targetsOf(old.spec), targetsOf(updated.spec)) || old.failure() != updated.failure() {
		r.rounds = append(r.rounds, rounds...)
	}
}

// idleWeights lists the static weights that match no cluster that could receive replicas.
func idleWeights(placement *policyv1alpha1.Placement, byCluster map[string]*pluginResults) []int {
	if placement.ReplicaScheduling == nil || placement.ReplicaScheduling.WeightPreference == nil {
		return nil
	}
	feasible := feasibleClusters(placement, byCluster)
	var idle []int
	for i, weight := range placement.ReplicaScheduling.WeightPreference.StaticWeightList {
		if len(feasible) > 0 && !slices.ContainsFunc(feasible, func(c *clusterv1alpha1.Cluster) bool { return util.ClusterMatches(c, weight.TargetCluster) }) {
			idle = append(idle, i)
		}
	}
	return idle
}

// feasibleClusters returns the clusters that could receive replicas under any clusterAffinities term.
func feasibleClusters(placement *policyv1alpha1.Placement, byCluster map[string]*pluginResults) (feasible []*clusterv1alpha1.Cluster) {
	for _, v := range byCluster {
		if len(v.rejections) == 0 || waitsInAnotherTerm(placement, v) {
			feasible = append(feasible, v.cluster)
		}
	}
	return feasible
}

// waitsInAnotherTerm reports whether a cluster would be feasible under another clusterAffinities term.
func waitsInAnotherTerm(placement *policyv1alpha1.Placement, v *pluginResults) bool {
	return len(v.rejections) == 1 && v.rejections[0].plugin == clusteraffinity.Name &&
		slices.ContainsFunc(placement.ClusterAffinities, func(term policyv1alpha1.ClusterAffinityTerm) bool {
			return util.ClusterMatches(v.cluster, term.ClusterAffinity)
		})
}
