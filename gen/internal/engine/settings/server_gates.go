package settings

import (
	"fmt"

	"github.com/karmada-io/karmada/pkg/features"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	serverfeatures "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
)

// resolveServerGates returns those of some gates of Kubernetes that are off by default.
func resolveServerGates(names []string) (gateSet, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The process's own gates may be held by another example, so the defaults come from a copy that is reset.
	private := serverfeatures.DefaultMutableFeatureGate.DeepCopyAndReset()
	changed, values := gateSet{}, map[string]bool{}
	for _, name := range names {
		gate := featuregate.Feature(name)
		_, exists := private.GetAll()[gate]
		if !exists || !isServerGate(gate) || name == allAlpha || name == allBeta {
			return nil, fmt.Errorf("unknown feature gate %q of Kubernetes", name)
		}
		if !private.Enabled(gate) {
			changed[gate] = true
			values[name] = true
		}
	}
	return changed, private.SetFromMap(values)
}

func isServerGate(gate featuregate.Feature) bool {
	_, isKarmadas := features.DefaultFeatureGates[gate]
	return !isKarmadas
}

// installInServer turns on the gates of Kubernetes in g, and turns off those that only the former set had.
func (g gateSet) installInServer(former gateSet) {
	values := map[string]bool{}
	for _, set := range []gateSet{former, g} {
		for gate := range set {
			if isServerGate(gate) {
				values[string(gate)] = g[gate]
			}
		}
	}
	if len(values) > 0 {
		utilruntime.Must(serverfeatures.DefaultMutableFeatureGate.SetFromMap(values))
	}
}
