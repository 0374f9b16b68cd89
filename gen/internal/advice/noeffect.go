package advice

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	placementPath  = jsontree.Path{"spec", "placement"}
	namesPath      = placementPath.Child("clusterAffinity", "clusterNames")
	spreadPath     = placementPath.Child("spreadConstraints")
	schedulingPath = placementPath.Child("replicaScheduling")
	preferencePath = schedulingPath.Child("weightPreference")
	weightsPath    = preferencePath.Child("staticWeightList")
)

// noEffect looks for fields that the scheduler ignores. That a result is the same without a field proves
// little, since the field may merely be satisfied. So each is also pushed to where it could not go unnoticed.
func (r *review) noEffect(ctx context.Context, policy *example.Member, binding engine.Binding) error {
	if binding.Failure != "" || len(binding.Targets) == 0 {
		return nil
	}
	if len(jsontree.Maps(policy.Tree, spreadPath...)) > 0 {
		ignored, err := r.isIgnored(ctx, policy, without(spreadPath), r.withImpossibleSpread)
		if err != nil {
			return err
		}
		if ignored {
			policy.Remark(spreadPath, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "the scheduler ignores spreadConstraints here: the result is the same without them, and with ones that no fleet could meet",
				Help: "static weights switch spread constraints off; pick the clusters with clusterAffinity, or divide with dynamicWeight or Aggregated",
			})
		}
	}
	if len(jsontree.Maps(policy.Tree, weightsPath...)) == 0 || !binding.HasReplicas {
		return nil
	}
	fleet := r.staged.Where(engine.Ref.IsCluster)
	if len(fleet) > 1 && !asksForStaticWeights(policy) {
		ignored, err := r.isIgnored(ctx, policy, withAllWeightOn(fleet[0].Name), withAllWeightOn(fleet[1].Name))
		if ignored {
			policy.Remark(weightsPath, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "the scheduler ignores staticWeightList here: the result is the same with all the weight on one cluster",
				Help: "static weights need replicaSchedulingType Divided, replicaDivisionPreference Weighted, and no dynamicWeight",
			})
		}
		return err
	}
	r.idleWeights(policy, binding)
	return nil
}

// asksForStaticWeights spares the usual policy two more runs. Its weights could seem ignored only because the
// clusters that were tried are not eligible.
func asksForStaticWeights(policy *example.Member) bool {
	scheduling := jsontree.At[jsontree.Map](policy.Tree, schedulingPath...)
	return scheduling["replicaSchedulingType"] != "Duplicated" && scheduling["replicaDivisionPreference"] != "Aggregated" &&
		jsontree.At[string](scheduling, "weightPreference", "dynamicWeight") == ""
}

func without(path jsontree.Path) func(jsontree.Map) {
	return func(tree jsontree.Map) { jsontree.Delete(tree, path...) }
}

// withImpossibleSpread asks for more clusters than there are.
func (r *review) withImpossibleSpread(tree jsontree.Map) {
	tooMany := len(r.staged.Where(engine.Ref.IsCluster)) + 1
	jsontree.Set(tree, jsontree.List{jsontree.Map{"spreadByField": "cluster", "minGroups": tooMany, "maxGroups": tooMany}}, spreadPath...)
}

func withAllWeightOn(cluster string) func(jsontree.Map) {
	return func(tree jsontree.Map) {
		jsontree.Set(tree, jsontree.List{jsontree.Map{"weight": 1, "targetCluster": jsontree.Map{"clusterNames": jsontree.List{cluster}}}}, weightsPath...)
	}
}

// isIgnored reports whether each of some changes to a policy leaves every object where it was.
func (r *review) isIgnored(ctx context.Context, policy *example.Member, changes ...func(jsontree.Map)) (bool, error) {
	for _, change := range changes {
		tree := jsontree.Clone(policy.Tree)
		change(tree)
		histories, err := rerun(ctx, r.staged, policy, policy.With(tree))
		if err != nil || !maps.Equal(startingPlaces(histories), startingPlaces(r.histories)) {
			return false, err
		}
	}
	return true, nil
}

func startingPlaces(histories []engine.History) map[string]bool {
	places := map[string]bool{}
	for _, history := range histories {
		for _, binding := range history.States[0].Bindings {
			places[fmt.Sprint(binding.Object, binding.Targets, binding.Failure)] = true
		}
	}
	return places
}

// idleWeights warns of a weight that matched no cluster, unless a taint, a fallback group or an assumed
// label could be all that is in its way.
func (r *review) idleWeights(policy *example.Member, binding engine.Binding) {
	fleet := r.staged.Where(engine.Ref.IsCluster)
	placement := jsontree.At[jsontree.Map](policy.Tree, placementPath...)
	settled := placement["clusterAffinities"] == nil && len(r.staged.Arguments.Steps) == 0 && !policy.Source.ElidesIn(namesPath) &&
		!slices.ContainsFunc(fleet, func(m *example.Member) bool { return len(jsontree.Maps(m.Tree, "spec", "taints")) > 0 })
	for _, i := range binding.IdleWeights {
		path := weightsPath.Index(i).Child("targetCluster")
		target := jsontree.At[jsontree.Map](policy.Tree, path...)
		names := jsontree.Strings(target, "clusterNames")
		strangers := len(names) > 0 && !slices.ContainsFunc(fleet, func(m *example.Member) bool { return slices.Contains(names, m.Name) })
		if strangers || settled && (fleet[0].Origin != example.Assumed || len(names) > 0) {
			policy.Remark(path, diag.Diagnostic{
				Rule: diag.NoEffect, Message: "this weight matches no cluster that the policy can choose",
				Help: "compare it with the fleet and with clusterAffinity",
			})
		}
	}
}
