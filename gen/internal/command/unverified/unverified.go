// Package unverified finds the results that a change has switched off: those that were verified, are still on their
// page, and no longer are.
package unverified

import (
	"slices"
	"unicode"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// Find compares two versions of a file, which were checked with their results kept.
func Find(before, after *driver.File) []diag.Diagnostic {
	olds := itemsOf(before)
	if !slices.ContainsFunc(olds, (*item).wasVerified) || isRefused(after) {
		return nil
	}
	e := &edit{file: after, lines: diag.NewLines(after.Source), before: place(before, olds)}
	e.after = place(after, itemsOf(after))
	e.places = follow(e.before.text, e.after.text)
	e.pair()

	var found []diag.Diagnostic
	var reported []stretch
	for _, old := range e.before.items {
		if !old.wasVerified() {
			continue
		}
		at, why := e.loss(old)
		if !why.IsZero() && !slices.Contains(reported, at) {
			reported = append(reported, at)
			found = append(found, e.describe(old, at, why))
		}
	}
	return found
}

// isRefused reports whether a file has no results because of a finding about the whole of it.
func isRefused(file *driver.File) bool {
	return len(file.Results) == 0 && slices.ContainsFunc(file.Findings, func(found diag.Finding) bool {
		return found.Rule == diag.Limit || found.Rule == diag.Syntax
	})
}

// loss returns where a result is now and why it is not verified. There is no reason if it is gone, fails or is skipped.
func (e *edit) loss(old *item) (stretch, reason.Reason) {
	now := old.partner
	if now != nil {
		if !old.isBetterThan(now) || now.hasOwnFinding() || e.isAccountedFor(now.words) {
			return stretch{}, reason.Reason{}
		}
		return now.words, now.Reason
	}
	at, isThere := e.remains(old)
	if !isThere || e.isAccountedFor(at) || e.hasFaultyMarkup(at) {
		return stretch{}, reason.Reason{}
	}
	why := reason.NotRecognized.With(old.kind.withArticle())
	if old.kind == claim {
		return at, why // with no directive, nothing in the report is about it
	}
	return at, e.gapAt(at, why)
}

// isAccountedFor reports whether most of some words are skipped on purpose, or are in a block that fails.
func (e *edit) isAccountedFor(at stretch) bool {
	return slices.ContainsFunc(e.after.items, func(now *item) bool {
		return 2*now.words.overlap(at) > at.size() && (now.Reason.IsChosen() || now.hasOwnFinding())
	})
}

// hasFaultyMarkup reports whether a finding in or beside some words explains why they are not read, as that of a
// misspelt directive does.
func (e *edit) hasFaultyMarkup(at stretch) bool {
	around := e.surroundings(at)
	return slices.ContainsFunc(e.file.Findings, func(found diag.Finding) bool {
		isOfMarkup := found.Rule == diag.Directive || found.Rule == diag.Syntax || found.Rule == diag.Limit
		return isOfMarkup && around.Contains(e.lines.Offset(found.Line, found.Column))
	})
}

// gapAt returns the reason that the report gives for the lines of some words, or none if the author chose that.
func (e *edit) gapAt(at stretch, otherwise reason.Reason) reason.Reason {
	span := e.after.spanOf(at)
	for _, gap := range e.file.Unchecked {
		switch {
		case gap.Line < e.lines.Number(span.Start) || gap.Line > e.lines.Number(span.End):
		case gap.Skipped:
			return reason.Reason{}
		default:
			return reason.Reason{Code: gap.Code, Text: gap.Reason}
		}
	}
	return otherwise
}

func (e *edit) describe(old *item, at stretch, why reason.Reason) diag.Diagnostic {
	state := "verified"
	if old.kind == manifest {
		state = "admitted"
	}
	change := "no longer is"
	if slices.ContainsFunc(e.after.items, func(now *item) bool { return now.words == at && now.kind == old.kind && now.isPartial() }) {
		change = "now less of it is"
	}
	found := diag.Newf(diag.Unverified, e.after.spanOf(at), "this %s was %s before the change, and %s: %s [%s]", old.kind, state, change, why.Text, why.Code)
	found.About = e.after.join(at)
	found.Detail = string(why.Code)
	if project.IsYAML(e.file.Absolute) {
		return found.WithHelp("make it checkable again, or turn this rule off for the file under `overrides` in docproof.yaml")
	}
	return found.WithHelp("make it checkable again, or accept that with <!-- docproof skip {reason: ...} --> before it")
}

func isNumber(word string) bool { return unicode.IsDigit([]rune(word)[0]) }
