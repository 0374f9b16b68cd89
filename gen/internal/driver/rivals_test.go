package driver_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/output/site/download"
)

// rival is a policy that sends what it selects to the cluster of its own name.
func rival(name, selector, more string) string {
	return fmt.Sprintf(`apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: %s}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, %s}]
  placement: {clusterAffinity: {clusterNames: [%[1]s]}}
  %[3]s
`, name, selector, more)
}

func clusterWide(policy string) string {
	return strings.Replace(policy, "kind: P", "kind: ClusterP", 1)
}

func nginxWith(labels string) string {
	return `apiVersion: apps/v1
kind: Deployment
metadata: {name: nginx, labels: {` + labels + `}}
spec:
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: nginx}]}}
`
}

func blockOf(objects ...string) string {
	return "```yaml\n" + strings.Join(objects, "---\n") + "```\n\n"
}

// summaryOf names a result's workload, the policies that it was run with, and where it goes.
func summaryOf(result check.Result) string {
	var policies []string
	for _, input := range result.Inputs {
		if input.IsPropagationPolicy() {
			policies = append(policies, input.Name)
		}
	}
	slices.Sort(policies)
	place := slices.IndexFunc(result.Split.Rows[0].Outcomes[0].Shares, func(share int) bool { return share > 0 })
	return fmt.Sprint(result.Subject.Name, policies, result.Split.Places[place])
}

func TestRivalPoliciesAreOneExample(t *testing.T) {
	const byName, byLabel, byKind = "name: nginx", "labelSelector: {matchLabels: {app: web}}", ""
	a, b := rival("a", byName, ""), rival("b", byName, "")
	first, labelled := rival("b", byName, "priority: 2"), rival("b", byLabel, "")
	for name, test := range map[string]struct {
		page string
		want string
	}{
		"explicit priority":             {blockOf(a, first), "nginx[a b]b"},
		"name order":                    {blockOf(b, a), "nginx[a b]a"},
		"namespaced over cluster-wide":  {blockOf(clusterWide(rival("a", byName, "priority: 9")), b), "nginx[a b]b"},
		"two cluster-wide":              {blockOf(clusterWide(a), clusterWide(first)), "nginx[a b]b"},
		"the same labels":               {blockOf(rival("a", byLabel, ""), rival("b", byLabel, "priority: 1")), "example[a b]b"},
		"a name over a kind":            {blockOf(rival("a", byKind, ""), b), "nginx[a b]b, example[a]a"},
		"labels over a kind":            {blockOf(rival("a", byKind, ""), labelled), "example[a b]b, example[a]a"},
		"a name over labels":            {blockOf(rival("a", byLabel, ""), b), "nginx[a b]b, example[a]a"},
		"labels with a priority":        {blockOf(a, rival("b", byLabel, "priority: 1")), "nginx[a b]b, nginx[a]a, example[b]b"},
		"a workload in the block":       {blockOf(nginxWith(""), a, first), "nginx[a b]b"},
		"a workload that both select":   {blockOf(nginxWith("app: web"), a, rival("b", byLabel, "priority: 1")), "nginx[a b]b"},
		"a workload that labels lose":   {blockOf(nginxWith("app: web"), a, labelled), "nginx[a b]a"},
		"a workload in another block":   {blockOf(nginxWith("app: web")) + blockOf(a, rival("b", byLabel, "priority: 1")), "nginx[a b]b"},
		"a workload without the labels": {blockOf(nginxWith("")) + blockOf(a, rival("b", byLabel, "priority: 1")), "nginx[a]a, example[b]b"},
		"a block for each":              {blockOf(a) + blockOf(first), "nginx[a b]b"},
		"a workload beside the loser":   {blockOf(nginxWith(""), a) + blockOf(first), "nginx[a b]b"},
		"a bystander":                   {blockOf(a, first, rival("c", "name: other", "")), "nginx[a b]b, other[c]c"},
		"other namespaces":              {blockOf(a, strings.Replace(b, "name: b}", "name: b, namespace: shop}", 1)), "nginx[a]a, nginx[b]b"},
		"alternatives":                  {blockOf(a) + blockOf(b), "nginx[a]a, nginx[b]b"},
		"other sections":                {blockOf(a) + "## Next\n\n" + blockOf(first), "nginx[a]a, nginx[b]b"},
	} {
		t.Run(name, func(t *testing.T) {
			options := optionsFor(t, map[string]string{"page.md": test.page})
			options.Keep = driver.KeepEvidence
			file := run(t, options).Files[0]
			assert.Empty(t, file.Findings)
			assert.Equal(t, file.Counts.Policies, file.Counts.PoliciesRun)
			var got []string
			for _, result := range file.Marked(check.CardMark) {
				got = append(got, summaryOf(result))
				assertSameForAReader(t, options, result)
			}
			assert.Equal(t, test.want, strings.Join(got, ", "))
		})
	}
}

// assertSameForAReader runs a card's download, and its example in the editor.
func assertSameForAReader(t *testing.T, options driver.Options, result check.Result) {
	bundle, err := download.Of(result)
	require.NoError(t, err)
	evidence, _, err := bundle.Explain(t.Context(), options)
	require.NoError(t, err)
	binding, _ := evidence.Result.Trials[0].Branches[0].States[0].Binding(result.Subject)
	assert.Equal(t, result.Split.Rows[0].Outcomes[0].Policy, binding.Policy.Name)

	example, err := download.Editable(result)
	require.NoError(t, err)
	answer := playground.Run(t.Context(), options, example)
	require.NotNil(t, answer.Card, answer.Text)
	assert.Equal(t, result.Actual.Header, answer.Card.Header)
	assert.Equal(t, result.Actual.Rows, answer.Card.Rows)
}
