package advice

import (
	"context"
	"errors"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Unschedulable warns of a policy that failed, if it fails as well with a small Deployment and a fleet made
// to suit it. The fault is then the policy's own.
func Unschedulable(ctx context.Context, lab example.Lab, failed Placement) error {
	if failed.Policy.Source.ElidesIn(namesPath) {
		return nil
	}
	tree := jsontree.Clone(failed.Policy.Tree)
	jsontree.Set(tree, jsontree.List{jsontree.Map{"apiVersion": "apps/v1", "kind": "Deployment", "name": "example"}}, "spec", "resourceSelectors")
	policy := failed.Policy.With(tree)
	staged, err := lab.Of(example.Arguments{}, nil).Alone(ctx, policy)
	if _, stopped := errors.AsType[*example.Obstacle](err); stopped {
		return nil
	} else if err != nil {
		return err
	}
	histories, err := rerun(ctx, staged, policy, policy)
	if err != nil || failureOf(histories) == "" {
		return err
	}

	culprit, relaxed := placementPath, jsontree.Clone(tree)
	jsontree.Delete(relaxed, spreadPath...)
	if without, err := rerun(ctx, staged, policy, policy.With(relaxed)); err != nil {
		return err
	} else if without != nil && failureOf(without) == "" {
		culprit = spreadPath
	}
	help := "if that is the point, show it in a `placement` table with an `outcome` column"
	if len(staged.Where(engine.Ref.IsCluster)) == 0 {
		help = "no cluster can have the names that it lists: a name has at most 48 lower-case letters, digits and hyphens"
	}
	policy.Remark(culprit, diag.Diagnostic{
		Rule: diag.Unschedulable, Message: policy.String() + " is accepted, and can never be scheduled: " + failureOf(histories), Help: help,
	})
	return nil
}

func failureOf(histories []engine.History) string {
	for _, history := range histories[:min(len(histories), 1)] {
		for _, binding := range history.States[0].Bindings {
			return binding.Failure
		}
	}
	return ""
}
