package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// section is a part of the Markdown report. Each item stands alone, so the report can end after any of them.
type section struct {
	open  string
	items []string
	close string
}

func heading(title string, items []string) section {
	made := section{open: "### " + title + "\n\n", items: items}
	if len(items) > 0 && !strings.HasSuffix(items[0], "\n\n") {
		made.close = "\n" // after a list
	}
	return made
}

func folded(title string, items []string) section {
	return section{"<details><summary>" + title + "</summary>\n\n", items, "</details>\n\n"}
}

// MarkdownWithin is the Markdown report in at most limit bytes. What matters least is left out first.
func MarkdownWithin(run Run, limit int) []byte {
	const cutNotice = "**The report is cut here, with %s left out.** `docproof check --format markdown` prints it whole.\n"
	// The count in the notice is the only part of unknown length.
	room := limit - len(cutNotice) - 32

	var out strings.Builder
	omitted := 0
	for _, section := range markdownSections(run) {
		open, shown := section.open, 0
		for _, item := range section.items {
			if omitted > 0 || out.Len()+len(open)+len(item)+len(section.close) > room {
				omitted++
				continue
			}
			out.WriteString(open + item)
			open, shown = "", shown+1
		}
		if shown > 0 {
			out.WriteString(section.close)
		}
	}
	if omitted > 0 && room >= 0 {
		fmt.Fprintf(&out, cutNotice, count(omitted, "item", "items"))
	}
	text, endsInBlank := strings.CutSuffix(out.String(), "\n\n")
	if endsInBlank {
		text += "\n"
	}
	return []byte(text)
}

func markdownSections(run Run) []section {
	if run.isOfChange() {
		return commentSections(run)
	}
	lead := []string{markdownSummary(run)}
	if run.Since != nil {
		lead = append(lead, "The docs could not be checked as they were, so nothing is compared: "+code(run.Since.Unreadable)+"\n\n")
	}
	all := run.listing()
	warnings := faultBlocks(all.warnings, run.All)
	if len(all.advisory) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s (`--all` shows each): %s.\n\n", advisoryCount(all.advisory), byRule(all.advisory)))
	}
	return []section{
		{items: lead},
		heading("Errors", faultBlocks(all.errors, run.All)),
		heading("Warnings", warnings),
		heading("Updated", updatedItems(run)),
		heading("Baseline entries that no longer apply", staleItems(run)),
		folded("Not checked", gapItems(run.unchecked())),
	}
}

// blockFaults is how many compact faults share a code block. A report that is too long is cut between blocks.
const blockFaults = 50

// faultBlocks prints a few findings in full, and many in the compact form.
func faultBlocks(findings []diag.Finding, inFull bool) (blocks []string) {
	faults := faultsOf(findings)
	if inFull || len(faults) <= fewFaults {
		for _, f := range faults {
			w := &textWriter{}
			w.fault(f)
			blocks = append(blocks, codeBlock(w.String()))
		}
		return blocks
	}
	for some := range slices.Chunk(byMessage(findings), blockFaults) {
		w := &textWriter{}
		for _, f := range some {
			w.compactFault(f, compact)
		}
		blocks = append(blocks, codeBlock(w.String()))
	}
	return append(blocks, "`docproof check --all` prints each of these in full.\n\n")
}

func updatedItems(run Run) (items []string) {
	for _, file := range run.Updated {
		items = append(items, "- "+code(file)+"\n")
	}
	return items
}

func staleItems(run Run) (items []string) {
	for _, entry := range run.stale() {
		items = append(items, fmt.Sprintf("- %s, %s: %s\n", code(entry.File), code(string(entry.Rule)), code(entry.Message)))
	}
	return items
}

func gapItems(gaps []driver.Unchecked) (items []string) {
	for _, gap := range gaps {
		items = append(items, fmt.Sprintf("- %s: %s\n", code(fmt.Sprintf("%s:%d", gap.File, gap.Line)), code(withCode(gap))))
	}
	return items
}

func markdownSummary(run Run) string {
	var labels, values []string
	for _, note := range run.coverage() {
		labels, values = append(labels, note.label), append(values, note.text)
	}
	return fmt.Sprintf("## docproof: %s\n\n%s\n%s.\n\n", run.Verdict(), markdownTable(labels, values), markdownText(run.releases()))
}

// markdownTable takes cells that are Markdown already.
func markdownTable(header []string, rows ...[]string) string {
	var out strings.Builder
	for _, row := range append([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows...) {
		for _, cell := range row {
			out.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
}

var (
	plainText = regexp.MustCompile(`^([\pL\pN ,;()-]|\.\pN)*$`)
	backticks = regexp.MustCompile("`+")
)

// markdownText writes a page's text for use within a line. Escapes would not do: GitHub makes links of
// addresses, @names and #numbers everywhere but in code.
func markdownText(text string) string {
	if plainText.MatchString(text) {
		return text
	}
	return code(text)
}

func code(text string) string {
	text = escape.Line(text)
	if text == "" {
		return ""
	}
	mark := longerMark(text, 1)
	if len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

// codeBlock takes whole lines that are inert already.
func codeBlock(lines string) string {
	fence := longerMark(lines, 3)
	return fence + "text\n" + lines + fence + "\n\n"
}

// longerMark returns a run of backticks that nothing in text can close.
func longerMark(text string, length int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
