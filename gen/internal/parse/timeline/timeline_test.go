package timeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

var shorthand = strings.NewReplacer(
	"'''", "```",
	"WEB", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}",
	"POLICY", "apiVersion: policy.karmada.io/v1alpha1\nkind: PropagationPolicy\nmetadata: {name: spread}\nspec: {placement: {clusterAffinity: {clusterNames: [east]}}}",
	"SCALER", "apiVersion: autoscaling.karmada.io/v1alpha1\nkind: FederatedHPA\nmetadata: {name: auto}\nspec: {scaleTargetRef: {name: web}}",
	"GET", "```\n$ kubectl get deploy\nNAME   READY\nweb    2/2\n```",
)

func read(text string) *Timeline {
	return Read(Page{
		Source: []byte(shorthand.Replace(text)),
		Block: func(fence *page.Fence) Block {
			return Block{Documents: manifest.Read(fence.Text.String, manifest.FormOf(fence.Language)).Documents}
		},
		File: func(name string, _ bool) ([]*manifest.Document, error) {
			if name != "examples/web.yaml" {
				return nil, nil
			}
			return manifest.Read(shorthand.Replace("WEB\n"), manifest.File).Documents, nil
		},
	})
}

// describe lists the steps, with the scopes among them and a star for each statement that one answers.
func describe(t *Timeline) string {
	var parts []string
	for i := 0; i <= len(t.Steps); i++ {
		for _, scope := range t.Reasons {
			if scope.Step == i {
				parts = append(parts, map[bool]string{true: "doubt", false: "gap"}[scope.Possible]+strings.Join(append([]string{""}, scope.Names...), ":"))
			}
		}
		if i == len(t.Steps) {
			break
		}
		part := string(t.Steps[i].Kind())
		if command := t.Steps[i].Command; command != nil {
			part = strings.Join(strings.Fields(fmt.Sprint(command.Verb, " ", strings.Join(NamesIn(*command), " "), " ", command.Member, " ", command.Scope())), " ")
		}
		for _, statement := range t.Statements {
			if len(statement.Steps) > 0 && statement.Steps[len(statement.Steps)-1] == i && statement.Unchecked.IsZero() {
				part += strings.Repeat("*", len(statement.Steps))
			}
		}
		parts = append(parts, part)
	}
	for _, statement := range t.Statements {
		if !statement.Unchecked.IsZero() {
			parts = append(parts, "unchecked")
		} else if statement.Sentence != nil && statement.Sentence.Example != nil {
			parts = append(parts, fmt.Sprint("example of ", len(statement.Sentence.Example)))
		}
	}
	return strings.Join(parts, ", ")
}

func TestTimeline(t *testing.T) {
	const apply = "'''sh\nkubectl apply -f a.yaml\n'''\n\n"
	for name, c := range map[string]struct{ page, want string }{
		"no command":         {"'''yaml\nWEB\n'''\n# Next\n'''yaml\nPOLICY\n'''\nGET", "apply web, apply spread, get*"},
		"title":              {"'''yaml title=\"a.yaml\"\nWEB\n'''\n" + apply + "GET", "apply web, get*"},
		"summary":            {"<details>\n<summary>a.yaml</summary>\n\n'''yaml\nWEB\n'''\n</details>\n\n'''\nkubectl apply -f dir/a.yaml\n'''\nGET", "apply web, get*"},
		"comments":           {"'''yaml\n# b.yaml\nWEB\n---\n# a.yaml\nPOLICY\n'''\n" + apply + "'''\nkubectl apply -f b.yaml\n'''\nGET", "apply spread, apply web, get*"},
		"sentence before":    {"保存为 `a.yaml`：\n'''yaml\nWEB\n'''\n" + apply + "GET", "apply web, get*"},
		"file below":         {apply + "where a.yaml is:\n'''yaml\nWEB\n'''\nGET", "apply web, get*"},
		"heredoc file":       {"'''sh\ncat > a.yaml <<EOF\nWEB\nEOF\nkubectl apply -f a.yaml\n'''\nGET", "apply web, get*"},
		"heredoc":            {"'''sh\n$ cat <<EOF | kubectl --context east apply -f -\nPOLICY\nEOF\nx/y created\n'''", "apply spread east*"},
		"project file":       {"'''sh\nkubectl create -f examples/web.yaml\n'''\nGET", "create web, get*"},
		"described name":     {"'''yaml\nWEB\n'''\n'''\nkubectl apply -f web-deployment.yaml\n'''\nGET", "apply web, get*"},
		"block just above":   {"'''yaml\nWEB\n'''\nApply it:\n" + apply + "GET", "apply web, get*"},
		"another kind":       {"'''yaml\nWEB\n'''\n'''\nkubectl apply -f policy.yaml\n'''\nGET", "doubt:web, gap, doubt, get*"},
		"revised file":       {"Save a.yaml:\n'''yaml\nWEB\n---\nPOLICY\n'''\n" + apply + "Now:\n'''yaml\nWEB\n'''\n" + apply + "GET", "apply web spread, apply web spread, get*"},
		"another folder":     {"Save x/a.yaml:\n'''yaml\nWEB\n'''\n'''\nkubectl apply -f y/a.yaml\n'''\nGET", "doubt:web, gap, doubt, get*"},
		"edited file":        {"Save a.yaml:\n'''yaml\nWEB\n'''\n" + apply + "'''\nsed -i s/2/3/ a.yaml\n'''\n" + apply + "GET", "apply web, gap, doubt, get*"},
		"next fence":         {"'''yaml\nWEB\n'''\n'''sh\nkubectl get deploy\n'''\nYou see:\n'''\nNAME   READY\n'''", "apply web, get*"},
		"replies together":   {"'''yaml\nWEB\n'''\n'''sh\nkubectl scale deploy a --replicas 1\nkubectl delete deploy b\n'''\n'''\nx/a scaled\nx \"b\" deleted\n'''", "apply web, scale a, delete b**"},
		"manifest, not out":  {"'''sh\nkubectl get deploy web -o yaml\n'''\nNow change it:\n'''yaml\nWEB\n'''\nGET", "apply web, get*"},
		"scope as meant":     {"'''yaml\nPOLICY\n'''\n'''\n$ karmadactl get po\nNAME  CLUSTER\nweb   east\n'''", "apply spread, get members*"},
		"edit":               {"'''yaml\nWEB\n'''\n'''\nkubectl edit deploy web\n'''\nGET", "apply web, gap:web, get*"},
		"helm":               {"'''\nhelm install a b\n'''\n'''yaml\nWEB\n'''\n'''\nhelm list\nhelm upgrade a b\n'''\nGET", "doubt, apply web, gap, get*"},
		"load":               {"'''yaml\nWEB\n'''\n'''\ncurl a\n'''\n'''yaml\nSCALER\n'''\n'''\nhey a\n'''\nGET", "apply web, apply auto, gap:auto:web, get*"},
		"sleep":              {"'''yaml\nWEB\n'''\n'''\nsleep 30\n'''\nGET", "apply web, wait, get*"},
		"elided":             {"'''yaml\nWEB\n# ...\n'''\nGET", "apply web, gap:web, get*"},
		"alternatives":       {"'''yaml\nWEB\n'''\nor\n'''yaml\nWEB\n'''\nGET", "apply web, apply web, doubt:web, get*"},
		"change in prose":    {"'''yaml\nWEB\n'''\nGET\nNow scale it to 5.\nGET", "apply web, get*, doubt:web, get*"},
		"change as told":     {"'''yaml\nWEB\n'''\nGET\nNow scale it.\n'''\nkubectl scale deploy web --replicas=5\n'''\nGET", "apply web, get*, scale web, get*"},
		"a table each":       {"'''yaml\nWEB\n'''\n'''\n$ for c in member1 member2; do kubectl --context $c get po; done\nNAME   AGE\na  1s\nNo resources found\n'''", "apply web, get member1*, get member2*"},
		"failure in prose":   {"'''yaml\nWEB\n'''\nNow shut down member1.\n\nLook:\nGET", "doubt, doubt, apply web, get*"},
		"failure as told":    {"'''yaml\nWEB\n'''\n模拟集群宕机：\n'''\nkarmadactl taint cluster a b:NoExecute\n'''\nGET", "apply web, taint a, get*"},
		"part of a document": {"'''yaml\nWEB\n'''\n'''\n$ kubectl get rb a -o yaml | grep -A2 spec\nspec:\n'''", "apply web, get a*"},
		"pipe":               {"'''yaml\nWEB\n'''\n'''\n$ kubectl get po | wc -l\n3\n'''", "apply web, get, unchecked"},
		"no command at all":  {"'''\nNAME   READY\nweb    1/1\n'''", "unchecked"},
		"sentence":           {"'''yaml\nWEB\n---\nPOLICY\n'''\nGET\nSo east has 2 replicas.", "apply web spread, get*, get*"},
		"section's example":  {"'''yaml\nWEB\n'''\n# B\n'''yaml\nPOLICY\n'''\nSo east has 2 replicas.", "example of 2"},
		"no example":         {"So member1 has 2 replicas.", "unchecked"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, describe(read(c.page+"\n")))
		})
	}
}

func TestNamesGate(t *testing.T) {
	for text, want := range map[string]bool{
		"Turn on the `Failover` feature gate.": true, "--feature-gates=A=true,Failover=true": true, "需要开启 Failover 特性。": true,
		"The feature gate `Failover` is off.": true, "# Cluster Failover": false, "The Failover feature moves pods.": false,
		"Propagate Failover": false, "The StatefulFailoverInjection feature gate": false,
	} {
		assert.Equal(t, want, NamesGate([]byte(text), "Failover"), text)
	}
}

func TestCommandFaults(t *testing.T) {
	const scoped = "'''\n$ karmadactl get po\nNAME  CLUSTER\nweb   member1\n'''\n"
	told := read(scoped + scoped + "'''\nkubectl get po --namespce a\n'''\n")
	if assert.Len(t, told.Diagnostics, 2) && assert.Len(t, told.UnknownWords, 1) {
		assert.Contains(t, told.Diagnostics[0].Message, "--operation-scope")
		assert.Equal(t, "did you mean --namespace?", told.UnknownWords[0].Help)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("'''yaml\nWEB\n---\nPOLICY\n'''\nGET\nSo east has 2 replicas.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, statement := range read(text).Statements {
			assert.LessOrEqual(t, statement.Span.End, len(shorthand.Replace(text)))
		}
	})
}
