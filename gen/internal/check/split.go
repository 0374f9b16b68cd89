package check

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Pending is the place of the pods that get no node.
const Pending = "(pending)"

// Split is how replicas fall over clusters or nodes.
type Split struct {
	// Places are the clusters or nodes. For nodes one may be Pending.
	Places []string `json:"places"`
	// Counted is unset for a kind with no replicas. Then a share is 1 for yes and 0 for no.
	Counted bool       `json:"counted"`
	Rows    []SplitRow `json:"rows"`
}

// SplitRow is one replica count, or one step.
type SplitRow struct {
	// Label is the count, or the author's wording of the step.
	Label    string `json:"label"`
	Replicas int    `json:"replicas"`
	// Whole is set while Karmada has no interpreter for the kind's replicas, and Unread when one fails.
	Whole  bool `json:"-"`
	Unread bool `json:"-"`
	// Outcomes are in the order that tables use. More than one means a tie.
	Outcomes []SplitBranch `json:"outcomes"`
}

// SplitBranch is one way that a row can come out.
type SplitBranch struct {
	// Shares is parallel to Split.Places.
	Shares []int `json:"shares"`
	// Failure is why scheduling failed.
	Failure string `json:"failure,omitempty"`
	// Idle is why Karmada did not try to schedule it, such as that no policy matches.
	Idle string `json:"idle,omitempty"`
	// Suspended lists the clusters that are chosen, and to which nothing is sent.
	Suspended []string `json:"suspended,omitempty"`
	// Policy is the name of the policy that holds the claim, and Group the clusterAffinities term in use.
	Policy     string `json:"policy,omitempty"`
	PolicyKind string `json:"-"`
	Group      string `json:"group,omitempty"`
}

// SplitOf schedules a workload at each count, or takes the example's steps, and returns a row for each.
func SplitOf(ctx context.Context, staged *scenario.Scenario, workload engine.Ref, counts []int32) (*Split, error) {
	evidence, err := staged.Propagate(ctx, engine.Propagate{Workload: workload, Replicas: counts})
	if err != nil {
		return nil, err
	}
	return SplitFrom(evidence, staged, workload, counts), nil
}

// SplitFrom is SplitOf for a question that has its answer.
func SplitFrom(evidence *scenario.Evidence, staged *scenario.Scenario, workload engine.Ref, counts []int32) *Split {
	split := &Split{}
	for _, cluster := range staged.Where(engine.Ref.IsCluster) {
		split.Places = append(split.Places, cluster.Name)
	}
	policies := staged.Where(engine.Ref.IsPropagationPolicy)
	for n, trial := range evidence.Result.Trials {
		for step := range trial.Branches[0].States {
			var row SplitRow
			for _, branch := range trial.Branches {
				binding, exists := BindingOf(branch.States[step], staged, workload)
				split.Counted = split.Counted || binding.HasReplicas
				row.Replicas, row.Unread = int(binding.Replicas), binding.Replicas == 0 && binding.Failure != ""
				row.Whole = exists && !binding.HasReplicas
				if !exists {
					binding.Object = workload
				}
				row.Outcomes = append(row.Outcomes, outcomeOf(branch.States[step], binding, exists, split.Places, policies))
			}
			if row.Unread && step == 0 && len(counts) > 0 {
				row.Replicas, row.Unread = int(counts[n]), false
			}
			row.Label = strconv.Itoa(row.Replicas)
			if steps := staged.Args.Steps; len(steps) > 0 && step > 0 {
				row.Label = steps[step-1].Label
			} else if len(steps) > 0 {
				row.Label = "start"
			}
			split.Rows = append(split.Rows, row)
		}
	}
	split.Order(nil)
	return split
}

// BindingOf finds an object's binding, also where the server dropped the namespace that was written for it.
func BindingOf(state engine.State, staged *scenario.Scenario, object engine.Ref) (engine.Binding, bool) {
	if binding, found := state.Binding(object); found {
		return binding, true
	}
	return state.Binding(staged.Find(object).Admission.Stored.Ref)
}

func outcomeOf(state engine.State, binding engine.Binding, exists bool, places []string, policies []*scenario.Object) SplitBranch {
	outcome := SplitBranch{Shares: make([]int, len(places)), Failure: binding.Failure, Group: binding.Group, Suspended: binding.Suspended}
	for _, target := range binding.Targets {
		if i := slices.Index(places, target.Cluster); i >= 0 && binding.HasReplicas {
			outcome.Shares[i] = int(target.Replicas)
		} else if i >= 0 {
			outcome.Shares[i] = 1
		}
	}
	if binding.Policy != nil {
		outcome.Policy, outcome.PolicyKind = PolicyName(*binding.Policy, policies), binding.Policy.Kind
	}
	switch {
	case len(state.Rejections) > 0:
		rejection := state.Rejections[0]
		// Pages quote this wording in their tables.
		outcome.Failure = rejection.Object.String() + " is refused: " + scenario.FirstRejection(rejection.Faults)
	case outcome.Failure != "":
	case !exists:
		outcome.Idle = "the object does not exist"
		for _, cluster := range places {
			if _, kept := state.PreservedOn(cluster, binding.Object); kept {
				outcome.Idle += "; " + cluster + " keeps its copy"
			}
		}
	case binding.Stalled != nil:
		outcome.Idle = binding.Stalled.Reason
	case binding.Policy == nil && len(binding.Targets) == 0:
		outcome.Idle = "no policy matches"
	}
	return outcome
}

// PolicyName is a policy's name, with its kind if another policy has that name too.
func PolicyName(policy engine.Ref, all []*scenario.Object) string {
	if slices.ContainsFunc(all, func(other *scenario.Object) bool { return other.Name == policy.Name && other.Kind != policy.Kind }) {
		return policy.String()
	}
	return policy.Name
}

// Order moves the first places to the front, sorts each row's outcomes, larger shares first, and drops repeats.
func (s *Split) Order(first []string) {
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
		s.Rows[i].Outcomes = slices.CompactFunc(row.Outcomes, func(a, b SplitBranch) bool { return compareOutcomes(a, b) == 0 })
	}
}

func compareOutcomes(a, b SplitBranch) int {
	return cmp.Or(slices.Compare(b.Shares, a.Shares), cmp.Compare(a.Failure, b.Failure), cmp.Compare(a.Idle, b.Idle),
		cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Group, b.Group))
}
