package karmada

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	taintcontroller "github.com/karmada-io/karmada/pkg/controllers/taint"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	corev1 "k8s.io/api/core/v1"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// This file finds what a gate or a flag has kept a step from doing.

// noteNoEffect gives a cause to the step at which it first holds.
func (sim *simulation) noteNoEffect(format string, args ...any) {
	if cause := fmt.Sprintf(format, args...); !slices.Contains(sim.noEffect, cause) {
		sim.noEffect = append(sim.noEffect, cause)
	}
}

// findNoEffect looks at an idle simulation.
func (sim *simulation) findNoEffect() {
	if !sim.evicts {
		due, _ := sim.dueEvictions()
		for _, e := range due {
			sim.noteNoEffect("the NoExecute taint on %s evicts nothing: eviction needs %s", e.cluster, strings.Join(sim.evictionNeeds(), " and "))
		}
	}
	if !sim.Settings.Enabled(features.Failover) {
		sim.findIdleTaintPolicies()
	}
	if !sim.Settings.Enabled(features.PolicyPreemption) {
		sim.findIdlePreemptors()
	}
	if !sim.Settings.Enabled(features.FederatedQuotaEnforcement) {
		sim.findExceededQuotas()
	}
	for _, b := range sim.bindings() {
		if b.spec.PropagateDeps && !sim.Settings.Enabled(features.PropagateDeps) {
			sim.findStrandedDependencies(b)
		}
	}
}

// findIdleTaintPolicies runs the taint policy controller on copies.
func (sim *simulation) findIdleTaintPolicies() {
	policies := sim.store.OfKind(taintPolicyKind)
	if len(policies) == 0 {
		return
	}
	copies, clusters := store.New(noHooks{}), sim.store.OfKind(clusterKind)
	for _, object := range slices.Concat(policies, clusters) {
		copies.Seed(object)
	}
	for _, cluster := range clusters {
		key := store.KeyOf(cluster)
		sim.spend(costPerTask)
		if sim.call(&taintcontroller.ClusterTaintPolicyController{Client: copies.Client(), EventRecorder: noEvents}, key) == nil && copies.Find(key) != cluster {
			sim.noteNoEffect("the taints of %s stay as they are: a ClusterTaintPolicy needs the gate %s", key.Name, features.Failover)
		}
	}
}

// findIdlePreemptors follows the conditions in preemptPropagationPolicy and its siblings.
func (sim *simulation) findIdlePreemptors() {
	for _, object := range append(sim.store.OfKind(policyKind), sim.store.OfKind(clusterPolicyKind)...) {
		candidate := asPolicy(object)
		if candidate.spec.Preemption != policyv1alpha1.PreemptAlways {
			continue
		}
		for _, b := range sim.bindings() {
			template := sim.template(b.templateKey())
			if template == nil || !util.ResourceMatchSelectors(template, candidate.spec.ResourceSelectors...) {
				continue
			}
			holder := sim.claimingPolicy(template)
			if holder.Object != nil && (holder.GetNamespace() == "" && candidate.GetNamespace() != "" ||
				holder.GetNamespace() == candidate.GetNamespace() && holder.priority() < candidate.priority()) {
				sim.noteNoEffect("%s does not take %s from %s: preemption needs the gate %s",
					sim.refOf(candidate), sim.subject(b.key()), sim.refOf(holder), features.PolicyPreemption)
			}
		}
	}
}

func (sim *simulation) findExceededQuotas() {
	for _, limit := range store.All[*policyv1alpha1.FederatedResourceQuota](sim.store) {
		var used corev1.ResourceList
		for _, b := range store.All[*workv1alpha2.ResourceBinding](sim.store) {
			if b.Namespace == limit.Namespace {
				used = quota.Add(used, helper.CalculateResourceUsage(b))
			}
		}
		if within, _ := quota.LessThanOrEqual(used, limit.Spec.Overall); !within {
			sim.noteNoEffect("%s is exceeded and stops nothing: its overall limits need the gate %s", sim.subject(store.KeyOf(limit)), features.FederatedQuotaEnforcement)
		}
	}
}

func (sim *simulation) findStrandedDependencies(b binding) {
	template := sim.template(b.templateKey())
	if template == nil || !nativeInterpreter().HookEnabled(template.GroupVersionKind(), configv1alpha1.InterpreterOperationInterpretDependency) {
		return
	}
	dependencies, _ := nativeInterpreter().GetDependencies(template)
	for _, needed := range dependencies {
		if key, exists := sim.find(engine.Ref{APIVersion: needed.APIVersion, Kind: needed.Kind, Namespace: needed.Namespace, Name: needed.Name}); exists {
			sim.noteNoEffect("%s does not follow %s: propagateDeps needs the gate %s", sim.subject(key), sim.subject(b.key()), features.PropagateDeps)
		}
	}
}

// unrequested lists the resources that clusters have, and of which a workload that goes by free room asks for none.
func (sim *simulation) unrequested(b binding) []string {
	if !readsCapacity(b.spec) {
		return nil
	}
	idle := map[string]bool{}
	for _, cluster := range store.All[*clusterv1alpha1.Cluster](sim.store) {
		if summary := cluster.Status.ResourceSummary; summary != nil {
			for name := range summary.Allocatable {
				idle[string(name)] = true
			}
		}
	}
	delete(idle, string(corev1.ResourcePods))
	for _, component := range componentsOn(b.spec, workv1alpha2.TargetCluster{}) {
		if component.ReplicaRequirements != nil {
			for name := range quota.RemoveZeros(component.ReplicaRequirements.ResourceRequest) {
				delete(idle, string(name))
			}
		}
	}
	return slices.Sorted(maps.Keys(idle))
}
