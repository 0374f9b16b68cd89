package karmada

import (
	"fmt"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/fedinformer/keys"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/karmada-io/karmada/pkg/util/names"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var (
	policyKind        = store.KeyOf(&policyv1alpha1.PropagationPolicy{}).GroupKind
	clusterPolicyKind = store.KeyOf(&policyv1alpha1.ClusterPropagationPolicy{}).GroupKind
)

// policy is a PropagationPolicy or a ClusterPropagationPolicy. Its Object is nil for none.
type policy struct {
	client.Object
	spec *policyv1alpha1.PropagationSpec
}

func asPolicy(object client.Object) policy {
	switch typed := object.(type) {
	case *policyv1alpha1.PropagationPolicy:
		return policy{typed, &typed.Spec}
	case *policyv1alpha1.ClusterPropagationPolicy:
		return policy{typed, &typed.Spec}
	}
	return policy{}
}

func (p policy) priority() int32 { return ptr.Deref(p.spec.Priority, 0) }

func (sim *simulation) refOf(p policy) *engine.Ref {
	if p.Object == nil {
		return nil
	}
	ref := sim.records[store.KeyOf(p.Object)].ref
	return &ref
}

// claimingPolicy returns the policy whose claim a template or a binding carries.
func (sim *simulation) claimingPolicy(object client.Object) policy {
	annotations := object.GetAnnotations()
	key := store.Key{GroupKind: policyKind, ObjectKey: client.ObjectKey{
		Namespace: annotations[policyv1alpha1.PropagationPolicyNamespaceAnnotation],
		Name:      annotations[policyv1alpha1.PropagationPolicyNameAnnotation],
	}}
	if key.Name == "" {
		key = store.Key{GroupKind: clusterPolicyKind, ObjectKey: client.ObjectKey{Name: annotations[policyv1alpha1.ClusterPropagationPolicyAnnotation]}}
	}
	return asPolicy(sim.store.Find(key))
}

func (sim *simulation) claimingPolicyRef(object client.Object) *engine.Ref {
	return sim.refOf(sim.claimingPolicy(object))
}

// bestMatch returns the policy that the detector would pick for a template with no claim.
func (sim *simulation) bestMatch(template *unstructured.Unstructured) policy {
	key := keys.ClusterWideKey{Namespace: template.GetNamespace()}
	// The store's lists cannot fail.
	if found, _ := sim.detector.upstream.LookForMatchedPolicy(template, key); found != nil {
		return asPolicy(found)
	}
	if found, _ := sim.detector.upstream.LookForMatchedClusterPolicy(template, key); found != nil {
		return asPolicy(found)
	}
	return policy{}
}

// stall says why Karmada does not act on the policy that selects a template, or returns "".
func (sim *simulation) stall(template *unstructured.Unstructured, p policy, b binding) string {
	switch {
	case !sim.detector.watchesKind(template):
		return "Karmada never propagates this kind (see --skipped-propagating-apis)"
	case names.IsReservedNamespace(template.GetNamespace()):
		return "Karmada never propagates from this namespace, which it reserves whatever its flags"
	case !sim.detector.watchesNamespace(template):
		return "Karmada never propagates from this namespace (see --skipped-propagating-namespaces)"
	case !sim.hasDependentOverrides(p):
		return "it is waiting for dependent overrides"
	case b.Object != nil && b.spec.Placement != nil:
		if !sim.scheduler.isResponsible(b.spec) {
			return fmt.Sprintf("it is left to the scheduler named %q", b.spec.SchedulerName)
		}
	case util.IsLazyActivationEnabled(p.spec.ActivationPreference) && sim.records[store.KeyOf(template)].detectorError == nil:
		return "the policy is Lazy, and waits for the object's next change"
	}
	return ""
}

func (sim *simulation) hasDependentOverrides(p policy) (present bool) {
	// The store's only error is that of an absent object, which these report as false.
	if namespaced, ok := p.Object.(*policyv1alpha1.PropagationPolicy); ok {
		present, _ = helper.IsDependentOverridesPresent(sim.store.Client(), namespaced)
	} else {
		present, _ = helper.IsDependentClusterOverridesPresent(sim.store.Client(), p.Object.(*policyv1alpha1.ClusterPropagationPolicy))
	}
	return present
}

// candidates lists the policies that select a template, other than its winner.
func (sim *simulation) candidates(template *unstructured.Unstructured, winner policy) []engine.Candidate {
	var candidates []engine.Candidate
	for _, object := range append(sim.store.OfKind(policyKind), sim.store.OfKind(clusterPolicyKind)...) {
		candidate := asPolicy(object)
		if store.KeyOf(object) != store.KeyOf(winner.Object) && (candidate.GetNamespace() == "" || candidate.GetNamespace() == template.GetNamespace()) &&
			util.ResourceMatchSelectors(template, candidate.spec.ResourceSelectors...) {
			candidates = append(candidates, engine.Candidate{Policy: *sim.refOf(candidate), Reason: sim.whyLost(template, candidate, winner)})
		}
	}
	return candidates
}

var selectorWords = map[util.ImplicitPriority]string{
	util.PriorityMatchAll:           "by kind",
	util.PriorityMatchLabelSelector: "by label",
	util.PriorityMatchName:          "by name",
}

// whyLost puts into words a decision that the detector has made.
func (sim *simulation) whyLost(template *unstructured.Unstructured, candidate, winner policy) string {
	name := sim.refOf(winner)
	ours := util.ResourceMatchSelectorsPriority(template, candidate.spec.ResourceSelectors...)
	theirs := util.ResourceMatchSelectorsPriority(template, winner.spec.ResourceSelectors...)
	sameKind := candidate.GetNamespace() == winner.GetNamespace()
	switch {
	case !sameKind && candidate.GetNamespace() == "":
		return "a PropagationPolicy comes before any ClusterPropagationPolicy"
	case sameKind && candidate.priority() < winner.priority():
		return fmt.Sprintf("its priority is %d, and that of %s is %d", candidate.priority(), name, winner.priority())
	case sameKind && candidate.priority() == winner.priority() && ours < theirs:
		return fmt.Sprintf("at equal priority, it selects %s and %s selects %s", selectorWords[ours], name, selectorWords[theirs])
	case sameKind && candidate.priority() == winner.priority() && ours == theirs && candidate.GetName() > winner.GetName():
		return fmt.Sprintf("at equal priority, the name of %s sorts first", name)
	case candidate.spec.Preemption == policyv1alpha1.PreemptAlways && !sim.Settings.Enabled(features.PolicyPreemption):
		return fmt.Sprintf("%s claimed the object first, and preemption needs the gate %s", name, features.PolicyPreemption)
	}
	return fmt.Sprintf("%s claimed the object first, and a claim sticks", name)
}
