package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// behaviourSections shows the examples whose results a change alters, and apart from them the others that it touches.
func behaviourSections(run Run) (changed, same section) {
	if run.Since == nil || !run.Since.Compared {
		return changed, same
	}
	var differing, unchanged []string
	for _, example := range run.Since.Examples {
		if example.Same() {
			unchanged = append(unchanged, exampleTitle(example)+result("Before and after", example.After, nil))
		} else {
			differing = append(differing, exampleTitle(example)+beforeAndAfter(example)+reread(example))
		}
	}
	switch {
	case run.Since.Unreadable != "":
		differing = []string{"The docs could not be checked as they were, so nothing is compared: " + code(run.Since.Unreadable) + "\n\n"}
	case len(differing) == 0:
		differing = []string{"No example's result changes.\n\n"}
	}
	return heading("Behaviour since "+code(run.Since.Ref), differing),
		folded(count(len(unchanged), "example keeps its result", "examples keep their results"), unchanged)
}

func exampleTitle(example behaviour.Example) string {
	proof := example.Latest()
	title := "#### " + code(fmt.Sprintf("%s:%d", example.File, proof.Line))
	if proof.Heading != "" {
		title += " " + markdownText(proof.Heading)
	}
	about := "A policy with no table"
	if proof.Verb != "" {
		about = "The " + code(proof.Verb) + " directive"
	}
	if proof.Subject.Kind != "" {
		about += ", for " + code(proof.Subject.String())
	}
	if example.Swept {
		about += ". The page's own result stays, and other replica counts change. These are the first"
	}
	if example.Delivered {
		about += ". Its placement stays, and what overrides give the clusters changes"
	}
	return title + "\n\n" + about + ".\n\n"
}

func beforeAndAfter(example behaviour.Example) string {
	switch {
	case example.Before == nil:
		return result("New", example.After, nil)
	case example.Broken:
		return result("Before", example.Before, nil) + "After: broken, by " + code(example.After.Why()) + "\n\n"
	case example.After == nil:
		return result("Removed", example.Before, nil)
	}
	return result("Before", example.Before, example.After) + result("After", example.After, example.Before)
}

const rereadHint = "This text follows the result and was not edited, so read it again"

func reread(example behaviour.Example) string {
	if len(example.Reread) == 0 {
		return ""
	}
	text := rereadHint + ":\n\n"
	for _, passage := range example.Reread {
		text += fmt.Sprintf("- %s %s\n", code(fmt.Sprintf("%s:%d", example.File, passage.Line)), code(passage.Text))
	}
	return text + "\n"
}

// result prints what an example does, with the cells that differ from other's in bold.
func result(label string, proof, other *check.Result) string {
	table := proof.Actual
	switch {
	case len(table.Rows) == 0 && !proof.Reason.IsZero():
		return fmt.Sprintf("%s: no result (%s).\n\n", label, markdownText(proof.Reason.Text))
	case len(table.Rows) == 0:
		return label + ": no result, since it cannot be run.\n\n"
	case len(table.Header) == 0:
		value := strings.Join(table.Rows[0], " ")
		if strings.Contains(value, "\n") {
			return label + ":\n\n" + codeBlock(escape.Text(strings.TrimRight(value, "\n")+"\n"))
		}
		return label + ": " + code(value) + "\n\n"
	}

	var header []string
	for _, name := range table.Header {
		header = append(header, markdownText(name))
	}
	var rows [][]string
	for i, row := range table.Rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = markdownText(strings.TrimSpace(cell))
			if other != nil && len(other.Actual.Rows) > 0 && cells[j] != "" && !holds(other.Actual, table, i, j) {
				cells[j] = "**" + cells[j] + "**"
			}
		}
		rows = append(rows, cells)
	}
	return label + ":\n\n" + markdownTable(header, rows...) + "\n"
}

// holds reports whether other has a cell of table, under the same header and in a row with the same first cell.
func holds(other, table table.Text, row, column int) bool {
	at := slices.Index(other.Header, table.Header[column])
	return at >= 0 && slices.ContainsFunc(other.Rows, func(cells []string) bool {
		return cells[0] == table.Rows[row][0] && cells[at] == table.Rows[row][column]
	})
}
