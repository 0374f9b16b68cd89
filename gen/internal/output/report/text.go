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

func renderText(run Run) []byte {
	w := writeFaults(run)
	w.behaviour(run)
	w.summary(run)
	return w.Bytes()
}

// FindingsText prints the findings in the text format, with no summary.
func (r Run) FindingsText() []byte { return writeFaults(r).Bytes() }

func writeFaults(run Run) *textWriter {
	w := &textWriter{colour: run.Colour}
	for _, fault := range run.faults() {
		w.fault(fault)
		w.line("")
	}
	return w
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

func (w *textWriter) fault(f fault) {
	message, more, _ := strings.Cut(strings.TrimSpace(f.Message), "\n")
	w.line(w.paint(bold, position(f.Finding)+":"), " ",
		w.paint(styleOf(f.Severity), fmt.Sprintf("%s[%s]:", f.Severity, f.Rule)), " ", w.paint(bold, message))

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
