package update_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
)

// tutorial is a page before and after `update --fill`, with the notes that come of that.
type tutorial struct {
	name, draft, filled string
	notes               []string
}

// readTutorials reads pairs of files. In the first, a line that starts with + is one that is filled in. The second has the notes.
func readTutorials(t *testing.T) (all []tutorial) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/fill.txtar")
	require.NoError(t, err)
	for pair := range slices.Chunk(archive.Files, 2) {
		one := tutorial{name: pair[0].Name}
		for line := range strings.Lines(string(pair[0].Data)) {
			line, isFilled := strings.CutPrefix(line, "+")
			one.filled += line
			if !isFilled {
				one.draft += line
			}
		}
		for line := range strings.Lines(string(pair[1].Data)) {
			one.notes = append(one.notes, strings.TrimSpace(line))
		}
		all = append(all, one)
	}
	return all
}

func TestOutputsAreFilledInAndThenVerified(t *testing.T) {
	for _, want := range readTutorials(t) {
		t.Run(want.name, func(t *testing.T) {
			var pages []string
			for _, save := range savings {
				pages = append(pages, save(want.draft))
			}
			for i, got := range updateWith(t, driver.Options{Fill: true}, pages) {
				assert.Equal(t, savings[i](want.filled), got.text)
				assert.Equal(t, want.notes, got.notes)
				for _, found := range got.errors {
					assert.Contains(t, found.Source, "wbe", found.Message)
				}
				for _, gap := range got.unchecked {
					allowed := []reason.Code{reason.TakenAsGiven, reason.OnlyFreeValues, reason.NotFollowed}
					assert.True(t, slices.Contains(allowed, gap.Code) || strings.Contains(gap.Reason, "only in part"), "line %d: %s", gap.Line, gap.Reason)
				}
			}
		})
	}
}

// An output that is taken out comes back as it was, so no name turns on which others the page has.
func TestFillingAgainGivesTheSamePage(t *testing.T) {
	for _, want := range readTutorials(t) {
		t.Run(want.name, func(t *testing.T) {
			pages := []string{want.filled}
			prompts := strings.Count(want.draft, "$ ")
			for _, kept := range []int{prompts / 3, 2 * prompts / 3} {
				start := strings.SplitAfterN(want.filled, "$ ", kept+1)
				rest := strings.SplitAfterN(want.draft, "$ ", kept+1)
				pages = append(pages, strings.Join(start[:kept], "")+rest[kept])
			}
			for _, got := range updateWith(t, driver.Options{Fill: true, Cache: &driver.Cache{}}, pages) {
				assert.Equal(t, want.filled, got.text)
			}
		})
	}
}

func TestNothingIsFilledInUnasked(t *testing.T) {
	draft := readTutorials(t)[0].draft
	got := updateAll(t, []string{draft})[0]
	assert.Equal(t, draft, got.text)
	assert.Empty(t, got.notes)
}
