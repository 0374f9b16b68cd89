package nodes

import (
	"context"
	"errors"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// search stands in for the scheduling queue. From each state it follows every pod that could be next, and every
// node that ties for it, and it visits equal states once. A state from which nothing can follow is an outcome.
type search struct {
	ctx        context.Context
	scheduler  *scheduler
	work       *budget
	complexity int
	batches    []*batch
	// first is the batch of the workload's first pod.
	first int
	// classes is as classify returns it.
	classes []int
	loaded  state
	visited map[string]bool
	results results
}

func newSearch(ctx context.Context, scheduler *scheduler, work *budget, batches []*batch, exactTotals bool) *search {
	first := slices.IndexFunc(batches, func(pods *batch) bool { return pods.own && !pods.adopted })
	if first < 0 {
		first = slices.IndexFunc(batches, func(pods *batch) bool { return pods.own })
	}
	return &search{
		ctx: ctx, scheduler: scheduler, work: work, complexity: complexity(batches), batches: batches, first: first,
		visited: map[string]bool{},
		results: results{exactTotals: exactTotals, verdictIDs: map[verdictKey]int{}, outcomes: map[string]spread{}, choices: choices{reached: map[int]bool{}}},
	}
}

func (s *search) run() (placement *engine.PodPlacement, err error) {
	if s.classes, err = s.scheduler.cluster.classify(); err != nil {
		return nil, err
	}
	start, err := s.startRunning()
	if err == nil {
		err = s.visit(start)
	}
	owner := s.batches[s.first].owner
	rival := slices.IndexFunc(s.batches, func(pods *batch) bool {
		return pods.owner != owner && pods.count > 0 && pods.pod.Spec.NodeName == "" && (!pods.isBarePod() || owner.Kind != "Pod")
	})
	switch {
	case errors.Is(err, errTooMuchWork) && rival >= 0:
		return nil, unsupportedf(owner, "", "the pods of %s and %s can arrive in too many orders to try them all: "+
			"use fewer workloads, or show the others as Pods with a nodeName", owner, s.batches[rival].owner)
	case err != nil:
		return nil, err
	case len(s.results.outcomes) == 0:
		return nil, unsupportedf(owner, "", "the pods of the example never stop preempting each other")
	}
	return s.placement(), nil
}

// startRunning puts the pods that name their node on it.
func (s *search) startRunning() (start state, err error) {
	for i, pods := range s.batches {
		name := pods.pod.Spec.NodeName
		if name == "" || pods.count == 0 {
			continue
		}
		node := slices.IndexFunc(s.scheduler.cluster.nodes, func(node *corev1.Node) bool { return node.Name == name })
		if node < 0 {
			return start, problemf(engine.BadRequest, pods.owner, "", "%s names the node %q, which is not in the example", pods.owner, name)
		}
		for range pods.count {
			if err := s.work.spend(nodeCost + len(start.pods)/8); err != nil {
				return start, err
			}
			if err := checkKubeletAccepts(pods, s.scheduler.Snapshot.Nodes[node]); err != nil {
				return start, err
			}
			start = start.with(assign(i, node, bound))
			if err := s.load(start); err != nil {
				return start, err
			}
		}
	}
	return start, nil
}

func (s *search) visit(at state) error {
	if err := s.work.spend(len(s.classes) + len(at.pods)/8); err != nil {
		return err
	}
	key := s.key(at)
	if s.visited[key] {
		return nil
	}
	s.visited[key] = true
	successors, err := s.successors(at)
	if err != nil {
		return err
	}
	if len(successors) == 0 {
		return s.record(at)
	}
	for _, next := range successors {
		if err := s.visit(next); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) successors(at state) ([]state, error) {
	successors, err := s.finishPreemptions(at)
	if err != nil {
		return nil, err
	}
	lacking := s.lacking(at)
	for _, i := range s.queue(at, lacking) {
		from := at
		if s.delaysOthers(i) {
			from.tried = adding(at.tried, i)
		}
		before := len(successors)
		for _, pod := range s.podsInQueue(at, i) {
			next, err := s.schedule(from, i, pod)
			if err != nil {
				return nil, err
			}
			if successors = append(successors, next...); len(next) > 0 && s.orderIsIrrelevant(at, i, lacking) {
				break
			}
		}
		if len(successors) == before && len(from.tried) > len(at.tried) {
			successors = append(successors, from)
		}
	}
	return successors, nil
}

// lacking counts, by batch, the pods that have neither a node nor a nomination.
func (s *search) lacking(at state) []int {
	lacking := make([]int, len(s.batches))
	for i, pods := range s.batches {
		lacking[i] = pods.count
	}
	for _, pod := range at.pods {
		if pod.phase != terminating || !s.batches[pod.batch].isReplacedAtOnce() {
			lacking[pod.batch]--
		}
	}
	for _, i := range at.deleted {
		lacking[i] = 0
	}
	return lacking
}

// queue lists the batches whose next pod may be the next that the scheduler takes. A Pod is created before all
// that follows it in the example, so only a higher priority can overtake it. Numbered pods come in their order.
func (s *search) queue(at state, lacking []int) []int {
	var queue []int
	ahead := int64(math.MinInt64)
	var heldBack *engine.Ref
	for i, pods := range s.batches {
		priority := int64(corev1helpers.PodPriority(pods.pod))
		_, tried := slices.BinarySearch(at.tried, i)
		isNominated := pods.ordered && slices.ContainsFunc(at.pods, func(pod assignment) bool { return int(pod.batch) == i && pod.phase == nominated })
		if lacking[i] > 0 && !isNominated && pods.owner != heldBack && priority > ahead {
			queue = append(queue, i)
		}
		if isNominated || lacking[i] > 0 && (pods.ordered || !tried) {
			heldBack = pods.owner
		}
		if lacking[i] > 0 && !tried && pods.isBarePod() {
			ahead = max(ahead, priority)
		}
	}
	return queue
}

// delaysOthers reports whether later batches wait until this one has had a cycle.
func (s *search) delaysOthers(i int) bool {
	return i+1 < len(s.batches) && (s.batches[i].isBarePod() || s.batches[i+1].owner == s.batches[i].owner && !s.batches[i].ordered)
}

// podsInQueue returns a batch's next pod. A DaemonSet has one for each kind of node that lacks it.
func (s *search) podsInQueue(at state, i int) []*corev1.Pod {
	pods := s.batches[i]
	if pods.daemonNodes == nil {
		return []*corev1.Pod{pods.pod}
	}
	var tied []*corev1.Pod
	for _, node := range s.distinct(at, pods.daemonNodes) {
		if !slices.ContainsFunc(at.on(node), func(pod assignment) bool { return int(pod.batch) == i }) {
			tied = append(tied, s.podFor(i, node))
		}
	}
	return tied
}

// podFor returns the pod of a batch that is meant for a node.
func (s *search) podFor(i, node int) *corev1.Pod {
	pod := s.batches[i].pod
	if s.batches[i].daemonNodes != nil {
		pod = new(*pod)
		pod.Spec.Affinity = daemonutil.ReplaceDaemonSetPodNodeNameNodeAffinity(pod.Spec.Affinity.DeepCopy(), s.scheduler.cluster.nodes[node].Name)
	}
	return pod
}

// orderIsIrrelevant reports whether only one DaemonSet's pods are left, and none of them can affect another.
func (s *search) orderIsIrrelevant(at state, i int, lacking []int) bool {
	spec, info := s.batches[i].pod.Spec, s.batches[i].infos[bound]
	for j, count := range lacking {
		if j != i && count > 0 {
			return false
		}
	}
	return len(info.RequiredAffinityTerms)+len(info.RequiredAntiAffinityTerms)+len(spec.TopologySpreadConstraints) == 0 && !s.holdsLowerPriority(at, i) &&
		!slices.ContainsFunc(at.pods, func(pod assignment) bool { return pod.phase != bound })
}

// schedule runs one cycle for a pod of a batch, and returns the states that can come of it.
func (s *search) schedule(at state, i int, pod *corev1.Pod) ([]state, error) {
	cycle, err := s.attempt(at, i, pod)
	if err != nil {
		return nil, err
	}
	return s.conclude(at, i, cycle, cycle.Best())
}

// conclude binds the pod to each of the nodes, or lets it preempt if there are none.
func (s *search) conclude(at state, i int, cycle *scheduling.Cycle, nodes []int) (successors []state, err error) {
	for _, node := range s.distinct(at, nodes) {
		s.noteChoice(at, i, cycle, node)
		next := at.with(assign(i, node, bound))
		if next.volumes, err = s.scheduler.cluster.bindVolumes(s.batches[i], node, at.volumes); err != nil {
			return nil, err
		}
		successors = append(successors, next)
	}
	if len(nodes) == 0 {
		if successors, err = s.preempt(at, i, cycle); err != nil {
			return nil, err
		}
	}
	if len(successors) > 0 && at.view == nil && s.batches[i].owner == s.batches[s.first].owner {
		view, err := s.firstView(at, cycle)
		if err != nil {
			return nil, err
		}
		for j := range successors {
			successors[j].view = view
		}
	}
	return successors, nil
}

func (s *search) attempt(at state, i int, pod *corev1.Pod) (*scheduling.Cycle, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if err := s.work.spend(s.complexity * (cycleCost + nodeCost*len(s.classes) + len(at.pods))); err != nil {
		return nil, err
	}
	if err := s.load(at); err != nil {
		return nil, err
	}
	return s.scheduler.attempt(s.ctx, s.batches[i].owner, pod)
}
