package karmada_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func podAutoscaler(version string) engine.Object {
	return object(`{apiVersion: ` + version + `, kind: HorizontalPodAutoscaler, metadata: {name: web},
		spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`)
}

func TestUnsupported(t *testing.T) {
	outage := taint("b", "NoExecute")
	service := object(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}`)
	crossing := objects{service, object(`{apiVersion: networking.karmada.io/v1alpha1, kind: MultiClusterService, metadata: {name: web}, spec: {types: [CrossCluster]}}`)}
	imported := objects{service, object(`{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, metadata: {name: db}, spec: {type: ClusterSetIP, ports: [{port: 80}]}}`)}
	propagated := func(version string) objects {
		return objects{podAutoscaler(version), policy("p", selecting(version, "HorizontalPodAutoscaler"))}
	}
	for cause, s := range map[string]scenario{
		"the taint manager evicts it again": {steps: steps{outage}, settings: evicting,
			objects: objects{web, policy("p", "spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]")}},
		"application failover evicts it again": {steps: steps{{Unhealthy: "a"}}, objects: objects{web, policy("p", "spec.propagateDeps: true", failsOver(0))}},
		"statePreservation":                    {steps: steps{outage}, settings: localUp, objects: objects{widget, with(widgetPolicy, "spec.failover.cluster: {purgeMode: Directly, "+keepsCount+"}")}},
		"resource models": {objects: objects{deployment("web", 2, requests("{cpu: 1}")), policy("p", dynamic)}, steps: steps{scale(3)},
			fleet: objects{cluster("a", 100, "status.resourceSummary.allocatableModelings: [{grade: 3, count: 2}]")}},
		"only as autoscaling/v2":        {objects: propagated("autoscaling/v1")},
		"hpaScaleTargetMarker":          {objects: propagated("autoscaling/v2"), settings: localUp, deliver: true},
		"propagates its Service itself": {objects: crossing, settings: gates("MultiClusterService")},
		"garbagecollector":              {objects: objects{with(web, "metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: x, uid: x}]"), policy("p")}},
		"clusterrole-aggregation": {deliver: true, objects: objects{object(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: all},
			aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: x}}]}}`)}},
		"serviceaccount-token": {read: []engine.Ref{{Kind: "Secret"}}, objects: objects{object(`{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
			metadata: {name: token, annotations: {kubernetes.io/service-account.name: bot}}}`)}},
		"serviceImport": {objects: imported, read: []engine.Ref{{Kind: "Service", Name: "derived-db"}}},
	} {
		t.Run(cause, func(t *testing.T) {
			if problem := s.run(t).Problem; assert.NotNil(t, problem) {
				assert.Equal(t, engine.Unsupported, problem.Kind)
				assert.Contains(t, problem.Message, cause)
			}
		})
	}
	expect(t, []expectation{
		{"the preferred version", scenario{objects: propagated("autoscaling/v2"), deliver: true}, "a0 b0"},
		{"a MultiClusterService with its gate off", scenario{objects: crossing}, "none"},
		{"another Service", scenario{objects: imported, read: []engine.Ref{service.Ref}}, "none & none"},
	})
}
