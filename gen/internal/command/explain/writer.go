package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// writer lays text out for a terminal. Everything goes through table, which makes it inert.
type writer struct {
	strings.Builder
	full bool
}

func (w *writer) table(depth int, rows ...[]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escape.Line(cell)
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	columns.Flush()
	for line := range strings.Lines(aligned.String()) {
		w.WriteString(strings.Repeat("  ", depth) + escape.Start(strings.TrimRight(line, " \n")) + "\n")
	}
}

func (w *writer) line(depth int, format string, args ...any) {
	w.table(depth, []string{fmt.Sprintf(format, args...)})
}

// heading starts a paragraph.
func (w *writer) heading(depth int, format string, args ...any) {
	if w.Len() > 0 {
		w.WriteString("\n")
	}
	w.line(depth, format, args...)
}

// candidate is a cluster or node as a scheduler judged it.
type candidate struct {
	name               string
	filteredBy, reason string
	// figures stand between the name and the scores.
	figures []string
	scores  []engine.PluginScore
}

// candidates tabulates those that passed the filters, and then says why the others did not. A plugin
// that gives all of them one score decides nothing, so it gets a mention and no column.
func (w *writer) candidates(depth int, header []string, all []candidate) {
	var passed []candidate
	var filtered [][]string
	for _, c := range all {
		if c.filteredBy == "" && c.reason == "" {
			passed = append(passed, c)
		} else {
			filtered = append(filtered, []string{c.name, strings.TrimSuffix("filtered out by "+c.filteredBy, " by ") + ": " + c.reason})
		}
	}
	var rows [][]string
	var level []string
	if len(passed) > 0 {
		rows = append(rows, slices.Clone(header))
		for _, c := range passed {
			rows = append(rows, append([]string{c.name}, c.figures...))
		}
		for _, first := range passed[0].scores {
			if !slices.ContainsFunc(passed, func(c candidate) bool { return c.score(first.Plugin) != first.Score }) {
				level = append(level, fmt.Sprintf("%s %d", first.Plugin, first.Score))
				continue
			}
			rows[0] = append(rows[0], first.Plugin)
			for i, c := range passed {
				rows[i+1] = append(rows[i+1], strconv.FormatInt(c.score(first.Plugin), 10))
			}
		}
	}
	w.table(depth, append(rows, filtered...)...)
	if len(level) > 0 {
		w.line(depth, "scores that decide nothing: %s", strings.Join(level, ", "))
	}
}

func (c candidate) score(plugin string) int64 {
	for _, score := range c.scores {
		if score.Plugin == plugin {
			return score.Score
		}
	}
	return 0
}
