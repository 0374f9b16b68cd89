package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// commentSections is the Markdown report on a change. It leads with what the change did, and folds the rest away.
func commentSections(run Run) []section {
	all := run.listing()
	errors, oldErrors := byAge(all.errors)
	warnings, oldWarnings := byAge(all.warnings)
	oldWarnings = append(oldWarnings, all.advisory...)
	examples := sortExamples(run.Since.Examples)
	lead := fmt.Sprintf("## docproof: this change %s\n\n%s\n\n", effects(run, errors, warnings, examples), standing(run, oldErrors, examples))

	gaps := heading("Newly unchecked", gapItems(run.Since.Gaps))
	if len(gaps.items) > fewFaults {
		gaps = folded(count(len(gaps.items), "place is", "places are")+" newly unchecked", gaps.items)
	}
	return slices.Concat(
		[]section{
			{items: []string{lead}},
			heading("Errors", faultBlocks(errors, run.All)),
			heading("Behaviour since "+code(run.Since.Ref), exampleItems(examples.changed)),
			gaps,
			heading("Warnings", faultBlocks(warnings, run.All)),
			heading("Updated", updatedItems(run)),
		},
		examples.foldedSections(),
		[]section{earlierSection(run, oldErrors, oldWarnings)},
	)
}

// effects says what a change does, as the rest of a sentence about it.
func effects(run Run, errors, warnings []diag.Finding, examples sortedExamples) string {
	isLoss := func(found diag.Finding) bool { return found.Rule == diag.Unverified }
	otherErrors := len(slices.DeleteFunc(slices.Clone(errors), isLoss))
	otherWarnings := len(slices.DeleteFunc(slices.Clone(warnings), isLoss))
	lost := len(errors) + len(warnings) - otherErrors - otherWarnings

	var all []string
	if otherErrors+otherWarnings > 0 {
		all = append(all, "adds "+bySeverity(otherErrors, otherWarnings))
	}
	if len(examples.changed) > 0 {
		all = append(all, "alters "+count(len(examples.changed), "result", "results"))
	}
	if len(examples.removed) > 0 {
		all = append(all, "removes "+count(len(examples.removed), "example", "examples"))
	}
	if lost > 0 {
		all = append(all, "leaves "+count(lost, "result", "results")+" unverified")
	}
	if len(run.Since.Gaps) > 0 {
		all = append(all, "leaves "+count(len(run.Since.Gaps), "more place", "more places")+" unchecked")
	}
	if len(all) == 0 {
		return "breaks nothing"
	}
	last := len(all) - 1
	if last > 0 {
		all[last] = "and " + all[last]
	}
	return strings.Join(all, ", ")
}

// bySeverity counts errors and warnings, and leaves out those of which there are none.
func bySeverity(errors, warnings int) string {
	var counts []string
	if errors > 0 {
		counts = append(counts, count(errors, "error", "errors"))
	}
	if warnings > 0 {
		counts = append(counts, count(warnings, "warning", "warnings"))
	}
	return strings.Join(counts, " and ")
}

// standing says in one line what else a reviewer must know.
func standing(run Run, oldErrors []diag.Finding, examples sortedExamples) string {
	sentences := []string{run.Verdict() + "."}
	if len(examples.changed) == 0 && len(examples.removed) == 0 && !slices.ContainsFunc(run.Findings(), isBroughtResult) && run.Since.Compared {
		sentences = append(sentences, "No example's result changes.")
	}
	if run.Since.Gone > 0 {
		sentences = append(sentences, count(run.Since.Gone, "earlier finding is", "earlier findings are")+" gone.")
	}
	if len(oldErrors) > 0 {
		sentences = append(sentences, fmt.Sprintf("The check fails on %s there before, which a baseline can accept.",
			count(len(oldErrors), "error that was", "errors that were")))
	}
	return strings.Join(sentences, " ")
}

// isBroughtResult reports whether a change has brought a finding that may stand for a changed result.
func isBroughtResult(found diag.Finding) bool {
	return !found.Earlier && (found.Severity == diag.Error || found.Rule == diag.StaleOutput || found.Rule == diag.StaleProse)
}

// earlierSection has a line each for the errors, the warnings and the counts, unless all was asked for.
func earlierSection(run Run, errors, warnings []diag.Finding) section {
	title := "What was checked"
	if len(errors)+len(warnings) > 0 {
		title = "There before: " + bySeverity(len(errors), len(warnings))
	}
	var counts []string
	for _, n := range run.coverage() {
		counts = append(counts, n.label+": "+n.text)
	}
	checked := fmt.Sprintf("- Checked with %s. %s.\n", markdownText(run.releases()), strings.Join(counts, "; "))
	if run.All {
		return folded(title, slices.Concat(faultBlocks(errors, true), faultBlocks(warnings, true), staleItems(run), gapItems(run.unchecked()), []string{checked}))
	}
	var items []string
	if len(errors) > 0 {
		items = append(items, "- Errors: "+inOneLine(errors)+".\n")
	}
	if len(warnings) > 0 {
		items = append(items, "- Warnings: "+byRule(warnings)+".\n")
	}
	if len(items) > 0 {
		checked = strings.TrimSuffix(checked, "\n") + " `docproof check --all` prints each finding in full.\n"
	}
	return folded(title, append(items, checked))
}

// inOneLine names the first few faults, and counts the rest.
func inOneLine(findings []diag.Finding) string {
	var items []string
	left := len(findings)
	faults := byMessage(findings)
	for _, f := range faults[:min(len(faults), fewFaults)] {
		message, _, _ := strings.Cut(strings.TrimSpace(f.Message), "\n")
		item := code(fmt.Sprintf("%s:%d", f.File, f.Line)) + " " + code(message)
		if len(f.copies) > 0 {
			item += fmt.Sprintf(" (and %d like it)", len(f.copies))
		}
		items = append(items, item)
		left -= 1 + len(f.copies)
	}
	if left > 0 {
		items = append(items, fmt.Sprint("and ", left, " more"))
	}
	return strings.Join(items, "; ")
}
