package explain

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func TestRoomIsReadOnlyFromAListOfAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"Room: alpha 10 pods, beta 8, gamma 7.":                     "alpha map[pods:10] beta map[pods:8] gamma map[pods:7] ",
		"Capacity: east has 4 CPUs and west has 16.":                "east map[cpu:4] west map[cpu:16] ",
		"member1 has room for 3 replicas, member2 has room for 9":   "member1 map[pods:3] member2 map[pods:9] ",
		"Free:\n- east: 4 cores\n- west: 8 cores\n":                 "east map[cpu:4] west map[cpu:8] ",
		"I get: east 4 pods, west 1.":                               "",
		"There is room, and weights are: east 2, west 1.":           "",
		"It should fit, but after 3 minutes, only 2 nodes have any": "",
	} {
		var got string
		for _, place := range roomStatedIn(text) {
			got += fmt.Sprint(place.Name, " ", place.Resources, " ")
		}
		assert.Equal(t, want, got, text)
	}
}

func TestCountsAreReadFromASentenceAboutScaling(t *testing.T) {
	workload := &scenario.Object{Input: scenario.Input{Object: engine.Object{Ref: engine.Ref{APIVersion: "apps/v1", Kind: "Deployment"}}}}
	for text, want := range map[string]string{
		"Where do they go when I scale to 17, and then to 20?": "[] [17 20]",
		"I scaled it from 2 to 5 replicas and back to 3.":      "[2] [5 3]",
		"After raising the replicas to 8 it is stuck.":         "[] [8]",
		"We scaled out to 3 clusters.":                         "[] []",
		"It does not scale, and should go to member1.":         "[] []",
		"I upgraded from 1 to 2.":                              "[] []",
	} {
		read := (&inquiry{prose: []sentence{{text: text}}}).scaling(workload)
		var counts []int32
		for _, step := range stepsOf(read.events) {
			counts = append(counts, *step.Scale)
		}
		assert.Equal(t, want, fmt.Sprint(read.from, counts), text)
	}
}
