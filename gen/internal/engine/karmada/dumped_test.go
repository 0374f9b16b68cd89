package karmada_test

import (
	"testing"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestADumpIsTheStart(t *testing.T) {
	bound := func(clusters string) []engine.Dumped {
		return []engine.Dumped{{Object: web.Ref, Binding: object("{spec: {clusters: [" + clusters + "]}}").JSON}}
	}
	withUID := func(uid string) []engine.Dumped { return []engine.Dumped{{Object: web.Ref, UID: uid}} }
	odd, full := objects{deployment("web", 3), policy("p", evenly)}, cluster("b", 4, `status.resourceSummary.allocated.pods: "4"`)
	expect(t, []expectation{
		{"it stays", scenario{objects: objects{web, policy("p", evenly)}, dumped: bound("{name: b, replicas: 2}"), steps: steps{apply(rebalancer)}}, "b2 > a1 b1"},
		{"unless its count has changed", scenario{objects: objects{deployment("web", 4), policy("p", evenly)}, dumped: bound("{name: b, replicas: 2}")}, "a2 b2"},
		{"its replicas are counted once", scenario{objects: objects{deployment("web", 4), policy("p", aggregated, on("b"))}, fleet: objects{full},
			dumped: bound("{name: b, replicas: 4}"), steps: steps{scale(2), scale(4)}}, "b4 > b2 > b4"},
		{"an ascending UID", scenario{objects: odd, dumped: withUID("00000000-0000-4000-8000-000000000001")}, "a2 b1"},
		{"a descending UID", scenario{objects: odd, dumped: withUID("00000000-0000-4000-8000-000000000000")}, "a1 b2"},
	})
}
