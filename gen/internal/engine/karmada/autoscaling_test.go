package karmada_test

import (
	"fmt"
	"testing"

	"github.com/docproof/docproof/gen/internal/engine"
)

func autoscaler(least, most int) engine.Object {
	return object(fmt.Sprintf(`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: web},
		spec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`, least, most))
}

func cronRule(schedule string, changes ...string) engine.Object {
	return with(object(`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: CronFederatedHPA, metadata: {name: web},
		spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, rules: [{name: up, schedule: "`+schedule+`", targetReplicas: 6}]}}`), changes...)
}

func TestAutoscaling(t *testing.T) {
	divided := policy("p", evenly)
	const timeOfDay = "unsupported: the result depends on the time of day, by which CronFederatedHPA/web scales"
	expect(t, []expectation{
		{"limits need no metrics", scenario{objects: objects{web, divided, autoscaler(4, 8)}, steps: steps{scale(6), scale(20)}}, "a2 b2 > a3 b3 > a4 b4"},
		{"no replicas turn it off", scenario{objects: objects{deployment("web", 0), divided, autoscaler(4, 8)}}, "a0 b0"},
		{"a wait needs metrics", scenario{objects: objects{web, divided, autoscaler(1, 8)}, steps: steps{wait(60)}},
			"unsupported: the result depends on autoscaling: FederatedHPA/web acts on pod metrics"},
		{"a rule that is sure to run", scenario{objects: objects{web, divided, cronRule("*/10 * * * *")}, steps: steps{wait(600), scale(2), wait(3600)}}, "a1 b1 > a3 b3 > a1 b1 > a3 b3"},
		{"a suspended rule", scenario{objects: objects{web, divided, cronRule("* * * * *", "spec.rules[0].suspend: true")}, steps: steps{wait(600)}}, "a1 b1 > a1 b1"},
		{"a rule that may not run", scenario{objects: objects{web, divided, cronRule("*/10 * * * *")}, steps: steps{wait(599)}}, timeOfDay},
		{"a rule for weekdays", scenario{objects: objects{web, divided, cronRule("* * * * 1-5")}, steps: steps{wait(600)}}, timeOfDay},
	})
}
