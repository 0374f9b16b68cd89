package karmada

import (
	"cmp"
	"slices"
	"sort"

	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"

	"github.com/docproof/docproof/gen/internal/engine"
)

// raised finds out whether maxGroups decides an outcome, by calling the scheduler again with nothing else changed.
// It returns the lowest value that gives another outcome, or nil.
func (s *scheduler) raised(b binding, result scheduleResult) *engine.Raised {
	written := b.spec.Placement.SpreadConstraints
	if len(written) == 0 {
		return nil
	}
	// This call has the ties of the others, so that only the constraints tell them apart.
	asWritten, worked := s.callWith(b, result.group, written)
	changes := func(constraints []policyv1alpha1.SpreadConstraint) bool {
		targets, works := s.callWith(b, result.group, constraints)
		return works && (!worked || len(targets) > len(asWritten))
	}
	fleet := len(result.byCluster)
	for _, indexes := range limiting(written, fleet) {
		if !changes(raise(written, indexes, fleet)) {
			continue
		}
		lowest := sort.Search(fleet, func(maxGroups int) bool { return changes(raise(written, indexes, maxGroups)) })
		targets, _ := s.callWith(b, result.group, raise(written, indexes, lowest))
		return &engine.Raised{Constraints: indexes, MaxGroups: lowest, Targets: targets}
	}
	if worked {
		return nil
	}
	targets, works := s.callWith(b, result.group, nil)
	if !works {
		return nil
	}
	return &engine.Raised{Targets: targets}
}

// limiting lists the constraints whose maxGroups could be raised: each alone, and then all together.
func limiting(constraints []policyv1alpha1.SpreadConstraint, fleet int) (sets [][]int) {
	for i, constraint := range constraints {
		if constraint.MaxGroups > 0 && constraint.MaxGroups < fleet {
			sets = append(sets, []int{i})
		}
	}
	if len(sets) > 1 {
		sets = append(sets, slices.Concat(sets...))
	}
	return sets
}

func raise(constraints []policyv1alpha1.SpreadConstraint, indexes []int, maxGroups int) []policyv1alpha1.SpreadConstraint {
	constraints = slices.Clone(constraints)
	for _, i := range indexes {
		constraints[i].MaxGroups = max(constraints[i].MaxGroups, maxGroups)
	}
	return constraints
}

func (s *scheduler) callWith(b binding, group string, constraints []policyv1alpha1.SpreadConstraint) (targets []engine.Target, works bool) {
	spec := *b.spec
	spec.Placement = spec.Placement.DeepCopy()
	spec.Placement.SpreadConstraints = constraints
	again := s.call(spec, *b.status, group, cmp.Or(s.records[b.templateKey()].tie, ascendingUID))
	return targetsOf(&workv1alpha2.ResourceBindingSpec{Clusters: again.clusters}), again.err == nil && s.problem == nil
}
