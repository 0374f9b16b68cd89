package karmada_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

const (
	lazy       = "spec.activationPreference: Lazy"
	preempts   = "spec.preemption: Always"
	preemption = "PropagationPolicyPreemption"
	tooFew     = "failed to assign replicas: failed to scale up: Clusters available replicas "
)

var rebalancer = object(`{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: again},
	spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}]}}`)

func TestSteps(t *testing.T) {
	usual, urgent := policy("usual", on("a"), byName, "spec.priority: 5"), policy("urgent", on("b"), byName, "spec.priority: 50")
	other := deployment("other", 4)
	const full = "none (" + tooFew + "0 are not enough to schedule.)"
	expect(t, []expectation{
		{"a taint does not stop growth", scenario{objects: objects{web, policy("p", weights(1, 1))}, steps: steps{taint("b", "NoSchedule"), scale(6)}},
			"a1 b1 > a1 b1 > a3 b3"},
		{"Duplicated spreads to a cluster that is freed", scenario{objects: objects{web, policy("p")},
			fleet: objects{cluster("a", 9), cluster("b", 9, tainted)}, steps: steps{untaint("b")}}, "a2 > a2 b2"},
		{"Divided waits for a rebalancer", scenario{objects: objects{web, policy("p", weights(1, 1))},
			fleet: objects{cluster("a", 9), cluster("b", 9, tainted)}, steps: steps{untaint("b"), apply(rebalancer)}}, "a2 > a2 > a1 b1"},
		{"a rebalancer acts once until it expires", scenario{objects: objects{web, policy("p", weights(1, 1)), with(rebalancer, "spec.ttlSecondsAfterFinished: 60")},
			fleet: objects{cluster("a", 9), cluster("b", 9, tainted)}, steps: steps{untaint("b"), apply(with(rebalancer, "spec.ttlSecondsAfterFinished: 60")), wait(60), apply(rebalancer)}},
			"a2 > a2 > a2 > a2 > a1 b1"},
		{"earlier replicas use up room", scenario{objects: objects{deployment("web", 6), policy("p", dynamic)}, fleet: fleet(4, 4), steps: steps{scale(9), scale(8)}},
			"a3 b3 > a3 b3 (" + tooFew + "2 are not enough to schedule.) > a4 b4"},
		{"freed room is taken", scenario{objects: objects{other, policy("p", dynamic)}, fleet: fleet(4), steps: steps{apply(web), remove(other)}},
			"a4 > a4 & none (" + tooFew + "0 are not enough to schedule.) > a2"},
		{"no going back to an earlier term", scenario{objects: objects{deployment("web", 5), policy("p", fallback, dynamic)}, fleet: fleet(2, 40), steps: steps{scale(1)}},
			"b5 > b1"},
		{"a change to another term causes no scheduling", scenario{objects: objects{web, policy("p", fallback, dynamic)},
			steps: steps{apply(policy("p", fallback, dynamic, "spec.placement.clusterAffinities[1].clusterNames: [a, b]"))}}, "a2 > a2"},
		{"a policy changes", scenario{objects: objects{web, policy("p", on("a"))}, steps: steps{apply(policy("p", on("b"))), apply(policy("p"))}}, "a2 > b2 > a2 b2"},
		{"nothing fits any more", scenario{objects: objects{web, policy("p")}, steps: steps{apply(policy("p", on("x")))}},
			"a2 b2 > none (0/2 clusters are available: 2 cluster(s) did not match the placement cluster affinity constraint.)"},
		{"the first claim sticks", scenario{objects: objects{web, usual}, steps: steps{apply(urgent), remove(usual)}}, "a2 > a2 > b2"},
		{"a binding outlives its policy", scenario{objects: objects{web, usual}, steps: steps{remove(usual), scale(5)}}, "a2 > a2 > a2"},
		{"a policy lets go", scenario{objects: objects{web, urgent, usual}, steps: steps{apply(with(urgent, "spec.resourceSelectors[0].name: other"))}}, "b2 > a2"},
		{"preemption needs its gate", scenario{objects: objects{web, usual}, steps: steps{apply(with(urgent, preempts))}}, "a2 > a2"},
		{"preemption", scenario{objects: objects{web, usual}, steps: steps{apply(with(urgent, preempts))}, settings: gates(preemption)}, "a2 > b2"},
		{"preemption when a priority falls", scenario{objects: objects{web, urgent, with(usual, preempts)},
			steps: steps{apply(with(urgent, "spec.priority: 1"))}, settings: gates(preemption)}, "b2 > a2"},
		{"Lazy waits for the workload", scenario{objects: objects{web, policy("p", lazy, on("a"))}, steps: steps{apply(policy("p", lazy, on("b"))), scale(3)}}, "a2 > a2 > b3"},
		{"a Lazy policy that comes late", scenario{objects: objects{web}, steps: steps{apply(policy("p", lazy)), scale(3)}},
			"none > none [the policy is Lazy, and waits for the object's next change] > a3 b3"},
		{"dependent overrides", scenario{objects: objects{web, policy("p", "spec.dependentOverrides: [o]")}, steps: steps{apply(override("o", "{}"))}},
			"none [it is waiting for dependent overrides] > a2 b2"},
		{"apply keeps a count that it never set", scenario{objects: objects{with(web, "spec.replicas: null"), policy("p")},
			steps: steps{scale(4), apply(with(web, "spec.replicas: null", "metadata.labels.tier: front"))}}, "a1 b1 > a4 b4 > a4 b4"},
		{"an update is refused", scenario{objects: objects{web, policy("p")},
			steps: steps{apply(deployment("web", 5, "spec.selector.matchLabels.app: x", "spec.template.metadata.labels.app: x"))}}, "a2 b2 > refused, a2 b2"},
		{"a taint is refused", scenario{objects: objects{web, policy("p")}, steps: steps{taint("a", "Sometimes")}}, "a2 b2 > refused, a2 b2"},
		{"a workload is deleted and made again", scenario{objects: objects{web, policy("p")}, steps: steps{remove(web), apply(deployment("web", 3))}}, "a2 b2 > gone > a3 b3"},
		{"a cluster joins and one leaves", scenario{objects: objects{web, policy("p")}, steps: steps{apply(cluster("c", 9)), remove(cluster("a", 0))}},
			"a2 b2 > a2 b2 c2 > b2 c2"},
		{"Divided leaves a deleted cluster", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{remove(cluster("a", 0))}}, "a1 b1 > b2"},

		{"a patch", scenario{objects: objects{web, policy("p")}, steps: steps{patch(web, "", "spec: {replicas: 3}"), patch(web, "merge", `{"spec": {"replicas": -1}}`),
			patch(policy("p"), "json", "[{op: add, path: /spec/placement/clusterAffinity, value: {clusterNames: [b]}}]")}}, "a2 b2 > a3 b3 > refused, a3 b3 > b3"},
		{"the priority queue parks what does not fit", scenario{objects: objects{other, policy("p", dynamic)}, fleet: fleet(4), settings: gates("PriorityBasedScheduling"),
			steps: steps{apply(web), remove(other), wait(299), wait(31)}}, "a4 > a4 & " + full + " > " + full + " > " + full + " > a2"},
		{"a parked binding is flushed within 30 s", scenario{objects: objects{other, policy("p", dynamic)}, fleet: fleet(4), settings: gates("PriorityBasedScheduling"),
			steps: steps{apply(web), remove(other), wait(310)}}, "a4 > a4 & " + full + " > " + full + " > a2 or a4 > a4 & " + full + " > " + full + " > " + full},

		{"a patch of nothing", scenario{objects: objects{web}, steps: steps{patch(other, "", "{}")}}, "bad-request: a step patches Deployment/other, which does not exist at that point"},
		{"a patch that renames", scenario{objects: objects{web}, steps: steps{patch(web, "merge", "metadata: {name: x}")}},
			"bad-request: the patch cannot be applied to Deployment/web: the patch changes the object's kind, namespace or name"},
		{"unknown cluster", scenario{objects: objects{web}, fleet: objects{cluster("alder", 9)}, steps: steps{taint("aldr", "NoSchedule")}},
			`bad-request: a step taints "aldr", which is no cluster of the example; did you mean "alder"?`},
		{"unknown taint", scenario{objects: objects{web}, steps: steps{untaint("a")}}, `bad-request: a step removes the taint "upkeep", which a does not have at that point`},
		{"unknown object", scenario{objects: objects{web}, steps: steps{remove(other)}}, "bad-request: a step deletes Deployment/other, which does not exist at that point"},
		{"scaling what is gone", scenario{objects: objects{web}, steps: steps{remove(web), scale(1)}},
			"bad-request: the replicas of Deployment/web cannot be set: no such workload exists at that point"},
	})
}

func TestEveryKindOfStepIsHandled(t *testing.T) {
	examples := map[engine.StepKind]engine.Step{
		engine.StepScale: scale(3), engine.StepApply: apply(web), engine.StepDelete: remove(web),
		engine.StepTaint: taint("a", "NoSchedule"), engine.StepWait: wait(1), engine.StepCommand: get("deploy"), engine.StepPatch: patch(web, "", "{}"),
		engine.StepUnhealthy: {Unhealthy: "b"}, engine.StepHealthy: {Healthy: "a"}, engine.StepDown: {Down: "b"}, engine.StepUp: {Up: "a"},
	}
	assert.Len(t, engine.StepKinds, reflect.TypeFor[engine.Step]().NumField())
	for _, kind := range engine.StepKinds {
		assert.Equal(t, kind, examples[kind].Kind())
		assert.Nil(t, scenario{objects: objects{web}, steps: steps{{Unhealthy: "a"}, {Down: "a"}, examples[kind]}}.run(t).Problem, kind)
	}
	for _, step := range (steps{{}, {Scale: new(int32(1)), Delete: &web.Ref}}) {
		assert.Equal(t, "bad-request: a step must make exactly one kind of change", summary(scenario{objects: objects{web}, steps: steps{step}}.run(t)))
	}
}

func TestEviction(t *testing.T) {
	const patient = "spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 120}]"
	outage := taint("b", "NoExecute")
	expect(t, []expectation{
		{"off by default", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{outage}}, "a1 b1 > a1 b1"},
		{"the gate is not enough", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{outage}, settings: gates("Failover")}, "a1 b1 > a1 b1"},
		{"no moving back", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{outage, untaint("b")}, settings: evicting}, "a1 b1 > a2 > a2"},
		{"local-up", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{outage}, settings: engine.Settings{Profile: engine.ProfileLocalUp}}, "a1 b1 > a2"},
		{"to the next term", scenario{objects: objects{web, policy("p", fallback)}, steps: steps{taint("a", "NoExecute")}, settings: evicting}, "a2 > b2"},
		{"a toleration runs out", scenario{objects: objects{web, policy("p", evenly, patient)}, steps: steps{outage, wait(119), wait(1)}, settings: evicting},
			"a1 b1 > a1 b1 > a1 b1 > a2"},
		{"back after the eviction has timed out", scenario{objects: objects{web, policy("p")}, steps: steps{outage, wait(600), untaint("b")}, settings: evicting},
			"a2 b2 > a2 > a2 > a2 b2"},
		{"a taint policy", scenario{objects: objects{web, policy("p", evenly)}, settings: engine.Settings{Profile: engine.ProfileLocalUp}, steps: steps{apply(object(
			`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: drain}, spec: {targetClusters: {clusterNames: [b]},
			addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}], taints: [{key: upkeep, effect: NoExecute}]}}`))}}, "a1 b1 > a2"},
	})
}

func TestDependencies(t *testing.T) {
	reader := deployment("web", 2, "spec.template.spec.volumes: [{name: settings, configMap: {name: settings}}]")
	follow := policy("p", on("a"), "spec.propagateDeps: true")
	expect(t, []expectation{
		{"follow the workload", scenario{objects: objects{reader, configMap, follow}, steps: steps{apply(with(follow, on("b"))), apply(web)}}, "a2 & a0 > b2 & b0 > b2 & none"},
		{"come later", scenario{objects: objects{reader, follow}, steps: steps{apply(configMap), remove(reader)}}, "a2 > a2 & a0 > none"},
		{"have a policy of their own", scenario{objects: objects{reader, configMap, follow, policy("q", selecting("v1", "ConfigMap"), on("b"))}}, "a2 & a0 b0"},
		{"need the gate", scenario{objects: objects{reader, configMap, follow}, settings: engine.Settings{Gates: map[string]bool{"PropagateDeps": false}}}, "a2 & none"},
	})
	binding := scenario{objects: objects{configMap, reader, follow}, deliver: true}.last(t)
	assert.Nil(t, binding.Policy)
	assert.Equal(t, []engine.Ref{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "default", Name: "web"}}, binding.RequiredBy)
	assert.Contains(t, string(binding.Deliveries[0].JSON), `"mode":"fast"`)
}

func TestQuota(t *testing.T) {
	quota := object(`{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: cap}, spec: {overall: {cpu: "4"}}}`)
	s := scenario{objects: objects{deployment("web", 2, requests("{cpu: 1}")), policy("p", evenly), quota}, steps: steps{scale(6)}}
	assert.Equal(t, "a1 b1 > a3 b3", summary(s.run(t)))
	s.settings = gates("FederatedQuotaEnforcement")
	assert.Regexp(t, `^a1 b1 > a1 b1 \(admission webhook "resourcebinding.karmada.io" denied the request: FederatedResourceQuota\(default/cap\) exceeded`, summary(s.run(t)))

	s.objects[0], s.objects[2] = deployment("web", 2, requests("{cpu: 1, memory: 1Gi}")), with(quota, "spec.overall.memory: 4Gi")
	assert.Regexp(t, `^[^)]*\)? exceeded for resource cpu.* or .* exceeded for resource memory`, summary(s.run(t)))
}
