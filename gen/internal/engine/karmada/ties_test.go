package karmada_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine/karmada"
)

const apart = "spec.placement.workloadAffinity: {antiAffinity: {groupByLabelKey: team}}"

func TestEveryOutcomeIsFound(t *testing.T) {
	first, second := deployment("first", 1, "metadata.labels.team: x"), deployment("second", 1, "metadata.labels.team: x")
	const blocked = "0/1 clusters are available: 1 cluster(s) had untolerated taint {upkeep:NoSchedule}."
	const taken = "0/1 clusters are available: 1 cluster already has workload with the same anti-affinity group."
	expect(t, []expectation{
		{"a tie", scenario{objects: objects{web, policy("p", evenly)}, replicas: []int32{4, 5}}, "a2 b2; a3 b2 or a2 b3"},
		{"a tie keeps its order through steps", scenario{objects: objects{web, policy("p", evenly)}, steps: steps{scale(3), scale(5)}},
			"a1 b1 > a2 b1 > a3 b2 or a1 b1 > a1 b2 > a2 b3"},
		{"two workloads tie apart", scenario{objects: objects{first, second, policy("p", evenly)}}, "a1 & a1 or a1 & b1 or b1 & a1 or b1 & b1"},
		{"either workload is scheduled first", scenario{objects: objects{first, second, policy("p", oneOnly, apart)}, settings: gates("WorkloadAffinity")}, "a1 & b1 or b1 & a1"},
		{"a step fixes the order", scenario{objects: objects{first, policy("p", oneOnly, apart)}, steps: steps{apply(second)}, settings: gates("WorkloadAffinity")}, "a1 > a1 & b1"},
		{"either workload takes a cluster that is freed", scenario{objects: objects{first, second, policy("p", apart)},
			fleet: objects{cluster("a", 9, tainted)}, steps: steps{untaint("a")}, settings: gates("WorkloadAffinity")},
			"none (" + blocked + ") & none (" + blocked + ") > a1 & none (" + taken + ") or none (" + blocked + ") & none (" + blocked + ") > none (" + taken + ") & a1"},
		{"either filter is blamed", scenario{objects: objects{web, policy("p", on("x"))}, fleet: objects{cluster("a", 9, tainted)}},
			"none (0/1 clusters are available: 1 cluster(s) did not match the placement cluster affinity constraint.) or " +
				"none (0/1 clusters are available: 1 cluster(s) had untolerated taint {upkeep:NoSchedule}.)"},
		{"either of two equal shares is kept", scenario{objects: objects{deployment("web", 12), policy("p", aggregated)}, fleet: fleet(4, 4, 4),
			steps: steps{apply(cluster("a", 20)), scale(13), scale(9)}},
			"a4 b4 c4 > a4 b4 c4 > a5 b4 c4 > a5 b4 or a4 b4 c4 > a4 b4 c4 > a5 b4 c4 > a5 c4"},
	})
}

func TestManyIndependentTiesStayFew(t *testing.T) {
	s := scenario{}
	for i := range 30 {
		s.objects = append(s.objects, deployment(fmt.Sprint("web", i), 1))
	}
	s.objects = append(s.objects, policy("p", evenly))
	branches := s.run(t).Trials[0].Branches
	assert.Len(t, branches, 16)
	for i := range 30 {
		seen := map[string]bool{}
		for _, branch := range branches {
			seen[shares(branch.States[0].Bindings[i])] = true
		}
		assert.Equal(t, map[string]bool{"a1": true, "b1": true}, seen)
	}
}

func TestDescendingTies(t *testing.T) {
	assert.True(t, karmada.DescendingTies("00000000-0000-4000-8000-000000000000"))
	assert.False(t, karmada.DescendingTies("00000000-0000-4000-8000-000000000001"))
}
