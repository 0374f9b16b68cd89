package nodes_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
)

type spreadCases map[string]struct{ manifests, want []string }

func (cases spreadCases) run(t *testing.T) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, slices.Compact(spreads(place(t, test.manifests...)))) })
	}
}

func TestAdoptionAndAutoscalers(t *testing.T) {
	one := plainNodes(1)
	spreadCases{
		"a ReplicaSet counts its orphans": {with(plainNodes(2), orphan("a", "nodeName: n1"), orphan("b", "nodeName: n1"),
			workload("ReplicaSet", "web", "replicas: 3", "")), []string{"1 2"}},
		"a Deployment adopts no Pod":        {with(one, orphan("a", ""), deployment("web", 2, "")), []string{"2"}},
		"but a ReplicaSet like its own":     {with(one, orphanSet(2, requests("1")), deployment("web", 3, requests("1"))), []string{"3"}},
		"an empty old revision is no rival": {with(one, orphanSet(0, requests("1")), deployment("web", 3, "")), []string{"3"}},
		"an autoscaler's minimum":           {with(one, deployment("web", 1, ""), autoscaler(3, 5)), []string{"3"}},
		"within its bounds":                 {with(one, deployment("web", 4, ""), autoscaler(3, 5)), []string{"4"}},
		"it leaves zero alone":              {with(one, deployment("web", 0, ""), autoscaler(3, 5)), []string{"0"}},
	}.run(t)
}

func TestReplicasOfAJobAreCappedByWrittenCompletions(t *testing.T) {
	for spec, want := range map[string]string{"completions: 2, parallelism: 1": "2", "completions: 1": "1", "": "5"} {
		placement, problem := try(t, new(int32(5)), with(plainNodes(1), job(spec, ""))...)
		require.Nil(t, problem)
		assert.Equal(t, []string{want}, spreads(placement), spec)
	}
}

func TestAdmissionStopsPods(t *testing.T) {
	one := plainNodes(1)
	restricted := "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}"
	spreadCases{
		"a quota":                {with(one, deployment("web", 5, requests("300m")), quota("cpu: 1")), []string{"3 -2"}},
		"less what Pods use":     {with(one, pod("old", "nodeName: n0"), deployment("web", 5, ""), quota("pods: 3")), []string{"2 -3"}},
		"with a nodeName too":    {with(one, deployment("web", 3, "nodeName: n0"), quota("pods: 1")), []string{"1 -2"}},
		"room for all":           {with(one, deployment("web", 2, ""), deployment("db", 2, ""), quota("pods: 4")), []string{"2"}},
		"no ReplicaSet":          {with(one, deployment("web", 2, ""), quota("count/replicasets.apps: 0")), []string{"0 -2"}},
		"numbered pods":          {with(one, workload("StatefulSet", "web", "replicas: 4", podTerm("podAffinity", "web", "matchLabelKeys: [apps.kubernetes.io/pod-index]")), quota("pods: 2")), []string{"2 -2"}},
		"Pod Security":           {with(one, deployment("web", 2, ""), restricted), []string{"0 -2"}},
		"what is taken to exist": {with(one, deployment("web", 2, "serviceAccountName: a, priorityClassName: b")), []string{"2"}},
	}.run(t)

	placement := place(t, with(one, deployment("web", 2, ""), restricted)...)
	assert.Contains(t, placement.Spreads[0].Rejection, "violates PodSecurity")
	assert.Equal(t, placement.Spreads[0].Rejection, placement.Nodes[0].Reason)
}

func TestClaimsThatWaitForTheirPod(t *testing.T) {
	zones := []string{node("a", "zone: a", ""), node("b", "zone: b", "")}
	class := func(more string) string {
		return "{apiVersion: storage.k8s.io/v1, kind: StorageClass, volumeBindingMode: WaitForFirstConsumer, " + more +
			", metadata: {name: late, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}"
	}
	const wanted = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}"
	set := func(replicas int) string {
		return workload("StatefulSet", "web", fmt.Sprintf("replicas: %d, volumeClaimTemplates: [{metadata: {name: data}, %s}]", replicas, wanted), "")
	}
	disk := func(name, zone, size string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, spec: {storageClassName: late, capacity: {storage: %s}, local: {path: /d},
  accessModes: [ReadWriteOnce], nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [%s]}]}]}}}}`, name, size, zone)
	}
	dynamic, static := class("provisioner: disks.example"), class("provisioner: kubernetes.io/no-provisioner")
	onlyInB := class("provisioner: disks.example, allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [b]}]}]")
	spreadCases{
		"a provisioner":       {with(zones, set(4), dynamic), []string{"2 2"}},
		"allowed topologies":  {with(zones, set(3), onlyInB), []string{"0 3"}},
		"a quota on claims":   {with(zones, set(3), onlyInB, quota("requests.storage: 5Gi")), []string{"0 2 -1"}},
		"local disks run out": {with(zones, set(5), static, disk("one", "a", "2Gi"), disk("two", "a", "2Gi"), disk("small", "b", "1Gi")), []string{"2 0 +1 -2"}},
		"a Pod's own claim":   {with(zones, onlyInB, "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, "+wanted+"}", pod("web", mounts)), []string{"0 1"}},
	}.run(t)
}

func TestTheManualClassesEveryController(t *testing.T) {
	manual, err := os.ReadFile("../../../../content/contributing/admission.md")
	require.NoError(t, err)
	var classed, want []string
	for _, row := range regexp.MustCompile(`(?m)^\|([^|]*)\| (?:followed|no effect|not supported) \|`).FindAllSubmatch(manual, -1) {
		for _, name := range regexp.MustCompile("`([a-z][^`]*)`").FindAllSubmatch(row[1], -1) {
			classed = append(classed, string(name[1]))
		}
	}
	for _, name := range upstream.Constants(t, "k8s.io/kubernetes/cmd/kube-controller-manager/names") {
		want = append(want, strings.TrimSuffix(name, "-controller"))
	}
	slices.Sort(want)
	assert.Equal(t, want, slices.Sorted(slices.Values(classed)))
}

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }
