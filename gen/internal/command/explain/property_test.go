package explain_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

const podSpec = "containers: [{name: main, image: acme/web:1}]"

func workloadOf(kind, more string) string {
	return "apiVersion: apps/v1\nkind: " + kind + "\nmetadata: {name: web}\nspec:\n  selector: {matchLabels: {app: web}}\n" +
		"  template:\n    metadata: {labels: {app: web}}\n    spec: {" + podSpec + more + "}\n"
}

func policyOf(kind, spec string) string {
	return "apiVersion: policy.karmada.io/v1alpha1\nkind: " + kind + "\nmetadata: {name: web}\nspec:\n" +
		"  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Service}]\n  " + spec + "\n"
}

var (
	manifests = []string{
		workloadOf("Deployment", ""), workloadOf("Deployment", ", nodeSelector: {disk: ssd}"), workloadOf("DaemonSet", ", tolerations: [{operator: Exists}]"),
		"apiVersion: v1\nkind: Pod\nmetadata: {name: box}\nspec: {" + podSpec + "}\n",
		"apiVersion: v1\nkind: Pod\nmetadata: {name: fixed}\nspec: {nodeName: far, " + podSpec + "}\n",
		"apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: tidy}\n# ...\n",
		"apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {selector: {app: web}, ports: [{port: 80}]}\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: shop}\n",
		"apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n",
		"apiVersion: v1\nkind: Node\nmetadata: {name: a}\n",
		"apiVersion: example.org/v1\nkind: Widget\nmetadata: {name: w}\n",
		"apiVersion: cluster.karmada.io/v1alpha1\nkind: Cluster\nmetadata: {name: east}\nspec: {syncMode: Pull}\n",
		"apiVersion: work.karmada.io/v1alpha2\nkind: ResourceBinding\nmetadata: {name: web-deployment}\n" +
			"spec:\n  resource: {apiVersion: apps/v1, kind: Deployment, name: web}\n  clusters: [{name: east, replicas: 1}]\n",
		policyOf("PropagationPolicy", "placement: {clusterAffinity: {clusterNames: [east, west]}}"),
		policyOf("PropagationPolicy", "placement: {spreadConstraints: [{minGroups: 1, maxGroups: 1}]}\n  failover: {application: {decisionConditions: {}}}\n  propagateDeps: true"),
		policyOf("ClusterPropagationPolicy", "placement: {}\n  activationPreference: Lazy"),
		policyOf("OverridePolicy", "overrideRules: [{overriders: {imageOverrider: [{component: Registry, operator: remove}]}}]"),
		"replicaScheduling:\n  replicaSchedulingType: Divided\n",
	}
	others = []string{
		"It crashed on Karmada, and I scaled it to 3.\n", "policy:\n", "Room: east 1 pod, west 2.\n", "With Failover=true it is the same.\n", "```\n",
		"$ kubectl get nodes\nNAME   STATUS   ROLES    AGE   VERSION\na      Ready    <none>   1d    v1.35.4\n",
		"NAME   VERSION   MODE   READY   AGE\neast   v1.30.0   Push   False   1d\n",
		"$ kubectl get pods\nNAME   READY   STATUS    RESTARTS   AGE\nbox    0/1     Pending   0          1m\n",
		"$ kubectl get rb\nNo resources found in default namespace.\n", "$ kubectl get deploy web -o yaml\n",
		"$ kubectl create deployment web --image=web\n", "kubectl scale deploy web --replicas=2\n", "$ kubectl delete deploy web\n",
		"$ kubectl apply -f app.yaml\n", "$ karmadactl taint clusters east a=b:NoExecute\n", "$ kubectl cordon a\n", "$ sleep 400\n",
		"$ helm install x y\n", "$ kubectl apply -f - <<EOF\n", "$ kubectl patch pp web -p '{\n",
	}
	wrappings = []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "---\n" + text },
		func(text string) string { return "```yaml\n" + text + "```\n" },
		func(text string) string { return "$ kubectl apply -f - <<EOF\n" + text + "EOF\n" },
		func(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\r\n> ") + "\n" },
	}
	argumentSets = []string{"{}", "{}", "{}", "{}", "{nodes: [a, b]}", "{clusters: [east]}", "{replicas: 3}", "{steps: [{wait: 1m}]}"}
)

func randomReport(random *rand.Rand) string {
	var text string
	for range 1 + random.IntN(5) {
		part := others[random.IntN(len(others))]
		if random.IntN(5) < 3 {
			part = wrappings[random.IntN(len(wrappings))](manifests[random.IntN(len(manifests))])
		}
		if random.IntN(15) == 0 {
			part = part[:random.IntN(len(part))] + "\n"
		}
		text += part + strings.Repeat("\n", random.IntN(2))
	}
	return text
}

// Whatever the input, the output begins with an answer, or else an error says what is wrong with the input.
func TestThereIsAlwaysAnAnswer(t *testing.T) {
	linked := local.New()
	options := driver.Options{Project: project.None(driver.Severities), Engine: func(string) (engine.Engine, error) { return linked, nil }}
	random := rand.New(rand.NewPCG(1, 2))
	const runs = 200
	answered := 0
	for range runs {
		report, given := randomReport(random), argumentSets[random.IntN(len(argumentSets))]
		var arguments yaml.Node
		require.NoError(t, yaml.Unmarshal([]byte(given), &arguments))
		result, findings, err := driver.Run(t.Context(), options, explain.Verb, []driver.Source{{Name: "report", Data: []byte(report)}}, arguments.Content[0])
		if err != nil {
			isEmpty := strings.HasPrefix(err.Error(), "found no manifest")
			assert.True(t, isEmpty || diag.IsInputError(err) && given != "{}", "%v\n%s\n%s", err, given, report)
			continue
		}
		answered++
		explanation := explain.OfRun(result, findings)
		assert.Regexp(t, `\AAnswer\n  \S`, explanation.Text(), "%s\n%s", given, report)
		assert.NotZero(t, len(explanation.Answers)+len(explanation.Omitted), "%s\n%s", given, report)
		for _, answer := range explanation.Answers {
			assert.NotEmpty(t, answer.Outcome, "%s\n%s", given, report)
			assert.True(t, answer.Object != engine.Ref{} || answer.When != "" || len(answer.Causes) > 0, "%s\n%s", given, report)
		}
	}
	assert.Greater(t, answered, runs*2/3)
}
