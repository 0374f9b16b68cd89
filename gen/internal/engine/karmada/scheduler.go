package karmada

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/events"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/scheduler/framework"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// This file stands in for the unexported driver in upstream's pkg/scheduler: event_handler.go,
// scheduler.go and helper.go. Each function names the one that it follows.

// isResponsible follows schedulerNameFilter.
func (s *scheduler) isResponsible(spec *workv1alpha2.ResourceBindingSpec) bool {
	return cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName) == s.Settings.SchedulerName
}

// watches follows resourceBindingEventFilter.
func (s *scheduler) watches(b binding) bool {
	return b.Object != nil && s.isResponsible(b.spec) && !b.spec.SchedulingSuspended() &&
		(b.GetLabels()[policyv1alpha1.PropagationPolicyPermanentIDLabel] != "" ||
			b.GetLabels()[policyv1alpha1.ClusterPropagationPolicyPermanentIDLabel] != "")
}

// bindingChanged follows onResourceBindingAdd, Update and Delete.
func (s *scheduler) bindingChanged(old, current binding) {
	s.index(old, current)
	switch was, is := s.watches(old), s.watches(current); {
	case is && (!was || old.GetGeneration() != current.GetGeneration()):
		s.enqueue(bindingScheduler, current.key())
	case was && !is:
		s.forget(old.key())
	}
}

// clusterChanged follows enqueueAffectedBindings.
func (s *scheduler) clusterChanged(cluster *clusterv1alpha1.Cluster) {
	for _, b := range s.bindings() {
		placement := b.spec.Placement
		if placement == nil || !s.isResponsible(b.spec) || b.spec.SchedulingSuspended() {
			continue
		}
		affinity := placement.ClusterAffinity
		if len(placement.ClusterAffinities) > 0 && b.status.SchedulerObservedGeneration == b.GetGeneration() {
			affinity = &remainingTerms(b)[0].ClusterAffinity
		}
		if affinity == nil || util.ClusterMatches(cluster, *affinity) {
			s.enqueue(bindingScheduler, b.key())
		}
	}
}

// remainingTerms follows getAffinityIndex: the scheduler never goes back to an earlier term.
func remainingTerms(b binding) []policyv1alpha1.ClusterAffinityTerm {
	return b.spec.Placement.ClusterAffinities[max(0, termIndex(b.spec.Placement, b.status.SchedulerObservedAffinityName)):]
}

func termIndex(placement *policyv1alpha1.Placement, name string) int {
	return slices.IndexFunc(placement.ClusterAffinities, func(term policyv1alpha1.ClusterAffinityTerm) bool { return term.AffinityName == name })
}

// trigger follows doScheduleBinding. It says why a binding must be scheduled, or returns "".
func (s *scheduler) trigger(b binding) string {
	applied, _ := helper.GetAppliedPlacement(b.GetAnnotations())
	switch {
	case applied == nil:
		return "it has not been scheduled before"
	case placementChanged(b.spec.Placement, applied, b.status.SchedulerObservedAffinityName):
		return "the placement changed"
	case util.IsBindingReplicasChanged(b.spec, b.spec.Placement.ReplicaScheduling):
		return "its replicas differ from those placed"
	case util.RescheduleRequired(b.spec.RescheduleTriggeredAt, b.status.LastScheduledTime):
		return "a WorkloadRebalancer asked for it"
	case !b.spec.IsWorkload():
		return "an object with no replicas is scheduled on every change"
	case b.spec.Placement.ReplicaSchedulingType() == policyv1alpha1.ReplicaSchedulingTypeDuplicated:
		return "a Duplicated workload is scheduled on every change"
	case slices.ContainsFunc(b.spec.Clusters, s.isLeaving):
		return "one of its clusters is being deleted"
	}
	return ""
}

// placementChanged follows its namesake: of several clusterAffinities, only the term in use counts.
func placementChanged(wanted, applied *policyv1alpha1.Placement, group string) bool {
	same := equality.Semantic.DeepEqual
	if same(wanted, applied) {
		return false
	}
	if !same(wanted.ClusterAffinity, applied.ClusterAffinity) || !same(wanted.ClusterTolerations, applied.ClusterTolerations) ||
		!same(wanted.SpreadConstraints, applied.SpreadConstraints) || !same(wanted.ReplicaScheduling, applied.ReplicaScheduling) {
		return true
	}
	i, j := termIndex(wanted, group), termIndex(applied, group)
	return i < 0 || j < 0 || !same(wanted.ClusterAffinities[i], applied.ClusterAffinities[j])
}

// reconcile follows doScheduleBinding and scheduleResourceBinding.
func (s *scheduler) reconcile(key store.Key) error {
	b, exists := asBinding(s.store.Find(key))
	delete(s.timers, task{controller: bindingScheduler, key: key})
	if !exists || b.GetDeletionTimestamp() != nil || b.spec.Placement == nil {
		return nil
	}
	s.last = key
	trigger := s.trigger(b)
	if trigger == "" {
		if b.status.SchedulerObservedGeneration != b.GetGeneration() {
			observed := b.editable()
			observed.status.SchedulerObservedGeneration = b.GetGeneration()
			s.store.Put(observed.Object)
		}
		return nil
	}
	if s.checkLimits(b); s.problem != nil {
		return nil
	}

	result, rounds := s.tryTerms(b, trigger)
	_, nothingFits := errors.AsType[*framework.FitError](result.err)
	updated, err := b.editable(), result.err
	if err == nil || nothingFits {
		if refused := s.bind(b, updated, result.clusters); refused != nil {
			updated, err, nothingFits = b.editable(), refused, false
		}
	}
	if result.err == nil && result.group != "" {
		updated.status.SchedulerObservedAffinityName = result.group
	}
	s.setCondition(updated, err)
	s.store.Put(updated.Object)
	s.recordResult(b, updated, result, rounds)
	s.recordEvent(updated, err)
	if nothingFits || s.park(key, err) {
		return nil
	}
	return err
}

// The priority queue keeps an unschedulable binding for parkingTime, and looks for such bindings every flushPeriod.
const (
	parkingTime = 5 * time.Minute
	flushPeriod = 30 * time.Second
)

// park follows handleErr. It reports whether a binding waits for a change to itself or a cluster, and is not retried.
func (s *scheduler) park(key store.Key, err error) bool {
	if _, unschedulable := errors.AsType[*framework.UnschedulableError](err); !unschedulable || !s.Settings.Enabled(features.PriorityBasedScheduling) {
		return false
	}
	if s.parking == 0 {
		s.parking = parkingTime
		if slices.ContainsFunc(s.Request.Steps, func(step engine.Step) bool { return step.WaitSeconds != nil }) {
			s.parking += flushPeriod * time.Duration(s.choices.choose(2))
		}
	}
	s.setTimer(task{controller: bindingScheduler, key: key}, s.parking)
	return true
}

const scheduledMessage = "Binding has been scheduled successfully."

// recordEvent follows recordScheduleResultEventForResourceBinding and its cluster-scoped twin.
func (s *scheduler) recordEvent(b binding, err error) {
	if !s.hasCommands {
		return
	}
	event := engine.Event{Type: corev1.EventTypeNormal, Reason: events.EventReasonScheduleBindingSucceed, From: s.Settings.SchedulerName}
	var shares []string
	for _, target := range b.spec.Clusters {
		shares = append(shares, fmt.Sprintf("%s:%d", target.Name, target.Replicas))
	}
	switch result := strings.Join(shares, ", "); {
	case err != nil:
		event.Type, event.Reason, event.Message = corev1.EventTypeWarning, events.EventReasonScheduleBindingFailed, err.Error()
	case b.GetNamespace() == "":
		event.Message = scheduledMessage + " Result {" + result + "}"
	default:
		event.Message = scheduledMessage + " Result: {" + result + "}"
	}
	own := engine.Ref{APIVersion: workv1alpha2.GroupVersion.String(), Kind: b.key().Kind, Namespace: b.GetNamespace(), Name: b.GetName()}
	for _, event.Object = range []engine.Ref{own, s.records[b.templateKey()].ref} {
		if !slices.Contains(s.events, event) {
			s.events = append(s.events, event)
		}
	}
}

// tryTerms follows scheduleResourceBindingWithClusterAffinities: the first term that works wins,
// and if none does, the first one's error stands.
func (s *scheduler) tryTerms(b binding, trigger string) (scheduleResult, []engine.Round) {
	groups := []string{b.status.SchedulerObservedAffinityName}
	if len(b.spec.Placement.ClusterAffinities) > 0 {
		groups = nil
		for _, term := range remainingTerms(b) {
			groups = append(groups, term.AffinityName)
		}
	}
	var first scheduleResult
	var rounds []engine.Round
	for i, group := range groups {
		result := s.schedule(b, group)
		if s.Request.Explain {
			rounds = append(rounds, s.round(b, trigger, result))
		}
		if result.err == nil {
			return result, rounds
		}
		if i == 0 {
			first = result
		}
		if len(b.spec.Placement.ClusterAffinities) > 0 && b.GetNamespace() != "" {
			s.recordEvent(b, fmt.Errorf("failed to schedule ResourceBinding(%s/%s) with clusterAffiliates index(%d): %w",
				b.GetNamespace(), b.GetName(), termIndex(b.spec.Placement, group), result.err))
		}
	}
	if s.chooseReasons(first); s.Request.Explain {
		rounds[0] = s.round(b, trigger, first)
	}
	return first, rounds
}

// bind follows patchScheduleResultForResourceBinding. A quota's webhook can refuse the result.
func (s *scheduler) bind(old, updated binding, clusters []workv1alpha2.TargetCluster) error {
	placement, err := json.Marshal(old.spec.Placement)
	if err != nil {
		return err
	}
	updated.SetAnnotations(util.DedupeAndMergeAnnotations(updated.GetAnnotations(), map[string]string{util.PolicyPlacementAnnotation: string(placement)}))
	updated.spec.Clusters = clusters
	if err := s.Admit(old.Object, updated.Object); err != nil {
		return err
	}
	if !slices.Equal(old.spec.Clusters, clusters) || old.GetAnnotations()[util.PolicyPlacementAnnotation] != string(placement) {
		s.assume(old, updated)
	}
	return nil
}

// setCondition follows patchBindingStatusCondition and getConditionByError.
func (s *scheduler) setCondition(b binding, err error) {
	now := metav1.NewTime(s.tick())
	condition := metav1.Condition{
		Type: workv1alpha2.Scheduled, Status: metav1.ConditionTrue, Reason: workv1alpha2.BindingReasonSuccess, Message: scheduledMessage, LastTransitionTime: now,
	}
	if err != nil {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, failureReason(err), err.Error()
	} else {
		b.status.SchedulerObservedGeneration, b.status.LastScheduledTime = b.GetGeneration(), &now
	}
	meta.SetStatusCondition(&b.status.Conditions, condition)
}

func failureReason(err error) string {
	if _, ok := errors.AsType[*framework.UnschedulableError](err); ok {
		return workv1alpha2.BindingReasonUnschedulable
	}
	if _, ok := errors.AsType[*framework.FitError](err); ok {
		return workv1alpha2.BindingReasonNoClusterFit
	}
	if apierrors.ReasonForError(err) == util.QuotaExceededReason {
		return workv1alpha2.BindingReasonQuotaExceeded
	}
	return workv1alpha2.BindingReasonSchedulerError
}

// failure returns the message of a Scheduled condition that is false.
func (b binding) failure() string {
	if condition := meta.FindStatusCondition(b.status.Conditions, workv1alpha2.Scheduled); condition != nil && condition.Status == metav1.ConditionFalse {
		return condition.Message
	}
	return ""
}
