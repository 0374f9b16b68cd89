package override

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// maxDifferences bounds the findings in one block. Past a few, it is stale as a whole.
const maxDifferences = 3

func (r *statedResult) judge(ctx context.Context) (check.Result, error) {
	if !r.withheld.IsZero() {
		return check.Result{}, diag.Unchecked(r.withheld)
	}
	result := check.Result{Status: check.Verified, Subject: r.pieces[0].example.object.Ref}
	var actual []string
	for _, stated := range r.pieces {
		best, err := r.closest(ctx, stated)
		if err != nil {
			return check.Result{}, err
		}
		for _, found := range best.differences {
			found.In = r.block.In
			result.Diagnostics = append(result.Diagnostics, found)
		}
		result.Judged += best.Agreed
		if len(best.Unjudged) > 0 {
			result.Status = check.Partial
			result.Reason = reason.UnsettledField.With(best.Unjudged[0])
		}
		text, err := yaml.Marshal(best.actual)
		if err != nil {
			return check.Result{}, err
		}
		actual = append(actual, string(text))
	}
	result.Actual = table.Text{Rows: [][]string{{strings.Join(actual, "---\n")}}}
	switch {
	case len(result.Diagnostics) > 0:
		result.Status = check.Failed
		result.Reason = reason.Reason{}
		result.Diagnostics = r.reported(result.Diagnostics)
	case result.Judged == 0:
		return check.Result{}, diag.Unchecked(cmp.Or(result.Reason, reason.OnlyFreeValues.With()))
	}
	return result, nil
}

// reported returns the first few differences. They share one fix, which has the edits of all.
func (r *statedResult) reported(differences []diag.Diagnostic) []diag.Diagnostic {
	why := r.pieces[0].example.page.WhyFrozen(r.block.Args.Release)
	if r.block.Shown != nil {
		why = "its text is that of another file"
	}
	if why != "" {
		rewrite.Withdraw(differences, rewrite.LeftAlone("block", why))
	}
	rewrite.Whole(differences)
	whole := diag.ResultFix()
	for i, found := range differences {
		if found.Fix != nil {
			whole.Edits = append(whole.Edits, found.Fix.Edits...)
			differences[i].Fix = whole
		}
	}
	return differences[:min(len(differences), maxDifferences)]
}

// closest compares a piece with each manifest that the page may mean, and returns the comparison that fits best.
func (r *statedResult) closest(ctx context.Context, stated piece) (comparison, error) {
	// meant are the comparisons of the plainest reading, with each cluster that the block is likely to be about.
	var all, meant []comparison
	for i, policies := range stated.example.readings(r.leadIn.isOfSeveralPolicies()) {
		ran, err := stated.example.run(ctx, policies)
		if err == nil {
			err = ran.checkKnown()
		}
		if i > 0 && diag.IsInputError(err) {
			continue // with a policy that cannot be run, the others were alternatives
		}
		if err != nil {
			return comparison{}, err
		}
		for _, delivery := range r.meant(ran) {
			switch {
			case len(delivery.JSON) > 0:
				compared := compare(stated, r.block.Text.String, ran.received(delivery, stated.example))
				all = append(all, compared...)
				if i == 0 && (delivery.Cluster != "" || !r.isAlone || r.leadIn.mayBeOfOtherClusters()) {
					meant = append(meant, compared...)
				}
			case ran.object.Origin == scenario.Written && delivery.FailedPolicy != nil:
				all = append(all, failure(stated, delivery))
			case i == 0:
				return comparison{}, diag.Unchecked(reason.Excerpt.With("the override cannot be applied to what the page shows of the object: " + delivery.Failure))
			}
		}
	}
	if len(all) == 0 {
		return comparison{}, diag.Unchecked(reason.UnclearResult.With("it shows no part of " + stated.example.object.String()))
	}
	// Of those that differ, the first is of the plainest reading.
	best := slices.MinFunc(all, func(a, b comparison) int { return min(len(a.differences), 1) - min(len(b.differences), 1) })
	if slices.ContainsFunc(meant, func(other comparison) bool { return !rewrite.SameEdits(best.differences, other.differences) }) {
		rewrite.Withdraw(best.differences, rewrite.LeftAlone("block", "it is not clear which cluster, or which part of the object, it shows"))
	}
	return best, nil
}

func failure(stated piece, delivery engine.Delivery) comparison {
	found := diag.Newf(diag.StaleOutput, stated.Locate(stated.root), "the override fails, so the cluster receives nothing: %s", delivery.Failure)
	return comparison{differences: []diag.Diagnostic{found}}
}

func isOverridden(delivery engine.Delivery) bool {
	return len(delivery.Overrides) > 0 || delivery.FailedPolicy != nil
}

// checkKnown stops at a run whose outcome turns on what the page does not give.
func (r *run) checkKnown() error {
	for _, policy := range r.policies {
		switch {
		case len(policy.Guessed) > 0 || slices.ContainsFunc(policy.Source.Placeholders, func(p manifest.Placeholder) bool { return p.Path[0] == "spec" }):
			return diag.Unchecked(reason.PlaceholderValue.With(policy.String() + " has a placeholder"))
		case policy.Source.ElidesIn(jsontree.Path{"spec", "overrideRules"}) || policy.Source.ElidesIn(jsontree.Path{"spec", "overriders"}):
			return diag.Unchecked(reason.Excerpt.With(policy.String() + " leaves out a part of its rules"))
		}
	}
	targets := slices.CompactFunc(r.targets(), func(a, b jsontree.Map) bool { return jsontree.Equal(a, b) })
	if r.guessesClusters() && len(targets) > 1 {
		return diag.Unchecked(reason.MissingInput.With("which rules apply to a cluster turns on its labels and fields, and the page shows no cluster"))
	}
	// What is left out, or the namespace that a command gives, may be all that keeps a policy from selecting the object.
	isInDoubt := func(policy *scenario.Object) bool {
		return policy.IsElided() || r.object.Origin != scenario.Written || policy.Namespace != r.object.Namespace || r.guessesClusters()
	}
	if len(r.deliveries) == 0 || !slices.ContainsFunc(r.deliveries, isOverridden) && slices.ContainsFunc(r.policies, isInDoubt) {
		return diag.Unchecked(reason.IdlePolicy.With("no override applies to " + r.object.String() + " as the page shows it"))
	}
	return nil
}

// meant returns the deliveries that a result may be about: those to the clusters that it names, else the overridden
// ones. Where it may be about a cluster that no rule picks, all count.
func (r *statedResult) meant(ran *run) []engine.Delivery {
	all := slices.Clone(ran.deliveries)
	slices.SortStableFunc(all, func(a, b engine.Delivery) int { return len(b.Overrides) - len(a.Overrides) })
	named := r.leadIn.among(ran.knownNames())
	switch {
	case r.leadIn.mayBeOfOtherClusters():
	case len(named) > 0:
		return slices.DeleteFunc(all, func(delivery engine.Delivery) bool { return !slices.Contains(named, delivery.Cluster) })
	case r.isAlone && slices.ContainsFunc(all, isOverridden):
		return slices.DeleteFunc(all, func(delivery engine.Delivery) bool { return !isOverridden(delivery) })
	}
	if ran.guessesClusters() {
		// A selector such as NotIn picks every assumed cluster, and still leaves some of the reader's alone.
		all = append(all, engine.Delivery{JSON: ran.before(all[0])})
	}
	return all
}

// before is the manifest without overrides. A live control plane does not show it, so the stored object stands in.
func (r *run) before(delivery engine.Delivery) []byte {
	if len(delivery.Base) > 0 {
		return delivery.Base
	}
	return r.object.Admission.Stored.JSON
}
