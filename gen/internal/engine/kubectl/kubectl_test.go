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

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/internal/upstream"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

var update = flag.Bool("update", false, "write the replies into the transcripts")

func TestGlueFollowsUpstream(t *testing.T) { upstream.CheckHashes(t, "testdata/upstream.txt") }

func TestMain(m *testing.M) {
	local.ServeChild()
	serveSandbox()
	os.Exit(m.Run())
}

func repliesTo(t *testing.T, request engine.Request) []engine.Reply {
	t.Helper()
	result, err := local.New().Run(t.Context(), request)
	require.NoError(t, err)
	require.Nil(t, result.Problem)
	require.NotEmpty(t, result.Trials, "%+v", result.Admissions)
	require.Len(t, result.Trials[0].Branches, 1)
	return enginetest.Replies(result.Trials[0].Branches[0])
}

// setting makes a request of some given objects and steps.
type setting func(testing.TB, string, []engine.Step) engine.Request

func (on setting) run(t *testing.T, files enginetest.Files, lines ...string) []engine.Reply {
	t.Helper()
	return repliesTo(t, on(t, files["given.yaml"], enginetest.Steps(t, files, lines...)))
}

var onKarmada, onPlain setting = enginetest.OnKarmada, enginetest.OnPlain

func TestTranscriptsOnKarmada(t *testing.T) {
	checkTranscripts(t, "testdata/karmada/*.txtar", onKarmada)
}

func TestTranscriptsOnAPlainCluster(t *testing.T) {
	checkTranscripts(t, "testdata/plain/*.txtar", onPlain)
}

// checkTranscripts runs the lines that start with "$ ", after the objects of given.yaml. An argument has ␣ for a space.
func checkTranscripts(t *testing.T, pattern string, on setting) {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			files := enginetest.Files{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			var commands []string
			for line := range strings.Lines(string(archive.Comment)) {
				if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					commands = append(commands, command)
				}
			}
			replies := on.run(t, files, commands...)
			var got strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				switch line[0] {
				case '#', '\n':
					got.WriteString(line)
				case '$':
					got.WriteString(line)
					write(&got, replies[0], strings.Contains(line, "jsonpath"))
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

// write prints * for what is generated, and ? for a cell that is not known.
func write(out *strings.Builder, reply engine.Reply, withOtherOrders bool) {
	line := func(format string, args ...any) {
		out.WriteString(engine.ReplaceMasks(fmt.Sprintf(format, args...), "*") + "\n")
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
		if withOtherOrders {
			text.Text = strings.Join(append([]string{text.Text}, text.Also...), " OR ")
		}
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

func TestKarmadactlReadsPastAMemberThatIsDown(t *testing.T) {
	steps := enginetest.Steps(t, nil,
		"kubectl --context east create deployment web --image i", "kubectl --context west create deployment web --image i",
		"karmadactl get deploy -s members", "kubectl --context east get deploy",
	)
	steps = slices.Insert(steps, 2, engine.Step{Down: "east"})
	replies := repliesTo(t, onKarmada(t, "", steps))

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
	for i, reply := range onPlain.run(t, nil, lines...) {
		assert.Regexp(t, `^(|\w+ are not simulated|events are compared only .*)$`, reply.Unsupported, lines[i])
		assert.Empty(t, reply.Errors, lines[i])
	}
}

func TestABadTemplateGetsNoValue(t *testing.T) {
	var lines []string
	for _, output := range []string{"jsonpath={.metadata", "jsonpath={end}{.kind}", "jsonpath={.kind[3]}", "jsonpath={..name}", "jsonpath={@}", "custom-columns=A:.spec[?("} {
		lines = append(lines, "kubectl get cluster east -o "+output)
	}
	for i, reply := range onKarmada.run(t, nil, lines...) {
		assert.True(t, reply.Unsupported != "" || len(reply.Errors) > 0, lines[i])
	}
}

func TestOlderWordingsOfAReplyAreAsRight(t *testing.T) {
	replies := onPlain.run(t, nil, "kubectl create deployment web --image i", "kubectl delete deployment web")
	assert.True(t, replies[0].Lines[0].Matches(`deployment "web" created`))
	assert.True(t, replies[1].Lines[0].Matches(`deployment.apps "web" deleted`))
	assert.False(t, replies[0].Lines[0].Matches(`deployment "web" configured`))
	assert.False(t, replies[0].Lines[0].Matches(`service "web" created`))
}
