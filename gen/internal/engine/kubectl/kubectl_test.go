package kubectl_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/engine/member"
	"github.com/docproof/docproof/gen/internal/engine/settings"
)

var update = flag.Bool("update", false, "write the replies into the transcripts")

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }

// plane has no controllers. Its control plane is one more store, so a workload there reports pods of its own.
type plane struct {
	control controlPlane
	members map[string]*member.Cluster
}

// controlPlane runs no pods, and serves the given objects with their status.
type controlPlane struct {
	*member.Cluster
	given []*unstructured.Unstructured
}

func (c controlPlane) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	for _, object := range c.given {
		if object.GroupVersionKind() == kind && object.GetName() == name {
			return object.DeepCopy(), nil
		}
	}
	return c.Cluster.Get(kind, namespace, name)
}

func (c controlPlane) List(kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if kind.Kind == "Pod" || kind.Kind == "ReplicaSet" {
		return nil, nil
	}
	return c.Cluster.List(kind, namespace)
}

var web = engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "default", Name: "web"}

func (p plane) ControlPlane() kubectl.API { return p.control }
func (plane) CRDs() []engine.Object       { return nil }

func (p plane) Member(name string) kubectl.Member {
	if cluster, joined := p.members[name]; joined {
		return cluster
	}
	return nil
}

func (plane) Events() []engine.Event {
	scheduled := engine.Event{Object: web, Type: "Normal", Reason: "ScheduleBindingSucceed", From: "default-scheduler", Message: "Result: {east:2}"}
	other := engine.Event{Object: engine.Ref{Kind: "Service", Name: "web"}, Reason: scheduled.Reason}
	return []engine.Event{scheduled, {Object: web, Reason: "ApplyPolicySucceed"}, other, scheduled}
}

func (plane) Divisions() []engine.Division {
	return []engine.Division{{Workload: engine.Ref{APIVersion: "apps/v1", Kind: "StatefulSet", Namespace: "shop", Name: "divided"}}}
}

func newPlane(t *testing.T, given []byte) plane {
	t.Helper()
	resolved, err := settings.Resolve(engine.Settings{})
	require.NoError(t, err)
	t.Cleanup(resolved.Hold())
	server := admission.New(resolved, nil)
	p := plane{control: controlPlane{Cluster: member.New(member.Config{Server: server})}, members: map[string]*member.Cluster{}}
	for _, name := range []string{"east", "west"} {
		p.members[name] = member.New(member.Config{Name: name, Server: server, Free: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10")}})
		_, err := p.control.Create(objectsIn(t, fmt.Appendf(nil, `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s},
			spec: {syncMode: Push}, status: {conditions: [{type: Ready, status: "True"}]}}`, name))[0])
		require.NoError(t, err)
	}
	p.control.given = objectsIn(t, given)
	return p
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

func TestTranscripts(t *testing.T) {
	checkTranscripts(t, "testdata/*.txtar", func(t *testing.T, commands []engine.Command, given []byte) (replies []engine.Reply) {
		p := newPlane(t, given)
		for _, command := range commands {
			replies = append(replies, kubectl.Run(p, command))
		}
		return replies
	})
}

// TestTranscriptsWithControllers has Karmada act between the commands.
func TestTranscriptsWithControllers(t *testing.T) {
	checkTranscripts(t, "testdata/simulated/*.txtar", func(t *testing.T, commands []engine.Command, given []byte) (replies []engine.Reply) {
		request := engine.Request{Settings: engine.Settings{Profile: engine.ProfileLocalUp}, Objects: manifestsIn(t, given), Propagate: &engine.Propagate{}}
		for _, command := range commands {
			request.Propagate.Steps = append(request.Propagate.Steps, engine.Step{Command: &command})
		}
		result, err := local.New().Run(t.Context(), request)
		require.NoError(t, err)
		require.Nil(t, result.Problem)
		require.Len(t, result.Trials[0].Histories, 1)
		for _, state := range result.Trials[0].Histories[0].States[1:] {
			replies = append(replies, *state.Reply)
		}
		return replies
	})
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
		if table.Open {
			line("...")
		}
	}
	for _, document := range reply.Documents {
		line("%s\nunknown: %s", document.JSON, strings.Join(document.Unknown, " "))
	}
	for _, text := range reply.Lines {
		line("%s", strings.Join(append([]string{text.Text}, text.Also...), " OR "))
	}
	for _, event := range reply.Events {
		line("event: %s %s", event.Reason, event.Message)
	}
	for _, message := range reply.Errors {
		line("error: %s", message)
	}
	for _, division := range reply.Divisions {
		line("turns on capacity: %s", division.Workload)
	}
}

func TestKarmadactlReadsPastAMemberThatIsDown(t *testing.T) {
	p, session := newPlane(t, nil), cmdline.NewSession([]string{"east", "west"})
	run := func(line string) engine.Reply { return kubectl.Run(p, parse(t, session, line, nil)) }
	run("kubectl --context east create deployment web --image i")
	run("kubectl --context west create deployment web --image i")
	p.members["east"].SetDown(true)

	rows := run("karmadactl get deploy -s members").Tables[0].Rows
	require.Len(t, rows, 1)
	assert.Equal(t, "west", rows[0].Cluster)
	assert.Equal(t, "east is down", run("kubectl --context east get deploy").Unsupported)
}

func TestCopiesInAPatchAreBounded(t *testing.T) {
	var operations []string
	for i := range 40 {
		operations = append(operations, fmt.Sprintf("{op: copy, from: /spec, path: /spec/copy%d}", i))
	}
	object := objectsIn(t, []byte(`{apiVersion: example.com/v1, kind: Thing, spec: {text: `+strings.Repeat("x", 100_000)+`}}`))[0]
	_, err := kubectl.ApplyPatch(object, engine.Patch{Type: "json", Text: "[" + strings.Join(operations, ",") + "]"})
	assert.ErrorContains(t, err, "larger than")
}

func TestEveryBuiltInKindCanBeListed(t *testing.T) {
	data, err := os.ReadFile("generated/resources.json")
	require.NoError(t, err)
	var resources []struct{ Group, Plural string }
	require.NoError(t, json.Unmarshal(data, &resources))
	p := newPlane(t, nil)
	for _, r := range resources {
		reply := kubectl.Run(p, engine.Command{
			Tool: engine.Kubectl, Verb: engine.VerbGet, Member: "east", AllNamespaces: true,
			Resources: []engine.Resource{{Type: r.Plural + "." + r.Group}}, Output: engine.Output{Format: "wide"},
		})
		if reply.Unsupported != "" {
			assert.Regexp(t, `^(the columns of \w+ are not known|\w+ are not simulated)$`, reply.Unsupported)
		} else if assert.Len(t, reply.Tables, 1, r.Plural) {
			assert.True(t, reply.Tables[0].Open, r.Plural)
		}
	}
}

func TestABadTemplateIsNotSupported(t *testing.T) {
	p := newPlane(t, nil)
	for _, output := range []engine.Output{
		{Format: "jsonpath", Template: "{.metadata"},
		{Format: "jsonpath", Template: "{end}{.kind}"},
		{Format: "jsonpath", Template: "{.kind[3]}"},
		{Format: "jsonpath", Template: "{..name}"},
		{Format: "jsonpath", Template: "{@}"},
		{Format: "custom-columns", Template: "A:.spec[?("},
	} {
		command := engine.Command{Tool: engine.Kubectl, Verb: engine.VerbGet, Resources: []engine.Resource{{Type: "cluster", Name: "east"}}, Output: output}
		assert.NotEmpty(t, kubectl.Run(p, command).Unsupported, output.Template)
	}
}
