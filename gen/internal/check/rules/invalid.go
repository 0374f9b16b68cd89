package rules

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var invalid = &check.Rule{
	Name: diag.Invalid, Severity: diag.Error, OnScenario: failedOverrides,
	Doc: "A value has the wrong type, or a schema, built-in validation or a webhook rejects the object.",
	Fix: "Correct the value. If the block is meant to fail, put a `rejected` directive before it.",
}

// failedOverrides reports a patch that fails, or whose result a member cluster rejects. A workload that is
// elided or assumed may lack the very field that is patched, so only a whole one counts.
func failedOverrides(pass *check.ScenarioPass) error {
	reported := map[*scenario.Object]bool{}
	pass.EachBinding(func(step int, binding engine.Binding) {
		object := pass.Scenario.FindAfter(step, binding.Object)
		if object == nil || object.Origin != scenario.Written {
			return
		}
		for _, delivery := range binding.Deliveries {
			culprit, message := blame(binding.Object, delivery)
			if culprit == nil {
				continue
			}
			policy := pass.Scenario.FindAfter(step, *culprit)
			if policy != nil && !reported[policy] && policy.IsWritten() && !policy.IsElided() && !mayBePlaceholders(object, policy) {
				reported[policy] = true
				pass.ReportAt(policy, overriderAtFault(policy.Tree, message), diag.Diagnostic{Rule: diag.Invalid, Message: message})
			}
		}
	})
	return nil
}

// mayBePlaceholders reports whether a patch, or a value that one has to parse, is yet to be filled in.
func mayBePlaceholders(object, policy *scenario.Object) bool {
	parses := func(overrider string) bool { return bytes.Contains(policy.JSON, []byte(overrider)) }
	return len(policy.Guessed) > 0 || slices.ContainsFunc(policy.Source.Placeholders, func(p manifest.Placeholder) bool { return slices.Contains(p.Path, "overriders") }) ||
		object.IsWritten() && slices.ContainsFunc(object.Source.Placeholders, func(p manifest.Placeholder) bool {
			return parses("fieldOverrider") || parses("imageOverrider") && slices.Contains(p.Path, "image")
		})
}

func blame(object engine.Ref, delivery engine.Delivery) (*engine.Ref, string) {
	if delivery.FailedPolicy != nil {
		return delivery.FailedPolicy, fmt.Sprintf("the override fails on %s for %s: %s", object, delivery.Cluster, delivery.Failure)
	}
	if rejection := scenario.FirstRejection(delivery.Faults); rejection != "" && len(delivery.Overrides) > 0 {
		return &delivery.Overrides[len(delivery.Overrides)-1], fmt.Sprintf("%s would reject %s once it is overridden: %s", delivery.Cluster, object, rejection)
	}
	return nil, ""
}

// overriderAtFault narrows a failure down as far as the policy and the message allow: to the patch whose
// path is quoted, else to the only overrider, else to the rules.
func overriderAtFault(policy jsontree.Map, message string) jsontree.Path {
	var all []jsontree.Path
	var quoted jsontree.Path
	longest := 0
	jsontree.Walk(policy, func(path jsontree.Path, value jsontree.Value) {
		if len(path) < 3 || path[len(path)-3] != "overriders" {
			return
		}
		all = append(all, path)
		pointer := jsontree.At[string](value, "path")
		dotted := jsontree.Path(strings.Split(strings.TrimPrefix(pointer, "/"), "/")).String()
		if len(pointer) > longest && (strings.Contains(message, pointer) || strings.Contains(message, dotted)) {
			quoted, longest = path.Child("path"), len(pointer)
		}
	})
	switch {
	case quoted != nil:
		return quoted
	case len(all) == 1:
		return all[0]
	}
	return jsontree.Path{"spec", "overrideRules"}
}
