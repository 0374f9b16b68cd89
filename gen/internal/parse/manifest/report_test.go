package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const (
	firstMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	secondMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n"
)

func TestALabelIsNoField(t *testing.T) {
	indented := "  " + strings.ReplaceAll(secondMap, "\n", "\n  ")
	for _, text := range []string{
		firstMap + "policy:\n" + secondMap,
		firstMap + "\npropagationPolicy:\n\n" + secondMap,
		firstMap + "policy.yaml:\n```yaml\n" + secondMap + "```\n",
		"first:\n" + firstMap + "---\nsecond:\n" + secondMap,
		firstMap + "policy:\n---\n" + secondMap,
		firstMap + "policy:\n" + indented,
		"I have:\n" + firstMap + "---\n" + secondMap + "\nexpected: two on each\nversion: v1.18\n",
	} {
		assert.False(t, Read(text, File).IsPlain(), text)
		block, hasProse := ReadReport(text)
		assert.True(t, hasProse, text)
		assert.Empty(t, block.Diagnostics, text)
		require.Len(t, block.Documents, 2, text)
		for _, document := range block.Documents {
			assert.Equal(t, []string{"apiVersion", "kind", "metadata"}, jsontree.Keys(document.Tree), text)
		}
	}
}

func TestAMisspeltOrMisplacedFieldIsNoLabel(t *testing.T) {
	for key, text := range map[string]string{
		"dta":           "dta:\n  mode: fast\n",
		"replicas":      "replicas: 3\n",
		"rulez":         "rulez:\n- verbs: [get]\n",
		"type":          "\ntype: Opaque\n",
		"reclaimPolicy": "\nreclaimPolicy: Retain\n",
	} {
		block, _ := ReadReport("It fails.\n" + firstMap + text)
		require.Len(t, block.Documents, 1, text)
		assert.Contains(t, block.Documents[0].Tree, key)
	}
}

// Each line of a case starts with the kind that it must get, and a line that is in no passage with a space.
func TestPassages(t *testing.T) {
	marks := map[PassageKind]string{Prose: "P", Manifests: "M", Commands: "C", Printed: "O"}
	for name, lines := range map[string][]string{
		"prose after output": {"C$ kubectl get pods", "CNAME   READY   AGE", "Cweb    1/1     3m", "PAny ideas?", "Pthen it broke again"},
		"a heredoc":          {"PRun this:", "Ccat <<EOF | kubectl apply -f -", "CapiVersion: v1", "C", "Ckind: Secret", "CEOF", "Csecret/a created", "PThanks"},
		"continued lines":    {`C$ kubectl scale deploy web \`, "C--replicas=3", "C$ kubectl patch pp web -p '{", `C"spec": {}}'`, "PWhy?"},
		"a root prompt":      {"P# What happened", "C# kubectl get rb", "CNo resources found in default namespace.", "P# Expected"},
		"a dump":             {"C$ kubectl get cm -o yaml", "CapiVersion: v1", "Ckind: ConfigMap", "PAnd:", "MapiVersion: v1", "Mkind: Secret"},
		"no dump":            {"C$ kubectl apply -f a.yaml", "MapiVersion: v1", "Mkind: Secret", "M---", "MapiVersion: v1", "Mkind: Secret"},
		"output apart":       {" ```", "Ckubectl get pods", " ```", "Pgives", " ```", "ONAME   READY   AGE", "Oweb    1/1     3m", " ```"},
		"a description":      {"C$ kubectl describe node a", "CName:   a", "CLabels:  x=y", "C", "CEvents:", "C  Type  Reason", "PThat is all."},
		"sentences": {
			"Pkubectl get pods shows nothing", "Pkubectl apply works, but nothing happens.", "Pfor some reason it fails", "Pkind of odd",
			"P- kubectl version: v1.30", "P- kubectl-karmada or karmadactl version (the result of `karmadactl version`):",
			"PShould I run `kubectl delete pp web`?", "PI did not run `kubectl delete pp web`.",
		},
	} {
		var text string
		for _, l := range lines {
			text += l[1:] + "\n"
		}
		got := strings.Split(" "+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n "), "\n")
		for _, passage := range Passages(text) {
			for _, span := range passage.Lines {
				at := strings.Count(text[:span.Start], "\n")
				got[at] = marks[passage.Kind] + got[at][1:]
			}
		}
		assert.Equal(t, lines, got, name)
	}
}

func TestCommandsAreCutOutOfListsAndSentences(t *testing.T) {
	text := "1. kubectl apply -f a.yaml\n2. I then ran `kubectl scale deploy web --replicas=2`, and waited.\n> $ kubectl get pods\n"
	var commands []string
	for _, passage := range Passages(text) {
		for _, span := range passage.Lines {
			if passage.Kind == Commands {
				commands = append(commands, text[span.Start:span.End])
			}
		}
	}
	assert.Equal(t, []string{"kubectl apply -f a.yaml", "kubectl scale deploy web --replicas=2", "$ kubectl get pods"}, commands)
}

func TestAListingWithNoCommandGetsOne(t *testing.T) {
	for text, command := range map[string]string{
		"Nodes:\nNAME   STATUS   ROLES   AGE   VERSION   LABELS\n":                "kubectl get nodes --show-labels",
		"NAME   VERSION   MODE   READY   AGE\n":                                   "kubectl get clusters",
		"kubectl get nodes\nThat gives:\nNAME   STATUS   ROLES   AGE   VERSION\n": "",
		"NAME   READY   STATUS   RESTARTS   AGE\n":                                "",
	} {
		passages := Passages(text)
		assert.Equal(t, command, passages[len(passages)-1].PrintedBy, text)
	}
}
