package live

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

// The file holds what a control plane of v1.13.0 wrote, less its ids and times. That release has no Event about replicas.
func TestBindingsOfAnOlderReleaseAreRead(t *testing.T) {
	data, err := os.ReadFile("testdata/bindings-v1.13.0.json")
	require.NoError(t, err)
	var recorded map[string]binding
	require.NoError(t, json.Unmarshal(data, &recorded))
	policy := &engine.Ref{Name: "example"}
	for name, want := range map[string]engine.Binding{
		"weighted": {Policy: policy, HasReplicas: true, Replicas: 2, SchedulingType: "Divided", Targets: []engine.Target{{Cluster: "east", Replicas: 2}}},
		"unfit": {
			Policy: policy, HasReplicas: true, Replicas: 6, SchedulingType: "Duplicated",
			Failure: "0/2 clusters are available: 2 cluster(s) did not match the placement cluster affinity constraint.",
		},
	} {
		got := engine.Binding{Policy: policy}
		(&trialRun{}).readBinding(&got, recorded[name], nil)
		assert.Equal(t, want, got, name)
	}
}

func TestTheProbesCatchAPlaneThatIsMisread(t *testing.T) {
	linked := local.New()
	wrong, err := misreading(t.Context(), linked)
	require.NoError(t, err)
	assert.Empty(t, wrong)

	for want, misread := range map[string]func(*engine.Result){
		`gave "Deployment/web: by weights, a 4`: func(r *engine.Result) { r.Trials[0].Branches[0].States[0].Bindings[0].HasReplicas = false },
		"a 8 (not sent)":                        func(r *engine.Result) { r.Trials[0].Branches[0].States[1].Bindings[0].Deliveries = nil },
		`gave "Secret/nowhere: by none"`:        func(r *engine.Result) { r.Trials[0].Branches[0].States[0].Bindings[2].Failure = "" },
		"a probe has no answer":                 func(r *engine.Result) { r.Trials = nil },
	} {
		wrong, err := misreading(t.Context(), engineFunc(func(request engine.Request) engine.Result {
			result, err := linked.Run(t.Context(), request)
			require.NoError(t, err)
			misread(&result)
			return result
		}))
		require.NoError(t, err)
		assert.Contains(t, wrong, want)
	}
}
