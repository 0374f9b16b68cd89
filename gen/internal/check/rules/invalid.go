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

// failedOverrides reports a patch that fails, or whose result a member cluster rejects.
func failedOverrides(pass *check.ScenarioPass) error {
	reported := map[*scenario.Object]bool{}
	isOnlyObject := len(pass.Scenario.Where(engine.Ref.IsTemplate)) == 1
	pass.EachBinding(func(step int, binding engine.Binding) {
		object := pass.Scenario.FindAfter(step, binding.Object)
		if object == nil || !object.IsWritten() {
			return
		}
		for _, delivery := range binding.Deliveries {
			var applied []*scenario.Object
			for _, ref := range delivery.Overrides {
				applied = append(applied, pass.Scenario.FindAfter(step, ref))
			}
			policy, found, isFaulty := RejectedOverride(object, applied, delivery)
			if delivery.FailedPolicy != nil {
				policy = pass.Scenario.FindAfter(step, *delivery.FailedPolicy)
				found, isFaulty = failedPatch(object, policy, delivery)
			}
			// A policy whose selectors are left out may not be meant for this object.
			if isFaulty && !reported[policy] && (isOnlyObject || !policy.IsElided() || len(policy.Selectors()) > 0) {
				reported[policy] = true
				pass.Report(found)
			}
		}
	})
	return nil
}

// failedPatch blames only a whole policy on a whole object. What is left out may hold the very field that is patched.
func failedPatch(object, policy *scenario.Object, delivery engine.Delivery) (diag.Diagnostic, bool) {
	if !canBlame(object, policy) || object.Origin != scenario.Written || policy.IsElided() {
		return diag.Diagnostic{}, false
	}
	message := fmt.Sprintf("the override fails on %s for %s: %s", object.Ref, delivery.Cluster, delivery.Failure)
	path, _ := overriderAtFault(policy.Tree, message)
	return policy.Source.At(path, diag.Diagnostic{Rule: diag.Invalid, Message: message}), true
}

// RejectedOverride returns the finding for a delivery that its member would reject, with the policy that it is placed in.
// Applied are the delivery's overrides. The one that patches the faulty field is blamed, or else the last.
func RejectedOverride(object *scenario.Object, applied []*scenario.Object, delivery engine.Delivery) (*scenario.Object, diag.Diagnostic, bool) {
	if len(applied) == 0 || slices.Contains(applied, nil) {
		return nil, diag.Diagnostic{}, false
	}
	isWhole := object.Origin == scenario.Written && !slices.ContainsFunc(applied, (*scenario.Object).IsElided)
	rejection := scenario.FirstRejection(slices.DeleteFunc(slices.Clone(delivery.Faults), func(fault engine.Fault) bool {
		return !isWhole && !isOfOverriddenValue(fault, object, delivery)
	}))
	message := fmt.Sprintf("%s would reject %s once it is overridden: %s", delivery.Cluster, object.Ref, rejection)
	policy := applied[len(applied)-1]
	for _, other := range applied {
		_, isQuoted := overriderAtFault(other.Tree, rejection)
		if isQuoted {
			policy = other
		}
	}
	if rejection == "" || !canBlame(object, policy) {
		return nil, diag.Diagnostic{}, false
	}
	path, _ := overriderAtFault(policy.Tree, message)
	return policy, policy.Source.At(path, diag.Diagnostic{Rule: diag.Invalid, Message: message}), true
}

// isOfOverriddenValue reports whether a fault lies in a value that an override wrote, so that nothing which the page
// leaves out could mend it.
func isOfOverriddenValue(fault engine.Fault, object *scenario.Object, delivery engine.Delivery) bool {
	if fault.Kind == engine.WrongType || fault.Kind == engine.UnknownField {
		return true
	}
	tree := jsontree.DecodeMap(delivery.JSON)
	path, _ := jsontree.ParsePath(fault.Path)
	value := jsontree.LookUp(tree, path)
	return fault.Kind == engine.Invalid && fault.When == "" && jsontree.IsScalar(value) &&
		!jsontree.Equal(value, jsontree.LookUp(jsontree.DecodeMap(object.Admission.Stored.JSON), path))
}

func canBlame(object, policy *scenario.Object) bool {
	return policy != nil && policy.IsReportable() && !mayBePlaceholders(object, policy)
}

// mayBePlaceholders reports whether a patch, or a value that one has to parse, is yet to be filled in.
func mayBePlaceholders(object, policy *scenario.Object) bool {
	parses := func(overrider string) bool { return bytes.Contains(policy.JSON, []byte(overrider)) }
	return len(policy.Guessed) > 0 || slices.ContainsFunc(policy.Source.Placeholders, func(p manifest.Placeholder) bool { return slices.Contains(p.Path, "overriders") }) ||
		object.IsWritten() && slices.ContainsFunc(object.Source.Placeholders, func(p manifest.Placeholder) bool {
			return parses("fieldOverrider") || parses("imageOverrider") && slices.Contains(p.Path, "image")
		})
}

// overriderAtFault narrows a failure down as far as the policy and the message allow: to the patch whose
// path is quoted, else to the only overrider, else to the rules.
func overriderAtFault(policy jsontree.Map, message string) (_ jsontree.Path, isQuoted bool) {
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
		return quoted, true
	case len(all) == 1:
		return all[0], false
	}
	return jsontree.Path{"spec", "overrideRules"}, false
}
