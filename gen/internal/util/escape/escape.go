// Package escape makes text from pages safe to print. Such text must not drive a terminal, and must not
// start a GitHub workflow command: the runner obeys a line that starts with "::" after any white space,
// and "##[" anywhere in a line, on either stream.
package escape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const legacyCommand = "##["

// hidden reports whether a character acts on a display, or takes no room on it. The runner may skip the
// latter when it looks for a command.
func hidden(r rune) bool {
	isPrintableASCII := ' ' <= r && r <= '~'
	return !isPrintableASCII && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Line returns text for use within one line. Hidden characters, line ends among them, become Go escapes.
func Line(text string) string {
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return strings.ReplaceAll(out.String(), legacyCommand, `##\[`)
}

// Text is Line for whole lines: it keeps line feeds and tabs, and lets no line start a command.
func Text(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = Start(strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n")
}

// Start puts a backslash before a "::" that starts a line.
func Start(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// HoldsCommand reports whether the runner could find a command in text, if it were printed as it is.
func HoldsCommand(text string) bool {
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r != '\t' && hidden(r) }), "")
		if strings.Contains(line, legacyCommand) || Start(line) != line {
			return true
		}
	}
	return false
}

// JSON encodes a value with indentation. It loses nothing, since JSON has escapes of its own.
func JSON[T any](value T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for _, r := range encoded.String() {
		if r <= '~' || !hidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return bytes.ReplaceAll(out.Bytes(), []byte(legacyCommand), []byte(`##\u005b`)), nil
}
