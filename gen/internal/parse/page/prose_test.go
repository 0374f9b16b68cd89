package page

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var sampleLines = []string{
	"", "", "", "text", "more text", "- item", "  - inner", "1. first", "  indented", "    code", "> quote", ">", "[a]: b", "* * *", "---", "===", "-",
	"# Heading", "```sh\nls\n```", "```sh", "```yaml", "  ```yaml", "    ```", "```", "- ```", "~~~", "apiVersion: v1", "<details>", "</details>", ":::tip", "!!! note",
	"<!-- docproof placement -->", "`a`<!-- docproof value -->", "<!--", "-->", "{/*", "| a |", "|---|", "a | b", "\ttab", "docproof given",
	"[^a]: note", "    <!-- docproof nodes -->", "    | a |", "    |---|", "<Tabs", "a=\"b\">",
}

func requireSameWithoutShortcut(t *testing.T, source string) {
	want, got := verbs.parseWith(newOutlineParser(), []byte(source)), verbs.Parse([]byte(source))
	for _, page := range []*Page{want, got} {
		page.Fences = slices.Concat(nil, slices.DeleteFunc(page.Fences, func(fence *Fence) bool {
			return !fence.IsYAML() && fence.ID == "" && !strings.Contains(fence.Text.String, typeKey)
		}))
	}
	require.Equal(t, want, got, "%q", source)
}

func TestPassingOverProseChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var source strings.Builder
		for range 14 {
			// Half of the lines are prose, so that runs of it are common.
			source.WriteString(sampleLines[random.IntN([]int{12, len(sampleLines)}[random.IntN(2)])] + "\n")
		}
		requireSameWithoutShortcut(t, source.String())
	}
}

func FuzzProse(f *testing.F) {
	f.Add(strings.Join(sampleLines, "\n"))
	f.Add("text\n\n- item\n\n  more\n\n```yaml\na: b\n```\n")
	f.Fuzz(requireSameWithoutShortcut)
}
