package page

import (
	"bytes"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Limits on a page. Past them, a Markdown parser's time or memory is quadratic.
const (
	MaxBytes   = 1 << 20
	MaxNesting = 100
	// MaxColumns leaves room for a column a cluster in the largest fleet.
	MaxColumns = 1_010
	MaxCells   = 100_000
	// MaxMarks bounds headings and fences, counted by their lines so that no parser is needed.
	MaxMarks = 20_000
)

// Refuse says why a page cannot be parsed at all.
func Refuse(source []byte) (diag.Diagnostic, bool) {
	if len(source) > MaxBytes {
		return diag.Newf(diag.Limit, diag.Span{}, "the page is larger than %d MB", MaxBytes>>20).
			WithHelp("split it, or list it under `exclude` in docproof.yaml"), true
	}
	if note, bad := NotUTF8(source); bad {
		return note, true
	}
	offset, columns, cells, marks := 0, 0, 0, 0
	for line := range bytes.Lines(withLineFeeds(source)) {
		here := diag.Span{Start: offset, End: offset + len(line)}
		offset += len(line)
		if len(line) > MaxNesting && nesting(line) > MaxNesting {
			return diag.Newf(diag.Limit, here, "quotes and lists are nested more than %d deep", MaxNesting), true
		}
		switch rest := bytes.TrimLeft(line, " \t\r\n>"); {
		case len(rest) == 0:
			columns = 0
		case line[0] == '#' || bytes.HasPrefix(rest, []byte("```")) || bytes.HasPrefix(rest, []byte("~~~")):
			if marks++; marks > MaxMarks {
				return diag.Newf(diag.Limit, here, "more than %d lines start a heading, or start or end a fence", MaxMarks), true
			}
		case (rest[0] == '|' || rest[0] == '-' || rest[0] == ':') && len(bytes.TrimLeft(rest, " \t\r\n|:-")) == 0:
			columns = max(columns, bytes.Count(bytes.Trim(rest, " \t\r\n|"), []byte("|"))+1)
		}
		if cells += columns; columns > MaxColumns || cells > MaxCells {
			return diag.Newf(diag.Limit, here, "a table has more than %d columns, or the page's tables more than %d cells", MaxColumns, MaxCells), true
		}
	}
	return diag.Diagnostic{}, false
}

// nesting counts the quote and list markers that open a line.
func nesting(line []byte) int {
	depth := 0
	for i, b := range line {
		switch {
		case b == '>':
			depth++
		case b == ' ' || b == '\t' || '0' <= b && b <= '9':
		case bytes.IndexByte([]byte("-+*.)"), b) >= 0 && i+1 < len(line) && (line[i+1] == ' ' || line[i+1] == '\t'):
			depth++
		default:
			return depth
		}
	}
	return depth
}

// NotUTF8 points at the first byte that shows a file to be in another encoding.
func NotUTF8(source []byte) (diag.Diagnostic, bool) {
	if utf8.Valid(source) && bytes.IndexByte(source, 0) < 0 {
		return diag.Diagnostic{}, false
	}
	at := bytes.IndexFunc(source, func(r rune) bool { return r == utf8.RuneError || r == 0 })
	return diag.Newf(diag.Syntax, diag.Span{Start: at, End: at + 1}, "the file is not UTF-8 text (byte 0x%02X)", source[at]).
		WithHelp("save it as UTF-8"), true
}
