package nodes

import (
	"context"
	"encoding/binary"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/docproof/docproof/gen/internal/engine"
)

// search follows every tie, depth first, and visits equal states once.
//
// Batches are released in order. A batch places pods until one does not fit. Then the released batches
// that still wait are tried again, earliest first, since the new pods may be what they were waiting for;
// when none of them fits, the next batch is released.
type search struct {
	ctx        context.Context
	scheduler  *scheduler
	work       *budget
	complexity int
	// batches ends with the workload's own, from index own on.
	batches []*batch
	own     int

	// assignments holds the scheduled pods, sorted, and placed counts them by batch.
	assignments []assignment
	placed      []int
	// running counts the pods that came with a node, and ownRunning the workload's, by node.
	running    int
	ownRunning []int

	visited  map[string]bool
	views    []view
	viewAt   map[string]int
	outcomes map[string]outcome
}

// assignment is a pod on a node, as batch*MaxNodes + node.
type assignment uint32

func assignmentOf(batch, node int) assignment { return assignment(batch*engine.MaxNodes + node) }

// queueState is where the queue stands.
type queueState struct {
	// current is the batch that is placing pods, and released is how many batches exist so far.
	current, released int
	// view indexes search.views once the workload is released.
	view int
}

func explore(ctx context.Context, scheduler *scheduler, work *budget, others, own []*batch) (*engine.PodPlacement, error) {
	s := &search{
		ctx: ctx, scheduler: scheduler, work: work,
		batches: slices.Concat(others, own), own: len(others),
		placed: make([]int, len(others)+len(own)), ownRunning: make([]int, len(scheduler.snapshot.nodes)),
		visited: map[string]bool{}, viewAt: map[string]int{}, outcomes: map[string]outcome{},
	}
	s.complexity = complexity(s.batches)
	if err := s.startRunning(); err != nil {
		return nil, err
	}
	if err := s.release(queueState{}); err != nil {
		return nil, err
	}
	return s.placement(), nil
}

// startRunning puts the pods that name their node on it.
func (s *search) startRunning() error {
	for i, pods := range s.batches {
		name := pods.pod.Pod.Spec.NodeName
		if name == "" {
			continue
		}
		node := slices.IndexFunc(s.scheduler.cluster.nodes, func(node *corev1.Node) bool { return node.Name == name })
		if node < 0 {
			return problemf(engine.BadRequest, pods.owner, "", "%s names the node %q, which is not in the example", pods.owner, name)
		}
		if err := s.work.spend(pods.count * nodeCost); err != nil {
			return err
		}
		for range pods.count {
			info := s.scheduler.snapshot.nodes[node]
			if i >= s.own {
				if err := checkKubeletAccepts(pods, info); err != nil {
					return err
				}
			}
			info.AddPodInfo(pods.pod)
		}
		s.placed[i] = pods.count
		s.running += pods.count
		if i >= s.own {
			s.ownRunning[node] += pods.count
		}
	}
	return nil
}

// release lets the next batch into the queue.
func (s *search) release(at queueState) (err error) {
	at.current = at.released
	at.released++
	if at.current == s.own {
		if at.view, err = s.recordView(); err != nil {
			return err
		}
	}
	return s.visit(at)
}

func (s *search) visit(at queueState) error {
	key := s.key(at)
	if s.visited[key] {
		return s.work.spend(1 + len(s.assignments)/8)
	}
	s.visited[key] = true
	firstPending, ownReason := len(s.batches), ""
	for _, next := range s.waiting(at) {
		cycle, err := s.attempt(next)
		if err != nil {
			return err
		}
		if best := cycle.best(); len(best) > 0 {
			at.current = next
			return s.branch(at, best)
		}
		reason, err := s.scheduler.pendingReason(s.ctx, cycle, s.batches[next])
		if err != nil {
			return err
		}
		if next >= s.own && next < firstPending {
			firstPending, ownReason = next, reason
		}
	}
	if at.released < len(s.batches) {
		return s.release(at)
	}
	return s.record(at, ownReason)
}

// waiting lists the batches that have a pod in the queue, in the order that they are tried.
func (s *search) waiting(at queueState) []int {
	var queue []int
	for i := range at.released {
		switch {
		case s.placed[i] == s.batches[i].count || s.waitsForPredecessor(i):
		case i == at.current:
			queue = slices.Insert(queue, 0, i)
		default:
			queue = append(queue, i)
		}
	}
	return queue
}

// waitsForPredecessor reports whether a batch's pods are not created yet, because the one before them has no node.
func (s *search) waitsForPredecessor(i int) bool {
	return i > 0 && s.batches[i].ordered && s.batches[i-1].owner == s.batches[i].owner && s.placed[i-1] < s.batches[i-1].count
}

func (s *search) attempt(batch int) (*cycle, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if err := s.work.spend(s.complexity * (cycleCost + nodeCost*len(s.ownRunning) + s.running + len(s.assignments))); err != nil {
		return nil, err
	}
	return s.scheduler.attempt(s.ctx, s.batches[batch])
}

// branch tries the current batch's next pod on each of the nodes in turn.
func (s *search) branch(at queueState, nodes []int) error {
	pod := s.batches[at.current].pod
	for _, node := range nodes {
		info := s.scheduler.snapshot.nodes[node]
		position, _ := slices.BinarySearch(s.assignments, assignmentOf(at.current, node))
		s.assignments = slices.Insert(s.assignments, position, assignmentOf(at.current, node))
		s.placed[at.current]++
		info.AddPodInfo(pod)
		if err := s.visit(at); err != nil {
			return err
		}
		s.assignments = slices.Delete(s.assignments, position, position+1)
		s.placed[at.current]--
		if err := info.RemovePod(klog.FromContext(s.ctx), pod.Pod); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) key(at queueState) string {
	key := make([]byte, 0, 8+len(s.assignments))
	for _, number := range []int{at.current, at.released, at.view} {
		key = binary.AppendUvarint(key, uint64(number))
	}
	var previous assignment
	for _, assignment := range s.assignments {
		key = binary.AppendUvarint(key, uint64(assignment-previous))
		previous = assignment
	}
	return string(key)
}
