package karmada_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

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

func TestRandomHistories(t *testing.T) {
	for seed := range uint64(100) {
		s := randomScenario(rand.New(rand.NewPCG(seed, 0)))
		result := s.run(t)
		require.Equal(t, encoded(t, result), encoded(t, s.run(t)), "seed %d is not repeatable", seed)
		if result.Problem != nil {
			require.Equal(t, engine.NeedsMembers, result.Problem.Kind, "seed %d: %s", seed, result.Problem.Message)
			continue
		}
		for _, history := range result.Trials[0].Histories {
			require.Len(t, history.States, len(s.steps)+1)
			for _, state := range history.States {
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
