package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// causes names what keeps an object from being placed, or from going to a cluster that its policy names.
func (a *answerer) causes(placement Placement, decision Decision) (causes []string) {
	switch {
	case decision.Stalled != nil:
		return []string{nameOf(decision.Stalled.Policy) + " selects it, but " + decision.Stalled.Reason}
	case decision.Policy == nil && len(decision.Splits[0].Targets) > 0:
		return nil
	case decision.Policy == nil:
		return a.whyUnclaimed(placement.Object, decision)
	}
	policy := a.tree(*decision.Policy)
	causes = a.absentClusters(policy)
	switch {
	case decision.Failure != "":
		return slices.Concat([]string{"it is not scheduled: " + decision.Failure}, causes, failureCauses(policy, placement, decision))
	case len(decision.Rounds) == 0:
		return causes
	}
	last := decision.Rounds[len(decision.Rounds)-1]
	for _, round := range decision.Rounds {
		if round.Failure != "" && round.Group != last.Group {
			causes = appendNew(causes, fmt.Sprintf("it goes to the group %s, since the group %s fails: %s", last.Group, round.Group, round.Failure))
		}
	}
	if len(decision.RequiredBy) > 0 {
		causes = append(causes, fmt.Sprintf("it goes where its own policy sends it, and also follows %s as a dependency", joinEach(decision.RequiredBy, nameOf)))
	}
	if last.Raised != nil && len(last.Raised.Constraints) > 0 {
		causes = append(causes, raisedCause(policy, placement, *last.Raised, "which keeps it from further clusters"))
	}
	return causes
}

func (a *answerer) whyUnclaimed(object engine.Ref, decision Decision) (causes []string) {
	if !slices.ContainsFunc(a.objects, engine.Object.IsPropagationPolicy) {
		return []string{"no policy selects it: the input has no PropagationPolicy or ClusterPropagationPolicy, and without one Karmada sends it nowhere"}
	}
	for _, policy := range a.objects {
		if policy.IsPropagationPolicy() && len(causes) < maxNearMisses {
			causes = appendNew(causes, check.WhyUnselected(policy.Ref, a.tree(policy.Ref), object))
		}
	}
	return append([]string{cmp.Or(decision.Failure, "no policy selects it")}, causes...)
}

// failureCauses names what the scheduler's message leaves out.
func failureCauses(policy jsontree.Map, placement Placement, decision Decision) (causes []string) {
	if len(decision.Rounds) == 0 {
		return nil
	}
	round := decision.Rounds[0]
	var feasible int
	filtered := map[string][]string{}
	for _, cluster := range round.Clusters {
		if cluster.FilteredBy == "" {
			feasible++
		} else {
			filtered[cluster.FilteredBy] = append(filtered[cluster.FilteredBy], cluster.Cluster)
		}
	}
	for _, plugin := range slices.Sorted(maps.Keys(filtered)) {
		causes = append(causes, strings.Join(filtered[plugin], ", ")+": "+cmp.Or(filterFields[plugin], "filtered out by "+plugin))
	}
	if feasible == 0 {
		return causes
	}
	if faults := check.PlacementFaults(policy); len(faults) > 0 {
		return append(causes, faults...)
	}
	if round.Raised != nil && len(round.Raised.Constraints) > 0 {
		return append(causes, raisedCause(policy, placement, *round.Raised, "which is what stops it"))
	}
	for i, constraint := range jsontree.Maps(policy, "spec", "placement", "spreadConstraints") {
		if least, _ := jsontree.Int(constraint, "minGroups"); least > feasible {
			return append(causes, fmt.Sprintf("spreadConstraints[%d] has minGroups %d, and only %s can be used", i, least, count(feasible, "cluster")))
		}
	}
	if round.Raised != nil {
		return append(causes, "spreadConstraints are what stops it, whatever their maxGroups; without them it would be "+describeTargets(round.Raised.Targets, decision.Replicas != nil))
	}
	room, placed := roomIn(round, decision.Splits[0].Targets)
	if decision.Replicas != nil && room+placed < int64(*decision.Replicas) {
		causes = append(causes, fmt.Sprintf("by their status.resourceSummary and the pods' requests, the eligible clusters have room for %d more, and it needs %d",
			room, int64(*decision.Replicas)-placed))
	}
	return causes
}

// raisedCause says what maxGroups does, by what the scheduler gives with a higher one.
func raisedCause(policy jsontree.Map, placement Placement, raised engine.Raised, effect string) string {
	fields := joinEach(raised.Constraints, func(i int) string {
		most, _ := jsontree.Int(policy, "spec", "placement", "spreadConstraints", strconv.Itoa(i), "maxGroups")
		return fmt.Sprintf("spreadConstraints[%d] has maxGroups %d", i, most)
	})
	var outcomes []string
	for _, decision := range placement.Decisions {
		for _, round := range decision.Rounds {
			if round.Raised != nil && round.Raised.MaxGroups == raised.MaxGroups {
				outcomes = appendNew(outcomes, describeTargets(round.Raised.Targets, decision.Replicas != nil))
			}
		}
	}
	return fmt.Sprintf("%s, %s; with maxGroups %d it would be %s", fields, effect, raised.MaxGroups, eitherOf(outcomes, false))
}

const maxNearMisses = 3

// filterFields says which field each of the scheduler's filters goes by.
var filterFields = map[string]string{
	"APIEnablement":        "status.apiEnablements lacks this kind, so its CRD or API is not installed there",
	"ClusterAffinity":      "not matched by spec.placement.clusterAffinity or clusterAffinities",
	"ClusterEviction":      "the workload is still being evicted from there",
	"SpreadConstraint":     "the Cluster lacks the provider, region or zone that spec.placement.spreadConstraints spread by",
	"TaintToleration":      "a taint that spec.placement.clusterTolerations do not tolerate",
	"WorkloadAffinity":     "spec.placement.workloadAffinity.affinity keeps it with its group, which is elsewhere",
	"WorkloadAntiAffinity": "spec.placement.workloadAffinity.antiAffinity keeps it from its group, which is there",
}

// roomIn counts the replicas that the eligible clusters have room for, and those that are on them already.
func roomIn(round engine.Round, targets []engine.Target) (room, placed int64) {
	for _, cluster := range round.Clusters {
		if cluster.Room == nil {
			continue
		}
		room += int64(*cluster.Room)
		at := slices.IndexFunc(targets, func(target engine.Target) bool { return target.Cluster == cluster.Cluster })
		if at >= 0 {
			placed += int64(targets[at].Replicas)
		}
	}
	return room, placed
}

// absentClusters finds the names in a placement that are those of no cluster.
func (a *answerer) absentClusters(policy jsontree.Map) (causes []string) {
	jsontree.Walk(jsontree.At[jsontree.Map](policy, "spec", "placement"), func(path jsontree.Path, value jsontree.Value) {
		name, ok := value.(string)
		switch {
		case !ok || !slices.Contains(path, "clusterNames") || slices.Contains(a.fleet, name):
		case name != strings.ToLower(name):
			causes = appendNew(causes, fmt.Sprintf("clusterNames has %q, which can match no cluster: their names are in lower case", name))
		default:
			causes = appendNew(causes, fmt.Sprintf("clusterNames has %q, and there is no such cluster", name))
		}
	})
	slices.Sort(causes)
	return causes
}

func deliveryCauses(deliveries []Delivery) (causes []string) {
	for _, delivery := range deliveries {
		switch lead := delivery.Cluster + " does not get it: "; {
		case delivery.FailedPolicy != nil:
			causes = append(causes, lead+nameOf(*delivery.FailedPolicy)+" fails")
		case delivery.Failure != "":
			causes = append(causes, lead+delivery.Failure)
		case delivery.Suspended:
			causes = append(causes, lead+"spec.suspension holds it back")
		case len(delivery.Faults) > 0:
			causes = append(causes, lead+scenario.FirstRejection(delivery.Faults))
		}
	}
	return causes
}

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

// autoscalerCauses warns of a HorizontalPodAutoscaler that is sent to the same clusters as its workload.
func (a *answerer) autoscalerCauses(workload Placement, stage Stage) (causes []string) {
	for _, other := range stage.Placements {
		if other.Object.Kind != "HorizontalPodAutoscaler" || other.Object.Namespace != workload.Object.Namespace {
			continue
		}
		spec := jsontree.At[jsontree.Map](a.tree(other.Object), "spec")
		target := jsontree.At[jsontree.Map](spec, "scaleTargetRef")
		if target["kind"] != workload.Object.Kind || target["name"] != workload.Object.Name {
			continue
		}
		var shared []string
		for _, decision := range workload.Decisions {
			for _, split := range decision.Splits {
				for _, share := range split.Targets {
					if other.isOn(share.Cluster) {
						shared = appendNew(shared, share.Cluster)
					}
				}
			}
		}
		least, _ := jsontree.Int(spec, "minReplicas")
		most, _ := jsontree.Int(spec, "maxReplicas")
		scales := fmt.Sprintf("%s scales it on each of %s, between %d and %d replicas", other.Object, strings.Join(shared, ", "), max(least, 1), most)
		switch {
		case len(shared) == 0:
		case workload.Object.Kind == "Deployment" && jsontree.At[string](a.tree(workload.Object), "metadata", "labels", retainLabel) == "true":
			causes = append(causes, scales+"; with the label "+retainLabel+", Karmada leaves those counts alone, so the shares are only where it starts")
		default:
			causes = append(causes, scales+", and will fight Karmada, which keeps setting each share back; label a Deployment "+retainLabel+`: "true", or use a FederatedHPA`)
		}
	}
	return causes
}

func (p Placement) isOn(cluster string) bool {
	for _, decision := range p.Decisions {
		for _, split := range decision.Splits {
			if slices.ContainsFunc(split.Targets, func(target engine.Target) bool { return target.Cluster == cluster }) {
				return true
			}
		}
	}
	return false
}
