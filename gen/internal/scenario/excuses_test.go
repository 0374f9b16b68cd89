package scenario_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func TestMain(m *testing.M) {
	local.ServeChild()
	os.Exit(m.Run())
}

// faultsOf returns the paths of the faults that remain once elisions and placeholders are excused.
func faultsOf(t *testing.T, text string) (paths []string) {
	t.Helper()
	block := manifest.Read(text, manifest.YAML)
	require.Len(t, block.Documents, 1, block.Diagnostics)
	runner := scenario.Runner{Engine: local.New(), CRD: func(engine.Ref) (engine.Object, bool) { return engine.Object{}, false }}
	object, err := runner.Admit(t.Context(), &scenario.Source{Document: block.Documents[0]})
	require.NoError(t, err)
	for _, fault := range object.Faults {
		paths = append(paths, fault.Path)
	}
	return paths
}

const (
	pod        = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n"
	deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\n"
)

func container(fields string) string {
	return pod + "spec:\n  containers:\n  - name: c\n    image: i\n    " + strings.ReplaceAll(fields, "\n", "\n    ") + "\n"
}

func TestAnElisionExcusesOnlyWhatIsAbsent(t *testing.T) {
	for text, want := range map[string]string{
		pod + "spec:\n  # ...\n":                                         "",
		pod + "spec:\n  # ...\n  restartPolicy: Sometimes\n":             "spec.restartPolicy",
		pod + "spec:\n  # ...\n  restartPolicyy: Never\n":                "spec.restartPolicyy",
		pod + "spec:\n  containerss:\n    # ...\n":                       "spec.containerss",
		pod + "# ...\n  restartPolicy: Never\n":                          "",
		pod + "  # ...\n  restartPolicy: Never\n":                        "metadata.restartPolicy",
		deployment + "spec:\n  # ...\n  replicas: many\n":                "spec.replicas",
		deployment + "spec:\n  # ...\n  replicas: -1\n":                  "spec.replicas",
		container("# ...\nvolumeMounts: [{name: data, mountPath: /d}]"):  "",
		container("# ...\nlivenessProbe: {periodSeconds: 1}"):            "",
		container("# ...\nports: [{containerPort: 70000}]"):              "spec.containers[0].ports[0].containerPort",
		"apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\n# ...\n": "apiVersion",
	} {
		assert.Equal(t, want, strings.Join(faultsOf(t, text), " "), text)
	}
}

func TestAPlaceholderExcusesOnlyItsOwnValue(t *testing.T) {
	workload := func(selected, labelled string) string {
		return deployment + "spec:\n  selector: {matchLabels: {app: " + selected + "}}\n  template:\n    metadata:\n      labels:\n        " + labelled +
			"\n    spec: {containers: [{name: c, image: i}]}\n"
	}
	for text, want := range map[string]string{
		container("ports:\n- containerPort: <port>"):                                          "",
		container("ports:\n- containerPort: \"{{ port }}\""):                                  "spec.containers[0].ports[0].containerPort",
		container("ports:\n- containerPort: <port>\n  protocol: HTTP"):                        "spec.containers[0].ports[0].protocol",
		container("imagePullPolicyy: <policy>"):                                               "spec.containers[0].imagePullPolicyy",
		container("args: --port=<port>"):                                                      "spec.containers[0].args",
		container("resources:\n  requests: {cpu: 2}\n  limits:\n    cpu: <n>"):                "",
		container("resources:\n  requests: {cpu: 2}\n  limits:\n    cpu: 1\n    memory: <n>"): "spec.containers[0].resources.requests",
		workload("web", "app: <name>"):                                                        "",
		workload("web", "app: other\n        v: <version>"):                                   "spec.template.metadata.labels",
	} {
		assert.Equal(t, want, strings.Join(faultsOf(t, text), " "), text)
	}
}
