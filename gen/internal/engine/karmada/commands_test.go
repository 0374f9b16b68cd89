package karmada_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func run(command engine.Command) engine.Step {
	command.Tool = cmp.Or(command.Tool, engine.Kubectl)
	return engine.Step{Command: &command}
}

func get(kind string) engine.Step {
	return run(engine.Command{Verb: engine.VerbGet, Args: []string{kind}})
}

func getFromMembers(kind string) engine.Step {
	return run(engine.Command{Tool: engine.Karmadactl, Verb: engine.VerbGet, Args: []string{kind}}.WithFlag("operation-scope", "members"))
}

func applyOn(member string, applied ...engine.Object) engine.Step {
	return run(engine.Command{Verb: engine.VerbApply, Member: member, Objects: applied})
}

// rows writes a reply's tables with the given columns alone.
func rows(reply engine.Reply, columns ...string) string {
	return reply.Unsupported + join(reply.Tables, "; ", func(table engine.Table) string {
		return join(table.Rows, ", ", func(row engine.Row) string {
			return join(columns, " ", func(column string) string { return row.Cells[slices.Index(table.Columns, column)].Text })
		})
	})
}

// onMembers takes the steps, and says after each what Deployments the members hold.
func onMembers(t *testing.T, s scenario) (seen []string) {
	t.Helper()
	taken := s.steps
	s.steps = nil
	for _, step := range taken {
		s.steps = append(s.steps, step, getFromMembers("deploy"))
	}
	for i, state := range s.states(t) {
		if state.Reply != nil {
			require.Empty(t, state.Reply.Unsupported+strings.Join(state.Reply.Errors, ""))
		}
		if i > 0 && i%2 == 0 {
			seen = append(seen, rows(*state.Reply, "CLUSTER", "READY", "ADOPTION"))
		}
	}
	return seen
}

func TestMigration(t *testing.T) {
	p := policy("p", on("a"))
	assert.Equal(t, []string{"a 5/5 N", "a 5/5 N", "a 2/2 Y", "a 2/2 Y", "a 2/2 N"}, onMembers(t, scenario{objects: objects{configMap}, steps: steps{
		applyOn("a", deployment("web", 5)), applyOn("", web, p), applyOn("", with(p, "spec.conflictResolution: Overwrite")),
		patch(p, "merge", "spec: {preserveResourcesOnDeletion: true}"), run(engine.Command{Verb: engine.VerbDelete, Objects: objects{web}}),
	}}))
}

func TestKarmadaUndoesChangesOnAMember(t *testing.T) {
	deletion := run(engine.Command{Verb: engine.VerbDelete, Member: "a", Objects: objects{web}})
	assert.Equal(t, []string{"a 2/2 Y", "a 2/2 Y", "a 2/2 Y", "a 2/2 Y", "a 7/7 Y", "a 3/3 Y", ""}, onMembers(t, scenario{objects: objects{web, policy("p", on("a"))}, steps: steps{
		applyOn("a", deployment("web", 7)), deletion, apply(policy("p", on("a"), "spec.suspension.dispatching: true")), scale(3),
		applyOn("a", deployment("web", 7)), apply(policy("p", on("a"))), remove(web),
	}}))
}

func TestEndingAnEvictionByHand(t *testing.T) {
	release := run(engine.Command{Verb: engine.VerbPatch, Args: []string{"rb", "web-deployment"}}.WithFlag("type", "json").
		WithFlag("patch", `[{"op": "replace", "path": "/spec/gracefulEvictionTasks/0/suppressDeletion", "value": false}]`))
	assert.Equal(t, []string{"a 0/2 Y", "a 0/2 Y, b 2/2 Y", "b 2/2 Y"}, onMembers(t, scenario{steps: steps{{Unhealthy: "a"}, wait(60), release},
		objects: objects{web, policy("p", fallback, "spec.propagateDeps: true", failsOver(60), "spec.failover.application.purgeMode: Never")}}))
}

func TestLaterReplies(t *testing.T) {
	raises := cronRule("*/5 * * * *", "spec.scaleTargetRef: {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: web}",
		"spec.rules[0].targetReplicas: null", "spec.rules[0].targetMinReplicas: 5")
	states := scenario{objects: objects{web, policy("p", evenly), autoscaler(1, 9), raises}, steps: steps{get("deploy"), getFromMembers("deploy"), get("pp")}}.states(t)
	later := func(state int, columns ...string) string {
		return join(states[state].Reply.Later, " or ", func(reply engine.Reply) string { return fmt.Sprint(reply.AfterSeconds, "s: ", rows(reply, columns...)) })
	}
	assert.Equal(t, "2/2", rows(*states[1].Reply, "READY"))
	assert.Equal(t, "300s: 5/5", later(1, "READY"))
	assert.Equal(t, "300s: 3/3, 2/2 or 300s: 2/2, 3/3", later(2, "READY"))
	assert.Empty(t, later(3))
}

func TestEventsAndDivisions(t *testing.T) {
	describe := run(engine.Command{Verb: engine.VerbDescribe, Args: []string{"deploy", "web"}})
	states := scenario{objects: objects{web, policy("p", dynamic, on("a, b"))}, fleet: fleet(2, 2, 2), steps: steps{scale(9), describe, getFromMembers("deploy")}}.states(t)
	assert.Equal(t, "Binding has been scheduled successfully. Result: {a:1, b:1}|"+tooFew+"2 are not enough to schedule.",
		join(states[2].Reply.Events, "|", func(event engine.Event) string { return event.Message }))
	require.Len(t, states[3].Reply.Divisions, 1)
	assert.Equal(t, []string{"a", "b"}, states[3].Reply.Divisions[0].Eligible)
}

func TestRepliesBeforeAProblemStand(t *testing.T) {
	result := scenario{settings: evicting, steps: steps{get("deploy"), taint("b", "NoExecute"), get("deploy")},
		objects: objects{web, policy("p", "spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]")}}.run(t)
	require.NotNil(t, result.Problem)
	assert.Equal(t, 2, result.Problem.Step)
	require.Len(t, result.Trials[0].Branches[0].States, 2)
	assert.Equal(t, "4/2", rows(*result.Trials[0].Branches[0].States[1].Reply, "READY"))
}

func TestOnlyAffectedCommandsAreUnsupported(t *testing.T) {
	crossing := object(`{apiVersion: networking.karmada.io/v1alpha1, kind: MultiClusterService, metadata: {name: web}, spec: {types: [CrossCluster]}}`)
	service := object(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}`)
	states := scenario{objects: objects{web, policy("p")}, settings: localUp, steps: steps{applyOn("", service, crossing), getFromMembers("svc"), getFromMembers("deploy")}}.states(t)
	assert.Contains(t, states[2].Reply.Unsupported, "multiclusterservice controller")
	assert.Equal(t, "2/2, 2/2", rows(*states[3].Reply, "READY"))
}
