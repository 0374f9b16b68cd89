package nodes_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/nodes"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

// node has 4 CPUs. labels and spec are the insides of YAML flow mappings.
func node(name, labels, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}, spec: {%s},
  status: {allocatable: {pods: "110", cpu: "4", memory: 16Gi}}}`, name, labels, spec)
}

func plainNodes(count int) []string {
	var fleet []string
	for i := range count {
		fleet = append(fleet, node(fmt.Sprintf("n%d", i), "", ""))
	}
	return fleet
}

// podSpec adds a container, unless spec has its own.
func podSpec(spec string) string {
	if strings.Contains(spec, "containers:") {
		return "{" + spec + "}"
	}
	return "{containers: [{name: main, image: app}], " + spec + "}"
}

func pod(name, spec string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %[1]s}}, spec: %s}", name, podSpec(spec))
}

func workload(kind, name, own, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: %[4]s}, %[3]s}}`, kind, name, own, podSpec(spec))
}

func deployment(name string, replicas int, spec string) string {
	return workload("Deployment", name, fmt.Sprintf("replicas: %d", replicas), spec)
}

func job(own, spec string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: %s}, %s}}",
		podSpec("restartPolicy: Never, "+spec), own)
}

func requests(cpu string) string {
	return `containers: [{name: main, image: app, resources: {requests: {cpu: "` + cpu + `"}}}]`
}

// podTerm is a required podAffinity or podAntiAffinity term on the hostname.
func podTerm(kind, app, more string) string {
	return fmt.Sprintf(`affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [
  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}, %s}]}}`, kind, app, more)
}

func admit(t testing.TB, manifests []string) (*admission.Server, []engine.Object) {
	t.Helper()
	resolved, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	server := admission.New(resolved, nil)
	var stored []engine.Object
	for _, manifest := range manifests {
		data, err := yaml.YAMLToJSON([]byte(manifest))
		require.NoError(t, err, manifest)
		var head struct {
			engine.Ref
			Metadata struct{ Name, Namespace string }
		}
		require.NoError(t, json.Unmarshal(data, &head))
		head.Name, head.Namespace = head.Metadata.Name, head.Metadata.Namespace
		admitted := server.Create(engine.Object{Ref: head.Ref, JSON: data})
		require.False(t, admitted.Refused(), "%s: %v", manifest, admitted.Faults)
		stored = append(stored, admitted.Stored)
	}
	return server, stored
}

// try places the first manifest's pods.
func try(t testing.TB, replicas *int32, manifests ...string) (*engine.PodPlacement, *engine.Problem) {
	t.Helper()
	server, stored := admit(t, manifests)
	return nodes.Place(t.Context(), server, stored, engine.PlacePods{Workload: stored[0].Ref, Replicas: replicas})
}

func place(t testing.TB, manifests ...string) *engine.PodPlacement {
	t.Helper()
	placement, problem := try(t, nil, manifests...)
	require.Nil(t, problem)
	return placement
}

// spreads writes each outcome like "2 1 0" or "1 1 +2", where +2 is the pending pods.
func spreads(placement *engine.PodPlacement) []string {
	var written []string
	for _, spread := range placement.Spreads {
		text := strings.Trim(fmt.Sprint(spread.Pods), "[]")
		if spread.Pending > 0 {
			text += fmt.Sprintf(" +%d", spread.Pending)
		}
		written = append(written, text)
	}
	return written
}

func with(fleet []string, manifests ...string) []string { return append(manifests, fleet...) }
