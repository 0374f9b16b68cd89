package live

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/events"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// worksOf returns an object's Works by cluster.
func (r *trialRun) worksOf(object *storedObject, b binding) map[string]jsontree.Map {
	found := map[string]jsontree.Map{}
	for _, record := range r.plane.Relay.Records(works) {
		work := jsontree.DecodeMap(record.JSON)
		annotation := func(key string) string { return jsontree.At[string](work, "metadata", "annotations", key) }
		bindingName := annotation(workv1alpha2.ResourceBindingNameAnnotationKey) + annotation(workv1alpha2.ClusterResourceBindingAnnotationKey)
		// Namespaces are copied to every cluster with no binding.
		if bindingName == b.Name && annotation(workv1alpha2.ResourceBindingNamespaceAnnotationKey) == b.Namespace &&
			(b.Name != "" || refOf(manifestIn(work)).Same(object.Ref)) {
			found[strings.TrimPrefix(refOf(work).Namespace, names.ExecutionSpacePrefix)] = work
		}
	}
	return found
}

func manifestIn(work jsontree.Map) jsontree.Map {
	return jsontree.At[jsontree.Map](work, "spec", "workload", "manifests", "0")
}

// readWorks fills in what the clusters receive.
func (r *trialRun) readWorks(ctx context.Context, result *engine.Binding, object *storedObject, b binding) error {
	byCluster := r.worksOf(object, b)
	for _, member := range r.objects {
		if b.Name == "" && member.IsCluster() && r.exists(member) && byCluster[member.Name] != nil {
			result.Targets = append(result.Targets, engine.Target{Cluster: member.Name})
			slices.SortFunc(result.Targets, func(a, b engine.Target) int { return cmp.Compare(a.Cluster, b.Cluster) })
		}
	}
	if !r.spec.Deliver {
		return nil
	}
	failure := r.lastEvent(b.UID, events.EventReasonSyncWorkFailed)
	if len(r.spec.Steps) > 0 && failure.Message != "" && !isLostRace(failure.Message) {
		return problemf(engine.Unanswerable, &object.Ref, "the API does not say which Works of %s are out of date", object.Ref)
	}
	for _, target := range result.Targets {
		work := byCluster[target.Cluster]
		if work == nil {
			result.Deliveries = append(result.Deliveries, engine.Delivery{
				Cluster: target.Cluster, Failure: cmp.Or(failure.Message, "Karmada made no Work"), FailedPolicy: r.failedOverride(object, target.Cluster),
			})
			continue
		}
		received := engine.Object{Ref: refOf(manifestIn(work)), JSON: jsontree.Encode(manifestIn(work))}
		faults, err := r.memberFaults(ctx, received)
		if err != nil {
			return err
		}
		result.Deliveries = append(result.Deliveries, engine.Delivery{
			Cluster: target.Cluster, JSON: admission.MaskAgainst(received.JSON, object.applied.JSON), Faults: faults,
			Overrides: overridesOf(work, object.Namespace), Suspended: jsontree.At[bool](work, "spec", "suspendDispatching"),
		})
	}
	return nil
}

// failedOverride returns the policy that could not be applied for a cluster, which only an Event names.
func (r *trialRun) failedOverride(object *storedObject, cluster string) *engine.Ref {
	record, _ := r.plane.Relay.Record(object.path)
	for _, event := range slices.Backward(r.plane.Relay.Events()) {
		if string(event.InvolvedObject.UID) != record.Meta.UID || event.Reason != events.EventReasonApplyOverridePolicyFailed {
			continue
		}
		for _, policy := range r.objects {
			name := strings.TrimPrefix(policy.Namespace+"/"+policy.Name, "/")
			if policy.IsOverridePolicy() && strings.Contains(event.Message, "("+name+")") && strings.Contains(event.Message, "("+cluster+")") {
				return new(policy.Ref)
			}
		}
	}
	return nil
}

// overridesOf lists the policies that were applied. Within a scope, the API has them by name and not in order.
func overridesOf(work jsontree.Map, namespace string) []engine.Ref {
	var policies []engine.Ref
	read := func(annotation string, policy engine.Ref) {
		var applied []struct {
			PolicyName string `json:"policyName"`
		}
		// The annotation is absent if none applied.
		_ = json.Unmarshal([]byte(jsontree.At[string](work, "metadata", "annotations", annotation)), &applied)
		for _, rule := range applied {
			policy.Name = rule.PolicyName
			policies = append(policies, policy)
		}
	}
	read(util.AppliedClusterOverrides, engine.Ref{APIVersion: policyAPI, Kind: "ClusterOverridePolicy"})
	read(util.AppliedOverrides, engine.Ref{APIVersion: policyAPI, Kind: "OverridePolicy", Namespace: namespace})
	return slices.Compact(policies)
}

// memberFaults has the API server stand in for a member's. It holds the template, which is no fault.
func (r *trialRun) memberFaults(ctx context.Context, received engine.Object) ([]engine.Fault, error) {
	kind, served := r.kinds[typeOf(received.Ref)]
	if !served || !fitsInPath(kind, received.Ref) {
		return nil, problemf(engine.Unanswerable, nil, "no live server can judge %s as a member would", received.Ref)
	}
	if _, err := r.provideFor(ctx, received); err != nil {
		return nil, err
	}
	reply, verdict, err := r.submit(ctx, http.MethodPost, kind.Path(namespaceOf(received.Ref))+"?dryRun=All&", jsontree.DecodeMap(received.JSON))
	if reply.Code == http.StatusConflict || dependsOnCluster(reply) != "" {
		verdict = admission.Verdict{Unknown: verdict.Unknown}
	}
	if verdict.Warnings = nil; !reply.OK() && reply.Code != http.StatusConflict && slices.ContainsFunc(r.everyObject(), affectsAdmission) && err == nil {
		err = problemf(engine.Unanswerable, nil, "no live server can judge %s as a member would", received.Ref)
	}
	return r.locate(received, verdict), err
}
