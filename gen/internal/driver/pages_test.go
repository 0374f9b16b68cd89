package driver_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// A line of a test page that ends in `@@ RULE "part of the message"` must get that finding, and no other
// line may get any. Three words stand for what is no finding, so that a page cannot pass by being overlooked:
//
//	unchecked  an entry in the list of what was not checked; its text ends in its [code]
//	verified   a claim, an output, a sentence or any other statement that held
//	unnoticed  a line with an apiVersion that no result is about
var wantMark = regexp.MustCompile(` *@@ ([\w-]+)(?: "([^"]*)")?`)

type remark struct {
	line       int
	rule, text string
}

func readMarks(marked string) (page string, wanted []remark) {
	for i, line := range strings.Split(marked, "\n") {
		for _, mark := range wantMark.FindAllStringSubmatch(line, -1) {
			wanted = append(wanted, remark{i + 1, mark[1], mark[2]})
		}
	}
	return wantMark.ReplaceAllString(marked, ""), wanted
}

var typeKey = regexp.MustCompile(`apiVersion:`)

func remarksOf(file *driver.File) []remark {
	var got []remark
	for _, found := range file.Findings {
		got = append(got, remark{found.Line, string(found.Rule), found.Message + " " + found.Help})
	}
	for _, unchecked := range file.Unchecked {
		got = append(got, remark{unchecked.Line, "unchecked", fmt.Sprintf("%s [%s]", unchecked.Reason, unchecked.Code)})
	}
	lines := diag.NewLines(file.Source)
	for result := range check.Leaves(file.Results) {
		// Nearly every page names a field in passing, so references have tests of their own.
		if result.Status == check.Verified && result.Mark != check.BlockMark && result.Check != "reference" {
			got = append(got, remark{lines.Number(cmp.Or(result.ClaimedBy, result.Span).Start), "verified", result.Check})
		}
	}
	for _, at := range typeKey.FindAllIndex(file.Source, -1) {
		isAbout := func(result check.Result) bool { return result.Span.Contains(at[1] - 1) }
		line := lines.Number(at[1] - 1)
		if !slices.ContainsFunc(file.Results, isAbout) && !slices.ContainsFunc(got, func(r remark) bool { return r.line == line }) {
			got = append(got, remark{line, "unnoticed", ""})
		}
	}
	return got
}

func assertRemarks(t *testing.T, path string, wanted, got []remark) {
	t.Helper()
	for _, want := range wanted {
		at := slices.IndexFunc(got, func(r remark) bool {
			return r.line == want.line && r.rule == want.rule && strings.Contains(r.text, want.text)
		})
		if assert.GreaterOrEqual(t, at, 0, "%s:%d: missing %s %q", path, want.line, want.rule, want.text) {
			got = slices.Delete(got, at, at+1)
		}
	}
	for _, extra := range got {
		t.Errorf("%s:%d: unexpected %s: %s", path, extra.line, extra.rule, extra.text)
	}
}

// savings are the ways in which editors save one text.
var savings = map[string]func(string) string{
	"clean":            func(text string) string { return text },
	"BOM and CRLF":     func(text string) string { return diag.BOM + strings.ReplaceAll(text, "\n", "\r\n") },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"CR":               func(page string) string { return strings.ReplaceAll(page, "\n", "\r") },
}

func TestPagesGetExactlyTheirMarkedFindings(t *testing.T) {
	paths, err := filepath.Glob("testdata/pages/*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		marked, err := os.ReadFile(path)
		require.NoError(t, err)
		page, wanted := readMarks(string(marked))
		for name, save := range savings {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				options := optionsFor(t, map[string]string{filepath.Base(path): save(page)})
				options.Keep = driver.KeepEvidence
				assertRemarks(t, path, wanted, remarksOf(run(t, options).Files[0]))
			})
		}
	}
}

// Each archive holds pairs of files, NAME and NAME.fixed. Its comment is put before every page.
func TestFixesCorrectAPageInOnePass(t *testing.T) {
	paths, err := filepath.Glob("testdata/update/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for pair := range slices.Chunk(archive.Files, 2) {
			for name, save := range savings {
				t.Run(fmt.Sprintf("%s/%s/%s", filepath.Base(path), pair[0].Name, name), func(t *testing.T) {
					preamble := string(archive.Comment)
					fixed := applyFixes(checkPage(t, save(preamble+string(pair[0].Data))))
					require.Equal(t, save(preamble+string(pair[1].Data)), fixed)
					after := checkPage(t, fixed)
					assert.Empty(t, errorsOf(after))
					assert.Positive(t, after.Counts.Claims)
				})
			}
		}
	}
}

func TestResultsAndBlocksSayWhatWasVerified(t *testing.T) {
	options := optionsFor(t, map[string]string{"page.md": "# Table\n\n" + fenced(webPolicy) +
		"<!-- docproof placement {clusters: [a, b]} -->\n\n| replicas | b | a |\n|--|--|--|\n| 3 | 2 or 1 | 1 or 2 |\n\n" +
		"# Alone\n\n" + fenced(webPolicy) + fenced("just: data\n") + fenced("apiVersion: v1\nkind: Service\n# ...\n") +
		"<!-- docproof skip {reason: old} -->\n\n" + fenced(webPolicy) + fenced(strings.Replace(webPolicy, "placement", "placment", 1)),
	})
	options.Keep = driver.KeepEvidence
	file := run(t, options).Files[0]

	var blocks, proofs []check.Status
	for _, block := range file.Marked(check.BlockMark) {
		blocks = append(blocks, block.Status)
	}
	for _, proof := range file.Marked(check.CardMark) {
		proofs = append(proofs, proof.Status)
	}
	assert.Equal(t, []check.Status{check.Admitted, check.Admitted, check.Unchecked, check.Partial, check.Skipped, check.Failed}, blocks)
	require.Equal(t, []check.Status{check.Verified, check.Computed, check.Skipped}, proofs)
	assert.Equal(t, check.Counts{Objects: 4, Admitted: 2, Partial: 1, Policies: 3, PoliciesRun: 2, Claims: 1}, file.Counts)

	tabled, alone := file.Marked(check.CardMark)[0], file.Marked(check.CardMark)[1]
	assert.Equal(t, []string{"b", "a"}, tabled.Sweep.Places)
	assert.Len(t, tabled.Sweep.Rows, 20)
	assert.NotEmpty(t, tabled.Evidence.Result.Trials[0].Branches[0].States[0].Bindings[0].Rounds)
	assert.Equal(t, table.Text{Header: []string{"replicas", "member1", "member2", "member3"}, Rows: [][]string{{"6", "2", "2", "2"}}}, alone.Actual)
}
