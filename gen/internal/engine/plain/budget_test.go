package plain_test

import (
	"fmt"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

// workloads has a manifest of each kind, with so many pods.
func workloads(pods int) enginetest.Files {
	const template = "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}], restartPolicy: %s}}"
	set := func(kind, fields string) string {
		return fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {%s selector: {matchLabels: {app: web}}, "+template+"}}", kind, fields, "Always")
	}
	job := func(parallelism int) string {
		return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {completions: %d, parallelism: %d, "+template+"}}", pods, parallelism, "Never")
	}
	replicas := fmt.Sprintf("replicas: %d,", pods)
	return enginetest.Files{
		"deployment": set("Deployment", replicas), "statefulset": set("StatefulSet", replicas), "daemonset": set("DaemonSet", ""),
		"job": job(pods), "serial-job": job(1),
	}
}

const roomyMember = `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: east}, spec: {syncMode: Push},
  status: {resourceSummary: {allocatable: {pods: "5000"}}}}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {placement: {}, resourceSelectors: [
  {apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: StatefulSet}, {apiVersion: batch/v1, kind: Job}]}}`

func TestAThousandPodsFit(t *testing.T) {
	for _, file := range []string{"deployment", "statefulset", "job", "serial-job"} {
		t.Run(file, func(t *testing.T) {
			steps := enginetest.Steps(t, workloads(1000), "kubectl apply -f "+file, "kubectl get pods")
			reply := lastReply(trialOf(t, enginetest.OnPlain(t, nodes("elm", "oak", "yew"), steps)).Branches[0])
			assert.Len(t, enginetest.Column(reply, "NAME"), 1000, reply.Unsupported)
		})
	}
	for _, file := range []string{"deployment", "statefulset", "job"} {
		t.Run(file+" on a member", func(t *testing.T) {
			steps := enginetest.Steps(t, workloads(1000), "kubectl apply -f "+file, "kubectl --context east get pods")
			reply := lastReply(trialOf(t, enginetest.OnKarmada(t, roomyMember, steps)).Branches[0])
			assert.Len(t, enginetest.Column(reply, "NAME"), 1000, reply.Unsupported)
		})
	}
}

func TestPastTheBudgetTheEarlierRepliesStand(t *testing.T) {
	files := workloads(1000)
	files["large"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: large}, data: {text: " + strings.Repeat("x", 900_000) + "}}"
	restarts := append([]string{"kubectl apply -f deployment"}, slices.Repeat([]string{"kubectl rollout restart deployment/web"}, 100)...)
	for name, test := range map[string]struct {
		request func(testing.TB, string, []engine.Step) engine.Request
		given   string
		lines   []string
	}{
		"pods":             {enginetest.OnPlain, "", restarts},
		"pods on a member": {enginetest.OnKarmada, roomyMember, restarts},
		"output":           {enginetest.OnPlain, "", append([]string{"kubectl create -f large"}, slices.Repeat([]string{"kubectl get configmap large -o jsonpath={.data.text}"}, 1000)...)},
	} {
		t.Run(name, func(t *testing.T) {
			result := run(t, test.request(t, test.given, enginetest.Steps(t, files, test.lines...)))
			require.NotNil(t, result.Problem)
			assert.Contains(t, result.Problem.Message, cluster.ErrOverBudget.Error())
			require.Greater(t, result.Problem.Step, 1)
			replies := enginetest.Replies(result.Trials[0].Branches[0])
			require.Len(t, replies, result.Problem.Step-1)
			assert.Contains(t, replies[0].Lines[0].Text, "created")
		})
	}
}

// busyRequests start every controller, fork at ties and at a later moment, and end in a problem.
func busyRequests(t *testing.T) []engine.Request {
	t.Helper()
	files := workloads(3)
	files["controller"] = "{apiVersion: v1, kind: ReplicationController, metadata: {name: old}, spec: {template: {metadata: {labels: {app: old}}, spec: {containers: [{name: a, image: a}]}}}}"
	files["patient"] = `{apiVersion: v1, kind: Pod, metadata: {name: patient}, spec: {nodeName: elm, containers: [{name: a, image: a}],
		tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 60}]}}`
	lines := []string{
		"kubectl create namespace shop", "kubectl create quota all -n shop --hard=pods=20", "kubectl apply -n shop -f deployment -f statefulset -f daemonset -f job -f controller",
		"kubectl create configmap keys -n shop --from-literal=a=1 --from-literal=b=2 --from-literal=c=3", "kubectl set env -n shop deployment/web --from=configmap/keys",
		"kubectl label -n shop pods --all --list", "kubectl rollout restart -n shop deployment/web", "kubectl get all -n shop -o yaml", "kubectl describe pods -n shop", "kubectl delete namespace shop",
	}
	onNodes := []string{"kubectl apply -f deployment -f patient", "kubectl taint node elm repair:NoExecute", listPods, "kubectl drain oak", listPods}
	ties := enginetest.OnPlain(t, nodes("elm", "oak", "yew"), append(enginetest.Steps(t, files, "kubectl run a --image=a", listPods), engine.Step{Down: "oak"}))
	ties.Plain.EveryTie = true
	return []engine.Request{
		enginetest.OnPlain(t, nodes("elm", "oak", "yew"), enginetest.Steps(t, files, slices.Concat(lines, onNodes)...)),
		ties,
		enginetest.OnKarmada(t, roomyMember, enginetest.Steps(t, files,
			"kubectl apply -f deployment", "karmadactl cordon east", "karmadactl get pods -s members", "karmadactl get deploy -s all", "kubectl delete -f deployment")),
	}
}

func TestTheSameRequestGivesTheSameResult(t *testing.T) {
	requests := busyRequests(t)
	var first []engine.Result
	for _, request := range requests {
		first = append(first, run(t, request))
	}
	require.Nil(t, first[0].Problem)
	var running sync.WaitGroup
	for range 4 {
		for i, request := range requests {
			running.Go(func() {
				again, err := local.New().Run(t.Context(), request)
				if assert.NoError(t, err) {
					assert.Equal(t, first[i], again)
				}
			})
		}
	}
	running.Wait()
}

func TestNoGoroutineIsLeftBehind(t *testing.T) {
	for _, request := range busyRequests(t) {
		run(t, request)
	}
	// Karmada's scheduler keeps one for its metrics, which requests share.
	leftBehind := regexp.MustCompile(`k8s\.io/|/engine/\w+\.`)
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		var stacks strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		assert.NotRegexp(t, leftBehind, strings.ReplaceAll(stacks.String(), "/engine/plain_test.", ""))
	}, time.Minute, 10*time.Millisecond)
}
