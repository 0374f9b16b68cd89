package pasted

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

var (
	web     = engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	divided = []engine.Division{{Workload: web, Replicas: 3, Eligible: []string{"east", "west"}}}
	get     = engine.Command{Verb: engine.VerbGet}.WithFlag("operation-scope", "members")
)

func printing(format string) engine.Command {
	return engine.Command{Verb: engine.VerbGet}.WithFlag("output", format)
}

// tableOf takes a header and rows with bars between cells, and * for what is generated.
func tableOf(header string, rows ...string) engine.Reply {
	table := engine.Table{Columns: strings.Split(header, "|")}
	for _, text := range rows {
		row := engine.Row{Subject: web}
		for i, cell := range strings.Split(strings.ReplaceAll(text, "*", engine.Masked), "|") {
			row.Cells = append(row.Cells, engine.Cell{Text: cell, Kind: map[string]engine.CellKind{"AGE": engine.CellAge}[table.Columns[i]]})
			if table.Columns[i] == clusterColumn {
				row.Cluster = cell
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return engine.Reply{Tables: []engine.Table{table}}
}

func output(text string, command engine.Command) Output {
	return Output{Text: text, Command: command, Known: []engine.Ref{web}, Clusters: []string{"east", "west", "north"}, Placed: true}
}

func verdict(c Comparison) string {
	switch {
	case !c.Unchecked.IsZero():
		return "unchecked"
	case c.Holds() && !c.Partial.IsZero():
		return "partial"
	case c.Holds():
		return "holds"
	case c.OtherCapacity:
		return "capacity"
	}
	return "differs"
}

func TestTables(t *testing.T) {
	reply := tableOf("NAME|CLUSTER|READY|AVAILABLE|AGE", "web|east|2/2|2|1s", "web|west|1/1|1|1s")
	reply.Divisions = divided
	for rows, want := range map[string]string{
		"web  west  1/1  1  4h\nweb  east  2/2  2  4h":                         "holds",
		"web west 1/1 1 4h\nweb\teast\t2/2\t2\t4h":                             "holds",
		"web  east  2/2  2  4h\n...":                                           "holds",
		"web  east  2/2  2  4h\nweb  west  1/1  1  4h\ndns  west  1/1  1  4h":  "partial",
		"web  east  1/1  1  4h\nweb  west  2/2  2  4h":                         "capacity",
		"web  west  3/3  3  4h":                                                "capacity",
		"web  east  2/2  2  4h":                                                "differs",
		"web  east  2/2  2  4h\nweb  north  1/1  1  4h":                        "differs",
		"web  east  1/1  2  4h\nweb  west  2/2  1  4h":                         "differs",
		"web  east  2/2  2  4h\nweb  west  1/1  1  4h\nweb  north  1/1  1  4h": "differs",
		"api  east  2/2  2  4h\nweb  west  1/1  1  4h":                         "differs",
		"web  east  4/4  4  4h\n...":                                           "differs",
		"dns  east  2/2  2  4h\n...":                                           "unchecked",
		"web  east  2/2":                                                       "unchecked",
	} {
		assert.Equal(t, want, verdict(Compare(output("NAME  CLUSTER  READY  AVAILABLE  AGE\n"+rows, get), reply)), rows)
	}
	assert.Equal(t, "holds", verdict(Compare(output("NAME  CLUSTER\nweb  east\nweb  west", get), reply)), "columns may be left out")
	assert.Equal(t, "differs", verdict(Compare(output("NAME  CLUSTER  ZONE\nweb  east  a\nweb  west  b", get), reply)))
	assert.Equal(t, "differs", verdict(Compare(output("No resources found in default namespace.", get), reply)))

	filtered := output("web  east  2/2  2  4h", get)
	filtered.Filter = regexp.MustCompile("east")
	assert.Equal(t, "holds", verdict(Compare(filtered, reply)))
}

func TestUnknownCellsAreNotPassedInSilence(t *testing.T) {
	reply := tableOf("NAME|READY|MAX", "web||3")
	reply.Tables[0].Rows[0].Cells[1].Kind = engine.CellUnknown
	assert.Equal(t, "unchecked", verdict(Compare(output("NAME  READY\nweb  9/9", get), reply)))
	assert.Equal(t, "partial", verdict(Compare(output("NAME  READY  MAX\nweb  9/9  3", get), reply)))
}

func TestPods(t *testing.T) {
	reply := tableOf("NAME|READY|STATUS|AGE", "web-*-*|1/1|Running|1s")
	for row, want := range map[string]string{
		"web-5d8f7c-x2x9k  1/1  Running  1h":                                     "holds",
		"web-xxx  1/1  Running  1h":                                              "holds",
		"web-canary-5d8f7c-x2x9k  1/1  Running  1h":                              "differs",
		"web-5d8f7c-x2x9k  0/1  Running  1h":                                     "differs",
		"web-5d8f7c-x2x9k  0/1  ContainerCreating  1h":                           "partial",
		"web-5d8f7c-x2x9k  1/1  Running  1h\nweb-5d8f7c-bbbbb  1/1  Running  1h": "differs",
	} {
		assert.Equal(t, want, verdict(Compare(output("NAME  READY  STATUS  AGE\n"+row, get), reply)), row)
	}
}

func TestEditsKeepAlignmentAgesAndNames(t *testing.T) {
	reply := tableOf("NAME|CLUSTER|AGE", "web-*|east|0s", "web-*|far-north-east|0s", "web-*|far-north-east|0s", "web-*|far-north-east|0s")
	for stated, want := range map[string]string{
		"NAME        CLUSTER   AGE\nweb-bcdfg   east      4h\nweb-hjklm   west      9m": "NAME        CLUSTER          AGE\nweb-bcdfg   east             4h\n" +
			"web-hjklm   far-north-east   9m\nweb-cgzr2   far-north-east   9m\nweb-q2kbr   far-north-east   9m",
		"NAME    CLUSTER           AGE\nweb-b   west              4h\n...": "NAME    CLUSTER           AGE\nweb-b   east              4h\n...",
	} {
		assert.Equal(t, want, string(diag.Apply([]byte(stated), Compare(output(stated, get), reply).Edits)))
		assert.True(t, Compare(output(want, get), reply).Holds())
	}
	surplus := "NAME   CLUSTER\nweb    west\nweb    east"
	assert.Equal(t, "NAME   CLUSTER\nweb    east", string(diag.Apply([]byte(surplus), Compare(output(surplus, get), tableOf("NAME|CLUSTER", "web|east")).Edits)))
}

func TestDocuments(t *testing.T) {
	reply := engine.Reply{Divisions: divided, Documents: []engine.Document{{Unknown: []string{"status.load"}, Unordered: []string{"spec.clusters"}, JSON: []byte(`{"kind": "ResourceBinding",
		"metadata": {"name": "web", "uid": "(generated)"}, "spec": {"cpu": "1", "clusters": [{"name": "east", "replicas": 2}, {"name": "west", "replicas": 1}]}}`)}}}
	command := printing("yaml")
	for text, want := range map[string]string{
		"metadata: {name: web, uid: <uid>}\nspec: {cpu: 1}":                    "holds",
		`{"kind": "ResourceBinding"}`:                                          "holds",
		"clusters:\n- {name: west, replicas: 1}\n- {name: east, replicas: 2}":  "holds",
		"spec:\n  clusters:\n  - {name: west, replicas: 1}\n  ...":             "holds",
		"kind: ResourceBinding\nstatus: {load: 3}":                             "partial",
		"spec:\n  clusters:\n  - {name: west, replicas: 3}":                    "capacity",
		"spec:\n  clusters:\n  - {name: west, replicas: 1}":                    "differs",
		"clusters:\n- {name: north, replicas: 1}\n- {name: east, replicas: 2}": "differs",
		"spec: {cpu: 2, clusters: [{name: west, replicas: 3}]}":                "differs",
		"spec: {paused: true}":                                                 "differs",
		"metadata: {name: api}":                                                "differs",
		"status: {load: 3}":                                                    "unchecked",
		"metadata: {labels: {tier: b}}":                                        "differs",
		"a: [":                                                                 "unchecked",
	} {
		assert.Equal(t, want, verdict(Compare(output(text, command), reply)), text)
	}
	stated := "spec:\n  cpu: 2 # cores\nkind: \"Work\""
	assert.Equal(t, "spec:\n  cpu: \"1\" # cores\nkind: \"ResourceBinding\"", string(diag.Apply([]byte(stated), Compare(output(stated, command), reply).Edits)))
}

func TestReplies(t *testing.T) {
	apply := engine.Command{Verb: engine.VerbApply}
	created := engine.Reply{Lines: []engine.Line{{Text: "a/b created"}, {Text: "a/c created"}}}
	denied := engine.Reply{Errors: []string{`deployments.apps "web" not found`}}
	for _, c := range []struct {
		text  string
		reply engine.Reply
		want  string
	}{
		{"a/c created\na/b created", created, "holds"},
		{"a/c created\na/b configured", created, "differs"},
		{"a/c created", created, "differs"},
		{"a/c created", denied, "differs"},
		{`Error from server (NotFound): deployments.apps "web" not found`, denied, "holds"},
		{`Error from server (NotFound): deployments.apps "web" not found`, created, "differs"},
		{`Error from server (Forbidden): no`, created, "unchecked"},
		{`The Job "a" is invalid: b is required`, engine.Reply{Rejected: true, Errors: []string{`The Job "a" is invalid: a is too long`, `The Job "a" is invalid: b is required`}}, "holds"},
		{`The Job "a" is invalid: c is required`, engine.Reply{Rejected: true, Errors: []string{`The Job "a" is invalid: a is too long`, `The Job "a" is invalid: b is required`}}, "differs"},
	} {
		assert.Equal(t, c.want, verdict(Compare(output(c.text, apply), c.reply)), c.text)
	}
}

func TestEvents(t *testing.T) {
	reply := engine.Reply{Divisions: divided, EventReasons: []string{"Placed"}, Events: []engine.Event{
		{Type: "Normal", Reason: "Placed", From: "scheduler", Message: "Result: {east:2, west:1}"},
	}}
	for event, want := range map[string]string{
		"Normal  Placed  3m (x2 over 4m)  scheduler  Result: {west:1, east:2}": "holds",
		"Normal  Placed  3m  scheduler  Result: {west:2, east:1}":              "capacity",
		"Normal  Placed  3m  scheduler  Result: {west:1, east:5}":              "differs",
		"Normal  Placed  3m  scheduler  Result: {north:1, east:2}":             "differs",
		"Warning  Placed  3m  scheduler  Result: {west:1, east:2}":             "differs",
		"Normal  Synced  3m  other  Done":                                      "unchecked",
	} {
		assert.Equal(t, want, verdict(Compare(output("...\nEvents:\n  "+event, engine.Command{Verb: engine.VerbDescribe}), reply)), event)
	}
}

func TestALineOfAnotherOrderDoesNotCountTwice(t *testing.T) {
	reply := engine.Reply{Lines: []engine.Line{{Text: "east 4", Also: []string{"west 2"}}, {Text: "west 2", Also: []string{"east 4"}}}}
	command := printing("jsonpath")
	assert.Equal(t, "holds", verdict(Compare(output("west 2\neast 4", command), reply)))
	assert.Equal(t, "differs", verdict(Compare(output("west 2\nwest 2", command), reply)))
}

func TestEmptyCellsAreFoundUnderWideCharacters(t *testing.T) {
	command := printing("custom-columns")
	stated := "名称   NOTE   R\nweb           9"
	compared := Compare(output(stated, command), tableOf("名称|NOTE|R", "web||6"))
	assert.Equal(t, "名称   NOTE   R\nweb           6", string(diag.Apply([]byte(stated), compared.Edits)))
}

func TestTabsBetweenCellsAreKept(t *testing.T) {
	stated := "NAME\tCLUSTER\nweb\twest"
	compared := Compare(output(stated, get), tableOf("NAME|CLUSTER", "web|east"))
	assert.Equal(t, "NAME\tCLUSTER\nweb\teast", string(diag.Apply([]byte(stated), compared.Edits)))
}
