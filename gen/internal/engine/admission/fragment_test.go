package admission_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const kilnCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kilns.pottery.example}, spec: {
  group: pottery.example, scope: Namespaced, names: {kind: Kiln, plural: kilns}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, required: [fuel], properties: {
      fuel: {type: string}, flue: {type: string}, suspend: {type: boolean},
      firings: {type: array, items: {type: object, properties: {degrees: {type: integer}, hours: {type: integer}}}}},
      x-kubernetes-validations: [{rule: "self.fuel != 'wood' || has(self.flue)", message: "flue is required if the fuel is wood"}]}}}}}]}}`

func TestIdentify(t *testing.T) {
	s := server(t, kilnCRD)
	for fragment, want := range map[string]string{
		`spec: {containers: [{name: a, imagePullPolcy: Always}]}`:    "Pod ",
		`containers: [{name: a, image: b}]`:                          "Pod spec",
		`[{name: a, image: b, args: [c]}]`:                           "Pod spec.containers",
		`spec: {template: {spec: {containers: [{name: a}]}}}`:        "Deployment  shared",
		`metadata: {annotations: {a: true}}`:                         "Pod  shared",
		`replicaScheduling: {replicaSchedulingType: Divided}`:        "PropagationPolicy spec.placement",
		`replicaSchedulign: {replicaSchedulingType: Divided}`:        "PropagationPolicy spec.placement",
		`spec: {placement: {clusterAffinity: {clusterNames: null}}}`: "PropagationPolicy ",
		`tolerations: [{key: a, operator: Exists}]`:                  "Pod spec",
		`resources: {limits: {example.com/gpu: 1}}`:                  "Pod spec shared",
		`firings: [{degrees: hot}]`:                                  "Kiln spec",
		`{kind: Kiln, spec: {suspend: true}}`:                        "Kiln ",

		`spec: {suspend: true}`:                                            "",
		`{kind: Oven, spec: {fuel: wood}}`:                                 "",
		`spec: {podTemplate: {spec: {containers: [{name: a, image: b}]}}}`: "",
		`{metadata: {labels: {a: b}}, spec: {runtime: a}}`:                 "",
		`replicas: 3`: "",
		`{replicaCount: 2, image: {repository: a, tag: b}}`: "",
		`containers: [{name: a, colour: red}]`:              "",
		`containers: [{naem: a, imaeg: b}]`:                 "",
		`containers: {name: a, image: b}`:                   "",
		`scrape_configs: [{job_name: a}]`:                   "",
		`[a, b]`:                                            "",
	} {
		got := ""
		if match := s.Identify(object(t, fragment).JSON); match != nil {
			got = fmt.Sprintf("%s %s%s", match.Kind, jsontree.Path(match.Path), map[bool]string{true: " shared"}[match.Shared])
		}
		assert.Equal(t, want, got, fragment)
	}
}

func TestAbsence(t *testing.T) {
	s := server(t, kilnCRD)
	for text, want := range map[string]engine.Absence{
		service("type: ClusterIP"): engine.Omitted,
		manifest("networking.k8s.io/v1", "Ingress", "spec: {ingressClassName: a}"):                                                                  engine.Omitted,
		manifest("pottery.example/v1", "Kiln", "spec: {suspend: true}"):                                                                             engine.Omitted,
		manifest("pottery.example/v1", "Kiln", "spec: {fuel: wood}"):                                                                                engine.Demanded,
		service("ports: [{port: 80, name: a}, {port: 81}]"):                                                                                         engine.Demanded,
		manifest("batch/v1", "Job", "spec: {template: {spec: {containers: [{name: a, image: b}]}}}"):                                                engine.Defaulted,
		manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", "spec: {preemption: Always, resourceSelectors: [{apiVersion: v1, kind: Pod}]}"): engine.Demanded,
		pod(`containers: [{name: a, image: ""}]`):                                                                                                   "",
		service("ports: [{port: 70000, targetPort: 1}]"):                                                                                            "",
	} {
		faults := s.Create(object(t, text)).Faults
		require.NotEmpty(t, faults, text)
		assert.Equal(t, want, faults[len(faults)-1].Absence, text)
	}
}

func TestFitsBelow(t *testing.T) {
	for field, want := range map[string]bool{"containers: [{name: a}]": true, "containers: [a]": false, "contents: [{name: a}]": false} {
		faults := server(t).Shape(object(t, manifest("apps/v1", "Deployment", field))).Faults
		require.Len(t, faults, 1, field)
		assert.Equal(t, want, faults[0].FitsBelow, field)
	}
}

func TestSchedulerConfiguration(t *testing.T) {
	configuration := func(version, rest string) string {
		return fmt.Sprintf("{apiVersion: kubescheduler.config.k8s.io/%s, kind: KubeSchedulerConfiguration, %s}", version, rest)
	}
	plugin := func(name, args string) string {
		return configuration("v1", fmt.Sprintf("profiles: [{pluginConfig: [{name: %s, args: {%s}}]}]", name, args))
	}
	const args = "profiles[0].pluginConfig[0].args."
	runFaultCases(t, server(t), []faultCase{
		{"valid", plugin("NodeResourcesFit", "scoringStrategy: {type: MostAllocated}"), nil},
		{"a plugin of one's own", plugin("Mine", "any: thing"), nil},
		{"a typo", configuration("v1", "profilez: []"), faults(`unknown-field profilez ~ did you mean "profiles"`)},
		{"out of range", configuration("v1", "percentageOfNodesToScore: 101"), faults("invalid percentageOfNodesToScore")},
		{"a typo in arguments", plugin("InterPodAffinity", "hardWeight: 1"), faults("unknown-field " + args + "hardWeight")},
		{"a wrong type in arguments", plugin("InterPodAffinity", "hardPodAffinityWeight: a"), faults("wrong-type " + args + "hardPodAffinityWeight")},
		{"invalid arguments", plugin("InterPodAffinity", "hardPodAffinityWeight: 101"), faults("invalid " + args + "hardPodAffinityWeight")},
		{"an old version", configuration("v1beta3", "profiles: []"), faults("removed-api apiVersion ~ v1.29")},
	})
}

// BenchmarkIdentify leaves out the building of the index, which the first fragment pays for.
func BenchmarkIdentify(b *testing.B) {
	s, fragment := server(b), object(b, `spec: {template: {spec: {containers: [{name: a, image: b}]}}}`)
	for b.Loop() {
		require.NotNil(b, s.Identify(fragment.JSON))
	}
}
