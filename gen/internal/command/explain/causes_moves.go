package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file says why an object has left a place, and why one has not.

// evictionCause takes the field that holds the tolerations.
func evictionCause(eviction engine.Eviction, field string) string {
	switch lead := "it was evicted from " + eviction.From; {
	case eviction.Taint == "":
		return fmt.Sprintf("%s by spec.failover.application: it was unhealthy there, and its tolerationSeconds of %d ran out", lead, *eviction.TolerationSeconds)
	case eviction.TolerationSeconds == nil:
		return fmt.Sprintf("%s at once: the taint %s is not among %s", lead, eviction.Taint, field)
	default:
		return fmt.Sprintf("%s: its toleration of the taint %s ran out, after the tolerationSeconds of %d in %s", lead, eviction.Taint, *eviction.TolerationSeconds, field)
	}
}

func toleratedCause(coming engine.Eviction, field string) string {
	lead := fmt.Sprintf("it stays on %s, since the taint %s is among %s", coming.From, coming.Taint, field)
	if coming.TolerationSeconds == nil {
		return lead + " with no tolerationSeconds, and so is tolerated for ever"
	}
	return fmt.Sprintf("%s with tolerationSeconds %d; it will be evicted in %s", lead, *coming.TolerationSeconds, count(int(coming.SecondsLeft), "second"))
}

// lastingCauses are those that can change while an object stays as it is.
func (a *answerer) lastingCauses(placement Placement, stage Stage) (causes []string) {
	for _, decision := range placement.Decisions {
		for _, coming := range decision.Tolerated {
			causes = appendNew(causes, toleratedCause(coming, "spec.placement.clusterTolerations"))
		}
	}
	for _, workload := range stage.Placements {
		if a.belongsWith(placement, workload) {
			behind := a.whyBehind(placement, workload)
			if len(behind) > 0 {
				return append(causes, behind...)
			}
		}
	}
	return causes
}

// belongsWith reports whether an object with no replicas is one that people expect to go where a workload goes:
// a Service that selects its pods, or anything that the same policy claims.
func (a *answerer) belongsWith(object, workload Placement) bool {
	own, other := object.Decisions[0], workload.Decisions[0]
	if own.Replicas != nil || other.Replicas == nil || other.Policy == nil || object.Object.Namespace != workload.Object.Namespace {
		return false
	}
	if own.Policy != nil && *own.Policy == *other.Policy {
		return true
	}
	selector := jsontree.At[jsontree.Map](a.tree(object.Object), "spec", "selector")
	labels := jsontree.At[jsontree.Map](a.tree(workload.Object), "spec", "template", "metadata", "labels")
	if len(selector) == 0 || len(labels) == 0 {
		return object.Object.Kind == "Service" && object.Object.Name == workload.Object.Name
	}
	return object.Object.Kind == "Service" && !slices.ContainsFunc(jsontree.Keys(selector), func(key string) bool { return !jsontree.Equal(selector[key], labels[key]) })
}

func (a *answerer) whyBehind(object, workload Placement) (causes []string) {
	missing := slices.DeleteFunc(slices.Clone(a.fleet), func(cluster string) bool { return !workload.isSurelyOn(cluster) || object.isOn(cluster) })
	own, other := object.Decisions[0], workload.Decisions[0]
	if len(missing) == 0 || own.Stalled != nil || own.Failure != "" {
		return nil
	}
	name := nameOf(workload.Object)
	lead := fmt.Sprintf("it is not on %s with %s: ", strings.Join(missing, ", "), name)
	failedOver := slices.IndexFunc(a.standingOf(workload.Object).evictions, func(eviction engine.Eviction) bool {
		return eviction.Taint == "" && object.isOn(eviction.From)
	})
	switch {
	case own.Policy == nil:
		causes = append(causes, lead+"only what a policy's resourceSelectors name is propagated, and the dependencies of that")
	case *own.Policy != *other.Policy:
		causes = append(causes, lead+fmt.Sprintf("it is placed by %s, and that by %s", nameOf(*own.Policy), nameOf(*other.Policy)))
	case failedOver >= 0:
		causes = append(causes, lead+fmt.Sprintf("each object of a policy has a binding of its own, and application failover evicts only one that is unhealthy itself, "+
			"which on %s this one is not", a.standingOf(workload.Object).evictions[failedOver].From))
	case own.Group != other.Group:
		causes = append(causes, lead+fmt.Sprintf("each object of a policy is scheduled alone, and for this one the group %s works", own.Group))
	default:
		causes = append(causes, lead+"each object of a policy is scheduled alone, and one with no replicas needs no room")
	}
	if jsontree.At[bool](a.tree(*other.Policy), "spec", "propagateDeps") && object.Object.Kind == "Service" && !slices.Contains(own.RequiredBy, workload.Object) {
		causes = append(causes, fmt.Sprintf("propagateDeps does not bring it: that brings what the pods of %s refer to, such as a Secret, and not a Service that selects them", name))
	}
	if own.Policy != nil && *own.Policy == *other.Policy {
		causes = append(causes, "to have it wherever the workload may go, move it to a policy of its own whose clusterAffinity has all of those clusters")
	}
	return causes
}

func (p Placement) isSurelyOn(cluster string) bool {
	for _, decision := range p.Decisions {
		for _, split := range decision.Splits {
			if !slices.ContainsFunc(split.Targets, func(target engine.Target) bool { return target.Cluster == cluster }) {
				return false
			}
		}
	}
	return true
}
