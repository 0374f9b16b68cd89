package pasted

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

func onPlain(text string, command engine.Command) Output {
	return Output{Text: text, Command: command, Known: []engine.Ref{web}, Plain: true}
}

func TestOnlyTheProgressOfAnUnsettledWorkloadIsPassedOver(t *testing.T) {
	pods := tableOf("NAME|READY|STATUS|AGE|NODE", "web-*-*|1/1|Running|1s|oak", "web-*-*|1/1|Running|1s|oak")
	const settled = "NAME  READY  STATUS  AGE  NODE\nweb-5d8f7-bcdfg  1/1  Running  9m  oak\n"
	for row, want := range map[string]string{
		"web-5d8f7-hjklm  0/1  CrashLoopBackOff  9m  oak": "partial",
		"web-5d8f7-hjklm  0/1  Running  20s  oak":         "partial",
		"web-5d8f7-hjklm  0/1  Pending  0s  <none>":       "partial",
		"web-5d8f7-hjklm  0/1  CrashLoopBackOff  9m  elm": "differs",
		"web-5d8f7-hjklm  0/2  CrashLoopBackOff  9m  oak": "differs",
		"web-5d8f7-hjklm  0/1  Running  9m  oak":          "differs",
		"web-5d8f7-hjklm  0/1  Pending  20s  <none>":      "differs",
		"web-5d8f7-hjklm  0/1  Completed  9m  oak":        "differs",
	} {
		assert.Equal(t, want, verdict(Compare(onPlain(settled+row, printing("wide")), pods)), row)
	}
	pending := tableOf("NAME|READY|STATUS|AGE", "web-*-*|0/1|Pending|1s")
	assert.Equal(t, "differs", verdict(Compare(onPlain("NAME  READY  STATUS  AGE\nweb-5d8f7-hjklm  0/1  ContainerCreating  1s", printing("")), pending)),
		"a pod that has no node does not start")
}

func TestErrorsAreComparedByTheServersPart(t *testing.T) {
	reply := engine.Reply{
		Lines:  []engine.Line{{Text: "service/web created"}},
		Errors: []string{`Error from server (Forbidden): error when creating "` + engine.Masked + `": pods "web" is forbidden: exceeded quota: a, limited: pods=1`},
	}
	const refusal = `pods "web" is forbidden: exceeded quota: a, limited: pods=1`
	for text, want := range map[string]string{
		`Error from server (Forbidden): error when creating "a.yaml": ` + refusal:   "holds",
		"Error from server: " + strings.Replace(refusal, ", ", ",\n", 1):            "holds",
		"service/web created\nError from server (Forbidden): " + refusal:            "holds",
		"service/web configured\nError from server (Forbidden): " + refusal:         "differs",
		"Error from server (NotFound): " + refusal:                                  "differs",
		"Error from server (Forbidden): " + refusal + "0":                           "differs",
		"Error from server (Forbidden): " + refusal + "\nError from server: no pod": "differs",
	} {
		assert.Equal(t, want, verdict(Compare(onPlain(text, engine.Command{Verb: engine.VerbApply}), reply)), text)
	}
}

func TestMessagesOfOtherReleases(t *testing.T) {
	const (
		shortage = "0/3 nodes are available: 1 node(s) had untolerated taint(s), 2 Insufficient cpu. no new claims to deallocate, " +
			"preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod."
		scaled = "Scaled up replica set web-" + engine.Masked + " from 0 to 3"
	)
	for _, c := range []struct {
		stated, actual string
		same           bool
	}{
		{"0/3 nodes are available: 2 Insufficient cpu, 1 node(s) had taints that the pod didn't tolerate.", shortage, true},
		{"0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had untolerated taint(s).", shortage, false},
		{"0/4 nodes are available: 1 node(s) had untolerated taint(s), 2 Insufficient cpu.", shortage, false},
		{strings.Replace(shortage, "3 No", "2 No", 1), shortage, false},
		{"Scaled up replica set web-5d8f7 to 3", scaled, true},
		{"Scaled up replica set web-5d8f7 to 3 from 0", scaled, true},
		{"Scaled up replica set web-5d8f7 to 3 from 1", scaled, false},
		{"Scaled down replica set web-5d8f7 to 3", scaled, false},
	} {
		assert.Equal(t, c.same, sameMessage(c.stated, c.actual), c.stated)
	}
}

func TestDescriptions(t *testing.T) {
	field := func(path, text string) engine.Field {
		return engine.Field{Path: strings.Split(path, "/"), Cell: engine.Cell{Text: text}}
	}
	reply := engine.Reply{Descriptions: []engine.Description{{Subject: web, Fields: []engine.Field{
		field("Name", "web"), field("Labels", "app=web"), field("Labels", "tier=top"), field("Replicas", "2 desired | 2 available | 0 unavailable"),
		field("Containers", ""), field("Containers/Port", "80/TCP"), field("Containers/Limits", ""), field("Containers/Limits/cpu", "1"),
		{Path: []string{"Mounts"}, Cell: engine.Cell{Text: engine.Masked, Kind: engine.CellUnknown}},
	}}}}
	describe := engine.Command{Verb: engine.VerbDescribe, Args: []string{"deployment", "web"}}
	for text, want := range map[string]string{
		"Name:  web\nLabels:  tier=top\n         app=web":                      "holds",
		"Limits:\n  cpu:  1":                                                   "holds",
		"Name:  web\nLabels:  app=web\nMounts:  any":                           "partial",
		"Name:  web\nLabels:  app=web\nPriorityClassName:  any":                "partial",
		"Labels:  app=web\nReplicas:  2 desired | 0 available | 2 unavailable": "partial",
		"Labels:  app=web\nReplicas:  3 desired | 0 available | 3 unavailable": "differs",
		"Name:  api\nLabels:  app=web":                                         "differs",
		"Labels:  app=web\n         tier=low":                                  "differs",
		"Containers:\n  Limits:\n    memory:  1Gi":                             "differs",
		"Name:  web\nMounts:  any":                                             "unchecked",
	} {
		assert.Equal(t, want, verdict(Compare(onPlain(text, describe), reply)), text)
	}
	stated := "Containers:\n  Limits:\n    cpu:  2"
	assert.Equal(t, "Containers:\n  Limits:\n    cpu:  1", string(diag.Apply([]byte(stated), Compare(onPlain(stated, describe), reply).Edits)))
}
