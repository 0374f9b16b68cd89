package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"
	fwk "k8s.io/kube-scheduler/framework"
	schedulingapi "k8s.io/kubernetes/pkg/apis/scheduling"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/preemption"

	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

func (s *search) priority(batch int32) int32 { return corev1helpers.PodPriority(s.batches[batch].pod) }

func (s *search) holdsLowerPriority(at state, i int) bool {
	return slices.ContainsFunc(at.pods, func(pod assignment) bool { return s.priority(pod.batch) < s.priority(int32(i)) })
}

// candidate is one way to make room on one node.
type candidate struct {
	node    int
	victims []assignment
}

// preempt follows Preempt and prepareCandidate for a pod that fits no node. Upstream goes by when pods started,
// which an example does not say, so each order of starts is tried.
func (s *search) preempt(at state, i int, failed *scheduling.Cycle) ([]state, error) {
	if err := s.checkPrioritiesAreKnown(); err != nil || failed.Gate != nil || !s.holdsLowerPriority(at, i) {
		return nil, err
	}
	if eligible, _ := s.scheduler.Preemption.PodEligibleToPreemptOthers(s.ctx, failed.Pod, nil); !eligible {
		return nil, nil
	}
	var resolvable []int
	for node, object := range s.scheduler.cluster.nodes {
		if failed.Diagnosis.NodeToStatus.Get(object.Name).Code() == fwk.Unschedulable {
			resolvable = append(resolvable, node)
		}
	}
	if len(resolvable) > scheduling.MaxEligible {
		return nil, unsupportedf(s.batches[i].owner, "", "%s may preempt on %d nodes, and past %d kube-scheduler tries only a sample of them",
			s.batches[i].owner, len(resolvable), scheduling.MaxEligible)
	}
	var byNode [][]candidate
	for _, node := range s.distinct(at, resolvable) {
		candidates, err := s.candidatesOn(at, node, i, failed)
		if err != nil {
			return nil, err
		}
		if len(candidates) > 0 {
			byNode = append(byNode, candidates)
		}
	}
	var successors []state
	for _, chosen := range slices.Concat(byNode...) {
		// A budget would have changed the choice, so every candidate's victims are checked.
		if err := s.checkVictims(i, chosen); err != nil {
			return nil, err
		}
		loses := slices.ContainsFunc(byNode, func(others []candidate) bool {
			return others[0].node != chosen.node && !slices.ContainsFunc(others, func(other candidate) bool { return s.mayWin(chosen, other) })
		})
		if !loses {
			successors = append(successors, s.evict(at, i, chosen))
		}
	}
	return successors, nil
}

// candidatesOn asks upstream for the victims on a node, once for each order in which pods of equal priority may have started.
func (s *search) candidatesOn(at state, node, i int, failed *scheduling.Cycle) ([]candidate, error) {
	var others []assignment
	equals := map[int32][]assignment{}
	for _, pod := range at.on(node) {
		switch priority := s.priority(pod.batch); {
		case pod.phase == bound && priority < s.priority(int32(i)):
			equals[priority] = append(equals[priority], pod)
		case pod.phase != nominated:
			// These count as the youngest: a terminating pod was chosen before for being so.
			others = append(others, pod)
		}
	}
	var orders [][]assignment
	for _, priority := range slices.Sorted(maps.Keys(equals)) {
		orders = append(orders, equals[priority])
	}
	var candidates []candidate
	for more := true; more; more = nextPermutations(orders, assignment.compare) {
		started := append(slices.Concat(orders...), others...)
		if err := s.work.spend(s.complexity * (cycleCost + nodeCost*len(started))); err != nil {
			return nil, err
		}
		pods := s.startedInOrder(started, 0)
		info := framework.NewNodeInfo(pods...)
		info.SetNode(s.scheduler.cluster.nodes[node])
		victims, _, status := s.scheduler.Preemption.SelectVictimsOnNode(s.ctx, failed.State.Clone(), failed.Pod, info, nil)
		if status.Code() == fwk.Error {
			return nil, status.AsError()
		}
		if len(victims) == 0 {
			return nil, nil // the order does not decide whether there is room at all
		}
		found := candidate{node: node}
		for _, victim := range victims {
			found.victims = append(found.victims, started[slices.Index(pods, victim)])
		}
		slices.SortFunc(found.victims, func(a, b assignment) int {
			return cmp.Or(cmp.Compare(s.priority(b.batch), s.priority(a.batch)), a.compare(b))
		})
		if !slices.ContainsFunc(candidates, func(other candidate) bool { return slices.Equal(other.victims, found.victims) }) {
			candidates = append(candidates, found)
		}
	}
	return candidates, nil
}

// startedInOrder returns copies of pods that have started a second apart.
func (s *search) startedInOrder(pods []assignment, firstSecond int) []*corev1.Pod {
	copies := make([]*corev1.Pod, len(pods))
	for i, pod := range pods {
		copies[i] = new(*s.batches[pod.batch].infos[pod.phase].Pod)
		copies[i].UID = types.UID(fmt.Sprint("victim-", i))
		copies[i].Status.StartTime = &metav1.Time{Time: time.Unix(int64(firstSecond+i), 0)}
	}
	return copies
}

// mayWin reports whether upstream prefers one candidate to another if its victims started later, which is its last criterion.
func (s *search) mayWin(chosen, other candidate) bool {
	return s.scheduler.Preemption.SelectCandidate(s.ctx, []preemption.Candidate{
		namedVictims{"chosen", s.startedInOrder(chosen.victims, len(other.victims))}, namedVictims{"other", s.startedInOrder(other.victims, 0)},
	}).Name() == "chosen"
}

type namedVictims struct {
	name string
	pods []*corev1.Pod
}

func (v namedVictims) Name() string                 { return v.name }
func (v namedVictims) Victims() *extenderv1.Victims { return &extenderv1.Victims{Pods: v.pods} }

// evict starts the victims' termination and nominates the pod. Pods of lower priority lose their nomination to that node.
func (s *search) evict(at state, i int, chosen candidate) state {
	for _, victim := range chosen.victims {
		at = at.without(victim).with(assign(int(victim.batch), chosen.node, terminating))
		if s.batches[victim.batch].isBarePod() {
			at.deleted = adding(at.deleted, int(victim.batch))
		}
	}
	for _, pod := range at.on(chosen.node) {
		if pod.phase == nominated && s.priority(pod.batch) < s.priority(int32(i)) {
			at = at.without(pod)
		}
	}
	return at.with(assign(i, chosen.node, nominated))
}

// finishPreemptions returns the states in which a victim has gone, or a nominated pod has had another cycle.
func (s *search) finishPreemptions(at state) ([]state, error) {
	var successors []state
	for j, pod := range at.pods {
		if pod.phase == bound || j > 0 && pod == at.pods[j-1] {
			continue
		}
		next := []state{at.without(pod)}
		if pod.phase == nominated {
			var err error
			if next, err = s.retryNominated(next[0], int(pod.batch), int(pod.node)); err != nil {
				return nil, err
			}
		}
		successors = append(successors, next...)
	}
	return successors, nil
}

// retryNominated follows evaluateNominatedNode and PodEligibleToPreemptOthers. The nomination is not in the state.
func (s *search) retryNominated(at state, i, node int) ([]state, error) {
	cycle, err := s.attempt(at, i, s.podFor(i, node))
	if err != nil {
		return nil, err
	}
	nodes := cycle.Best()
	if slices.Contains(cycle.Eligible, node) {
		nodes = []int{node}
	}
	if len(nodes) == 0 && slices.ContainsFunc(at.on(node), func(pod assignment) bool {
		return pod.phase == terminating && s.priority(pod.batch) < s.priority(int32(i))
	}) {
		return nil, nil
	}
	successors, err := s.conclude(at, i, cycle, nodes)
	if len(successors) == 0 {
		successors = append(successors, at)
	}
	return successors, err
}

// checkPrioritiesAreKnown refuses to say whether a pod preempts if that turns on a class that is only taken to exist.
func (s *search) checkPrioritiesAreKnown() error {
	for _, pods := range s.batches {
		class := pods.pod.Spec.PriorityClassName
		if class == "" || pods.count == 0 || strings.HasPrefix(class, schedulingapi.SystemPriorityClassPrefix) && pods.pod.Spec.Priority != nil ||
			slices.ContainsFunc(all[*schedulingv1.PriorityClass](s.scheduler.cluster), func(shown *schedulingv1.PriorityClass) bool { return shown.Name == class }) {
			continue
		}
		if slices.ContainsFunc(s.batches, func(other *batch) bool { return other.count > 0 && other.pod.Spec.PriorityClassName != class }) {
			return unsupportedf(pods.owner, "", "not all pods fit, and which are preempted depends on PriorityClass/%s, which the example does not show", class)
		}
	}
	return nil
}

// checkVictims refuses a preemption whose sequel depends on something that does not run here.
func (s *search) checkVictims(i int, chosen candidate) error {
	for _, victim := range chosen.victims {
		pods, cause := s.batches[victim.batch], ""
		switch {
		case slices.ContainsFunc(all[*policyv1.PodDisruptionBudget](s.scheduler.cluster), func(budget *policyv1.PodDisruptionBudget) bool {
			selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
			return budget.Namespace == pods.pod.Namespace && (err != nil || selector.Matches(labels.Set(pods.pod.Labels)))
		}):
			cause = "a PodDisruptionBudget protects by how many of them are ready"
		case pods.owner.Kind == "Job":
			cause = "count as failures of the Job"
		case len(pods.claims) > 0:
			cause = "would be tied to volumes that a running driver places"
		case pods.adopted || pods.pod.Spec.NodeName != "" && !pods.isBarePod():
			cause = "their controller would replace in a race with the scheduler"
		case slices.ContainsFunc(s.batches, func(other *batch) bool { return other.rejected > 0 && other.owner.Namespace == pods.owner.Namespace }):
			cause = "may free a ResourceQuota for other pods"
		default:
			continue
		}
		return unsupportedf(s.batches[i].owner, "", "%s would preempt pods of %s, which %s", s.batches[i].owner, pods.owner, cause)
	}
	return nil
}
