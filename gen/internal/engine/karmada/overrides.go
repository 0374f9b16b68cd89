package karmada

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/overridemanager"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var (
	overrideKind        = store.KeyOf(&policyv1alpha1.OverridePolicy{}).GroupKind
	clusterOverrideKind = store.KeyOf(&policyv1alpha1.ClusterOverridePolicy{}).GroupKind
)

// attempt is what the override manager did for one cluster.
type attempt struct {
	// before and after are from the last time that it worked, which is what the Work holds.
	before, after *unstructured.Unstructured
	applied       []engine.Ref
	overriders    []overrider
	// current is unset if the last reconciliation failed before it came to overrides.
	current      bool
	err          error
	failedPolicy *engine.Ref
}

// recordingOverrides is Karmada's override manager, with each call noted in an object's record.
type recordingOverrides struct {
	simulation *simulation
	record     *record
}

func (o recordingOverrides) ApplyOverridePolicies(object *unstructured.Unstructured, cluster string) (clusterWide, namespaced *overridemanager.AppliedOverrides, err error) {
	sim, r := o.simulation, o.record
	sim.parallel.Lock()
	defer sim.parallel.Unlock()
	if sim.spend(sim.costOfOverriding(r.applied)); sim.problem != nil {
		return nil, nil, sim.aborted()
	}

	if r.panicked != nil && object.GetKind() != namespaceKind.Kind {
		return nil, nil, r.panicked.err
	}

	before := object.DeepCopy()
	clusterWide, namespaced, err = sim.applyOverrides(sim.store.Client(), object, cluster)
	last := r.attempts[cluster]
	last.current, last.err, last.failedPolicy = true, err, nil
	if err != nil {
		last.failedPolicy = sim.findFailedOverride(before, cluster, sim.costOfOverriding(r.applied))
	} else {
		last.before, last.after = before, object.DeepCopy()
		last.applied = nil
		last.overriders = nil
		sim.noteApplied(&last, clusterWide, "")
		sim.noteApplied(&last, namespaced, object.GetNamespace())
	}
	r.attempts[cluster] = last
	if _, panicked := errors.AsType[overridePanic](err); panicked {
		// A real controller unwinds here, and comes to no later cluster.
		r.panicked = &last
	}
	return clusterWide, namespaced, err
}

type overridePanic string

func (p overridePanic) Error() string { return "the override manager panicked: " + string(p) }

// applyOverrides turns a panic into an error. Admitted policies can cause one.
func (e *explorer) applyOverrides(c client.Client, object *unstructured.Unstructured, cluster string) (clusterWide, namespaced *overridemanager.AppliedOverrides, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e.checkPanic(cause)
			err = overridePanic(fmt.Sprint(cause))
		}
	}()
	return overridemanager.New(c, noEvents).ApplyOverridePolicies(object, cluster)
}

func (sim *simulation) noteApplied(last *attempt, applied *overridemanager.AppliedOverrides, namespace string) {
	if applied == nil {
		return
	}
	key := store.Key{GroupKind: overrideKind, ObjectKey: client.ObjectKey{Namespace: namespace}}
	if namespace == "" {
		key.GroupKind = clusterOverrideKind
	}
	for _, item := range applied.AppliedItems {
		key.Name = item.PolicyName
		if ref := sim.subject(key); ref != nil {
			last.applied = append(last.applied, *ref)
			last.overriders = append(last.overriders, overridersOf(*ref, item.Overriders)...)
		}
	}
	last.applied = slices.Compact(last.applied)
}

// findFailedOverride finds the policy behind a failure, which neither upstream's error nor a panic names. It brings
// the policies in one at a time, in the order in which they are applied, until the failure shows.
func (sim *simulation) findFailedOverride(object *unstructured.Unstructured, cluster string, cost int64) *engine.Ref {
	trial := store.New(noHooks{})
	target := sim.store.Find(clusterKey(cluster))
	if target == nil {
		return nil
	}
	trial.Seed(target)
	closeness := func(policy client.Object) util.ImplicitPriority {
		selectors := policy.(overridemanager.GeneralOverridePolicy).GetOverrideSpec().ResourceSelectors
		return max(util.PriorityMatchAll, util.ResourceMatchSelectorsPriority(object, selectors...))
	}
	for _, kind := range []schema.GroupKind{clusterOverrideKind, overrideKind} {
		policies := sim.store.OfKind(kind)
		slices.SortFunc(policies, func(a, b client.Object) int {
			return cmp.Or(cmp.Compare(closeness(a), closeness(b)), cmp.Compare(a.GetName(), b.GetName()))
		})
		for _, policy := range policies {
			if sim.spend(cost); sim.problem != nil {
				return nil
			}
			trial.Seed(policy)
			if _, _, err := sim.applyOverrides(trial.Client(), object.DeepCopy(), cluster); err != nil {
				return sim.subject(store.KeyOf(policy))
			}
		}
	}
	return nil
}

// noHooks is the hooks of a store that no controller runs on.
type noHooks struct{}

func (noHooks) Admit(_, _ client.Object) error { return nil }
func (noHooks) Changed(_, _ client.Object)     {}
