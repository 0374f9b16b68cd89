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
	"github.com/karmada-io/karmada/pkg/util/names"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	workGroup = "work.karmada.io"
	works     = "works." + workGroup
	policyAPI = "policy.karmada.io/v1alpha1"
)

var bindingResources = []string{"resourcebindings." + workGroup, "clusterresourcebindings." + workGroup}

// binding is a ResourceBinding or a ClusterResourceBinding, which differ only in scope.
type binding struct {
	workv1alpha2.ResourceBinding
	path string
}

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

// isPurgingDirectly reports whether the binding controller may be holding Works back until old ones are gone.
func (b binding) isPurgingDirectly() bool {
	return slices.ContainsFunc(b.Spec.GracefulEvictionTasks, func(task workv1alpha2.GracefulEvictionTask) bool {
		return task.PurgeMode == "Directly" || task.PurgeMode == "Immediately"
	})
}

func (r *trialRun) bindings() []binding {
	var all []binding
	for _, record := range r.plane.Relay.Records(bindingResources...) {
		b := binding{path: record.Path}
		// A field that another release types differently is left out, and the rest is still read.
		_ = json.Unmarshal(record.JSON, &b)
		all = append(all, b)
	}
	return all
}

// observe reads the state of an idle control plane.
func (r *trialRun) observe(ctx context.Context) (engine.State, error) {
	state := engine.State{Rejections: r.rejections, Reply: r.reply, Objects: r.snapshots()}
	bindings := r.bindings()
	for _, object := range r.objects {
		result := engine.Binding{Object: object.Ref, Policy: claimOn(r.current(object))}
		if !r.exists(object) || !object.IsTemplate() && result.Policy == nil {
			continue
		}
		var b binding
		if i := slices.IndexFunc(bindings, func(b binding) bool { return b.subject().Same(object.Ref) }); i >= 0 {
			b = bindings[i]
		}
		r.readBinding(&result, b, bindings)
		r.notePreservable(result, b)
		r.readPolicies(&result, object, b)
		if result.SchedulingType == string(policyv1alpha1.ReplicaSchedulingTypeDivided) && len(result.Targets) > 0 && !slices.Contains(r.divided, object.applied.Ref) {
			r.divided = append(r.divided, object.applied.Ref)
		}
		if err := r.readWorks(ctx, &result, object, b); err != nil {
			return state, err
		}
		state.Bindings = append(state.Bindings, result)
	}
	state.Preserved = slices.DeleteFunc(r.preserved(), state.StillSends)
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

func (r *trialRun) readBinding(result *engine.Binding, b binding, all []binding) {
	for _, target := range b.Spec.Clusters {
		result.Targets = append(result.Targets, engine.Target{Cluster: target.Name, Replicas: target.Replicas})
	}
	for _, workload := range b.Spec.RequiredBy {
		for _, target := range workload.Clusters {
			result.Targets = append(result.Targets, engine.Target{Cluster: target.Name})
		}
		if i := slices.IndexFunc(all, func(other binding) bool { return other.Namespace == workload.Namespace && other.Name == workload.Name }); i >= 0 {
			result.RequiredBy = append(result.RequiredBy, all[i].subject())
		}
	}
	slices.SortStableFunc(result.Targets, func(a, b engine.Target) int { return cmp.Compare(a.Cluster, b.Cluster) })
	result.Targets = slices.CompactFunc(result.Targets, func(a, b engine.Target) bool { return a.Cluster == b.Cluster })
	slices.SortFunc(result.RequiredBy, func(a, b engine.Ref) int { return cmp.Compare(a.String(), b.String()) })

	for _, target := range result.Targets {
		if suspension := b.Spec.Suspension; suspension != nil && (ptr.Deref(suspension.Dispatching, false) ||
			suspension.DispatchingOnClusters != nil && slices.Contains(suspension.DispatchingOnClusters.ClusterNames, target.Cluster)) {
			result.Suspended = append(result.Suspended, target.Cluster)
		}
	}

	placement := b.Spec.Placement
	if placement == nil {
		return
	}
	// A count of 0 with no requirements looks like a kind that has none.
	result.HasReplicas = b.Spec.Replicas > 0 || b.Spec.ReplicaRequirements != nil
	result.Replicas, result.Failure, result.HasComponents = b.Spec.Replicas, b.failure(), len(b.Spec.Components) > 0
	if result.Policy != nil {
		result.SchedulingType = string(placement.ReplicaSchedulingType())
	}
	if len(placement.ClusterAffinities) > 0 {
		result.Group = b.Status.SchedulerObservedAffinityName
	}
}

var (
	applyFailed  = regexp.MustCompile(`^.*?Apply (cluster )?policy\(.*?\) failed: `)
	wasRejection = regexp.MustCompile(`denied the request|karmada\.io "[^"]*" is (invalid|forbidden)`)
	lostRace     = regexp.MustCompile(`Operation cannot be fulfilled|karmada\.io "[^"]*" (already exists|not found)`)
)

// isLostRace recognises the failures that the next attempt gets past, often without a word.
func isLostRace(message string) bool { return lostRace.MatchString(message) }

// readPolicies fills in which policies select an object, and whether the detector and the scheduler have acted on it.
func (r *trialRun) readPolicies(result *engine.Binding, object *storedObject, b binding) {
	template := &unstructured.Unstructured{}
	if record, written := r.plane.Relay.Record(object.path); !written || template.UnmarshalJSON(record.JSON) != nil {
		return
	}
	selecting := result.Policy
	for _, other := range r.objects {
		var policy policyv1alpha1.PropagationPolicy
		record, exists := r.plane.Relay.Record(other.path)
		if !exists || !other.IsPropagationPolicy() || json.Unmarshal(record.JSON, &policy) != nil {
			continue
		}
		if result.Policy != nil && result.Policy.Same(other.Ref) && result.SchedulingType == "" {
			result.SchedulingType = string(policy.Spec.Placement.ReplicaSchedulingType())
		}
		if other.Namespace != "" && other.Namespace != object.Namespace || !util.ResourceMatchSelectors(template, policy.Spec.ResourceSelectors...) {
			continue
		}
		if selecting == nil {
			selecting = new(other.Ref)
		} else if r.spec.Explain && !selecting.Same(other.Ref) {
			result.Candidates = append(result.Candidates, engine.Candidate{Policy: other.Ref, Reason: "Karmada gave the claim to " + selecting.String()})
		}
	}
	if failure := r.detectorFailure(object, template.GetUID()); failure != "" {
		result.Failure = failure
	} else if selecting != nil && (result.Policy == nil || b.scheduled() == nil) {
		result.Stalled = &engine.Stall{Policy: *selecting, Reason: "Karmada's controllers became idle without scheduling it"}
	}
}

// detectorFailure returns why the detector cannot write an object's binding. The server's rejection is seen
// on its way. Any other failure, such as that of a script, shows only in an Event.
func (r *trialRun) detectorFailure(object *storedObject, uid types.UID) string {
	target := relay.Target{Resource: bindingResources[0], Namespace: object.Namespace, Name: names.GenerateBindingName(object.Kind, object.Name)}
	if object.Namespace == "" {
		target.Resource = bindingResources[1]
	}
	if rejection := r.plane.ManagerRejection(target); rejection != "" {
		return rejection
	}
	event := r.lastEvent(uid, events.EventReasonApplyPolicyFailed, events.EventReasonApplyPolicySucceed)
	if event.Reason != events.EventReasonApplyPolicyFailed || isLostRace(event.Message) || wasRejection.MatchString(event.Message) {
		return ""
	}
	return applyFailed.ReplaceAllString(event.Message, "")
}

// lastEvent returns the latest Event about an object that has one of the reasons, or an empty one.
func (r *trialRun) lastEvent(uid types.UID, reasons ...string) corev1.Event {
	for _, event := range slices.Backward(r.plane.Relay.Events()) {
		if event.InvolvedObject.UID == uid && slices.Contains(reasons, event.Reason) {
			return event
		}
	}
	return corev1.Event{}
}
