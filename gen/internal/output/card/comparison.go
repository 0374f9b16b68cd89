package card

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

const aRun = "a run of this page's example"

func holds(result check.Result) bool {
	return result.Status == check.Verified || result.Status == check.Partial
}

// HoldsInPart reports whether some of a sentence, or of a block's outputs, is verified, and the rest was not compared.
func HoldsInPart(result check.Result) bool {
	return result.Status == check.Partial || result.Status == check.Unchecked && slices.ContainsFunc(result.Parts, holds)
}

// Comparison tells readers what was compared of a sentence, or of the outputs in a block, and what was not.
func Comparison(result check.Result) string {
	parts := result.Parts
	if len(parts) == 0 {
		parts = []check.Result{result}
	}
	var sentences []string
	held := slices.DeleteFunc(slices.Clone(parts), func(part check.Result) bool { return !holds(part) })
	if len(held) > 0 {
		sentences = append(sentences, whatMatches(held, len(parts), result.Inline))
	}
	for _, part := range parts {
		sentence := whatElse(part, parts)
		if sentence != "" && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return strings.Join(sentences, " ")
}

func whatMatches(held []check.Result, total int, isSentence bool) string {
	count := 0
	for _, part := range held {
		count += part.Judged
	}
	var subject string
	switch {
	// A record has no count.
	case isSentence || slices.ContainsFunc(held, func(part check.Result) bool { return part.Judged == 0 }):
		subject = "What was compared matches"
		if !slices.ContainsFunc(held, HoldsInPart) && len(held) == total {
			subject = "It matches"
		}
	case count == 1:
		subject = "1 value matches"
	default:
		subject = fmt.Sprintf("%d values match", count)
	}
	if isSentence {
		return subject + " " + aRun + "."
	}
	return subject + " " + aRun + " (any ages and generated names aside)."
}

// whatElse tells of a part that is not verified in full, together with those that came out in the same way.
func whatElse(part check.Result, parts []check.Result) string {
	var numbers []string
	for i, other := range parts {
		if other.Status == part.Status && other.Reason.ForReaders() == part.Reason.ForReaders() {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	subject := "It"
	switch last := len(numbers) - 1; {
	case len(numbers) == len(parts):
	case last == 0:
		subject = fmt.Sprintf("Output %s of %d", numbers[0], len(parts))
	default:
		subject = fmt.Sprintf("Each of outputs %s and %s", strings.Join(numbers[:last], ", "), numbers[last])
	}
	switch {
	case part.Status == check.Verified:
		return ""
	case part.Status == check.Partial:
		return part.Reason.WhatIsLeftOut()
	case part.Status != check.Failed:
		return fmt.Sprintf("%s was not compared, since %s.", subject, part.Reason.ForReaders())
	case slices.ContainsFunc(part.Errors, func(found diag.Diagnostic) bool { return found.Rule == diag.Directive }):
		return "It could not be compared with " + aRun + "."
	}
	return subject + " differs from " + aRun + "."
}
