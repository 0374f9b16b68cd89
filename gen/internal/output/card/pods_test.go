package card

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
)

func TestPodMapCountsWhatItHasNoRoomFor(t *testing.T) {
	outcomes := slices.Repeat([]check.SplitBranch{{Shares: []int{1, 100, 0}}}, maxChartOutcomes+2)
	split := &check.Split{Places: []string{check.Pending, "a", "b"}, Rows: []check.SplitRow{{Label: "101", Replicas: 101, Outcomes: outcomes}}}
	drawn := PodMapOf(split)
	assert.Equal(t, []drawnNode{
		{Name: "a", Count: "100 pods", Drawn: maxPodsOnANode, More: 100 - maxPodsOnANode},
		{Name: "b", Count: "no pods"},
		{Name: "Pending", Pending: true, Count: "1 pod", Drawn: 1},
	}, drawn.Outcomes[0])
	assert.Equal(t, 2, drawn.More)
	assert.False(t, drawn.Alike)

	split.Rows[0].Label += ", on any like nodes"
	assert.True(t, PodMapOf(split).Alike)
	split.Places = make([]string, maxNodesDrawn+1)
	assert.Nil(t, PodMapOf(split))
}
