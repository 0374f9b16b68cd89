package local

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestMain(m *testing.M) {
	ServeChild()
	os.Exit(m.Run())
}

func object(apiVersion, kind, name, rest string) engine.Object {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", apiVersion, kind, name, rest))
	if err != nil {
		panic(err)
	}
	return engine.Object{Ref: engine.Ref{APIVersion: apiVersion, Kind: kind, Name: name}, JSON: jsontree.Encode(jsontree.DecodeMap(data))}
}

func policy(spec string) engine.Object {
	return object("policy.karmada.io/v1alpha1", "PropagationPolicy", "p", "spec: {resourceSelectors: [{apiVersion: v1, kind: Pod}], "+spec+"}")
}

func customization(name, kind, script string) engine.Object {
	return object("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", name,
		fmt.Sprintf("spec: {target: {apiVersion: v1, kind: %s}, customizations: {replicaResource: {luaScript: %q}}}", kind, "function GetReplicas(o) "+script+" end"))
}

var (
	pod     = object("v1", "Pod", "web", "spec: {containers: [{name: main, image: web, args: ['a < b && c']}]}")
	cluster = object("cluster.karmada.io/v1alpha1", "Cluster", "a", "spec: {syncMode: Pull}, status: {resourceSummary: {allocatable: {pods: '9'}}}")
	node    = object("v1", "Node", "n1", "status: {allocatable: {pods: '9', cpu: '1', memory: 1Gi}}")
)

func propagation(more ...engine.Object) engine.Request {
	return engine.Request{Objects: append([]engine.Object{pod, cluster, policy("placement: {}")}, more...), Propagate: &engine.Propagate{Deliver: true}}
}

func run(t *testing.T, e engine.Engine, request engine.Request) engine.Result {
	t.Helper()
	result, err := e.Run(t.Context(), request)
	require.NoError(t, err)
	return result
}

func TestVersionsAreThoseOfGoMod(t *testing.T) {
	module, err := os.ReadFile("../../../../go.mod")
	require.NoError(t, err)
	assert.Regexp(t, `\sgithub.com/karmada-io/karmada `+New().Versions().Karmada+`\s`, string(module))
	assert.Regexp(t, `\sk8s.io/kubernetes `+New().Versions().Kubernetes+`\s`, string(module))
}

func TestBothSchedulersAnswer(t *testing.T) {
	request := propagation(node)
	request.PlacePods = &engine.PlacePods{Workload: pod.Ref}
	result := run(t, New(), request)
	require.Nil(t, result.Problem)
	assert.Equal(t, []engine.Target{{Cluster: "a", Replicas: 1}}, result.Trials[0].Branches[0].States[0].Bindings[0].Targets)
	assert.Equal(t, []int{1}, result.Pods.Spreads[0].Pods)
	assert.Equal(t, engine.Masked, jsontree.At[string](jsontree.DecodeMap(result.Admissions[0].Stored.JSON), "metadata", "uid"))
}

func TestARefusalStopsScheduling(t *testing.T) {
	result := run(t, New(), propagation(object("v1", "Pod", "empty", "spec: {}"), node))
	require.Len(t, result.Admissions, 5)
	assert.True(t, result.Admissions[3].Rejected())
	assert.Empty(t, result.Trials)
	assert.Nil(t, result.Problem)
}

func TestShapeOnly(t *testing.T) {
	request := propagation(object("v1", "Pod", "empty", "spec: {}"), object("v1", "Pod", "odd", "spec: {colour: red}"))
	request.ShapeOnly = true
	result := run(t, New(), request)
	assert.False(t, result.Admissions[3].Rejected())
	assert.True(t, result.Admissions[4].Rejected())
	assert.Empty(t, result.Trials)
}

func TestProblems(t *testing.T) {
	for want, request := range map[engine.ProblemKind]engine.Request{
		engine.BadRequest:  {Settings: engine.Settings{Gates: map[string]bool{"Failovr": true}}},
		engine.Unsupported: {Settings: engine.Settings{Flags: map[string]string{"enable-scheduler-estimator": "true"}}},
		engine.OverLimit:   {Objects: slices.Repeat([]engine.Object{node}, engine.MaxNodes+1)},
	} {
		if problem := run(t, New(), request).Problem; assert.NotNil(t, problem, want) {
			assert.Equal(t, want, problem.Kind)
		}
	}
}

func TestCancellationIsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := New().Run(ctx, propagation())
	assert.ErrorIs(t, err, context.Canceled)
}

func TestRememberedAdmissionsAreNeverStale(t *testing.T) {
	affine, cache := policy("placement: {workloadAffinity: {affinity: {groupByLabelKey: team}}}"), object("example.com/v1", "Cache", "c", "spec: {size: 1}")
	crd := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "caches.example.com", `spec: {group: example.com, scope: Namespaced,
		names: {kind: Cache, plural: caches}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}`)
	first, second := customization("first", "Pod", "return 1"), customization("second", "Pod", "return 2")

	shared := New()
	for _, request := range []engine.Request{
		{Objects: []engine.Object{affine, cache, second}},
		{Objects: []engine.Object{affine}, Settings: engine.Settings{Gates: map[string]bool{"WorkloadAffinity": true}}},
		{Objects: []engine.Object{cache}, CRDs: []engine.Object{crd}},
		{Objects: []engine.Object{first, second}},
		propagation(), propagation(),
	} {
		assert.Equal(t, run(t, New(), request), run(t, shared, request))
	}
}

func TestOnlyAHazardStartsAChild(t *testing.T) {
	lua := customization("pods", "Pod", "return 1")
	assert.NotNil(t, findUnboundedInput(propagation(lua)))
	assert.NotNil(t, findUnboundedInput(engine.Request{Objects: []engine.Object{lua}, Propagate: &engine.Propagate{Steps: []engine.Step{{Apply: []engine.Object{pod}}}}}))
	assert.Nil(t, findUnboundedInput(engine.Request{Objects: []engine.Object{pod, lua}}), "admission only compiles Lua")
	assert.Nil(t, findUnboundedInput(propagation(customization("secrets", "Secret", "return 1"))))
	assert.Nil(t, findUnboundedInput(propagation(object("v1", "ConfigMap", "c", "data: {size: '1e9', digest: 'sha256:ab12e34567'}"))))
}

func TestAHugeExponent(t *testing.T) {
	tiny := object("v1", "Pod", "web", "spec: {containers: [{name: main, image: web, resources: {requests: {cpu: '1e-2000000000'}}}]}")
	if problem := run(t, New(), engine.Request{Objects: []engine.Object{tiny}}).Problem; assert.NotNil(t, problem) {
		assert.Equal(t, engine.OverLimit, problem.Kind)
	}
	result := run(t, New(), engine.Request{Objects: []engine.Object{object("v1", "ConfigMap", "c", "data: {commit: '12e34567'}")}})
	assert.Nil(t, result.Problem)
	assert.False(t, result.Admissions[0].Rejected())
}

func TestAChildAnswersAsThisProcessWould(t *testing.T) {
	request := propagation(customization("pods", "Pod", "return 3, nil"))
	fromChild := run(t, New(), request)
	require.Nil(t, fromChild.Problem)
	assert.Equal(t, int32(3), fromChild.Trials[0].Branches[0].States[0].Bindings[0].Replicas)
	assert.Equal(t, newInProcess().answer(t.Context(), request), fromChild)
}

func TestAChildIsStoppedInsideALibraryCall(t *testing.T) {
	// Upstream's deadline is only looked at between instructions, and this is one.
	script := "local s = 'a' for i = 1, 9 do s = s .. s end return string.find(s, 'a-a-a-a-a-a-a-b')"
	problem := run(t, New(), propagation(customization("pods", "Pod", script))).Problem
	require.NotNil(t, problem)
	assert.Equal(t, engine.OverLimit, problem.Kind)
	assert.Contains(t, problem.Message, "CPU time")
	assert.Equal(t, "pods", problem.Object.Name)
}

func TestGatesStayWithTheirRequest(t *testing.T) {
	shared := New()
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			request := propagation(object("v1", "ConfigMap", "settings", "data: {}"))
			request.Objects[0] = object("v1", "Pod", "web", "spec: {containers: [{name: main, image: web}], volumes: [{name: v, configMap: {name: settings}}]}")
			request.Objects[2] = policy("placement: {}, propagateDeps: true")
			request.Settings.Gates = map[string]bool{"PropagateDeps": i%2 == 0}
			if result, err := shared.Run(t.Context(), request); assert.NoError(t, err) {
				assert.Len(t, result.Trials[0].Branches[0].States[0].Bindings[1].Targets, 1-i%2)
			}
		})
	}
	group.Wait()
}

func TestNoGoroutinesAreLeftBehind(t *testing.T) {
	run(t, New(), propagation())
	before := runtime.NumGoroutine()
	for range 20 {
		// Two collections empty the pools, so that everything is made afresh.
		runtime.GC()
		runtime.GC()
		run(t, New(), propagation())
	}
	// One more is the goroutine that checks.
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= before+1 }, time.Minute, time.Millisecond)
}
