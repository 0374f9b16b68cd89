package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file names the field behind a result that the engine has given. It decides nothing.

// WhyUnselected says what keeps a policy that selects an object's kind from selecting the object, or returns "".
func WhyUnselected(policy engine.Ref, tree jsontree.Map, object engine.Ref) string {
	namespace := cmp.Or(object.Namespace, engine.DefaultNamespace)
	own := cmp.Or(policy.Namespace, engine.DefaultNamespace)
	elsewhere := ""
	if !strings.HasPrefix(policy.Kind, "Cluster") && own != namespace {
		kind := strings.Replace("a "+policy.Kind, "a Override", "an Override", 1)
		elsewhere = fmt.Sprintf("%s is in the namespace %s, and %s selects only from its own; set its metadata.namespace to %s", policy, own, kind, namespace)
	}
	// An override policy with no selectors selects all that is in its namespace.
	if policy.IsOverridePolicy() && len(jsontree.Maps(tree, "spec", "resourceSelectors")) == 0 {
		return elsewhere
	}
	var cause string
	for _, selector := range jsontree.Maps(tree, "spec", "resourceSelectors") {
		text := func(field string) string { return jsontree.At[string](selector, field) }
		switch {
		case !strings.EqualFold(text("kind"), object.Kind):
		case text("name") != "" && text("name") != object.Name:
			cause = cmp.Or(cause, fmt.Sprintf("the resourceSelectors of %s name %s, and not %s", policy, text("name"), object.Name))
		case text("kind") != object.Kind:
			return fmt.Sprintf("the resourceSelectors of %s have the kind %s, and not %s", policy, text("kind"), object.Kind)
		case elsewhere != "":
			return elsewhere
		case text("apiVersion") != object.APIVersion:
			return fmt.Sprintf("the resourceSelectors of %s have the apiVersion %s, and not %s", policy, text("apiVersion"), object.APIVersion)
		case text("namespace") != "" && text("namespace") != namespace:
			return fmt.Sprintf("the resourceSelectors of %s have the namespace %s, and not %s", policy, text("namespace"), namespace)
		case text("name") == "" && selector["labelSelector"] != nil:
			return fmt.Sprintf("the labelSelector in the resourceSelectors of %s does not match the object's labels", policy)
		}
	}
	return cause
}

// PlacementFaults names the fields of a policy that make scheduling fail in any fleet.
func PlacementFaults(tree jsontree.Map) (faults []string) {
	placement := jsontree.At[jsontree.Map](tree, "spec", "placement")
	byField := false
	for i, constraint := range jsontree.Maps(placement, "spreadConstraints") {
		field := jsontree.At[string](constraint, "spreadByField")
		if constraint["spreadByLabel"] != nil {
			continue
		}
		byField = true
		if most, _ := jsontree.Int(constraint, "maxGroups"); most == 0 && (field == "" || field == "cluster" || field == "region") {
			faults = append(faults, fmt.Sprintf("spreadConstraints[%d] has no maxGroups, which Karmada takes for 0, so it selects no cluster; set maxGroups", i))
		}
	}
	if !byField && len(jsontree.Maps(placement, "spreadConstraints")) > 0 {
		faults = append(faults, "Karmada accepts spreadByLabel, and cannot select clusters by it; use spreadByField")
	}
	return faults
}
