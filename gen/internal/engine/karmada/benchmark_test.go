package karmada_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/local"
)

func benchmark(b *testing.B, scenarios map[string]scenario) {
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		b.Run(name, func(b *testing.B) {
			request := scenarios[name].request()
			b.ReportAllocs()
			for b.Loop() {
				_, err := local.New().Run(b.Context(), request)
				require.NoError(b, err)
			}
		})
	}
}

// BenchmarkRequest times whole requests, admission included.
func BenchmarkRequest(b *testing.B) {
	weighted := objects{web, policy("p", weights(2, 1))}
	benchmark(b, map[string]scenario{
		"one row":   {objects: weighted},
		"100 rows":  {objects: weighted, replicas: upTo(100)},
		"steps":     {objects: weighted, steps: steps{taint("b", "NoSchedule"), scale(6)}},
		"overrides": {objects: objects{web, policy("p"), retag("o", "add", "x")}, deliver: true},
		"explain":   {objects: weighted, deliver: true, explain: true},
		"eviction":  {objects: weighted, steps: steps{taint("b", "NoExecute"), untaint("b")}, settings: evicting},
		"commands":  {objects: weighted, steps: steps{getFromMembers("deploy"), scale(6), getFromMembers("pods")}},
		"Lua":       {objects: objects{widget, widgetPolicy, customization("return o.spec.size, nil")}},
	})
}

// BenchmarkPastALimit shows how long a refusal takes. The costs in limits.go should keep each under 2 s.
func BenchmarkPastALimit(b *testing.B) {
	scenarios := map[string]scenario{}
	for name, c := range pastLimits() {
		scenarios[name] = c.scenario
	}
	benchmark(b, scenarios)
}

func BenchmarkAtALimit(b *testing.B) { benchmark(b, atLimits()) }
