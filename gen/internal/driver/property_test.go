package driver_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomPage makes a page with a divided policy and bare directives, in a random nesting and encoding.
func randomPage(random *rand.Rand) string {
	var clusters, weights []string
	for i := range 2 + random.IntN(3) {
		clusters = append(clusters, fmt.Sprintf("c%d: {pods: %d}", i, 1+random.IntN(12)))
		weights = append(weights, fmt.Sprintf("{targetCluster: {clusterNames: [c%d]}, weight: %d}", i, 1+random.IntN(4)))
	}
	scheduling := pick(random, "{}", "{replicaDivisionPreference: Aggregated}", "{weightPreference: {dynamicWeight: AvailableReplicas}}",
		"{weightPreference: {staticWeightList: ["+strings.Join(weights, ", ")+"]}}")
	first := random.IntN(20)
	rows := pick(random, fmt.Sprintf("replicas: %d..%d", first, first+random.IntN(3)), fmt.Sprintf("steps: [{scale: %d}, {scale: %d}]", first, random.IntN(20)))
	body := "Prose with ü, a | pipe and trailing spaces.  \n\n" +
		fenced(webDeployment+"---\n"+strings.Replace(webPolicy, "Scheduling: {}", "Scheduling: "+scheduling, 1)) +
		fmt.Sprintf("<!-- docproof placement {%s, clusters: {%s}} -->\n\n", rows, strings.Join(clusters, ", ")) +
		pick(random, "{/* docproof defaults */}", "<!-- docproof nodes {nodes: {n1: {pods: 1}, n2: {pods: 2}, n3: {pods: "+strconv.Itoa(random.IntN(3))+"}}} -->") +
		"\n\nThe end."
	nesting := pick(random, [2]string{"", ""}, [2]string{"> ", "> "}, [2]string{"1. ", "   "})
	lineEnd := pick(random, "\n", "\r\n")
	return pick(random, "", diag.BOM) + nesting[0] + strings.ReplaceAll(body, "\n", lineEnd+nesting[1]) + pick(random, "", lineEnd)
}

// isSubsequence reports whether all lines of before are in after, in order and unchanged.
func isSubsequence(before, after string) bool {
	rest := strings.SplitAfter(after, "\n")
	for _, line := range strings.SplitAfter(before, "\n") {
		at := slices.Index(rest, line)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

func TestPropertiesOfUpdate(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			bare := randomPage(random)
			updated := applyFixes(checkPage(t, bare))
			file := checkPage(t, updated)

			require.Empty(t, errorsOf(file), "update and then check must pass:\n%s", updated)
			require.Equal(t, 2, file.Counts.Claims)
			assert.Equal(t, updated, applyFixes(file), "a second update must change nothing")
			assert.True(t, isSubsequence(bare, updated), "bytes outside results must not change")
			assertDividedRowsAddUp(t, file.Marked(check.CardMark)[0].Split)
			for _, directive := range plan.Grammar(registry.PlanVerbs()).Parse([]byte(updated)).Directives {
				assertFalseCellsAreCaught(t, updated, directive.Table)
			}
		})
	}
}

func assertDividedRowsAddUp(t *testing.T, split *check.Split) {
	t.Helper()
	for _, row := range split.Rows {
		for _, outcome := range row.Outcomes {
			sum := 0
			for _, share := range outcome.Shares {
				sum += share
			}
			if outcome.Failure == "" {
				assert.Equal(t, row.Replicas, sum)
			}
		}
	}
}

// assertFalseCellsAreCaught falsifies each result in turn. The first column is an input.
func assertFalseCellsAreCaught(t *testing.T, truth string, table *page.Table) {
	t.Helper()
	lines := diag.NewLines([]byte(truth))
	for _, row := range table.Rows {
		for _, cell := range row.Cells[1:] {
			file := checkPage(t, truth[:cell.Span.Start]+"77"+truth[cell.Span.End:])
			line, column := lines.Position(cell.Span.Start)
			findings := errorsOf(file)
			require.Len(t, findings, 1)
			assert.Equal(t, []any{diag.Diverged, line, column}, []any{findings[0].Rule, findings[0].Line, findings[0].Column})
			assert.Equal(t, truth, applyFixes(file))
		}
	}
}
