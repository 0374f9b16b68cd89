package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/karmada-io/karmada/pkg/features"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	serverfeatures "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"

	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// These two set every gate of their stage that is not set by name.
const (
	allAlpha = "AllAlpha"
	allBeta  = "AllBeta"
)

// gateSet holds the gates that differ from the release's defaults.
type gateSet map[featuregate.Feature]bool

// GateNames lists the gates that Resolve accepts, in order.
func GateNames() []string {
	names := []string{allAlpha, allBeta}
	for gate := range features.DefaultFeatureGates {
		names = append(names, string(gate))
	}
	slices.Sort(names)
	return names
}

func resolveGates(given map[string]bool) (gateSet, error) {
	known := GateNames()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown feature gate %q; %s", name, gateHint(name, known))
		}
	}
	private := featuregate.NewFeatureGate()
	utilruntime.Must(private.Add(features.DefaultFeatureGates))
	if err := private.SetFromMap(given); err != nil {
		return nil, err
	}
	changed := gateSet{}
	for gate, spec := range features.DefaultFeatureGates {
		if on := private.Enabled(gate); on != spec.Default {
			changed[gate] = on
		}
	}
	return changed, nil
}

// gateHint also knows part of a name, since Karmada's source calls one gate PolicyPreemption.
func gateHint(name string, known []string) string {
	for _, candidate := range known {
		if len(name) >= len("Preemption") && strings.Contains(candidate, name) {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	return spelling.Hint(name, known)
}

func (g gateSet) enabled(gate featuregate.Feature) bool {
	if on, changed := g[gate]; changed {
		return on
	}
	return features.DefaultFeatureGates[gate].Default
}

// String is the value of --feature-gates.
func (g gateSet) String() string {
	var pairs []string
	for _, gate := range slices.Sorted(maps.Keys(g)) {
		pairs = append(pairs, fmt.Sprintf("%s=%t", gate, g[gate]))
	}
	return strings.Join(pairs, ",")
}

// install makes g the process's gates.
func (g gateSet) install() {
	values := map[string]bool{}
	for gate := range features.DefaultFeatureGates {
		values[string(gate)] = g.enabled(gate)
	}
	utilruntime.Must(features.FeatureGate.SetFromMap(values))
	if on := g.enabled(aggregatedGate); on != serverfeatures.DefaultFeatureGate.Enabled(aggregatedGate) {
		utilruntime.Must(serverfeatures.DefaultMutableFeatureGate.SetFromMap(map[string]bool{string(aggregatedGate): on}))
	}
}

// aggregatedGate is the one gate that Karmada's aggregated API server reads. It looks among the gates
// of Kubernetes, where its command registers it.
const aggregatedGate = features.CustomizedClusterResourceModeling

var registerAggregatedGate = sync.OnceFunc(func() {
	utilruntime.Must(serverfeatures.DefaultMutableFeatureGate.Add(map[featuregate.Feature]featuregate.FeatureSpec{
		aggregatedGate: features.DefaultFeatureGates[aggregatedGate],
	}))
})
