package kubectl_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

func TestNoCommandWaitsOrExits(t *testing.T) {
	files := enginetest.Files{
		"held.yaml":    `{apiVersion: v1, kind: Pod, metadata: {name: held, finalizers: [example.com/hold]}, spec: {containers: [{name: a, image: a}]}}`,
		"changed.yaml": `{apiVersion: v1, kind: Pod, metadata: {name: held}, spec: {containers: [{name: b, image: a}]}}`,
		"dumped.yaml":  `{apiVersion: v1, kind: ConfigMap, metadata: {name: dumped, resourceVersion: "4711"}, data: {a: b}}`,
		"account.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`,
	}
	held, bare := "kubectl apply -f held.yaml", "kubectl run bare --image=a"
	for _, test := range []struct {
		on          setting
		first, then string
		want        string
	}{
		{onPlain, held, "kubectl replace --force -f held.yaml", "would wait for it to go"},
		{onPlain, held, "kubectl apply --force -f changed.yaml", "would wait for it to go"},
		{onPlain, held, "kubectl drain oak --force", "would wait for it to go"},
		{onPlain, held, "kubectl delete pod held --wait --timeout=1h", `pod "held" deleted`},
		{onPlain, held, "kubectl wait --for=delete pod/held --timeout=-1s", "does not happen here"},
		{onPlain, bare, "kubectl wait --for=condition=Never pod/bare --timeout=1h", "does not happen here"},
		{onPlain, bare, "kubectl drain oak --force --disable-eviction --dry-run=server", "would wait for it to go"},
		{onPlain, "kubectl create configmap dumped", "kubectl apply -f dumped.yaml", "differs from one cluster to the next"},
		{onPlain, "kubectl create configmap dumped", "kubectl replace -f dumped.yaml", "differs from one cluster to the next"},
		{onKarmada, "kubectl get pp", "kubectl --context east replace --force -f account.yaml", "would wait for it to go"},
		{onKarmada, "kubectl create deployment web --image=a", "kubectl rollout status deploy/web", "would wait for it"},
		{onPlain, "kubectl create deployment web --image=a --replicas=2", "kubectl get pods --sort-by=.spec.securityContext", "would crash"},
	} {
		var printed strings.Builder
		write(&printed, test.on.run(t, files, test.first, test.then)[1], false)
		assert.Contains(t, printed.String(), test.want, test.then)
	}
}

func TestWordsThatMultiplyAreBounded(t *testing.T) {
	var copies []string
	for i := range 60 {
		copies = append(copies, fmt.Sprintf(`{"op":"copy","from":"/spec","path":"/spec/copy%d"}`, i))
	}
	doubling := "[" + strings.Join(copies, ",") + "]"
	for line, want := range map[string]string{
		"kubectl run a --image=a --override-type=json --overrides=" + doubling:                               "exceeding the limit",
		"kubectl patch deploy web --type=json --dry-run=client -p " + doubling:                               "exceeding the limit",
		"kubectl patch deploy web --type=json -p " + doubling:                                                "larger than",
		"kubectl get " + strings.Repeat("po,", 20_000) + "po" + strings.Repeat(" a", 20_000):                 "names more than 1000 objects",
		"kubectl get pods -o jsonpath={" + strings.Repeat("..*", 20) + "}":                                   "could take too long",
		"kubectl get pods --sort-by=" + strings.Repeat("['a','a']", 40):                                      "could take too long",
		"kubectl scale deploy web --replicas=2000000000":                                                     "asks for 2000000000 pods",
		`kubectl patch deploy web -p {"spec":{"strategy":{"rollingUpdate":{"maxSurge":"99999999999999%"}}}}`: "patched",
	} {
		var printed strings.Builder
		write(&printed, onPlain.run(t, nil, "kubectl create deployment web --image=a", line)[1], false)
		assert.Contains(t, printed.String(), want, line[:min(len(line), 60)])
	}
}

func TestCommandsAreNotKept(t *testing.T) {
	heapAfter := func(commands int) int64 {
		onPlain.run(t, nil, slices.Repeat([]string{"kubectl get pods"}, commands)...)
		runtime.GC()
		runtime.GC() // the first only empties the pools
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	before := heapAfter(1)
	assert.Less(t, heapAfter(1000)-before, int64(1<<20))
}

func TestAHugeQuantityIsALimit(t *testing.T) {
	steps := enginetest.Steps(t, nil, "kubectl create quota a --hard=cpu=1e-2000000000")
	result, err := local.New().Run(t.Context(), onPlain(t, "", steps))
	require.NoError(t, err)
	require.NotNil(t, result.Problem)
	assert.Equal(t, engine.OverLimit, result.Problem.Kind)
}
