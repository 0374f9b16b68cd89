package diag

import (
	"bytes"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"
)

// Diagnostic is a finding that has yet to be placed in a file. It points by bytes, and has no severity.
type Diagnostic struct {
	Rule Rule
	// Span and the fix's edits count bytes of the text In.
	In                   TextID
	Span                 Span
	Message              string
	Stated, Actual, Help string
	Fix                  *Fix
	// Uncertain is set if the finding rests on a guess of what the author meant. It is then at most a warning.
	Uncertain bool
	// MayBeNewer is set if it is Uncertain only because the page describes a later release. A severity that the user has
	// given its rule by name then holds.
	MayBeNewer bool
	// About and Detail tell apart faults on lines that read alike, such as by naming the object and the field.
	// Only fingerprints use them, so neither may hold wording.
	About, Detail string
	// Gate is the feature gate whose being off the finding is about. A page that names the gate does not get it.
	Gate string
}

// TextID names a block, or a file that a page uses. The zero value is the file being checked.
type TextID int

// Nowhere is the text of documents whose faults are no findings.
const Nowhere TextID = -1

// Newf makes a diagnostic with a formatted message.
func Newf(rule Rule, span Span, format string, args ...any) Diagnostic {
	return Diagnostic{Rule: rule, Span: span, Message: fmt.Sprintf(format, args...)}
}

// WithHelp adds advice to a diagnostic.
func (d Diagnostic) WithHelp(help string) Diagnostic {
	d.Help = help
	return d
}

// InNextRelease returns the diagnostic of an unknown name on a page about a later release of Karmada than the one that
// judged it. What is a word for the name.
func (d Diagnostic) InNextRelease(judgedBy, what string) Diagnostic {
	d.MayBeNewer = !d.Uncertain
	d.Uncertain = true
	d.Message += " in Karmada " + judgedBy
	advice := "the page describes the next release, so check that it has " + what
	if d.Help != "" {
		advice += "; " + d.Help
	}
	return d.WithHelp(advice)
}

// Moved returns the diagnostic with its span and its edits translated, as from a block's text to its file.
func (d Diagnostic) Moved(translate func(Span) Span) Diagnostic {
	d.Span = translate(d.Span)
	if d.Fix != nil {
		fix := Fix{Kind: d.Fix.Kind}
		for _, edit := range d.Fix.Edits {
			fix.Edits = append(fix.Edits, Edit{Span: translate(edit.Span), Text: edit.Text})
		}
		d.Fix = &fix
	}
	return d
}

// BOM is the byte order mark that Windows editors put before UTF-8.
const BOM = "\ufeff"

// Lines turns a file's byte offsets into lines and columns.
type Lines struct {
	source []byte
	starts []int
}

// NewLines prepares to index source. The work is done on first use, which most files never come to.
func NewLines(source []byte) *Lines { return &Lines{source: source} }

// Number returns the line, from 1, that holds offset.
func (l *Lines) Number(offset int) int {
	if l.starts == nil {
		l.starts = []int{len(l.source) - len(bytes.TrimPrefix(l.source, []byte(BOM)))}
		for i, b := range l.source {
			if b == '\n' || b == '\r' && (i+1 == len(l.source) || l.source[i+1] != '\n') {
				l.starts = append(l.starts, i+1)
			}
		}
	}
	return max(sort.SearchInts(l.starts, offset+1), 1)
}

// Position returns the line and the column, both from 1, of the character at offset.
func (l *Lines) Position(offset int) (line, column int) {
	line = l.Number(offset)
	start := l.starts[line-1]
	return line, utf8.RuneCount(l.source[start:max(offset, start)]) + 1
}

// Offset is the inverse of Position. A line past the last one is the end of the source.
func (l *Lines) Offset(line, column int) int {
	if l.Number(0); line > len(l.starts) {
		return len(l.source)
	}
	offset := l.starts[max(line, 1)-1]
	for range column - 1 {
		_, size := utf8.DecodeRune(l.source[offset:])
		offset += size
	}
	return offset
}

// Span returns a line, counted from 1, without its end.
func (l *Lines) Span(number int) Span {
	l.Number(0)
	start, end := l.starts[number-1], len(l.source)
	if number < len(l.starts) {
		end = l.starts[number]
	}
	return Span{Start: start, End: start + len(bytes.TrimRight(l.source[start:end], "\r\n"))}
}

// Place makes a finding of a diagnostic.
func (l *Lines) Place(file string, severity Severity, diagnostic Diagnostic) Finding {
	number := l.Number(diagnostic.Span.Start)
	whole := l.Span(number)
	start, line := whole.Start, string(l.source[whole.Start:whole.End])
	from := min(max(diagnostic.Span.Start-start, 0), len(line))
	to := min(max(diagnostic.Span.End-start, from), len(line))
	subject := diagnostic.About + "\x00" + strings.Join(strings.Fields(line[from:]), " ")
	return Finding{
		File: file, Line: number, Column: utf8.RuneCountInString(line[:from]) + 1,
		Severity: severity, Rule: diagnostic.Rule, Message: diagnostic.Message,
		Stated: diagnostic.Stated, Actual: diagnostic.Actual, Help: diagnostic.Help, Fix: diagnostic.Fix,
		Source: strings.ToValidUTF8(line, "\ufffd"), Width: max(utf8.RuneCountInString(line[from:to]), 1),
		Fingerprint: fingerprint(diagnostic.Rule, diagnostic.Detail, subject), Subject: subject,
	}
}
