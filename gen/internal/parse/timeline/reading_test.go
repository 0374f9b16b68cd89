package timeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const applied = "'''yaml title=\"web.yaml\"\nWEB\n---\nPOLICY\n---\napiVersion: v1\nkind: Service\nmetadata: {name: front}\n'''\n'''\nkubectl apply -f web.yaml\n'''\n\n"

// statedBy lists the reason of each statement that has one, and otherwise its text.
func statedBy(text string) string {
	var parts []string
	for _, statement := range read(text + "\n").Statements {
		switch {
		case !statement.Unchecked.IsZero():
			parts = append(parts, string(statement.Unchecked.Code))
		case !statement.Partial.IsZero():
			parts = append(parts, string(statement.Partial.Code))
		case statement.Output != nil:
			parts = append(parts, statement.Output.Text())
		default:
			parts = append(parts, "sentence")
		}
	}
	return strings.Join(parts, " + ")
}

func TestOutputs(t *testing.T) {
	const table = "NAME  READY  AGE\nweb   2/2    1s"
	const get = "'''\nkubectl get deploy\n'''\n"
	const value = "kubectl get cm a -o jsonpath={.data.a}"
	for name, c := range map[string]struct{ page, want string }{
		"echoes":             {"'''\n$ echo one; kubectl get deploy; echo two; kubectl get rs && echo done\none\n" + table + "\ntwo\n" + table + "\ndone\n'''", table + " + " + table},
		"echo after a value": {"'''\n$ " + value + " && echo ' ok'\n3 ok\n'''", "3"},
		"table, then reply":  {"'''\n$ kubectl get deploy; kubectl delete deploy web\n" + table + "\ndeployment.apps \"web\" deleted\n'''", table + " + deployment.apps \"web\" deleted"},
		"log above a reply":  {"'''\n$ kubectl delete po a\nW0101 10:00:00.1 1 a.go:1] slow\npod \"a\" deleted\n'''", "pod \"a\" deleted"},
		"hash as a value":    {"'''\n$ " + value + "\n# hi\n'''", "# hi"},
		"hash in a block":    {"'''\n" + value + "\n'''\n'''\n# hi\n'''", "# hi"},
		"hash or comment":    {"'''\n$ " + value + "\n# hi\n$ ls\n'''", "unlike-output"},
		"prompt as a value":  {"'''\n$ " + value + "\n$ hi\n'''", "unlike-output"},
		"comment":            {"'''\n" + value + "\n# List it.\nls\n'''", ""},
		"values or command":  {"'''\n" + value + "\neast west\n'''", "unlike-output"},
		"in comments":        {"'''\nkubectl get deploy\n# Output:\n# NAME  READY  AGE\n# web   2/2    1s\n\n# Go on.\nls\n'''", table},
		"note in a script":   {"'''\nkubectl delete po a\nThen wait a while.\nls\n'''", "unlike-output"},
		"announced":          {get + "The output is:\n'''\nbanana\n'''", "unlike-output"},
		"changed in between": {get + "Delete the pod. You will see:\n'''\n" + table + "\n'''", "no-command"},
		"second output":      {get + "'''\n" + table + "\n'''\n'''\n" + table + "\n'''", table + " + no-command"},
		"description alone":  {"'''\nName:       web\nNamespace:  a\n'''", "no-command"},
		"remote shell":       {"'''\n$ ssh a kubectl get po -o name\npod/a\n'''", "other-program"},
		"another's table":    {"'''\n$ helm list\nNAME  REVISION\na     1\n'''", ""},
		"another language":   {"'''\n" + value + "\n'''\n'''promql\nup == 0\n'''", ""},
		"in a paragraph":     {"It prints `pod/a created`.\n\n| NAME | READY |\n|---|---|\n| a | 1/1 |", "output-in-prose + output-in-prose"},
		"hidden":             {"<!--\n" + table + "\n-->", ""},
		"sentence":           {"So web has 2 replicas in east.", "sentence"},
		"another's counts":   {"The agent runs 2 replicas in east.", "unclear-sentence"},
		"more than counts":   {"So east has 2 replicas, which use that image.", "only-counts"},
		"earlier moment":     {"'''\nkubectl scale deploy web --replicas 3\n'''\nAt first east had 2 replicas.", "unclear-sentence"},
	} {
		assert.Equal(t, c.want, statedBy(applied+c.page), name)
	}
}

func TestCommandsInSentences(t *testing.T) {
	const scale = "`kubectl scale deploy web --replicas 3`"
	const block = "\n'''\nkubectl scale deploy web --replicas 3\n'''\n"
	const table = "\n'''\nNAME  READY\n'''\n"
	for page, want := range map[string]string{
		"Now run " + scale + ".": "scale web",
		"East has 2 replicas. Run " + scale + ". East has 3 replicas.": "get*, scale web, get*",
		"`kubectl get deploy` shows:" + table:                          "get*",
		"Run `kubectl edit deploy web`.":                               "gap:web",
		"Run `kubectl scale deploy <name> --replicas 3`.":              "gap",
		"You can run " + scale + ".":                                   "doubt:web",
		"Run " + scale + ":" + block:                                   "scale web",
		block + "After you run " + scale + ", wait.":                   "scale web",
		block + "Run " + scale + " again.":                             "scale web, scale web",
		scale + " would add one.":                                      "",
		"Scale it up (" + scale + ").":                                 "scale web",
		"Once you have scaled it, look.":                               "doubt:web",
		"Here we set `replicas` to 2.":                                 "",
		"Or run " + scale + ".":                                        "",
		"Use `kubectl delete deploy` with care.":                       "",
		"Run `kubectl get po` or `kubectl get rs` some time.":          "",
	} {
		assert.Equal(t, want, strings.TrimPrefix(strings.TrimPrefix(describe(read(applied+page+"\n")), "apply web spread front"), ", "), page)
	}
}

func TestProseCoversOnlyWhatItChanges(t *testing.T) {
	for page, want := range map[string]string{
		"Delete the Service.":                                      "change-in-prose [front]",
		"Now set `replicas` to 5.":                                 "change-in-prose [web]",
		"Now\u00a0delete\u00a0the\u00a0Service.":                   "change-in-prose [front]",
		"请删除 front。":                                               "change-in-prose [front]",
		"Edit the policy.":                                         "change-in-prose [spread] change-in-prose []",
		"Now shut down east.":                                      "failure-in-prose [east] failure-in-prose []",
		"The replica set is as before.":                            "",
		"Karmada will update the Deployment.":                      "",
		"Set the variable KUBECONFIG.":                             "",
		"Delete the temporary folder, and look at the Deployment.": "",
		"Edit the kube-dns deployment.":                            "",
		"Scale the Deployment:\n'''\nkubectl scale deploy web --replicas 3\n'''":              "",
		"Scale the Deployment, and go on:\n'''\nkubectl label svc front a=b\n'''":             "change-in-prose [web]",
		"Change `replicas` to 5, and apply it again:\n'''\nkubectl apply -f web.yaml\n'''":    "change-in-prose [web]",
		"We will scale the Deployment.\nGET\n'''\nkubectl scale deploy web --replicas 3\n'''": "",

		"## Step 2: Scale the Deployment in the dashboard":                                          "change-in-prose [web]",
		"## 2. Delete the Service\n![](delete.png)\n## 3. Look again":                               "change-in-prose [front]",
		"## Scale the Deployment\nGET\n### Run it\n'''\nkubectl scale deploy web --replicas 3\n'''": "",
		"## Scaling the Deployment":                                                                 "",
		"## Update the docs":                                                                        "",
	} {
		var scopes []string
		for _, scope := range read(applied + "GET\n" + page + "\nGET\n").Reasons {
			scopes = append(scopes, fmt.Sprint(scope.Reason.Code, " ", scope.Names))
		}
		assert.Equal(t, want, strings.Join(scopes, " "), page)
	}
}

func TestWhichFaultsAreCertain(t *testing.T) {
	const bad = "kubectl run a --image=b --replicas=2"
	for page, want := range map[string]string{
		"'''\n" + bad + "\n'''":                                                            "error",
		"With older versions:\n'''\n" + bad + "\n'''":                                      "warning",
		"'''\n$ " + bad + "\nerror: unknown flag: --replicas\n'''":                         "",
		"Run `" + bad + "`.":                                                               "",
		"'''\nkubectl krew install evens\nkubectl evens\n'''":                              "",
		"'''\nkubectl delete -f wbe.yaml\n'''":                                             "error",
		"'''\nkubectl delete -f ./web.yml\n'''":                                            "error",
		"'''\ngit clone a\nkubectl delete -f wbe.yaml\n'''":                                "warning",
		"'''\nwget a/wbe.yaml\nkubectl delete -f wbe.yaml\n'''":                            "",
		"'''\nkubectl delete -f web2.yaml -f webs.yaml -f wet.yaml -f other/wbe.yaml\n'''": "",
	} {
		got := ""
		told := read(applied + page + "\n")
		for _, word := range told.UnknownWords {
			told.Diagnostics = append(told.Diagnostics, word.Diagnostic)
		}
		for _, found := range told.Diagnostics {
			got += map[bool]string{true: "warning", false: "error"}[found.Uncertain]
		}
		assert.Equal(t, want, got, page)
	}
}
