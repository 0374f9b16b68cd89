package cmdline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
)

func newSession() *cmdline.Session { return cmdline.NewSession([]string{"east", "east-2", "west"}) }

func parse(t *testing.T, s *cmdline.Session, line string) cmdline.Invocation {
	t.Helper()
	inv, ok := s.Parse(strings.Fields(line))
	require.True(t, ok, line)
	return inv
}

// flags takes names and values in turn.
func flags(words ...string) (all []engine.Flag) {
	for pair := range slices.Chunk(words, 2) {
		all = append(all, engine.Flag{Name: pair[0], Value: pair[1]})
	}
	return all
}

func TestCommands(t *testing.T) {
	web := []string{"deploy", "web"}
	for line, want := range map[string]engine.Command{
		"kubectl -nshop get deploy/web -oyaml": {Tool: "kubectl", Verb: "get", Namespace: "shop", Args: []string{"deploy/web"}, Flags: flags("output", "yaml")},
		"kubectl get po,svc -Al a=b -o=jsonpath={.a=b}": {
			Tool: "kubectl", Verb: "get", Args: []string{"po,svc"}, Flags: flags("all-namespaces", "true", "selector", "a=b", "output", "jsonpath={.a=b}"),
		},
		"kubectl karmada --karmada-context karmada get deploy web -s all -C east,west": {
			Tool: "karmadactl", Verb: "get", Args: web, Flags: flags("operation-scope", "all", "clusters", "east,west"),
		},
		"./bin/karmadactl taint clusters east a:NoExecute b-":  {Tool: "karmadactl", Verb: "taint", Args: []string{"clusters", "east", "a:NoExecute", "b-"}},
		"kubectl --context east scale deploy web --replicas 0": {Tool: "kubectl", Verb: "scale", Member: "east", Args: web, Flags: flags("replicas", "0")},
		"kubectl patch deploy web --type=merge -p {}":          {Tool: "kubectl", Verb: "patch", Args: web, Flags: flags("type", "merge", "patch", "{}")},
		"kubectl create deploy web --image web:1 -- sleep -v": {
			Tool: "kubectl", Verb: "create", Subcommands: []string{"deployment"}, Args: []string{"web"}, Trailing: []string{"sleep", "-v"}, Flags: flags("image", "web:1"),
		},
	} {
		inv := parse(t, newSession(), line)
		assert.Empty(t, inv.Unsupported, line)
		assert.Equal(t, want, inv.Command, line)
	}
}

func TestWhatACommandIsAbout(t *testing.T) {
	label := parse(t, newSession(), "kubectl label deploy web example.com/tier=top old- --overwrite").Command
	assert.Equal(t, []engine.Resource{{Type: "deploy", Name: "web"}}, label.Resources())
	assert.Equal(t, []string{"example.com/tier=top", "old-"}, label.Changes())
	assert.Equal(t, []engine.Resource{{Type: "po"}, {Type: "svc"}}, parse(t, newSession(), "kubectl get po,svc").Command.Resources())
	assert.Equal(t, []engine.Object{{Ref: engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}}},
		parse(t, newSession(), "kubectl create deploy web --image example.com/web:1 --replicas=3").Command.Makes())
}

func TestFiles(t *testing.T) {
	assert.Equal(t, []string{"a.yaml", "b.yaml", "-"}, parse(t, newSession(), "kubectl apply -f a.yaml,b.yaml --filename=-").Files)
	assert.Equal(t, "overlay", parse(t, newSession(), "kubectl apply -k overlay").Kustomization)
}

func TestOtherProgramsAreLeftAlone(t *testing.T) {
	for _, words := range [][]string{nil, {"helm", "install"}, {"kubectl-neat"}} {
		_, ok := newSession().Parse(words)
		assert.False(t, ok, words)
	}
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]cmdline.Fault{
		"kubectl get pods --namepsace=a":           {Word: 3, Message: "kubectl get has no flag --namepsace", Help: "did you mean --namespace?", Misspelt: true},
		"kubectl rollout status deploy/web --fast": {Word: 4, Message: "kubectl rollout status has no flag --fast"},
		"kubectl apply -f a.yaml -dry-run":         {Word: 4, Message: "kubectl apply has no flag -d", Help: "did you mean --dry-run?", Misspelt: true},
		"kubectl aply -f a.yaml":                   {Word: 1, Message: "kubectl has no subcommand aply", Help: "did you mean apply?", Misspelt: true},
		"kubectl -n a gte pods":                    {Word: 3, Message: "kubectl has no subcommand gte", Help: "did you mean get?", Misspelt: true},
		"kubectl create deploymnet a --image=b":    {Word: 2, Message: "kubectl create has no subcommand deploymnet", Help: "did you mean deployment?", Misspelt: true},
		"kubectl rollout revert deploy/web":        {Word: 2, Message: "kubectl rollout has no subcommand revert", Uncertain: true},
		"kubectl karmada scale deploy web":         {Word: 2, Message: "karmadactl has no subcommand scale", Help: "only kubectl has it"},
		"karmadactl enrol east --kubeconfig=a":     {Word: 1, Message: "karmadactl has no subcommand enrol"},
	} {
		inv := parse(t, newSession(), line)
		assert.Equal(t, []cmdline.Fault{want}, inv.Faults, line)
		assert.Equal(t, want.Message, inv.Unsupported, line)
	}
}

func TestHelpNamesOnlyAFlagThatDoesWhatWasMeant(t *testing.T) {
	for line, want := range map[string]string{
		"karmadactl get pods --context karmada-apiserver":      "--karmada-context",
		"karmadactl get pods --context member1":                "--clusters, with --operation-scope members",
		"karmadactl get pods --cluster east -s members":        "--clusters",
		"karmadactl exec -C east web -- sh":                    "--cluster, with --operation-scope members",
		"karmadactl promote deploy web -c east":                "--cluster",
		"karmadactl get pods --selector app=web":               "--labels",
		"kubectl get pods --karmada-context karmada-apiserver": "--context",
		"karmadactl get pods --context kind-east":              "",
		"karmadactl delete deploy web --context member1":       "",
		"karmadactl describe pods --clusters east,west":        "",
		"kubectl get pods -C east":                             "",
		"kubectl get pods --clusters east":                     "",
		"kubectl get pods -a":                                  "",
		"kubectl get pods --labels":                            "",
		"kubectl run web --image=a --selector app=web":         "",
		"kubectl get pods --namespaces":                        "",
		"kubectl get pods --export":                            "",
	} {
		faults := parse(t, newSession(), line).Faults
		if assert.Len(t, faults, 1, line) {
			assert.Equal(t, want, strings.TrimSuffix(strings.TrimPrefix(faults[0].Help, "did you mean "), "?"), line)
		}
	}
}

func TestSynopsesAndPluginsAreNoFault(t *testing.T) {
	for _, line := range []string{
		"kubectl create <type> web --image=a", "kubectl create plugin-kind --its-flag", "kubectl get pods --flag=value", "kubectl get pods --OPTION",
		"kubectl run web ... -c date", "kubectl tap on web", "kubectl argo rollouts get --watch", "kubectl rollout SUBCOMMAND", "kubectl help get",
		"karmadactl [command] --any", "karmadactl command", "karmadactl controls a Kubernetes Cluster Federation.", "karmadactl --any get pods",
	} {
		assert.Empty(t, parse(t, newSession(), line).Faults, line)
	}
}

func TestWhatCannotBeFollowedIsNoFault(t *testing.T) {
	for line, writes := range map[string]bool{
		"kubectl": false,
		"kubectl expose deploy web --port=<port>":          true,
		"kubectl create quota a --hard=pods=${MAX}":        true,
		"kubectl edit deploy web":                          true,
		"kubectl some-plugin --its-flag":                   true,
		"kubectl -n a some-plugin":                         true,
		"karmadactl addons enable search --any":            true,
		"kubectl exec web -- ls --color":                   false,
		"kubectl rollout status ds/a --revision 2":         false,
		"kubectl rollout restart deploy/$NAME":             true,
		"kubectl get pods -w":                              false,
		"kubectl get pods --<option>":                      false,
		"kubectl get pods -o go-template={{.}}":            false,
		"kubectl get pods -n":                              false,
		"kubectl get pod $NAME":                            false,
		"kubectl get --raw /apis":                          false,
		"kubectl apply -f a.yaml --prune --dry-run=server": false,
		"kubectl apply -f a.yaml --prune":                  true,
		"kubectl delete deploy web -n <namespace>":         true,
		"kubectl scale deploy web --replicas=$N":           true,
		"kubectl taint nodes <node> key:NoSchedule":        true,
		"kubectl create secret tls a --cert=b.crt":         true,
		"kubectl --context staging get deployments":        false,
	} {
		inv := parse(t, newSession(), line)
		assert.NotEmpty(t, inv.Unsupported, line)
		assert.Empty(t, inv.Faults, line)
		assert.Equal(t, writes, inv.Writes, line)
	}
	assert.Equal(t, "kubectl apply --prune is not supported", parse(t, newSession(), "kubectl apply -k overlay --prune").Unsupported)
	assert.Equal(t, []engine.Resource{{Type: "deploy", Name: "web"}}, parse(t, newSession(), "kubectl set image deploy/web a=b/c").Command.Resources())
}

func TestSessionFollowsContexts(t *testing.T) {
	s := newSession()
	check := func(line string, target cmdline.Target, member string) cmdline.Invocation {
		t.Helper()
		inv := parse(t, s, line)
		assert.Equal(t, target, inv.Target, line)
		assert.Equal(t, member, inv.Command.Member, line)
		return inv
	}
	assert.True(t, check("kubectl get deploy", cmdline.ControlPlane, "").Assumed)
	check("kubectl edit deploy karmada-scheduler -n karmada-system", cmdline.Host, "")
	check("kubectl --context karmada-host get deploy", cmdline.Host, "")
	check("kubectl --context kind-east-2 get deploy", cmdline.Member, "east-2")
	check("kubectl --context eastern get deploy", cmdline.Unknown, "")
	check("kubectl --kubeconfig $HOME/.kube/members.config get deploy", cmdline.Unknown, "")

	assert.Equal(t, `Switched to context "west".`, parse(t, s, "kubectl config use-context west").Reply.Lines[0].Text)
	assert.False(t, check("kubectl get deploy", cmdline.Member, "west").Assumed)
	check("kubectl --kubeconfig /etc/karmada/karmada-apiserver.config get deploy", cmdline.ControlPlane, "")
	check("karmadactl get deploy", cmdline.ControlPlane, "")

	s.SetKubeconfig("~/.kube/members.config:~/.kube/karmada.config")
	parse(t, s, "kubectl config use east")
	parse(t, s, "kubectl config set-context --current --namespace=shop")
	assert.Equal(t, "shop", check("kubectl --kubeconfig=${HOME}/.kube/members.config get deploy", cmdline.Member, "east").Command.Namespace)
	assert.Empty(t, check("kubectl --context west get deploy", cmdline.Member, "west").Command.Namespace)
}

func FuzzParse(f *testing.F) {
	f.Add("get pods -o wide --context=east")
	f.Add("create secret generic a --from-literal=b=c -é")
	f.Fuzz(func(t *testing.T, line string) {
		for _, tool := range []string{"kubectl", "karmadactl"} {
			words := append([]string{tool}, strings.Split(line, " ")...)
			inv, _ := newSession().Parse(words)
			for _, fault := range inv.Faults {
				assert.Equal(t, strings.Contains(fault.Message, " has no flag "), strings.HasPrefix(words[fault.Word], "-"))
			}
		}
	})
}
