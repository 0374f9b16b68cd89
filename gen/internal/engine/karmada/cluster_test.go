package karmada_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func readiness(status string) string {
	return `status.conditions: [{type: Ready, status: "` + status + `", reason: Probed, message: probed, lastTransitionTime: "2026-03-01T00:00:00Z"}]`
}

func taintPolicy(name, target, ready, effect string) engine.Object {
	return object(fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: %s}, spec: {targetClusters: {clusterNames: [%s]},
		addOnConditions: [{conditionType: Ready, operator: In, statusValues: [%s]}], taints: [{key: upkeep, effect: %s}]}}`, name, target, ready, effect))
}

func notReadyTaint(name string, remove bool) engine.Step {
	return engine.Step{Taint: []engine.TaintChange{{Cluster: name, Key: "cluster.karmada.io/not-ready", Effect: "NoSchedule", Remove: remove}}}
}

func TestClusterController(t *testing.T) {
	const notReady = "spec.taints: [{key: cluster.karmada.io/not-ready, effect: NoSchedule}]"
	everywhere, a := objects{web, policy("p")}, cluster("a", 9)
	expect(t, []expectation{
		{"recovery", scenario{objects: everywhere, fleet: objects{a, cluster("b", 9, readiness("False"))},
			steps: steps{apply(cluster("b", 9, readiness("Unknown"))), apply(cluster("b", 9, readiness("True")))}}, "a2 > a2 > a2 b2"},
		{"a ready cluster loses the taint", scenario{objects: everywhere, fleet: objects{a, cluster("b", 9, readiness("True"), notReady)}}, "a2 b2"},
		{"one that is not ready gets it back", scenario{objects: everywhere, fleet: objects{a, cluster("b", 9, readiness("False"))}, steps: steps{notReadyTaint("b", true)}}, "a2 > a2"},
		{"with no condition the taint says which it is", scenario{objects: everywhere, fleet: objects{a, cluster("b", 9, notReady)}, steps: steps{notReadyTaint("b", true)}}, "a2 > a2 b2"},
		{"down and up", scenario{objects: objects{web}, steps: steps{{Down: "b"}, apply(policy("p")), {Up: "b"}}}, "none > none > a2 > a2 b2"},
		{"up when it is not down", scenario{objects: everywhere, steps: steps{{Up: "b"}}}, "bad-request: a step brings b up, which is not down at that point"},
		{"a taint policy wakes only its own clusters", scenario{objects: objects{web, taintPolicy("first", "a", `"True"`, "NoSchedule")}, fleet: fleet(9, 9, 9), settings: gates("Failover"),
			steps: steps{untaint("a"), apply(taintPolicy("second", "c", `"True"`, "NoSchedule")), apply(policy("p"))}}, "none > none > none > a2 b2"},
		{"models with no nodes leave no room", scenario{objects: objects{deployment("web", 4, requests("{cpu: 1}")), policy("p", dynamic)},
			fleet: objects{a, cluster("b", 9, "status.resourceSummary.allocatableModelings: [{grade: 0, count: 0}, {grade: 1, count: 0}]")}}, "a4"},
	})
}

func TestADeletedClusterWaitsForItsBindings(t *testing.T) {
	states := scenario{objects: objects{deployment("web", 6), policy("p", dynamic)}, fleet: fleet(4, 4), read: []engine.Ref{{Kind: "Cluster", Name: "b"}},
		steps: steps{remove(cluster("b", 0)), scale(3)}}.states(t)
	require.Len(t, states[1].Objects, 1)
	assert.Equal(t, engine.Masked, field(t, states[1].Objects[0].JSON, "metadata.deletionTimestamp"))
	assert.Empty(t, states[2].Objects)
	assert.Equal(t, "a3", shares(states[2].Bindings[0]))
}

func TestDownTaintsBySyncMode(t *testing.T) {
	for mode, taint := range map[string]string{"Push": "not-ready", "Pull": "unreachable"} {
		states := scenario{objects: objects{web}, fleet: objects{cluster("a", 9, "spec.syncMode: "+mode)}, read: []engine.Ref{{Kind: "Cluster"}}, steps: steps{{Down: "a"}, {Up: "a"}}}.states(t)
		assert.Equal(t, "cluster.karmada.io/"+taint, field(t, states[1].Objects[0].JSON, "spec.taints[0].key"))
		assert.NotContains(t, string(states[2].Objects[0].JSON), "taints")
	}
}

func TestRemedy(t *testing.T) {
	remedy := object(`{apiVersion: remedy.karmada.io/v1alpha1, kind: Remedy, metadata: {name: r}, spec: {clusterAffinity: {clusterNames: [b]}, actions: [TrafficControl]}}`)
	clusters := scenario{objects: objects{web, remedy}, read: []engine.Ref{{Kind: "Cluster"}}}.states(t)[0].Objects
	assert.NotContains(t, string(clusters[0].JSON), "remedyActions")
	assert.Equal(t, "TrafficControl", field(t, clusters[1].JSON, "status.remedyActions[0]"))
}
