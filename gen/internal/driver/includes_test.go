package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/driver"
)

var misspeltDeployment = strings.Replace(webDeployment, "replicas", "replicaz", 1)

func TestAFaultIsFoundBehindEveryFormOfInclude(t *testing.T) {
	for name, source := range map[string]string{
		"ranges":             fenced(`--8<-- "web.yaml:1:3,4:9"` + "\n"),
		"from the end":       fenced(`--8<-- "web.yaml:-10"` + "\n"),
		"without its type":   fenced(`--8<-- "web.yaml:-7"` + "\n"),
		"a shadowed name":    fenced(`--8<-- "web.yaml"` + "\n"),
		"a list of parts":    fenced("--8<--\nweb.yaml:1:3\n; a comment\nweb.yaml:4\n--8<--\n"),
		"under own lines":    fenced("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n--8<-- \"web.yaml:5\"\n"),
		"through a file":     fenced(`--8<-- "outer.yaml"` + "\n"),
		"the site's alias":   "import Web from '!!raw-loader!@site/web.yaml';\n\n<CodeBlock>{Web}</CodeBlock>\n",
		"a tag on two lines": fenced("{% include '../web.yaml'\n   dedent=true %}\n"),
	} {
		for saving, save := range savings {
			assert.Equal(t, []string{"web.yaml:5: error[unknown-field]"}, outlineOf(t, map[string]string{
				"mkdocs.yml": "", "docusaurus.config.js": "", "docs/page.md": save(source), "docs/web.yaml": webDeployment,
				"web.yaml": misspeltDeployment, "outer.yaml": save(`--8<-- "web.yaml"` + "\n"),
			}, "docs/page.md"), "%s, %s", name, saving)
		}
	}
}

func TestAFaultThatIsNotShownIsNotThePages(t *testing.T) {
	assert.Empty(t, outlineOf(t, map[string]string{"page.md": fenced(`--8<-- "web.yaml:1:4,6:9"` + "\n"), "web.yaml": misspeltDeployment}, "page.md"))
}

func TestAFenceKeepsTheFaultsOfItsOwnLines(t *testing.T) {
	assert.Equal(t, []string{"page.md:3: error[unknown-field]"}, outlineOf(t, map[string]string{
		"page.md": fenced("--8<-- \"web.yaml:1:4\"\n  pasued: true\n--8<-- \"web.yaml:5\"\n"), "web.yaml": webDeployment,
	}, "page.md"))
}

func TestAnIncludeThatIsNotUnderstoodIsCounted(t *testing.T) {
	for _, source := range []string{
		`--8<-- "web.yaml:1-3"`, `--8<-- "web.yaml:absent"`, `--8<-- "web.yaml:50"`, `--8<-- web.yaml`, `--8<-- "outer.yaml"`, "{{#include web.yaml:absent}}",
		`{{< include "web.yaml" lines="1-3" >}}`, `{% include "web.yaml" recursive=false %}`, "{% include example %}", "{{#include web.tmpl}}",
		"{require('!!raw-loader!other-loader!./web.yaml')}", "import Web from '!!raw-loader!./web.yaml';\n\n<CodeBlock>{Web.slice(9)}</CodeBlock>",
	} {
		got := outlineOf(t, map[string]string{
			"page.md": source + "\n", "web.yaml": webDeployment, "web.tmpl": webDeployment, "outer.yaml": webDeployment + "--8<--\ngone.yaml\n--8<--\n",
		}, "page.md")
		if assert.Len(t, got, 1, source) {
			assert.Contains(t, got[0], "page.md:1: the included file ", source)
		}
	}
}

func TestUpdateLeavesAnIncludedResultAlone(t *testing.T) {
	source := fenced(webDeployment+"---\n"+webPolicy) + "<!-- docproof manifest {clusters: [a], cluster: a} -->\n\n" + fenced("{{#include result.yaml}}\n")
	options := optionsFor(t, map[string]string{"page.md": source, "result.yaml": strings.Replace(webDeployment, "web:1", "web:2", 1)})
	options.Paths = []string{"page.md"}
	report := run(t, options)
	assert.Equal(t, []string{"page.md:23: error[diverged]"}, outline(report))
	assert.Equal(t, source, applyFixes(report.Files[0]))
}

func TestAPageThatIncludesTooMuchIsRefused(t *testing.T) {
	files := map[string]string{
		"large.yaml": webDeployment + strings.Repeat("# "+strings.Repeat("x", 97)+"\n", 5_000), "large.sh": strings.Repeat("x", 500_000),
		"blank.txt": strings.Repeat("\n", 400_000), "level0.md": "a\n",
	}
	for level := 1; level < 8; level++ {
		files[fmt.Sprintf("level%d.md", level)] = strings.Repeat(fmt.Sprintf("{{#include level%d.md}}\n", level-1), 20)
	}
	for source, want := range map[string]string{
		strings.Repeat("{{#include large.yaml}}\n\n", 20):             "the page includes more than 8 MB",
		strings.Repeat("{{#include large.sh}}\n\n", 20):               "the page includes more than 8 MB",
		strings.Repeat("{{#include large.yaml:1}}\n\n", 100):          "the files that the page includes have more than 32 MB",
		strings.Repeat("{{#include blank.txt}}\n\n", 2):               "the page includes more than 500000 lines",
		`--8<-- "large.yaml:1` + strings.Repeat(",1", 100) + `"`:      "the page includes more than 8 MB",
		fenced(strings.Repeat(" ", 90) + `--8<-- "blank.txt"` + "\n"): "the page includes more than 8 MB",
		"{{#include level7.md}}":                                      "the page has more than 1000 includes",
	} {
		for _, keep := range []driver.Keep{driver.KeepFindings, driver.KeepEvidence} {
			files["page.md"] = source + "\n\n<!-- docproof placement -->\n"
			options := optionsFor(t, files)
			options.Paths, options.Keep = []string{"page.md"}, keep
			findings := run(t, options).Findings()
			require.Len(t, findings, 1, want)
			assert.Equal(t, "limit: "+want, string(findings[0].Rule)+": "+findings[0].Message)
		}
	}
}
