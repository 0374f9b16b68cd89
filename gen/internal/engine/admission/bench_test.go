package admission_test

import (
	"testing"

	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// BenchmarkCreate times a masked admission. With -benchtime=1x and one case, it times a kind's first use.
func BenchmarkCreate(b *testing.B) {
	for _, c := range []struct{ name, manifest string }{
		{"policy", policy("placement: {clusterAffinity: {clusterNames: [a, b]}, replicaScheduling: {}}")},
		{"deployment", deployment("replicas: 2", "containers: ["+container+"]")},
		{"pod", plainPod("")},
		{"service", service("type: NodePort, ports: [{port: 80}]")},
		{"custom", cache("shards: 3")},
		{"rule", cache("shards: 3, range: {low: 1, high: 2}")},
		{"operator", manifest("operator.karmada.io/v1alpha1", "Karmada", "spec: {components: {etcd: {local: {}}}}")},
		{"definition", cacheCRD},
		{"faulty", deployment("colour: red, replicas: many", "containers: [{name: a}]")},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, written := server(b, cacheCRD), object(b, c.manifest)
			b.ReportAllocs()
			for b.Loop() {
				admission.Mask(s.Create(written))
			}
		})
	}
}
