package admission

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
)

func TestEveryDefaultPluginIsClassed(t *testing.T) {
	const options = "k8s.io/kubernetes/pkg/kubeapiserver/options"
	on := upstream.ImportedConstants(t, options, "DefaultOffAdmissionPlugins", "PluginName")
	want := slices.DeleteFunc(upstream.ImportedConstants(t, options, "AllOrderedPlugins", "PluginName"),
		func(name string) bool { return !slices.Contains(on, name) })
	var classed []string
	for _, p := range defaultPlugins {
		classed = append(classed, p.name)
		ways := slices.DeleteFunc([]bool{p.register != nil, p.validate != nil, p.unsupported != nil, p.noEffect != ""}, func(set bool) bool { return !set })
		assert.Len(t, ways, 1, p.name)
	}
	assert.Equal(t, want, classed)
}

func TestTheManualListsEveryPlugin(t *testing.T) {
	manual, err := os.ReadFile("../../../../content/contributing/admission.md")
	require.NoError(t, err)
	for _, p := range defaultPlugins {
		class := "run"
		if p.noEffect != "" {
			class = "no effect"
		} else if p.unsupported != nil {
			class = "not supported"
		}
		assert.True(t, regexp.MustCompile("(?m)^\\|[^|]*`"+p.name+"`[^|]*\\| "+class+" \\|").Match(manual), "%s is %s", p.name, class)
	}
}

func TestWhatAPluginReadsAffectsAdmission(t *testing.T) {
	for _, p := range defaultPlugins {
		for _, kind := range p.reads {
			affects := false
			for name, found := range builtIns() {
				apiVersion := name.WithVersion(found.versions[0]).GroupVersion().String()
				affects = affects || name.Kind == kind && engine.Ref{APIVersion: apiVersion, Kind: kind}.AffectsAdmission()
			}
			assert.True(t, affects, kind)
		}
	}
}

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }
