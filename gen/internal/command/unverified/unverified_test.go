package unverified_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/command/unverified"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

func fence(language, text string) string { return "```" + language + "\n" + text + "```\n\n" }

const (
	deploymentYAML = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx}]}
`
	policyYAML = `apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {clusterAffinity: {clusterNames: [east, west]}}
`
	mapYAML   = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: colours}\ndata: {sky: blue, grass: green}\n"
	directive = "<!-- docproof placement -->\n\n"
	table     = "| Replicas | east | west |\n|---|---|---|\n| 3 | 3 | 3 |\n\n"
	skip      = "<!-- docproof skip {reason: it needs a cloud} -->\n\n"
	listing   = "NAME   READY   UP-TO-DATE   AVAILABLE   AGE\nweb    3/3     3            3           1m\n"
)

var (
	configMap = fence("yaml", mapYAML)
	excerpt   = fence("yaml", strings.Replace(mapYAML, "grass: green}", "sea: grey}\n# ...", 1))
	example   = fence("yaml", deploymentYAML+"---\n"+policyYAML)
	claim     = example + directive + table
	said      = example + "So east gets 3 replicas of the workload.\n"
	create    = "Save this as `web.yaml`:\n\n" + fence("yaml", deploymentYAML) + fence("sh", "kubectl apply -f web.yaml\n")
	get       = fence("sh", "kubectl get deployment web\n")
	shown     = fence("text", listing)
	tutorial  = create + get + shown
)

func inProcess(string) (engine.Engine, error) { return local.New(), nil }

func checked(t *testing.T, page string) *driver.File {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "page.md"), []byte(page), 0o600))
	found, err := project.Find(root, driver.Severities)
	require.NoError(t, err)
	report, err := driver.Check(t.Context(), driver.Options{Project: found, Engine: inProcess, Keep: driver.KeepResults})
	require.NoError(t, err)
	return report.Files[0]
}

func TestWhichEditsLoseAResult(t *testing.T) {
	edited := func(page, old, now string) [2]string {
		require.Contains(t, page, old)
		return [2]string{page, strings.Replace(page, old, now, 1)}
	}
	const certificate = "apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: site}\nspec: {secretName: site-tls, dnsNames: [example.com], issuerRef: {name: own}}\n"
	for name, test := range map[string]struct {
		pages [2]string
		// want has, for each finding, the start of its line and words of its message.
		want []string
	}{
		"a removed directive":            {edited(claim, directive, ""), []string{"| Replicas", "claim .* \\[not-recognized]"}},
		"and a changed cell":             {edited(claim, directive+table, strings.Replace(table, "| 3 |\n", "| 9 |\n", 1)), []string{"| Replicas", "claim"}},
		"one of two like tables":         {edited(claim+directive+table, directive, "Plain:\n\n"), []string{"| Replicas", "claim"}},
		"another language":               {edited(configMap, "yaml", "diff"), []string{"```diff", "manifest .* \\[not-recognized]"}},
		"an elision":                     {edited(configMap, "\ndata:", "\n# ...\ndata:"), []string{"```yaml", "less of it .* \\[excerpt]"}},
		"a kind with no CRD":             {edited(configMap, ": v1", ": example.com/v1"), []string{"```yaml", "\\[no-crd]"}},
		"another file":                   {edited(tutorial, "-f web.yaml", "-f other.yaml"), []string{"NAME", "output was verified"}},
		"a script":                       {edited(tutorial, "kubectl apply -f web.yaml", "./deploy.sh"), []string{"NAME", "output was verified"}},
		"a removed command":              {edited(tutorial, get, "And then:\n\n"), []string{"NAME", "output was verified"}},
		"an output above its manifest":   {[2]string{tutorial, get + shown + create}, []string{"NAME", "output was verified"}},
		"a sentence that is not read":    {edited(said, "So east gets 3", "So east perhaps is going with 3"), []string{"So east", "sentence"}},
		"skip in place of a directive":   {pages: edited(claim, directive, skip)},
		"skip before a manifest":         {pages: edited(configMap, "```yaml", skip+"```diff")},
		"skip before an output":          {pages: edited(tutorial, get, skip)},
		"a removed table":                {pages: edited(claim, directive+table, "")},
		"a removed output":               {pages: edited(tutorial, get+shown, "")},
		"one of two like outputs goes":   {pages: [2]string{get + shown + tutorial, get + shown + create}},
		"a table that was never a claim": {pages: [2]string{table + claim, table + example}},
		"sections change places":         {pages: [2]string{"# A\n\n" + claim + "# B\n\n" + configMap, "# B\n\n" + configMap + "# A\n\n" + claim}},
		"like blocks change places":      {pages: [2]string{configMap + excerpt, excerpt + configMap}},
		"skip before a sentence":         {pages: edited(said, "So east gets 3", skip+"So east perhaps is going with 3")},
		"a result that fails":            {pages: edited(claim, "| 3 |\n", "| 9 |\n")},
		"an input that fails":            {pages: edited(claim, "replicas: 3", "replicas: -3")},
		"a misspelt directive":           {pages: edited(claim, "placement -->", "placment -->")},
		"another manifest":               {pages: edited(configMap, mapYAML, certificate)},
		"one more object":                {pages: edited(configMap, mapYAML, mapYAML+"---\n"+certificate)},
		"a sentence with no count":       {pages: edited(said, "3 replicas", "some replicas")},
		"a reworded sentence":            {pages: edited(said, "So east gets 3", "As a result,\neast runs 3")},
		"a gained directive":             {pages: edited(tutorial, shown, "<!-- docproof output -->\n\n"+shown)},
		"a mended counterexample":        {pages: [2]string{"<!-- docproof rejected {because: must be of type string} -->\n\n" + strings.Replace(configMap, "blue", "1", 1), configMap}},
		"other line ends":                {pages: [2]string{claim + tutorial, diag.BOM + strings.ReplaceAll(claim+tutorial, "\n", "\r\n")}},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := checked(t, test.pages[0]), checked(t, test.pages[1])
			require.Empty(t, before.Findings)
			// Every page starts with something to lose.
			require.NotEmpty(t, unverified.Find(before, &driver.File{Source: before.Source}))

			found := unverified.Find(before, after)
			require.Len(t, found, len(test.want)/2, fmt.Sprint(found))
			for i, one := range found {
				line := diag.NewLines(after.Source).Place("", diag.Error, one).Source
				assert.True(t, strings.HasPrefix(line, test.want[2*i]), line)
				assert.Regexp(t, test.want[2*i+1], one.Message)
			}
		})
	}
}
