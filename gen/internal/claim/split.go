package claim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
)

// propagate schedules a workload at each count, or takes the example's steps, and returns a row for each.
func propagate(ctx context.Context, staged *example.Example, workload engine.Ref, counts []int32) (*Split, error) {
	evidence, err := staged.Propagate(ctx, engine.Propagate{Workload: workload, Replicas: counts})
	if err != nil {
		return nil, err
	}
	split := &Split{}
	for _, cluster := range staged.Where(engine.Ref.IsCluster) {
		split.Places = append(split.Places, cluster.Name)
	}
	policies := staged.Where(engine.Ref.IsPropagationPolicy)
	for n, trial := range evidence.Result.Trials {
		for step := range trial.Histories[0].States {
			var row SplitRow
			for _, history := range trial.Histories {
				binding, exists := bindingOf(history.States[step], staged, workload)
				split.Counted = split.Counted || binding.HasReplicas
				row.Replicas, row.Unread = int(binding.Replicas), binding.Replicas == 0 && binding.Failure != ""
				row.Whole = exists && !binding.HasReplicas
				row.Outcomes = append(row.Outcomes, outcomeOf(history.States[step], binding, exists, split.Places, policies))
			}
			if row.Unread && step == 0 && len(counts) > 0 {
				row.Replicas, row.Unread = int(counts[n]), false
			}
			row.Label = strconv.Itoa(row.Replicas)
			if steps := staged.Arguments.Steps; len(steps) > 0 && step > 0 {
				row.Label = steps[step-1].Label
			} else if len(steps) > 0 {
				row.Label = "start"
			}
			split.Rows = append(split.Rows, row)
		}
	}
	split.order(nil)
	return split, nil
}

// bindingOf finds an object's binding, also where the server dropped the namespace that was written for it.
func bindingOf(state engine.State, staged *example.Example, object engine.Ref) (engine.Binding, bool) {
	if binding, found := state.Binding(object); found {
		return binding, true
	}
	return state.Binding(staged.Member(object).Admission.Stored.Ref)
}

func outcomeOf(state engine.State, binding engine.Binding, exists bool, places []string, policies []*example.Member) Outcome {
	outcome := Outcome{Shares: make([]int, len(places)), Failure: binding.Failure, Group: binding.Group}
	for _, target := range binding.Targets {
		if i := slices.Index(places, target.Cluster); i >= 0 && binding.HasReplicas {
			outcome.Shares[i] = int(target.Replicas)
		} else if i >= 0 {
			outcome.Shares[i] = 1
		}
	}
	if binding.Policy != nil {
		outcome.Policy, outcome.PolicyKind = policyName(*binding.Policy, policies), binding.Policy.Kind
	}
	switch {
	case len(state.Refusals) > 0:
		refusal := state.Refusals[0]
		outcome.Failure = refusal.Object.String() + " is refused: " + example.FirstRefusal(refusal.Faults)
	case outcome.Failure != "":
	case !exists:
		outcome.Idle = "the object does not exist"
	case binding.Stalled != nil:
		outcome.Idle = binding.Stalled.Reason
	case binding.Policy == nil && len(binding.Targets) == 0:
		outcome.Idle = "no policy matches"
	}
	return outcome
}

// policyName is a policy's name, with its kind if another policy has that name too.
func policyName(policy engine.Ref, all []*example.Member) string {
	if slices.ContainsFunc(all, func(other *example.Member) bool { return other.Name == policy.Name && other.Kind != policy.Kind }) {
		return policy.String()
	}
	return policy.Name
}

// order moves the first places to the front, sorts each row's outcomes, larger shares first, and drops repeats.
func (s *Split) order(first []string) {
	places := slices.DeleteFunc(slices.Clone(first), func(place string) bool { return !slices.Contains(s.Places, place) })
	for _, place := range s.Places {
		if !slices.Contains(first, place) {
			places = append(places, place)
		}
	}
	from := make([]int, len(places))
	for i, place := range places {
		from[i] = slices.Index(s.Places, place)
	}
	s.Places = places
	for i, row := range s.Rows {
		for j, outcome := range row.Outcomes {
			row.Outcomes[j].Shares = make([]int, len(from))
			for to := range from {
				row.Outcomes[j].Shares[to] = outcome.Shares[from[to]]
			}
		}
		slices.SortFunc(row.Outcomes, compareOutcomes)
		s.Rows[i].Outcomes = slices.CompactFunc(row.Outcomes, func(a, b Outcome) bool { return compareOutcomes(a, b) == 0 })
	}
}

func compareOutcomes(a, b Outcome) int {
	return cmp.Or(slices.Compare(b.Shares, a.Shares), cmp.Compare(a.Failure, b.Failure), cmp.Compare(a.Idle, b.Idle),
		cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Group, b.Group))
}

// sweepCounts returns the counts that a reader can try: all the small ones, and some up to the largest shown.
func sweepCounts(shown *Split) []int32 {
	const dense, sparse = 20, 20
	largest := 0
	var counts []int32
	for _, row := range shown.Rows {
		largest = max(largest, row.Replicas)
		counts = append(counts, int32(row.Replicas))
	}
	for i := 1; i <= dense; i++ {
		counts = append(counts, int32(i))
	}
	for i := 1; i <= sparse && largest > dense; i++ {
		counts = append(counts, int32(largest*i/sparse))
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// illustrate adds what only a site shows. The verdict does not rest on it, so what is past a limit is left out.
func (p *Proof) illustrate(ctx context.Context, staged *example.Example, counts []int32) error {
	var err error
	if p.Split != nil && p.Split.Counted && len(staged.Arguments.Steps) == 0 {
		if p.Sweep, err = propagate(ctx, staged, p.Subject, sweepCounts(p.Split)); err == nil {
			p.Sweep.order(p.Split.Places)
		} else if !isObstacle(err) {
			return err
		}
	}
	if len(counts) > 0 {
		// So that the download gives a row of the table.
		staged = staged.WithStandInsAt(counts[len(counts)-1])
	}
	deliver := len(staged.Where(engine.Ref.IsOverridePolicy)) > 0
	p.Evidence, err = staged.Propagate(ctx, engine.Propagate{Workload: p.Subject, Replicas: counts, Explain: true, Deliver: deliver})
	if isObstacle(err) {
		return nil
	}
	return err
}

func isObstacle(err error) bool {
	_, is := errors.AsType[*example.Obstacle](err)
	return is
}
