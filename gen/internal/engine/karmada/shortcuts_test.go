package karmada_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

// These tests hold what spares a run to the run that it spares.

const shortcutSeeds = 20

// randomTutorial ends with a command that reads the members. In half of them, members run real pods.
func randomTutorial(seed uint64) scenario {
	random := rand.New(rand.NewPCG(seed, 1))
	s := oneOf(random, randomScenario, randomOutages)(random)
	s.replicas = nil
	s.explain = false
	s.steps = slices.DeleteFunc(s.steps, func(step engine.Step) bool { return step.WaitSeconds != nil })
	if random.IntN(3) == 0 {
		s.steps = append(s.steps, apply(cronRule("*/2 * * * *")))
	}
	s.steps = append(s.steps, oneOf(random, get("deploy"), getFromMembers("deploy")))
	return s
}

// ending is what a statement about the last step is judged by.
func ending(t *testing.T, reply engine.Reply, bindings []engine.Binding) string {
	t.Helper()
	data, err := json.Marshal(engine.Reply{Tables: reply.Tables, Lines: reply.Lines, Errors: reply.Errors, Unsupported: reply.Unsupported})
	require.NoError(t, err)
	return join(bindings, " & ", shares) + " " + string(data)
}

func endings(t *testing.T, result engine.Result) (all []string) {
	t.Helper()
	for _, branch := range result.Trials[0].Branches {
		last := branch.States[len(branch.States)-1]
		all = append(all, ending(t, *last.Reply, last.Bindings))
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestAForkGoesOnAsTheSimulationWould(t *testing.T) {
	compared := 0
	for seed := range uint64(shortcutSeeds) {
		s := randomTutorial(seed)
		result := s.run(t)
		if result.Problem != nil {
			continue
		}
		states := result.Trials[0].Branches[0].States
		for _, later := range states[len(states)-1].Reply.Later {
			waited := s
			waited.steps = slices.Insert(slices.Clone(s.steps), len(s.steps)-1, wait(later.AfterSeconds))
			replayed := waited.run(t)
			if later.Unsupported == "" && replayed.Problem == nil {
				assert.Contains(t, endings(t, replayed), ending(t, later, later.Bindings), "seed %d, after %d s", seed, later.AfterSeconds)
				compared++
			}
		}
	}
	assert.Greater(t, compared, shortcutSeeds/5)
}

func TestLookingAheadLeavesTheSimulationAsItWas(t *testing.T) {
	for seed := range uint64(shortcutSeeds / 2) {
		s := randomTutorial(seed)
		read := s.steps[len(s.steps)-1]
		looking, blind := s, s
		looking.steps = slices.Concat(s.steps, steps{scale(7), wait(400), read})
		blind.steps = slices.Concat(s.steps[:len(s.steps)-1], steps{scale(7), wait(400), read})
		got, want := looking.run(t), blind.run(t)
		if got.Problem == nil && want.Problem == nil {
			assert.Equal(t, endings(t, want), endings(t, got), "seed %d", seed)
		}
	}
}

func TestWhatATrialIgnoresChangesNothing(t *testing.T) {
	changes := map[string]struct {
		isIgnored func(engine.Ignored) bool
		apply     func(scenario) scenario
	}{
		"room": {func(ignored engine.Ignored) bool { return ignored.Room }, func(s scenario) scenario {
			s.fleet = slices.Clone(s.fleet)
			for i, member := range s.fleet {
				s.fleet[i] = with(member, `status.resourceSummary.allocatable.pods: "100000"`)
			}
			return s
		}},
		"waits": {func(ignored engine.Ignored) bool { return ignored.Waits }, func(s scenario) scenario {
			taken := s.steps
			s.steps = nil
			for _, step := range taken {
				s.steps = append(s.steps, wait(900), step)
			}
			return s
		}},
	}
	for name, change := range changes {
		ignored, mattered := 0, 0
		for seed := range uint64(shortcutSeeds) {
			s := randomTutorial(seed)
			usual, other := s.run(t), change.apply(s).run(t)
			switch {
			case usual.Problem != nil || other.Problem != nil:
			case change.isIgnored(usual.Trials[0].Ignores):
				assert.Equal(t, endings(t, usual), endings(t, other), "%s, seed %d", name, seed)
				ignored++
			case !slices.Equal(endings(t, usual), endings(t, other)):
				mattered++
			}
		}
		t.Logf("%s: ignored by %d, and mattered to %d", name, ignored, mattered)
		assert.Positive(t, ignored, name)
		assert.Positive(t, mattered, name)
	}
}

func TestACommandThatMayShowRoomDoesNotIgnoreIt(t *testing.T) {
	ignoresRoom := func(read engine.Step) bool {
		return scenario{objects: objects{web, policy("p", evenly)}, steps: steps{read}}.run(t).Trials[0].Ignores.Room
	}
	assert.True(t, ignoresRoom(get("deploy")))
	assert.True(t, ignoresRoom(getFromMembers("pods")))
	assert.False(t, ignoresRoom(get("clusters")))
	assert.False(t, ignoresRoom(get("rb")))
	assert.False(t, ignoresRoom(run(engine.Command{Verb: engine.VerbDescribe, Args: []string{"deploy", "web"}})))
}
