// Package advice looks at examples that run, for what their authors probably did not intend.
package advice

import (
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// Placement is a policy that took an object at the start of an example, and the first such object. The policy
// reached the scheduler unless the binding is stalled.
type Placement struct {
	Policy  *example.Member
	Binding engine.Binding
}

// Surroundings tell what else a page says, for a block that is run alone. The zero value knows nothing.
type Surroundings struct {
	// Beside holds the objects of the section's other blocks, and Interpreters those that teach Karmada a kind.
	Beside, Interpreters []*manifest.Document
}

type review struct {
	staged       *example.Example
	surroundings Surroundings
	histories    []engine.History
}

// Review runs an example and reports to the sources of its objects. Workload is what its steps scale.
func Review(ctx context.Context, staged *example.Example, workload engine.Ref, surroundings Surroundings) ([]Placement, error) {
	evidence, err := staged.Propagate(ctx, engine.Propagate{
		Workload: workload,
		Deliver:  slices.ContainsFunc(staged.Where(engine.Ref.IsOverridePolicy), isWritten),
		Explain:  len(staged.Where(engine.Ref.IsPropagationPolicy)) > 1,
	})
	if err != nil {
		return nil, err
	}
	r := review{staged: staged, surroundings: surroundings, histories: evidence.Result.Trials[0].Histories}
	r.unmatched()
	r.failedOverrides()

	var placements []Placement
	for _, binding := range r.start() {
		if binding.Stalled != nil {
			binding.Policy = &binding.Stalled.Policy
		}
		if binding.Policy == nil {
			continue
		}
		policy := staged.Member(*binding.Policy)
		if policy == nil || !isWritten(policy) {
			continue
		}
		r.notDivided(policy, binding)
		if !slices.ContainsFunc(placements, func(earlier Placement) bool { return earlier.Policy == policy }) {
			placements = append(placements, Placement{Policy: policy, Binding: binding})
			if err := r.noEffect(ctx, policy, binding); err != nil {
				return nil, err
			}
		}
	}
	return placements, nil
}

func isWritten(m *example.Member) bool { return m.Source != nil }

func (r *review) start() []engine.Binding { return r.histories[0].States[0].Bindings }

// eachBinding visits every binding of every state.
func (r *review) eachBinding(visit func(step int, binding engine.Binding)) {
	for _, history := range r.histories {
		for step, state := range history.States {
			for _, binding := range state.Bindings {
				visit(step, binding)
			}
		}
	}
}

// rerun runs an example's start with one member changed. It gives nil if that cannot be run.
func rerun(ctx context.Context, staged *example.Example, old, changed *example.Member) ([]engine.History, error) {
	members := slices.Clone(staged.Members)
	members[slices.Index(members, old)] = changed
	evidence, err := staged.WithMembers(members).WithoutSteps().Propagate(ctx, engine.Propagate{})
	if _, stopped := errors.AsType[*example.Obstacle](err); stopped {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return evidence.Result.Trials[0].Histories, nil
}
