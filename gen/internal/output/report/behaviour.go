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

// sortedExamples holds the examples that a change touches, by what it does to them.
type sortedExamples struct{ changed, added, removed, same []behaviour.Example }

func sortExamples(examples []behaviour.Example) (sorted sortedExamples) {
	for _, example := range examples {
		switch {
		case example.Before == nil:
			sorted.added = append(sorted.added, example)
		case example.After == nil:
			sorted.removed = append(sorted.removed, example)
		case example.Same():
			sorted.same = append(sorted.same, example)
		default:
			sorted.changed = append(sorted.changed, example)
		}
	}
	return sorted
}

// foldedSections shows the examples whose results a reviewer need not compare.
func (s sortedExamples) foldedSections() []section {
	return []section{
		folded(count(len(s.added), "example is new", "examples are new"), fewExampleItems(s.added)),
		folded(count(len(s.removed), "example is removed", "examples are removed"), fewExampleItems(s.removed)),
		folded(count(len(s.same), "example keeps its result", "examples keep their results"), placeItems(s.same)),
	}
}

// fewExampleItems has the results of a few examples, and only the places of many.
func fewExampleItems(examples []behaviour.Example) []string {
	if len(examples) > fewFaults {
		return placeItems(examples)
	}
	return exampleItems(examples)
}

func placeItems(examples []behaviour.Example) (items []string) {
	for _, example := range examples {
		items = append(items, "- "+examplePlace(example)+"\n")
	}
	return items
}

func exampleItems(examples []behaviour.Example) (items []string) {
	for _, example := range examples {
		items = append(items, exampleTitle(example)+beforeAndAfter(example)+reread(example))
	}
	return items
}

func examplePlace(example behaviour.Example) string {
	proof := example.Latest()
	return strings.TrimSpace(code(fmt.Sprintf("%s:%d", example.File, proof.Line)) + " " + markdownText(proof.Heading))
}

func exampleTitle(example behaviour.Example) string {
	proof := example.Latest()
	var about string
	switch {
	case behaviour.IsOutput(proof):
		about = "An output"
	case behaviour.IsSentence(proof):
		about = "A sentence"
	case proof.Verb != "":
		about = "The " + code(proof.Verb) + " directive"
	default:
		about = "A policy with no table"
	}
	subject := subjectOf(example, code)
	if subject != "" {
		about += ", for " + subject
	}
	switch {
	case example.Uncounted:
		about += ". No manifest gives it a count of replicas"
	case example.Swept:
		about += ". The page's own result stays, and other replica counts change. These are the first"
	case example.Delivered:
		about += ". Its placement stays, and what overrides give the clusters changes"
	}
	if len(example.AssumedClusters) > 0 {
		about += ". Assumed clusters: " + code(strings.Join(example.AssumedClusters, ", "))
	}
	return "#### " + examplePlace(example) + "\n\n" + about + ".\n\n"
}

// subjectOf names an example's object, unless docproof made that name up.
func subjectOf(example behaviour.Example, quote func(string) string) string {
	subject := example.Latest().Subject
	switch {
	case subject.Kind == "":
		return ""
	case example.Unnamed:
		return "any " + quote(subject.Kind) + " that it selects"
	}
	return quote(subject.String())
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
