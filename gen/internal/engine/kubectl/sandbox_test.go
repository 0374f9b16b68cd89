package kubectl_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/kubectl/pkg/util/i18n"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/enginetest"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

const (
	// canary is in every file and variable that no command may see.
	canary = "tweety"
	// sandboxVariable names the file of requests that a copy of the test program answers.
	sandboxVariable = "DOCPROOF_TEST_SANDBOX"
	// translatable is a text that kubectl has in German.
	translatable = "Update the annotations on a resource"
)

type answers struct {
	Results    []engine.Result
	Translated string
}

// serveSandbox answers in a process of its own, since packages read variables as they start.
func serveSandbox() {
	if os.Getenv(sandboxVariable) == "" {
		return
	}
	var requests []engine.Request
	data, err := os.ReadFile(os.Getenv(sandboxVariable))
	err = cmp.Or(err, json.Unmarshal(data, &requests))
	answered := answers{Translated: i18n.T(translatable)}
	for _, request := range requests {
		result, failure := local.New().Run(context.Background(), request)
		answered.Results, err = append(answered.Results, result), cmp.Or(err, failure)
	}
	err = cmp.Or(err, json.NewEncoder(os.Stdout).Encode(answered))
	if err != nil {
		panic(err)
	}
	os.Exit(0)
}

// answerIn fails if the process ends early, or prints anything of its own.
func answerIn(t *testing.T, folder string, variables []string, requests []engine.Request) (answered answers) {
	t.Helper()
	input := filepath.Join(t.TempDir(), "requests.json")
	data, err := json.Marshal(requests)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(input, data, 0o600))
	program, err := os.Executable()
	require.NoError(t, err)
	var complaints bytes.Buffer
	child := exec.CommandContext(t.Context(), program)
	child.Dir, child.Env = folder, slices.Concat(variables, []string{sandboxVariable + "=" + input})
	child.Stdin, child.Stderr = strings.NewReader("SEEN="+canary), &complaints
	output, err := child.Output()
	require.NoError(t, err, complaints.String())
	assert.Empty(t, complaints.String())
	require.NoError(t, json.Unmarshal(output, &answered))
	require.Len(t, answered.Results, len(requests))
	return answered
}

// trap is a folder of canary files and programs, and a listener that they point to.
type trap struct {
	folder, url string
	connections atomic.Int32
}

func newTrap(t *testing.T) *trap {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	set := &trap{folder: t.TempDir(), url: "http://" + listener.Addr().String()}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			set.connections.Add(1)
			connection.Close()
		}
	}()
	program := "#!/bin/sh\necho " + canary + " >" + filepath.Join(set.folder, "started") + "\n"
	for name, text := range map[string]string{
		"bait":               `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + canary + `"}}`,
		"kustomization.yaml": "resources: [bait]",
		"kubectl-plug":       program, "editor": program, "diff": program, "git": program,
		".kube/kuberc": "{apiVersion: kubectl.config.k8s.io/v1beta1, kind: Preference, defaults: [{command: get, options: [{name: namespace, default: " + canary + "}]}]}",
		".kube/config": fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: a, clusters: [{name: a, cluster: {server: %q}}],
			contexts: [{name: a, context: {cluster: a, namespace: %s}}]}`, set.url, canary),
	} {
		path := filepath.Join(set.folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
	}
	return set
}

func (set *trap) variables() (all []string) {
	host, port, _ := net.SplitHostPort(strings.TrimPrefix(set.url, "http://"))
	for value, names := range map[string]string{
		set.folder: "HOME PATH TMPDIR KUBECACHEDIR", filepath.Join(set.folder, ".kube/config"): "KUBECONFIG", filepath.Join(set.folder, ".kube/kuberc"): "KUBERC",
		filepath.Join(set.folder, "editor"): "EDITOR KUBE_EDITOR KUBECTL_EXTERNAL_DIFF SHELL",
		set.url:                             "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy KUBERNETES_MASTER",
		host:                                "KUBERNETES_SERVICE_HOST", port: "KUBERNETES_SERVICE_PORT", canary: "POD_NAMESPACE USER SEEN",
		"true":  "KUBECTL_APPLYSET KUBECTL_KUBERC KUBECTL_COMMAND_HEADERS KUBECTL_ENABLE_CMD_SHADOW KUBE_FEATURE_ClientsAllowCBOR KUBE_FEATURE_ClientsPreferCBOR",
		"false": "KUBECTL_KYAML KUBECTL_OPENAPIV3_PATCH", "Asia/Kolkata": "TZ",
	} {
		for name := range strings.FieldsSeq(names) {
			all = append(all, name+"="+value)
		}
	}
	return all
}

// contents has each file's text, and when each folder last changed.
func (set *trap) contents(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.Walk(set.folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(path) // a folder has none
			found[path] = fmt.Sprint(info.ModTime(), string(text))
		}
		return err
	}))
	return found
}

var (
	sandboxFiles = enginetest.Files{"map.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}`}
	// workingLines has, for each subcommand that runs, words with which it does its work after sandboxStart.
	workingLines = strings.Split(`annotate deploy web a=b --overwrite, apply -f map.yaml, autoscale deploy web --max=3, cordon PLACE, create -f map.yaml,
		create clusterrole a --verb=get --resource=pods, create clusterrolebinding a --clusterrole=a, create configmap a, create cronjob a --image=a --schedule=@daily,
		create deployment a --image=a, create ingress a --rule=a/=a:80, create job a --image=a, create namespace a, create poddisruptionbudget a --selector=a=b --min-available=1,
		create priorityclass a, create quota a, create role a --verb=get --resource=pods, create rolebinding a --role=a,
		create secret docker-registry a --docker-username=a --docker-password=a, create secret generic a, create service clusterip a --tcp=80,
		create service externalname a --external-name=a, create service loadbalancer a --tcp=80, create service nodeport a --tcp=80, create serviceaccount a,
		delete deploy web, describe deploy web, drain oak --force, events, expose deploy web --port=80, get deploy, label deploy web a=b --overwrite, patch deploy web -p {},
		replace -f map.yaml, rollout history deploy/web, rollout pause deploy/web, rollout restart deploy/web, rollout resume deploy/web, rollout status deploy/web,
		rollout undo deploy/web, run a --image=a, scale deploy web --replicas=1, set env deploy/web A=b, set image deploy/web *=b, set resources deploy/web --limits=cpu=1,
		set selector service web a=b, set serviceaccount deploy/web a, set subject rolebinding web --user=a, taint KIND PLACE a:NoSchedule, uncordon PLACE,
		wait deploy/web --for=condition=Available`, ",")
	sandboxStart = []string{
		"kubectl create deployment web --image=web", "kubectl create service clusterip web --tcp=80", "kubectl create rolebinding web --role=a", "kubectl apply -f map.yaml",
	}
)

// subcommand is an entry of cmdline's tables.
type subcommand struct {
	Path              string
	Persistent, Flags []struct{ Name string }
}

// everyFlag gives each flag of each subcommand that runs each of some values.
func everyFlag(t *testing.T, tool engine.Tool, on setting, places *strings.Replacer, values ...string) (requests []engine.Request) {
	t.Helper()
	var table []subcommand
	data, err := os.ReadFile("cmdline/generated/" + string(tool) + ".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &table))
	for _, entry := range table[1:] {
		path := strings.Fields(entry.Path)
		if cmdline.Check(engine.Command{Tool: tool, Verb: engine.Verb(path[1]), Subcommands: path[2:]}) != nil {
			continue
		}
		at := slices.IndexFunc(workingLines, func(line string) bool {
			return strings.HasPrefix(string(tool)+" "+strings.TrimSpace(line)+" ", entry.Path+" ")
		})
		require.GreaterOrEqual(t, at, 0, "workingLines lacks %s", entry.Path)
		working := string(tool) + " " + places.Replace(workingLines[at])
		lines := slices.Clone(sandboxStart)
		if path[1] == "get" {
			entry.Flags = append(entry.Flags, table[0].Persistent...)
		}
		for _, flag := range entry.Flags {
			for _, value := range values {
				lines = append(lines, working+" --"+flag.Name+"="+value)
			}
		}
		requests = append(requests, on(t, "", enginetest.Steps(t, sandboxFiles, append(lines, working)...)))
	}
	return requests
}

func TestNoCommandReachesOutOfTheProcess(t *testing.T) {
	set := newTrap(t)
	bait := filepath.Join(set.folder, "bait")
	requests := slices.Concat(
		everyFlag(t, engine.Kubectl, onPlain, strings.NewReplacer("KIND", "node", "PLACE", "oak"), bait, set.url, "true"),
		everyFlag(t, engine.Karmadactl, onKarmada, strings.NewReplacer("KIND", "cluster", "PLACE", "east"), bait),
	)
	refused := enginetest.Steps(t, nil, strings.Split(`kubectl edit deploy web, kubectl exec web -- sh, kubectl cp web:/a written, kubectl proxy --port=0, kubectl plug,
		kubectl port-forward web 0:80, kubectl diff -f bait, kubectl kustomize ., kubectl create --edit -f bait, kubectl cluster-info dump --output-directory=written,
		kubectl get pods -o go-template-file=bait, kubectl get pods -o jsonpath-file=bait, kubectl get pods -o custom-columns-file=bait,
		kubectl get pods -o jsonpath --template=bait, kubectl get pods --watch, kubectl get --raw=/api, kubectl set env deploy/web -e -, kubectl set env deploy/web -,
		kubectl create secret tls a --cert=bait --key=bait, kubectl create configmap a --from-file=bait, kubectl create configmap a --from-env-file=bait,
		kubectl patch deploy web --patch-file=bait, kubectl run a --image=a -it, kubectl wait --for=create pod/a, kubectl get pods --profile=cpu --profile-output=written,
		karmadactl init, karmadactl join a --cluster-kubeconfig=.kube/config`, ",")...)
	for _, flag := range []engine.Flag{{Name: "filename", Value: bait}, {Name: "filename", Value: set.url}, {Name: "filename", Value: "-"}, {Name: "kustomize", Value: "."}} {
		refused = append(refused, engine.Step{Command: &engine.Command{Tool: engine.Kubectl, Verb: engine.VerbApply, Flags: []engine.Flag{flag}}})
	}
	requests = append(requests, onPlain(t, "", refused))

	before := set.contents(t)
	trapped := answerIn(t, set.folder, set.variables(), requests)
	assert.Equal(t, before, set.contents(t), "a file was written, or a program started")
	assert.Zero(t, set.connections.Load())
	for i, reply := range enginetest.Replies(trapped.Results[len(requests)-1].Trials[0].Branches[0]) {
		assert.Contains(t, reply.Unsupported, "is not supported", "%+v", refused[i].Command)
	}

	// With no files and no variables, each reply is the same.
	require.NoError(t, os.RemoveAll(set.folder))
	bare := answerIn(t, t.TempDir(), nil, requests)
	for i, result := range trapped.Results {
		require.Nil(t, result.Problem, "%+v", requests[i].Steps()[len(sandboxStart)].Command)
		others := enginetest.Replies(bare.Results[i].Trials[0].Branches[0])
		for step, reply := range enginetest.Replies(result.Trials[0].Branches[0]) {
			assert.Equal(t, others[step], reply, "%+v", requests[i].Steps()[step].Command)
			assert.NotContains(t, fmt.Sprint(reply), canary)
		}
	}
}

func TestTheLocaleChangesNoReply(t *testing.T) {
	requests := []engine.Request{onPlain(t, "", enginetest.Steps(t, sandboxFiles, slices.Concat(sandboxStart, []string{
		"kubectl describe deploy web", "kubectl expose deploy web", "kubectl drain", "kubectl get pods -o wide", "kubectl create job a",
	})...))}
	english := answerIn(t, t.TempDir(), nil, requests)
	assert.Equal(t, translatable, english.Translated)
	for _, variable := range []string{"LANG=de_DE.UTF-8", "LC_ALL=de_DE.UTF-8", "LC_MESSAGES=zh_CN.UTF-8"} {
		assert.Equal(t, english, answerIn(t, t.TempDir(), []string{variable}, requests), variable)
	}
}
