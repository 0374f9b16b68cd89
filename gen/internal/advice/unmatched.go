package advice

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// unmatched warns of the written workloads and policies that never meet one of the other.
func (r *review) unmatched() {
	matched := map[*example.Member]bool{}
	r.eachBinding(func(_ int, binding engine.Binding) {
		var policies []engine.Ref
		if binding.Policy != nil {
			policies = append(policies, *binding.Policy)
		}
		if binding.Stalled != nil {
			policies = append(policies, binding.Stalled.Policy)
		}
		for _, rival := range binding.Candidates {
			policies = append(policies, rival.Policy)
		}
		for _, policy := range policies {
			matched[r.staged.Member(policy)] = true
		}
		if len(policies)+len(binding.RequiredBy) > 0 {
			matched[r.staged.Member(binding.Object)] = true
		}
	})

	unwritten := func(m *example.Member) bool { return !isWritten(m) }
	policies := slices.DeleteFunc(r.staged.Where(engine.Ref.IsPropagationPolicy), unwritten)
	// Karmada sends namespaces everywhere with no policy, and reads priority classes where they are.
	prioritised := slices.ContainsFunc(policies, func(policy *example.Member) bool {
		return jsontree.At[jsontree.Map](policy.Tree, "spec", "schedulePriority") != nil
	})
	objects := slices.DeleteFunc(r.staged.Where(func(ref engine.Ref) bool {
		return ref.IsTemplate() && ref.Kind != "Namespace" && (ref.Kind != "PriorityClass" || !prioritised)
	}), unwritten)
	if slices.ContainsFunc(policies, func(policy *example.Member) bool { return isInDoubt(policy, objects) }) {
		return
	}
	hasWorkload := slices.ContainsFunc(objects, (*example.Member).HasPods)

	for _, policy := range policies {
		concerned := hasWorkload || slices.ContainsFunc(objects, func(m *example.Member) bool { return m.IsOfKindSelectedBy(policy) })
		if concerned && !matched[policy] && !slices.ContainsFunc(r.surroundings.Beside, func(s *manifest.Document) bool { return maySelect(policy.Tree, s.Ref) }) {
			policy.Remark(jsontree.Path{"spec", "resourceSelectors"}, diag.Diagnostic{
				Rule: diag.Unmatched, Message: policy.String() + " selects none of the example's objects",
				Help: "compare the apiVersion, kind, namespace, name and labels",
			})
		}
	}
	for _, object := range objects {
		concerned := hasWorkload && len(policies) > 0 || slices.ContainsFunc(policies, object.IsOfKindSelectedBy)
		selectedBeside := slices.ContainsFunc(r.surroundings.Beside, func(s *manifest.Document) bool {
			return s.IsPropagationPolicy() && maySelect(s.Tree, object.Ref)
		})
		if concerned && !matched[object] && !selectedBeside {
			object.Remark(jsontree.Path{"metadata", "name"}, diag.Diagnostic{
				Rule: diag.Unmatched, Message: "none of the example's policies selects " + object.String() + ", so it goes nowhere",
			})
		}
	}
}

// isInDoubt reports whether an elision or a placeholder may stand for what makes a policy match.
func isInDoubt(policy *example.Member, objects []*example.Member) bool {
	if len(jsontree.Maps(policy.Source.Tree, "spec", "resourceSelectors")) == 0 {
		return true
	}
	byLabels := slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool { return selector["labelSelector"] != nil })
	return slices.ContainsFunc(append(objects[:len(objects):len(objects)], policy), func(m *example.Member) bool {
		guessedIdentity := slices.ContainsFunc(m.Guessed, func(path jsontree.Path) bool {
			return path[0] == "metadata" || slices.Contains(path, "resourceSelectors")
		})
		return guessedIdentity || m != policy && m.Source.Elided && (byLabels || m.Source.Name == "")
	})
}

// maySelect is a loose test, and only ever holds a warning back.
func maySelect(policy jsontree.Map, object engine.Ref) bool {
	return slices.ContainsFunc(jsontree.Maps(policy, "spec", "resourceSelectors"), func(selector jsontree.Map) bool {
		name := jsontree.At[string](selector, "name")
		return selector["kind"] == object.Kind && (name == "" || name == object.Name)
	})
}

// notDivided warns of a Divided policy whose object is copied whole. A Service or a ConfigMap that only
// travels with a workload is no surprise.
func (r *review) notDivided(policy *example.Member, binding engine.Binding) {
	if binding.SchedulingType != "Divided" || binding.HasReplicas || binding.HasComponents {
		return
	}
	object := r.staged.Member(binding.Object)
	_, statesReplicas := jsontree.Get(object.Tree, "spec", "replicas")
	accompanies := slices.ContainsFunc(r.start(), func(other engine.Binding) bool {
		return other.HasReplicas && other.Policy != nil && other.Policy.Same(*binding.Policy)
	}) || slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool {
		return slices.Contains([]string{"Deployment", "StatefulSet", "Job"}, jsontree.At[string](selector, "kind"))
	})
	interpreted := slices.ContainsFunc(r.surroundings.Interpreters, func(s *manifest.Document) bool {
		return s.Kind == "ResourceInterpreterWebhookConfiguration" ||
			s.Kind == "ResourceInterpreterCustomization" && jsontree.At[string](s.Tree, "spec", "target", "kind") == object.Kind
	})
	if interpreted || accompanies && !statesReplicas {
		return
	}
	policy.Remark(schedulingPath.Child("replicaSchedulingType"), diag.Diagnostic{
		Rule: diag.NotDivided, Message: "Karmada reads no replicas from a " + object.Kind + ", so every cluster gets a whole copy",
		Help: "use Duplicated, or add a ResourceInterpreterCustomization for the kind",
	})
}
