package rules

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const unmatchedName diag.Rule = "unmatched"

var unmatched = &check.Rule{
	Name: unmatchedName, Severity: diag.Warning, OnScenario: findUnmatched,
	Doc: "The example has workloads and policies, and one of them is matched by nothing.",
	Fix: "Make the policy's resource selector name the workload.",
}

// findUnmatched warns of the written workloads and policies that never meet one of the other.
func findUnmatched(pass *check.ScenarioPass) error {
	matched := map[*scenario.Object]bool{}
	pass.EachBinding(func(_ int, binding engine.Binding) {
		var policies []engine.Ref
		if binding.Policy != nil {
			policies = append(policies, *binding.Policy)
		}
		if binding.Stalled != nil {
			policies = append(policies, binding.Stalled.Policy)
		}
		for _, candidate := range binding.Candidates {
			policies = append(policies, candidate.Policy)
		}
		for _, policy := range policies {
			matched[pass.Scenario.Find(policy)] = true
		}
		if len(policies)+len(binding.RequiredBy) > 0 {
			matched[pass.Scenario.Find(binding.Object)] = true
		}
	})

	unwritten := func(o *scenario.Object) bool { return !o.IsWritten() }
	policies := slices.DeleteFunc(pass.Scenario.Where(engine.Ref.IsPropagationPolicy), unwritten)
	// Karmada sends namespaces everywhere with no policy, and reads priority classes where they are.
	prioritised := slices.ContainsFunc(policies, func(policy *scenario.Object) bool {
		return jsontree.At[jsontree.Map](policy.Tree, "spec", "schedulePriority") != nil
	})
	objects := slices.DeleteFunc(pass.Scenario.Where(func(ref engine.Ref) bool {
		return ref.IsTemplate() && ref.Kind != "Namespace" && (ref.Kind != "PriorityClass" || !prioritised)
	}), unwritten)
	if slices.ContainsFunc(policies, func(policy *scenario.Object) bool { return isInDoubt(policy, objects) }) {
		return nil
	}
	hasWorkload := slices.ContainsFunc(objects, (*scenario.Object).HasPods)

	for _, policy := range policies {
		concerned := hasWorkload || slices.ContainsFunc(objects, func(o *scenario.Object) bool { return o.IsOfKindSelectedBy(policy) })
		if concerned && !matched[policy] && !slices.ContainsFunc(pass.Beside, func(s *manifest.Document) bool { return maySelect(policy.Tree, s.Ref) }) {
			help := "compare the apiVersion, kind, namespace, name and labels"
			for _, object := range slices.Backward(objects) {
				if !matched[object] {
					help = cmp.Or(check.WhyUnselected(policy.Ref, policy.Tree, object.Ref), help)
				}
			}
			pass.ReportAt(policy, jsontree.Path{"spec", "resourceSelectors"}, diag.Diagnostic{
				Rule: unmatchedName, Message: policy.String() + " selects none of the example's objects",
				Help: help,
			})
		}
	}
	for _, object := range objects {
		concerned := hasWorkload && len(policies) > 0 || slices.ContainsFunc(policies, object.IsOfKindSelectedBy)
		selectedBeside := slices.ContainsFunc(pass.Beside, func(s *manifest.Document) bool {
			return s.IsPropagationPolicy() && maySelect(s.Tree, object.Ref)
		})
		if concerned && !matched[object] && !selectedBeside {
			pass.ReportAt(object, jsontree.Path{"metadata", "name"}, diag.Diagnostic{
				Rule: unmatchedName, Message: "none of the example's policies selects " + object.String() + ", so it goes nowhere",
			})
		}
	}
	return nil
}

// isInDoubt reports whether an elision or a placeholder may stand for what makes a policy match.
func isInDoubt(policy *scenario.Object, objects []*scenario.Object) bool {
	if len(jsontree.Maps(policy.Source.Tree, "spec", "resourceSelectors")) == 0 {
		return true
	}
	byLabels := slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool { return selector["labelSelector"] != nil })
	return slices.ContainsFunc(append(objects[:len(objects):len(objects)], policy), func(o *scenario.Object) bool {
		guessedIdentity := slices.ContainsFunc(o.Guessed, func(path jsontree.Path) bool {
			return path[0] == "metadata" || slices.Contains(path, "resourceSelectors")
		})
		return guessedIdentity || o != policy && o.IsElided() && (byLabels || o.Source.Name == "")
	})
}

// maySelect is a loose test, and only ever holds a warning back.
func maySelect(policy jsontree.Map, object engine.Ref) bool {
	return slices.ContainsFunc(jsontree.Maps(policy, "spec", "resourceSelectors"), func(selector jsontree.Map) bool {
		name := jsontree.At[string](selector, "name")
		return selector["kind"] == object.Kind && (name == "" || name == object.Name)
	})
}
