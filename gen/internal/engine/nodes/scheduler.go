package nodes

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/preemption"

	"github.com/docproof/docproof/gen/internal/engine"
)

// scheduler runs scheduling cycles of the default profile over a snapshot.
type scheduler struct {
	cluster      *cluster
	snapshot     *snapshot
	profile      framework.Framework
	nodeAffinity fwk.ScorePlugin
	evaluator    *preemption.Evaluator
}

// cycle is one attempt to find a node for a pod. It is valid until the snapshot changes.
type cycle struct {
	pod   *corev1.Pod
	state fwk.CycleState
	// gate is set if the pod never enters the queue.
	gate      *fwk.Status
	diagnosis framework.Diagnosis
	// eligible holds indexes into the snapshot. feasible and scores are parallel to it.
	eligible []int
	feasible []fwk.NodeInfo
	scores   []fwk.NodePluginScores
}

// attempt follows schedulePod: it filters and scores the nodes. Upstream skips scoring when one node is left; here its scores are still wanted.
func (s *scheduler) attempt(ctx context.Context, owner *engine.Ref, pod *corev1.Pod) (*cycle, error) {
	c := &cycle{pod: pod, state: framework.NewCycleState()}
	c.diagnosis.NodeToStatus = framework.NewDefaultNodeToStatus()
	for _, plugin := range s.profile.PreEnqueuePlugins() {
		if status := plugin.PreEnqueue(ctx, c.pod); !status.IsSuccess() {
			c.gate = status.WithPlugin(plugin.Name())
			c.diagnosis.NodeToStatus.SetAbsentNodesStatus(c.gate)
			return c, nil
		}
	}
	if err := s.filter(ctx, c); err != nil || len(c.eligible) == 0 {
		return c, err
	}
	if len(c.eligible) > MaxEligible {
		return nil, unsupportedf(owner, "",
			"%d nodes are eligible for %s, and past %d kube-scheduler scores only a sample of them", len(c.eligible), owner, MaxEligible)
	}
	status := s.profile.RunPreScorePlugins(ctx, c.state, c.pod, c.feasible)
	if status.IsSuccess() {
		c.scores, status = s.profile.RunScorePlugins(ctx, c.state, c.pod, c.feasible)
	}
	return c, status.AsError()
}

func (s *scheduler) filter(ctx context.Context, c *cycle) error {
	refused := c.diagnosis.NodeToStatus
	preFiltered, status, preFilterPlugins := s.profile.RunPreFilterPlugins(ctx, c.state, c.pod)
	if status.IsRejected() {
		refused.SetAbsentNodesStatus(status)
		c.diagnosis.PreFilterMsg = status.Message()
		return nil
	}
	if !status.IsSuccess() {
		return status.AsError()
	}
	if !preFiltered.AllNodes() {
		plugins := sets.List(preFilterPlugins)
		reason := fmt.Sprintf("node(s) didn't satisfy plugin(s) %v", plugins)
		refused.SetAbsentNodesStatus(fwk.NewStatus(fwk.UnschedulableAndUnresolvable, reason).WithPlugin(strings.Join(plugins, ", ")))
	}
	for i, node := range s.snapshot.nodes {
		name := node.Node().Name
		if !preFiltered.AllNodes() && !preFiltered.NodeNames.Has(name) {
			continue
		}
		switch status := s.profile.RunFilterPluginsWithNominatedPods(ctx, c.state, c.pod, node); {
		case status.IsSuccess():
			c.eligible, c.feasible = append(c.eligible, i), append(c.feasible, node)
		case status.IsRejected():
			refused.Set(name, status)
		default:
			return status.AsError()
		}
	}
	return nil
}

// best returns the nodes that share the highest total. kube-scheduler may take any of them.
func (c *cycle) best() []int {
	var nodes []int
	var highest int64
	for i, score := range c.scores {
		if score.TotalScore > highest {
			highest, nodes = score.TotalScore, nil
		}
		if score.TotalScore == highest {
			nodes = append(nodes, c.eligible[i])
		}
	}
	return nodes
}

// pendingReason returns the message of the pod's PodScheduled condition after a cycle that found no node,
// and in which preemption finds no victims.
func (s *scheduler) pendingReason(ctx context.Context, c *cycle) (string, error) {
	if c.gate != nil {
		return c.gate.Message(), nil
	}
	// Preemption reads the pod afresh from the lister.
	put(s.cluster.informers.Core().V1().Pods(), c.pod)
	_, status := s.profile.RunPostFilterPlugins(ctx, c.state, c.pod, c.diagnosis.NodeToStatus)
	if !status.IsRejected() {
		return "", status.AsError()
	}
	c.diagnosis.PostFilterMsg = status.Message()
	return (&framework.FitError{Pod: c.pod, NumAllNodes: len(s.snapshot.nodes), Diagnosis: c.diagnosis}).Error(), nil
}

// verdicts reports a cycle node by node.
func (s *scheduler) verdicts(ctx context.Context, c *cycle) ([]engine.NodeVerdict, error) {
	verdicts := make([]engine.NodeVerdict, len(s.snapshot.nodes))
	for i, node := range s.cluster.nodes {
		status := c.diagnosis.NodeToStatus.Get(node.Name)
		verdicts[i] = engine.NodeVerdict{Node: node.Name, FilteredBy: status.Plugin(), Reason: status.Message()}
	}
	// The framework reports weighted scores only, so NodeAffinity is asked again for the two figures before that.
	affinity := make(fwk.NodeScoreList, len(c.feasible))
	for i, node := range c.feasible {
		weight, status := s.nodeAffinity.Score(ctx, c.state, c.pod, node)
		if !status.IsSuccess() {
			return nil, status.AsError()
		}
		affinity[i].Score = weight
		verdict := engine.NodeVerdict{Node: node.Node().Name, Eligible: true, Weight: weight, Total: c.scores[i].TotalScore}
		for _, score := range c.scores[i].Scores {
			verdict.Scores = append(verdict.Scores, engine.PluginScore{Plugin: score.Name, Score: score.Score})
		}
		verdicts[c.eligible[i]] = verdict
	}
	status := s.nodeAffinity.ScoreExtensions().NormalizeScore(ctx, c.state, c.pod, affinity)
	for i, node := range c.eligible {
		verdicts[node].Score = affinity[i].Score
	}
	return verdicts, status.AsError()
}
