package nodes_test

import (
	"encoding/json"
	"fmt"
	"slices"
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

// admit asks about the first manifest that is named web, or else about the first.
func admit(t testing.TB, manifests []string) nodes.Input {
	t.Helper()
	resolved, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	input := nodes.Input{Server: admission.New(resolved, nil), Stored: make([]engine.Object, len(manifests))}
	for _, manifest := range manifests {
		data, err := yaml.YAMLToJSON([]byte(manifest))
		require.NoError(t, err, manifest)
		var head struct {
			engine.Ref
			Metadata struct{ Name, Namespace string }
		}
		require.NoError(t, json.Unmarshal(data, &head))
		head.Name, head.Namespace = head.Metadata.Name, head.Metadata.Namespace
		input.Written = append(input.Written, engine.Object{Ref: head.Ref, JSON: data})
	}
	input.Request.Workload = input.Written[max(0, slices.IndexFunc(input.Written, func(object engine.Object) bool { return object.Name == "web" }))].Ref
	var created []engine.Object
	for _, i := range admission.Order(engine.Request{Objects: input.Written, PlacePods: &input.Request}) {
		admitted := input.Server.WithStored(created).Create(input.Written[i])
		require.False(t, admitted.Rejected(), "%s: %v", manifests[i], admitted.Faults)
		input.Stored[i], created = admitted.Stored, append(created, admitted.Stored)
	}
	return input
}

func try(t testing.TB, replicas *int32, manifests ...string) (*engine.PodPlacement, *engine.Problem) {
	t.Helper()
	input := admit(t, manifests)
	input.Request.Replicas = replicas
	return nodes.Place(t.Context(), input)
}

func place(t testing.TB, manifests ...string) *engine.PodPlacement {
	t.Helper()
	placement, problem := try(t, nil, manifests...)
	require.Nil(t, problem)
	return placement
}

// spreads writes each outcome like "2 1 0" or "1 1 +2", where +2 is the pending pods. A -1 is a pod that does not exist.
func spreads(placement *engine.PodPlacement) []string {
	var written []string
	for _, spread := range placement.Spreads {
		text := strings.Trim(fmt.Sprint(spread.Pods), "[]")
		if spread.Pending > 0 {
			text += fmt.Sprintf(" +%d", spread.Pending)
		}
		if spread.Uncreated > 0 {
			text += fmt.Sprintf(" -%d", spread.Uncreated)
		}
		written = append(written, text)
	}
	return written
}

func with(fleet []string, manifests ...string) []string { return append(manifests, fleet...) }

// unlikeNodes are plain nodes and an object that names them all, so that none stands for another.
func unlikeNodes(count int) []string {
	var names []string
	for i := range count {
		names = append(names, fmt.Sprintf("n%d: x", i))
	}
	return append(plainNodes(count), "{apiVersion: v1, kind: ConfigMap, metadata: {name: names}, data: {"+strings.Join(names, ", ")+"}}")
}

const critical = "priorityClassName: system-cluster-critical, "

func quota(hard string) string {
	return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: cap}, spec: {hard: {" + hard + "}}}"
}

// orphan is a Pod with the labels of web.
func orphan(name, spec string) string {
	return strings.Replace(pod("web", spec), "name: web", "name: "+name, 1)
}

func orphanSet(replicas int, spec string) string {
	return strings.Replace(workload("ReplicaSet", "web", fmt.Sprint("replicas: ", replicas), spec), "name: web", "name: old, labels: {app: web}", 1)
}

func autoscaler(least, most int) string {
	return fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: %d, maxReplicas: %d}}`, least, most)
}
