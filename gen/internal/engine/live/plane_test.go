package live

import (
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	memberCluster = `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s}, spec: {%s},
 status: {resourceSummary: {allocatable: {pods: "10"}}}}`
	web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, selector: {matchLabels: {a: b}},
 template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: web}]}}}}`
	divide = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web},
 spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {replicaScheduling: {}}}}`
)

// TestOnAPlane needs the programs of a control plane. `make conformance` runs it.
func TestOnAPlane(t *testing.T) {
	dir := os.Getenv("DOCPROOF_LIVE")
	if dir == "" {
		t.Skip("DOCPROOF_LIVE names no folder of programs")
	}
	live, err := Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, live.Close()) })
	run := func(t *testing.T, request engine.Request) engine.Result {
		result, err := live.Run(t.Context(), request)
		require.NoError(t, err)
		require.Nil(t, result.Problem)
		for _, admission := range result.Admissions {
			require.False(t, admission.Rejected(), admission.Faults)
		}
		return result
	}
	fleet := parse(t, fmt.Sprintf(memberCluster, "a", "syncMode: Pull"), fmt.Sprintf(memberCluster, "b", "syncMode: Pull"))

	t.Run("both orders of a tie are reached", func(t *testing.T) {
		result := run(t, engine.Request{Objects: append(parse(t, web, divide), fleet...), Propagate: &engine.Propagate{}})
		var first []int32
		for _, branch := range result.Trials[0].Branches {
			first = append(first, branch.States[0].Bindings[0].Targets[0].Replicas)
		}
		assert.Equal(t, []int32{2, 1}, first)
	})

	t.Run("an example leaves nothing behind", func(t *testing.T) {
		protected := `{apiVersion: v1, kind: Namespace, metadata: {name: team, finalizers: [example.com/never],
 labels: {resourcetemplate.karmada.io/deletion-protected: Always}}}`
		broad := `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: all},
 spec: {resourceSelectors: [{apiVersion: v1, kind: Service}, {apiVersion: apps/v1, kind: Deployment}], placement: {}}}`
		run(t, engine.Request{Objects: append(parse(t, protected, broad, web), fleet...), Propagate: &engine.Propagate{Deliver: true}})
		alone := run(t, engine.Request{Objects: append(parse(t, protected, web), fleet...), Propagate: &engine.Propagate{}})
		assert.Nil(t, alone.Trials[0].Branches[0].States[0].Bindings[1].Policy)

		node := `{apiVersion: v1, kind: Node, metadata: {name: small}, status: {allocatable: {pods: "3"}}}`
		for range 2 {
			objects := parse(t, web, node)
			placed := run(t, engine.Request{Objects: objects, PlacePods: &engine.PlacePods{Workload: objects[0].Ref}})
			assert.Equal(t, []engine.Spread{{Pods: []int{3}}}, placed.Pods.Spreads)
		}
	})

	t.Run("the scheduler does not undo an eviction", func(t *testing.T) {
		pair := `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web},
 spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]}}}`
		evict := func(name string) engine.Step {
			return engine.Step{Taint: []engine.TaintChange{{Cluster: name, Key: "outage", Effect: "NoExecute"}}}
		}
		for range 3 {
			result := run(t, engine.Request{
				Settings:  engine.Settings{Gates: map[string]bool{"Failover": true}, Flags: map[string]string{"enable-no-execute-taint-eviction": "true"}},
				Objects:   append(parse(t, web, pair, fmt.Sprintf(memberCluster, "c", "syncMode: Push")), fleet...),
				Propagate: &engine.Propagate{Steps: []engine.Step{evict("a"), evict("b")}},
			})
			assert.Equal(t, []engine.Target{{Cluster: "c", Replicas: 3}}, result.Trials[0].Branches[0].States[2].Bindings[0].Targets)
		}
	})

	t.Run("an override that fails is named", func(t *testing.T) {
		override := func(name, path string) string {
			return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: %s},
 spec: {overrideRules: [{targetCluster: {clusterNames: [b]}, overriders: {plaintext: [{operator: replace, path: %s, value: 1}]}}]}}`, name, path)
		}
		objects := parse(t, web, divide, override("good", "/spec/replicas"), override("wrong", "/spec/absent/field"))
		result := run(t, engine.Request{Objects: append(objects, fleet...), Propagate: &engine.Propagate{Deliver: true}})
		failed := result.Trials[0].Branches[0].States[0].Bindings[0].Deliveries[1].FailedPolicy
		require.NotNil(t, failed)
		assert.Equal(t, "wrong", failed.Name)
	})

	t.Run("a pod that is replaced under its own name is placed", func(t *testing.T) {
		objects := parse(t, `{apiVersion: v1, kind: Pod, metadata: {name: web-0, labels: {a: b}}, spec: {containers: [{name: main, image: old}]}}`,
			strings.Replace(web, "Deployment", "StatefulSet", 1), `{apiVersion: v1, kind: Node, metadata: {name: only}, status: {allocatable: {pods: "9"}}}`)
		placed := run(t, engine.Request{Objects: objects, PlacePods: &engine.PlacePods{Workload: objects[1].Ref, Replicas: new(int32(1))}})
		assert.Equal(t, []engine.Spread{{Pods: []int{1}}}, placed.Pods.Spreads)
	})

	t.Run("a kind with no CRD is propagated", func(t *testing.T) {
		objects := parse(t, `{apiVersion: example.com/v1, kind: Gadget, metadata: {name: one}, spec: {any: thing}}`,
			`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: one},
 spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Gadget}], placement: {clusterAffinity: {clusterNames: [b]}}}}`)
		result := run(t, engine.Request{Objects: append(objects, fleet...), Propagate: &engine.Propagate{}})
		assert.NotEmpty(t, result.Admissions[0].Unchecked)
		assert.Equal(t, []engine.Target{{Cluster: "b"}}, result.Trials[0].Branches[0].States[0].Bindings[0].Targets)
	})

	t.Run("nothing is answered after a command that creates a CRD", func(t *testing.T) {
		objects := parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.example.net}, spec: {group: example.net,
 scope: Namespaced, names: {kind: Gear, plural: gears}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
			`{apiVersion: example.net/v1, kind: Gear, metadata: {name: one}}`)
		var steps []engine.Step
		for i := range objects {
			steps = append(steps, engine.Step{Command: &engine.Command{Tool: engine.Kubectl, Verb: engine.VerbApply, Objects: objects[i : i+1]}})
		}
		result, err := live.Run(t.Context(), engine.Request{
			CRDs: objects[:1], Absent: []engine.Ref{objects[0].Ref}, Objects: fleet, Propagate: &engine.Propagate{Steps: steps},
		})
		require.NoError(t, err)
		require.NotNil(t, result.Problem)
		assert.Equal(t, engine.Unanswerable, result.Problem.Kind)
		assert.Equal(t, 1, result.Problem.Step)
	})

	t.Run("no address on a page is called", func(t *testing.T) {
		port, calls := listen(t)
		url := fmt.Sprintf("https://127.0.0.1:%d", port)
		hook := fmt.Sprintf(`webhooks: [{name: hook.example.com, clientConfig: {url: %q}, sideEffects: None, admissionReviewVersions: [v1],
 failurePolicy: Ignore, rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]}]`, url)
		schema := `schema: {openAPIV3Schema: {type: object}}`
		objects := parse(t,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook}, `+hook+`}`,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: hook}, `+hook+`}`,
			`{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {type: ExternalName, externalName: 127.0.0.1}}`,
			fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.hook.example.com}, spec: {group: hook.example.com,
 version: v1, groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: default, name: hook, port: %d}}}`, port),
			fmt.Sprintf(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterWebhookConfiguration, metadata: {name: hook},
 webhooks: [{name: hook.example.com, clientConfig: {url: %q}, interpreterContextVersions: [v1alpha1],
 rules: [{operations: [InterpretReplica], apiGroups: [apps], apiVersions: [v1], kinds: [Deployment]}]}]}`, url),
			fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.org}, spec: {group: example.org,
 scope: Namespaced, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true, %s}, {name: v2, served: true, storage: false, %[1]s}],
 conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: %q}}}}}`, schema, url),
			`{apiVersion: example.org/v2, kind: Thing, metadata: {name: one}}`,
			`{apiVersion: v1, kind: Secret, metadata: {name: pushed}, stringData: {token: none}}`,
			fmt.Sprintf(memberCluster, "pushed", fmt.Sprintf("syncMode: Push, apiEndpoint: %q, secretRef: {namespace: default, name: pushed}", url)),
			web, divide,
		)
		result := run(t, engine.Request{CRDs: objects[5:6], Objects: objects, Propagate: &engine.Propagate{
			Deliver: true, Workload: objects[9].Ref, Steps: []engine.Step{{Apply: objects[:5]}, {Scale: new(int32(4))}, {Command: &engine.Command{
				Tool: engine.Kubectl, Verb: engine.VerbPatch, Args: []string{"cluster", "pushed"},
				Flags: []engine.Flag{{Name: "type", Value: "merge"}, {Name: "patch", Value: fmt.Sprintf(`{"spec": {"apiEndpoint": "%s/again"}}`, url)}},
			}}, {Scale: new(int32(5))}},
		}})
		scaled, _ := result.Trials[0].Branches[0].States[2].Binding(objects[9].Ref)
		assert.Equal(t, []engine.Target{{Cluster: "pushed", Replicas: 4}}, scaled.Targets)
		assert.Equal(t, url, jsontree.At[string](jsontree.DecodeMap(result.Admissions[8].Stored.JSON), "spec", "apiEndpoint"))
		assert.Zero(t, calls.Load())
	})
}

// listen counts the connections to a port of its own.
func listen(t *testing.T) (port int, calls *atomic.Int32) {
	socket, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { socket.Close() })
	calls = &atomic.Int32{}
	go func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			calls.Add(1)
			conn.Close()
		}
	}()
	return socket.Addr().(*net.TCPAddr).Port, calls
}
