package live

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

var gatesOfAnotherRelease = []string{"AllAlpha", "AllBeta", "Failover", "NotYetInvented"}

func TestGatesAreTheReleasesOwn(t *testing.T) {
	x := &example{request: engine.Request{Settings: engine.Settings{
		Gates: map[string]bool{"NotYetInvented": true, "Failover": false},
		Flags: map[string]string{"scheduler-name": "other"},
	}}}
	require.NoError(t, x.resolveSettings(gatesOfAnotherRelease))
	assert.Equal(t, []string{"--scheduler-name=other", "--feature-gates=Failover=false,NotYetInvented=true"}, x.settings.Scheduler)
	assert.Equal(t, x.settings.Scheduler[1:], x.settings.Manager)
	assert.Empty(t, x.settings.AggregatedServer)
}

func TestAPageCannotPassOtherArguments(t *testing.T) {
	for _, given := range []engine.Settings{
		{Flags: map[string]string{"kubeconfig": "elsewhere"}},
		{Flags: map[string]string{"controllers": "execution"}},
		{Gates: map[string]bool{"Failover=true,Other": true}},
	} {
		x := &example{request: engine.Request{Settings: given}}
		problem := problemIn(x.resolveSettings(gatesOfAnotherRelease))
		require.NotNil(t, problem, given)
		assert.Equal(t, engine.BadRequest, problem.Kind)
	}
}
