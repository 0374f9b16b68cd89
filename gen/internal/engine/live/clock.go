package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// A real clock cannot be moved on. A wait makes each timer that would have run out do so now, by changing the
// time that it counts from. Until then a timer must not run out by itself, however slow the machine is.

// shortestTimer is the least real time that a timer must leave for a run.
const shortestTimer = 30 * time.Second

// TooSlow is the message of the only problem that depends on the machine's load.
const TooSlow = "the machine is so slow that a toleration or an eviction could have run out by itself"

// clock is a run's simulated time.
type clock struct {
	now time.Duration
	// since holds when each thing that a timer counts from was first seen, and backdated by how much its real time was moved.
	since, backdated map[string]time.Duration
	// started is the real time at which the run began, and slack the least real time that any timer has left.
	started time.Time
	slack   time.Duration
}

func newClock() clock {
	return clock{since: map[string]time.Duration{}, backdated: map[string]time.Duration{}, started: time.Now(), slack: timeout}
}

// timer is something that Karmada does once a taint, an eviction or a failure is old enough.
type timer struct {
	// from names what it counts from.
	from   string
	length time.Duration
	// expire makes Karmada find it that old.
	expire func(context.Context) error
}

func (r *trialRun) due(t timer) time.Duration { return r.since[t.from] + t.length }

func seconds[T int32 | int64](count T) time.Duration {
	return time.Duration(min(int64(count), 1<<32)) * time.Second
}

// timers lists those that have not run out, soonest first.
func (r *trialRun) timers() []timer {
	var all []timer
	since := map[string]time.Duration{}
	note := func(from string) {
		if since[from] = r.now; r.hasSeen(from) {
			since[from] = r.since[from]
		} else {
			delete(r.backdated, from)
		}
	}
	for _, cluster := range r.plane.Relay.Records(clusters) {
		for _, taint := range noExecuteTaints(cluster) {
			note(taintKey(cluster, taint))
		}
	}
	for _, b := range r.bindings() {
		all = slices.Concat(all, r.tolerationTimers(b), r.evictionTimers(b), r.failoverTimers(b))
	}
	for _, t := range all {
		note(t.from)
	}
	r.since = since
	all = slices.DeleteFunc(all, func(t timer) bool { return r.backdated[t.from] >= t.length })
	slices.SortStableFunc(all, func(a, b timer) int { return cmp.Compare(r.due(a), r.due(b)) })
	return all
}

func (c *clock) hasSeen(from string) bool {
	_, seen := c.since[from]
	return seen
}

func noExecuteTaints(record relay.Record) []corev1.Taint {
	var cluster clusterv1alpha1.Cluster
	_ = json.Unmarshal(record.JSON, &cluster) // A field that another release types differently is left out.
	return helper.GetNoExecuteTaints(cluster.Spec.Taints)
}

func taintKey(cluster relay.Record, taint corev1.Taint) string {
	return fmt.Sprint("taint ", cluster.Meta.UID, " ", taint.Key)
}

func ago(age time.Duration) string { return time.Now().Add(-age).UTC().Format(time.RFC3339) }

func (r *trialRun) tolerationTimers(b binding) (timers []timer) {
	if b.Spec.Placement == nil || !r.flags.EnableNoExecuteTaintEviction {
		return nil
	}
	for _, cluster := range r.plane.Relay.Records(clusters) {
		for _, taint := range noExecuteTaints(cluster) {
			_, used := helper.GetMatchingTolerations([]corev1.Taint{taint}, b.Spec.Placement.ClusterTolerations)
			if len(used) == 0 || used[0].TolerationSeconds == nil || *used[0].TolerationSeconds <= 0 {
				continue
			}
			length := seconds(*used[0].TolerationSeconds)
			timers = append(timers, timer{taintKey(cluster, taint), length, func(ctx context.Context) error {
				return r.backdate(ctx, cluster.Path, "taints", "timeAdded", length, func(item jsontree.Map) bool {
					return item["key"] == taint.Key && item["effect"] == string(taint.Effect)
				})
			}})
		}
	}
	return timers
}

func (r *trialRun) evictionTimers(b binding) (timers []timer) {
	for _, task := range b.Spec.GracefulEvictionTasks {
		length := r.flags.GracefulEvictionTimeout
		if task.GracePeriodSeconds != nil {
			length = seconds(*task.GracePeriodSeconds)
		}
		if task.SuppressDeletion == nil {
			timers = append(timers, timer{fmt.Sprint("eviction ", b.UID, " ", task.FromCluster), length, func(ctx context.Context) error {
				return r.backdate(ctx, b.path, "gracefulEvictionTasks", "creationTimestamp", length, func(item jsontree.Map) bool {
					return item["fromCluster"] == task.FromCluster
				})
			}})
		}
	}
	return timers
}

// backdate sets a time in the items of a list in an object's spec.
func (r *trialRun) backdate(ctx context.Context, path, list, field string, age time.Duration, wanted func(jsontree.Map) bool) error {
	return r.plane.BatchSchedulerFirst(ctx, func() error {
		record, _ := r.plane.Relay.Record(path)
		items := jsontree.Maps(jsontree.DecodeMap(record.JSON), "spec", list)
		for _, item := range items {
			if wanted(item) {
				item[field] = ago(age)
			}
		}
		_, err := r.plane.MustCall(ctx, http.MethodPatch, path, jsontree.Map{"spec": jsontree.Map{list: items}})
		return err
	})
}

// failoverTimers count from a time that the controller keeps to itself, so it is shown a toleration of 0 instead.
func (r *trialRun) failoverTimers(b binding) (timers []timer) {
	length, set := b.failoverToleration()
	for _, status := range b.Status.AggregatedStatus {
		if set && status.Health == workv1alpha2.ResourceUnhealthy && b.Spec.TargetContains(status.ClusterName) {
			timers = append(timers, timer{from: fmt.Sprint("failure ", b.UID, " ", status.ClusterName), length: length})
		}
	}
	tolerate := func(ctx context.Context, length time.Duration) func() error {
		return func() error {
			_, err := r.plane.MustCall(ctx, plane.JSONPatch, b.path, jsontree.List{jsontree.Map{
				"op": "replace", "path": "/spec/failover/application/decisionConditions/tolerationSeconds", "value": int64(length.Seconds()),
			}})
			return err
		}
	}
	for i := range timers {
		timers[i].expire = func(ctx context.Context) error {
			if slices.ContainsFunc(timers, func(other timer) bool { return r.due(other) > r.now }) {
				return problemf(engine.Unanswerable, nil, "a live control plane cannot fail over from clusters that became unhealthy at different times")
			}
			return r.plane.ShowManagerOnly(ctx, tolerate(ctx, 0), tolerate(ctx, length))
		}
	}
	return timers
}

func (b binding) failoverToleration() (length time.Duration, set bool) {
	if b.Spec.Failover == nil || b.Spec.Failover.Application == nil || b.Spec.Failover.Application.DecisionConditions.TolerationSeconds == nil {
		return 0, false
	}
	return seconds(*b.Spec.Failover.Application.DecisionConditions.TolerationSeconds), true
}

// checkTimers fails if a timer could have run out in real time. A short one may have done so unseen.
func (r *trialRun) checkTimers() error {
	for _, t := range r.timers() {
		r.slack = min(r.slack, t.length-r.backdated[t.from])
	}
	for _, b := range r.bindings() {
		if length, set := b.failoverToleration(); set && r.usesMembers() {
			r.slack = min(r.slack, length)
			if grace := b.Spec.Failover.Application.GracePeriodSeconds; grace != nil {
				r.slack = min(r.slack, seconds(*grace))
			}
		}
	}
	if r.flags.EnableNoExecuteTaintEviction {
		r.slack = min(r.slack, r.flags.GracefulEvictionTimeout)
	}
	switch {
	case r.slack < shortestTimer:
		return problemf(engine.Unanswerable, nil, "a toleration or an eviction of under %s could run out while the live example runs", shortestTimer)
	case r.slack < timeout && time.Since(r.started) > r.slack-time.Second:
		return problemf(engine.Unanswerable, nil, TooSlow)
	}
	return nil
}

// wait moves the simulated clock on, and stops at each timer.
func (r *trialRun) wait(ctx context.Context, span time.Duration) error {
	if err := r.checkWait(); err != nil {
		return err
	}
	end := r.now + span
	for timers := r.timers(); len(timers) > 0 && r.due(timers[0]) <= end; timers = r.timers() {
		next := timers[0]
		r.now, r.backdated[next.from] = max(r.now, r.due(next)), next.length
		if err := next.expire(ctx); err != nil {
			return err
		}
		if err := r.converge(ctx); err != nil {
			return err
		}
	}
	r.now = end
	return nil
}

// checkWait fails if a wait could end a timer that no API can move.
func (r *trialRun) checkWait() error {
	for _, object := range r.objects {
		_, expires := jsontree.Get(r.current(object), "spec", "ttlSecondsAfterFinished")
		if object.IsKarmada() && r.exists(object) && (expires || object.Kind == "CronFederatedHPA") {
			return problemf(engine.Unanswerable, &object.Ref, "a live control plane's clock cannot be moved on for a %s", object.Kind)
		}
	}
	if r.hasGate("PriorityBasedScheduling", "SchedulingOvercommitProtection") && slices.ContainsFunc(r.bindings(), func(b binding) bool { return b.failure() != "" }) {
		return problemf(engine.Unanswerable, nil, "a live control plane's clock cannot be moved on for the scheduler's queue and reservations")
	}
	return nil
}

func (x *example) hasGate(gates ...string) bool {
	given := x.request.Settings
	return slices.ContainsFunc(gates, func(gate string) bool {
		on, named := given.Gates[gate]
		return on || !named && (given.Gates["AllAlpha"] || given.Profile == engine.ProfileLocalUp)
	})
}
