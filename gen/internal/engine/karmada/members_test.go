package karmada_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

var works = []engine.Ref{{Kind: "Work"}}

const keepsCount = `statePreservation: {rules: [{aliasLabelName: count, jsonPath: "{.replicas}"}]}`

func failsOver(seconds int) string {
	return fmt.Sprintf("spec.failover.application: {decisionConditions: {tolerationSeconds: %d}}", seconds)
}

// copies says, for each state, which clusters have a Work.
func copies(t *testing.T, s scenario) string {
	t.Helper()
	s.read = works
	return join(s.states(t), " > ", func(state engine.State) string {
		return join(state.Objects, "", func(work engine.Snapshot) string { return strings.TrimPrefix(work.Namespace, "karmada-es-") })
	})
}

func TestMembersReportHealth(t *testing.T) {
	outage := taint("b", "NoExecute")
	moving := objects{web, policy("p", fallback, "spec.propagateDeps: true", failsOver(60))}
	reserving := gates("SchedulingOvercommitProtection")
	expect(t, []expectation{
		{"an eviction ends once the rest is healthy", scenario{objects: objects{web, policy("p")}, steps: steps{outage, untaint("b")}, settings: evicting}, "a2 b2 > a2 > a2 b2"},
		{"or else when its time is up", scenario{objects: objects{web, policy("p")}, steps: steps{{Unhealthy: "a"}, outage, untaint("b"), wait(599), wait(1)}, settings: evicting},
			"a2 b2 > a2 b2 > a2 > a2 > a2 > a2 b2"},
		{"an outage", scenario{objects: objects{web, policy("p", evenly), taintPolicy("drain", "a, b", "Unknown", "NoExecute")}, steps: steps{{Down: "b"}, {Up: "b"}}, settings: localUp},
			"a1 b1 > a2 > a2"},
		{"application failover", scenario{objects: moving, steps: steps{wait(600), {Unhealthy: "a"}, wait(59), wait(1)}}, "a2 > a2 > a2 > a2 > b2"},
		{"a recovery starts its time again", scenario{objects: moving, steps: steps{{Unhealthy: "a"}, wait(59), {Healthy: "a"}, {Unhealthy: "a"}, wait(59)}}, "a2 > a2 > a2 > a2 > a2 > a2"},
		{"pods that do not fit are unhealthy", scenario{objects: moving, fleet: fleet(1, 9), steps: steps{wait(60)}}, "a2 > b2"},
		{"a third party's kind", scenario{objects: objects{widget, with(widgetPolicy, fallback, "spec.propagateDeps: true", failsOver(60)), with(customization("return o.spec.size, nil"),
			`spec.customizations.healthInterpretation.luaScript: "function InterpretHealth(o) return o.status.ready end"`)}, steps: steps{wait(60), {Unhealthy: "a"}, wait(60)}}, "a3 > a3 > a3 > b3"},
		{"healthy pods end a reservation", scenario{objects: objects{deployment("web", 6), policy("p", dynamic)}, fleet: fleet(4, 4), steps: steps{scale(8)}, settings: reserving}, "a3 b3 > a4 b4"},
		{"so does time", scenario{objects: objects{deployment("web", 6), policy("p", dynamic)}, fleet: fleet(4, 4), steps: steps{wait(300), scale(8)}, settings: reserving}, "a3 b3 > a3 b3 > a4 b4"},
		{"healthy when it is not unhealthy", scenario{objects: moving, steps: steps{{Healthy: "a"}}},
			"bad-request: a step makes Deployment/web healthy on a, where it is not unhealthy at that point"},
	})
}

func TestPurgeModes(t *testing.T) {
	for mode, want := range map[string]string{"Directly": "a > a > a > b > b", "Gracefully": "a > a > a > ab > b", "Never": "a > a > a > ab > ab"} {
		assert.Equal(t, want, copies(t, scenario{steps: steps{{Unhealthy: "a"}, {Unhealthy: "b"}, wait(60), {Healthy: "b"}},
			objects: objects{web, policy("p", fallback, "spec.propagateDeps: true", failsOver(60), "spec.failover.application.purgeMode: "+mode)}}), mode)
	}
}

func TestAWorkStaysWhileItsMemberIsDown(t *testing.T) {
	assert.Equal(t, "ab > ab > b > ", copies(t, scenario{objects: objects{web, policy("p")}, steps: steps{{Down: "b"}, remove(web), {Up: "b"}}}))
}

func TestAMemberKeepsItsCopy(t *testing.T) {
	keeping := policy("p", on("a"), "spec.preserveResourcesOnDeletion: true")
	states := scenario{objects: objects{web, keeping}, steps: steps{apply(with(keeping, on("b"))), remove(web)}}.states(t)
	assert.Equal(t, " > a > ab", join(states, " > ", func(state engine.State) string {
		return join(state.Preserved, "", func(kept engine.Preserved) string { return kept.Cluster })
	}))
	assert.Equal(t, "2", field(t, states[2].Preserved[1].JSON, "spec.replicas"))
	assert.Empty(t, scenario{objects: objects{web, policy("p")}, read: works, steps: steps{remove(web)}}.states(t)[1].Preserved)
}

func TestStatePreservation(t *testing.T) {
	// The label lasts only as long as the eviction, which an unhealthy replacement keeps open.
	delivery := scenario{settings: localUp, deliver: true, steps: steps{{Unhealthy: "b"}, taint("a", "NoExecute")},
		objects: objects{web, policy("p", fallback, "spec.failover.cluster: {purgeMode: Directly, "+keepsCount+"}")}}
	assert.Equal(t, "2", field(t, delivery.last(t).Deliveries[0].JSON, "metadata.labels.count"))
}

func TestRead(t *testing.T) {
	s := scenario{objects: objects{deployment("web", 3), policy("p", weights(2, 1))}, steps: steps{{Unhealthy: "b"}},
		read: []engine.Ref{web.Ref, {Kind: "ResourceBinding", Name: "web-deployment"}, {Kind: "Work", Namespace: "karmada-es-b", Name: "web"}, {Kind: "Secret"}}}
	states := s.states(t)
	require.Len(t, states[0].Objects, 3)
	binding, work := states[0].Objects[1], states[0].Objects[2]
	assert.Equal(t, "3", field(t, states[0].Objects[0].JSON, "status.readyReplicas"))
	assert.Equal(t, "2", field(t, states[1].Objects[0].JSON, "status.readyReplicas"))
	assert.Equal(t, "work.karmada.io/v1alpha2", binding.APIVersion)
	assert.Equal(t, "Success FullyAppliedSuccess", field(t, binding.JSON, "status.conditions[0].reason")+" "+field(t, binding.JSON, "status.conditions[1].reason"))
	assert.Equal(t, "Unhealthy", field(t, states[1].Objects[1].JSON, "status.aggregatedStatus[1].health"))
	assert.Equal(t, "1", field(t, work.JSON, "spec.workload.manifests[0].spec.replicas"))
	assert.NotRegexp(t, `[0-9a-f]{8}-[0-9a-f]{4}-|\d{4}-\d\d-\d\dT`, encoded(t, s.run(t)))
}

func TestAThirdPartysStatusIsUnknown(t *testing.T) {
	read := scenario{objects: objects{widget, widgetPolicy}, read: []engine.Ref{widget.Ref, {Kind: "ResourceBinding"}}}.states(t)[0].Objects
	assert.Equal(t, [][]string{{"status"}, {"status.aggregatedStatus"}}, [][]string{read[0].Unknown, read[1].Unknown})
}

func TestAStatusIsUnknownUnlessItsPodsAreSureToRun(t *testing.T) {
	unknown := func(workload engine.Object) []string {
		return scenario{objects: objects{workload, policy("p", selecting(workload.APIVersion, workload.Kind))}, read: []engine.Ref{workload.Ref}}.states(t)[0].Objects[0].Unknown
	}
	assert.Empty(t, unknown(web))
	assert.Empty(t, unknown(configMap))
	assert.Equal(t, []string{"status"}, unknown(job()))
	assert.Equal(t, []string{"status"}, unknown(with(web, "spec.template.spec.serviceAccountName: absent")))
}

// Controllers' writes get only part of admission, so this puts them through all of it.
func TestWhatControllersWriteIsValid(t *testing.T) {
	s := scenario{settings: evicting, read: []engine.Ref{{Kind: "ResourceBinding"}, {Kind: "Work"}}, steps: steps{{Unhealthy: "a"}, taint("b", "NoExecute")},
		objects: objects{deployment("web", 2, requests("{cpu: 1}")), policy("p", evenly), retag("o", "add", "x")}}
	var written objects
	for _, read := range s.states(t)[2].Objects {
		text := regexp.MustCompile(`"(\w*[gG]eneration|resourceVersion|uid)":"\(generated\)",?`).ReplaceAllString(string(read.JSON), "")
		text = strings.ReplaceAll(strings.ReplaceAll(text, `permanent-id":"(generated)`, `permanent-id":"id`), engine.Masked, "2030-01-01T00:00:00Z")
		written = append(written, with(object(text), "metadata.ownerReferences: null"))
	}
	require.Len(t, written, 3)
	scenario{objects: written}.run(t)
}

func TestABindingsNameCanBeInvalid(t *testing.T) {
	role := object(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "team:view"}}`)
	selects := policy("p", clusterWide, selecting(role.APIVersion, role.Kind))
	assert.Equal(t, "a0 b0", shares(scenario{objects: objects{role, selects}}.last(t)))
	assert.Contains(t, shares(scenario{objects: objects{with(role, "metadata.name: team_view"), selects}}.last(t)),
		`none (ClusterResourceBinding.work.karmada.io "team_view-clusterrole" is invalid: metadata.name`)
}
