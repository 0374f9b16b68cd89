package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// docsTree is a project's files by name. A text that starts with an arrow is a link.
type docsTree map[string]string

const arrow = "-> "

func (d docsTree) configure(key, value string) {
	d["docproof.yaml"] = strings.Replace(d["docproof.yaml"], key+": [", key+": ["+value+", ", 1)
}

func configMap(name, field string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, %s: {colour: red}}\n", name, field)
}

func fenced(yaml string) string { return "# Title\n\nText.\n\n```yaml\n" + yaml + "```\n" }

func definition(group, size string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.` + group + `},
  spec: {group: ` + group + `, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: ` + size + `}}}}}]}}
`
}

func widget(group string) string {
	return fenced("{apiVersion: " + group + "/v1, kind: Widget, metadata: {name: a}, size: 3}\n")
}

func saysRed(use string) string {
	return "# Title\n\nIt is `red`<!-- docproof value {use: " + use + ", field: data.colour} -->.\n"
}

func either(broken bool, sound, faulty string) string {
	if broken {
		return faulty
	}
	return sound
}

// changes each write a part of a project in two ways, of which a plain check passes the first and fails the second.
var changes = map[string]func(d docsTree, broken bool){
	"a page is edited": func(d docsTree, broken bool) {
		d["docs/edited.md"] = fenced(configMap("edited", either(broken, "data", "dta")))
	},
	"a page is added": func(d docsTree, broken bool) {
		d["docs/added.md"] = either(broken, "", fenced(configMap("added", "dta")))
	},
	"a page is renamed to a name that is checked": func(d docsTree, broken bool) {
		d[either(broken, "docs/renamed.txt", "docs/renamed.md")] = fenced(configMap("renamed", "dta"))
	},
	"a translation's source changes": func(d docsTree, broken bool) {
		d["docs/zh/page.md"] = fenced(configMap("translated", "data"))
		d["docs/en/page.md"] = strings.Replace(d["docs/zh/page.md"], "red", either(broken, "red", "tan"), 1)
	},
	"a translation's source is added": func(d docsTree, broken bool) {
		d["docs/late.ja.md"] = fenced(configMap("late", "data"))
		d["docs/late.md"] = either(broken, "", strings.Replace(d["docs/late.ja.md"], "red", "tan", 1))
	},
	"an edition makes a page a translation": func(d docsTree, broken bool) {
		d["docs/second/page.md"] = fenced(configMap("edition", "data"))
		d["docs/first/page.md"] = strings.Replace(d["docs/second/page.md"], "red", "tan", 1)
		d["docproof.yaml"] += either(broken, "", "site: {editions: [{content: docs/first, language: en}, {content: docs/second, language: de}]}\n")
	},
	"an included file changes": func(d docsTree, broken bool) {
		d["docs/including.md"] = `{{< include "shared/included.yaml" >}}`
		d["shared/included.yaml"] = configMap("included", either(broken, "data", "dta"))
	},
	"an included file is taken off exclude": func(d docsTree, broken bool) {
		d["docs/excluding.md"] = `{{< include "shared/excluded.yaml" >}}`
		d["shared/excluded.yaml"] = configMap("excluded", "dta")
		d.configure("exclude", either(broken, "shared/excluded.yaml", "other"))
	},
	"a folder becomes content": func(d docsTree, broken bool) {
		d["more/page.md"] = fenced(configMap("more", "dta"))
		d.configure("content", either(broken, "docs", "more"))
	},
	"a folder stops being a built site": func(d docsTree, broken bool) {
		d["docs/built/page.md"] = fenced(configMap("built", "dta"))
		d["docs/built/.docproof-site"] = either(broken, "marker", "")
	},
	"a linked folder of pages is repointed": func(d docsTree, broken bool) {
		d["v1/page.md"], d["v2/page.md"] = fenced(configMap("linked", "data")), fenced(configMap("linked", "dta"))
		d["docs/current"] = arrow + either(broken, "../v1", "../v2")
	},
	"a linked folder of inputs is repointed": func(d docsTree, broken bool) {
		d["red/map.yaml"], d["tan/map.yaml"] = configMap("a", "data"), strings.Replace(configMap("a", "data"), "red", "tan", 1)
		d["docs/through.md"], d["inputs.d"] = saysRed("inputs.d/map.yaml"), arrow+either(broken, "red", "tan")
	},
	"a used file is deleted": func(d docsTree, broken bool) {
		d["docs/using.md"], d["shared/used.yaml"] = saysRed("shared/used.yaml"), either(broken, configMap("a", "data"), "")
	},
	"a nearer file of the name is added": func(d docsTree, broken bool) {
		d["docs/near/page.md"], d["near.yaml"] = saysRed("near.yaml"), configMap("a", "data")
		d["docs/near/near.yaml"] = either(broken, "", strings.Replace(d["near.yaml"], "red", "tan", 1))
	},
	"mkdocs.yml is added": func(d docsTree, broken bool) {
		d["docs/mk/page.md"] = "# Title\n\nText.\n\n{/* docproof given {replicas: 3} */}\n"
		d["docs/mk/mkdocs.yml"] = either(broken, "", "site_name: Docs\n")
	},
	"book.toml is added": func(d docsTree, broken bool) {
		d["docs/book/page.md"] = "# Title\n\nText.\n\n{/* docproof given {replicas: 4} */}\n"
		d["docs/book/book.toml"] = either(broken, "", "[book]\n")
	},
	"a kustomization stops listing a patch": func(d docsTree, broken bool) {
		d["docs/k/more.yaml"] = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}\n"
		d["docs/k/kustomization.yaml"] = either(broken, "patches:\n  - path: more.yaml\n", "resources: []\n")
	},
	"a CRD changes": func(d docsTree, broken bool) {
		d["docs/a.md"], d["crds/a.yaml"] = widget("a.example.com"), definition("a.example.com", either(broken, "integer", "string"))
	},
	"a CRD is added for a block that has copies": func(d docsTree, broken bool) {
		d["docs/b.md"], d["docs/b-copy.md"] = widget("b.example.com"), widget("b.example.com")
		d["docs/b.yaml"] = either(broken, "", definition("b.example.com", "string"))
	},
	"a CRD that accepts an object is taken out of the configuration": func(d docsTree, broken bool) {
		d["docs/c.md"], d["crds/c.yaml"], d["lenient/c.yaml"] = widget("c.example.com"), definition("c.example.com", "string"), definition("c.example.com", "integer")
		d.configure("crds", either(broken, "lenient", "crds"))
	},
	"a rule is turned on for a page": func(d docsTree, broken bool) {
		d["docs/rule.md"] = fenced(configMap("rule", "dta"))
		d.configure("overrides", "{files: [docs/rule.md], rules: {unknown-field: "+either(broken, "off", "error")+"}}")
	},
	"a page's defaults change": func(d docsTree, broken bool) {
		d["docs/defaults.md"] = "# Title\n\nIt is `red`<!-- docproof value {field: data.colour} -->.\n"
		d["one.yaml"], d["two.yaml"] = configMap("a", "data"), strings.Replace(configMap("a", "data"), "red", "tan", 1)
		d.configure("overrides", "{files: [docs/defaults.md], defaults: {use: "+either(broken, "one.yaml", "two.yaml")+"}}")
	},
}

// writeDocs replaces the working directory's files.
func writeDocs(t *testing.T, broken map[string]bool) {
	d := docsTree{
		"docproof.yaml":     "content: [docs]\nexclude: [none]\ncrds: [crds]\noverrides: [{files: [none]}]\n",
		"docs/bystander.md": fenced(configMap("bystander", "dta")),
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		changes[name](d, broken[name])
	}
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			require.NoError(t, os.RemoveAll(entry.Name()))
		}
	}
	for name, text := range d {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		target, isLink := strings.CutPrefix(text, arrow)
		if isLink {
			require.NoError(t, os.Symlink(target, name))
		} else if text != "" {
			require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
		}
	}
}

// failures runs a strict check, and returns its findings.
func failures(t *testing.T, flags ...string) (found []string) {
	path := filepath.Join(t.TempDir(), "report.json")
	err := execute(t.Context(), append([]string{"check", "--strict", "--format=json", "--output", path}, flags...))
	if !errors.Is(err, errFindings) {
		require.NoError(t, err)
	}
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var report struct {
		Findings []struct{ File, Message string }
	}
	require.NoError(t, json.Unmarshal(data, &report))
	for _, finding := range report.Findings {
		found = append(found, finding.File+": "+finding.Message)
	}
	return found
}

func TestSinceAndCacheFailWhateverAPlainCheckNewlyFails(t *testing.T) {
	// Each check remarks on where its report is.
	stderr := os.Stderr
	t.Cleanup(func() { os.Stderr = stderr })
	remarks, err := os.Create(filepath.Join(t.TempDir(), "remarks"))
	require.NoError(t, err)
	defer remarks.Close()
	os.Stderr = remarks

	for _, name := range slices.Sorted(maps.Keys(changes)) {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, uint64(len(name))))
			broken := map[string]bool{}
			for _, other := range slices.Sorted(maps.Keys(changes)) {
				broken[other] = other != name && random.IntN(3) == 0
			}
			cache := t.TempDir()
			t.Chdir(t.TempDir())
			before := commitDocs(t, broken, cache)

			// The change comes alone, and then among others in both directions.
			broken[name] = true
			require.NotEmpty(t, compareWithPlainCheck(t, broken, before, cache), "the change breaks nothing")
			for _, other := range slices.Sorted(maps.Keys(changes)) {
				broken[other] = broken[other] != (random.IntN(6) == 0)
			}
			compareWithPlainCheck(t, broken, before, cache)
		})
	}
}

// commitDocs makes a repository of the working directory, and returns the findings of its first commit.
func commitDocs(t *testing.T, broken map[string]bool, cache string) []string {
	writeDocs(t, broken)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, command := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm start"} {
		out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput()
		require.NoError(t, err, string(out))
	}
	return failures(t, "--cache", cache)
}

// compareWithPlainCheck returns the findings that a plain check has and did not have before.
func compareWithPlainCheck(t *testing.T, broken map[string]bool, before []string, cache string) []string {
	writeDocs(t, broken)
	plain, narrowed := failures(t), failures(t, "--since", "HEAD")
	added := slices.DeleteFunc(slices.Clone(plain), func(found string) bool { return slices.Contains(before, found) })
	require.Subset(t, narrowed, added, "--since passes a new finding")
	require.Subset(t, plain, narrowed, "--since makes up a finding")
	require.NotContains(t, strings.Join(narrowed, "\n"), "bystander.md")
	require.Equal(t, plain, failures(t, "--cache", cache))
	return added
}
