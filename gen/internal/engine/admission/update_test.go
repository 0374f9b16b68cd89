package admission_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUpdate(t *testing.T) {
	s := server(t, cacheCRD)
	containers := "containers: [" + container + "]"
	mcs := func(port string) string {
		return manifest("networking.karmada.io/v1alpha1", "MultiClusterService", "spec: {types: [LoadBalancer], ports: [{name: a, port: "+port+"}]}")
	}
	cluster := func(rest string) string { return manifest("cluster.karmada.io/v1alpha1", "Cluster", rest) }
	for _, c := range []struct {
		name, old, updated string
		want               []string
		kept               []string
	}{
		{name: "scale", old: deployment("replicas: 1", containers), updated: deployment("replicas: 2", containers), kept: []string{"metadata.uid"}},
		{name: "selector", old: deployment("", containers), updated: strings.ReplaceAll(deployment("", containers), "app: web", "app: other"),
			want: faults("invalid spec.selector ~ immutable")},
		{name: "pod", old: pod(containers), updated: pod("hostname: a, " + containers), want: faults("invalid spec ~ may not change fields")},
		{name: "job", old: job(""), updated: job("parallelism: 2"), kept: []string{"spec.selector", "spec.completions"}},
		{name: "service", old: service("type: NodePort, ports: [{port: 80}]"), updated: service("type: NodePort, selector: {a: b}, ports: [{port: 80}]"),
			kept: []string{"spec.clusterIP", "spec.ports[0].nodePort"}},
		{name: "policy", old: policy(""), updated: policy("priority: 2"),
			kept: []string{"metadata.labels[propagationpolicy.karmada.io/permanent-id]", "metadata.finalizers", "metadata.creationTimestamp"}},
		{name: "scheduler name", old: policy(""), updated: policy("schedulerName: other"), want: faults("invalid spec.schedulerName")},
		{name: "webhook that checks metadata", old: mcs("80"), updated: mcs("81"), kept: []string{"metadata.labels"}},
		{name: "transition rule", old: cache("shards: 3, engine: a"), updated: cache("shards: 3, engine: b"), want: faults("invalid spec.engine ~ immutable")},
		{name: "cluster", old: cluster("spec: {syncMode: Push}, status: {kubernetesVersion: v1}"), updated: cluster("spec: {syncMode: Push, region: a}"),
			kept: []string{"status.kubernetesVersion"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			old := stored(t, s, c.old)
			assert.JSONEq(t, string(old.JSON), string(s.Update(old, old).Stored.JSON), "an update to itself changes nothing")

			updated := s.Update(old, object(t, c.updated))
			assertFaults(t, updated.Faults, c.want...)
			for _, path := range c.kept {
				assert.NotEqual(t, "-", field(t, old.JSON, path))
				assert.Equal(t, field(t, old.JSON, path), field(t, updated.Stored.JSON, path), path)
			}
		})
	}
}

func TestUpdateRaisesTheGeneration(t *testing.T) {
	s := server(t)
	updated := s.Update(stored(t, s, policy("")), object(t, policy("priority: 2")))
	assert.Equal(t, "2", field(t, updated.Stored.JSON, "metadata.generation"))
}
