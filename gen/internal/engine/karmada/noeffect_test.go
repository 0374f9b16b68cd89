package karmada_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestNoEffect(t *testing.T) {
	const patient = "spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]"
	const needsFlag = "the NoExecute taint on b evicts nothing: eviction needs the flag enable-no-execute-taint-eviction"
	outage, everywhere := taint("b", "NoExecute"), objects{web, policy("p")}
	limit := object(`{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: cap}, spec: {overall: {cpu: "4"}}}`)
	for name, c := range map[string]struct {
		scenario
		want string
	}{
		"neither gate nor flag": {scenario{objects: everywhere, steps: steps{outage}},
			"|the NoExecute taint on b evicts nothing: eviction needs the gate Failover and the flag enable-no-execute-taint-eviction"},
		"said once":                   {scenario{objects: everywhere, steps: steps{outage, scale(3)}, settings: gates("Failover")}, "|" + needsFlag + "|"},
		"when the toleration is over": {scenario{objects: objects{web, policy("p", patient)}, steps: steps{outage, wait(59), wait(1)}, settings: gates("Failover")}, "|||" + needsFlag},
		"eviction is on":              {scenario{objects: everywhere, steps: steps{outage}, settings: evicting}, "|"},
		"nothing to evict":            {scenario{objects: objects{web, policy("p", on("a"))}, steps: steps{outage}}, "|"},
		"NoSchedule moves nothing":    {scenario{objects: everywhere, steps: steps{taint("b", "NoSchedule")}}, "|"},
		"a taint policy": {scenario{objects: append(everywhere, taintPolicy("t", "a, b", "Unknown", "NoSchedule")), steps: steps{scale(3), {Down: "b"}}},
			"||the taints of b stay as they are: a ClusterTaintPolicy needs the gate Failover"},
		"preemption": {scenario{objects: everywhere, steps: steps{apply(policy("low", byName, preempts)), apply(policy("high", byName, preempts, "spec.priority: 1"))}},
			"||PropagationPolicy/high does not take Deployment/web from PropagationPolicy/p: preemption needs the gate PropagationPolicyPreemption"},
		"a quota": {scenario{objects: objects{deployment("web", 2, requests("{cpu: 1}")), policy("p", evenly), limit}, steps: steps{scale(4), scale(6)}},
			"||FederatedResourceQuota/cap is exceeded and stops nothing: its overall limits need the gate FederatedQuotaEnforcement"},
		"dependencies": {scenario{objects: objects{deployment("web", 2, "spec.template.spec.volumes: [{name: v, configMap: {name: settings}}]"), policy("p", "spec.propagateDeps: true")},
			steps: steps{apply(configMap)}, settings: engine.Settings{Gates: map[string]bool{"PropagateDeps": false}}},
			"|ConfigMap/settings does not follow Deployment/web: propagateDeps needs the gate PropagateDeps"},
		"graceful application failover": {scenario{objects: objects{web, policy("p", "spec.propagateDeps: true", failsOver(5))},
			steps: steps{{Unhealthy: "a"}, wait(5)}, settings: engine.Settings{Gates: map[string]bool{"GracefulEviction": false}}},
			"||application failover does not move Deployment/web: purgeMode Gracefully needs the gate GracefulEviction"},
		"not-ready on a ready cluster": {scenario{objects: everywhere, fleet: objects{cluster("a", 9, readiness("True"))}, steps: steps{notReadyTaint("a", false)}},
			"|the cluster controller lifts this taint at once, because a is ready; the step {down: a} is an outage"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, join(c.states(t), "|", func(state engine.State) string { return strings.Join(state.NoEffect, "; ") }))
		})
	}
}

func TestUnrequestedResources(t *testing.T) {
	asksForCPU := deployment("web", 2, requests("{cpu: 1}"))
	assert.Equal(t, []string{"memory"}, scenario{objects: objects{asksForCPU, policy("p", dynamic)}}.last(t).Unrequested)
	assert.Equal(t, []string{"cpu", "memory"}, scenario{objects: objects{web, policy("p", dynamic)}}.last(t).Unrequested)
	assert.Empty(t, scenario{objects: objects{web, policy("p", evenly)}}.last(t).Unrequested)
}

func TestSuspendedTargets(t *testing.T) {
	assert.Equal(t, []string{"a", "b"}, scenario{objects: objects{web, policy("p", "spec.suspension.dispatching: true")}}.last(t).Suspended)
	assert.Equal(t, []string{"b"}, scenario{objects: objects{web, policy("p", "spec.suspension.dispatchingOnClusters.clusterNames: [b, x]")}}.last(t).Suspended)
}
