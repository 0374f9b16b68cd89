package kubectl_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

var update = flag.Bool("update", false, "write the replies into the transcripts")

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }

func TestMain(m *testing.M) {
	local.ServeChild()
	os.Exit(m.Run())
}

func objectsIn(t *testing.T, file []byte) (objects []*unstructured.Unstructured) {
	t.Helper()
	for document := range strings.SplitSeq(string(file), "\n---\n") {
		if object := new(unstructured.Unstructured); document != "" {
			require.NoError(t, yaml.Unmarshal([]byte(document), object))
			objects = append(objects, object)
		}
	}
	return objects
}

const (
	twoClusters = `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: east}, spec: {syncMode: Push}, status: {resourceSummary: {allocatable: {pods: "10"}}}}
---
{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: west}, spec: {syncMode: Push}, status: {resourceSummary: {allocatable: {pods: "10"}}}}`
	oneNode = `{apiVersion: v1, kind: Node, metadata: {name: oak}}`
)

// startOf returns the given objects, with some places unless they have their own.
func startOf(t *testing.T, given []byte, places string) []engine.Object {
	t.Helper()
	objects := manifestsIn(t, given)
	if slices.ContainsFunc(objects, func(object engine.Object) bool { return object.IsCluster() || object.IsNode() }) {
		return objects
	}
	return append(objects, manifestsIn(t, []byte(places))...)
}

func stepsOf(commands []engine.Command) (steps []engine.Step) {
	for _, command := range commands {
		steps = append(steps, engine.Step{Command: &command})
	}
	return steps
}

func repliesTo(t *testing.T, request engine.Request) (replies []engine.Reply) {
	t.Helper()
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
	result, err := local.New().Run(t.Context(), request)
	require.NoError(t, err)
	require.Nil(t, result.Problem)
	require.NotEmpty(t, result.Trials, "%+v", result.Admissions)
	require.Len(t, result.Trials[0].Histories, 1)
	for _, state := range result.Trials[0].Histories[0].States[1:] {
		if state.Reply != nil {
			replies = append(replies, *state.Reply)
		}
	}
	return replies
}

func onKarmada(t *testing.T, commands []engine.Command, given []byte) []engine.Reply {
	t.Helper()
	return repliesTo(t, engine.Request{
		Settings: engine.Settings{Profile: engine.ProfileLocalUp}, Objects: startOf(t, given, twoClusters), Propagate: &engine.Propagate{Steps: stepsOf(commands)},
	})
}

func onPlain(t *testing.T, commands []engine.Command, given []byte) []engine.Reply {
	t.Helper()
	return repliesTo(t, engine.Request{
		Objects: startOf(t, given, oneNode), Plain: &engine.Plain{Steps: stepsOf(commands), Nodes: engine.NodeFacts{Complete: true, AllLabels: true}},
	})
}

func TestTranscriptsOnKarmada(t *testing.T) {
	checkTranscripts(t, "testdata/karmada/*.txtar", onKarmada)
}

func TestTranscriptsOnAPlainCluster(t *testing.T) {
	checkTranscripts(t, "testdata/plain/*.txtar", onPlain)
}

// checkTranscripts runs the lines that start with "$ ", after the objects of given.yaml. An argument has ␣ for a space.
func checkTranscripts(t *testing.T, pattern string, run func(*testing.T, []engine.Command, []byte) []engine.Reply) {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			files := map[string][]byte{}
			for _, file := range archive.Files {
				files[file.Name] = file.Data
			}
			var commands []engine.Command
			session := cmdline.NewSession([]string{"east", "west"})
			for line := range strings.Lines(string(archive.Comment)) {
				if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					commands = append(commands, parse(t, session, command, files))
				}
			}
			replies := run(t, commands, files["given.yaml"])
			var got strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				switch line[0] {
				case '#', '\n':
					got.WriteString(line)
				case '$':
					got.WriteString(line)
					write(&got, replies[0])
					replies = replies[1:]
				}
			}
			if *update {
				archive.Comment = []byte(got.String())
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			assert.Equal(t, string(archive.Comment), got.String())
		})
	}
}

func manifestsIn(t *testing.T, file []byte) (manifests []engine.Object) {
	t.Helper()
	for _, object := range objectsIn(t, file) {
		data, err := object.MarshalJSON()
		require.NoError(t, err)
		ref := engine.Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
		manifests = append(manifests, engine.Object{Ref: ref, JSON: data})
	}
	return manifests
}

func parse(t *testing.T, session *cmdline.Session, line string, files map[string][]byte) engine.Command {
	t.Helper()
	words := strings.Fields(line)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "␣", " ")
	}
	inv, _ := session.Parse(words)
	require.Empty(t, inv.Unsupported, line)
	for _, file := range inv.Files {
		inv.Command.Objects = append(inv.Command.Objects, manifestsIn(t, files[file])...)
	}
	return inv.Command
}

// write prints * for what is generated, and ? for a cell that is not known.
func write(out *strings.Builder, reply engine.Reply) {
	line := func(format string, args ...any) {
		out.WriteString(strings.ReplaceAll(fmt.Sprintf(format, args...), engine.Masked, "*") + "\n")
	}
	if reply.Unsupported != "" {
		line("not supported: %s", reply.Unsupported)
	}
	for _, table := range reply.Tables {
		line("%s", strings.Join(table.Columns, " | "))
		for _, row := range table.Rows {
			var cells []string
			for _, cell := range row.Cells {
				if cell.Kind == engine.CellUnknown {
					cell.Text = "?"
				}
				cells = append(cells, strings.Join(append([]string{cmp.Or(cell.Text, `""`)}, cell.Also...), " OR "))
			}
			if row.Optional {
				cells = append(cells, "(optional)")
			}
			if !strings.HasPrefix(row.Subject.Name, row.Cells[0].Text) && row.Cells[0].Kind == engine.CellGenerated {
				cells = append(cells, "(of "+row.Subject.String()+")")
			}
			line("%s", strings.Join(cells, " | "))
		}
	}
	for _, workload := range reply.Uncounted {
		line("may have more or fewer pods: %s", workload)
	}
	for _, description := range reply.Descriptions {
		for _, field := range description.Fields {
			if field.Kind != engine.CellUnknown && field.Kind != engine.CellAge && field.Text != "" {
				line("%s: %s", strings.Join(field.Path, " > "), field.Text)
			}
		}
	}
	for _, document := range reply.Documents {
		line("%s\nunknown: %s", document.JSON, strings.Join(document.Unknown, " "))
	}
	for _, text := range reply.Lines {
		line("%s", text.Text)
	}
	for _, event := range reply.Events {
		line("event: %s %s", event.Reason, event.Message)
	}
	for _, message := range reply.Errors {
		line("%s", message)
	}
	for _, division := range reply.Divisions {
		line("turns on capacity: %s", division.Workload)
	}
}

func commandsOf(t *testing.T, lines ...string) (commands []engine.Command) {
	t.Helper()
	session := cmdline.NewSession([]string{"east", "west"})
	for _, line := range lines {
		commands = append(commands, parse(t, session, line, nil))
	}
	return commands
}

func TestKarmadactlReadsPastAMemberThatIsDown(t *testing.T) {
	steps := stepsOf(commandsOf(t,
		"kubectl --context east create deployment web --image i", "kubectl --context west create deployment web --image i",
		"karmadactl get deploy -s members", "kubectl --context east get deploy",
	))
	steps = slices.Insert(steps, 2, engine.Step{Down: "east"})
	replies := repliesTo(t, engine.Request{Objects: startOf(t, nil, twoClusters), Propagate: &engine.Propagate{Steps: steps}})

	rows := replies[2].Tables[0].Rows
	require.Len(t, rows, 1)
	assert.Equal(t, "west", rows[0].Cluster)
	assert.Equal(t, "east is down", replies[3].Unsupported)
}

func TestEveryBuiltInKindCanBeListed(t *testing.T) {
	var lines []string
	for _, resource := range apiserver.Kubernetes().Resources {
		lines = append(lines, "kubectl get -A -o wide "+resource.GroupResource().String())
	}
	for i, reply := range onPlain(t, commandsOf(t, lines...), nil) {
		assert.Regexp(t, `^(|\w+ are not simulated|events are compared only .*)$`, reply.Unsupported, lines[i])
		assert.Empty(t, reply.Errors, lines[i])
	}
}

func TestABadTemplateGetsNoValue(t *testing.T) {
	var lines []string
	for _, output := range []string{"jsonpath={.metadata", "jsonpath={end}{.kind}", "jsonpath={.kind[3]}", "jsonpath={..name}", "jsonpath={@}", "custom-columns=A:.spec[?("} {
		lines = append(lines, "kubectl get cluster east -o "+output)
	}
	for i, reply := range onKarmada(t, commandsOf(t, lines...), nil) {
		assert.True(t, reply.Unsupported != "" || len(reply.Errors) > 0, lines[i])
	}
}

func TestOlderWordingsOfAReplyAreAsRight(t *testing.T) {
	replies := onPlain(t, commandsOf(t, "kubectl create deployment web --image i", "kubectl delete deployment web"), nil)
	assert.True(t, replies[0].Lines[0].Matches(`deployment "web" created`))
	assert.True(t, replies[1].Lines[0].Matches(`deployment.apps "web" deleted`))
	assert.False(t, replies[0].Lines[0].Matches(`deployment "web" configured`))
	assert.False(t, replies[0].Lines[0].Matches(`service "web" created`))
}
