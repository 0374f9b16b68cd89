package karmada_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	widget       = object(`{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {size: 3}}`)
	widgetPolicy = policy("p", selecting("example.com/v1", "Widget"), weights(2, 1))
)

// customization interprets Widgets, and reads their replicas with the given Lua.
func customization(getReplicas string) engine.Object {
	return object(fmt.Sprintf(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: widgets}, spec: {
		target: {apiVersion: example.com/v1, kind: Widget}, customizations: {
			replicaResource: {luaScript: %q},
			replicaRevision: {luaScript: "function ReviseReplica(o, n) o.spec.size = n return o end"}}}}`, "function GetReplicas(o) "+getReplicas+" end"))
}

func TestInterpreters(t *testing.T) {
	sized := customization("print('noise') return o.spec.size, nil")
	cloneSet := with(deployment("web", 3), "apiVersion: apps.kruise.io/v1alpha1", "kind: CloneSet")
	webhook := object(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterWebhookConfiguration, metadata: {name: hooks}, webhooks: [{
		name: widgets.example.com, clientConfig: {url: "https://hooks.example/"}, interpreterContextVersions: [v1alpha1],
		rules: [{operations: [InterpretReplica], apiGroups: [example.com], apiVersions: [v1], kinds: [Widget]}]}]}`)
	flink := object(`{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: web}, spec: {job: {parallelism: 2},
		flinkConfiguration: {taskmanager.numberOfTaskSlots: "1"}, jobManager: {resource: {cpu: 1, memory: 1Mi}}, taskManager: {resource: {cpu: 1, memory: 1Mi}}}}`)
	expect(t, []expectation{
		{"none", scenario{objects: objects{widget, widgetPolicy}}, "a0 b0"},
		{"bundled", scenario{objects: objects{cloneSet, policy("p", selecting("apps.kruise.io/v1alpha1", "CloneSet"), weights(2, 1))}, replicas: []int32{3, 6}}, "a2 b1; a4 b2"},
		{"components", scenario{objects: objects{flink, policy("p", selecting("flink.apache.org/v1beta1", "FlinkDeployment"), aggregated, oneOnly)},
			fleet: fleet(2, 3), settings: gates("MultiplePodTemplatesScheduling")}, "b0"},
		{"the example's own", scenario{objects: objects{widget, widgetPolicy, sized}, steps: steps{scale(6)}}, "a2 b1 > a4 b2"},
		{"one that comes in a step", scenario{objects: objects{widget, widgetPolicy}, steps: steps{apply(sized), scale(6)}}, "a0 b0 > a0 b0 > a4 b2"},
		{"an error", scenario{objects: objects{widget, widgetPolicy, customization("error('no size')")}}, "none (<string>:1: no size)"},
		{"a webhook", scenario{objects: objects{widget, widgetPolicy, webhook}},
			"unsupported: InterpretReplica of Widget/web is answered by an interpreter webhook, which docproof never calls"},
		{"a webhook that is not asked", scenario{objects: objects{web, widget, policy("p"), webhook}}, "a2 b2 & none"},
		{"Lua comes before a webhook", scenario{objects: objects{widget, widgetPolicy, webhook, sized}}, "a2 b1"},
	})
}

func TestLuaIsBounded(t *testing.T) {
	for script, limit := range map[string]string{
		"while true do end":                          "1.5s of CPU time",
		"local s = 'x' while true do s = s .. s end": "Lua",
	} {
		result := scenario{objects: objects{widget, widgetPolicy, customization(script)}}.run(t)
		if assert.NotNil(t, result.Problem, script) {
			assert.Equal(t, engine.OverLimit, result.Problem.Kind)
			assert.Contains(t, result.Problem.Message, limit)
			assert.NotNil(t, result.Problem.Object)
		}
	}
}

func TestLuaGlobalsDoNotLeak(t *testing.T) {
	assert.Equal(t, "a2 b1", summary(scenario{objects: objects{widget, widgetPolicy, customization("leaked = 6 return 3, nil")}}.run(t)))
	assert.Equal(t, "a2 b1", summary(scenario{objects: objects{widget, widgetPolicy, customization("return leaked or 3, nil")}}.run(t)))
}
