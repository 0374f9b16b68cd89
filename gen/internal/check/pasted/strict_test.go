package pasted

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// assertVerdicts takes for each text a verdict, and after it the code of any reason.
func assertVerdicts(t *testing.T, command engine.Command, reply engine.Reply, wanted map[string]string) {
	t.Helper()
	for text, want := range wanted {
		compared := Compare(Output{Text: text, Command: command, Known: []engine.Ref{web}, Plain: true}, reply)
		got := "holds"
		switch {
		case !compared.Unchecked.IsZero():
			got = "unchecked " + string(compared.Unchecked.Code)
		case len(compared.Differences) > 0:
			got = "differs"
		case !compared.Partial.IsZero():
			got = "partial " + string(compared.Partial.Code)
		}
		assert.Equal(t, want, got, text)
	}
}

func linesOf(texts ...string) (reply engine.Reply) {
	for _, text := range texts {
		reply.Lines = append(reply.Lines, engine.Line{Text: text})
	}
	return reply
}

var applying = engine.Command{Verb: engine.VerbApply}

func TestAllOfAReplyIsComparedOrNamed(t *testing.T) {
	assertVerdicts(t, applying, linesOf("pod/web created", "pod/db created"), map[string]string{
		"pod/<name> created\npod/web created":                         "holds",
		"pod/web\ncreated\npod/db created":                            "holds",
		"pod/<name> deleted\npod/web created":                         "differs",
		"pod/<name> created":                                          "differs",
		"Warning: old\npod/web created\npod/db created":               "partial not-compared",
		"Warning: old, and\nwrapped\npod/db created\npod/web created": "partial not-compared",
		"Warning: old\npod/web deleted\npod/db created":               "differs",
	})
	assertVerdicts(t, printing("jsonpath"), linesOf(engine.MaskedCount), map[string]string{"2": "unchecked only-free-values", "banana": "differs"})
	assertVerdicts(t, printing("jsonpath"), linesOf("# hi"), map[string]string{"# hi": "holds", "# ho": "differs"})
	assertVerdicts(t, printing("jsonpath"), linesOf("Warning: hot"), map[string]string{"Warning: hot": "holds", "Warning: cold": "differs"})
}

func TestAShellMayMarkALastLineThatHasNoEnd(t *testing.T) {
	reply := linesOf("1", "2")
	reply.Lines[0].Ordered = true
	reply.Lines[1].Ordered = true
	assertVerdicts(t, printing(`jsonpath={.a}{"\n"}{.b}`), reply, map[string]string{
		"1\n2":  "holds",
		"1\n2%": "holds",
		"1\n2⏎": "holds",
		"1%\n2": "differs",
		"1\n3%": "differs",
	})
	for _, template := range []string{`{.a}{"\n"}{.b}{"\n"}`, `{range .items[*]}{.a}{'\n'}{end}`} {
		assertVerdicts(t, printing("jsonpath="+template), reply, map[string]string{"1\n2": "holds", "1\n2%": "differs"})
	}
}

func TestUnknownValuesAreNotJudgedEvenIfTheyMatch(t *testing.T) {
	reply := linesOf("pod/web created", "pod/db created")
	reply.Lines[0].Unknown, reply.Lines[0].Subject = true, web
	assertVerdicts(t, applying, reply, map[string]string{
		"pod/web created\npod/db created":                                      "partial not-simulated",
		"pod/web unchanged\npod/db created":                                    "partial not-simulated",
		"pod/db created\nError from server (NotFound): pods \"web\" not found": "partial not-simulated",
		"pod/db created":                    "holds",
		"pod/web created\npod/db unchanged": "differs",
		"pod/web created\n...":              "unchecked not-simulated",
	})
	document := engine.Document{JSON: []byte(`{"kind": "Pod", "spec": {"limits": {"cpu": "1"}}}`), Unknown: []string{"spec"}}
	assertVerdicts(t, printing("yaml"), engine.Reply{Documents: []engine.Document{document}}, map[string]string{
		"kind: Pod\nspec: {limits: {cpu: 1}}": "partial not-simulated",
		"limits: {cpu: 1}":                    "unchecked not-simulated",
		"limits: {cpu: 2}":                    "unchecked not-simulated",
		"other: 1":                            "unchecked output-form",
	})
	document.Unknown = []string{""}
	assertVerdicts(t, printing("yaml"), engine.Reply{Documents: []engine.Document{document}}, map[string]string{"kind: Job": "unchecked not-simulated"})
	compared := Compare(Output{Text: "kind: Pod\na: 1\nb: 1", Command: printing("yaml")},
		engine.Reply{Documents: []engine.Document{{JSON: document.JSON, Unknown: []string{"a", "b"}}}})
	assert.Equal(t, "a and b are not simulated", compared.Partial.Text)
}

func TestLinesKeepAnOrderThatHasMeaning(t *testing.T) {
	reply := linesOf("1", "2", "1", "3")
	for i := range reply.Lines {
		reply.Lines[i].Ordered = true
	}
	assertVerdicts(t, printing("jsonpath"), reply, map[string]string{"1\n2\n1\n3": "holds", "2\n...\n1": "holds", "1\n1\n2\n3": "differs", "3\n...\n2": "differs"})
	edits := Compare(Output{Text: "1\n1\n3", Command: printing("jsonpath")}, reply).Edits
	assert.Equal(t, "1\n2\n1\n3", string(diag.Apply([]byte("1\n1\n3"), edits)))
}

func TestADrainNamesNoPodOfAnotherNode(t *testing.T) {
	reply := linesOf("node/oak cordoned", "pod/web-"+engine.Masked+" evicted")
	reply.Elsewhere = []string{"web-hjklm"}
	drain := engine.Command{Verb: engine.VerbDrain}
	assertVerdicts(t, drain, reply, map[string]string{
		"node/oak cordoned\npod/web-bcdfg evicted":                  "holds",
		"node/oak cordoned\npod/web-bcdfg evicted\npod/dns evicted": "partial other-objects",
		"node/oak cordoned\npod/web-hjklm evicted":                  "differs",
		"node/oak cordoned\npod/web-bcdfg evicted\nbanana":          "differs",
	})
	reply.Lines, reply.Open = reply.Lines[:1], true
	assertVerdicts(t, drain, reply, map[string]string{
		"node/oak cordoned\npod/web-bcdfg evicted": "partial other-objects",
		"node/oak cordoned\npod/web-hjklm evicted": "differs",
	})
}

func TestAllOfAnErrorIsCompared(t *testing.T) {
	const head = `The Job "a" is invalid: `
	assertVerdicts(t, applying, engine.Reply{Errors: []string{head + "spec.a: Required value", head + "spec.b: Too long"}}, map[string]string{
		head + "\n* spec.b: Too long\n* spec.a: Required\nvalue":                                                                          "holds",
		`Error from server (Invalid): error when creating "a.yaml": Job.batch "a" is invalid: [spec.a: Required value, spec.b: Too long]`: "holds",
		head + "spec.a: ...": "holds",
		head + "\n* spec.b: Too long\n* spec.c: Required value":                    "differs",
		head + "spec.b: Too long for a banana":                                     "differs",
		`The Job "<name>" is invalid: spec.c: Too long`:                            "differs",
		`Error from server (Forbidden): jobs is forbidden: User "a" cannot create`: "unchecked not-simulated",
	})
	assertVerdicts(t, applying, engine.Reply{Errors: []string{"error: no kind"}, Advice: []string{"install it"}}, map[string]string{
		"error: no kind": "holds", "error: no kind\ninstall it": "holds", "error: no kind\nremove it": "differs",
	})
	assertVerdicts(t, applying, engine.Reply{Errors: []string{head + "Invalid value: " + engine.MaskedUnknown + ": immutable"}}, map[string]string{
		head + "Invalid value: v1.Selector{}: immutable": "partial not-compared", head + "Invalid value: v1.Selector{}: too long": "differs",
	})
	const east, west = `cluster(east): pods "a" not found`, `cluster(west): pods "a" not found`
	assertVerdicts(t, printing(""), engine.Reply{Errors: []string{east, west}}, map[string]string{
		west + "\n" + east: "holds", east: "differs", east + "\n" + strings.Replace(west, "west", "north", 1): "differs",
	})
	guessed := linesOf("oven.example.com/big created")
	guessed.Guessed = []engine.Ref{{APIVersion: "example.com/v1", Kind: "Oven"}}
	assertVerdicts(t, applying, guessed, map[string]string{`The Oven "big" is invalid: too hot`: "unchecked no-crd", head + "too hot": "differs"})
}

func TestATableIsJudgedBesideErrorsAndNotices(t *testing.T) {
	const table, missing = "NAME  READY  AGE\nweb   2/2    5s", `Error from server (NotFound): deployments.apps "db" not found`
	wrong := strings.Replace(table, "2/2", "9/9", 1)
	reply := tableOf("NAME|READY|AGE", "web|2/2|1s")
	assertVerdicts(t, printing(""), reply, map[string]string{
		"Cluster west is skipped.\n\n" + table:  "partial not-compared",
		"NOTICE\n" + table:                      "partial not-compared",
		table + "\nthat is  all  there  is":     "partial not-compared",
		"Cluster west is skipped.\n\n" + wrong:  "differs",
		table + "\n" + missing:                  "differs",
		strings.Replace(table, "5s", "ripe", 1): "differs",
		"Cluster west is skipped.":              "unchecked output-form",
	})
	reply.Errors = []string{missing}
	assertVerdicts(t, printing(""), reply, map[string]string{
		table + "\n" + missing: "holds", missing + "\n" + table: "holds", wrong + "\n" + missing: "differs", missing + "\n" + wrong: "differs",
	})
}

func TestKeysAndOrderInADescription(t *testing.T) {
	var fields []engine.Field
	for _, line := range []string{"Name=web", "Selector=app=web and more", "Containers=", "Containers/main=", "Containers/main/Image=nginx",
		"Containers/main/Args=", "Containers/main/Args=a", "Containers/main/Args=b"} {
		path, text, _ := strings.Cut(line, "=")
		fields = append(fields, engine.Field{Path: strings.Split(path, "/"), Cell: engine.Cell{Text: text}})
	}
	reply := engine.Reply{
		Descriptions: []engine.Description{{Subject: web, Fields: fields}}, EventReasons: []string{"Scheduled"},
		Events: []engine.Event{{Type: "Normal", Reason: "Scheduled", From: "scheduler", Message: "Assigned web to oak"}},
	}
	const name, event = "Name:  web\n", "Events:\n  Normal  Scheduled  5s  scheduler  Assigned web to oak"
	assertVerdicts(t, engine.Command{Verb: engine.VerbDescribe, Args: []string{"pods"}}, reply, map[string]string{
		name + "Containers:\n  main:\n  Image:  nginx":             "holds",
		name + "Selector:  app=web\nand more":                      "holds",
		name + "Containers:\n  main:\n    Args:\n      a\n      b": "holds",
		name + "Containers:\n  main:\n    Args:\n      b\n      a": "differs",
		name + "Containers:\n  side:\n    Image:  nginx":           "differs",
		name + "Colour:  red":                                      "differs",
		"Image:  nginx\nStatus:\n  ...\n  Image:  other":           "partial not-simulated",
		"Imgae:  nginx":                                              "differs",
		"Name:  api\nImage:  nginx":                                  "differs",
		"Image:  nginx\nExit Code:  0":                               "partial not-simulated",
		name + strings.Replace(event, " to ", "\n  to ", 1):          "holds",
		name + strings.Replace(event, "web to oak", "oak to web", 1): "differs",
		name + strings.Replace(event, "Scheduled", "Schedulde", 1):   "differs",
		name + strings.Replace(event, "5s", "banana", 1):             "differs",
	})
}
