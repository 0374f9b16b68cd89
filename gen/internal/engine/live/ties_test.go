package live

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

// dividing makes a branch with a state for each list of shares, which go to the clusters a, b and so on.
func dividing(states ...[]int32) (branch engine.Branch) {
	for _, shares := range states {
		binding := engine.Binding{Object: probeWorkload, SchedulingType: "Divided"}
		for i, share := range shares {
			if share > 0 {
				binding.Targets = append(binding.Targets, engine.Target{Cluster: string(rune('a' + i)), Replicas: share})
			}
		}
		branch.States = append(branch.States, engine.State{Bindings: []engine.Binding{binding}})
	}
	return branch
}

func lastReplicaTo(cluster, of int) engine.Branch {
	shares := make([]int32, of)
	shares[cluster] = 1
	return dividing(shares)
}

func TestRepeatingFindsEveryOutcome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Sorting three clusters by a coin puts them first with these odds.
	draw := func() (engine.Branch, error) {
		return lastReplicaTo([]int{0, 0, 0, 1, 1, 1, 2, 2}[random.IntN(8)], 3), nil
	}
	for range 100 {
		first, _ := draw()
		seen, err := repeat([]engine.Branch{first}, draw)
		require.NoError(t, err)
		require.Len(t, seen, 3)
	}

	_, err := repeat([]engine.Branch{lastReplicaTo(0, 26)}, func() (engine.Branch, error) { return lastReplicaTo(random.IntN(26), 26), nil })
	assert.Equal(t, engine.Unanswerable, problemIn(err).Kind, "some of the outcomes must not pass for all")
}

func TestOnlyAPossibleTieIsRepeated(t *testing.T) {
	assert.False(t, mayBeTie(dividing([]int32{4, 2}, []int32{8, 4})))
	assert.True(t, mayBeTie(dividing([]int32{3, 2})))
	assert.True(t, mayBeTie(dividing([]int32{5, 1, 0})), "with a cluster that the binding does not list")
	assert.True(t, mayBeTie(dividing([]int32{6, 2}, []int32{9, 4})), "in what a step adds")
}

func TestTheProbeTellsChanceFromTheOrderOfUIDs(t *testing.T) {
	for want, picks := range map[bool][]int{false: {0, 3}, true: {0, 2}} {
		random, err := breaksTiesAtRandom(t.Context(), engineFunc(func(engine.Request) engine.Result {
			return engine.Result{Trials: []engine.Trial{{Branches: []engine.Branch{lastReplicaTo(picks[0], 4), lastReplicaTo(picks[1], 4)}}}}
		}))
		require.NoError(t, err)
		assert.Equal(t, want, random)
	}
}
