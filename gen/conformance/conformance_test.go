package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

func TestMain(m *testing.M) {
	local.ServeChild()
	os.Exit(m.Run())
}

// faultyEngine is an engine with a fault.
type faultyEngine struct {
	engine.Engine
	corrupt func(*engine.Result)
}

func (s faultyEngine) Run(ctx context.Context, request engine.Request) (result engine.Result, err error) {
	shared, err := s.Engine.Run(ctx, request)
	if err != nil {
		return result, err
	}
	data, err := json.Marshal(shared)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	s.corrupt(&result)
	return result, err
}

func inBindings(corrupt func(*engine.Binding)) func(*engine.Result) {
	return func(result *engine.Result) {
		for _, trial := range result.Trials {
			for _, branch := range trial.Branches {
				for i := range branch.States[0].Bindings {
					corrupt(&branch.States[0].Bindings[i])
				}
			}
		}
	}
}

func inStates(corrupt func(*engine.State)) func(*engine.Result) {
	return func(result *engine.Result) {
		for _, trial := range result.Trials {
			for _, branch := range trial.Branches {
				for i := range branch.States {
					corrupt(&branch.States[i])
				}
			}
		}
	}
}

var oneReplicaMore = inBindings(func(binding *engine.Binding) {
	if len(binding.Targets) > 0 && binding.HasReplicas {
		binding.Targets[0].Replicas++
	}
})

func TestEveryKindOfFaultIsNoticed(t *testing.T) {
	for name, corrupt := range map[string]func(*engine.Result){
		"none":      func(*engine.Result) {},
		"a share":   oneReplicaMore,
		"a message": inBindings(func(binding *engine.Binding) { binding.Failure = strings.ToUpper(binding.Failure) }),
		"a delivered field": inBindings(func(binding *engine.Binding) {
			for i, delivery := range binding.Deliveries {
				binding.Deliveries[i].JSON = []byte(strings.Replace(string(delivery.JSON), "main", "other", 1))
			}
		}),
		"one side of a tie": func(result *engine.Result) {
			for i, trial := range result.Trials {
				result.Trials[i].Branches = trial.Branches[:1]
			}
		},
		"a refusal": func(result *engine.Result) { result.Admissions[0].Faults = nil },
		"a fault's field": func(result *engine.Result) {
			for i := range result.Admissions[0].Faults {
				result.Admissions[0].Faults[i].Path = "metadata.other"
			}
		},
		"a cell of a reply": inStates(func(state *engine.State) {
			if state.Reply != nil && len(state.Reply.Tables) > 0 && len(state.Reply.Tables[0].Rows) > 0 {
				state.Reply.Tables[0].Rows[0].Cells[0].Text += "x"
			}
		}),
		"a field that a controller wrote": inStates(func(state *engine.State) {
			for i, object := range state.Objects {
				state.Objects[i].JSON = []byte(strings.Replace(string(object.JSON), `"Healthy"`, `"Unknown"`, 1))
			}
		}),
		"a pending pod": func(result *engine.Result) {
			if result.Pods != nil {
				result.Pods.Spreads[0].Pending++
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			engines := enginePair{own: local.New(), live: faultyEngine{local.New(), corrupt}}
			noticed := slices.ContainsFunc(randomCases(1, 45), func(example testCase) bool {
				got, err := engines.compareRequest(t.Context(), example.request)
				require.NoError(t, err)
				return len(got.differences) > 0
			})
			assert.Equal(t, name != "none", noticed)
		})
	}
}

func TestAnExampleWithNoAnswerDoesNotAgree(t *testing.T) {
	declining := faultyEngine{local.New(), func(result *engine.Result) {
		result.Trials, result.Problem = nil, &engine.Problem{Kind: engine.Unanswerable, Message: "the clock"}
	}}
	total, err := enginePair{own: local.New(), live: declining}.compareAll(t.Context(), randomCases(1, 1), 0, io.Discard)
	require.NoError(t, err)
	assert.Empty(t, total.agreeing)
	require.Len(t, total.skips, 1)
	assert.Equal(t, "live: the clock", total.skips[0].reason)
}

func errorsOn(t *testing.T, page string, using engine.Engine) []diag.Finding {
	project, err := project.Find(t.TempDir(), driver.Severities)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(project.Absolute("page.md"), []byte(page), 0o600))
	report, err := driver.Check(t.Context(), driver.Options{Project: project, Engine: func(string) (engine.Engine, error) { return using, nil }})
	require.NoError(t, err)
	return slices.DeleteFunc(report.Files[0].Findings, func(found diag.Finding) bool { return found.Severity != diag.Error })
}

func TestThePageOfADisagreementReproducesIt(t *testing.T) {
	faulty := faultyEngine{local.New(), oneReplicaMore}
	var page strings.Builder
	total, err := enginePair{own: local.New(), live: faulty}.compareAll(t.Context(), randomCases(1, 2)[1:], 1, &page)
	require.NoError(t, err)
	require.Len(t, total.disagreements, 1)
	assert.Regexp(t, `^steps-1-1: \S`, total.disagreements[0])

	assert.Equal(t, 3, strings.Count(page.String(), "```yaml"), "a cluster, a workload and a policy are enough")
	assert.Empty(t, errorsOn(t, page.String(), faulty))
	found := errorsOn(t, page.String(), local.New())
	require.NotEmpty(t, found)
	assert.Equal(t, diag.Diverged, found[0].Rule)
}

func TestAPageStatesItsAnswerTruly(t *testing.T) {
	for _, example := range randomCases(1, 45) {
		got, err := enginePair{own: local.New(), live: local.New()}.compareRequest(t.Context(), example.request)
		require.NoError(t, err)
		if example.family == "commands" {
			continue // No step of a directive is a command.
		}
		page := reproduction(example.name, got)
		// An override that fails is an error on any page.
		found := slices.DeleteFunc(errorsOn(t, page, local.New()), func(found diag.Finding) bool { return strings.Contains(found.Message, "overrid") })
		assert.Empty(t, found, example.name)
	}
}
