package nodes

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// scheduler is kube-scheduler on the example's nodes.
type scheduler struct {
	*scheduling.Scheduler
	cluster *cluster
}

func newScheduler(ctx context.Context, cluster *cluster) (*scheduler, error) {
	upstream, err := scheduling.New(ctx, cluster.client, cluster.informers, cluster.nodes)
	return &scheduler{upstream, cluster}, err
}

// attempt filters and scores the nodes. Upstream skips scoring when one node is left; here its scores are still wanted.
func (s *scheduler) attempt(ctx context.Context, owner *engine.Ref, pod *corev1.Pod) (*scheduling.Cycle, error) {
	c, err := s.Filter(ctx, pod)
	if err != nil || len(c.Eligible) == 0 {
		return c, err
	}
	if len(c.Eligible) > scheduling.MaxEligible {
		return nil, unsupportedf(owner, "",
			"%d nodes are eligible for %s, and past %d kube-scheduler scores only a sample of them", len(c.Eligible), owner, scheduling.MaxEligible)
	}
	return c, s.Score(ctx, c)
}

func (s *scheduler) pendingReason(ctx context.Context, c *scheduling.Cycle) (string, error) {
	put(s.cluster.informers.Core().V1().Pods(), c.Pod)
	return s.PendingReason(ctx, c)
}

func (s *scheduler) add(node int, pods *batch, phase phase) {
	info, waiting := s.Snapshot.Nodes[node], s.Snapshot.Nominated
	if phase == nominated {
		waiting[info.Node().Name] = append(waiting[info.Node().Name], pods.infos[phase])
	} else {
		info.AddPodInfo(pods.infos[phase])
	}
}

func (s *scheduler) remove(logger klog.Logger, node int, pods *batch, phase phase) error {
	info, waiting := s.Snapshot.Nodes[node], s.Snapshot.Nominated
	if phase != nominated {
		return info.RemovePod(logger, pods.infos[phase].Pod)
	}
	name := info.Node().Name
	at := slices.Index(waiting[name], fwk.PodInfo(pods.infos[phase]))
	waiting[name] = slices.Delete(waiting[name], at, at+1)
	return nil
}

// verdicts reports a cycle node by node.
func (s *scheduler) verdicts(ctx context.Context, c *scheduling.Cycle) ([]engine.NodeVerdict, error) {
	verdicts := make([]engine.NodeVerdict, len(s.Snapshot.Nodes))
	for i, node := range s.cluster.nodes {
		status := c.Diagnosis.NodeToStatus.Get(node.Name)
		verdicts[i] = engine.NodeVerdict{Node: node.Name, FilteredBy: status.Plugin(), Reason: status.Message()}
	}
	// The framework reports weighted scores only, so NodeAffinity is asked again for the two figures before that.
	affinity := make(fwk.NodeScoreList, len(c.Feasible))
	for i, node := range c.Feasible {
		weight, status := s.NodeAffinity.Score(ctx, c.State, c.Pod, node)
		if !status.IsSuccess() {
			return nil, status.AsError()
		}
		affinity[i].Score = weight
		verdict := engine.NodeVerdict{Node: node.Node().Name, Eligible: true, Weight: weight, Total: c.Scores[i].TotalScore}
		for _, score := range c.Scores[i].Scores {
			verdict.Scores = append(verdict.Scores, engine.PluginScore{Plugin: score.Name, Score: score.Score})
		}
		verdicts[c.Eligible[i]] = verdict
	}
	status := s.NodeAffinity.ScoreExtensions().NormalizeScore(ctx, c.State, c.Pod, affinity)
	for i, node := range c.Eligible {
		verdicts[node].Score = affinity[i].Score
	}
	return verdicts, status.AsError()
}
