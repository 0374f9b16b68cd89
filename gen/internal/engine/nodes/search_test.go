package nodes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/nodes"
)

func TestWorkloadsRace(t *testing.T) {
	one := plainNodes(1)
	spreadCases{
		"pod by pod":               {with(one, deployment("web", 2, requests("2")), deployment("db", 2, requests("2"))), []string{"2", "1 +1", "0 +2"}},
		"in either written order":  {with(one, deployment("db", 2, requests("2")), deployment("web", 2, requests("2"))), []string{"2", "1 +1", "0 +2"}},
		"with room for both":       {with(one, deployment("web", 2, requests("1")), deployment("db", 2, requests("1"))), []string{"2"}},
		"with a later Pod":         {with(one, deployment("web", 1, requests("3")), pod("db", requests("3"))), []string{"1", "0 +1"}},
		"Pods come in their order": {with(one, pod("web", requests("3")), pod("db", requests("3"))), []string{"1"}},
		"with a DaemonSet": {with(plainNodes(2), workload("DaemonSet", "web", "", requests("3")), deployment("db", 1, requests("3"))),
			[]string{"1 1", "1 0 +1", "0 1 +1"}},
	}.run(t)
}

func TestTotalsTellOutcomesApartOnRequest(t *testing.T) {
	input := admit(t, with(plainNodes(1), deployment("web", 1, ""), deployment("db", 1, requests("2"))))
	for exact, want := range map[bool]int{false: 1, true: 2} {
		input.Request.ExactTotals = exact
		placement, problem := nodes.Place(t.Context(), input)
		require.Nil(t, problem)
		assert.Len(t, placement.Spreads, want)
	}
}

func TestPreemption(t *testing.T) {
	one, two := plainNodes(1), plainNodes(2)
	running := func(name, node, cpu, more string) string { return pod(name, "nodeName: "+node+", "+more+requests(cpu)) }
	usual := "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 5}"
	spreadCases{
		"makes room": {with(one, running("old", "n0", "3", ""), pod("web", critical+requests("3"))), []string{"1"}},
		"takes the lowest priority": {with(two, usual, running("a", "n0", "3", "priorityClassName: usual, "), running("b", "n1", "3", ""),
			pod("web", critical+requests("3"))), []string{"0 1"}},
		"and the fewest pods": {with(two, running("a", "n0", "2", ""), running("b", "n0", "2", ""), running("c", "n1", "4", ""),
			pod("web", critical+requests("3"))), []string{"0 1"}},
		"equal victims tie": {with(two, running("a", "n0", "3", ""), running("b", "n1", "3", ""), pod("web", critical+requests("3"))), []string{"1 0", "0 1"}},
		"a second pod need not wait for the first": {with(two, running("a", "n0", "4", ""), running("b", "n1", "4", ""),
			deployment("web", 2, critical+requests("2"))), []string{"2 0", "1 1", "0 2"}},
		"a Pod is not replaced":    {with(one, running("web", "n0", "3", ""), pod("new", critical+requests("3"))), []string{"0 -1"}},
		"the younger of two goes":  {with(one, running("web", "n0", "2", ""), running("b", "n0", "2", ""), pod("new", critical+requests("2"))), []string{"1", "0 -1"}},
		"a Deployment's pod waits": {with(one, deployment("web", 2, requests("2")), deployment("new", 1, critical+requests("2"))), []string{"1 +1"}},
		"priority settles a race":  {with(two, deployment("old", 2, requests("3")), deployment("web", 2, critical+requests("3"))), []string{"1 1"}},
	}.run(t)
}

func TestInterchangeableNodesAreTriedOnce(t *testing.T) {
	twenty := place(t, with(plainNodes(20), deployment("web", 3, ""))...)
	assert.True(t, twenty.Folded)
	assert.Equal(t, []string{"1 1 1" + strings.Repeat(" 0", 17)}, spreads(twenty))
	assert.Len(t, twenty.Interchangeable[0], 20)

	var zoned []string
	for i := range 15 {
		zoned = append(zoned, node(fmt.Sprint("n", i), fmt.Sprintf("topology.kubernetes.io/zone: z%d, rack: r%d", i/5, i), ""))
	}
	fifteen := place(t, with(zoned, deployment("web", 9, ""))...)
	assert.Len(t, fifteen.Interchangeable, 3)
	assert.Len(t, fifteen.Spreads, 1000, "three of five nodes in each zone")

	assert.Equal(t, []string{strings.TrimSpace(strings.Repeat("1 ", 60))}, spreads(place(t, with(unlikeNodes(60), workload("DaemonSet", "web", "", ""))...)))
}

func TestSwappingNodesLosesNoOutcome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	spec := func() string {
		return pick("", "", critical) + pick("", podTerm("podAntiAffinity", pick("web", "db"), "")+", ", podTerm("podAffinity", "db", "")+", ",
			fmt.Sprintf(zoneSkew, "")+", ") + requests(pick("500m", "2", "3"))
	}
	for range 30 {
		manifests := []string{
			workload(pick("Deployment", "StatefulSet"), "web", "replicas: "+pick("1", "2", "3"), spec()),
			pick(deployment("db", 2, spec()), pod("db", spec()), workload("DaemonSet", "db", "", spec())),
		}
		for i := range 3 {
			manifests = append(manifests, node(fmt.Sprint("n", i), "zone: "+pick("a", "a", "b"), ""))
		}
		folded := place(t, manifests...)
		plain := place(t, append(manifests, unlikeNodes(3)[3])...)
		require.Empty(t, plain.Interchangeable)
		require.Equal(t, spreads(plain), spreads(folded), manifests)
	}
}
