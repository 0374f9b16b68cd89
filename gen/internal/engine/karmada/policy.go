package karmada

import (
	"fmt"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/fedinformer/keys"
	"github.com/karmada-io/karmada/pkg/util/helper"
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

func (w *world) refOf(p policy) *engine.Ref {
	if p.Object == nil {
		return nil
	}
	ref := w.records[store.KeyOf(p.Object)].ref
	return &ref
}

// holder returns the policy whose claim a template or a binding carries.
func (w *world) holder(object client.Object) policy {
	annotations := object.GetAnnotations()
	key := store.Key{GroupKind: policyKind, ObjectKey: client.ObjectKey{
		Namespace: annotations[policyv1alpha1.PropagationPolicyNamespaceAnnotation],
		Name:      annotations[policyv1alpha1.PropagationPolicyNameAnnotation],
	}}
	if key.Name == "" {
		key = store.Key{GroupKind: clusterPolicyKind, ObjectKey: client.ObjectKey{Name: annotations[policyv1alpha1.ClusterPropagationPolicyAnnotation]}}
	}
	return asPolicy(w.store.Find(key))
}

func (w *world) claimant(object client.Object) *engine.Ref { return w.refOf(w.holder(object)) }

// favourite returns the policy that the detector would pick for a template with no claim.
func (w *world) favourite(template *unstructured.Unstructured) policy {
	key := keys.ClusterWideKey{Namespace: template.GetNamespace()}
	// The store's lists cannot fail.
	if found, _ := w.detector.upstream.LookForMatchedPolicy(template, key); found != nil {
		return asPolicy(found)
	}
	if found, _ := w.detector.upstream.LookForMatchedClusterPolicy(template, key); found != nil {
		return asPolicy(found)
	}
	return policy{}
}

// stall says why Karmada does not act on the policy that selects a template, or returns "".
func (w *world) stall(template *unstructured.Unstructured, p policy, b binding) string {
	switch {
	case !w.detector.watchesKind(template):
		return "Karmada never propagates this kind (see --skipped-propagating-apis)"
	case !w.detector.watchesNamespace(template):
		return "Karmada never propagates from this namespace (see --skipped-propagating-namespaces)"
	case !w.hasDependentOverrides(p):
		return "it is waiting for dependent overrides"
	case b.Object != nil && b.spec.Placement != nil:
		if !w.scheduler.answersTo(b.spec) {
			return fmt.Sprintf("it is left to the scheduler named %q", b.spec.SchedulerName)
		}
	case util.IsLazyActivationEnabled(p.spec.ActivationPreference) && w.records[store.KeyOf(template)].detectorError == nil:
		return "the policy is Lazy, and waits for the object's next change"
	}
	return ""
}

func (w *world) hasDependentOverrides(p policy) (present bool) {
	// The store's only error is that of an absent object, which these report as false.
	if namespaced, ok := p.Object.(*policyv1alpha1.PropagationPolicy); ok {
		present, _ = helper.IsDependentOverridesPresent(w.store.Client(), namespaced)
	} else {
		present, _ = helper.IsDependentClusterOverridesPresent(w.store.Client(), p.Object.(*policyv1alpha1.ClusterPropagationPolicy))
	}
	return present
}

// rivals lists the policies that select a template, other than its winner.
func (w *world) rivals(template *unstructured.Unstructured, winner policy) []engine.Rival {
	var rivals []engine.Rival
	for _, object := range append(w.store.OfKind(policyKind), w.store.OfKind(clusterPolicyKind)...) {
		rival := asPolicy(object)
		if store.KeyOf(object) != store.KeyOf(winner.Object) && (rival.GetNamespace() == "" || rival.GetNamespace() == template.GetNamespace()) &&
			util.ResourceMatchSelectors(template, rival.spec.ResourceSelectors...) {
			rivals = append(rivals, engine.Rival{Policy: *w.refOf(rival), Reason: w.whyLost(template, rival, winner)})
		}
	}
	return rivals
}

var selectorWords = map[util.ImplicitPriority]string{
	util.PriorityMatchAll:           "by kind",
	util.PriorityMatchLabelSelector: "by label",
	util.PriorityMatchName:          "by name",
}

// whyLost puts into words a decision that the detector has made.
func (w *world) whyLost(template *unstructured.Unstructured, rival, winner policy) string {
	name := w.refOf(winner)
	ours := util.ResourceMatchSelectorsPriority(template, rival.spec.ResourceSelectors...)
	theirs := util.ResourceMatchSelectorsPriority(template, winner.spec.ResourceSelectors...)
	sameKind := rival.GetNamespace() == winner.GetNamespace()
	switch {
	case !sameKind && rival.GetNamespace() == "":
		return "a PropagationPolicy comes before any ClusterPropagationPolicy"
	case sameKind && rival.priority() < winner.priority():
		return fmt.Sprintf("its priority is %d, and that of %s is %d", rival.priority(), name, winner.priority())
	case sameKind && rival.priority() == winner.priority() && ours < theirs:
		return fmt.Sprintf("at equal priority, it selects %s and %s selects %s", selectorWords[ours], name, selectorWords[theirs])
	case sameKind && rival.priority() == winner.priority() && ours == theirs && rival.GetName() > winner.GetName():
		return fmt.Sprintf("at equal priority, the name of %s sorts first", name)
	case rival.spec.Preemption == policyv1alpha1.PreemptAlways && !w.Settings.Enabled(features.PolicyPreemption):
		return fmt.Sprintf("%s claimed the object first, and preemption needs the gate %s", name, features.PolicyPreemption)
	}
	return fmt.Sprintf("%s claimed the object first, and a claim sticks", name)
}
