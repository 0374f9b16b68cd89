package settings_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/karmada-io/karmada/pkg/features"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	serverfeatures "k8s.io/apiserver/pkg/util/feature"
	kubefeatures "k8s.io/kubernetes/pkg/features"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

type (
	gates = map[string]bool
	flags = map[string]string
)

func resolve(t *testing.T, given engine.Settings) settings.Resolved {
	t.Helper()
	resolved, err := settings.Resolve(given)
	require.NoError(t, err)
	return resolved
}

func TestReleaseHasUpstreamsDefaults(t *testing.T) {
	release := resolve(t, engine.Settings{})
	for gate, spec := range features.DefaultFeatureGates {
		assert.Equal(t, spec.Default, release.Enabled(gate), gate)
	}
	assert.Equal(t, 10*time.Minute, release.GracefulEvictionTimeout)
	assert.Equal(t, []string{"*"}, release.Plugins)
	assert.Empty(t, release.Args(settings.Scheduler))
}

func TestLocalUpIsWhatKarmadasManifestsSet(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/karmada-io/karmada").Output()
	require.NoError(t, err)
	localUp := resolve(t, engine.Settings{Profile: engine.ProfileLocalUp})
	for _, component := range []settings.Component{settings.Webhook, settings.Scheduler, settings.ControllerManager} {
		manifest, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "artifacts", "deploy", string(component)+".yaml"))
		require.NoError(t, err)
		deployed := engine.Settings{Gates: gates{}, Flags: flags{}}
		for _, arg := range regexp.MustCompile(`- --([\w-]+)=(\S+)`).FindAllStringSubmatch(string(manifest), -1) {
			if slices.Contains(settings.FlagNames(), arg[1]) {
				deployed.Flags[arg[1]] = arg[2]
			} else if arg[1] == "feature-gates" {
				for pair := range strings.SplitSeq(arg[2], ",") {
					gate, value, _ := strings.Cut(pair, "=")
					deployed.Gates[gate] = value == "true"
				}
			}
		}
		assert.Equal(t, resolve(t, deployed).Args(component), localUp.Args(component), component)
	}
}

func TestGatesAndFlagsLieOverTheProfile(t *testing.T) {
	resolved := resolve(t, engine.Settings{
		Profile: engine.ProfileLocalUp,
		Gates:   gates{"Failover": false},
		Flags:   flags{"allow-no-execute-taint-policy": "false", "plugins": "*,-TaintToleration", "enable-scheduler-estimator": "false"},
	})
	assert.False(t, resolved.Enabled(features.Failover))
	assert.True(t, resolved.Enabled(features.WorkloadAffinity))
	assert.False(t, resolved.AllowNoExecuteTaintPolicy)
	assert.True(t, resolved.EnableNoExecuteTaintEviction)
	assert.Equal(t, []string{"*", "-TaintToleration"}, resolved.Plugins)
}

func TestRefusals(t *testing.T) {
	for want, given := range map[string]engine.Settings{
		`did you mean "local-up"?`:                    {Profile: "localup"},
		`did you mean "Failover"?`:                    {Gates: gates{"failover": true}},
		`did you mean "PropagationPolicyPreemption"?`: {Gates: gates{"PolicyPreemption": true}},
		`did you mean "enable-taint-manager"?`:        {Flags: flags{"enable-taint-manger": "true"}},
		`did you mean "TaintToleration"?`:             {Flags: flags{"plugins": "*,-TaintTolerations"}},
		`takes a duration`:                            {Flags: flags{"graceful-eviction-timeout": "soon"}},
		`does not apply flag "kube-api-qps"`:          {Flags: flags{"kube-api-qps": "1"}},
		`set gates under "gates"`:                     {Flags: flags{"feature-gates": "Failover=true"}},
		`Invalid mode`:                                {Profile: engine.ProfileLocalUp, Flags: flags{"no-execute-taint-eviction-purge-mode": "Soon"}},
		`Invalid namespace regular expression`:        {Flags: flags{"skipped-propagating-namespaces": "("}},
	} {
		_, err := settings.Resolve(given)
		assert.ErrorContains(t, err, want)
	}
}

func TestFlagThatNeedsMembersIsRefusedByName(t *testing.T) {
	_, err := settings.Resolve(engine.Settings{Flags: flags{"enable-scheduler-estimator": "true"}})
	var needs *settings.NeedsMembersError
	require.ErrorAs(t, err, &needs)
	assert.Equal(t, "enable-scheduler-estimator", needs.Flag)
}

func TestGatesNeverLeak(t *testing.T) {
	var holders sync.WaitGroup
	for i := range 60 {
		failover, affinity := i%2 == 0, i%3 == 0
		resolved := resolve(t, engine.Settings{Gates: gates{"Failover": failover, "WorkloadAffinity": affinity}})
		holders.Go(func() {
			defer resolved.Hold()()
			for range 100 {
				assert.Equal(t, failover, features.FeatureGate.Enabled(features.Failover))
				assert.Equal(t, affinity, features.FeatureGate.Enabled(features.WorkloadAffinity))
			}
		})
	}
	holders.Wait()
	assert.False(t, features.FeatureGate.Enabled(features.Failover))
}

func TestEqualGatesAreHeldAtOnce(t *testing.T) {
	first := resolve(t, engine.Settings{Gates: gates{"Failover": true}}).Hold()
	second := resolve(t, engine.Settings{Gates: gates{"Failover": true, "PropagateDeps": true}}).Hold()
	first()
	first()
	assert.True(t, features.FeatureGate.Enabled(features.Failover), "releasing twice counts once")
	second()
	assert.False(t, features.FeatureGate.Enabled(features.Failover))
}

func TestGatesOfKubernetesAreOnOnlyWhileHeld(t *testing.T) {
	const gate = kubefeatures.TaintTolerationComparisonOperators
	resolved, err := settings.Resolve(engine.Settings{KubernetesGates: []string{string(gate)}})
	require.NoError(t, err)
	release := resolved.Hold()
	assert.True(t, serverfeatures.DefaultFeatureGate.Enabled(gate))
	again, err := settings.Resolve(engine.Settings{KubernetesGates: []string{string(gate)}})
	require.NoError(t, err)

	release()
	assert.False(t, serverfeatures.DefaultFeatureGate.Enabled(gate))
	release = again.Hold()
	assert.True(t, serverfeatures.DefaultFeatureGate.Enabled(gate), "its default was not read from the gates that were held")
	release()

	for _, name := range []string{"Failover", "AllAlpha", "NoSuchGate"} {
		_, err = settings.Resolve(engine.Settings{KubernetesGates: []string{name}})
		assert.ErrorContains(t, err, name)
	}
}
