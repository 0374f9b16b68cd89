package example

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestArgumentsInFlowAndBlockStyleAreTheSame(t *testing.T) {
	flow, err := Arguments{}.With(" {replicas: [1..3, 10],\u00a0clusters: [no, {b: {cpu: 2}}], gates: [A, B=false], flags: {--x: 1}, columns: [-, a]} ", ArgumentNames)
	require.NoError(t, err)
	block, err := Arguments{}.With(" \nreplicas: [1, 2, 3, 10]\nclusters:\n  no:\n  b:\n    cpu: '2'\ngates: {A: on, B: false}\nflags: [x=1]\ncolumns:\n- '-'\n- a\n", ArgumentNames)
	require.NoError(t, err)

	assert.Equal(t, flow, block)
	assert.Equal(t, []int32{1, 2, 3, 10}, flow.Replicas)
	assert.Equal(t, []Place{{Name: "no"}, {Name: "b", Resources: map[string]string{"cpu": "2"}}}, flow.Clusters)
	assert.Equal(t, engine.Settings{Gates: map[string]bool{"A": true, "B": false}, Flags: map[string]string{"x": "1"}}, flow.Settings)
}

func TestAnArgumentReplacesItsDefaultWhole(t *testing.T) {
	defaults, err := Arguments{}.With("{use: [a, b], cluster: c}", ArgumentNames)
	require.NoError(t, err)
	own, err := defaults.With("{use: d}", ArgumentNames)
	require.NoError(t, err)

	assert.Equal(t, []string{"d"}, own.Use)
	assert.Equal(t, "c", own.Cluster)
	assert.Equal(t, []bool{true, false}, []bool{own.Own("use"), own.Own("cluster")})
	assert.Equal(t, []string{"a", "b"}, defaults.Use)
}

func TestTaintSteps(t *testing.T) {
	arguments, err := Arguments{}.With(`{steps: [{taint: {a: "k=v:NoExecute", b: k-}}]}`, ArgumentNames)
	require.NoError(t, err)
	assert.Equal(t, []engine.TaintChange{
		{Cluster: "a", Key: "k", Value: "v", Effect: "NoExecute"}, {Cluster: "b", Key: "k", Remove: true},
	}, arguments.Steps[0].Taint)
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"{replicas: 1..3, object: A/b}", "steps: [{taint: {a: 'k:E-'}}, {wait: 1m}]", "clusters: {a: &x {taints: [{key: k}]}, b: *x}", "- a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := (Arguments{}).With(text, ArgumentNames); err != nil {
			require.ErrorAs(t, err, new(*Obstacle))
		}
	})
}
