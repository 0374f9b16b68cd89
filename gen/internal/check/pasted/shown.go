package pasted

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// Shown is as much of a command's output as a page shows. Results go into records, exports, sites and reports, and
// a command may print what the page's author has left out on purpose.
type Shown struct {
	// Page is the whole page, and Text the output in it.
	Page, Text string
	Command    engine.Command
}

// leftOut stands where Trim has removed something.
const leftOut = "..."

// Trim returns what was printed, less all that the output does not show and no difference may quote. It takes text,
// so that it applies to older records too, and it changes nothing the second time.
func (s Shown) Trim(printed string, differences []diag.Diagnostic) (string, []diag.Diagnostic) {
	var errors []string
	var rest strings.Builder
	for line := range strings.Lines(printed) {
		if startsError(line) || len(errors) > 0 {
			errors = append(errors, line)
		} else {
			rest.WriteString(line)
		}
	}
	body := strings.TrimSpace(rest.String())
	differences = s.withhold(differences, body)
	t := trimmer{Shown: s, known: s.Text}
	for _, difference := range differences {
		t.quoted = append(t.quoted, strings.TrimSpace(difference.Actual))
		t.known += "\n" + difference.Actual
	}
	switch {
	case body == "" || body == leftOut:
	case s.Command.PrintsDocument():
		body = t.document(body)
	case s.Command.PrintsTable() && !strings.HasPrefix(body, noResources):
		body = t.tables(body)
	default:
		body = t.lines(body)
	}
	return strings.TrimSpace(body + "\n" + t.lines(strings.Join(errors, ""))), differences
}

type trimmer struct {
	Shown
	// quoted are the true values that the differences give, and known is those after the output.
	quoted []string
	known  string
}

// Clusters come in any order, and names have generated parts, so text is looked for word by word.
var betweenWords = regexp.MustCompile(`[\s,{}\[\]]+|` + Readable(engine.Masked))

// knows reports whether a text tells nothing that the output and the differences do not.
func (t trimmer) knows(text string) bool {
	return !slices.ContainsFunc(betweenWords.Split(text, -1), func(word string) bool { return !strings.Contains(t.known, word) })
}

func (t trimmer) lines(printed string) string {
	var kept []string
	for line := range strings.Lines(printed) {
		switch {
		case t.knows(line):
			kept = append(kept, strings.TrimRight(line, "\n"))
		case len(kept) == 0 || kept[len(kept)-1] != leftOut:
			kept = append(kept, leftOut)
		}
	}
	return strings.Join(kept, "\n")
}

func (t trimmer) tables(printed string) string {
	var trimmed engine.Reply
	for text := range strings.SplitSeq(printed, "\n\n") {
		header, rows, _ := strings.Cut(text, "\n")
		g := newGrid(piece{text: header}, nil)
		for line := range strings.Lines(rows) {
			g.add(piece{text: strings.TrimRight(line, " \n")}) // a row that does not fit is left out
		}
		trimmed.Tables = append(trimmed.Tables, t.table(g))
	}
	return Printed(trimmed)
}

func (t trimmer) table(g *grid) engine.Table {
	words := " " + squeezed(t.Text) + " "
	columns := slices.DeleteFunc(slices.Clone(g.columns), func(column string) bool { return !strings.Contains(words, " "+column+" ") })
	if len(columns) == 0 {
		columns = g.columns // the output has no header
	}
	table, name := engine.Table{Columns: columns}, max(slices.Index(columns, nameColumn), 0)
	for _, r := range g.rows {
		cells := make([]engine.Cell, len(columns))
		for i, column := range columns {
			cells[i].Text = leftOut
			text := g.cell(r, column)
			if t.knows(text) {
				cells[i].Text = text
			}
		}
		if cells[name].Text != leftOut {
			table.Rows = append(table.Rows, engine.Row{Cells: cells})
		}
	}
	return table
}
