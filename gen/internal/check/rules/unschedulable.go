package rules

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const unschedulableName diag.Rule = "unschedulable"

var unschedulable = &check.Rule{
	Name: unschedulableName, Severity: diag.Warning, OnScenario: findUnschedulable,
	Doc: "A policy is accepted and can never be scheduled, and the page does not say so.",
	Fix: "Correct the policy, or show the failure in a `placement` table with an `outcome` column.",
}

func findUnschedulable(pass *check.ScenarioPass) error {
	for _, placed := range pass.Placements {
		if !pass.Stated && placed.Binding.Failure != "" && placed.Binding.Stalled == nil && !placed.Policy.Source.ElidesIn(namesPath) {
			if err := warnIfAtFault(pass, placed); err != nil {
				return err
			}
		}
	}
	return nil
}

// warnIfAtFault warns of a policy that failed, if it fails as well with a small Deployment and a fleet made
// to suit it. The fault is then the policy's own.
func warnIfAtFault(pass *check.ScenarioPass, failed check.Placement) error {
	tree := jsontree.Clone(failed.Policy.Tree)
	jsontree.Set(tree, jsontree.List{jsontree.Map{"apiVersion": "apps/v1", "kind": "Deployment", "name": "example"}}, "spec", "resourceSelectors")
	policy := failed.Policy.With(tree)
	staged, err := pass.Runner.Of(args.Values{}, nil).Standalone(pass.Context, policy)
	if diag.IsInputError(err) {
		return nil
	} else if err != nil {
		return err
	}
	branches, err := pass.Rerun(staged, policy, policy)
	if err != nil || failureOf(branches) == "" {
		return err
	}

	culprit, relaxed := placementPath, jsontree.Clone(tree)
	jsontree.Delete(relaxed, spreadPath...)
	if without, err := pass.Rerun(staged, policy, policy.With(relaxed)); err != nil {
		return err
	} else if without != nil && failureOf(without) == "" {
		culprit = spreadPath
	}
	help := "if that is the point, show it in a `placement` table with an `outcome` column"
	if len(staged.Where(engine.Ref.IsCluster)) == 0 {
		help = "no cluster can have the names that it lists: a name has at most 48 lower-case letters, digits and hyphens"
	} else if faults := check.PlacementFaults(tree); len(faults) > 0 && slices.Equal(culprit, spreadPath) {
		help = faults[0]
	}
	pass.ReportAt(policy, culprit, diag.Diagnostic{
		Rule: unschedulableName, Message: policy.String() + " is accepted, and can never be scheduled: " + failureOf(branches), Help: help,
	})
	return nil
}

func failureOf(branches []engine.Branch) string {
	if len(branches) > 0 && len(branches[0].States[0].Bindings) > 0 {
		return branches[0].States[0].Bindings[0].Failure
	}
	return ""
}
