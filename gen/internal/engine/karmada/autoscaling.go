package karmada

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-co-op/gocron"
	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/controllers/cronfederatedhpa"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/robfig/cron/v3"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

var autoscalerKind = store.KeyOf(&autoscalingv1alpha1.FederatedHPA{}).GroupKind

func targetKey(namespace string, target autoscalingv2.CrossVersionObjectReference) store.Key {
	return store.Key{
		GroupKind: schema.FromAPIVersionAndKind(target.APIVersion, target.Kind).GroupKind(),
		ObjectKey: client.ObjectKey{Namespace: namespace, Name: target.Name},
	}
}

// autoscale follows reconcileAutoscaler as far as that needs no metrics: it keeps a running workload within its limits.
func (sim *simulation) autoscale(key store.Key) error {
	stored, exists := sim.store.Find(key).(*autoscalingv1alpha1.FederatedHPA)
	if !exists {
		return nil
	}
	target := targetKey(key.Namespace, stored.Spec.ScaleTargetRef)
	b, bound := asBinding(sim.store.Find(bindingKey(target)))
	workload := sim.template(target)
	if !bound || workload == nil || sim.claimingPolicy(workload).Object == nil || !slices.ContainsFunc(b.spec.Clusters, sim.runsReplicas) {
		return nil
	}
	current, err := sim.getScale(target)
	if err != nil {
		return err
	}
	desired := min(max(current, ptr.Deref(stored.Spec.MinReplicas, 1)), stored.Spec.MaxReplicas)
	if desired != current {
		if err := sim.setScale(target, desired); err != nil {
			return err
		}
	}
	autoscaler := stored.DeepCopy()
	autoscaler.Status.CurrentReplicas, autoscaler.Status.DesiredReplicas = desired, desired
	sim.store.Put(autoscaler)
	return nil
}

func (sim *simulation) runsReplicas(target workv1alpha2.TargetCluster) bool {
	cluster := sim.cluster(target.Name)
	return target.Replicas > 0 && cluster != nil && util.IsClusterReady(&cluster.Status)
}

// getScale and setScale are the scale subresource of Kubernetes' own workloads.
func (sim *simulation) getScale(key store.Key) (int32, error) {
	if !member.ReportsStatus(key.GroupKind) {
		sim.abort(engine.Unsupported, sim.subject(key), "kind", "an autoscaler targets %s, and docproof does not serve the scale subresource of a custom resource", sim.subject(key))
	}
	if workload := sim.template(key); workload != nil {
		if count, found, _ := unstructured.NestedInt64(workload.Object, util.SpecField, util.ReplicasField); found {
			return int32(count), nil
		}
	}
	return 0, apierrors.NewNotFound(schema.GroupResource{Group: key.Group, Resource: key.Kind + "/scale"}, key.Name)
}

func (sim *simulation) setScale(key store.Key, count int32) error {
	workload := sim.template(key).DeepCopy()
	if err := helper.ApplyReplica(workload, int64(count), util.ReplicasField); err != nil {
		return err
	}
	return errorOf(sim.update(key, workload.GetAPIVersion(), sim.encode(workload)))
}

// scalingClient adds the scale subresource to the store's client.
type scalingClient struct {
	client.Client
	sim *simulation
}

func (c scalingClient) SubResource(string) client.SubResourceClient { return scaleClient{sim: c.sim} }

type scaleClient struct {
	client.SubResourceClient
	sim *simulation
}

func (c scaleClient) Get(_ context.Context, workload, scale client.Object, _ ...client.SubResourceGetOption) error {
	count, err := c.sim.getScale(store.KeyOf(workload))
	scale.(*unstructured.Unstructured).Object = map[string]any{util.SpecField: map[string]any{util.ReplicasField: int64(count)}}
	return err
}

func (c scaleClient) Update(_ context.Context, workload client.Object, given ...client.SubResourceUpdateOption) error {
	scale := (&client.SubResourceUpdateOptions{}).ApplyOptions(given).SubResourceBody.(*unstructured.Unstructured)
	count, _, _ := unstructured.NestedInt64(scale.Object, util.SpecField, util.ReplicasField)
	return c.sim.setScale(store.KeyOf(workload), int32(count))
}

// scheduleRules follows CronFHPAController.Reconcile, whose rules run in goroutines on the real clock.
func (sim *simulation) scheduleRules(key store.Key) {
	maps.DeleteFunc(sim.timers, func(t task, _ time.Time) bool { return t.controller == cronRule && t.key == key })
	stored, exists := sim.store.Find(key).(*autoscalingv1alpha1.CronFederatedHPA)
	if !exists {
		return
	}
	autoscaler := stored.DeepCopy()
	autoscaler.Status.ExecutionHistories = nil
	for _, rule := range stored.Spec.Rules {
		history := autoscalingv1alpha1.ExecutionHistory{RuleName: rule.Name}
		for _, before := range stored.Status.ExecutionHistories {
			if before.RuleName == rule.Name {
				history = before
			}
		}
		history.NextExecutionTime = nil
		if next := nextRun(rule, sim.now); !next.IsZero() {
			history.NextExecutionTime = &metav1.Time{Time: next}
			sim.setTimer(task{controller: cronRule, key: key, variant: rule.Name}, next.Sub(sim.now))
		}
		autoscaler.Status.ExecutionHistories = append(autoscaler.Status.ExecutionHistories, history)
	}
	sim.store.Put(autoscaler)
}

// nextRun returns the zero time for a rule that is suspended or never runs. The control plane's time zone is taken to be UTC.
func nextRun(rule autoscalingv1alpha1.CronFederatedHPARule, after time.Time) time.Time {
	schedule, err := cron.ParseStandard("CRON_TZ=" + ptr.Deref(rule.TimeZone, "UTC") + " " + rule.Schedule)
	if err != nil || helper.IsCronFederatedHPARuleSuspend(rule) {
		return time.Time{}
	}
	return schedule.Next(after)
}

// runRule runs upstream's job for a rule whose time has come.
func (sim *simulation) runRule(t task) {
	autoscaler, exists := sim.store.Find(t.key).(*autoscalingv1alpha1.CronFederatedHPA)
	if !exists {
		return
	}
	for _, rule := range autoscaler.Spec.Rules {
		if rule.Name == t.variant {
			// The job asks its scheduler only for the next time, which scheduleRules sets again.
			cronfederatedhpa.RunCronFederatedHPARule(cronfederatedhpa.NewCronFederatedHPAJob(
				scalingClient{sim.store.Client(), sim}, noEvents, gocron.NewScheduler(time.UTC), autoscaler, rule))
		}
	}
	sim.scheduleRules(t.key)
}

// checkAutoscalers ends an example in which a wait leaves the result to pod metrics or to the time of day.
// The waits between commands are there to reach a moment that the page shows, so they need no such check.
func (sim *simulation) checkAutoscalers(span time.Duration) {
	if sim.hasCommands || span == 0 {
		return
	}
	for _, autoscaler := range store.All[*autoscalingv1alpha1.FederatedHPA](sim.store) {
		spec, ref := autoscaler.Spec, sim.subject(store.KeyOf(autoscaler))
		if sim.store.Find(targetKey(autoscaler.Namespace, spec.ScaleTargetRef)) != nil {
			sim.abort(engine.Unsupported, ref, "spec.scaleTargetRef", "the result depends on autoscaling: %s acts on pod metrics", ref)
		}
	}
	ruled := map[store.Key]bool{}
	for _, autoscaler := range store.All[*autoscalingv1alpha1.CronFederatedHPA](sim.store) {
		target, ref := targetKey(autoscaler.Namespace, autoscaler.Spec.ScaleTargetRef), sim.subject(store.KeyOf(autoscaler))
		for _, rule := range autoscaler.Spec.Rules {
			if sim.store.Find(target) == nil || helper.IsCronFederatedHPARuleSuspend(rule) {
				continue
			}
			if ruled[target] || !runsWithin(rule, span) {
				sim.abort(engine.Unsupported, ref, "spec.rules", "the result depends on the time of day, by which %s scales", ref)
			}
			ruled[target] = true
		}
	}
}

// runsWithin reports whether a rule is sure to run within the span, whenever that begins.
func runsWithin(rule autoscalingv1alpha1.CronFederatedHPARule, span time.Duration) bool {
	if fields := strings.Fields(rule.Schedule); len(fields) != 5 || strings.Join(fields[2:], "") != "***" {
		return false
	}
	for at := epoch; at.Before(epoch.Add(48 * time.Hour)); {
		next := nextRun(rule, at)
		if next.IsZero() || next.Sub(at) > span {
			return false
		}
		at = next
	}
	return true
}
