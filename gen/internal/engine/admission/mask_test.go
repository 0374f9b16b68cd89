package admission_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

func TestMask(t *testing.T) {
	s := server(t)
	nodePorts := service("type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30001}]")
	for _, c := range []struct{ manifest, path, want string }{
		{policy(""), "metadata.uid", engine.Masked},
		{policy(""), "metadata.creationTimestamp", engine.Masked},
		{policy(""), "metadata.labels[propagationpolicy.karmada.io/permanent-id]", engine.Masked},
		{job(""), "spec.selector.matchLabels[batch.kubernetes.io/controller-uid]", engine.Masked},
		{`{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}`, "metadata.name", engine.Masked},
		{`{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-, name: b}}`, "metadata.name", "b"},
		{`{apiVersion: v1, kind: LimitRange, spec: {limits: []}}`, "metadata.name", engine.Masked},
		{manifest("v1", "PersistentVolume", "spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}"), "status.lastPhaseTransitionTime", engine.Masked},
		{`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.a}, spec: {group: a, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}`,
			"status.conditions[0].lastTransitionTime", engine.Masked},
		{manifest("v1", "Node", "spec: {taints: [{key: a, effect: NoExecute, timeAdded: '2020-01-01T01:00:00+01:00'}]}"), "spec.taints[0].timeAdded", "2020-01-01T00:00:00Z"},
		{nodePorts, "spec.clusterIPs[0]", engine.Masked},
		{nodePorts, "spec.ports[0].nodePort", engine.Masked},
		{nodePorts, "spec.ports[1].nodePort", "30001"},
		{service("clusterIP: None"), "spec.clusterIPs[0]", "None"},
		{manifest("cluster.karmada.io/v1alpha1", "Cluster", "spec: {syncMode: Push, taints: [{key: a, effect: NoExecute}]}"), "spec.taints[0].timeAdded", engine.Masked},
	} {
		admitted := s.Create(object(t, c.manifest))
		masked := admission.Mask(admitted)
		assert.Equal(t, c.want, field(t, masked.Stored.JSON, c.path), c.path)
		assert.Equal(t, masked.Stored.JSON, admission.MaskJSON(admitted.Stored.JSON), c.path)
		assert.Equal(t, masked.Stored.JSON, masked.Stages[len(masked.Stages)-1].JSON)
		assert.NotContains(t, string(admitted.Stages[len(admitted.Stages)-1].JSON), engine.Masked, "the original is left alone")
	}
}

func TestMaskAgainstKnowsWhatARealServerDrew(t *testing.T) {
	drawn := object(t, service("clusterIP: 10.96.3.4, ports: [{nodePort: 31234}, {nodePort: 30001}]"))
	masked := admission.MaskAgainst(drawn.JSON, object(t, service("ports: [{}, {nodePort: 30001}]")).JSON)
	assert.JSONEq(t, `{"clusterIP": "(generated)", "ports": [{"nodePort": "(generated)"}, {"nodePort": 30001}]}`, field(t, masked, "spec"))
}

func TestMaskAgainstKnowsTheTemplatesUIDInACopy(t *testing.T) {
	received := object(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: a,
		annotations: {resourcetemplate.karmada.io/uid: 35948a30}, labels: {controller-uid: 35948a30, app: a}}}`)
	masked := admission.MaskAgainst(received.JSON, object(t, job("")).JSON)
	assert.JSONEq(t, `{"controller-uid": "(generated)", "app": "a"}`, field(t, masked, "metadata.labels"))
}

func TestObjectsGetDifferentIDs(t *testing.T) {
	s := server(t)
	assert.NotEqual(t, field(t, stored(t, s, job("")).JSON, "metadata.uid"), field(t, stored(t, s, policy("")).JSON, "metadata.uid"))
}
