package playground

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

const weights = `apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [east]}, weight: 2}
          - {targetCluster: {clusterNames: [west]}, weight: 1}
`

func run(t *testing.T, example Example) Answer {
	options := driver.Options{Project: project.None(driver.Severities), Engine: func(string) (engine.Engine, error) { return local.New(), nil }}
	return Run(t.Context(), options, example)
}

func TestFieldsAreReadAsPeopleTypeThem(t *testing.T) {
	for _, clusters := range []string{"", "east,west", " east , west, ", "east\nwest\n", "east,\r\nwest", "- east\n- west", "east:\nwest:", "east: {cpu: 4}\nwest: {}", "[east, west]"} {
		answer := run(t, Example{Manifests: weights, Replicas: "3, 6..6,", Clusters: clusters})
		require.NotNil(t, answer.Card, "%q: %s", clusters, answer.Text)
		assert.Equal(t, []string{"replicas", "east", "west"}, answer.Card.Header, clusters)
		assert.Equal(t, [][]string{{"3", "2", "1"}, {"6", "4", "2"}}, answer.Card.Rows, clusters)
		assert.Contains(t, answer.Text, "4 on east, 2 on west")
	}
}

func TestStepsApplyFiles(t *testing.T) {
	answer := run(t, Example{
		Manifests: weights, Replicas: "3", Arguments: "steps: [{apply: next.yaml}, {scale: 6}]",
		Files: []File{{"next.yaml", strings.Replace(weights, "weight: 1", "weight: 4", 1)}},
	})
	require.NotNil(t, answer.Card, answer.Text)
	assert.Equal(t, [][]string{{"start", "3", "2", "1"}, {"apply next.yaml", "3", "1", "2"}, {"scale to 6", "6", "2", "4"}}, answer.Card.Rows)
}

func TestWhatCannotRunGetsANoteAndNoCard(t *testing.T) {
	for _, test := range []struct {
		example Example
		want    string
		line    int
	}{
		{Example{Manifests: strings.Replace(weights, "weight: 1", "weight: 0", 1)}, "greater than or equal to 1", 11},
		{Example{}, "found no manifest", 0},
		{Example{Manifests: weights, Replicas: "many"}, "replicas", 0},
		{Example{Manifests: weights, Clusters: "east,,west"}, "clusters: an item is empty", 0},
		{Example{Manifests: weights, Arguments: "scale"}, "must be a mapping", 0},
		{Example{Manifests: weights, Arguments: "steps: ["}, "not YAML", 0},
		{Example{Manifests: weights, Arguments: "object: Deployment/other"}, "no Deployment/other", 0},
		{Example{Manifests: weights, Arguments: "use: go.mod"}, "has no meaning here", 0},
		{Example{Manifests: weights, Arguments: "release: v1.13"}, "describes Karmada v1.13", 0},
	} {
		answer := run(t, test.example)
		assert.True(t, answer.Failed, test.want)
		assert.Nil(t, answer.Card, test.want)
		if assert.Len(t, answer.Notes, 1, test.want) {
			assert.Contains(t, answer.Notes[0].Message, test.want)
			assert.Equal(t, test.line, answer.Notes[0].Line, test.want)
		}
	}
}
