package explain_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

var (
	web    = engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	policy = engine.Ref{APIVersion: "policy.karmada.io/v1alpha1", Kind: "PropagationPolicy", Name: "web"}
)

// run is the evidence of one trial of web over the clusters west and east, in that order.
func run(steps []engine.Step, branches ...[]engine.Binding) *scenario.Evidence {
	evidence := &scenario.Evidence{Request: engine.Request{Propagate: &engine.Propagate{Workload: web, Steps: steps}}}
	for _, name := range []string{"west", "east"} {
		cluster := engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: name}
		evidence.Request.Objects = append(evidence.Request.Objects, engine.Object{Ref: cluster})
	}
	var trial engine.Trial
	for _, bindings := range branches {
		var branch engine.Branch
		for _, binding := range bindings {
			branch.States = append(branch.States, engine.State{Bindings: []engine.Binding{binding}})
		}
		trial.Branches = append(trial.Branches, branch)
	}
	evidence.Result.Trials = []engine.Trial{trial}
	return evidence
}

func bound(east, west int32, rounds ...engine.Round) engine.Binding {
	return engine.Binding{
		Object: web, Policy: &policy, HasReplicas: true, Replicas: east + west, SchedulingType: "Divided", Rounds: rounds,
		Targets: []engine.Target{{Cluster: "east", Replicas: east}, {Cluster: "west", Replicas: west}},
	}
}

func TestDefaultsNameTheLastSetter(t *testing.T) {
	stages := []engine.Stage{
		{By: engine.SetByExample, JSON: json.RawMessage(`{"spec":{"kept":1,"raised":1}}`)},
		{By: engine.SetBySchema, JSON: json.RawMessage(`{"spec":{"kept":1,"raised":1,"a":"x","b":"x"}}`)},
		{By: engine.SetByWebhook, JSON: json.RawMessage(
			`{"metadata":{"uid":"(generated)","generation":1},"spec":{"kept":1,"raised":2,"a":"x","b":"y","empty":{}},"status":{"c":0}}`)},
	}
	input := scenario.Input{Object: engine.Object{Ref: policy, JSON: stages[0].JSON}, Origin: scenario.Written}
	evidence := &scenario.Evidence{
		Inputs: []scenario.Input{input},
		Result: engine.Result{Admissions: []engine.Admission{{Stages: stages, Stored: engine.Object{JSON: stages[2].JSON}}}},
	}
	assert.Equal(t, []explain.Default{
		{Change: explain.Change{Field: "spec.a", After: "x"}, By: engine.SetBySchema},
		{Change: explain.Change{Field: "spec.b", After: "y"}, By: engine.SetByWebhook},
		{Change: explain.Change{Field: "spec.raised", Before: "1", After: "2"}, By: engine.SetByWebhook},
	}, explain.Of(evidence).Inputs[0].Defaults)

	evidence.Inputs[0].Origin = scenario.Assumed
	assert.Equal(t, "Inputs\n  PropagationPolicy/web  (assumed)\n", explain.Of(evidence).Text())
}

func TestATieIsFollowedThroughTheSteps(t *testing.T) {
	first, again := engine.Round{Trigger: "new"}, engine.Round{Trigger: "scaled"}
	explanation := explain.Of(run(
		[]engine.Step{{WaitSeconds: new(int64(300))}, {Scale: new(int32(4))}},
		[]engine.Binding{bound(2, 1, first), bound(2, 1), bound(2, 2, again)},
		[]engine.Binding{bound(1, 2, first), bound(1, 2), bound(2, 2, again)},
	))
	assert.Equal(t, `Answer
  Deployment/web, at the start: 2 on west, 1 on east; or 1 on west, 2 on east
  after the step "wait 5m0s": nothing moves
  Deployment/web, after the step "scale to 4": 2 on west, 2 on east

Start

  Deployment/web, 3 replicas
    Claimed by PropagationPolicy/web, and scheduled as Divided
    Scheduling: new
    Result: a tie, which Karmada breaks by the workload's UID
      either 2 on west, 1 on east (tie branch 2)
      or     1 on west, 2 on east (tie branch 1)

Step 1: wait 5m0s

  Deployment/web is not rescheduled, and stays as it was

Step 2: scale to 4

  Deployment/web, 4 replicas
    Claimed by PropagationPolicy/web, and scheduled as Divided
    Scheduling: scaled
    Result: 2 on west, 2 on east
`, explanation.Text())

	encoded, err := json.Marshal(explanation)
	require.NoError(t, err)
	var decoded explain.Explanation
	require.NoError(t, json.Unmarshal(encoded, &decoded))
	assert.Equal(t, explanation.Text(), decoded.Text())
}

func TestOnlyPluginsThatDifferGetAColumn(t *testing.T) {
	scores := func(locality int64) []engine.PluginScore {
		return []engine.PluginScore{{Plugin: "Level", Score: 7}, {Plugin: "Locality", Score: locality}}
	}
	round := engine.Round{Trigger: "new", Group: "home", Clusters: []engine.ClusterVerdict{
		{Cluster: "north", FilteredBy: "Taints", Reason: "tainted"},
		{Cluster: "east", Scores: scores(100), Room: new(int32(12))},
		{Cluster: "west", Scores: scores(0)},
	}}
	assert.Contains(t, explain.Of(run(nil, []engine.Binding{bound(1, 1, round)})).Text(), `
  Scheduling in the group home: new
    cluster  room  Locality
    west     -     0
    east     12    100
    north    filtered out by Taints: tainted
    scores that decide nothing: Level 7
`)
}

func TestDeliveriesShowWhatOverridesChanged(t *testing.T) {
	override := engine.Ref{Kind: "OverridePolicy", Name: "site", Namespace: "shop"}
	binding := bound(1, 1)
	binding.Deliveries = []engine.Delivery{
		{Cluster: "plain", Base: json.RawMessage(`{}`), JSON: json.RawMessage(`{}`)},
		{Cluster: "east", Overrides: []engine.Ref{override}, Suspended: true,
			Base: json.RawMessage(`{"a":1,"gone":"x"}`), JSON: json.RawMessage(`{"a":2,"b":""}`),
			Faults: []engine.Fault{{Kind: engine.Invalid, Message: "b is empty"}}},
		{Cluster: "west", Failure: "no such path", FailedPolicy: &override},
	}
	assert.Contains(t, explain.Of(run(nil, []engine.Binding{binding})).Text(), `
  Result: 1 on west, 1 on east
    west: OverridePolicy/site in shop fails: no such path
    east: overridden by OverridePolicy/site in shop; dispatching is suspended
      - a: 1
      + a: 2
      + b: ""
      - gone: x
      the cluster refuses it: b is empty
`)
}

func TestAWideTieAmongNodesIsCutShort(t *testing.T) {
	placement := &engine.PodPlacement{}
	for i := range 15 {
		placement.Nodes = append(placement.Nodes, engine.NodeVerdict{Node: fmt.Sprint("n", i)})
		spread := engine.Spread{Pods: make([]int, 15), Pending: 1, Uncreated: 2, PendingReason: "full"}
		spread.Pods[i] = 1
		placement.Spreads = append(placement.Spreads, spread)
	}
	explanation := explain.Of(&scenario.Evidence{
		Request: engine.Request{PlacePods: &engine.PlacePods{Workload: web}},
		Result:  engine.Result{Pods: placement},
	})
	assert.Len(t, explanation.Pods.Spreads, 15)
	assert.Contains(t, explanation.Text(), `
    or     1 on n11, 1 pending, 2 not yet created
    and 3 more outcomes
  Pending: full
`)
	assert.Contains(t, explanation.FullText(), "1 on n14")
}

func TestUsersTextIsInert(t *testing.T) {
	text := explain.Of(&scenario.Evidence{
		Inputs: []scenario.Input{{Object: engine.Object{Ref: engine.Ref{Kind: "::warning::", Name: "a\x1b[2J\tb"}}}},
		Result: engine.Result{Problem: &engine.Problem{Message: "one\n::error::two"}},
	}).Text()
	assert.Equal(t, `Inputs
  \::warning::/a\x1b[2J\tb

No answer: one\n::error::two
`, text)
}

func TestAnAnswerWithoutTheCommandsSaysSoFirst(t *testing.T) {
	evidence := run(nil, []engine.Binding{bound(1, 1)})
	evidence.Told = &scenario.Told{Commands: []scenario.Command{{Line: 4, NotRun: "no kubectl"}, {Line: 7, NotRun: "no kubectl"}}}
	summary := explain.Of(evidence).Summary()[0].Children
	require.Len(t, summary, 2)
	assert.Equal(t, "Lines 4, 7 were not run, so this answer is for the manifests alone", summary[0].Text)
	assert.Equal(t, "no kubectl", summary[0].Children[0].Text)
}
