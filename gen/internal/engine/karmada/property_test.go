package karmada_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func oneOf[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func randomPolicy(random *rand.Rand, name string) engine.Object {
	return policy(name, byName, fmt.Sprint("spec.priority: ", random.IntN(3)),
		oneOf(random, evenly, dynamic, aggregated, aggregated, weights(2, 1, 1), "spec.propagateDeps: true"),
		oneOf(random, on("a, b, c, d"), on("b, c"), on("a, b, c, d"), fallback),
		oneOf(random, lazy, preempts, oneOnly, clusterWide, "spec.conflictResolution: Abort"))
}

func randomScenario(random *rand.Rand) scenario {
	s := scenario{
		objects:  objects{deployment("web", random.IntN(12), requests("{cpu: 1}")), randomPolicy(random, "p")},
		settings: oneOf(random, engine.Settings{}, evicting, gates(preemption), engine.Settings{Profile: engine.ProfileLocalUp}),
		deliver:  random.IntN(4) == 0, explain: random.IntN(2) == 0,
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		s.fleet = append(s.fleet, cluster(name, oneOf(random, 3, 3, 8)))
	}
	for range random.IntN(5) {
		member := oneOf(random, "a", "b", "c")
		s.steps = append(s.steps, oneOf(random,
			scale(random.Int32N(16)), scale(random.Int32N(16)), wait(700), apply(rebalancer), apply(cluster(member, 20)),
			taint(member, oneOf(random, "NoSchedule", "NoExecute")), apply(randomPolicy(random, oneOf(random, "p", "q")))))
	}
	return s
}

func TestRandomBranches(t *testing.T) {
	for seed := range uint64(100) {
		s := randomScenario(rand.New(rand.NewPCG(seed, 0)))
		result := s.run(t)
		require.Equal(t, encoded(t, result), encoded(t, s.run(t)), "seed %d is not repeatable", seed)
		if result.Problem != nil {
			require.Equal(t, engine.Unsupported, result.Problem.Kind, "seed %d: %s", seed, result.Problem.Message)
			continue
		}
		for _, branch := range result.Trials[0].Branches {
			require.Len(t, branch.States, len(s.steps)+1)
			for _, state := range branch.States {
				binding := state.Bindings[0]
				if binding.SchedulingType != "Divided" || binding.Failure != "" {
					continue
				}
				var placed int32
				for _, target := range binding.Targets {
					placed += target.Replicas
				}
				require.Equal(t, binding.Replicas, placed, "seed %d: %s", seed, summary(result))
			}
		}
	}
}

// randomOutages draws a scenario from the steps and policy fields that involve members.
func randomOutages(random *rand.Rand) scenario {
	drawPolicy := func() engine.Object {
		return policy("p", "spec.propagateDeps: true", oneOf(random, evenly, dynamic, aggregated, fallback, oneOnly, on("a, b"), weights(2, 1)),
			oneOf(random, "spec.priority: 0", failsOver(60), "spec.failover.cluster.purgeMode: Directly", "spec.preserveResourcesOnDeletion: true",
				"spec.suspension.dispatchingOnClusters.clusterNames: [b]",
				"spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 90}]"))
	}
	reader := deployment("web", 1+random.IntN(5), "spec.template.spec.volumes: [{name: v, configMap: {name: settings}}]")
	s := scenario{
		objects: objects{reader, configMap, drawPolicy(), taintPolicy("drain", "a, b", "Unknown", "NoExecute")},
		fleet:   fleet(2+random.IntN(9), 2+random.IntN(9), 9), settings: localUp, deliver: random.IntN(2) == 0,
	}
	for range 6 {
		name := oneOf(random, "a", "b", "c")
		s.steps = append(s.steps, []steps{
			{scale(random.Int32N(9))}, {apply(drawPolicy())}, {wait(random.Int64N(400))}, {apply(rebalancer)}, {{Unhealthy: name}},
			{taint(name, "NoExecute"), wait(100), untaint(name)}, {{Down: name}, scale(random.Int32N(9)), {Up: name}},
			{remove(reader), apply(reader)}, {remove(cluster(name, 0)), apply(cluster(name, 9))}, {getFromMembers("pods"), get("rb"), get("work")},
		}[random.IntN(10)]...)
	}
	return s
}

func TestRandomOutages(t *testing.T) {
	answered := 0
	for seed := range uint64(12) {
		s := randomOutages(rand.New(rand.NewPCG(seed, 0)))
		s.read = []engine.Ref{web.Ref, {Kind: "ResourceBinding"}}
		result := s.run(t)
		require.JSONEq(t, encoded(t, result), encoded(t, s.run(t)), "seed %d", seed)
		if result.Problem == nil {
			answered++
		} else {
			require.NotContains(t, []engine.ProblemKind{engine.Crashed, engine.OverLimit}, result.Problem.Kind, "seed %d: %s", seed, result.Problem.Message)
		}
	}
	assert.Greater(t, answered, 9)
}
