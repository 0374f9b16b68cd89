package karmada

import (
	"fmt"
	"slices"
	"strings"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/overridemanager"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file finds the parts of override policies that change nothing, by having upstream apply them one at a time.

// maxReplayed bounds the overriders that are applied again for one object.
const maxReplayed = 64

func (sim *simulation) overrideNotes(key store.Key, template *unstructured.Unstructured, targets []engine.Target) []engine.OverrideNote {
	if len(targets) == 0 {
		return nil
	}
	notes := sim.untargetedRules(key, template, targets)
	left := maxReplayed
	r := sim.records[key]
	for _, target := range targets {
		last := r.attempts[target.Cluster]
		left -= len(last.overriders)
		if len(last.overriders) > 0 && last.err == nil && left >= 0 {
			notes = append(notes, sim.replay(last, target.Cluster, sim.costOfOverriding(r.applied))...)
		}
	}
	return notes
}

// untargetedRules finds the policies that select an object and have no rule for its clusters, and the rules for
// clusters that it may not go to.
func (sim *simulation) untargetedRules(key store.Key, template *unstructured.Unstructured, targets []engine.Target) (notes []engine.OverrideNote) {
	var names []string
	for _, target := range targets {
		names = append(names, target.Cluster)
	}
	isTarget := func(cluster *clusterv1alpha1.Cluster) bool { return slices.Contains(names, cluster.Name) }
	b, _ := asBinding(sim.store.Find(bindingKey(key)))
	for _, policy := range byName(slices.Concat(sim.store.OfKind(clusterOverrideKind), sim.store.OfKind(overrideKind))) {
		spec, ref := policy.(overridemanager.GeneralOverridePolicy).GetOverrideSpec(), sim.subject(store.KeyOf(policy))
		isInScope := policy.GetNamespace() == "" || policy.GetNamespace() == template.GetNamespace()
		if ref == nil || !isInScope || len(spec.ResourceSelectors) > 0 && !util.ResourceMatchSelectors(template, spec.ResourceSelectors...) {
			continue
		}
		var ofRules []engine.OverrideNote
		applies := len(spec.OverrideRules) == 0
		for i, rule := range spec.OverrideRules {
			matched := slices.DeleteFunc(store.All[*clusterv1alpha1.Cluster](sim.store), func(cluster *clusterv1alpha1.Cluster) bool {
				return rule.TargetCluster != nil && !util.ClusterMatches(cluster, *rule.TargetCluster)
			})
			applies = applies || slices.ContainsFunc(matched, isTarget)
			if !slices.ContainsFunc(matched, isTarget) && !slices.ContainsFunc(matched, b.hasAffinityFor) {
				reason := "its targetCluster matches no cluster that the object may go to"
				ofRules = append(ofRules, engine.OverrideNote{Policy: *ref, Field: fmt.Sprintf("overrideRules[%d]", i), Idle: true, Reason: reason})
			}
		}
		if !applies && len(ofRules) < len(spec.OverrideRules) {
			reason := "no targetCluster matches where the object goes, which is " + strings.Join(names, ", ")
			ofRules = []engine.OverrideNote{{Policy: *ref, Field: "overrideRules", Idle: true, Reason: reason}}
		}
		notes = append(notes, ofRules...)
	}
	return notes
}

// hasAffinityFor also holds for an object with no placement of its own, and for one with groups, which may overflow anywhere.
func (b binding) hasAffinityFor(cluster *clusterv1alpha1.Cluster) bool {
	if b.Object == nil || b.spec.Placement == nil || b.spec.Placement.ClusterAffinity == nil {
		return true
	}
	return util.ClusterMatches(cluster, *b.spec.Placement.ClusterAffinity)
}

// overrider is one item of one list of a rule's overriders.
type overrider struct {
	policy engine.Ref
	field  string
	alone  policyv1alpha1.Overriders
}

// overridersOf follows the order of applyPolicyOverriders.
func overridersOf(policy engine.Ref, rule policyv1alpha1.Overriders) (all []overrider) {
	add := func(list string, index int, alone policyv1alpha1.Overriders) {
		all = append(all, overrider{policy, fmt.Sprintf("%s[%d]", list, index), alone})
	}
	for i := range rule.ImageOverrider {
		add("imageOverrider", i, policyv1alpha1.Overriders{ImageOverrider: rule.ImageOverrider[i : i+1]})
	}
	for i := range rule.CommandOverrider {
		add("commandOverrider", i, policyv1alpha1.Overriders{CommandOverrider: rule.CommandOverrider[i : i+1]})
	}
	for i := range rule.ArgsOverrider {
		add("argsOverrider", i, policyv1alpha1.Overriders{ArgsOverrider: rule.ArgsOverrider[i : i+1]})
	}
	for i := range rule.LabelsOverrider {
		add("labelsOverrider", i, policyv1alpha1.Overriders{LabelsOverrider: rule.LabelsOverrider[i : i+1]})
	}
	for i := range rule.AnnotationsOverrider {
		add("annotationsOverrider", i, policyv1alpha1.Overriders{AnnotationsOverrider: rule.AnnotationsOverrider[i : i+1]})
	}
	for i := range rule.FieldOverrider {
		add("fieldOverrider", i, policyv1alpha1.Overriders{FieldOverrider: rule.FieldOverrider[i : i+1]})
	}
	for i := range rule.Plaintext {
		add("plaintext", i, policyv1alpha1.Overriders{Plaintext: rule.Plaintext[i : i+1]})
	}
	return all
}

// applyInTurn returns an object, and then what each of some overriders makes of the one before. It stops at a failure.
func (sim *simulation) applyInTurn(object *unstructured.Unstructured, overriders []overrider, cluster string, cost int64) []*unstructured.Unstructured {
	versions := []*unstructured.Unstructured{object}
	for _, one := range overriders {
		sim.spend(cost)
		if sim.problem != nil {
			break
		}
		trial := store.New(noHooks{})
		trial.Seed(&clusterv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: cluster}})
		trial.Seed(&policyv1alpha1.ClusterOverridePolicy{
			ObjectMeta: metav1.ObjectMeta{Name: "alone"},
			Spec:       policyv1alpha1.OverrideSpec{OverrideRules: []policyv1alpha1.RuleWithCluster{{Overriders: one.alone}}},
		})
		object = object.DeepCopy()
		_, _, err := sim.applyOverrides(trial.Client(), object, cluster)
		if err != nil {
			break
		}
		versions = append(versions, object)
	}
	return versions
}

func (sim *simulation) replay(last attempt, cluster string, cost int64) (notes []engine.OverrideNote) {
	versions := sim.applyInTurn(last.before, last.overriders, cluster, cost)
	if len(versions) <= len(last.overriders) {
		return nil
	}
	for i, one := range last.overriders {
		note := engine.OverrideNote{Policy: one.policy, Field: one.field, Cluster: cluster, Idle: true}
		changes := jsontree.Diff(versions[i].Object, versions[i+1].Object)
		later := i + 1 + slices.IndexFunc(versions[i+2:], func(version *unstructured.Unstructured) bool { return undoes(version, changes) })
		switch {
		case len(changes) == 0:
			note.Reason = whyIdle(one.alone, versions[i])
		case later > i && sim.isNeedless(last, i, versions, cluster, cost):
			note.Reason = fmt.Sprintf("%s of %s comes later, and sets %s too", last.overriders[later].field, last.overriders[later].policy, changes[0].Path)
		default:
			note.Idle = false
			note.Reason = remarkOnRegistry(one.alone, changes[0])
		}
		if note.Reason != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

// undoes reports whether a later version of an object has none of the values that some changes gave it.
func undoes(version *unstructured.Unstructured, changes []jsontree.Change) bool {
	return !slices.ContainsFunc(changes, func(change jsontree.Change) bool {
		value, _ := jsontree.Get(version.Object, change.Path...)
		return jsontree.Equal(value, change.After)
	})
}

// isNeedless reports whether the outcome is the same without one overrider.
func (sim *simulation) isNeedless(last attempt, index int, versions []*unstructured.Unstructured, cluster string, cost int64) bool {
	rest := last.overriders[index+1:]
	without := sim.applyInTurn(versions[index], rest, cluster, cost)
	return len(without) > len(rest) && jsontree.Equal(without[len(rest)].Object, versions[len(versions)-1].Object)
}
