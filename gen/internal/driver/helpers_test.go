package driver_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

func TestMain(m *testing.M) {
	local.ServeChild()
	os.Exit(m.Run())
}

var (
	inProcess   = local.New()
	sharedCache = &driver.Cache{}
)

// optionsFor writes files into a new folder, and returns the options that check all of it.
func optionsFor(t testing.TB, files map[string]string) driver.Options {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	found, err := project.Find(root, driver.Severities)
	require.NoError(t, err)
	return driver.Options{
		Project: found, Cache: sharedCache, Keep: driver.KeepResults,
		Engine: func(string) (engine.Engine, error) { return inProcess, nil },
	}
}

func run(t testing.TB, options driver.Options) *driver.Report {
	t.Helper()
	report, err := driver.Check(t.Context(), options)
	require.NoError(t, err)
	return report
}

func checkPage(t testing.TB, page string) *driver.File {
	t.Helper()
	return run(t, optionsFor(t, map[string]string{"page.md": page})).Files[0]
}

// applyFixes applies once what `update --prose` would.
func applyFixes(file *driver.File) string {
	var edits []diag.Edit
	for _, found := range file.Findings {
		if found.Fix != nil && found.Fix.Kind != diag.FixSuggestion {
			edits = append(edits, found.Fix.Edits...)
		}
	}
	return string(diag.Apply(file.Source, edits))
}

func errorsOf(file *driver.File) []diag.Finding {
	return slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool { return found.Severity != diag.Error })
}

func fenced(yaml string) string { return "```yaml\n" + yaml + "```\n\n" }

func session(command, output string) string {
	return "```console\n$ " + command + "\n" + output + "```\n\n"
}

// applied shows manifests, and applies them.
func applied(manifests string) string {
	return "```yaml title=\"app.yaml\"\n" + manifests + "```\n\n" + session("kubectl apply -f app.yaml", "")
}

const onTwoClusters = "---\ndocproof: {clusters: [east, west]}\n---\n\n"

var appliesWeb = applied(webDeployment + "---\n" + webPolicy)

func showsReady(ready string) string {
	return session("kubectl get deploy web", "NAME READY\nweb "+ready+"\n")
}

const webDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: "web:1"}]}
`

const webPolicy = `apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {replicaScheduling: {}}
`
