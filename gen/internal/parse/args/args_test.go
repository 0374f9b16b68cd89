package args

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

func TestArgumentsInFlowAndBlockStyleAreTheSame(t *testing.T) {
	flow, err := Values{}.With(" {replicas: [1..3, 10],\u00a0clusters: [no, {b: {cpu: 2}}], gates: [A, B=false], flags: {--x: 1}, columns: [-, a]} ", All)
	require.NoError(t, err)
	block, err := Values{}.With(" \nreplicas: [1, 2, 3, 10]\nclusters:\n  no:\n  b:\n    cpu: '2'\ngates: {A: on, B: false}\nflags: [x=1]\ncolumns:\n- '-'\n- a\n", All)
	require.NoError(t, err)

	flow.Written, block.Written = nil, nil
	assert.Equal(t, flow, block)
	assert.Equal(t, []int32{1, 2, 3, 10}, flow.Replicas)
	assert.Equal(t, []Place{{Name: "no"}, {Name: "b", Resources: map[string]string{"cpu": "2"}}}, flow.Clusters)
	assert.Equal(t, engine.Settings{Gates: map[string]bool{"A": true, "B": false}, Flags: map[string]string{"x": "1"}}, flow.Settings)
}

func TestAnArgumentReplacesItsDefaultWhole(t *testing.T) {
	defaults, err := Values{}.With("{use: [a, b], cluster: c}", All)
	require.NoError(t, err)
	own, err := defaults.With("{use: d}", All)
	require.NoError(t, err)

	assert.Equal(t, []string{"d"}, own.Use)
	assert.Equal(t, "c", own.Cluster)
	assert.Equal(t, []bool{true, false}, []bool{own.Own(Use), own.Own(Cluster)})
	assert.Equal(t, []string{"a", "b"}, defaults.Use)
}

func TestTaintSteps(t *testing.T) {
	arguments, err := Values{}.With(`{steps: [{taint: {a: "k=v:NoExecute", b: k-}}]}`, All)
	require.NoError(t, err)
	assert.Equal(t, []engine.TaintChange{
		{Cluster: "a", Key: "k", Value: "v", Effect: "NoExecute"}, {Cluster: "b", Key: "k", Remove: true},
	}, arguments.Steps[0].Change.Taint)
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{"{replicas: 1..3, object: A/b}", "steps: [{taint: {a: 'k:E-'}}, {wait: 1m}]", "clusters: {a: &x {taints: [{key: k}]}, b: *x}", "- a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := (Values{}).With(text, All); err != nil {
			require.ErrorAs(t, err, new(*diag.InputError))
		}
	})
}
