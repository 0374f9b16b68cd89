package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
)

// overrideCauses says which overrides change nothing in an object, and why. Clusters with one cause share a line.
func (a *answerer) overrideCauses(placement Placement, stage Stage) (causes []string) {
	var alike []engine.OverrideNote
	clusters := map[engine.OverrideNote][]string{}
	for _, decision := range placement.Decisions {
		for _, split := range decision.Splits {
			for _, note := range split.OverrideNotes {
				cluster := note.Cluster
				if note.Idle && stage.changesAnother(note, placement.Object) {
					continue
				}
				note.Cluster = ""
				findOrAdd(&alike, note, func(other engine.OverrideNote) bool { return other == note })
				clusters[note] = appendNew(clusters[note], cluster)
			}
		}
	}
	for _, note := range alike {
		subject := note.Field + " of " + nameOf(note.Policy)
		if note.Idle {
			subject += " changes nothing"
		}
		if len(clusters[note]) > 0 {
			subject = "on " + strings.Join(clusters[note], ", ") + ", " + subject
		}
		causes = append(causes, subject+": "+note.Reason)
	}
	return append(causes, a.unselectingOverrides(placement, stage)...)
}

// changesAnother reports whether what is idle for one object is meant for another, as an image is not for a Service.
func (s Stage) changesAnother(note engine.OverrideNote, object engine.Ref) bool {
	for _, other := range s.Placements {
		split := other.Decisions[0].Splits[0]
		isIdleToo := slices.ContainsFunc(split.OverrideNotes, func(its engine.OverrideNote) bool {
			return its.Idle && its.Policy == note.Policy && its.Field == note.Field && its.Cluster == note.Cluster
		})
		applies := slices.ContainsFunc(split.Deliveries, func(delivery Delivery) bool {
			return slices.Contains(delivery.Overrides, note.Policy) && cmp.Or(note.Cluster, delivery.Cluster) == delivery.Cluster
		})
		// Of objects that have it idle alike, those with pods tell it.
		if other.Object != object && (applies && !isIdleToo || isIdleToo && other.Object.IsWorkload() && !object.IsWorkload()) {
			return true
		}
	}
	return false
}

// unselectingOverrides names the near misses of the override policies that select nothing at all.
func (a *answerer) unselectingOverrides(placement Placement, stage Stage) (causes []string) {
	if !a.request.Propagate.Deliver || len(placement.Decisions[0].Splits[0].Targets) == 0 {
		return nil
	}
	for _, policy := range a.objects {
		if !policy.IsOverridePolicy() || len(causes) == maxNearMisses || stage.hasUseFor(policy.Ref) {
			continue
		}
		why := check.WhyUnselected(policy.Ref, a.tree(policy.Ref), placement.Object)
		if why != "" {
			causes = append(causes, fmt.Sprintf("%s changes nothing: %s", nameOf(policy.Ref), why))
		}
	}
	return causes
}

// hasUseFor reports whether an override policy has been found to select some object.
func (s Stage) hasUseFor(policy engine.Ref) bool {
	isIn := func(split Split) bool {
		return slices.ContainsFunc(split.OverrideNotes, func(note engine.OverrideNote) bool { return note.Policy.Same(policy) }) ||
			slices.ContainsFunc(split.Deliveries, func(delivery Delivery) bool {
				return delivery.Failure != "" || slices.ContainsFunc(delivery.Overrides, policy.Same)
			})
	}
	return slices.ContainsFunc(s.Placements, func(placement Placement) bool {
		return slices.ContainsFunc(placement.Decisions, func(decision Decision) bool { return slices.ContainsFunc(decision.Splits, isIn) })
	})
}
