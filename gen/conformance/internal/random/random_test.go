package random

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnExampleDependsOnlyOnSeedAndNumber(t *testing.T) {
	for n := range 60 {
		first := New(1, n)
		assert.NotEqual(t, first.Request, New(2, n).Request)
		assert.Equal(t, first, New(1, n))
	}
}

func TestFiveHundredExamplesCoverEveryTopicOften(t *testing.T) {
	counts := map[string]int{}
	for n := range 500 {
		example := New(1, n)
		for _, topic := range example.Topics {
			counts[topic]++
		}
		for i, object := range example.Request.Objects {
			for _, earlier := range example.Request.Objects[:i] {
				assert.False(t, object.Same(earlier.Ref), "%s repeats %s", example.Family, object.Ref)
			}
		}
	}
	for _, topic := range []string{
		"Duplicated", "Aggregated", "static weights", "dynamic weights", "clusterAffinity", "clusterAffinities", "taints",
		"tolerations", "spread constraints", "capacities", "overrides", "step sequences", "objects to refuse",
	} {
		assert.GreaterOrEqual(t, counts[topic], 30, topic)
	}
	for _, topic := range []string{
		"pods on nodes", "LimitRange", "ResourceQuota", "PriorityClass", "RuntimeClass", "StorageClass", "Pod Security", "admission policies",
		"cluster conditions that change", "deleting a cluster", "deleting a policy", "deleting a workload", "odd names", "several workloads",
		"patches", "down and up", "application failover", "waiting", "commands", "reading objects", "taint policies", "federated quotas",
	} {
		assert.GreaterOrEqual(t, counts[topic], 3, topic)
	}
}

func TestFourSequencesHaveEveryEpisode(t *testing.T) {
	for seed := range uint64(50) {
		topics := map[string]bool{}
		for n := range 4 {
			example := Sequence(seed, n)
			assert.Equal(t, example, Sequence(seed, n))
			for _, topic := range example.Topics {
				topics[topic] = true
			}
		}
		assert.Len(t, topics, len(episodes))
	}
}
