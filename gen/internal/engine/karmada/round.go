package karmada

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/scheduler/core"
	"github.com/karmada-io/karmada/pkg/scheduler/framework"
	"github.com/karmada-io/karmada/pkg/util"

	"github.com/docproof/docproof/gen/internal/engine"
)

// round explains an outcome.
func (s *scheduler) round(b binding, trigger string, result scheduleResult) engine.Round {
	round := engine.Round{Trigger: trigger}
	if len(b.spec.Placement.ClusterAffinities) > 0 {
		round.Group = result.group
	}
	if result.err != nil {
		round.Failure = result.err.Error()
	}
	// With no constraint that would drop a cluster, selection gives the estimate for each.
	feasible, selected := s.selection(b, &policyv1alpha1.Placement{}, result.byCluster), map[string]*int32(nil)
	if result.err == nil && len(b.spec.Placement.SpreadConstraints) > 0 {
		selected = s.selection(b, b.spec.Placement.DeepCopy(), result.byCluster)
	}
	for _, name := range slices.Sorted(maps.Keys(result.byCluster)) {
		v := result.byCluster[name]
		slices.SortFunc(v.scores, func(a, b engine.PluginScore) int { return cmp.Compare(a.Plugin, b.Plugin) })
		shown := engine.ClusterVerdict{Cluster: name, Scores: v.scores}
		if room := feasible[name]; room != nil {
			shown.Weights, shown.PassedOver = weightsOf(b.spec.Placement, v.cluster), len(selected) > 0 && selected[name] == nil
			if b.spec.Replicas > 0 {
				shown.Room = room
			}
		}
		if len(v.rejections) > 0 {
			shown.FilteredBy, shown.Reason = v.rejections[0].plugin, strings.Join(v.rejections[0].result.Reasons(), ", ")
		}
		round.Clusters = append(round.Clusters, shown)
	}
	if result.err != nil || slices.ContainsFunc(round.Clusters, func(verdict engine.ClusterVerdict) bool { return verdict.PassedOver }) {
		round.Raised = s.raised(b, result)
	}
	return round
}

// selection has upstream select among the feasible clusters again, and returns the room on each that it keeps.
func (s *scheduler) selection(b binding, placement *policyv1alpha1.Placement, byCluster map[string]*pluginResults) map[string]*int32 {
	var feasible framework.ClusterScoreList
	for _, name := range slices.Sorted(maps.Keys(byCluster)) {
		if v := byCluster[name]; len(v.rejections) == 0 {
			scored := framework.ClusterScore{Cluster: v.cluster}
			for _, part := range v.scores {
				scored.Score += part.Score
			}
			feasible = append(feasible, scored)
		}
	}
	// Only a spread constraint can fail, and then the round has failed already.
	estimates, _ := core.SelectClusters(feasible, placement, b.spec, b.status, s.cache.AssigningResourceBindings())
	room := map[string]*int32{}
	for _, estimate := range estimates {
		room[estimate.Name] = &estimate.AllocatableReplicas
	}
	return room
}

func weightsOf(placement *policyv1alpha1.Placement, cluster *clusterv1alpha1.Cluster) (weights []int64) {
	if scheduling := placement.ReplicaScheduling; scheduling != nil && scheduling.WeightPreference != nil {
		for _, weight := range scheduling.WeightPreference.StaticWeightList {
			if util.ClusterMatches(cluster, weight.TargetCluster) {
				weights = append(weights, weight.Weight)
			}
		}
	}
	return weights
}
