package catalog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
)

func placeOf(t *testing.T, kinds []*Kind, name, path string) *Place {
	t.Helper()
	at := slices.IndexFunc(kinds, func(kind *Kind) bool { return kind.Name == name })
	require.GreaterOrEqual(t, at, 0, name)
	place := kinds[at].Top()
	for step := range strings.SplitSeq(path, ".") {
		require.NotNil(t, place.Object.Field(step), path)
		place = place.Child(place.Object.Field(step))
	}
	return place
}

func TestDefaultsAreThoseOfAdmission(t *testing.T) {
	for _, c := range []struct {
		kind, path string
		want       Default
	}{
		{"PropagationPolicy", "spec.placement.replicaScheduling.replicaSchedulingType", Default{Values: []string{"Divided"}, WithoutParent: "Duplicated"}},
		{"PropagationPolicy", "spec.failover.application.gracePeriodSeconds", Default{Values: []string{"600"}}},
		{"PropagationPolicy", "spec.resourceSelectors.namespace", Default{Copied: true}},
		{"Deployment", "spec.strategy.rollingUpdate.maxSurge", Default{Values: []string{"25%"}, WithoutParent: "25%"}},
		{"Pod", "spec.containers.imagePullPolicy", Default{Values: []string{"IfNotPresent", "Always"}}},
		{"Service", "spec.externalTrafficPolicy", Default{Values: []string{"Cluster"}}},
		{"Service", "spec.ports.port", Default{}},
	} {
		assert.Equal(t, c.want, placeOf(t, Kinds(), c.kind, c.path).Default(), c.path)
	}
}

// The table is read from Go types. Upstream's own schemas must have the same fields, and allow no other values.
func TestKarmadaKindsAgreeWithTheirCRDs(t *testing.T) {
	compared := 0
	for _, definition := range crds.All() {
		if !strings.HasSuffix(definition.Group, ".karmada.io") {
			continue
		}
		FromCRD(definition.JSON())[0].Top().Walk(func(theirs *Place) {
			ours := placeOf(t, Kinds(), definition.Kind, theirs.Path())
			if theirs.Closed {
				compared++
				assert.ElementsMatch(t, theirs.Values, ours.Values, "%s %s", definition.Kind, theirs.Path())
			}
		})
	}
	assert.Greater(t, compared, 50)
}

func TestPrograms(t *testing.T) {
	byName := map[string]*Program{}
	for _, program := range Programs() {
		byName[program.Name] = program
	}
	assert.Equal(t, "8443", byName["karmada-webhook"].Flag("secure-port").Default)
	assert.Nil(t, byName["karmada-scheduler"].Flag("secure-port"))
	assert.NotNil(t, byName["karmada-scheduler"].Flag("log_dir"))
	assert.NotNil(t, byName["kubectl rollout undo"].Flag("kubeconfig"), "a subcommand inherits flags")
	assert.True(t, byName["kubectl"].Flag("cache-dir").Varies)
	assert.Equal(t, "Beta", byName["karmada-controller-manager"].Gates["Failover"].Stage)
	assert.Equal(t, "GA", byName["kube-scheduler"].Gates["SidecarContainers"].Stage, "--help hides such a gate, and the program takes it")
	assert.Nil(t, byName["kube-apiserver"].Gates["Failover"])
	assert.Nil(t, byName["karmada-aggregated-apiserver"].Gates["SidecarContainers"])
}

func TestFromCRD(t *testing.T) {
	kinds := FromCRD(json.RawMessage(`{"spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": [
		{"name": "v1alpha1"},
		{"name": "v1", "storage": true, "schema": {"openAPIV3Schema": {"properties": {"spec": {"properties": {
			"extra": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
			"parts": {"type": "array", "items": {"properties": {
				"finish": {"type": "string", "enum": ["Matt", "Gloss"], "default": "Matt", "description": "How it\nshines."}}}}}}}}}}]}}`))
	require.Len(t, kinds, 1)
	finish := placeOf(t, kinds, "Widget", "spec.parts.finish")
	assert.Equal(t, Field{Name: "finish", Type: String, Nullable: true, Doc: "How it shines.", Values: []string{"Matt", "Gloss"}, Closed: true}, *finish.Field)
	assert.Equal(t, []string{"Matt"}, finish.Default().Values)
	assert.Equal(t, "[]object", finish.Parent.TypeName())
	assert.True(t, placeOf(t, kinds, "Widget", "spec.extra").Open)
	assert.True(t, placeOf(t, kinds, "Widget", "metadata.labels").Map)
	assert.Empty(t, FromCRD(json.RawMessage(`{"spec": 1}`)))
}

func TestDescribe(t *testing.T) {
	long := "It goes on" + strings.Repeat(" and on", 40) + "."
	assert.Equal(t, Description{Summary: "Size is e.g. Large.", Default: "Defaults to 3.", Deprecated: "use Scale."},
		Describe("Size is e.g. Large. "+long+" Defaults to 3.\n\nDeprecated: use Scale."))
}

func TestLacks(t *testing.T) {
	for path, want := range map[string]bool{
		"spec.template.spec.containers.0.env.1.name":            false,
		"spec.template.spec.containers.0.env.1.colour":          true,
		"spec.template.spec.containers.0.Image":                 true,
		"spec.template.spec.containers.0.resources.limits.chip": false,
		"metadata.labels.anything":                              false,
		"metadata.label":                                        true,
	} {
		assert.Equal(t, want, Lacks("apps/v1", "Deployment", strings.Split(path, ".")), path)
	}
	assert.False(t, Lacks("example.com/v1", "Deployment", []string{"anything"}))
}

func TestASummaryDoesNotEndWithTheNumberOfAnItem(t *testing.T) {
	long := strings.Repeat("And so on, ", 30) + "to the end."
	assert.Equal(t, "It picks.", Describe("It picks. Note: 1. "+long).Summary)
	assert.Equal(t, "It picks. Note: 1. Not both.", Describe("It picks. Note: 1. Not both. 2. "+long).Summary)
	assert.Equal(t, "Defaults to 1.", Describe("Defaults to 1. "+long).Default)
}
