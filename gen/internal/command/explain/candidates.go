package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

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
func (n *Node) candidates(header []string, all []candidate) {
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
	var uniform []string
	if len(passed) == 0 {
		header = nil
	} else {
		for _, c := range passed {
			rows = append(rows, append([]string{c.name}, c.figures...))
		}
		for _, first := range passed[0].scores {
			if !slices.ContainsFunc(passed, func(c candidate) bool { return c.score(first.Plugin) != first.Score }) {
				uniform = append(uniform, fmt.Sprintf("%s %d", first.Plugin, first.Score))
				continue
			}
			header = append(slices.Clip(header), first.Plugin)
			for i, c := range passed {
				rows[i] = append(rows[i], strconv.FormatInt(c.score(first.Plugin), 10))
			}
		}
	}
	n.table(header, append(rows, filtered...))
	if len(uniform) > 0 {
		n.line("scores that decide nothing: %s", strings.Join(uniform, ", "))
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
