package admission_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine/admission"
)

func TestCustomResources(t *testing.T) {
	runFaultCases(t, server(t, cacheCRD), []faultCase{
		{"valid", cache("shards: 3, port: http, extra: {any: thing}, range: {low: 1, high: 2}, zones: null"), nil},
		{"all at once", cache("shards: 2, mode: disk, image: a, port: [1, 2]"), faults(
			"unknown-field spec.image", `invalid spec.mode ~ did you mean "Disk"?`, "wrong-type spec.port", "invalid spec.shards")},
		{"required", cache(""), faults("missing spec.shards")},
		{"a wrong type is not also missing", cache("shards: many"), faults("wrong-type spec.shards")},
		{"null item", cache("shards: 3, zones: [null]"), faults("wrong-type spec.zones[0]")},
		{"list type", cache("shards: 3, zones: [a, a]"), faults("invalid spec.zones[1] ~ Duplicate")},
		{"key with dots", cache("shards: 3, sizes: {a.b: 10}"), faults("invalid spec.sizes[a.b]")},
		{"CEL", cache("shards: 3, range: {low: 2, high: 1}"), faults("invalid spec.range ~ low is above high")},
		{"the notice that CEL was skipped has no path", cache("range: {low: 2, high: 1}"), faults("missing spec.shards")},
		{"embedded object", cache("shards: 3, embedded: {apiVersion: v1, metadata: {colour: a}}"),
			faults("missing spec.embedded.kind", "unknown-field spec.embedded.metadata.colour")},
		{"name", strings.Replace(cache("shards: 3"), "web", "Web", 1), faults("invalid metadata.name")},
		{"deprecated version", manifest("store.example/v1beta1", "Cache", ""), faults("deprecated apiVersion")},
	})
}

const legacyCRD = `
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: caches.store.example}
spec:
  group: store.example
  version: v1
  names: {kind: Cache, plural: caches}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            shards: {type: integer, minimum: 3}
            options: {type: object}
`

func TestLegacyCRDServesAsSchema(t *testing.T) {
	runFaultCases(t, server(t, legacyCRD), []faultCase{
		{"what it leaves open", manifest("store.example/v1", "Cache", "spec: {options: {a: b}}, status: {a: b}"), nil},
		{"what it lists", cache("shards: 2, image: a"), faults("unknown-field spec.image", "invalid spec.shards")},
	})
	runFaultCases(t, server(t, legacyCRD+"  preserveUnknownFields: true"), []faultCase{{"unknown fields kept", cache("image: a"), nil}})
}

func TestUnusableCRDLeavesObjectsUnchecked(t *testing.T) {
	for _, c := range []struct{ old, broken, reason string }{
		{"{type: integer, minimum: 3}", "{minimum: 3}", "not structural"},
		{"{type: integer, minimum: 3}", "{type: integer, minimum: three}", "cannot unmarshal"},
		{"{type: integer, minimum: 3}", "{$ref: a}", "$ref"},
		{"enum: [Memory, Disk]", "pattern: '('", "regular expression"},
		{"self.low <= self.high", "self.nothing", "does not compile"},
		{"served: true", "served: false", "serves no version"},
	} {
		admitted := server(t, strings.ReplaceAll(cacheCRD, c.old, c.broken)).Create(object(t, cache("shards: 3, image: a, range: {}")))
		assert.Contains(t, admitted.Unchecked.Text, c.reason)
		assert.Empty(t, admitted.Faults)
		assert.Equal(t, "a", field(t, admitted.Stored.JSON, "spec.image"))
	}
}

func TestCRDsBelongToTheirServer(t *testing.T) {
	lenient := strings.Replace(cacheCRD, "minimum: 3", "minimum: 1", 1)
	small := object(t, cache("shards: 1"))
	assert.True(t, server(t, cacheCRD).Create(small).Rejected())
	assert.False(t, server(t, lenient).Create(small).Rejected())
	assert.False(t, server(t, cacheCRD, lenient).Create(small).Rejected(), "the later one counts")
	assert.NotEmpty(t, server(t).Create(small).Unchecked)

	kind, known := server(t, cacheCRD).Kind("store.example/v1", "Cache")
	assert.True(t, known)
	assert.Equal(t, admission.Kind{Plural: "caches", Namespaced: true}, kind)
}
