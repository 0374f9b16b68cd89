package scheduling

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// Cycle is one attempt to find a node for a pod. It is valid until the snapshot changes.
type Cycle struct {
	Pod   *corev1.Pod
	State fwk.CycleState
	// Gate is set if the pod never enters the queue.
	Gate      *fwk.Status
	Diagnosis framework.Diagnosis
	// Eligible holds indexes into the snapshot. Feasible and Scores are parallel to it.
	Eligible []int
	Feasible []fwk.NodeInfo
	Scores   []fwk.NodePluginScores
}

// Filter follows the first half of schedulePod.
func (s *Scheduler) Filter(ctx context.Context, pod *corev1.Pod) (*Cycle, error) {
	c := &Cycle{Pod: pod, State: framework.NewCycleState()}
	refused := framework.NewDefaultNodeToStatus()
	c.Diagnosis.NodeToStatus = refused
	for _, plugin := range s.profile.PreEnqueuePlugins() {
		if status := plugin.PreEnqueue(ctx, pod); !status.IsSuccess() {
			c.Gate = status.WithPlugin(plugin.Name())
			refused.SetAbsentNodesStatus(c.Gate)
			return c, nil
		}
	}
	preFiltered, status, preFilterPlugins := s.profile.RunPreFilterPlugins(ctx, c.State, pod)
	if status.IsRejected() {
		refused.SetAbsentNodesStatus(status)
		c.Diagnosis.PreFilterMsg = status.Message()
		return c, nil
	}
	if !status.IsSuccess() {
		return nil, status.AsError()
	}
	if !preFiltered.AllNodes() {
		plugins := sets.List(preFilterPlugins)
		reason := fmt.Sprintf("node(s) didn't satisfy plugin(s) %v", plugins)
		refused.SetAbsentNodesStatus(fwk.NewStatus(fwk.UnschedulableAndUnresolvable, reason).WithPlugin(strings.Join(plugins, ", ")))
	}
	for i, node := range s.Snapshot.Nodes {
		name := node.Node().Name
		if !preFiltered.AllNodes() && !preFiltered.NodeNames.Has(name) {
			continue
		}
		switch status := s.profile.RunFilterPluginsWithNominatedPods(ctx, c.State, pod, node); {
		case status.IsSuccess():
			c.Eligible, c.Feasible = append(c.Eligible, i), append(c.Feasible, node)
		case status.IsRejected():
			refused.Set(name, status)
		default:
			return nil, status.AsError()
		}
	}
	return c, nil
}

// Score follows prioritizeNodes, for a cycle that has eligible nodes.
func (s *Scheduler) Score(ctx context.Context, c *Cycle) error {
	status := s.profile.RunPreScorePlugins(ctx, c.State, c.Pod, c.Feasible)
	if status.IsSuccess() {
		c.Scores, status = s.profile.RunScorePlugins(ctx, c.State, c.Pod, c.Feasible)
	}
	return status.AsError()
}

// Best returns the nodes that share the highest total, less the scores of some plugins. kube-scheduler may take any of them.
func (c *Cycle) Best(ignored ...string) []int {
	var nodes []int
	var highest int64
	for i, scores := range c.Scores {
		total := totalOf(scores, ignored)
		if total > highest {
			highest, nodes = total, nil
		}
		if total == highest {
			nodes = append(nodes, c.Eligible[i])
		}
	}
	return nodes
}

func totalOf(scores fwk.NodePluginScores, ignored []string) int64 {
	total := scores.TotalScore
	for _, score := range scores.Scores {
		if slices.Contains(ignored, score.Name) {
			total -= score.Score
		}
	}
	return total
}

// PendingReason returns the message of the pod's PodScheduled condition after a cycle that found no node,
// and in which preemption finds no victims. Preemption reads the pod afresh, so the informers must hold it.
func (s *Scheduler) PendingReason(ctx context.Context, c *Cycle) (string, error) {
	if c.Gate != nil {
		return c.Gate.Message(), nil
	}
	_, status := s.profile.RunPostFilterPlugins(ctx, c.State, c.Pod, c.Diagnosis.NodeToStatus)
	if !status.IsRejected() {
		return "", status.AsError()
	}
	c.Diagnosis.PostFilterMsg = status.Message()
	return (&framework.FitError{Pod: c.Pod, NumAllNodes: len(s.Snapshot.Nodes), Diagnosis: c.Diagnosis}).Error(), nil
}
