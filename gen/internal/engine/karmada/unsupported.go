package karmada

import (
	"slices"
	"time"

	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	networkingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/networking/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// This file refuses examples that a part of the control plane which does not run here would act on.

// checkTimedBehaviour refuses a wait in which Karmada would act on what members report, or on the time of day.
func (sim *simulation) checkTimedBehaviour(span time.Duration) {
	for _, b := range sim.bindings() {
		failover := b.spec.Failover
		if failover == nil || failover.Application == nil || len(b.spec.Clusters) == 0 {
			continue
		}
		if tolerated := time.Duration(ptr.Deref(failover.Application.DecisionConditions.TolerationSeconds, 0)) * time.Second; sim.now.Add(span).Sub(epoch) >= tolerated {
			sim.abort(engine.NeedsMembers, sim.claimingPolicyRef(b.Object), "spec.failover.application",
				"the result depends on pod health: application failover moves %s if it is unhealthy for %s", sim.subject(b.key()), tolerated)
		}
	}
	for _, key := range sim.order {
		autoscaler := sim.template(key)
		if key.Group != autoscalingv1alpha1.GroupName || autoscaler == nil {
			continue
		}
		kind, _, _ := unstructured.NestedString(autoscaler.Object, "spec", "scaleTargetRef", "kind")
		name, _, _ := unstructured.NestedString(autoscaler.Object, "spec", "scaleTargetRef", "name")
		for _, other := range sim.order {
			if ref := &sim.records[key].ref; other.Kind == kind && other.Name == name && other.Namespace == key.Namespace {
				sim.abort(engine.NeedsMembers, ref, "spec.scaleTargetRef",
					"the result depends on autoscaling: %s acts on pod metrics or the time of day", ref)
			}
		}
	}
}

// checkMultiClusterService refuses a Service that a controller which does not run here would propagate.
func (sim *simulation) checkMultiClusterService(key store.Key) {
	if key.GroupKind != (schema.GroupKind{Kind: util.ServiceKind}) || !sim.Settings.Enabled(features.MultiClusterService) {
		return
	}
	key.GroupKind = schema.GroupKind{Group: networkingv1alpha1.GroupName, Kind: networkingv1alpha1.ResourceKindMultiClusterService}
	if service := sim.template(key); service != nil {
		if types, _, _ := unstructured.NestedStringSlice(service.Object, "spec", "types"); slices.Contains(types, string(networkingv1alpha1.ExposureTypeCrossCluster)) {
			sim.abort(engine.Unanswerable, sim.subject(key), "spec.types",
				"MultiClusterService/%s propagates its Service itself, and docproof does not run that controller", key.Name)
		}
	}
}

// checkAPIVersion refuses an object that a policy might select once the API server has converted it.
// The detector watches each kind in its preferred version alone.
func (sim *simulation) checkAPIVersion(key store.Key, template *unstructured.Unstructured) {
	preferred := schema.GroupVersion{Group: key.Group, Version: sim.Server.PreferredVersion(key.GroupKind)}
	if preferred.Version == "" || preferred.String() == template.GetAPIVersion() {
		return
	}
	for _, p := range append(sim.store.OfKind(policyKind), sim.store.OfKind(clusterPolicyKind)...) {
		if slices.ContainsFunc(asPolicy(p).spec.ResourceSelectors, func(selector policyv1alpha1.ResourceSelector) bool { return selector.Kind == key.Kind }) {
			sim.abort(engine.Unanswerable, sim.subject(key), "apiVersion",
				"Karmada sees a %s only as %s, which a selector must name, and docproof does not convert this one from %s",
				key.Kind, preferred, template.GetAPIVersion())
		}
	}
}
