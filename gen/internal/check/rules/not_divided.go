package rules

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const notDividedName diag.Rule = "not-divided"

var notDivided = &check.Rule{
	Name: notDividedName, Severity: diag.Warning, OnScenario: findNotDivided,
	Doc: "A Divided policy selects a kind whose replicas Karmada cannot read.",
	Fix: "Use Duplicated, or add a ResourceInterpreterCustomization for the kind.",
}

func findNotDivided(pass *check.ScenarioPass) error {
	for policy, binding := range pass.Claimed(pass.Scenario) {
		warnIfCopied(pass, policy, binding)
	}
	return nil
}

// warnIfCopied warns of a Divided policy whose object is copied whole. A Service or a ConfigMap that only
// travels with a workload is no surprise.
func warnIfCopied(pass *check.ScenarioPass, policy *scenario.Object, binding engine.Binding) {
	if binding.SchedulingType != "Divided" || binding.HasReplicas || binding.HasComponents {
		return
	}
	object := pass.Scenario.Find(binding.Object)
	_, statesReplicas := jsontree.Get(object.Tree, "spec", "replicas")
	accompanies := slices.ContainsFunc(pass.Branches[0].States[0].Bindings, func(other engine.Binding) bool {
		return other.HasReplicas && other.Policy != nil && other.Policy.Same(*binding.Policy)
	}) || slices.ContainsFunc(policy.Selectors(), func(selector jsontree.Map) bool {
		return slices.Contains([]string{"Deployment", "StatefulSet", "Job"}, jsontree.At[string](selector, "kind"))
	})
	interpreted := slices.ContainsFunc(pass.Interpreters, func(s *manifest.Document) bool {
		return s.Kind == "ResourceInterpreterWebhookConfiguration" ||
			s.Kind == "ResourceInterpreterCustomization" && jsontree.At[string](s.Tree, "spec", "target", "kind") == object.Kind
	})
	if interpreted || accompanies && !statesReplicas {
		return
	}
	pass.ReportAt(policy, schedulingPath.Child("replicaSchedulingType"), diag.Diagnostic{
		Rule: notDividedName, Message: "Karmada reads no replicas from a " + object.Kind + ", so every cluster gets a whole copy",
		Help: "use Duplicated, or add a ResourceInterpreterCustomization for the kind",
	})
}
