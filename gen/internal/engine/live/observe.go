package live

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/events"
	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	workGroup = "work.karmada.io"
	works     = "works." + workGroup
	policyAPI = "policy.karmada.io/v1alpha1"
)

var bindingResources = []string{"resourcebindings." + workGroup, "clusterresourcebindings." + workGroup}

// binding is a ResourceBinding or a ClusterResourceBinding, which differ only in scope.
type binding struct{ workv1alpha2.ResourceBinding }

func (b binding) subject() engine.Ref {
	resource := b.Spec.Resource
	return engine.Ref{APIVersion: resource.APIVersion, Kind: resource.Kind, Namespace: resource.Namespace, Name: resource.Name}
}

func (b binding) scheduled() *metav1.Condition {
	return meta.FindStatusCondition(b.Status.Conditions, workv1alpha2.Scheduled)
}

func (b binding) failure() string {
	if condition := b.scheduled(); condition != nil && condition.Status == metav1.ConditionFalse {
		return condition.Message
	}
	return ""
}

func (w *world) bindings() []binding {
	var all []binding
	for _, record := range w.plane.Relay.Records(bindingResources...) {
		var b binding
		// A field that another release types differently is left out, and the rest is still read.
		_ = json.Unmarshal(record.JSON, &b)
		all = append(all, b)
	}
	return all
}

// observe reads the state of a settled world after so many steps.
func (w *world) observe(ctx context.Context, step int) (engine.State, error) {
	var state engine.State
	bindings := w.bindings()
	for _, object := range w.objects {
		shown := engine.Binding{Object: object.Ref, Policy: claimOn(w.current(object))}
		if !w.exists(object) || !object.IsTemplate() && shown.Policy == nil {
			continue
		}
		var b binding
		if i := slices.IndexFunc(bindings, func(b binding) bool { return b.subject().Same(object.Ref) }); i >= 0 {
			b = bindings[i]
		}
		w.readBinding(&shown, b, bindings)
		w.readPolicies(&shown, object, b, step)
		if shown.SchedulingType == string(policyv1alpha1.ReplicaSchedulingTypeDivided) && len(shown.Targets) > 0 && !slices.Contains(w.divided, object.applied.Ref) {
			w.divided = append(w.divided, object.applied.Ref)
		}
		if err := w.readWorks(ctx, &shown, object, b); err != nil {
			return state, err
		}
		state.Bindings = append(state.Bindings, shown)
	}
	return state, nil
}

// claimOn returns the policy that has claimed an object, or nil.
func claimOn(object jsontree.Map) *engine.Ref {
	annotation := func(key string) string { return jsontree.At[string](object, "metadata", "annotations", key) }
	if name := annotation(policyv1alpha1.PropagationPolicyNameAnnotation); name != "" {
		return &engine.Ref{APIVersion: policyAPI, Kind: "PropagationPolicy", Namespace: annotation(policyv1alpha1.PropagationPolicyNamespaceAnnotation), Name: name}
	}
	if name := annotation(policyv1alpha1.ClusterPropagationPolicyAnnotation); name != "" {
		return &engine.Ref{APIVersion: policyAPI, Kind: "ClusterPropagationPolicy", Name: name}
	}
	return nil
}

func (w *world) readBinding(shown *engine.Binding, b binding, all []binding) {
	for _, target := range b.Spec.Clusters {
		shown.Targets = append(shown.Targets, engine.Target{Cluster: target.Name, Replicas: target.Replicas})
	}
	for _, workload := range b.Spec.RequiredBy {
		for _, target := range workload.Clusters {
			shown.Targets = append(shown.Targets, engine.Target{Cluster: target.Name})
		}
		if i := slices.IndexFunc(all, func(other binding) bool { return other.Namespace == workload.Namespace && other.Name == workload.Name }); i >= 0 {
			shown.RequiredBy = append(shown.RequiredBy, all[i].subject())
		}
	}
	slices.SortStableFunc(shown.Targets, func(a, b engine.Target) int { return cmp.Compare(a.Cluster, b.Cluster) })
	shown.Targets = slices.CompactFunc(shown.Targets, func(a, b engine.Target) bool { return a.Cluster == b.Cluster })
	slices.SortFunc(shown.RequiredBy, func(a, b engine.Ref) int { return cmp.Compare(a.String(), b.String()) })

	placement := b.Spec.Placement
	if placement == nil {
		return
	}
	_, shown.HasReplicas = w.plane.Relay.LastNote(string(b.Spec.Resource.UID), events.EventReasonGetReplicasSucceed)
	shown.Replicas, shown.Failure, shown.HasComponents = b.Spec.Replicas, b.failure(), len(b.Spec.Components) > 0
	if shown.Policy != nil {
		shown.SchedulingType = string(placement.ReplicaSchedulingType())
	}
	if len(placement.ClusterAffinities) > 0 {
		shown.Group = b.Status.SchedulerObservedAffinityName
	}
}

var (
	applyFailed = regexp.MustCompile(`^.*?Apply (cluster )?policy\(.*?\) failed: `)
	lostRace    = regexp.MustCompile(`Operation cannot be fulfilled|karmada\.io "[^"]*" (already exists|not found)`)
)

// isLostRace recognises the failures that the next attempt gets past, often without a word.
func isLostRace(message string) bool { return lostRace.MatchString(message) }

// readPolicies fills in which policies select an object, and whether the detector and the scheduler have acted on it.
func (w *world) readPolicies(shown *engine.Binding, object *entry, b binding, step int) {
	template := &unstructured.Unstructured{}
	if record, written := w.plane.Relay.Record(object.path); !written || template.UnmarshalJSON(record.JSON) != nil {
		return
	}
	// Without a binding, no API says whether Karmada could read the kind's replicas.
	if histories := w.screenedHistories(); b.Spec.Placement == nil && len(histories) > 0 {
		linked, _ := histories[0].States[step].Binding(object.Ref)
		shown.HasReplicas, shown.Replicas = linked.HasReplicas, linked.Replicas
	}
	selecting := shown.Policy
	for _, other := range w.objects {
		var policy policyv1alpha1.PropagationPolicy
		record, exists := w.plane.Relay.Record(other.path)
		if !exists || !other.IsPropagationPolicy() || json.Unmarshal(record.JSON, &policy) != nil {
			continue
		}
		if shown.Policy != nil && shown.Policy.Same(other.Ref) && shown.SchedulingType == "" {
			shown.SchedulingType = string(policy.Spec.Placement.ReplicaSchedulingType())
		}
		if other.Namespace != "" && other.Namespace != object.Namespace || !util.ResourceMatchSelectors(template, policy.Spec.ResourceSelectors...) {
			continue
		}
		if selecting == nil {
			selecting = new(other.Ref)
		} else if w.ask.Explain && !selecting.Same(other.Ref) {
			shown.Rivals = append(shown.Rivals, engine.Rival{Policy: other.Ref, Reason: "Karmada gave the claim to " + selecting.String()})
		}
	}
	note, _ := w.plane.Relay.LastNote(string(template.GetUID()), events.EventReasonApplyPolicyFailed, events.EventReasonApplyPolicySucceed)
	if reason := applyFailed.ReplaceAllString(note.Message, ""); note.Reason == events.EventReasonApplyPolicyFailed && !isLostRace(reason) {
		shown.Failure = reason
	} else if selecting != nil && (shown.Policy == nil || b.scheduled() == nil) {
		shown.Stalled = &engine.Stall{Policy: *selecting, Reason: "Karmada's controllers came to rest without scheduling it"}
	}
}
