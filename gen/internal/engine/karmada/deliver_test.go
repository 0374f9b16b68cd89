package karmada_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const image = "spec.template.spec.containers[0].image"

func field(t *testing.T, manifest []byte, text string) string {
	t.Helper()
	path, err := jsontree.ParsePath(text)
	require.NoError(t, err)
	value, _ := jsontree.Get(jsontree.DecodeMap(manifest), path...)
	return jsontree.Text(value)
}

func names(refs []engine.Ref) string { return join(refs, " ", engine.Ref.String) }

func retag(name, operator, tag string, changes ...string) engine.Object {
	return override(name, "{imageOverrider: [{component: Tag, operator: "+operator+", value: "+tag+"}]}", changes...)
}

func TestDeliveries(t *testing.T) {
	onB := "spec.overrideRules[0].targetCluster: {clusterNames: [b]}"
	deliveries := scenario{deliver: true, objects: objects{deployment("web", 3), policy("p", weights(2, 1)),
		retag("a", "add", "-named", onB, byName), retag("z", "add", "-any", onB), retag("wide", "add", "-wide", onB, "kind: ClusterOverridePolicy")}}.last(t).Deliveries
	require.Len(t, deliveries, 2)
	a, b := deliveries[0], deliveries[1]

	assert.Equal(t, "2", field(t, a.JSON, "spec.replicas"))
	assert.Equal(t, a.JSON, a.Base)
	assert.Empty(t, a.Overrides)

	assert.Equal(t, "registry.example/web:1.0-wide-any-named", field(t, b.JSON, image))
	assert.Equal(t, "ClusterOverridePolicy/wide OverridePolicy/z OverridePolicy/a", names(b.Overrides))
	assert.JSONEq(t, string(b.JSON), string(with(object(string(b.Base)), image+": "+field(t, b.JSON, image)).JSON), "the base differs by the overrides alone")
	assert.Equal(t, "registry.example/web:1.0", field(t, b.Base, image))

	assert.Equal(t, engine.Masked, field(t, b.JSON, "metadata.labels[work.karmada.io/permanent-id]"))
	assert.NotRegexp(t, `[0-9a-f]{8}-[0-9a-f]{4}-`, string(b.JSON)+string(b.Base))
}

func TestFailingOverrides(t *testing.T) {
	for name, c := range map[string]struct{ overriders, failure string }{
		"patch": {"{plaintext: [{path: /spec/absent/field, operator: replace, value: 1}]}", "doc is missing path"},
		"panic": {"{imageOverrider: [{predicate: {path: /spec/template/spec/containers/5/image}, component: Tag, operator: add, value: x}]}", "panicked"},
	} {
		t.Run(name, func(t *testing.T) {
			s := scenario{deliver: true, objects: objects{web, policy("p"), retag("a", "add", "x"), retag("z", "add", "x"),
				override("broken", c.overriders, "spec.overrideRules[0].targetCluster: {clusterNames: [a]}")}}
			deliveries := s.last(t).Deliveries
			assert.Contains(t, deliveries[0].Failure, c.failure)
			assert.Equal(t, "broken", deliveries[0].FailedPolicy.Name)
			assert.Empty(t, deliveries[0].JSON)

			// An error leaves the other clusters alone. A panic ends the whole reconciliation.
			assert.Equal(t, name == "panic", deliveries[1].Failure != "")
			assert.Equal(t, name == "panic", len(deliveries[1].JSON) == 0)

			s.steps = steps{remove(s.objects[4])}
			assert.Empty(t, s.last(t).Deliveries[0].Failure)
		})
	}
}

func TestAFailedUpdateLeavesTheWork(t *testing.T) {
	delivery := scenario{deliver: true, objects: objects{web, policy("p"), retag("a", "replace", "two")},
		steps: steps{apply(override("broken", "{plaintext: [{path: /absent/field, operator: remove}]}"))}}.last(t).Deliveries[0]
	assert.NotEmpty(t, delivery.Failure)
	assert.Equal(t, "registry.example/web:two", field(t, delivery.JSON, image))
}

func TestTheMemberAdmitsTheDelivery(t *testing.T) {
	delivery := scenario{deliver: true, objects: objects{web, policy("p"), override("o", "{plaintext: [{path: /spec/replicas, operator: replace, value: -1}]}")}}.last(t).Deliveries[0]
	require.Len(t, delivery.Faults, 1)
	assert.Equal(t, "spec.replicas", delivery.Faults[0].Path)
}

func TestSuspension(t *testing.T) {
	deliveries := scenario{deliver: true, objects: objects{web, policy("p", "spec.suspension.dispatchingOnClusters: {clusterNames: [b]}")}}.last(t).Deliveries
	assert.False(t, deliveries[0].Suspended)
	assert.True(t, deliveries[1].Suspended)
}

func TestAJobsCompletionsTie(t *testing.T) {
	result := scenario{deliver: true, objects: objects{job("spec.parallelism: 2", "spec.completions: 3"), policy("p", selecting("batch/v1", "Job"), evenly)}}.run(t)
	var found []string
	for _, branch := range result.Trials[0].Branches {
		found = append(found, join(branch.States[0].Bindings[0].Deliveries, " ", func(d engine.Delivery) string {
			assert.Empty(t, d.Faults)
			return field(t, d.JSON, "spec.completions")
		}))
	}
	assert.ElementsMatch(t, []string{"2 1", "1 2"}, found)
}

func TestClusterScopedDeliveries(t *testing.T) {
	for _, manifest := range []string{
		`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}`,
	} {
		template := object(manifest)
		deliveries := scenario{deliver: true, objects: objects{template, policy("p", clusterWide, selecting("rbac.authorization.k8s.io/v1", "ClusterRole")),
			override("o", "{labelsOverrider: [{operator: add, value: {site: x}}]}", "kind: ClusterOverridePolicy", selecting(template.APIVersion, template.Kind))}}.last(t).Deliveries
		require.Len(t, deliveries, 2)
		assert.Equal(t, "x", field(t, deliveries[1].JSON, "metadata.labels.site"))
	}
}
