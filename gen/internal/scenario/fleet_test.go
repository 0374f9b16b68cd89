package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestAssumedFleet(t *testing.T) {
	for placement, want := range map[string]string{
		`{}`: "member1; member2; member3",
		`{clusterAffinity: {clusterNames: [b, a]}}`:                                                                  "b; a",
		`{clusterAffinity: {exclude: [member1, x]}}`:                                                                 "member1; x; member2",
		`{clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}}`:                                            "member1 tier=gold; member2 tier=gold; member3",
		`{clusterAffinity: {fieldSelector: {matchExpressions: [{key: region, operator: NotIn, values: [east]}]}}}`:   "member1; member2; member3 region east",
		`{clusterAffinities: [{clusterNames: [a], overflowAffinities: [{clusterNames: [c]}]}, {clusterNames: [b]}]}`: "a; b; c",
		`{spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}, {spreadByField: cluster}]}`:       "member1 region region1; member2 region region2; member3 region region3",
		`{replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [a]}}]}}}`:        "a",
	} {
		tree, err := manifest.ParseValue(placement)
		require.NoError(t, err)
		var described []string
		for _, place := range assumeFleet([]*Object{{Tree: jsontree.Map{"spec": jsontree.Map{"placement": tree}}}}, nil) {
			described = append(described, strings.Join(append([]string{place.Name}, placeTraits(clusterOf(place), clusterFree)...), " "))
		}
		assert.Equal(t, want, strings.Join(described, "; "), placement)
	}
}
