package driver_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// "Verified" means that a change would be caught. The guide has few forms of output, so a page of our own adds the others.
func TestEveryFalseWordInAVerifiedOutputIsReported(t *testing.T) {
	paths, err := filepath.Glob("../../../content/guide/*.md")
	require.NoError(t, err)
	tried := 0
	for _, path := range append(paths, "testdata/forms.md") {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		if !strings.Contains(string(source), "ctl ") {
			continue
		}
		outputs := outputsOf(checkPage(t, string(source)))
		for _, output := range outputs {
			isGiven := strings.Contains(string(source[output.Span.Start:output.Span.End]), "ROLES")
			if strings.HasPrefix(path, "testdata") && !isGiven {
				require.Equal(t, check.Verified, output.Status, "%s %v", output.Reason, output.Diagnostics)
			}
			if output.Status != check.Verified {
				continue
			}
			for _, edit := range falsifications(source, output.Span) {
				tried++
				page := string(diag.Apply(source, []diag.Edit{edit}))
				t.Run(filepath.Base(path), func(t *testing.T) {
					t.Parallel()
					after := outputsOf(checkPage(t, page))
					at := slices.IndexFunc(after, func(result check.Result) bool { return result.Span.Start == output.Span.Start })
					line, _, _ := strings.Cut(page[strings.LastIndexByte(page[:edit.Start], '\n')+1:], "\n")
					if assert.GreaterOrEqual(t, at, 0, "no output has %q", line) {
						assert.Equal(t, check.Failed, after[at].Status, "%q: %s", line, after[at].Reason)
					}
				})
			}
		}
	}
	assert.Greater(t, tried, 200)
}

func outputsOf(file *driver.File) (outputs []check.Result) {
	for _, result := range file.Results {
		outputs = append(outputs, slices.DeleteFunc(slices.Clone(result.Parts), func(part check.Result) bool { return !part.IsOutput })...)
	}
	return outputs
}

var (
	outputWord = regexp.MustCompile(`<none>|\w[\w.-]*`)
	// unfalsified are the lines and the parts of lines that make a text the output that it is, and the digits of free values.
	unfalsified = regexp.MustCompile(`(?m)^(?:NAME|Events:|\s*Type +Reason|\s*-+ ).*|^(?:Error from server|error: failed to create \w+ \w+)|` +
		`\d{4}-\d\d-\d\dT\S+|\w{3}, \d\d \w{3} .*`)
	freeCount = regexp.MustCompile(`(?:generation: |\n2 )$`)
)

// falsifications changes each key, name and value of an output, one at a time. A free value gets another form.
func falsifications(source []byte, output diag.Span) (edits []diag.Edit) {
	text := unfalsified.ReplaceAllStringFunc(string(source[output.Start:output.End]), func(kept string) string { return strings.Repeat(" ", len(kept)) })
	for _, at := range outputWord.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		falsified := "zq" + word[min(2, len(word)):]
		number, err := strconv.Atoi(word)
		if err == nil && !freeCount.MatchString(text[:at[0]]) {
			falsified = strconv.Itoa(number*2 + 7)
		}
		edits = append(edits, diag.Edit{Span: diag.Span{Start: output.Start + at[0], End: output.Start + at[1]}, Text: falsified})
	}
	return edits
}
