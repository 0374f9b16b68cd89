package behaviour

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Passage is a line of a page.
type Passage struct {
	Line int
	Text string
}

// maxReread keeps a long tutorial from filling the report.
const maxReread = 8

// OfEdit is Compare for two versions of a page's text.
func OfEdit(before, after *driver.File) []Example {
	examples := Compare(after.Path, proofsOf(before), proofsOf(after))
	for i, example := range examples {
		switch {
		case example.After == nil:
			if found, broken := errorIn(string(before.Source[example.Before.Span.Start:example.Before.Span.End]), after); broken {
				failed := check.Result{Verb: example.Before.Verb, Status: check.Failed, Errors: []diag.Diagnostic{{Rule: found.Rule, Message: found.Message}}, Heading: example.Before.Heading, Line: found.Line, Subject: example.Before.Subject}
				examples[i].After, examples[i].Broken = &failed, true
			}
		case example.Before != nil && !example.Same() && !example.Swept && example.Before.Split != nil:
			examples[i].Reread = passagesAfter(example, before.Source, after)
		}
		examples[i] = examples[i].withoutAssumedCount(before.Source, after.Source)
		examples[i].Unnamed = isUnnamed(example.Latest(), before.Source, after.Source)
		examples[i].AssumedClusters = assumedClusters(example.Latest(), before.Source, after.Source)
	}
	return withoutRestated(examples, before, after)
}

// errorIn finds an error amid most of the lines that an example had.
func errorIn(example string, file *driver.File) (diag.Finding, bool) {
	old, lines := trimmedLines(example), trimmedLines(string(file.Source))
	for _, found := range file.Findings {
		const gap = 3 // between a directive and its table
		near := lines[max(found.Line-len(old)-gap, 0):min(found.Line+len(old)+gap, len(lines))]
		kept := slices.DeleteFunc(slices.Clone(old), func(line string) bool { return !slices.Contains(near, line) })
		if driver.Severities[found.Rule] == diag.Error && 3*len(kept) >= 2*len(old) {
			return found, true
		}
	}
	return diag.Finding{}, false
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(page.WholeFile([]byte(text)).String) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// passagesAfter reads on from an example to the next one that places something.
func passagesAfter(example Example, former []byte, file *driver.File) (passages []Passage) {
	from, to := example.After.Span.End, len(file.Source)
	for _, result := range file.Marked(check.CardMark) {
		if result.Split != nil && result.Span.Start >= from {
			to = min(to, result.Span.Start)
		}
	}
	places := slices.Clone(example.Before.Split.Places)
	if example.After.Split != nil {
		places = append(places, example.After.Split.Places...)
	}
	namesPlace := func(line string) bool {
		words := strings.FieldsFunc(line, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
		})
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(places, word) })
	}
	old, numbers := trimmedLines(string(former)), diag.NewLines(file.Source)
	for _, block := range page.Outline(file.Source) {
		start := block.Text.Offset(0)
		isInput := block.Fence != nil && slices.ContainsFunc(file.Results, func(b check.Result) bool { return b.Span == block.Fence.Span && b.Status == check.Admitted })
		if start < from || start >= to || isJudged(file, start) || isInput || block.Kind != page.ParagraphBlock && block.Kind != page.CodeBlock {
			continue
		}
		lines := trimmedLines(block.Text.String)
		if at := slices.IndexFunc(lines, func(line string) bool { return namesPlace(line) && slices.Contains(old, line) }); at >= 0 {
			passages = append(passages, Passage{numbers.Number(start) + at, lines[at]})
		}
	}
	passages = slices.DeleteFunc(passages, func(passage Passage) bool { return hasNewFinding(file, numbers.Span(passage.Line)) })
	return passages[:min(len(passages), maxReread)]
}
