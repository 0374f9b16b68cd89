package live

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
)

// anotherRelease has a gate that ours lacks, and a webhook that takes no settings.
type anotherRelease struct{}

func (anotherRelease) Gates() []string {
	return []string{"AllAlpha", "AllBeta", "Failover", "NotYetInvented"}
}

func (anotherRelease) Trim(settings plane.Settings) plane.Settings {
	settings.Webhook = nil
	return settings
}

func TestAProfileMayBeNewerThanTheRelease(t *testing.T) {
	x := &example{request: engine.Request{Settings: engine.Settings{Profile: engine.ProfileLocalUp}}}
	require.NoError(t, x.resolveSettings(anotherRelease{}))
	assert.Equal(t, []string{"--enable-no-execute-taint-eviction=true", "--feature-gates=AllAlpha=true,AllBeta=true"}, x.settings.Manager)
}

func TestGatesAreTheReleasesOwn(t *testing.T) {
	x := &example{request: engine.Request{Settings: engine.Settings{
		Gates: map[string]bool{"NotYetInvented": true, "Failover": false},
		Flags: map[string]string{"scheduler-name": "other"},
	}}}
	require.NoError(t, x.resolveSettings(anotherRelease{}))
	assert.Equal(t, []string{"--scheduler-name=other", "--feature-gates=Failover=false,NotYetInvented=true"}, x.settings.Scheduler)
	assert.Equal(t, x.settings.Scheduler[1:], x.settings.Manager)
	assert.Empty(t, x.settings.AggregatedServer)
}

func TestAPageCannotPassOtherArguments(t *testing.T) {
	for _, given := range []engine.Settings{
		{Flags: map[string]string{"kubeconfig": "elsewhere"}},
		{Flags: map[string]string{"controllers": "execution"}},
		{Flags: map[string]string{"allow-no-execute-taint-policy": "true"}},
		{Gates: map[string]bool{"Failover=true,Other": true}},
	} {
		x := &example{request: engine.Request{Settings: given}}
		problem := problemIn(x.resolveSettings(anotherRelease{}))
		require.NotNil(t, problem, given)
		assert.Equal(t, engine.BadRequest, problem.Kind)
	}
}
