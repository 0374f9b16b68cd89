package admission_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

const noExecutePolicy = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: a}, spec: {taints: [{key: a, effect: NoExecute}]}}`

func TestKarmadaKinds(t *testing.T) {
	runFaultCases(t, server(t), []faultCase{
		{"policy", policy("placement: {clusterAffinity: {clusterNames: [a]}}"), nil},
		{"application failover is defaulted twice", policy("propagateDeps: true, failover: {application: {decisionConditions: {}}}"), nil},
		{"absent field that the webhook needs", policy("failover: {application: {decisionConditions: {}}}"), faults("missing spec.propagateDeps ~ must be true")},
		{"no selectors", manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", "spec: {placement: {}}"), faults("missing spec.resourceSelectors")},
		{"decoder, schema and webhook at once", policy("colour: red, conflictResolution: Win, placement: {spreadConstraints: [{minGroups: 3, maxGroups: 2}, {spreadByField: region, spreadByLabel: a}]}"), faults(
			"unknown-field spec.colour", "invalid spec.conflictResolution",
			"invalid spec.placement.spreadConstraints[0] ~ maxGroups lower than minGroups", "invalid spec.placement.spreadConstraints[1] ~ should not co-exist")},
		{"one fault a field", policy("placement: {spreadConstraints: [{minGroups: -1, maxGroups: -2}]}"),
			faults("invalid spec.placement.spreadConstraints[0] ~ is not allowed; minGroups lower than 0")},
		{"path that repeats a level", policy("suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}"), faults("invalid spec.suspension")},
		{"override", manifest("policy.karmada.io/v1alpha1", "OverridePolicy", "spec: {overrideRules: [{overriders: {labelsOverrider: [{operator: add, value: {a: 'b, c: Forbidden'}}]}}]}"),
			faults("invalid spec.overrideRules[0].overriders.labelsOverrider[0].value.a")},
		{"Lua syntax", customization("a", "replicaResource: {luaScript: 'function ('}"), faults("invalid spec.customizations.replicaResource.luaScript ~ Lua script error")},
		{"Lua is not run", customization("a", "replicaResource: {luaScript: 'error(1)'}"), nil},
		{"taint policy", noExecutePolicy, faults("gated-off spec.taints", "invalid spec.taints[0] ~ NoExecute")},
		{"cron", manifest("autoscaling.karmada.io/v1alpha1", "CronFederatedHPA",
			"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, rules: [{name: a, schedule: often, targetReplicas: 1}]}"), faults("invalid spec.rules[0].schedule")},
		{"cluster", manifest("cluster.karmada.io/v1alpha1", "Cluster", "spec: {syncMode: Pull, zone: a, taints: [{key: a, effect: NoExecute}]}"), nil},
		{"cluster with no sync mode", manifest("cluster.karmada.io/v1alpha1", "Cluster", "spec: {region: a}"), faults("missing spec.syncMode ~ Required value")},
		{"registry", manifest("search.karmada.io/v1alpha1", "ResourceRegistry", "spec: {targetCluster: {}, resourceSelectors: [{apiVersion: a/b/c, kind: A}]}"),
			faults("invalid spec.resourceSelectors[0].apiVersion")},
		{"operator", manifest("operator.karmada.io/v1alpha1", "Karmada", "spec: {components: {etcd: {local: {podDisruptionBudgetConfig: {}}}}}"),
			faults("invalid spec.components.etcd.local.podDisruptionBudgetConfig")},
		{"service export", manifest("multicluster.x-k8s.io/v1alpha1", "ServiceExport", ""), nil},
		{"work", manifest("work.karmada.io/v1alpha1", "Work", "spec: {workload: {manifests: ["+manifest("v1", "ConfigMap", "")+"]}}"), nil},
	})
}

func TestGatedFields(t *testing.T) {
	gated := policy("preemption: Always, schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: a}, " +
		"failover: {cluster: {purgeMode: Directly}}, placement: {workloadAffinity: {affinity: {groupByLabelKey: a}}}")
	t.Run("release", func(t *testing.T) {
		runFaultCases(t, server(t), []faultCase{
			{"asked for", gated, faults("gated-off spec.failover.cluster ~ Failover", "gated-off spec.placement.workloadAffinity ~ WorkloadAffinity",
				"gated-off spec.preemption ~ PropagationPolicyPreemption", "gated-off spec.schedulePriority ~ PriorityBasedScheduling")},
			{"not asked for", policy("preemption: Never"), nil},
		})
	})
	t.Run("local-up", func(t *testing.T) {
		runFaultCases(t, serverWith(t, engine.Settings{Profile: engine.ProfileLocalUp}), []faultCase{{"gates", gated, nil}, {"flag", noExecutePolicy, nil}})
	})
}

func TestStagesSayWhoSetAField(t *testing.T) {
	admitted := server(t).Create(object(t, policy("placement: {replicaScheduling: {}}")))
	setter := func(path string) engine.Setter {
		for _, stage := range admitted.Stages {
			if field(t, stage.JSON, path) != "-" {
				return stage.By
			}
		}
		return ""
	}
	assert.Equal(t, engine.SetByExample, setter("metadata.name"))
	assert.Equal(t, engine.SetBySchema, setter("spec.placement.replicaScheduling.replicaSchedulingType"))
	assert.Equal(t, engine.SetByWebhook, setter("spec.placement.replicaScheduling.replicaDivisionPreference"))
	assert.Equal(t, engine.SetByWebhook, setter("spec.resourceSelectors[0].namespace"))
	assert.Equal(t, engine.SetByServer, setter("metadata.namespace"))
	assert.Equal(t, engine.SetByServer, setter("metadata.generation"))
	assert.Equal(t, admitted.Stored.JSON, admitted.Stages[len(admitted.Stages)-1].JSON)
}

func TestWebhooksSeeNeighbours(t *testing.T) {
	s := server(t)
	const rule = "replicaResource: {luaScript: 'x = 1'}"
	first, rival := stored(t, s, customization("first", rule)), object(t, customization("rival", rule))
	assertFaults(t, s.Create(rival).Faults)
	assertFaults(t, s.WithStored([]engine.Object{first}).Create(rival).Faults, "invalid spec.customizations.replicaResource.luaScript ~ conflicting")
}

func TestDeletionProtection(t *testing.T) {
	s := server(t)
	plain := manifest("v1", "ConfigMap", "")
	protected := strings.Replace(plain, "name: web", "name: web, labels: {resourcetemplate.karmada.io/deletion-protected: Always}", 1)
	assertFaults(t, s.Delete(stored(t, s, plain)).Faults)
	assertFaults(t, s.Delete(stored(t, s, protected)).Faults, "invalid metadata.labels[resourcetemplate.karmada.io/deletion-protected]")
}
