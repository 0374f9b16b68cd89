package page

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Table is a GitHub-style table. Unlike goldmark's, it keeps the cells that a row has too many of.
type Table struct {
	Span              diag.Span
	Header, Delimiter Row
	Rows              []Row
}

// Row is one line of a table.
type Row struct {
	Span  diag.Span
	Cells []Cell
	// Opened and Closed say whether the line starts and ends with a pipe.
	Opened, Closed bool
}

// Cell is one cell, without its padding.
type Cell struct {
	Span diag.Span
	// Markdown is the cell as written, and Text is what a reader sees of it.
	Markdown, Text string
}

var delimiterCell = regexp.MustCompile(`^:?-+:?$`)

// readTable returns the table that a paragraph is, or nil.
func readTable(paragraph Text) *Table {
	var rows []Row
	offset := 0
	for line := range strings.Lines(paragraph.String) {
		rows = append(rows, readRow(paragraph, trim(line, offset)))
		offset += len(line)
		if len(rows) == 2 && !delimits(rows[1], rows[0]) {
			return nil
		}
	}
	if len(rows) < 2 {
		return nil
	}
	return &Table{
		Span:   diag.Span{Start: rows[0].Span.Start, End: rows[len(rows)-1].Span.End},
		Header: rows[0], Delimiter: rows[1], Rows: rows[2:],
	}
}

func delimits(delimiter, header Row) bool {
	for _, cell := range delimiter.Cells {
		if !delimiterCell.MatchString(cell.Markdown) {
			return false
		}
	}
	return len(delimiter.Cells) == len(header.Cells) && len(header.Cells) > 0
}

func readRow(paragraph Text, line diag.Span) Row {
	s := paragraph.String
	row := Row{Span: paragraph.Span(line)}
	start := line.Start
	if row.Opened = s[start] == '|'; row.Opened {
		start++
	}
	for i := start; i <= line.End; i++ {
		if i == line.End && start == i {
			row.Closed = true
		} else if i == line.End || s[i] == '|' && s[i-1] != '\\' {
			span := trim(s[start:i], start)
			if span.Start == span.End {
				// An empty cell is written to after one space of its padding.
				span.Start = min(start+1, i)
				span.End = span.Start
			}
			markdown := s[span.Start:span.End]
			row.Cells = append(row.Cells, Cell{Span: paragraph.Span(span), Markdown: markdown, Text: cellText(markdown)})
			start = i + 1
		}
	}
	return row
}

// looksLikeTable reports whether a paragraph that follows a directive was meant as its table.
func looksLikeTable(paragraph Text) bool {
	first, _, _ := strings.Cut(paragraph.String, "\n")
	return strings.Contains(first, "|")
}
