package karmada_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

// regions returns a fleet with a region for each cluster.
func regions(count int) (clusters objects) {
	for i := range count {
		clusters = append(clusters, cluster(fmt.Sprint("member", i), 110, fmt.Sprint("spec.region: region", i)))
	}
	return clusters
}

func upTo(last int32) (counts []int32) {
	for count := range last {
		counts = append(counts, count+1)
	}
	return counts
}

const halfTheRegions = "spec.placement.spreadConstraints: [{spreadByField: region, minGroups: 8, maxGroups: 8}, {spreadByField: cluster, minGroups: 8, maxGroups: 8}]"

type excess struct {
	scenario
	message, object, path string
}

func pastLimits() map[string]excess {
	divided := objects{web, policy("p", evenly)}
	var contenders objects
	for i := range 12 {
		contenders = append(contenders, deployment(fmt.Sprint("web", i), 1, "metadata.labels.team: x"))
	}
	return map[string]excess{
		"row":   {scenario{objects: divided, replicas: []int32{100_001}}, "100001 replicas are past the limit of 100000", "", ""},
		"scale": {scenario{objects: divided, steps: steps{scale(100_001)}}, "100001 replicas", "", ""},
		"own count": {scenario{objects: objects{deployment("web", 2_000_000_000), policy("p", evenly)}},
			"2000000000 replicas", "Deployment/web", "spec.replicas"},
		"applied count": {scenario{objects: divided, steps: steps{apply(deployment("web", 100_001))}}, "100001 replicas", "Deployment/web", "spec.replicas"},
		"completions": {scenario{objects: objects{job("spec.completions: 2000000000"), policy("p", selecting("batch/v1", "Job"), evenly)}, deliver: true},
			"2000000000 completions", "Job/web", "spec.completions"},
		"clusters": {scenario{objects: divided, fleet: regions(1001)}, "1001 clusters", "", ""},
		"rows":     {scenario{objects: divided, replicas: upTo(1001)}, "1001 rows", "", ""},
		"waits":    {scenario{objects: divided, steps: steps{wait(1 << 62), wait(1 << 62)}}, "a year", "", ""},
		"regions": {scenario{objects: objects{web, policy("p", halfTheRegions)}, fleet: regions(17)},
			"17 regions", "PropagationPolicy/p", "spec.placement.spreadConstraints[0]"},
		"capacity": {scenario{objects: divided, fleet: fleet(1<<30, 1<<30)}, "total capacity", "Cluster/b", "status.resourceSummary.allocatable.pods"},
		"modelled nodes": {scenario{objects: divided, fleet: objects{cluster("a", 9, "status.resourceSummary.allocatableModelings: [{grade: 1, count: 2000000000}]")}},
			"modelled nodes", "Cluster/a", "status.resourceSummary.allocatableModelings"},
		"amount": {scenario{objects: divided, fleet: objects{cluster("a", 9, `status.resourceSummary.allocatable.cpu: "1e30"`)}},
			"the amount of cpu", "Cluster/a", "status.resourceSummary"},
		"aliases": {scenario{deliver: true, objects: objects{
			with(configMap, fmt.Sprintf(`data.mode: "{a: &a %s, b: [%s]}"`, strings.Repeat("x", 200_000), strings.Repeat("*a,", 5000))),
			policy("p", selecting("v1", "ConfigMap")),
			override("o", "{fieldOverrider: [{fieldPath: /data/mode, yaml: [{subPath: /c, operator: add, value: 1}]}]}", selecting("v1", "ConfigMap"))}},
			"YAML with aliases", "OverridePolicy/o", "spec"},
		"overriders times size": {scenario{deliver: true, objects: objects{with(configMap, "data.mode: "+strings.Repeat("x", 900_000)), policy("p", selecting("v1", "ConfigMap")),
			override("o", "{labelsOverrider: ["+strings.Repeat("{operator: add, value: {a: b}},", 300)+"]}", selecting("v1", "ConfigMap"))}}, "too much work", "", ""},
		"rows times replicas": {scenario{objects: divided, replicas: slices.Repeat([]int32{100_000}, 1000)}, "too much work", "", ""},
		"rows times clusters": {scenario{objects: divided, replicas: upTo(1000), fleet: regions(300)}, "too much work", "", ""},
		"rows times regions":  {scenario{objects: objects{web, policy("p", halfTheRegions)}, replicas: upTo(1000), fleet: regions(16)}, "too much work", "", ""},
		"rows times Works":    {scenario{objects: objects{web, policy("p")}, replicas: upTo(1000), fleet: regions(50), deliver: true}, "too much work", "", ""},
		"orders":              {scenario{objects: append(contenders, policy("p", oneOnly, apart)), settings: gates("WorkloadAffinity")}, "too much work", "", ""},
	}
}

func TestPastALimit(t *testing.T) {
	for name, c := range pastLimits() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			problem := c.run(t).Problem
			require.NotNil(t, problem)
			assert.Equal(t, engine.OverLimit, problem.Kind)
			assert.Contains(t, problem.Message, c.message)
			assert.Equal(t, c.path, problem.Path)
			if c.object != "" {
				assert.Equal(t, c.object, problem.Object.String())
			}
		})
	}
}

func atLimits() map[string]scenario {
	var independent objects
	for i := range 150 {
		name := fmt.Sprint("web", i)
		independent = append(independent, deployment(name, 1), policy(name, evenly, "spec.resourceSelectors[0].name: "+name))
	}
	return map[string]scenario{
		"independent workloads": {objects: independent, deliver: true, explain: true},
		"replicas":              {objects: objects{deployment("web", 100_000), policy("p", evenly)}},
		"rows":                  {objects: objects{web, policy("p", evenly)}, replicas: upTo(1000), fleet: fleet(9, 9, 9)},
		"steps":                 {objects: objects{web, policy("p", evenly)}, steps: slices.Repeat(steps{scale(2), scale(3), scale(5)}, 100)},
		"replicas and clusters": {objects: objects{deployment("web", 100_000), policy("p", dynamic)}, fleet: regions(1000)},
		"regions":               {objects: objects{web, policy("p", halfTheRegions)}, fleet: regions(16)},
		"capacity":              {objects: objects{web, policy("p", dynamic)}, fleet: fleet(1<<30, 1<<30-1)},
		"modelled nodes": {objects: objects{deployment("web", 2, requests("{cpu: 1}")), policy("p", dynamic)},
			fleet: objects{cluster("a", 9, "status.resourceSummary.allocatableModelings: [{grade: 3, count: 100}]")}},
	}
}

func TestAtALimit(t *testing.T) {
	for name, s := range atLimits() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := s.run(t)
			require.Nil(t, result.Problem)
			assert.NotEmpty(t, result.Trials[0].Branches[0].States[0].Bindings[0].Targets)
		})
	}
}
