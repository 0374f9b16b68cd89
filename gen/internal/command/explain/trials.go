package explain

import (
	"reflect"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
)

// trialsOf takes the descriptions of the first steps, if those are a report's.
func trialsOf(request engine.Request, results []engine.Trial, played []string) []Trial {
	var fleet []string
	for _, object := range request.Objects {
		if object.IsCluster() {
			fleet = append(fleet, object.Name)
		}
	}
	var trials []Trial
	for i, result := range results {
		trial := Trial{Branches: len(result.Branches)}
		if i < len(request.Propagate.Replicas) {
			trial.Replicas = &request.Propagate.Replicas[i]
		}
		for at := range len(request.Propagate.Steps) + 1 {
			stage := stageOf(result.Branches, at, fleet)
			if at > len(played) {
				stage.Step = describeStep(request.Propagate.Steps[at-1])
			} else if at > 0 {
				stage.Step = shortened(played[at-1])
			}
			trial.Stages = append(trial.Stages, stage)
		}
		trials = append(trials, trial)
	}
	return trials
}

// stageOf merges the branches' states at one index, so that what they share is said once.
func stageOf(branches []engine.Branch, at int, fleet []string) Stage {
	stage := Stage{Placements: []Placement{}}
	for i, branch := range branches {
		if at >= len(branch.States) {
			continue
		}
		state := branch.States[at]
		for _, read := range state.Objects {
			if i == 0 && read.IsPropagationPolicy() {
				stage.objects = append(stage.objects, read.Object)
			}
		}
		stage.NoEffect = appendNew(stage.NoEffect, state.NoEffect...)
		for _, rejection := range state.Rejections {
			if !slices.ContainsFunc(stage.Rejections, func(other engine.Rejection) bool { return reflect.DeepEqual(other, rejection) }) {
				stage.Rejections = append(stage.Rejections, rejection)
			}
		}
		for _, binding := range state.Bindings {
			placement := findOrAdd(&stage.Placements, Placement{Object: binding.Object, Unchanged: true},
				func(other Placement) bool { return other.Object == binding.Object })
			placement.Unchanged = placement.Unchanged && at > 0 && standsStill(branch.States[at-1], binding)
			placement.add(inFleetOrder(binding, fleet), i+1)
		}
	}
	for _, placement := range stage.Placements {
		for _, decision := range placement.Decisions {
			slices.SortStableFunc(decision.Splits, func(a, b Split) int { return slices.Compare(b.shares(fleet), a.shares(fleet)) })
		}
	}
	return stage
}

// inFleetOrder lists a binding's clusters as the author did, where the engine lists them by name.
func inFleetOrder(binding engine.Binding, fleet []string) engine.Binding {
	binding.Targets = sortedBy(fleet, binding.Targets, func(target engine.Target) string { return target.Cluster })
	binding.Deliveries = sortedBy(fleet, binding.Deliveries, func(delivery engine.Delivery) string { return delivery.Cluster })
	binding.Rounds = slices.Clone(binding.Rounds)
	for i, round := range binding.Rounds {
		binding.Rounds[i].Clusters = sortedBy(fleet, round.Clusters, func(verdict engine.ClusterVerdict) string { return verdict.Cluster })
	}
	return binding
}

func sortedBy[T any](order []string, items []T, name func(T) string) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return slices.Index(order, name(a)) - slices.Index(order, name(b)) })
}

func findOrAdd[T any](list *[]T, item T, same func(T) bool) *T {
	index := slices.IndexFunc(*list, same)
	if index < 0 {
		index, *list = len(*list), append(*list, item)
	}
	return &(*list)[index]
}

func standsStill(before engine.State, binding engine.Binding) bool {
	previous, existed := before.Binding(binding.Object)
	if !existed || len(binding.Rounds)+len(binding.Evictions) > 0 {
		return false
	}
	previous.Rounds = binding.Rounds
	previous.Evictions = binding.Evictions
	previous.Tolerated = binding.Tolerated
	return reflect.DeepEqual(previous, binding)
}

func (p *Placement) add(binding engine.Binding, branch int) {
	reasoning := Decision{
		Policy: binding.Policy, Candidates: binding.Candidates, RequiredBy: binding.RequiredBy, SchedulingType: binding.SchedulingType,
		Rounds: binding.Rounds, Group: binding.Group, IdleWeights: binding.IdleWeights, Failure: binding.Failure, Stalled: binding.Stalled,
		Evictions: binding.Evictions, Tolerated: binding.Tolerated,
	}
	if binding.HasReplicas {
		reasoning.Replicas = &binding.Replicas
	}
	decision := findOrAdd(&p.Decisions, reasoning, func(other Decision) bool {
		other.Splits = nil
		return reflect.DeepEqual(other, reasoning)
	})
	outcome := Split{Targets: binding.Targets, Deliveries: deliveriesOf(binding), OverrideNotes: binding.OverrideNotes}
	split := findOrAdd(&decision.Splits, outcome, func(other Split) bool {
		other.Branches = nil
		return reflect.DeepEqual(other, outcome)
	})
	split.Branches = append(split.Branches, branch)
}

// shares lists the replicas by cluster, with -1 for a cluster that the object is not bound to.
func (s Split) shares(fleet []string) []int32 {
	shares := slices.Repeat([]int32{-1}, len(fleet))
	for _, target := range s.Targets {
		if i := slices.Index(fleet, target.Cluster); i >= 0 {
			shares[i] = target.Replicas
		}
	}
	return shares
}

// deliveriesOf leaves out the clusters that simply receive the object.
func deliveriesOf(binding engine.Binding) []Delivery {
	var deliveries []Delivery
	for _, sent := range binding.Deliveries {
		if len(sent.Overrides)+len(sent.Faults) == 0 && sent.Failure == "" && !sent.Suspended {
			continue
		}
		delivery := Delivery{
			Cluster: sent.Cluster, Overrides: sent.Overrides, Suspended: sent.Suspended,
			Failure: sent.Failure, FailedPolicy: sent.FailedPolicy, Faults: sent.Faults,
		}
		if len(sent.Overrides) > 0 && len(sent.Base) > 0 && len(sent.JSON) > 0 {
			for _, change := range diff(sent.Base, sent.JSON) {
				delivery.Changes = append(delivery.Changes, changeOf(change))
			}
		}
		deliveries = append(deliveries, delivery)
	}
	return deliveries
}
