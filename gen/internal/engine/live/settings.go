package live

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/settings"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// aggregatedGate is the one gate that Karmada's aggregated API server reads.
const aggregatedGate = "CustomizedClusterResourceModeling"

// release is what a plane.Folder knows of its programs' flags.
type release interface {
	Gates() []string
	Trim(plane.Settings) plane.Settings
}

// resolveSettings works out the programs' arguments. Flags pass through the same short list as in
// process, so a page cannot name a file, an address or a controller. Gates are the release's own, with
// its own defaults.
func (x *example) resolveSettings(running release) error {
	given, releaseGates := x.request.Settings, running.Gates()
	if len(given.KubernetesGates) > 0 {
		return problemf(engine.Unsupported, nil, "the live API server is not started with the gate %s", given.KubernetesGates[0])
	}
	for _, gate := range slices.Sorted(maps.Keys(given.Gates)) {
		if !slices.Contains(releaseGates, gate) {
			return problemf(engine.BadRequest, nil, "unknown feature gate %q; %s", gate, spelling.Hint(gate, releaseGates))
		}
	}
	flags, err := settings.Resolve(engine.Settings{Profile: given.Profile, Flags: given.Flags})
	if _, ok := errors.AsType[*settings.NeedsMembersError](err); ok {
		return problemf(engine.Unsupported, nil, "%v", err)
	} else if err != nil {
		return problemf(engine.BadRequest, nil, "%v", err)
	}
	gates := map[string]bool{}
	if given.Profile == engine.ProfileLocalUp {
		gates = map[string]bool{"AllAlpha": true, "AllBeta": true}
	}
	maps.Copy(gates, given.Gates)
	args := func(component settings.Component) []string {
		own := slices.DeleteFunc(flags.Args(component), func(arg string) bool { return strings.HasPrefix(arg, gatesFlag) })
		return append(own, gatesArgument(gates)...)
	}
	x.flags = flags
	wanted := plane.Settings{Webhook: args(settings.Webhook), Scheduler: args(settings.Scheduler), Manager: args(settings.ControllerManager)}
	if on, named := gates[aggregatedGate]; named {
		wanted.AggregatedServer = gatesArgument(map[string]bool{aggregatedGate: on})
	}
	wanted.Server = x.wantedServer()
	// A profile's flag may be newer than the release. One that the page names may not.
	x.settings = running.Trim(wanted)
	for _, flag := range slices.Sorted(maps.Keys(given.Flags)) {
		argument := "--" + flag + "=" + given.Flags[flag]
		if passes(wanted, argument) && !passes(x.settings, argument) {
			return problemf(engine.BadRequest, nil, "the live release of Karmada has no flag %q", flag)
		}
	}
	return nil
}

// wantedServer chooses between the two sets of admission plugins, which differ only for pods and volumes.
func (x *example) wantedServer() plane.Server {
	differs := func(object engine.Object) bool {
		return slices.Contains([]string{"Pod", "PersistentVolume", "PersistentVolumeClaim", "VolumeAttributesClass"}, object.Kind)
	}
	switch {
	case x.request.PlacePods == nil && !slices.ContainsFunc(x.everyObject(), differs):
		return plane.AnyServer
	case admission.IsKarmada(x.request):
		return plane.KarmadaServer
	}
	return plane.DefaultServer
}

func passes(settings plane.Settings, argument string) bool {
	return slices.Contains(slices.Concat(settings.Webhook, settings.Scheduler, settings.Manager), argument)
}

const gatesFlag = "--feature-gates="

func gatesArgument(gates map[string]bool) []string {
	if len(gates) == 0 {
		return nil
	}
	var pairs []string
	for _, gate := range slices.Sorted(maps.Keys(gates)) {
		pairs = append(pairs, fmt.Sprintf("%s=%t", gate, gates[gate]))
	}
	return []string{gatesFlag + strings.Join(pairs, ",")}
}

// SetupOf names the programs and settings that a request needs. Requests that are sorted by it cause the fewest restarts.
func SetupOf(request engine.Request) string {
	x := &example{request: request}
	// Once kube-controller-manager runs, it slows every example down, so the requests that start it sort last.
	kubernetes := request.PlacePods != nil || slices.ContainsFunc(request.Objects, isQuota)
	return fmt.Sprint(x.wantedServer() == plane.KarmadaServer, kubernetes, request.Settings.Describe(), len(request.CRDs) > 0)
}
