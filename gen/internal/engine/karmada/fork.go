package karmada

import (
	"maps"
	"slices"

	"github.com/karmada-io/karmada/pkg/util/fedinformer/keys"
	"github.com/karmada-io/karmada/pkg/util/objectwatcher"

	"github.com/docproof/docproof/gen/internal/engine/internal/private"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// fork returns a copy of an idle simulation with members, which goes on by its own choices. The caller releases it.
func (sim *simulation) fork(series *choices) *simulation {
	sim.spend(costPerSimulation + int64(len(sim.members))*costPerForkedMember)
	fork := &simulation{
		explorer: sim.explorer, choices: series, queue: queue{failed: maps.Clone(sim.queue.failed), changes: sim.queue.changes},
		records: map[store.Key]*record{}, order: slices.Clip(sim.order),
		now: sim.now, timers: maps.Clone(sim.timers), used: cloneEach(sim.used), counted: cloneEach(sim.counted),
		evicted: maps.Clone(sim.evicted), ties: slices.Clip(sim.ties),
		members: map[string]*member.Cluster{}, backend: sim.backend, preserves: sim.preserves,
		failing: maps.Clone(sim.failing), unhealthySince: cloneEach(sim.unhealthySince),
		session: forkSession(sim.session), events: slices.Clip(sim.events), noEffect: slices.Clip(sim.noEffect),
	}
	for key, r := range sim.records {
		fork.records[key] = r.fork()
	}
	for name, m := range sim.members {
		fork.members[name] = m.Fork(fork.watchMember(name))
	}
	fork.store = sim.store.Fork(fork)
	fork.interpreter = &interpreter{simulation: fork, custom: sim.interpreter.custom}
	fork.scheduler = sim.scheduler.fork(fork)
	fork.detector = sim.detector.fork(fork)
	fork.objectWatcher = fork.newObjectWatcher()
	*writtenVersions(fork.objectWatcher) = cloneEach(*writtenVersions(sim.objectWatcher))
	return fork
}

func cloneEach[K, L comparable, V any, Inner ~map[L]V](outer map[K]Inner) map[K]Inner {
	cloned := make(map[K]Inner, len(outer))
	for key, inner := range outer {
		cloned[key] = maps.Clone(inner)
	}
	return cloned
}

// writtenVersions holds, by cluster and object, the version that Karmada last wrote there.
func writtenVersions(watcher objectwatcher.ObjectWatcher) *map[string]map[string]string {
	return private.Field[map[string]map[string]string](watcher, "VersionRecord")
}

func (r *record) fork() *record {
	fork := *r
	fork.attempts = maps.Clone(r.attempts)
	fork.rounds = slices.Clip(r.rounds)
	fork.evictions = slices.Clone(r.evictions)
	return &fork
}

func (s *scheduler) fork(sim *simulation) *scheduler {
	fork := newScheduler(sim)
	fork.last = s.last
	fork.filterOrder = slices.Clip(s.filterOrder)
	fork.awaitsHealth = s.awaitsHealth
	fork.parking = s.parking
	for _, b := range sim.bindings() {
		fork.index(binding{}, b)
	}
	for key, clusters := range s.assumed {
		fork.reserve(key, maps.Clone(clusters))
	}
	return fork
}

func (d *resourceDetector) fork(sim *simulation) *resourceDetector {
	fork := newDetector(sim)
	fork.seen = slices.Clip(d.seen)
	for key := range *private.Field[map[keys.ClusterWideKey]struct{}](d.upstream, "waitingObjects") {
		fork.upstream.AddWaiting(key)
	}
	return fork
}
