package karmada

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// ScriptTimeout is the message of the problem for a script that upstream stops.
const ScriptTimeout = "a Lua script ran for more than 1 s"

// maxWait bounds the simulated time of one trial.
const maxWait = 366 * 24 * time.Hour

// Work is counted and not timed, so that a request is within the limit on every machine or on none.
// A unit is about a nanosecond of one core.
const (
	maxWork = 1_100_000_000
	// workPerTemplate is added for each past manyTemplates, so that a file of the largest size can be run.
	workPerTemplate = 12_000_000

	costPerSimulation   = 30_000
	costPerSeed         = 1_500
	costPerTask         = 45_000
	costPerDetection    = 50_000
	costPerListed       = 300
	costPerCluster      = 7_000
	costPerReplica      = 60
	costPerRegionSet    = 300
	costPerModelledNode = 30_000
	costPerScript       = 300_000
	costPerAdmission    = 300_000
	costPerMemberChange = 100_000
	costPerCommand      = 1_500_000
	costPerMember       = 3_000_000
	costPerForkedMember = 1_000_000
	costPerRow          = 30_000
	costPerWebhook      = 100_000
	costPerWork         = 200_000
	costPerPatchedByte  = 30
	costPerResultByte   = 20
)

func (e *explorer) spend(cost int64) {
	if e.spent += cost; e.spent > maxWork+int64(max(0, e.templates-manyTemplates))*workPerTemplate {
		e.abort(engine.OverLimit, nil, "", "the example is too much work for one check; "+
			"use fewer rows, replicas, clusters or objects, or fewer workloads that tie or contend")
	}
}

// CheckLimits refuses a request that is past a limit, as far as that shows before anything is admitted.
func CheckLimits(objects []engine.Object, request engine.Propagate) *engine.Problem {
	clusters := 0
	for _, object := range objects {
		if object.IsCluster() {
			clusters++
		}
	}
	if clusters > engine.MaxClusters {
		return tooMany(nil, "", "clusters", int64(clusters), engine.MaxClusters)
	}
	// A command makes no row of a table, and only the budget bounds those.
	steps := slices.DeleteFunc(slices.Clone(request.Steps), func(step engine.Step) bool { return step.Command != nil })
	rows := max(1, len(request.Replicas)) * (1 + len(steps))
	if rows > engine.MaxRows {
		return tooMany(nil, "", "rows", int64(rows), engine.MaxRows)
	}
	counts := slices.Clone(request.Replicas)
	secondsLeft := int64(maxWait / time.Second)
	for _, step := range request.Steps {
		if step.Scale != nil {
			counts = append(counts, *step.Scale)
		}
		if step.WaitSeconds == nil {
			continue
		}
		if *step.WaitSeconds < 0 {
			return newProblem(engine.BadRequest, nil, "", "a step cannot wait for a negative time")
		}
		if secondsLeft -= *step.WaitSeconds; secondsLeft < 0 {
			return newProblem(engine.OverLimit, nil, "", "the steps wait for longer than the limit of a year")
		}
	}
	for _, count := range counts {
		if count < 0 {
			return newProblem(engine.BadRequest, nil, "", "a workload cannot have %d replicas", count)
		}
		if count > engine.MaxReplicas {
			return tooMany(nil, "", "replicas", int64(count), engine.MaxReplicas)
		}
	}
	return nil
}

func tooMany(object *engine.Ref, path, what string, count, limit int64) *engine.Problem {
	return newProblem(engine.OverLimit, object, path, "%d %s are past the limit of %d", count, what, limit)
}

func (e *explorer) limit(object *engine.Ref, path, what string, count, limit int64) {
	if count > limit {
		e.fail(tooMany(object, path, what, count, limit))
	}
}

// checkFleet refuses clusters that the scheduler cannot add up.
func (sim *simulation) checkFleet() {
	clusters := store.All[*clusterv1alpha1.Cluster](sim.store)
	sim.limit(nil, "", "clusters", int64(len(clusters)), engine.MaxClusters)
	var pods float64
	for _, cluster := range clusters {
		summary := cluster.Status.ResourceSummary
		if summary == nil {
			continue
		}
		ref := sim.subject(store.KeyOf(cluster))
		sim.limit(ref, "status.resourceSummary.allocatableModelings", "modelled nodes", int64(modelledNodes(cluster)), engine.MaxNodes)
		for _, list := range []corev1.ResourceList{summary.Allocatable, summary.Allocated, summary.Allocating} {
			sim.checkQuantities(ref, "status.resourceSummary", list)
		}
		// No estimate is above a cluster's free pods.
		pods += max(0, summary.Allocatable.Pods().AsApproximateFloat64()-
			summary.Allocated.Pods().AsApproximateFloat64()-summary.Allocating.Pods().AsApproximateFloat64())
		if pods > math.MaxInt32 {
			sim.abort(engine.OverLimit, ref, "status.resourceSummary.allocatable.pods",
				"the clusters' total capacity is past the limit of %d pods, where Karmada's sums overflow", math.MaxInt32)
		}
	}
}

// checkQuantities refuses amounts that Karmada's sums overflow on, or take unbounded time to line up.
func (e *explorer) checkQuantities(object *engine.Ref, path string, list corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		amount := list[name]
		size := math.Abs(amount.AsApproximateFloat64())
		if name == corev1.ResourceCPU {
			size *= 1000
		}
		if math.IsNaN(size) || size >= math.MaxInt64 {
			e.abort(engine.OverLimit, object, path, "the amount of %s is past the limit of Karmada's 64-bit sums", name)
		}
	}
}

// checkLimits refuses a binding that the scheduler cannot place in bounded time, or from what is known here.
func (s *scheduler) checkLimits(b binding) {
	ref := s.subject(b.key())
	path := "spec.replicas"
	if b.templateKey().GroupKind == jobKind {
		path = "spec.parallelism"
	}
	s.limit(ref, path, "replicas", int64(b.spec.Replicas), engine.MaxReplicas)
	if i := regionConstraint(b.spec); i >= 0 {
		s.limit(s.claimingPolicyRef(b.Object), fmt.Sprintf("spec.placement.spreadConstraints[%d]", i),
			"regions under a region constraint", int64(s.regions()), engine.MaxRegions)
	}
	if s.awaitsHealth && readsCapacity(b.spec) {
		s.requireMembers()
	}
	if !readsCapacity(b.spec) || b.spec.ReplicaRequirements == nil || len(s.used) == 0 {
		return
	}
	for _, cluster := range store.All[*clusterv1alpha1.Cluster](s.store) {
		if modelledNodes(cluster) > 0 && !quota.IsZero(s.used[cluster.Name]) {
			s.abort(engine.Unsupported, s.subject(store.KeyOf(cluster)), "status.resourceSummary.allocatableModelings",
				"the resource models of %s change with the nodes that earlier replicas ran on; docproof's members have no nodes", cluster.Name)
		}
	}
}

// checkCompletions bounds the other count that Karmada divides.
func (sim *simulation) checkCompletions(b binding) {
	if job := sim.template(b.templateKey()); job != nil && job.GetKind() == util.JobKind && b.spec.Placement != nil && divides(b.spec) {
		completions, _, _ := unstructured.NestedInt64(job.Object, util.SpecField, util.CompletionsField)
		sim.limit(sim.subject(b.key()), "spec.completions", "completions", completions, engine.MaxReplicas)
		sim.spend(costOfDividing(completions, len(b.spec.Clusters)))
	}
}

// costOfOverriding counts a pass over the manifest for the Work, and one for every overrider that might apply.
func (sim *simulation) costOfOverriding(manifest []byte) int64 {
	passes, size := 2, len(manifest)
	for _, policy := range append(sim.store.OfKind(overrideKind), sim.store.OfKind(clusterOverrideKind)...) {
		written := sim.records[store.KeyOf(policy)].applied
		passes += bytes.Count(written, []byte(`"overriders"`)) + bytes.Count(written, []byte(`"operator"`))
		size += len(written)
	}
	return costPerWork + int64(passes)*int64(size)*costPerPatchedByte
}

func regionConstraint(spec *workv1alpha2.ResourceBindingSpec) int {
	return slices.IndexFunc(spec.Placement.SpreadConstraints, func(constraint policyv1alpha1.SpreadConstraint) bool {
		return constraint.SpreadByField == policyv1alpha1.SpreadByFieldRegion
	})
}

func (sim *simulation) regions() int {
	regions := map[string]bool{}
	for _, cluster := range store.All[*clusterv1alpha1.Cluster](sim.store) {
		regions[cluster.Spec.Region] = true
	}
	delete(regions, "")
	return len(regions)
}

func (sim *simulation) costOfScheduling(spec *workv1alpha2.ResourceBindingSpec) int64 {
	clusters := store.All[*clusterv1alpha1.Cluster](sim.store)
	count := int64(len(clusters))
	// Each cluster is matched against every weight, and against the clusters already in use.
	cost := count * (costPerCluster + count*costPerReplica/2)
	for _, cluster := range clusters {
		// The estimator fills the nodes one pod at a time, from the first node each time.
		if nodes := int64(modelledNodes(cluster)); spec.ReplicaRequirements != nil || len(spec.Components) > 0 {
			cost += nodes * (nodes + 1) * costPerModelledNode
		}
	}
	if divides(spec) {
		cost += costOfDividing(int64(spec.Replicas), len(clusters))
	}
	if regionConstraint(spec) >= 0 {
		cost += costPerRegionSet << sim.regions()
	}
	return cost
}

// costOfDividing counts a pass through a heap of the clusters for each replica.
func costOfDividing(replicas int64, clusters int) int64 {
	return max(0, replicas) * costPerReplica * int64(2+bits.Len(uint(clusters)))
}
