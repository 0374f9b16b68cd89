package rewrite

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsValue(t *testing.T) {
	for _, c := range []struct {
		stated, actual string
		want           bool
	}{
		{"9/9", "4/4", true},
		{"500m", "1", true},
		{"TODO", "3", true},
		{"<none>", "east", true},
		{"2 or 1", "3", true},
		{"web:1-alpine", "mirror.example.com/web:2", true},
		{"east west north", "east", true},
		{"hello world", "hello there", true},
		{`[{"name":"east","replicas":4},{"name":"west","replicas":2}]`, `[{"name":"east","replicas":6}]`, true},
		{"旧店", "商店前端", true},

		{"9/9-ish", "4/4", false},
		{"9/9*", "4/4", false},
		{"3 replicas", "6", false},
		{"3 or more", "6", false},
		{"3个", "6", false},
		{"Y (mine)", "Y", false},
		{"Done.", "Running", false},
		{"east only", "east west", false},
		{"see below", "hello there", false},
		{"商店前端很重要", "商店前端", false},
		{"注意", "Running", false},
	} {
		assert.Equal(t, c.want, IsValue(c.stated, c.actual, "east", "west", "north"), "%q for %q", c.stated, c.actual)
	}
}

func TestIsMessage(t *testing.T) {
	const actual = "the quota of team is used up: 3 pods"
	for stated, want := range map[string]bool{
		"scheduled":        true,
		"used up: 12 pods": true,
		"scheduled, but dispatching is suspended to east, west":                            true,
		"replicas 24 are not enough":                                                       true,
		"0/2 clusters are available: 2 cluster(s) had untolerated taint {a=b:NoSchedule}.": true,
		"0/1 nodes are available: 1 Insufficient example.com/gpu. or scheduled":            true,

		"scheduled, see below":                          false,
		"scheduled to the cluster":                      false,
		"no clusters available to schedule (as we saw)": false,
		"no clusters available to schedule ✅":           false,
		"调度失败":                                          false,
	} {
		assert.Equal(t, want, IsMessage(stated, actual), stated)
	}
}
