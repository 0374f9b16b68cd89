package karmada_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	web       = deployment("web", 2)
	configMap = object(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}`)
	tainted   = "spec.taints: [{key: upkeep, effect: NoSchedule}]"
	oneOnly   = "spec.placement.spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]"
)

func TestPlacement(t *testing.T) {
	expect(t, []expectation{
		{"Duplicated", scenario{objects: objects{web, policy("p")}}, "a2 b2"},
		{"no policy", scenario{objects: objects{web}}, "none"},
		{"no clusters", scenario{objects: objects{web, policy("p")}, fleet: objects{}}, "none (0/0 clusters are available: no cluster exists.)"},
		{"static weights", scenario{objects: objects{web, policy("p", weights(2, 1))}, replicas: []int32{0, 1, 2, 3, 4}}, "a0 b0; a1; a1 b1; a2 b1; a3 b1"},
		{"dynamic weights", scenario{objects: objects{web, policy("p", dynamic)}, fleet: fleet(6, 12, 18), replicas: []int32{7, 37}},
			"a1 b2 c4; none (failed to assign replicas: failed to scale up: Clusters available replicas 36 are not enough to schedule.)"},
		{"Aggregated", scenario{objects: objects{web, policy("p", aggregated)}, fleet: fleet(6, 12, 18), replicas: []int32{12, 20, 31}}, "c12; b8 c12; a5 b10 c16"},
		{"room by CPU", scenario{objects: objects{deployment("web", 6, requests("{cpu: 16}")), policy("p", dynamic)},
			fleet: objects{cluster("a", 100), cluster("b", 100, "status.resourceSummary.allocatable.cpu: 32")}}, "a4 b2"},
		{"room by memory", scenario{objects: objects{deployment("web", 5, requests("{memory: 64Gi}")), policy("p", dynamic)},
			fleet: objects{cluster("a", 100), cluster("b", 100, "status.resourceSummary.allocated: {memory: 192Gi}")}}, "a4 b1"},
		{"room by GPU", scenario{objects: objects{deployment("web", 2, requests("{nvidia.com/gpu: 1}")), policy("p", dynamic)},
			fleet: objects{cluster("a", 100), cluster("b", 100, "status.resourceSummary.allocatable[nvidia.com/gpu]: 2")}}, "b2"},
		{"taint", scenario{objects: objects{web, policy("p")}, fleet: objects{cluster("a", 9, tainted), cluster("b", 9)}}, "b2"},
		{"not ready", scenario{objects: objects{web, policy("p")}, fleet: objects{cluster("a", 9),
			cluster("b", 9, `status.conditions: [{type: Ready, status: "False", reason: Down, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]`)}}, "a2"},
		{"kind not served", scenario{objects: objects{web, policy("p")}, fleet: objects{cluster("a", 9),
			cluster("b", 9, "status.apiEnablements: [{groupVersion: v1, resources: [{name: pods, kind: Pod}]}]")}}, "a2"},
		{"spread by cluster", scenario{objects: objects{web, policy("p", aggregated, oneOnly)}, fleet: fleet(6, 12, 18), replicas: []int32{12, 20}},
			"c12; none (failed to select clusters: no enough resource when selecting 1 clusters)"},
		{"static weights ignore spread", scenario{objects: objects{deployment("web", 8), policy("p", weights(1, 3), oneOnly)}}, "a2 b6"},
		{"spread by region", scenario{
			objects: objects{web, policy("p", "spec.placement.spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}, {spreadByField: cluster, minGroups: 2, maxGroups: 2}]")},
			fleet:   objects{cluster("a", 9, "spec.region: north"), cluster("b", 8, "spec.region: north"), cluster("c", 7, "spec.region: south")}}, "a2 c2"},
		{"Duplicated never falls back for room", scenario{objects: objects{deployment("web", 5), policy("p", fallback)}, fleet: fleet(2, 40)}, "a5"},
		{"dynamic weights fall back", scenario{objects: objects{web, policy("p", fallback, dynamic)}, fleet: fleet(2, 40), replicas: []int32{2, 5}}, "a2; b5"},
		{"the first term's error stands", scenario{objects: objects{deployment("web", 9), policy("p", fallback, dynamic)}, fleet: fleet(2, 4)},
			"none (failed to assign replicas: failed to scale up: Clusters available replicas 2 are not enough to schedule.)"},
		{"overflow", scenario{objects: objects{deployment("web", 5), policy("p", dynamic,
			"spec.placement.clusterAffinities: [{affinityName: home, clusterNames: [a], overflowAffinities: [{affinityName: spare, clusterNames: [b]}]}]")},
			fleet: fleet(2, 40)}, "a2 b3"},
		{"no replicas", scenario{objects: objects{configMap, policy("p", selecting("v1", "ConfigMap"), weights(1))}}, "a0 b0"},
		{"cluster-scoped", scenario{objects: objects{object(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}`),
			policy("p", clusterWide, selecting("rbac.authorization.k8s.io/v1", "ClusterRole"), on("b"))}}, "b0"},
		{"a namespace needs no policy", scenario{objects: objects{object(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)}}, "a0 b0"},
		{"Job", scenario{objects: objects{job(), policy("p", selecting("batch/v1", "Job"), weights(2, 1))}, replicas: []int32{3}}, "a2 b1"},
		{"completions cap a Job", scenario{objects: objects{job("spec.completions: 3"), policy("p", selecting("batch/v1", "Job"))}, replicas: []int32{5}}, "a3 b3"},
		{"empty workloads", scenario{objects: objects{deployment("web", 1), policy("p", weights(2, 1))},
			settings: engine.Settings{Flags: map[string]string{"enable-empty-workload-propagation": "true"}}}, "a1 b0"},
		{"a plugin turned off", scenario{objects: objects{web, policy("p", on("a"))},
			settings: engine.Settings{Flags: map[string]string{"plugins": "*,-ClusterAffinity"}}}, "a2 b2"},
		{"another scheduler", scenario{objects: objects{web, policy("p", "spec.schedulerName: other")}}, `none [it is left to the scheduler named "other"]`},
		{"skipped namespace", scenario{objects: objects{with(web, "metadata.namespace: kube-system"), policy("p", "metadata.namespace: kube-system")}},
			"none [Karmada never propagates from this namespace (see --skipped-propagating-namespaces)]"},
		{"skipped kind", scenario{objects: objects{web, policy("p")}, settings: engine.Settings{Flags: map[string]string{"skipped-propagating-apis": "apps"}}},
			"none [Karmada never propagates this kind (see --skipped-propagating-apis)]"},
		{"replicas for a kind that has none", scenario{objects: objects{configMap}, replicas: []int32{2}},
			"bad-request: ConfigMap/settings cannot be given 2 replicas: it has no spec.replicas, and no interpreter revises its kind"},
	})
}

func TestWhichPolicyWins(t *testing.T) {
	for _, c := range []struct {
		name          string
		winner, loser engine.Object
		reason        string
	}{
		{"priority", policy("z", "spec.priority: 2"), policy("a", byName, "spec.priority: 1"), "its priority is 1, and that of PropagationPolicy/z is 2"},
		{"selector", policy("z", byName), policy("a"), "at equal priority, it selects by kind and PropagationPolicy/z selects by name"},
		{"name", policy("a"), policy("z"), "at equal priority, the name of PropagationPolicy/a sorts first"},
		{"scope", policy("z"), policy("a", clusterWide, "spec.priority: 9"), "a PropagationPolicy comes before any ClusterPropagationPolicy"},
	} {
		t.Run(c.name, func(t *testing.T) {
			binding := scenario{objects: objects{web, c.loser, c.winner}, explain: true}.last(t)
			assert.Equal(t, c.winner.Name, binding.Policy.Name)
			if assert.Len(t, binding.Candidates, 1) {
				assert.Equal(t, c.loser.Name, binding.Candidates[0].Policy.Name)
				assert.Equal(t, c.reason, binding.Candidates[0].Reason)
			}
		})
	}
}

func TestBindingDetails(t *testing.T) {
	binding := scenario{objects: objects{web, policy("p", weights(1, 1, 1))}}.last(t)
	assert.Equal(t, engine.Binding{
		Object:      engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "default", Name: "web"},
		Policy:      &engine.Ref{APIVersion: "policy.karmada.io/v1alpha1", Kind: "PropagationPolicy", Namespace: "default", Name: "p"},
		HasReplicas: true, Replicas: 2, SchedulingType: "Divided", IdleWeights: []int{2},
		Targets: []engine.Target{{Cluster: "a", Replicas: 1}, {Cluster: "b", Replicas: 1}},
	}, binding)

	assert.Empty(t, scenario{objects: objects{web, policy("p", fallback, weights(1, 1))}}.last(t).IdleWeights, "a weight for a later term is not idle")
	assert.False(t, scenario{objects: objects{configMap}}.last(t).HasReplicas)
	assert.Equal(t, int32(2), scenario{objects: objects{web}}.last(t).Replicas)
}

func TestRounds(t *testing.T) {
	const trigger, mismatch = "it has not been scheduled before", "cluster(s) did not match the placement cluster affinity constraint"
	s := scenario{objects: objects{deployment("web", 5), policy("p", fallback, dynamic)}, fleet: fleet(2, 40), explain: true}
	binding := s.last(t)
	scores := []engine.PluginScore{{Plugin: "ClusterAffinity"}, {Plugin: "ClusterLocality"}}
	assert.Equal(t, "spare", binding.Group)
	assert.Equal(t, []engine.Round{
		{Trigger: trigger, Group: "home", Failure: "failed to assign replicas: failed to scale up: Clusters available replicas 2 are not enough to schedule.",
			Clusters: []engine.ClusterVerdict{{Cluster: "a", Scores: scores, Room: new(int32(2))}, {Cluster: "b", FilteredBy: "ClusterAffinity", Reason: mismatch}}},
		{Trigger: trigger, Group: "spare",
			Clusters: []engine.ClusterVerdict{{Cluster: "a", FilteredBy: "ClusterAffinity", Reason: mismatch}, {Cluster: "b", Scores: scores, Room: new(int32(40))}}},
	}, binding.Rounds)

	s.steps = steps{scale(6)}
	assert.Equal(t, engine.ClusterVerdict{Cluster: "b", Room: new(int32(35)), Scores: []engine.PluginScore{{Plugin: "ClusterAffinity"}, {Plugin: "ClusterLocality", Score: 100}}},
		s.last(t).Rounds[0].Clusters[1])

	s.steps = steps{apply(deployment("web", 5, requests("{cpu: 60}")))}
	assert.Empty(t, s.last(t).Rounds, "a change of requests alone causes no scheduling")
}
