package table_test

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

var (
	count   = table.Column{Name: "count", Input: true, Numeric: true}
	east    = table.Column{Name: "east", Place: true}
	west    = table.Column{Name: "west", Place: true}
	outcome = table.Column{Name: "outcome", Free: true, Message: true}
)

const directive = "<!-- docproof claim -->\n\n"

// compare holds a page's table against one row for each count from 1 to rows, where east has the count and west none.
func compare(t *testing.T, source string, rows int, names ...string) (messages []string, fixed string) {
	t.Helper()
	parsed := page.Verbs{{Name: "claim", Attaches: true}}.Parse([]byte(source))
	var edits []diag.Edit
	claim := table.Claim{Page: parsed, Directive: parsed.Directives[0], Names: names, Report: func(found diag.Diagnostic) {
		if messages = append(messages, found.Message); found.Fix != nil {
			edits = append(edits, found.Fix.Edits...)
		}
	}}
	diff, err := table.Read(claim, []table.Column{count, east, west, outcome}, []table.Column{count, east})
	if err != nil {
		require.ErrorIs(t, err, diag.ErrReported)
		return messages, source
	}
	diff.Require(east, "east has no column")
	stated := diff.StatedRows()
	for i := range rows {
		number := table.Cell{Text: strconv.Itoa(i + 1)}
		row := table.Row{About: "row " + number.Text, Cells: map[table.Column]table.Cell{
			count: number, east: number, west: {Text: "0"}, outcome: {Text: "no cluster has room", Message: true},
		}}
		if len(stated) > 0 {
			row.Stated, stated = stated[0], stated[1:]
		}
		diff.Rows = append(diff.Rows, row)
	}
	diff.Surplus = stated
	diff.Compare()
	return messages, string(diag.Apply([]byte(source), edits))
}

func trimmed(text string) string { return strings.ReplaceAll(text, "> \n", ">\n") }

func TestEdits(t *testing.T) {
	for name, test := range map[string]struct {
		rows                   int
		stated, fixed, message string
	}{
		"true":                {1, "| East | count |\n|-|-|\n|  **1**  | `1` |\n", "", ""},
		"part of message":     {1, "| east | outcome |\n|-|-|\n| 1 | has room |\n", "", ""},
		"wrong cell":          {1, "| count |  east  |\n|-|-|\n| 1 |  *7*  |\n", "| count |  east  |\n|-|-|\n| 1 |  *1*  |\n", "row 1: east is 1, not 7"},
		"code cell":           {1, "east | west\n--|--\n`7` | 0\n", "east | west\n--|--\n`1` | 0\n", "row 1: east is 1, not 7"},
		"empty cell":          {1, "| east | west |\n|-|-|\n| | 0 |\n", "| east | west |\n|-|-|\n| 1 | 0 |\n", `row 1: east is 1, not ""`},
		"short row":           {1, "| east | west |\n|-|-|\n| 1 |\n", "| east | west |\n|-|-|\n| 1 | 0 |\n", `row 1: west is 0, not ""`},
		"missing column":      {1, "| west |\n|---|\n| 0 |\n", "| west | east |\n|---|---:|\n| 0 | 1 |\n", "east has no column"},
		"missing row":         {2, "| east |\n|-|\n| 1 |\n", "| east |\n|-|\n| 1 |\n| 2 |\n", "the table lacks a row for row 2"},
		"surplus row":         {1, "| east |\n|-|\n| 1 |\n| 2 |\n", "| east |\n|-|\n| 1 |\n", "no such row"},
		"no result":           {1, "| count |\n|-|\n| 1 |\n", "| count | east |\n|-|---:|\n| 1 | 1 |\n", "no result column"},
		"vague message":       {1, "| east | outcome |\n|-|-|\n| 1 | room |\n", "| east | outcome |\n|-|-|\n| 1 | no cluster has room |\n", "too short"},
		"right with marks":    {1, "| east | west |\n|-|-|\n| [1](#why)[^a] | ~~3~~ 0 (none left) |\n", "", ""},
		"wrong in a link":     {1, "| east |\n|-|\n| [7](#7)[^7] <!-- 7 --> |\n", "| east |\n|-|\n| [1](#7)[^7] <!-- 7 --> |\n", "east is 1, not 7"},
		"wrong by a remark":   {1, "| east |\n|-|\n| ~~7~~ `7` (was 7 once) |\n", "| east |\n|-|\n| ~~7~~ `1` (was 7 once) |\n", "east is 1, not 7"},
		"another value":       {1, "| east |\n|-|\n| 1 (or 2) |\n", "", `not "1 (or 2)"`},
		"words in a cell":     {1, "| east | west |\n|-|-|\n| 7 | none, see below |\n", "", "east is 1, not 7"},
		"surplus with a note": {1, "| east |\n|-|\n| 1 |\n| 2[^a] |\n", "", "no such row"},
		"sentence below":      {1, "| east | west |\n|-|-|\n| 1 | 0 |\nSo it goes.\n", "| east | west |\n|-|-|\n| 1 | 0 |\n\nSo it goes.\n", "shown as a row"},
		"unknown column":      {1, "| eest |\n|-|\n| 1 |\n", "", `unknown column "eest"`},
		"repeated column":     {1, "| east | East |\n|-|-|\n| 1 | 1 |\n", "", "is there twice"},
		"overfull row":        {1, "| east |\n|-|\n| 1 | 2 |\n", "", "more cells than the header"},
	} {
		for form, save := range map[string]*strings.Replacer{
			"LF": strings.NewReplacer(), "CRLF": strings.NewReplacer("\n", "\r\n"), "quote": strings.NewReplacer("\n", "\n> "),
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				messages, fixed := compare(t, save.Replace("\n"+directive+test.stated), test.rows)
				assert.Equal(t, trimmed(save.Replace("\n"+directive+cmp.Or(test.fixed, test.stated))), trimmed(fixed))
				if test.message == "" {
					assert.Empty(t, messages)
				} else if assert.Len(t, messages, 1) {
					assert.Contains(t, messages[0], test.message)
				}
			})
		}
	}
}

func TestADirectiveWithNoTableGetsOne(t *testing.T) {
	_, fixed := compare(t, directive+"Text.\n", 1)
	assert.Equal(t, directive+"| count | east |\n|---:|---:|\n| 1 | 1 |\n\nText.\n", fixed)
}

func TestRenamedAndOwnColumns(t *testing.T) {
	_, fixed := compare(t, directive+"| 东 | why |\n|-|-|\n| 7 | my words |\n", 1, "east", "-")
	assert.Equal(t, directive+"| 东 | why |\n|-|-|\n| 1 | my words |\n", fixed)
}
