package rules

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var selectorsPath = jsontree.Path{"spec", "resourceSelectors"}

// labelsBesideNames warns of each labelSelector that Karmada never reads, since its resource selector has a name. All
// four kinds of policy share that selector. A cluster affinity is no such case: its names and labels must both match.
func labelsBesideNames(pass *check.BlockPass, policy *scenario.Object) {
	if !policy.IsWritten() || !policy.IsPropagationPolicy() && !policy.IsOverridePolicy() {
		return
	}
	for i, selector := range jsontree.At[jsontree.List](policy.Source.Tree, selectorsPath...) {
		path := selectorsPath.Index(i)
		name := jsontree.At[string](selector, "name")
		if name == "" || !isStated(policy, path.Child("name")) || len(jsontree.At[jsontree.Map](selector, "labelSelector")) == 0 {
			continue
		}
		pass.ReportAt(policy, path.Child("labelSelector"), diag.Diagnostic{
			Rule:    diag.NoEffect,
			Message: "Karmada ignores a labelSelector beside a name: " + name + " is selected whatever its labels are",
			Help:    "remove the labelSelector, or remove the name to select by labels",
		})
	}
}
