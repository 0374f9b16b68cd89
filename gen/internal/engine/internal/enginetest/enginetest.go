// Package enginetest lets tests write requests as YAML and command lines.
package enginetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
)

// Files holds manifests by the names that commands give to -f.
type Files map[string]string

// Manifests reads YAML documents.
func Manifests(t testing.TB, text string) (manifests []engine.Object) {
	t.Helper()
	for document := range strings.SplitSeq(text, "\n---\n") {
		if document == "" {
			continue
		}
		object := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), object))
		data, err := object.MarshalJSON()
		require.NoError(t, err)
		manifests = append(manifests, engine.Object{Ref: apiserver.RefOf(object), JSON: data})
	}
	return manifests
}

// Steps reads command lines, in which an argument has ␣ for a space. The members are east and west.
// A command that is not supported is kept, for the engine to refuse.
func Steps(t testing.TB, files Files, lines ...string) (steps []engine.Step) {
	t.Helper()
	session := cmdline.NewSession([]string{"east", "west"})
	for _, line := range lines {
		words := strings.Fields(line)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "␣", " ")
		}
		inv, isTool := session.Parse(words)
		require.True(t, isTool, line)
		require.Empty(t, inv.Faults, line)
		for _, file := range inv.Files {
			inv.Command.Objects = append(inv.Command.Objects, Manifests(t, files[file])...)
		}
		steps = append(steps, engine.Step{Command: &inv.Command})
	}
	return steps
}

const (
	twoClusters = `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: east}, spec: {syncMode: Push}, status: {resourceSummary: {allocatable: {pods: "10"}}}}
---
{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: west}, spec: {syncMode: Push}, status: {resourceSummary: {allocatable: {pods: "10"}}}}`
	oneNode = `{apiVersion: v1, kind: Node, metadata: {name: oak}}`
)

// OnKarmada asks for steps on a control plane. Unless it is given clusters, east and west have room for ten pods each.
func OnKarmada(t testing.TB, given string, steps []engine.Step) engine.Request {
	t.Helper()
	return withAbsent(engine.Request{
		Settings: engine.Settings{Profile: engine.ProfileLocalUp}, Objects: startOf(t, given, twoClusters), Propagate: &engine.Propagate{Steps: steps},
	})
}

// OnPlain asks for steps on a plain cluster, of whose nodes all is known. Unless it is given some, it has the node oak.
func OnPlain(t testing.TB, given string, steps []engine.Step) engine.Request {
	t.Helper()
	return withAbsent(engine.Request{
		Objects: startOf(t, given, oneNode), Plain: &engine.Plain{Steps: steps, Nodes: engine.NodeFacts{Complete: true, AllLabels: true}},
	})
}

func startOf(t testing.TB, given, places string) []engine.Object {
	t.Helper()
	objects := Manifests(t, given)
	if slices.ContainsFunc(objects, func(object engine.Object) bool { return object.IsCluster() || object.IsNode() }) {
		return objects
	}
	return append(objects, Manifests(t, places)...)
}

// withAbsent notes that the namespaces and CRDs which the steps make are not there before.
func withAbsent(request engine.Request) engine.Request {
	for _, step := range request.Steps() {
		for _, made := range step.Makes() {
			if made.IsCRD() || made.Kind == "Namespace" {
				request.Absent = append(request.Absent, made.Ref)
			}
			if made.IsCRD() {
				request.CRDs = append(request.CRDs, made)
			}
		}
	}
	return request
}

// Replies returns those of a branch, in order.
func Replies(branch engine.Branch) (replies []engine.Reply) {
	for _, state := range branch.States {
		if state.Reply != nil {
			replies = append(replies, *state.Reply)
		}
	}
	return replies
}

// Column returns the texts of one column of a reply's tables, with ? for a cell that is not known.
func Column(reply engine.Reply, name string) (texts []string) {
	for _, table := range reply.Tables {
		for _, row := range table.Rows {
			cell := row.Cells[slices.Index(table.Columns, name)]
			if cell.Kind == engine.CellUnknown {
				cell.Text = "?"
			}
			texts = append(texts, cell.Text)
		}
	}
	return texts
}
