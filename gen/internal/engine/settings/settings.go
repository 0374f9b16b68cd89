// Package settings turns a request's profile, gates and flags into what Karmada's components would
// run with. Flags are parsed, defaulted and validated by the components' own option types.
package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"
	controllerlog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Resolved holds the value of every gate and of every flag that changes an outcome.
// Values are shared between requests and must not be changed.
type Resolved struct {
	Profile engine.Profile

	// AllowNoExecuteTaintPolicy is a flag of the webhook.
	AllowNoExecuteTaintPolicy bool

	// Flags of the scheduler. Plugins is as Registry.Filter takes it.
	Plugins                        []string
	SchedulerName                  string
	EnableEmptyWorkloadPropagation bool

	// Flags of the controller manager. SkippedPropagatingAPIs is as SkippedResourceConfig.Parse takes it.
	EnableTaintManager              bool
	EnableNoExecuteTaintEviction    bool
	NoExecuteTaintEvictionPurgeMode string
	GracefulEvictionTimeout         time.Duration
	SkippedPropagatingAPIs          string
	SkippedPropagatingNamespaces    []*regexp.Regexp

	gates gateSet
	// serverGates are those of Kubernetes that are on, and are off by default.
	serverGates gateSet
	args        map[Component][]string
}

// Enabled reports whether a gate is on, whether or not the settings are held.
func (r Resolved) Enabled(gate featuregate.Feature) bool { return r.gates.enabled(gate) }

// Args returns the command-line arguments that give a real component these settings.
func (r Resolved) Args(component Component) []string {
	args := slices.Clone(r.args[component])
	if len(r.gates) > 0 {
		args = append(args, "--feature-gates="+r.gates.String())
	}
	return args
}

// profiles holds what each profile changes from the release's defaults. The local-up manifests also
// turn on the accurate estimator and two controllers that act on what members report; those are
// left out because they need running members.
var profiles = map[engine.Profile]engine.Settings{
	engine.ProfileRelease: {},
	engine.ProfileLocalUp: {
		Gates: map[string]bool{allAlpha: true, allBeta: true},
		Flags: map[string]string{"allow-no-execute-taint-policy": "true", "enable-no-execute-taint-eviction": "true"},
	},
}

// Resolve lays gates and flags over their profile. A flag whose effect cannot be known without
// running member clusters gives a *NeedsMembersError.
func Resolve(given engine.Settings) (Resolved, error) {
	silenceUpstream()
	if given.Profile == "" {
		given.Profile = engine.ProfileRelease
	}
	if given.Profile == engine.ProfileRelease && len(given.Gates)+len(given.Flags)+len(given.KubernetesGates) == 0 {
		return release()
	}
	return resolve(given)
}

var release = sync.OnceValues(func() (Resolved, error) {
	return resolve(engine.Settings{Profile: engine.ProfileRelease})
})

func resolve(given engine.Settings) (Resolved, error) {
	profile, known := profiles[given.Profile]
	if !known {
		names := []string{string(engine.ProfileRelease), string(engine.ProfileLocalUp)}
		return Resolved{}, fmt.Errorf("unknown profile %q; %s", given.Profile, spelling.Hint(string(given.Profile), names))
	}
	gates, err := resolveGates(overlay(profile.Gates, given.Gates))
	if err != nil {
		return Resolved{}, err
	}
	resolved, err := resolveFlags(overlay(profile.Flags, given.Flags))
	if err != nil {
		return Resolved{}, err
	}
	resolved.Profile, resolved.gates = given.Profile, gates
	resolved.serverGates, err = resolveServerGates(given.KubernetesGates)
	return resolved, err
}

func overlay[V bool | string](below, above map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, below)
	maps.Copy(merged, above)
	return merged
}

// silenceUpstream lives here because every request is resolved before any upstream code runs.
var silenceUpstream = sync.OnceFunc(func() {
	klog.SetLogger(logr.Discard())
	controllerlog.SetLogger(logr.Discard())
})
