package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

func tillCRD(maximum int) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tills.shop.example.com}
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Till, plural: tills}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {drawers: {type: integer, maximum: %d}}}}
`, maximum)
}

var tillPage = fenced("apiVersion: shop.example.com/v1\nkind: Till\nmetadata: {name: a}\ndrawers: 5\n")

func positions(report *driver.Report) []string {
	var found []string
	for _, f := range report.Findings() {
		found = append(found, fmt.Sprintf("%s:%d:%d %s %s", f.File, f.Line, f.Column, f.Severity, f.Rule))
	}
	return found
}

func TestEachVersionUsesItsNearestCRD(t *testing.T) {
	report := run(t, optionsFor(t, map[string]string{
		"v1/crds/till.yaml": tillCRD(4), "v1/page.md": tillPage,
		"v2/crds/till.yaml": tillCRD(9), "v2/page.md": tillPage,
	}))
	assert.Equal(t, []string{"v1/page.md:5:1 error invalid"}, positions(report))
	assert.Equal(t, []string{report.Files[0].Absolute}, report.Files[1].Reads)
}

func TestOfTwoCRDsInOneFolderTheOneWithTheVersionCounts(t *testing.T) {
	report := run(t, optionsFor(t, map[string]string{
		"crds/a.yaml": strings.Replace(tillCRD(4), "name: v1", "name: v2", 1), "crds/b.yaml": tillCRD(9), "page.md": tillPage,
	}))
	assert.Empty(t, positions(report))
}

func TestAFileThatAKustomizationListsAsAPatchNeedNotBeWhole(t *testing.T) {
	partial := "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {restartPolicy: Never}\n"
	report := run(t, optionsFor(t, map[string]string{
		"prod/kustomization.yaml": "resources: [whole.yaml]\r\npatches:\r\n- path: ./restart.yaml\r\n- path: more/restart.yaml\r\n",
		"prod/restart.yaml":       partial, "prod/more/restart.yaml": partial, "prod/whole.yaml": partial, "prod/other/restart.yaml": partial,
	}))
	assert.Equal(t, []string{"prod/other/restart.yaml:4:1 error invalid", "prod/whole.yaml:4:1 error invalid"}, positions(report))
}

func TestConfiguredCRDsCountOutsideTheCheckedPaths(t *testing.T) {
	files := map[string]string{"docproof.yaml": "content: [docs]\ncrds: [config]\n", "config/bases/till.yaml": tillCRD(4), "docs/page.md": tillPage}
	assert.Equal(t, []string{"docs/page.md:5:1 error invalid"}, positions(run(t, optionsFor(t, files))))

	files["docproof.yaml"] = "crds: [confg/*.yaml]\n"
	_, err := driver.Check(t.Context(), optionsFor(t, files))
	assert.ErrorContains(t, err, "matches no YAML file")
}

const threeToOne = "<!-- docproof placement {use: [fleet.yaml]} -->\n\n| replicas | big |\n|---|---|\n| 4 | 4 |\n"

func cluster(name string) string {
	return "apiVersion: cluster.karmada.io/v1alpha1\nkind: Cluster\nmetadata: {name: " + name + "}\nspec: {syncMode: Pull}\n"
}

func TestUseLooksBesideThePageAndThenFromTheRoot(t *testing.T) {
	page := fenced(webPolicy) + threeToOne
	report := run(t, optionsFor(t, map[string]string{
		"fleet.yaml": cluster("big"), "a/page.md": page,
		"b/fleet.yaml": cluster("other"), "b/page.md": page,
		"c/fleet.yaml": cluster("big") + "region: x\n", "c/page.md": page,
	}))
	assert.Equal(t, []string{
		"b/page.md:12:14 error directive",
		"c/fleet.yaml:5:1 error unknown-field",
		"c/page.md:10:1 error unknown-field",
	}, positions(report))
	assert.Equal(t, 1, report.Summary().Claims)
}

func TestNothingOutsideTheProjectIsRead(t *testing.T) {
	outside := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(outside, "secret.yaml"), []byte(cluster("SECRET")), 0o644))
	options := optionsFor(t, map[string]string{"page.md": fenced(webPolicy) + threeToOne + "\n" +
		strings.Replace(threeToOne, "fleet.yaml", "linked/secret.yaml", 1) + "\n" +
		strings.Replace(threeToOne, "fleet.yaml", filepath.Join(outside, "secret.yaml"), 1)})
	root := options.Project.Root
	require.NoError(t, os.Symlink(filepath.Join(outside, "secret.yaml"), filepath.Join(root, "fleet.yaml")))
	require.NoError(t, os.Symlink(outside, filepath.Join(root, "linked")))
	require.NoError(t, os.Symlink(root, filepath.Join(root, "loop")))

	report := run(t, options)
	require.Len(t, report.Findings(), 3)
	for _, found := range report.Findings() {
		assert.Contains(t, found.Message, "outside the project")
	}
	assert.Equal(t, 2, report.Summary().Unchecked)

	options.Project.Config.CRDs = []string{"*.yaml"}
	_, err := driver.Check(t.Context(), options)
	assert.ErrorContains(t, err, "outside the project")
}

func TestWhichFilesAreChecked(t *testing.T) {
	options := optionsFor(t, map[string]string{
		"docproof.yaml": "exclude: [drafts]\n", "a.md": "", "ü b.MDX": "", "c.yml": "", "d.txt": "", "empty/d.txt": "",
		".github/e.yaml": "", "node_modules/f.md": "", "drafts/g.md": "", "public/h.yaml": "", "public/" + project.SiteMarker: "",
	})
	var paths []string
	for _, file := range run(t, options).Files {
		paths = append(paths, file.Path)
	}
	assert.Equal(t, []string{"a.md", "c.yml", "ü b.MDX"}, paths)

	options.Paths = []string{"drafts/g.md"}
	assert.Empty(t, run(t, options).Files)
	for path, message := range map[string]string{"absent": "absent: no such file", "d.txt": "d.txt: not a .md", "empty": "empty: the folder holds no"} {
		options.Paths = []string{"a.md", path}
		_, err := driver.Check(t.Context(), options)
		assert.ErrorContains(t, err, message)
	}
}

func TestDefaultsAndSeveritiesComeInLayers(t *testing.T) {
	table := func(cluster string) string {
		return fenced(webPolicy) + "<!-- docproof placement -->\n\n| " + cluster + " |\n|---|\n| 6 |\n"
	}
	report := run(t, optionsFor(t, map[string]string{
		"docproof.yaml": "defaults: {clusters: [config]}\noverrides:\n  - {files: [old], defaults: {clusters: [glob]}, rules: {diverged: warning}}\n",
		"a.md":          table("config"),
		"old/b.md":      strings.Replace(table("glob"), "6", "7", 1),
		"old/c.md":      "---\ntitle: not: YAML\ndocproof:\n  clusters: [matter]\n---\n" + table("matter") + "\n<!-- docproof given {clusters: [given]} -->\n" + table("given"),
		"d.md":          "---\ndocproof: {clustres: [a]}\ndocprof: {}\n---\n",
	}))
	assert.Equal(t, []string{"d.md:2:1 error directive", "d.md:3:1 error directive", "old/b.md:14:3 warning diverged"}, positions(report))
	assert.Equal(t, 3, report.Summary().Claims)

	_, err := driver.Check(t.Context(), optionsFor(t, map[string]string{"docproof.yaml": "defaults: {replicas: many}\n", "a.md": table("a")}))
	assert.ErrorContains(t, err, "docproof.yaml: defaults: replicas:")
}

func TestTheReportIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	files := map[string]string{}
	paths, _ := filepath.Glob("testdata/pages/*")
	for _, path := range paths {
		marked, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, copy := range []string{"a/", "b/"} {
			files[copy+filepath.Base(path)], _ = readMarks(string(marked))
		}
	}
	options := optionsFor(t, files)
	options.Workers, options.Cache = 1, nil
	alone := run(t, options)
	options.Workers = 8
	assert.Equal(t, alone, run(t, options))
}

func TestAFingerprintFollowsTheFaultAndNotItsLine(t *testing.T) {
	broken := func(name string) string {
		return fenced("apiVersion: v1\nkind: Service\nmetadata: {name: " + name + "}\nspec: {portz: []}\n")
	}
	fingerprint := func(page string) string { return checkPage(t, page).Findings[0].Fingerprint }
	assert.Equal(t, fingerprint(broken("a")), fingerprint("# Moved\n\n"+broken("a")))
	assert.NotEqual(t, fingerprint(broken("a")), fingerprint(broken("b")))
}

func TestAFileThatIsNotUTF8IsNamedAsSuch(t *testing.T) {
	for _, page := range []string{"caf\xe9\n", "\xff\xfe#\x00 \x00"} {
		findings := checkPage(t, page).Findings
		require.Len(t, findings, 1)
		assert.Equal(t, diag.Syntax, findings[0].Rule)
		assert.Contains(t, findings[0].Message, "not UTF-8")
	}
}
