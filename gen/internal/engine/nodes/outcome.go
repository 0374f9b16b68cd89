package nodes

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"github.com/docproof/docproof/gen/internal/engine"
)

// view is the nodes as the workload's first pod finds them.
type view = []engine.NodeVerdict

type outcome struct {
	engine.Spread
	view int
}

// recordView judges the nodes for the workload's first pod, and returns the index of that view.
func (s *search) recordView() (int, error) {
	verdicts, err := s.firstVerdicts()
	if err != nil {
		return 0, err
	}
	key, err := json.Marshal(verdicts)
	if _, known := s.viewAt[string(key)]; !known {
		s.viewAt[string(key)] = len(s.views)
		s.views = append(s.views, verdicts)
	}
	return s.viewAt[string(key)], err
}

func (s *search) firstVerdicts() (view, error) {
	named := s.batches[s.own].pod.Pod.Spec.NodeName
	if named == "" {
		cycle, err := s.attempt(s.own)
		if err != nil {
			return nil, err
		}
		return s.scheduler.verdicts(s.ctx, cycle)
	}
	var verdicts view
	for _, node := range s.scheduler.cluster.nodes {
		verdict := engine.NodeVerdict{Node: node.Name, Eligible: node.Name == named}
		if !verdict.Eligible {
			verdict.FilteredBy, verdict.Reason = names.NodeName, "the pod names another node, and bypasses the scheduler"
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// record notes where the workload's pods stand once nothing more can be placed.
func (s *search) record(at queueState, pendingReason string) error {
	spread := engine.Spread{Pods: slices.Clone(s.ownRunning), PendingReason: pendingReason}
	for _, assignment := range s.assignments {
		if assignment >= assignmentOf(s.own, 0) {
			spread.Pods[assignment%engine.MaxNodes]++
		}
	}
	for i := s.own; i < len(s.batches); i++ {
		spread.Pending += s.batches[i].count - s.placed[i]
	}
	if s.batches[s.own].ordered && spread.Pending > 1 {
		spread.Pending, spread.Uncreated = 1, spread.Pending-1
	}
	key, err := json.Marshal(spread)
	s.outcomes[string(binary.AppendUvarint(key, uint64(at.view)))] = outcome{spread, at.view}
	if len(s.outcomes) > MaxOutcomes {
		return problemf(engine.OverLimit, s.batches[s.own].owner, "",
			"ties can place the pods of %s in more than %d ways: use fewer nodes, or nodes that do not tie", s.batches[s.own].owner, MaxOutcomes)
	}
	return err
}

// placement orders the outcomes larger first, reading the nodes from the top.
func (s *search) placement() *engine.PodPlacement {
	outcomes := slices.SortedFunc(maps.Values(s.outcomes), func(a, b outcome) int {
		return cmp.Or(slices.Compare(b.Pods, a.Pods), cmp.Compare(a.view, b.view), cmp.Compare(a.PendingReason, b.PendingReason))
	})
	placement := &engine.PodPlacement{Nodes: s.views[outcomes[0].view], Scored: true}
	for _, outcome := range outcomes {
		if len(s.views) > 1 {
			outcome.Nodes = s.views[outcome.view]
		}
		placement.Spreads = append(placement.Spreads, outcome.Spread)
	}
	return placement
}
