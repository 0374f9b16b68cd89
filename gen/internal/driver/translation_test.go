package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
)

func differences(t *testing.T, files map[string]string) (found []string) {
	for _, finding := range run(t, optionsFor(t, files)).Findings() {
		if finding.Rule == diag.Translation {
			assert.Equal(t, diag.Warning, finding.Severity)
			found = append(found, fmt.Sprintf("%s:%d: %s", finding.File, finding.Line, finding.Message))
		}
	}
	return found
}

func TestATranslationIsComparedWithItsSource(t *testing.T) {
	deployment := strings.Replace(webDeployment, "{name: web}", "{name: web, annotations: {note: the shop}}", 1)
	source := fenced("# The policy.\n"+webPolicy+"  propagateDeps: true\n") + fenced(deployment) + "## Weights\n\n" + weighted
	for name, test := range map[string]struct{ old, new, want string }{
		"a comment":        {"# The policy.", "# 策略", ""},
		"translated text":  {"the shop", "商店", ""},
		"another layout":   {"{replicaScheduling: {}}", "\n    replicaScheduling: {}", ""},
		"a missing field":  {"  propagateDeps: true\n", "", "a.zh.md:6: PropagationPolicy/web lacks spec.propagateDeps, which a.md:9 has"},
		"another value":    {"replicas: 4", "replicas: 5", `a.zh.md:17: Deployment/web has "5" in spec.replicas, and a.md:17 has "4"`},
		"a piece":          {"weight: 2", "weight: 3", `a.zh.md:30: the YAML has "3" in replicaScheduling.weightPreference.staticWeightList[0].weight, and a.md:30 has "2"`},
		"a missing object": {fenced(deployment), "", "a.zh.md:1: the translation lacks Deployment/web of a.md:13"},
		"a cell":           {"| 3 | 3 | 0 |", "| 3 | 2 | 1 |", `a.zh.md:38: the cell is "2", and a.md:38 has "3"`},
	} {
		found := differences(t, map[string]string{"a.md": source, "a.zh.md": strings.Replace(source, test.old, test.new, 1)})
		assert.Equal(t, test.want, strings.Join(found, "\n"), name)
	}
}

func TestWhereTheSourceOfATranslationIs(t *testing.T) {
	const i18n = "i18n/zh/docusaurus-plugin-content-"
	for translated, source := range map[string]string{
		i18n + "docs/current/a/b.md":         "docs/a/b.md",
		"w/" + i18n + "docs/version-v2/b.md": "w/versioned_docs/version-v2/b.md",
		i18n + "blog/b.mdx":                  "blog/b.mdx",
		"content/zh-cn/docs/b.md":            "content/en/docs/b.md",
		"content/b.de.md":                    "content/b.en.md",
	} {
		found := differences(t, map[string]string{source: fenced(webDeployment), translated: fenced(strings.Replace(webDeployment, "web:1", "web:2", 1))})
		if assert.Len(t, found, 1, translated) {
			assert.Contains(t, found[0], source+":10")
		}
	}
	assert.Empty(t, differences(t, map[string]string{"en/b.md": fenced(webDeployment), "ci/b.md": fenced(webPolicy), "de/alone.md": fenced(webPolicy)}))
}
