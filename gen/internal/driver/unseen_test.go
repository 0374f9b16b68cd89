package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/driver"
)

// outline lists a report's findings, and then what it left unchecked.
func outline(report *driver.Report) (lines []string) {
	for _, found := range report.Findings() {
		lines = append(lines, fmt.Sprintf("%s:%d: %s[%s]", found.File, found.Line, found.Severity, found.Rule))
	}
	for _, file := range report.Files {
		for _, unchecked := range file.Unchecked {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", unchecked.File, unchecked.Line, unchecked.Reason))
		}
	}
	return lines
}

func outlineOf(t *testing.T, files map[string]string, paths ...string) []string {
	t.Helper()
	options := optionsFor(t, files)
	options.Paths = paths
	return outline(run(t, options))
}

const misspeltMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndtaa: {}\n"

func TestAFragmentsFaultsAreWarningsUntilTheAuthorPlacesIt(t *testing.T) {
	const part = "replicaScheduling:\n  replicaSchedulingType: Split\n"
	assert.Equal(t, []string{"a.md:3: warning[invalid]", "b.md:3: error[invalid]", "c.md:3: error[invalid]", "c.md:6: PropagationPolicy/example is rejected"},
		outlineOf(t, map[string]string{
			"a.md": fenced(part),
			"b.md": "```yaml at=spec.placement\n" + part + "```\n",
			"c.md": fenced(part) + "<!-- docproof placement {replicas: 1} -->\n",
		}))
}

func TestAnIncludedFileIsCheckedOnce(t *testing.T) {
	files := map[string]string{
		"docs/a.md":           `{{< include "web.yaml" "yaml" >}}`,
		"docs/b.md":           fenced("{{#include ../static/web.yaml}}\n"),
		"static/web.yaml":     misspeltMap,
		"static/unshown.yaml": misspeltMap,
	}
	assert.Equal(t, []string{"static/web.yaml:4: error[unknown-field]"}, outlineOf(t, files, "docs"))
	assert.Equal(t, []string{"static/web.yaml:4: error[unknown-field]"}, outlineOf(t, files, "docs", "static/web.yaml"))

	files["docproof.yaml"] = `overrides: [{files: [docs/a.md], rules: {"*": warning}}]`
	assert.Equal(t, []string{"static/web.yaml:4: warning[unknown-field]"}, outlineOf(t, files, "docs/a.md"))
	assert.Equal(t, []string{"static/web.yaml:4: error[unknown-field]"}, outlineOf(t, files, "docs"))
}

func TestAnIncludedFileIsABlockOfItsPage(t *testing.T) {
	for name, save := range savings {
		options := optionsFor(t, map[string]string{
			"page.md": save(fenced("--8<-- \"web.yaml\"\n") + "{{% code_sample file=\"policy.yaml\" %}}\n\n" +
				"<!-- docproof placement {clusters: [a, b]} -->\n\n| replicas | a | b |\n|--|--|--|\n| 4 | 2 | 2 |\n\n# Wrong\n\n" +
				"<!-- docproof rejected {because: unknown field} -->\n\n" + fenced("{% include 'bad.yaml' %}\n")),
			"web.yaml": save(webDeployment), "examples/policy.yaml": save(webPolicy), "bad.yaml": save(misspeltMap),
		})
		options.Paths = []string{"page.md"}
		report := run(t, options)
		assert.Empty(t, outline(report), name)
		assert.Equal(t, check.Counts{Objects: 3, Admitted: 2, Policies: 1, PoliciesRun: 1, Claims: 2}, report.Summary().Counts, name)
	}
}

func TestOnlyPartOfAFileMayBeAnExcerpt(t *testing.T) {
	files := map[string]string{
		"part.md": fenced("{{#include web.yaml:6:9}}\n"), "whole.md": fenced("{{#include web.yaml}}\n"),
		"web.yaml": misspeltMap + "---\napiVersion: v1\nkind: Service\nspec:\n  type: Internal\n",
	}
	assert.Equal(t, []string{"web.yaml:9: error[invalid]"}, outlineOf(t, files, "part.md"))
	assert.Len(t, outlineOf(t, files, "whole.md"), 4)
}

func TestWhatCannotBeReadIsCounted(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.yaml")
	require.NoError(t, os.WriteFile(outside, []byte(misspeltMap), 0o644))
	options := optionsFor(t, map[string]string{
		"docs/a.md": "{{#include gone.yaml}}\n\n{{#include link.yaml}}\n\n{{#include ../../" + filepath.Base(filepath.Dir(outside)) + "/secret.yaml}}\n\n" +
			"{{#include ../README.md}}\n\n{{#include main.go}}\n",
		"README.md": fenced(misspeltMap), "docs/b.rst": misspeltMap, "docs/c.adoc": misspeltMap, "docs/prose.rst": "Only words.",
	})
	require.NoError(t, os.Symlink(outside, filepath.Join(options.Project.Root, "docs", "link.yaml")))
	options.Paths = []string{"docs"}
	got := outline(run(t, options))
	want := []string{"a.md:1: the included file gone.yaml is not in", "a.md:3: the included file link.yaml is not in", "secret.yaml is not in",
		"a.md:7: the included page", "b.rst:1: it shows a manifest", "c.adoc:1: it shows a manifest", "link.yaml:1: a link that leads outside"}
	require.Len(t, got, len(want), strings.Join(got, "\n"))
	for i := range want {
		assert.Contains(t, got[i], want[i])
	}
}

func TestBracesOutsideAChart(t *testing.T) {
	const templated = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  zone: {{ .Values.zone }}\n"
	assert.Equal(t, []string{"plain.yaml:5: warning[syntax]"}, outlineOf(t, map[string]string{
		"plain.yaml": templated, "page.md": fenced(templated), "chart/templates/a.yaml": templated, "chart/Chart.yaml": "",
	}))
}

func lampCRD(field string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: lamps.home.example}, spec: {
  group: home.example, scope: Namespaced, names: {kind: Lamp, plural: lamps}, versions: [{name: v1, served: true, storage: true, schema: {
    openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {` + field + `: {type: integer}}}}}}}]}}`
}

func TestEitherOfTwoDefinitionsMayAccept(t *testing.T) {
	lamp := func(kind, field string) string {
		return fenced("apiVersion: home.example/v1\nkind: " + kind + "\nmetadata: {name: a}\nspec: {" + field + ": 1}\n")
	}
	assert.Equal(t, []string{"fragment.md:3: warning[unknown-field]", "kind.md:3: error[invalid]", "neither.md:5: error[unknown-field]", "own.md:11: error[unknown-field]"},
		outlineOf(t, map[string]string{
			"stable/crd.yaml": lampCRD("watts"), "experimental/crd.yaml": lampCRD("lumens"),
			"both.md":     lamp("Lamp", "watts") + lamp("Lamp", "lumens"),
			"neither.md":  lamp("Lamp", "volts"),
			"own.md":      fenced(lampCRD("watts")+"\n") + lamp("Lamp", "lumens"),
			"kind.md":     lamp("Lmap", "watts"),
			"fragment.md": fenced("spec:\n  lmuens: 1\n"),
		}))
}
