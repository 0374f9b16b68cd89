package karmada

import (
	"cmp"
	"slices"
	"sort"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"

	"github.com/docproof/docproof/gen/internal/engine"
)

// raised finds out whether maxGroups decides an outcome, by calling the scheduler again with nothing else changed.
// It returns the lowest value that gives another outcome, or nil.
func (s *scheduler) raised(b binding, result scheduleResult) *engine.Raised {
	fleet := len(result.byCluster)
	var limiting []int
	for i, constraint := range b.spec.Placement.SpreadConstraints {
		if constraint.MaxGroups > 0 && constraint.MaxGroups < fleet {
			limiting = append(limiting, i)
		}
	}
	if len(limiting) == 0 {
		return nil
	}
	call := func(constraints []int, maxGroups int) (targets []engine.Target, works bool) {
		spec := *b.spec
		spec.Placement = spec.Placement.DeepCopy()
		for _, i := range constraints {
			spec.Placement.SpreadConstraints[i].MaxGroups = max(spec.Placement.SpreadConstraints[i].MaxGroups, maxGroups)
		}
		again := s.call(spec, *b.status, result.group, cmp.Or(s.records[b.templateKey()].tie, ascendingUID))
		return targetsOf(&workv1alpha2.ResourceBindingSpec{Clusters: again.clusters}), again.err == nil && s.problem == nil
	}
	// This call has the ties of the others, so that only maxGroups tells them apart.
	asWritten, worked := call(nil, 0)
	changes := func(constraints []int, maxGroups int) bool {
		targets, works := call(constraints, maxGroups)
		return works && (!worked || len(targets) > len(asWritten))
	}
	// Each is tried alone, and then all together.
	tried := slices.Collect(slices.Chunk(limiting, 1))
	if len(limiting) > 1 {
		tried = append(tried, limiting)
	}
	for _, constraints := range tried {
		if !changes(constraints, fleet) {
			continue
		}
		lowest := sort.Search(fleet, func(maxGroups int) bool { return changes(constraints, maxGroups) })
		targets, _ := call(constraints, lowest)
		return &engine.Raised{Constraints: constraints, MaxGroups: lowest, Targets: targets}
	}
	return nil
}
