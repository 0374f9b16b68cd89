package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// style is a terminal's graphic rendition.
type style string

const (
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
)

func styleOf(severity diag.Severity) style {
	if severity == diag.Error {
		return red
	}
	return yellow
}

// textWriter prints as a compiler does.
type textWriter struct {
	bytes.Buffer
	colour bool
}

// screenfuls is how many lines a report may have before it takes a shorter form.
const screenfuls = 150

// layout is the forms of a report's errors and warnings.
type layout struct{ errors, warnings form }

// layouts go from the longest to the shortest. The warnings give way first, and every error's message stays.
var layouts = []layout{{full, full}, {full, compact}, {compact, compact}, {compact, counted}, {bare, counted}}

func renderText(run Run) []byte {
	all := run.listing()
	if run.All {
		return writeText(run, all, layouts[0]).Bytes()
	}
	hasFewErrors, hasFewWarnings := len(faultsOf(all.errors)) <= fewFaults, len(faultsOf(all.warnings)) <= fewFaults
	var w *textWriter
	for _, shape := range layouts {
		if hasFewErrors {
			shape.errors = full
		}
		if hasFewErrors && hasFewWarnings {
			shape.warnings = full
		}
		w = writeText(run, all, shape)
		if bytes.Count(w.Bytes(), []byte("\n")) <= screenfuls {
			break
		}
	}
	return w.Bytes()
}

func writeText(run Run, all listing, shape layout) *textWriter {
	w := &textWriter{colour: run.Colour}
	w.findings(all.errors, shape.errors)
	w.behaviour(run)
	w.findings(all.warnings, shape.warnings)
	w.countByRule(advisoryCount(all.advisory), all.advisory)
	w.summary(run)

	steps := run.nextSteps(all.errors, shape.errors != full)
	if shape != layouts[0] {
		steps = append(steps, "To see each finding in full, with its line and its places, check one page or add --all.")
	}
	if len(steps) > 0 {
		w.line("")
		w.line(w.paint(bold, "Next:"))
	}
	for _, step := range steps {
		w.line("  ", w.paint("", step))
	}
	return w
}

// FindingsText prints all findings in full and in the order of their files, with no summary.
func (r Run) FindingsText() []byte {
	w := &textWriter{colour: r.Colour}
	w.findings(r.Findings(), full)
	return w.Bytes()
}

func (w *textWriter) findings(findings []diag.Finding, shape form) {
	switch {
	case len(findings) == 0:
	case shape == full:
		for _, f := range faultsOf(findings) {
			w.fault(f)
			w.line("")
		}
	case shape == counted:
		w.countByRule(count(len(findings), "warning", "warnings"), findings)
	default:
		for _, f := range byMessage(findings) {
			w.compactFault(f, shape)
		}
		w.line("")
	}
}

func (w *textWriter) countByRule(title string, findings []diag.Finding) {
	if len(findings) > 0 {
		w.line(w.paint(yellow, title), " (--all shows each): ", w.paint("", byRule(findings)))
		w.line("")
	}
}

func (w *textWriter) line(parts ...string) {
	w.WriteString(escape.Start(strings.Join(parts, "")) + "\n")
}

// paint is the one way that text from a page gets into a line.
func (w *textWriter) paint(s style, text string) string {
	text = escape.Line(text)
	if !w.colour || s == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// headline writes a finding's first line, and returns what its message has after that.
func (w *textWriter) headline(found diag.Finding) (more string) {
	message, more, _ := strings.Cut(strings.TrimSpace(found.Message), "\n")
	w.line(w.paint(bold, position(found)+":"), " ",
		w.paint(styleOf(found.Severity), fmt.Sprintf("%s[%s]:", found.Severity, found.Rule)), " ", w.paint(bold, message))
	return more
}

func (w *textWriter) fault(f fault) {
	more := w.headline(f.Finding)
	number := strconv.Itoa(f.Line)
	margin := strings.Repeat(" ", len(number)+1)
	if strings.TrimSpace(f.Source) != "" {
		source, carets := excerpt(f.Finding)
		w.line(w.paint(blue, " "+number+" |"), " ", source)
		w.line(margin, " ", w.paint(blue, "|"), " ", w.paint(styleOf(f.Severity), carets))
	}
	if more != "" {
		w.note(margin, note{"note", more})
	}
	for _, note := range notes(f.Finding, f.files()...) {
		w.note(margin, note)
	}
	if len(f.copies) > 0 {
		var places []string
		for _, copied := range f.copies {
			places = append(places, escape.Line(position(copied)))
		}
		w.note(margin, note{"also in", strings.Join(places, "\n")})
	}
}

func (w *textWriter) note(margin string, n note) {
	lead := margin + " " + w.paint(blue, "=") + " " + w.paint(bold, n.label+":") + " "
	for line := range strings.Lines(n.text) {
		w.line(lead, w.paint("", strings.TrimRight(line, "\r\n")))
		lead = margin + strings.Repeat(" ", len(" = "+n.label+": "))
	}
}

func (w *textWriter) summary(run Run) {
	for _, file := range run.Updated {
		w.line("Updated ", w.paint(bold, file))
	}
	for _, entry := range run.stale() {
		w.line(w.paint(bold, entry.File+":"), " ", w.paint(blue, fmt.Sprintf("stale[%s]:", entry.Rule)), " ", w.paint("", entry.Message))
	}
	unchecked := run.unchecked()
	if run.Verbose && len(unchecked) > 0 {
		for _, item := range unchecked {
			label := "unchecked"
			if item.Skipped {
				label = "skipped"
			}
			w.line(w.paint(bold, fmt.Sprintf("%s:%d:", item.File, item.Line)), " ", w.paint(blue, label+":"), " ", w.paint("", withCode(item)))
		}
		w.line("")
	}

	verdict := green
	if run.Summary().Errors > 0 {
		verdict = red
	}
	w.line(w.paint(verdict, run.Verdict()), " (", w.paint("", run.releases()), ")")
	for _, note := range run.coverage() {
		if note.label == "unchecked" && len(unchecked) > 0 && !run.Verbose {
			note.text += " (--verbose says why)"
		}
		w.line(fmt.Sprintf("  %-10s ", note.label), w.paint("", note.text))
	}
}
