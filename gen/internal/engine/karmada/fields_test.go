package karmada_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission/crds"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fieldRow is a row of a table in the page on policy fields. holds is the table that it links to.
type fieldRow struct{ table, field, status, holds string }

func readFieldRows(t *testing.T) (rows []fieldRow) {
	page, err := os.ReadFile("../../../../content/contributing/fields.md")
	require.NoError(t, err)
	pattern := regexp.MustCompile("^\\| `(.+?)` \\| (.+?) \\|(?:.*?\\]\\(#(.+?)\\))?")
	var table string
	for line := range strings.Lines(string(page)) {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			table = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(heading)), " ", "-")
		} else if cells := pattern.FindStringSubmatch(line); cells != nil {
			require.Contains(t, []string{"executed", "only admitted"}, cells[2])
			rows = append(rows, fieldRow{table, cells[1], cells[2], cells[3]})
		}
	}
	return rows
}

// rowsFor returns the rows that lead from a table to a field, or nil if it is not listed.
func rowsFor(rows []fieldRow, table, field string) []fieldRow {
	for _, row := range rows {
		if row.table != table {
			continue
		}
		if row.field == field {
			return []fieldRow{row}
		}
		if prefix, nested := strings.CutSuffix(row.field, "*"); nested && strings.HasPrefix(field, prefix) {
			if rest := rowsFor(rows, row.holds, field[len(prefix):]); rest != nil {
				return append(rest, row)
			}
		}
	}
	return nil
}

func leaves(schema jsontree.Map, path string) (fields []string) {
	if items := jsontree.At[jsontree.Map](schema, "items"); items["properties"] != nil {
		return leaves(items, path+"[]")
	}
	properties := jsontree.At[jsontree.Map](schema, "properties")
	if properties == nil {
		return []string{path}
	}
	for name := range properties {
		fields = append(fields, leaves(jsontree.At[jsontree.Map](properties, name), path+"."+name)...)
	}
	return fields
}

func tableOf(kind string) string { return strings.ToLower(strings.TrimPrefix(kind, "Cluster")) }

func TestTheManualListsEveryField(t *testing.T) {
	rows := readFieldRows(t)
	inSchema := map[fieldRow]bool{}
	for _, definition := range crds.All() {
		crd := jsontree.DecodeMap(definition.JSON())
		table := tableOf(jsontree.At[string](crd, "spec", "names", "kind"))
		if table != "propagationpolicy" && table != "overridepolicy" {
			continue
		}
		for _, field := range leaves(jsontree.At[jsontree.Map](crd, "spec", "versions", "0", "schema", "openAPIV3Schema", "properties", "spec"), "spec") {
			listed := rowsFor(rows, table, field)
			assert.NotEmpty(t, listed, "fields.md lacks %s of %s", field, definition.Name())
			for _, row := range listed {
				inSchema[row] = true
			}
		}
	}
	for _, row := range rows {
		assert.True(t, inSchema[row], "fields.md lists %s under %s, and the CRDs have no such field", row.field, row.table)
	}
}

func TestEveryExecutedFieldChangesAResult(t *testing.T) {
	rows := readFieldRows(t)
	shown := map[fieldRow]bool{}
	for _, group := range fieldCases() {
		subject := len(group.objects) - 1
		group.deliver = true
		before := group.run(t)
		require.Nil(t, before.Problem)
		for _, change := range group.changes {
			path, _, _ := strings.Cut(change, ": ")
			t.Run(path, func(t *testing.T) {
				changed := group.scenario
				changed.objects = slices.Clone(group.objects)
				changed.objects[subject] = with(group.objects[subject], change)
				after := changed.run(t)
				require.Nil(t, after.Problem)
				assert.NotEqual(t, before.Trials, after.Trials, "the result is the same")

				listed := rowsFor(rows, tableOf(group.objects[subject].Kind), regexp.MustCompile(`\[\d+\]`).ReplaceAllString(path, "[]"))
				require.NotEmpty(t, listed, "fields.md lacks the field")
				for _, row := range listed {
					assert.Equal(t, "executed", row.status)
					shown[row] = true
				}
			})
		}
	}
	for _, row := range rows {
		assert.True(t, shown[row] || row.status != "executed", "no case shows that %s under %s is executed", row.field, row.table)
	}
}

// fieldCase is a scenario, and changes to its last object that must each change its result.
type fieldCase struct {
	scenario
	changes []string
}

func under(prefix string, changes ...string) []string {
	for i := range changes {
		changes[i] = prefix + changes[i]
	}
	return changes
}

func fieldCases() []fieldCase {
	const rule = "spec.overrideRules[0].overriders."
	plain := func(changes ...string) scenario { return scenario{objects: objects{web, policy("p", changes...)}} }
	labelled := objects{cluster("a", 9, "metadata.labels: {tier: gold}", "spec.region: north"), cluster("b", 9)}
	teamed := func(name string) engine.Object { return deployment(name, 1, "metadata.labels.team: x") }
	rich := deployment("web", 2,
		`metadata.annotations: {note: old, j: '{"x": 1, "y": 1}', k: '{"x": 1}', v: "x: 1\nz: 1"}`,
		"spec.template.spec.containers: [{name: main, image: 'r.example/a:1', command: [run], args: [x]}, {name: side, image: 'r.example/b:1'}]")
	overriding := func(overriders string) scenario {
		return scenario{objects: objects{rich, policy("p"), override("o", overriders)}}
	}
	const relabel = "{labelsOverrider: [{operator: add, value: {site: x}}]}"

	return []fieldCase{
		{plain(), []string{
			"spec.resourceSelectors[0].apiVersion: apps/v2", "spec.resourceSelectors[0].kind: StatefulSet", "spec.resourceSelectors[0].name: other",
			"spec.resourceSelectors[0].labelSelector.matchLabels: {app: other}",
			"spec.dependentOverrides: [absent]", "spec.schedulerName: other", "spec.conflictResolution: Overwrite",
			"spec.suspension.dispatching: true", "spec.suspension.dispatchingOnClusters.clusterNames: [b]",
			"spec.placement.clusterAffinity.clusterNames: [a]", "spec.placement.clusterAffinity.exclude: [a]",
			"spec.placement.replicaScheduling.replicaSchedulingType: Divided",
		}},
		{plain(clusterWide), []string{"spec.resourceSelectors[0].namespace: other"}},
		{scenario{objects: objects{web, policy("a"), policy("z")}}, []string{"spec.priority: 1"}},
		{scenario{objects: objects{web, policy("p", byName, "spec.priority: 5")}, settings: gates(preemption),
			steps: steps{apply(policy("q", byName, preempts, "spec.priority: 9")), apply(policy("q", byName, preempts, "spec.priority: 1"))}},
			[]string{preempts}},
		{scenario{objects: objects{web, policy("a", lazy, on("a"), "spec.priority: 9"), policy("z", byName, preempts, "spec.priority: 5")},
			steps: steps{apply(policy("a", lazy, on("a"), "spec.priority: 1"))}, settings: gates(preemption)}, []string{lazy}},
		{scenario{objects: objects{deployment("web", 2, "spec.template.spec.volumes: [{name: v, configMap: {name: settings}}]"), configMap, policy("p")}},
			[]string{"spec.propagateDeps: true"}},
		{scenario{settings: gates("PriorityBasedScheduling"), objects: objects{web,
			object(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}`),
			policy("p", "spec.schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}")}},
			[]string{"spec.schedulePriority.priorityClassName: absent"}},

		{scenario{fleet: labelled, objects: objects{web, policy("p", "spec.placement.clusterAffinity.labelSelector.matchExpressions: [{key: tier, operator: In, values: [gold]}]")}},
			under("spec.placement.clusterAffinity.labelSelector.matchExpressions[0].", "key: rank", "operator: NotIn", "values: [tin]")},
		{scenario{fleet: labelled, objects: objects{web, policy("p", "spec.placement.clusterAffinity.fieldSelector.matchExpressions: [{key: region, operator: In, values: [north]}]")}},
			under("spec.placement.clusterAffinity.fieldSelector.matchExpressions[0].", "key: provider", "operator: NotIn", "values: [south]")},
		{plain(fallback), under("spec.placement.clusterAffinities[0].", "affinityName: first", "clusterNames: [absent]")},
		{scenario{fleet: fleet(1, 9, 9), objects: objects{web, policy("p", dynamic,
			"spec.placement.clusterAffinities: [{affinityName: home, clusterNames: [a], overflowAffinities: [{affinityName: spare, clusterNames: [b]}]}]")}},
			[]string{"spec.placement.clusterAffinities[0].overflowAffinities[0].clusterNames: [c]"}},
		{scenario{fleet: objects{cluster("a", 9, "spec.taints: [{key: k, value: v, effect: NoSchedule}]"), cluster("b", 9)},
			objects: objects{web, policy("p", "spec.placement.clusterTolerations: [{key: k, operator: Equal, value: v, effect: NoSchedule}]")}},
			under("spec.placement.clusterTolerations[0].", "key: other", "value: other", "effect: NoExecute")},
		{scenario{fleet: objects{cluster("a", 9, "spec.taints: [{key: k, value: v, effect: NoSchedule}]"), cluster("b", 9)},
			objects: objects{web, policy("p", "spec.placement.clusterTolerations: [{key: k, operator: Equal}]")}},
			[]string{"spec.placement.clusterTolerations[0].operator: Exists"}},
		{scenario{settings: evicting, steps: steps{taint("b", "NoExecute"), wait(60)},
			objects: objects{web, policy("p", evenly, "spec.placement.clusterTolerations: [{key: upkeep, operator: Exists, effect: NoExecute}]")}},
			[]string{"spec.placement.clusterTolerations[0].tolerationSeconds: 30"}},
		{plain("spec.placement.spreadConstraints: [{maxGroups: 3}]"),
			under("spec.placement.spreadConstraints[0].", "minGroups: 3", "maxGroups: 1", "spreadByLabel: tier")},
		{scenario{fleet: labelled, objects: objects{web, policy("p", "spec.placement.spreadConstraints: [{spreadByField: region, maxGroups: 2}, {spreadByField: cluster, maxGroups: 2}]")}},
			[]string{"spec.placement.spreadConstraints[0].spreadByField: provider"}},
		{scenario{fleet: fleet(1, 9), objects: objects{web, policy("p", evenly)}},
			under("spec.placement.replicaScheduling.", "replicaDivisionPreference: Aggregated", "weightPreference.dynamicWeight: AvailableReplicas")},
		{plain(weights(1, 1)), under("spec.placement.replicaScheduling.weightPreference.staticWeightList[0].", "weight: 9", "targetCluster.clusterNames: [b]")},
		{scenario{settings: gates("WorkloadAffinity"), steps: steps{apply(teamed("second"))}, fleet: fleet(1, 1), objects: objects{teamed("web"), policy("p", aggregated)}},
			[]string{"spec.placement.workloadAffinity.affinity.groupByLabelKey: team"}},
		{scenario{settings: gates("WorkloadAffinity"), steps: steps{apply(teamed("second"))}, fleet: fleet(99, 9), objects: objects{teamed("web"), policy("p", oneOnly)}},
			[]string{"spec.placement.workloadAffinity.antiAffinity.groupByLabelKey: team"}},

		{scenario{read: works, objects: objects{web, policy("p")}}, []string{"spec.preserveResourcesOnDeletion: true"}},
		{scenario{settings: localUp, read: works, fleet: fleet(9, 9), steps: steps{{Unhealthy: "b"}, taint("a", "NoExecute")}, objects: objects{web, policy("p", fallback,
			"spec.failover.cluster: {purgeMode: Directly, "+keepsCount+"}")}},
			under("spec.failover.cluster.", "purgeMode: Gracefully", "statePreservation.rules[0].aliasLabelName: other", `statePreservation.rules[0].jsonPath: "{.generation}"`)},
		{scenario{read: works, steps: steps{{Unhealthy: "a"}, {Unhealthy: "b"}, wait(60), wait(30)}, objects: objects{web, policy("p", fallback, "spec.propagateDeps: true", failsOver(60))}},
			under("spec.failover.application.", "decisionConditions.tolerationSeconds: 61", "purgeMode: Directly", "gracePeriodSeconds: 10")},
		{scenario{settings: localUp, read: works, steps: steps{{Unhealthy: "a"}, {Unhealthy: "b"}, wait(60)}, objects: objects{web, policy("p", oneOnly, "spec.propagateDeps: true",
			"spec.failover.application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Directly, "+keepsCount+"}")}},
			[]string{"spec.failover.application.statePreservation.rules[0].aliasLabelName: other"}},

		{overriding(relabel), []string{"spec.resourceSelectors[0].name: other", "spec.overrideRules[0].targetCluster.clusterNames: [a]",
			rule + "labelsOverrider[0].operator: remove", rule + "labelsOverrider[0].value: {site: other}"}},
		{scenario{objects: objects{web, policy("p"), override("o", "{}", "spec.overrideRules: null", "spec.overriders: "+relabel)}},
			[]string{"spec.targetCluster.clusterNames: [a]", "spec.overriders.labelsOverrider[0].value: {site: other}"}},
		{overriding("{annotationsOverrider: [{operator: replace, value: {note: new}}]}"), under(rule+"annotationsOverrider[0].", "operator: remove", "value: {note: newer}")},
		{overriding("{imageOverrider: [{component: Tag, operator: replace, value: two}]}"), under(rule+"imageOverrider[0].",
			"predicate.path: /spec/template/spec/containers/1/image", "component: Repository", "operator: add", "value: three")},
		{overriding("{commandOverrider: [{containerName: main, operator: add, value: [run]}]}"),
			under(rule+"commandOverrider[0].", "containerName: side", "operator: remove", "value: [walk]")},
		{overriding("{argsOverrider: [{containerName: main, operator: add, value: [x]}]}"),
			under(rule+"argsOverrider[0].", "containerName: side", "operator: remove", "value: [z]")},
		{overriding("{fieldOverrider: [{fieldPath: /metadata/annotations/j, json: [{subPath: /new, operator: add, value: 2}]}]}"),
			under(rule+"fieldOverrider[0].", "fieldPath: /metadata/annotations/k", "json[0].subPath: /y", "json[0].operator: replace", "json[0].value: 3")},
		{overriding("{fieldOverrider: [{fieldPath: /metadata/annotations/v, yaml: [{subPath: /new, operator: add, value: 2}]}]}"),
			under(rule+"fieldOverrider[0].yaml[0].", "subPath: /z", "operator: replace", "value: 3")},
		{overriding("{plaintext: [{path: /spec/revisionHistoryLimit, operator: replace, value: 2}]}"),
			under(rule+"plaintext[0].", "path: /spec/replicas", "operator: remove", "value: 3")},
	}
}
