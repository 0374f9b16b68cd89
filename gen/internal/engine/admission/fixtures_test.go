package admission_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/settings"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func object(t testing.TB, manifest string) engine.Object {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(manifest))
	require.NoError(t, err)
	return engine.Object{JSON: data}
}

// serverWith holds its settings until the test ends.
func serverWith(t testing.TB, given engine.Settings, crds ...string) *admission.Server {
	t.Helper()
	resolved, err := settings.Resolve(given)
	require.NoError(t, err)
	t.Cleanup(resolved.Hold())
	var objects []engine.Object
	for _, crd := range crds {
		objects = append(objects, object(t, crd))
	}
	return admission.New(resolved, objects)
}

func server(t testing.TB, crds ...string) *admission.Server {
	t.Helper()
	return serverWith(t, engine.Settings{}, crds...)
}

func stored(t testing.TB, s *admission.Server, manifest string) engine.Object {
	t.Helper()
	admitted := s.Create(object(t, manifest))
	require.False(t, admitted.Rejected(), "%+v", admitted.Faults)
	return admitted.Stored
}

// field returns the text of a field, or "-" if it is absent.
func field(t testing.TB, data []byte, path string) string {
	t.Helper()
	parsed, err := jsontree.ParsePath(path)
	require.NoError(t, err)
	if value, ok := jsontree.Get(jsontree.DecodeMap(data), parsed...); ok {
		return jsontree.Text(value)
	}
	return "-"
}

// assertFaults compares all faults in order. Each is wanted as "kind path", and then optionally " ~ " and
// a part of its message or help.
func assertFaults(t *testing.T, faults []engine.Fault, want ...string) {
	t.Helper()
	var wantHeads, heads []string
	for _, fault := range faults {
		heads = append(heads, strings.TrimSpace(string(fault.Kind)+" "+fault.Path))
		assert.NotContains(t, fault.Message, "\n")
	}
	for _, wanted := range want {
		head, _, _ := strings.Cut(wanted, " ~ ")
		wantHeads = append(wantHeads, head)
	}
	require.Equal(t, wantHeads, heads, "%+v", faults)
	for i, wanted := range want {
		_, part, _ := strings.Cut(wanted, " ~ ")
		assert.Contains(t, faults[i].Message+" | "+faults[i].Help, part)
	}
}

type faultCase struct {
	name, manifest string
	want           []string
}

func faults(want ...string) []string { return want }

func runFaultCases(t *testing.T, s *admission.Server, cases []faultCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			admitted := s.Create(object(t, c.manifest))
			require.Empty(t, admitted.Unchecked)
			assertFaults(t, admitted.Faults, c.want...)
			assert.Equal(t, admitted.Rejected(), admitted.Stored.JSON == nil)
			for range 5 {
				require.Equal(t, admitted, s.Create(object(t, c.manifest)), "the same request gives the same result")
			}
		})
	}
}

func module(t *testing.T, path, property string) string {
	t.Helper()
	out, err := exec.Command("go", "list", "-m", "-f", "{{."+property+"}}", path).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(out))
}

// manifest writes an object named web. rest holds its other fields, in flow style.
func manifest(apiVersion, kind, rest string) string {
	return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: web}, " + rest + "}"
}

const container = "{name: main, image: web:1}"

func pod(spec string) string     { return manifest("v1", "Pod", "spec: {"+spec+"}") }
func service(spec string) string { return manifest("v1", "Service", "spec: {"+spec+"}") }

func deployment(spec, podSpec string) string {
	return manifest("apps/v1", "Deployment",
		"spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"+podSpec+"}}, "+spec+"}")
}

func job(spec string) string {
	return manifest("batch/v1", "Job", "spec: {template: {spec: {restartPolicy: Never, containers: ["+container+"]}}, "+spec+"}")
}

func policy(spec string) string {
	return manifest("policy.karmada.io/v1alpha1", "PropagationPolicy",
		"spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], "+spec+"}")
}

func customization(name, rules string) string {
	return "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: " + name +
		"}, spec: {target: {apiVersion: a.example/v1, kind: A}, customizations: {" + rules + "}}}"
}

const cacheCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.store.example}
spec:
  group: store.example
  scope: Namespaced
  names: {kind: Cache, plural: caches}
  versions:
    - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {ready: {type: boolean}}}
            spec:
              type: object
              required: [shards]
              properties:
                shards: {type: integer, minimum: 3}
                mode: {type: string, enum: [Memory, Disk], default: Memory}
                port: {x-kubernetes-int-or-string: true}
                zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                sizes: {type: object, additionalProperties: {type: integer, maximum: 9}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                embedded: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                engine:
                  type: string
                  x-kubernetes-validations: [{rule: self == oldSelf, message: engine is immutable}]
                range:
                  type: object
                  properties: {low: {type: integer}, high: {type: integer}}
                  x-kubernetes-validations: [{rule: self.low <= self.high, message: low is above high}]
`

func cache(spec string) string { return manifest("store.example/v1", "Cache", "spec: {"+spec+"}") }
