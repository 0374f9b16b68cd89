package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
)

// note is a labelled remark under a finding. Its text is as the page has it, so each format escapes it.
type note struct{ label, text string }

const fixLabel = "fix"

// notes explains a finding that stands in the given files.
func notes(found diag.Finding, files ...string) []note {
	all := []note{
		{"the page says", found.Stated},
		{"what happens", found.Actual},
		{"help", found.Help},
		{fixLabel, fixCommand(found.Fix, files)},
	}
	return slices.DeleteFunc(all, func(n note) bool { return n.text == "" })
}

// explanation is a finding's message and notes as plain lines. Its file's path is from the repository's root.
func explanation(found diag.Finding, file string) string {
	lines := []string{found.Message}
	// The folder that the check ran in decides which docproof.yaml counts.
	folder, ranBelowRoot := strings.CutSuffix(file, "/"+found.File)
	if ranBelowRoot {
		file = found.File
	}
	for _, note := range notes(found, file) {
		if note.label == fixLabel && ranBelowRoot {
			note.text = "cd " + shellWord(folder) + " && " + note.text
		}
		lines = append(lines, note.label+": "+strings.TrimRight(note.text, "\r\n"))
	}
	return strings.Join(lines, "\n")
}

func fixCommand(fix *diag.Fix, files []string) string {
	if fix == nil || fix.Kind == diag.FixSuggestion {
		return ""
	}
	words := []string{"docproof", "update"}
	if fix.Kind == diag.FixProse {
		words = append(words, "--prose")
	}
	for _, file := range files {
		words = append(words, shellWord(file))
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }

// shellWord quotes a file's name for a shell, in a form that making it inert leaves as it is.
func shellWord(file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	switch {
	case strings.ContainsFunc(file, unprintable):
		var out strings.Builder
		for _, b := range []byte(file) {
			if b < utf8.RuneSelf && !needsQuotes(rune(b)) {
				out.WriteByte(b)
			} else {
				fmt.Fprintf(&out, `\x%02x`, b)
			}
		}
		return "$'" + out.String() + "'"
	case strings.ContainsFunc(file, needsQuotes):
		return "'" + strings.NewReplacer("'", `'\''`, "##[", "##''[").Replace(file) + "'"
	}
	return file
}

func position(found diag.Finding) string {
	return fmt.Sprintf("%s:%d:%d", found.File, found.Line, found.Column)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Verdict says whether the run passed, in one sentence.
func (r Run) Verdict() string {
	summary := r.Summary()
	verdict := "No errors"
	if summary.Errors > 0 {
		verdict = count(summary.Errors, "error", "errors")
	}
	if summary.Warnings > 0 {
		verdict += " and " + count(summary.Warnings, "warning", "warnings")
	}
	return verdict + " in " + count(summary.Files, "file", "files")
}

// releases names the upstream code that ran.
func (r Run) releases() string {
	var names []string
	for _, versions := range r.Engines {
		names = append(names, versions.String())
	}
	return strings.Join(names, "; ")
}

// tallied says how each kind of result came out, if there are any of it.
func tallied(tallies driver.Tallies) (lines []note) {
	for _, kind := range registry.Tallies {
		tally, isCounted := tallies[kind.Name]
		if !isCounted {
			continue
		}
		text := fmt.Sprintf("%d verified", tally.Verified)
		if tally.Partial > 0 {
			text += fmt.Sprintf(" (%d only in part)", tally.Partial)
		}
		lines = append(lines, note{kind.Name, fmt.Sprintf("%s, %d %s, %d unchecked", text, tally.Differing, kind.Wrong, tally.Unchecked)})
	}
	return lines
}

// commonReasons is how many fit on a line.
const commonReasons = 5

// byCode counts what is unchecked, the commonest reason first.
func byCode(counts map[reason.Code]int, all bool) string {
	codes := slices.SortedFunc(maps.Keys(counts), func(a, b reason.Code) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var items []string
	others := 0
	for i, code := range codes {
		if all || i < commonReasons {
			items = append(items, fmt.Sprint(counts[code], " ", code))
		} else {
			others += counts[code]
		}
	}
	if others > 0 {
		items = append(items, "and "+count(others, "other", "others"))
	}
	return strings.Join(items, ", ")
}

// withCode is a reason as a list of them shows it.
func withCode(item driver.Unchecked) string { return fmt.Sprintf("%s [%s]", item.Reason, item.Code) }

// coverage says how much was verified, only admitted, or unchecked.
func (r Run) coverage() []note {
	summary := r.Summary()
	admitted := fmt.Sprintf("%d of %s", summary.Admitted+summary.Partial, count(summary.Objects, "object", "objects"))
	if summary.Partial > 0 {
		admitted += fmt.Sprintf(", %d of them only in part", summary.Partial)
	}
	notes := []note{
		{"verified", count(summary.Claims, "claim", "claims")},
		{"run", fmt.Sprintf("%d of %s", summary.PoliciesRun, count(summary.Policies, "policy", "policies"))},
		{"admitted", admitted},
		{"unchecked", fmt.Sprint(summary.Unchecked)},
	}
	if summary.Unchecked > 0 {
		notes = append(notes, note{"reasons", byCode(summary.Reasons, r.Verbose)})
	}
	if 2*summary.WithoutCRD > summary.Objects {
		notes = append(notes, note{"no CRD", count(summary.WithoutCRD, "object is", "objects are") +
			" unchecked for lack of a CRD: list the files that define their kinds under `crds` in docproof.yaml ('docproof init' finds them)"})
	}
	notes = slices.Insert(notes, 1, tallied(summary.Tallies)...)
	if r.Baseline != nil {
		text := count(r.Baseline.Known, "known finding", "known findings") + " left out"
		if len(r.Baseline.Stale) > 0 {
			text += "; " + count(len(r.Baseline.Stale), "entry no longer applies", "entries no longer apply") + " (--write-baseline drops stale entries)"
		}
		notes = append(notes, note{"baseline", text})
	}
	if r.Since != nil {
		notes = append(notes, note{"unaffected", fmt.Sprintf("%s, by the changes since %.12s", count(r.Since.Unaffected, "file", "files"), r.Since.Base)})
	}
	return notes
}
