package since

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
)

// pageOf has a finding at each "bad". A digit after that is what happens there.
func pageOf(text string) *driver.File {
	file := &driver.File{Source: []byte(text)}
	lines := diag.NewLines(file.Source)
	for _, at := range regexp.MustCompile(`bad(?:\n(\d))?`).FindAllStringSubmatchIndex(text, -1) {
		found := diag.Newf(diag.Invalid, diag.Span{Start: at[0], End: at[0] + len("bad")}, "it follows from line %d", lines.Number(at[0]))
		if at[2] >= 0 {
			found.Actual = text[at[2]:at[3]]
		}
		file.Findings = append(file.Findings, lines.Place("a.md", diag.Error, found))
	}
	return file
}

func TestMarkEarlier(t *testing.T) {
	for name, test := range map[string]struct{ before, after, want string }{
		"lines move":               {"a\nbad\n", "new\n\na\nbad\n", "new [], gone 0"},
		"line ends change":         {"a\nbad\n", "a\r\nbad\r\n", "new [], gone 0"},
		"its line is reworded":     {"it is bad here", "it is still bad there", "new [], gone 0"},
		"a copy is put before it":  {"a\nb\nbad\nc\nd", "bad\nx\ny\na\nb\nbad\nc\nd", "new [1], gone 0"},
		"it comes out another way": {"bad\n1", "bad\n2", "new [1], gone 0"},
		"one is mended":            {"bad\nbad\n", "good\nbad\n", "new [], gone 1"},
	} {
		after := pageOf(test.after)
		gone := markEarlier(pageOf(test.before), after)
		brought := []int{}
		for _, found := range after.Findings {
			if !found.Earlier {
				brought = append(brought, found.Line)
			}
		}
		assert.Equal(t, test.want, fmt.Sprintf("new %v, gone %d", brought, gone), name)
	}
}
