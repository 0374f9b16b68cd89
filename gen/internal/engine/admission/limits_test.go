package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

// repeated writes count items, each of which may hold its number.
func repeated(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func TestLimitsOnValues(t *testing.T) {
	s := server(t)
	weights := func(count int) engine.Object {
		return object(t, policy("placement: {replicaScheduling: {weightPreference: {staticWeightList: ["+
			repeated(count, "{weight: 1, targetCluster: {clusterNames: [c#]}}")+"]}}}"))
	}
	assertFaults(t, s.Create(weights(engine.MaxClusters)).Faults)
	assertFaults(t, s.Create(weights(1500)).Faults, "limit ~ the limit is 2200")
	assertFaults(t, s.Create(object(t, pod("containers: ["+repeated(6_000, "{}")+"]"))).Faults, "limit ~ the limit is 6000")
	assertFaults(t, s.Create(object(t, service("ports: ["+repeated(501, "{}")+"]"))).Faults, "limit ~ 501 ports")
	assertFaults(t, s.Shape(object(t, manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {versions: ["+repeated(40_000, "{}")+"]}"))).Faults,
		"limit ~ the limit is 40000")
}

func TestFloodOfErrorsIsCutShortAlike(t *testing.T) {
	s := server(t)
	flood := object(t, manifest("v1", "ConfigMap", "data: {"+repeated(1000, "'a #': b")+"}"))
	first := s.Create(flood)
	assert.Len(t, first.Faults, 200)
	assert.Contains(t, first.Faults[199].Help, "only the first 200 are shown")
	assert.Equal(t, first, s.Create(flood))
}

// BenchmarkWorstCase times objects that are just within the limits and wrong throughout.
func BenchmarkWorstCase(b *testing.B) {
	for _, c := range []struct{ name, manifest string }{
		{"containers", pod("containers: [" + repeated(5_900, "{}") + "]")},
		{"types", pod("containers: [" + repeated(5_900, "1") + "]")},
		{"labels", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {` + repeated(5_900, "'a #': 'b c'") + "}}}"},
		{"unknown", cache(repeated(5_900, "a#: b"))},
		{"schema", cache("sizes: {" + repeated(5_900, "a#: 10") + "}")},
		{"warnings", pod("containers: [{name: a, image: a, ports: [" + repeated(500, "{containerPort: 80}") + "]}]")},
		{"webhook", manifest("policy.karmada.io/v1alpha1", "OverridePolicy",
			"spec: {overrideRules: [{overriders: {labelsOverrider: [{operator: add, value: {"+repeated(2_150, "'a #': 'b #'")+"}}]}}]}")},
		{"affinities", policy("placement: {clusterAffinities: [" + repeated(2_150, "{affinityName: a}") + "]}")},
		{"definition", strings.Replace(cacheCRD, "{low:", "{"+repeated(39_000, "a#: {}")+", low:", 1)},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, written := server(b, cacheCRD), object(b, c.manifest)
			b.ReportAllocs()
			for b.Loop() {
				s.Create(written)
			}
		})
	}
}
