package nodes_test

import (
	"context"
	"fmt"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/nodes"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

const (
	dedicated = "taints: [{key: dedicated, effect: NoSchedule}]"
	zoneSkew  = "topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, %s}]"
	mounts    = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
)

func boundVolume(mode, size string) []string {
	return []string{
		`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [` + mode + `],
  csi: {driver: disks.example, volumeHandle: one}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}]}}}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
  spec: {volumeName: disk, accessModes: [` + mode + `], resources: {requests: {storage: ` + size + `}}}}`,
	}
}

func TestSpreads(t *testing.T) {
	two, three := plainNodes(2), plainNodes(3)
	zones := []string{node("a", "zone: a", ""), node("b", "zone: b", dedicated)}
	apart := podTerm("podAntiAffinity", "web", "")
	elsewhere := strings.Replace(pod("db", "nodeName: n1"), "metadata: {", "metadata: {namespace: data, ", 1)
	// A bare pod with a request goes to the larger node, unless something else weighs in.
	uneven := []string{strings.Replace(node("large", "", ""), `cpu: "4"`, `cpu: "8"`, 1), node("small", "", "")}
	sibling := strings.Replace(pod("web", "nodeName: large"), "name: web", "name: sibling", 1)
	urgent := "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000, preemptionPolicy: Never}"

	for name, test := range map[string]struct{ manifests, want []string }{
		"equal nodes tie":           {with(three, pod("web", "")), []string{"1 0 0", "0 1 0", "0 0 1"}},
		"ties that meet again":      {with(three, deployment("web", 6, "")), []string{"2 2 2"}},
		"a remainder ties":          {with(two, deployment("web", 3, "")), []string{"2 1", "1 2"}},
		"no replicas":               {with(two, deployment("web", 0, "")), []string{"0 0"}},
		"a paused Deployment":       {with(two, workload("Deployment", "web", "replicas: 2, paused: true", "")), []string{"0 0"}},
		"a Deployment spreads":      {with(uneven, deployment("web", 2, requests("100m"))), []string{"1 1"}},
		"a ReplicaSet spreads":      {with(uneven, workload("ReplicaSet", "web", "replicas: 2", requests("100m"))), []string{"1 1"}},
		"a StatefulSet spreads":     {with(uneven, workload("StatefulSet", "web", "replicas: 2", requests("100m"))), []string{"1 1"}},
		"a bare pod does not":       {with(uneven, pod("web", requests("1")), sibling), []string{"1 0"}},
		"resources run out":         {with(two, deployment("web", 5, requests("2"))), []string{"2 2 +1"}},
		"far more than fit":         {with(two, deployment("web", engine.MaxReplicas, requests("4"))), []string{"1 1 +99998"}},
		"limits imply requests":     {with(two, deployment("web", 3, `containers: [{name: main, image: app, resources: {limits: {cpu: "3"}}}]`)), []string{"1 1 +1"}},
		"running pods take room":    {with(two, pod("web", requests("2")), pod("old", "nodeName: n0, "+requests("3"))), []string{"0 1"}},
		"an earlier Pod goes first": {with(two, pod("old", requests("3")), deployment("web", 2, requests("3"))), []string{"1 0 +1", "0 1 +1"}},
		"host ports":                {with(two, deployment("web", 3, "containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}]}]")), []string{"1 1 +1"}},
		"host network ports":        {with(two, deployment("web", 3, "hostNetwork: true, containers: [{name: main, image: app, ports: [{containerPort: 80}]}]")), []string{"1 1 +1"}},
		"a taint":                   {with(zones, deployment("web", 2, "")), []string{"2 0"}},
		"a toleration":              {with(zones, deployment("web", 2, "tolerations: [{key: dedicated, operator: Exists}]")), []string{"1 1"}},
		"a cordon":                  {[]string{pod("web", ""), node("a", "", "unschedulable: true"), node("b", "", "")}, []string{"0 1"}},
		"a node not ready": {[]string{pod("web", ""), node("b", "", ""),
			strings.Replace(node("a", "", ""), "status: {", `status: {conditions: [{type: Ready, status: "False"}], `, 1)}, []string{"1 0"}},
		"skew counts a tainted zone":      {with(zones, deployment("web", 3, fmt.Sprintf(zoneSkew, ""))), []string{"1 0 +2"}},
		"unless taints are honoured":      {with(zones, deployment("web", 3, fmt.Sprintf(zoneSkew, "nodeTaintsPolicy: Honor"))), []string{"3 0"}},
		"anti-affinity":                   {with(two, deployment("web", 3, apart)), []string{"1 1 +1"}},
		"affinity to itself":              {with(two, deployment("web", 3, podTerm("podAffinity", "web", ""))), []string{"3 0", "0 3"}},
		"another pod's anti-affinity":     {with(two, pod("web", ""), pod("db", "nodeName: n0, "+apart)), []string{"0 1"}},
		"affinity stays in its namespace": {with(two, pod("web", podTerm("podAffinity", "db", "")), elsewhere), []string{"0 0 +1"}},
		"a namespace by its implied label": {with(two, pod("web",
			podTerm("podAffinity", "db", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: data}}")), elsewhere), []string{"0 1"}},
		"a namespace by its own label": {with(two, pod("web", podTerm("podAffinity", "db", "namespaceSelector: {matchLabels: {team: data}}")),
			elsewhere, "{apiVersion: v1, kind: Namespace, metadata: {name: data, labels: {team: data}}}"), []string{"0 1"}},
		"a pending pod is retried": {with(two, pod("web", podTerm("podAffinity", "cache", "")), pod("cache", podTerm("podAffinity", "db", "")),
			pod("db", "nodeSelector: {kubernetes.io/hostname: n1}")), []string{"0 1"}},
		"a Service spreads bare pods": {with(uneven, pod("web", requests("1")), sibling,
			"{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}}"), []string{"0 1"}},
		"the template hash tells Deployments apart": {with(two, deployment("web", 2, podTerm("podAntiAffinity", "web", "matchLabelKeys: [pod-template-hash]")),
			strings.Replace(deployment("web", 2, requests("10m")), "name: web", "name: old", 1)), []string{"1 1"}},
		"a parallel StatefulSet": {with(two, workload("StatefulSet", "web", "replicas: 5, podManagementPolicy: Parallel", apart)), []string{"1 1 +3"}},
		"StatefulSet ordinals": {with(two, workload("StatefulSet", "web", "replicas: 3, ordinals: {start: 5}, podManagementPolicy: Parallel", ""),
			pod("db", `nodeName: n0, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname,
  labelSelector: {matchExpressions: [{key: apps.kubernetes.io/pod-index, operator: In, values: ["5", "6"]}]}}]}}`)), []string{"1 2"}},
		"a Job runs its parallelism": {with(two, job("parallelism: 2, completions: 9", requests("3"))), []string{"1 1"}},
		"but no more than it needs":  {with(two, job("parallelism: 9, completions: 3, completionMode: Indexed", requests("3"))), []string{"1 1 +1"}},
		"a suspended Job":            {with(two, job("suspend: true", "")), []string{"0 0"}},
		"a DaemonSet": {[]string{workload("DaemonSet", "web", "", ""),
			node("a", "", ""), node("b", "", dedicated), node("c", "", "unschedulable: true")}, []string{"1 0 1"}},
		"a DaemonSet on a full node": {with(two, workload("DaemonSet", "web", "", requests("2")), pod("old", "nodeName: n0, "+requests("3"))), []string{"0 1 +1"}},
		"a named node":               {with(zones, pod("web", "nodeName: b")), []string{"0 1"}},
		"a scheduling gate":          {with(two, pod("web", "schedulingGates: [{name: example.com/hold}]")), []string{"0 0 +1"}},
		"a LimitRange's defaults": {with(two, deployment("web", 3, ""),
			`{apiVersion: v1, kind: LimitRange, metadata: {name: all}, spec: {limits: [{type: Container, defaultRequest: {cpu: "3"}}]}}`), []string{"1 1 +1"}},
		"a RuntimeClass's nodes": {with(two, pod("web", "runtimeClassName: sandbox"),
			"{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc, scheduling: {nodeSelector: {kubernetes.io/hostname: n1}}}"), []string{"0 1"}},
		"priority that never preempts": {with(plainNodes(1), pod("web", "priorityClassName: urgent, "+requests("3")), pod("old", "nodeName: n0, "+requests("3")), urgent), []string{"0 +1"}},
		"preemption that cannot help":  {with(two, pod("web", "priorityClassName: system-cluster-critical, "+requests("5")), deployment("old", 2, "")), []string{"0 0 +1"}},
		"a bound volume":               {with(append(boundVolume("ReadWriteOnce", "1Gi"), two...), deployment("web", 2, mounts)), []string{"0 2"}},
		"a volume for one pod":         {with(append(boundVolume("ReadWriteOncePod", "1Gi"), two...), deployment("web", 2, mounts)), []string{"0 1 +1"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, spreads(place(t, test.manifests...))) })
	}
}

func TestVerdicts(t *testing.T) {
	prefers := `affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
  {weight: 10, preference: {matchExpressions: [{key: fast, operator: Exists}]}},
  {weight: 30, preference: {matchExpressions: [{key: near, operator: Exists}]}}]}}`
	placement := place(t, pod("web", prefers), node("a", "fast: x", ""), node("b", "fast: x, near: x", ""), node("c", "near: x", dedicated))
	require.True(t, placement.Scored)
	a, b := placement.Nodes[0], placement.Nodes[1]
	assert.Equal(t, []int64{10, 25, 40, 100}, []int64{a.Weight, a.Score, b.Weight, b.Score})
	assert.Contains(t, b.Scores, engine.PluginScore{Plugin: "NodeAffinity", Score: 200})
	assert.Equal(t, int64(150), b.Total-a.Total)
	assert.Equal(t, engine.NodeVerdict{Node: "c", FilteredBy: "TaintToleration", Reason: "node(s) had untolerated taint(s)"}, placement.Nodes[2])

	t.Run("a lone node is scored too", func(t *testing.T) {
		lone := place(t, pod("web", prefers), node("a", "fast: x", "")).Nodes[0]
		assert.Equal(t, []int64{10, 100}, []int64{lone.Weight, lone.Score})
	})
	t.Run("a node that PreFilter rules out", func(t *testing.T) {
		byName := `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}`
		verdicts := place(t, with(plainNodes(2), pod("web", byName))...).Nodes
		assert.Equal(t, "NodeAffinity", verdicts[0].FilteredBy)
		assert.True(t, verdicts[1].Eligible)
	})
	t.Run("an earlier tie changes the view", func(t *testing.T) {
		placement := place(t, with(plainNodes(2), pod("web", podTerm("podAffinity", "db", "")), pod("db", ""))...)
		require.Equal(t, []string{"1 0", "0 1"}, spreads(placement))
		for winner, spread := range placement.Spreads {
			assert.True(t, spread.Nodes[winner].Eligible)
			assert.Equal(t, "InterPodAffinity", spread.Nodes[1-winner].FilteredBy)
		}
	})
}

func TestPendingReason(t *testing.T) {
	placement := place(t, pod("web", requests("5")), node("a", "", ""), node("b", "", dedicated))
	assert.Equal(t, "0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s). no new claims to deallocate, "+
		"preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.", placement.Spreads[0].PendingReason)
}

func TestOrderedReadyWaitsOnAPendingPod(t *testing.T) {
	for name, more := range map[string]string{"identical": "", "told apart": "mismatchLabelKeys: [statefulset.kubernetes.io/pod-name]"} {
		t.Run(name, func(t *testing.T) {
			placement := place(t, with(plainNodes(2), workload("StatefulSet", "web", "replicas: 5", podTerm("podAntiAffinity", "web", more)))...)
			assert.Equal(t, []string{"1 1 +1 -2"}, spreads(placement))
		})
	}
}

func TestReplicasReplaceTheCount(t *testing.T) {
	placement, problem := try(t, new(int32(4)), with(plainNodes(2), deployment("web", 1, ""))...)
	require.Nil(t, problem)
	assert.Equal(t, []string{"2 2"}, spreads(placement))

	_, problem = try(t, new(int32(4)), with(plainNodes(2), pod("web", ""))...)
	require.NotNil(t, problem)
	assert.Equal(t, "Pod/web has no replica count to replace", problem.Message)
}

func TestProblems(t *testing.T) {
	two := plainNodes(2)
	for name, test := range map[string]struct {
		manifests []string
		kind      engine.ProblemKind
		says      string
	}{
		"no nodes":                  {[]string{pod("web", "")}, engine.BadRequest, "no nodes"},
		"no workload":               {with(two, "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}"), engine.BadRequest, "ConfigMap/web has no pods"},
		"an unknown node":           {with(two, pod("web", "nodeName: n7")), engine.BadRequest, `the node "n7"`},
		"a named node that is full": {with(two, deployment("web", 2, "nodeName: n0, "+requests("3"))), engine.Unsupported, "kubelet would fail the pod (Insufficient cpu)"},
		"another scheduler":         {with(two, pod("web", "schedulerName: volcano")), engine.Unsupported, `the scheduler "volcano"`},
		"a missing claim":           {with(two, pod("web", mounts)), engine.Unsupported, "unbound volume claim"},
		"a small volume":            {with(append(boundVolume("ReadWriteOnce", "2Gi"), two...), pod("web", mounts)), engine.Unsupported, "unbound volume claim"},
		"claim templates": {with(two, workload("StatefulSet", "web",
			"volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]", "")),
			engine.Unsupported, "unbound volume claim"},
		"a resource claim": {with(two, pod("web", "resourceClaims: [{name: gpu, resourceClaimName: gpu}]")), engine.Unsupported, "resource claims"},
		"a class that decides": {with(two, deployment("web", 2, "priorityClassName: gold, "+requests("3")), pod("old", "nodeName: n0, "+requests("3"))),
			engine.Unsupported, "PriorityClass/gold, which the example does not show"},
		"an unknown runtime":   {with(two, pod("web", "runtimeClassName: kata")), engine.Unsupported, "RuntimeClass/kata"},
		"an evicting taint":    {[]string{pod("web", "nodeName: a"), node("a", "", "taints: [{key: gone, effect: NoExecute}]")}, engine.Unsupported, "untolerated taint gone"},
		"an invalid pod":       {with(two, deployment("web", 1, "containers: [{name: main, image: ' app'}]")), engine.BadRequest, "would reject each Pod of Deployment/web"},
		"a race for a quota":   {with(two, deployment("web", 2, ""), deployment("db", 2, ""), quota("pods: 3")), engine.Unsupported, "would race for it"},
		"part of a DaemonSet":  {with(two, workload("DaemonSet", "web", "", ""), quota("pods: 1")), engine.Unsupported, "any of the nodes"},
		"a later orphan":       {with(two, workload("ReplicaSet", "web", "", ""), orphan("late", "")), engine.Unsupported, "would adopt Pod/late"},
		"too many orphans":     {with(two, orphan("a", ""), orphan("b", ""), workload("ReplicaSet", "web", "", "")), engine.Unsupported, "more than it needs"},
		"a DaemonSet's orphan": {with(two, orphan("a", ""), workload("DaemonSet", "web", "", "")), engine.Unsupported, "would adopt Pod/a"},
		"a rollout":            {with(two, orphanSet(1, requests("1")), deployment("web", 1, "")), engine.Unsupported, "would adopt ReplicaSet/old"},
		"scaling down":         {with(two, deployment("web", 9, ""), autoscaler(1, 3)), engine.Unsupported, "would scale Deployment/web down"},
		"a CronJob": {with(two, pod("web", ""), "{apiVersion: batch/v1, kind: CronJob, metadata: {name: tick}, spec: {schedule: '@daily', "+
			"jobTemplate: {spec: {template: {spec: "+podSpec("restartPolicy: Never")+"}}}}}"), engine.Unsupported, "CronJob/tick"},
		"another controller": {with(two, pod("web", ""), "{apiVersion: a.example/v1, kind: Herd, metadata: {name: a}, spec: {template: {spec: "+podSpec("")+"}}}"),
			engine.Unsupported, "Herd/a has a pod template"},
		"labels of bound pods": {with(two, pod("web", strings.Replace(podTerm("podAffinity", "east", ""), "app:", "topology.kubernetes.io/zone:", 1))),
			engine.Unsupported, "zone or region labels"},
		"a disruption budget": {with(plainNodes(1), pod("old", "nodeName: n0, "+requests("3")), pod("web", critical+requests("3")),
			"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: keep}, spec: {minAvailable: 1, selector: {matchLabels: {app: old}}}}"),
			engine.Unsupported, "PodDisruptionBudget"},
		"too many orders":   {with(unlikeNodes(6), deployment("web", 9, ""), deployment("db", 9, ""), deployment("cache", 9, "")), engine.Unsupported, "too many orders"},
		"sampled nodes":     {with(plainNodes(scheduling.MaxEligible+1), pod("web", "")), engine.Unsupported, "101 nodes are eligible"},
		"too many pods":     {with(two, deployment("web", engine.MaxReplicas+1, "")), engine.OverLimit, "100001 pods"},
		"too many outcomes": {with(unlikeNodes(50), deployment("web", 2, "")), engine.OverLimit, "more than 1000 ways"},
		"too many ties":     {with(unlikeNodes(30), deployment("web", 30, "")), engine.OverLimit, "too many ways"},
	} {
		t.Run(name, func(t *testing.T) {
			placement, problem := try(t, nil, test.manifests...)
			require.NotNil(t, problem)
			assert.Nil(t, placement)
			assert.Equal(t, test.kind, problem.Kind)
			assert.Contains(t, problem.Message, test.says)
		})
	}
}

func TestConcurrentPlacementsAgreeAndLeaveNothingRunning(t *testing.T) {
	input := admit(t, with(plainNodes(4), deployment("web", 6, requests("1")), pod("db", requests("3"))))
	want, problem := nodes.Place(t.Context(), input)
	require.Nil(t, problem)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got, _ := nodes.Place(context.Background(), input)
			assert.Equal(t, want, got)
		})
	}
	group.Wait()
	assert.Eventually(t, func() bool {
		var stacks strings.Builder
		return pprof.Lookup("goroutine").WriteTo(&stacks, 1) == nil && !strings.Contains(stacks.String(), "k8s.io/")
	}, time.Minute, 10*time.Millisecond)
}

func BenchmarkPlace(b *testing.B) {
	for name, manifests := range map[string][]string{
		"one pod":          with(plainNodes(3), pod("web", "")),
		"ten on ten":       with(plainNodes(10), deployment("web", 10, "")),
		"limit, 14 nodes":  with(unlikeNodes(14), deployment("web", 28, podTerm("podAntiAffinity", "web", ""))),
		"limit, 100 nodes": with(unlikeNodes(100), deployment("web", 100, "")),
		"limit, many terms": with(plainNodes(5), deployment("web", 500, "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: ["+
			strings.Repeat("{weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}},", 200)+"]}}")),
		"limit, four terms": with(plainNodes(5), deployment("web", 500, "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: ["+
			strings.Repeat("{weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}},", 4)+"]}}")),
		"limit, many pods": with(plainNodes(5), deployment("web", 500, "")),
	} {
		b.Run(name, func(b *testing.B) {
			input := admit(b, manifests)
			for b.Loop() {
				nodes.Place(b.Context(), input)
			}
		})
	}
}
