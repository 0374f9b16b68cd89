package check

import (
	"context"
	"iter"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Propagation is a scenario's run, as rules see it.
type Propagation struct {
	Branches   []engine.Branch
	Placements []Placement
}

// Placement is a written policy that took an object at the start of a scenario, and the first such object. The
// policy reached the scheduler unless the binding is stalled.
type Placement struct {
	Policy  *scenario.Object
	Binding engine.Binding
}

// Propagate runs a scenario for the rules. Workload is what its steps scale.
func Propagate(ctx context.Context, staged *scenario.Scenario, workload engine.Ref) (Propagation, error) {
	evidence, err := staged.Propagate(ctx, engine.Propagate{
		Workload: workload,
		Deliver:  slices.ContainsFunc(staged.Where(engine.Ref.IsOverridePolicy), (*scenario.Object).IsWritten),
		Explain:  len(staged.Where(engine.Ref.IsPropagationPolicy)) > 1,
	})
	if err != nil {
		return Propagation{}, err
	}
	run := Propagation{Branches: evidence.Result.Trials[0].Branches}
	for policy, binding := range run.Claimed(staged) {
		if !slices.ContainsFunc(run.Placements, func(earlier Placement) bool { return earlier.Policy == policy }) {
			run.Placements = append(run.Placements, Placement{Policy: policy, Binding: binding})
		}
	}
	return run, nil
}

// Claimed yields each binding of the start that a written policy claims, with that policy.
func (p Propagation) Claimed(staged *scenario.Scenario) iter.Seq2[*scenario.Object, engine.Binding] {
	return func(yield func(*scenario.Object, engine.Binding) bool) {
		for i := 0; len(p.Branches) > 0 && i < len(p.Branches[0].States[0].Bindings); i++ {
			binding := p.Branches[0].States[0].Bindings[i]
			if binding.Stalled != nil {
				binding.Policy = &binding.Stalled.Policy
			}
			if binding.Policy == nil {
				continue
			}
			if policy := staged.Find(*binding.Policy); policy != nil && policy.IsWritten() && !yield(policy, binding) {
				return
			}
		}
	}
}

// EachBinding visits every binding of every state.
func (p Propagation) EachBinding(visit func(step int, binding engine.Binding)) {
	for _, branch := range p.Branches {
		for step, state := range branch.States {
			for _, binding := range state.Bindings {
				visit(step, binding)
			}
		}
	}
}

// Rerun runs a scenario's start with one object changed. It gives nil if that cannot be run.
func (p *RulePass) Rerun(staged *scenario.Scenario, old, changed *scenario.Object) ([]engine.Branch, error) {
	objects := slices.Clone(staged.Objects)
	objects[slices.Index(objects, old)] = changed
	evidence, err := staged.WithObjects(objects).WithoutSteps().Propagate(p.Context, engine.Propagate{})
	if diag.IsInputError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return evidence.Result.Trials[0].Branches, nil
}
