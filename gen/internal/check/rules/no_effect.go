package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var noEffect = &check.Rule{
	Name: diag.NoEffect, Severity: diag.Warning, OnBlock: findIdleSelectors, OnScenario: findIgnoredFields, OnClaim: idleArguments,
	Doc: "A field, a step or a stated capacity decides nothing here, or needs a feature gate or a flag that is off.",
	Fix: "Remove it, or turn on what the message names with the `gates` and `flags` arguments.",
}

func findIdleSelectors(pass *check.BlockPass) error {
	for _, object := range pass.Admitted {
		labelsBesideNames(pass, object)
	}
	for _, policy := range pass.Unrun {
		if err := idleSelectors(pass, policy); err != nil {
			return err
		}
	}
	return nil
}

func findIgnoredFields(pass *check.ScenarioPass) error {
	for _, placed := range pass.Placements {
		if err := ignoredFields(pass, placed.Policy, placed.Binding); err != nil {
			return err
		}
	}
	return nil
}

var (
	placementPath  = jsontree.Path{"spec", "placement"}
	namesPath      = placementPath.Child("clusterAffinity", "clusterNames")
	spreadPath     = placementPath.Child("spreadConstraints")
	schedulingPath = placementPath.Child("replicaScheduling")
	preferencePath = schedulingPath.Child("weightPreference")
	weightsPath    = preferencePath.Child("staticWeightList")
)

// ignoredFields looks for fields that the scheduler ignores. That a result is the same without a field proves
// little, since the field may merely be satisfied. So each is also pushed to where it could not go unnoticed.
func ignoredFields(pass *check.ScenarioPass, policy *scenario.Object, binding engine.Binding) error {
	if binding.Failure != "" || len(binding.Targets) == 0 {
		return nil
	}
	if len(jsontree.Maps(policy.Tree, spreadPath...)) > 0 {
		ignored, err := isIgnored(pass, policy, without(spreadPath), withImpossibleSpread(len(pass.Scenario.Where(engine.Ref.IsCluster))+1))
		if err != nil {
			return err
		}
		if ignored {
			pass.ReportAt(policy, spreadPath, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "the scheduler ignores spreadConstraints here: the result is the same without them, and with ones that no fleet could meet",
				Help: "static weights switch spread constraints off; pick the clusters with clusterAffinity, or divide with dynamicWeight or Aggregated",
			})
		}
	}
	if len(jsontree.Maps(policy.Tree, weightsPath...)) == 0 || !binding.HasReplicas {
		return nil
	}
	fleet := pass.Scenario.Where(engine.Ref.IsCluster)
	if len(fleet) > 1 && !asksForStaticWeights(policy) {
		ignored, err := isIgnored(pass, policy, withAllWeightOn(fleet[0].Name), withAllWeightOn(fleet[1].Name))
		if ignored {
			pass.ReportAt(policy, weightsPath, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "the scheduler ignores staticWeightList here: the result is the same with all the weight on one cluster",
				Help: "static weights need replicaSchedulingType Divided, replicaDivisionPreference Weighted, and no dynamicWeight",
			})
		}
		return err
	}
	idleWeights(pass, policy, binding)
	return nil
}

// asksForStaticWeights spares the usual policy two more runs. Its weights could seem ignored only because the
// clusters that were tried are not eligible.
func asksForStaticWeights(policy *scenario.Object) bool {
	scheduling := jsontree.At[jsontree.Map](policy.Tree, schedulingPath...)
	return scheduling["replicaSchedulingType"] != "Duplicated" && scheduling["replicaDivisionPreference"] != "Aggregated" &&
		jsontree.At[string](scheduling, "weightPreference", "dynamicWeight") == ""
}

func without(path jsontree.Path) func(jsontree.Map) {
	return func(tree jsontree.Map) { jsontree.Delete(tree, path...) }
}

// withImpossibleSpread asks for more clusters than there are.
func withImpossibleSpread(tooMany int) func(jsontree.Map) {
	return func(tree jsontree.Map) {
		jsontree.Set(tree, jsontree.List{jsontree.Map{"spreadByField": "cluster", "minGroups": tooMany, "maxGroups": tooMany}}, spreadPath...)
	}
}

func withAllWeightOn(cluster string) func(jsontree.Map) {
	return func(tree jsontree.Map) {
		jsontree.Set(tree, jsontree.List{jsontree.Map{"weight": 1, "targetCluster": jsontree.Map{"clusterNames": jsontree.List{cluster}}}}, weightsPath...)
	}
}

// isIgnored reports whether each of some changes to a policy leaves every object where it was.
func isIgnored(pass *check.ScenarioPass, policy *scenario.Object, changes ...func(jsontree.Map)) (bool, error) {
	for _, change := range changes {
		tree := jsontree.Clone(policy.Tree)
		change(tree)
		branches, err := pass.Rerun(pass.Scenario, policy, policy.With(tree))
		if err != nil || !maps.Equal(startingPlaces(branches), startingPlaces(pass.Branches)) {
			return false, err
		}
	}
	return true, nil
}

func startingPlaces(branches []engine.Branch) map[string]bool {
	places := map[string]bool{}
	for _, branch := range branches {
		for _, binding := range branch.States[0].Bindings {
			places[fmt.Sprint(binding.Object, binding.Targets, binding.Failure)] = true
		}
	}
	return places
}

// idleWeights warns of a weight that matched no cluster, unless a taint, a fallback group or an assumed
// label could be all that is in its way.
func idleWeights(pass *check.ScenarioPass, policy *scenario.Object, binding engine.Binding) {
	fleet := pass.Scenario.Where(engine.Ref.IsCluster)
	placement := jsontree.At[jsontree.Map](policy.Tree, placementPath...)
	settled := placement["clusterAffinities"] == nil && len(pass.Scenario.Args.Steps) == 0 && !policy.Source.ElidesIn(namesPath) &&
		!slices.ContainsFunc(fleet, func(o *scenario.Object) bool { return len(jsontree.Maps(o.Tree, "spec", "taints")) > 0 })
	for _, i := range binding.IdleWeights {
		path := weightsPath.Index(i).Child("targetCluster")
		target := jsontree.At[jsontree.Map](policy.Tree, path...)
		names := jsontree.Strings(target, "clusterNames")
		absent := len(names) > 0 && !slices.ContainsFunc(fleet, func(o *scenario.Object) bool { return slices.Contains(names, o.Name) })
		if absent || settled && (fleet[0].Origin != scenario.Assumed || len(names) > 0) {
			pass.ReportAt(policy, path, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "this weight matches no cluster that the policy can choose",
				Help: "compare it with the fleet and with clusterAffinity",
			})
		}
	}
}

// idleSelectors warns of each resource selector whose type no server has, so that it can select nothing.
func idleSelectors(pass *check.BlockPass, policy *scenario.Object) error {
	for i, selector := range policy.Selectors()[:min(len(policy.Selectors()), scenario.MaxStandIns)] {
		path := selectorsPath.Index(i)
		if !isStated(policy, path.Child("apiVersion")) || !isStated(policy, path.Child("kind")) {
			continue
		}
		standIn, err := pass.Scenario.StandIn(pass.Context, policy, selector)
		if err != nil {
			return err
		}
		for _, fault := range standIn.Admission.Faults {
			if fault.Kind.Rejects() && (fault.Path == "apiVersion" || fault.Path == "kind") {
				message := "this selector can match nothing: " + strings.TrimPrefix(fault.Message, fault.Path+": ")
				pass.ReportAt(policy, path.Child(fault.Path), diag.Diagnostic{Rule: diag.NoEffect, Message: message, Help: fault.Help})
			}
		}
	}
	return nil
}

func isStated(o *scenario.Object, path jsontree.Path) bool {
	_, written := jsontree.Get(o.Source.Tree, path...)
	return written && !o.Source.IsUnknown(path)
}
