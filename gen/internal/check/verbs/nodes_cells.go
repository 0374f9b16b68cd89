package verbs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// maxListedOutcomes is the widest tie that a cell spells out. Past it, a cell gives the range of its values.
const maxListedOutcomes = 3

func (c *claim) fillNodes(diff *table.Diff, placement *engine.PodPlacement) {
	index := map[string]int{}
	for i, verdict := range placement.Nodes {
		index[verdict.Node] = i
	}
	textOf := func(column table.Column, row string, node int, spread engine.Spread) string {
		verdicts := placement.Nodes
		if spread.Nodes != nil {
			verdicts = spread.Nodes
		}
		return nodeText(column, row, verdicts[node], spread.Pods[node], spread)
	}
	podsOf := func(spread engine.Spread) []int {
		var pods []int
		for _, row := range diff.Rows {
			if row.About != check.Pending {
				pods = append(pods, spread.Pods[index[row.About]])
			}
		}
		return pods
	}
	spreads := slices.Clone(placement.Spreads)
	slices.SortStableFunc(spreads, func(a, b engine.Spread) int { return slices.Compare(podsOf(b), podsOf(a)) })

	// values holds, for each row and column, its text in each outcome that the table can tell apart.
	values := make([][]string, len(diff.Rows)*len(diff.Columns))
	seen := map[string]bool{}
	for _, spread := range spreads {
		var texts []string
		for _, row := range diff.Rows {
			for _, column := range diff.Columns {
				texts = append(texts, textOf(column, row.About, index[row.About], spread))
			}
		}
		if key := strings.Join(texts, "\n"); !seen[key] {
			seen[key] = true
			for i, text := range texts {
				values[i] = append(values[i], text)
			}
		}
	}
	isTie := len(seen) > 1
	for i := range diff.Rows {
		row := &diff.Rows[i]
		row.Cells = map[table.Column]table.Cell{}
		for j, column := range diff.Columns {
			listed := values[i*len(diff.Columns)+j]
			possible := map[string]bool{}
			for _, spread := range spreads {
				for _, node := range placement.Alike(index[row.About]) {
					possible[textOf(column, row.About, node, spread)] = true
				}
			}
			isTie = isTie || len(possible) > 1
			truth := c.nodeCell(column, listed, slices.SortedFunc(maps.Keys(possible), byValue), placement)
			if column == reasonColumn && row.About == check.Pending {
				// The nodes' own rows give the reasons, so this one need not.
				truth = orElse(truth, func(stated string) bool { return stated == table.None || stated == "" })
			}
			row.Cells[column] = truth
		}
	}
	for i := range diff.Rows {
		diff.Rows[i].Tie = isTie
	}
}

// nodeCell takes a cell's value in each outcome, and its distinct values. Either way of writing a tie is true, unless
// the outcomes are too many to list.
func (c *claim) nodeCell(column table.Column, listed, possible []string, placement *engine.PodPlacement) table.Cell {
	short, long := table.Cell{Text: rangeOf(possible)}, table.Cell{Text: table.Either(listed)}
	switch {
	case column == nodeColumn || column == table.Authors:
	case column == podsColumn && placement.Sampled:
		c.Reason = reason.HiddenLive.With("a live scheduler shows only some outcomes of a tie; those seen were compared")
		long.Accepts = func(stated string) bool {
			return !slices.ContainsFunc(possible, func(value string) bool { return !offers(stated, value) })
		}
	case column != podsColumn && !placement.Scored:
		c.Reason = reason.HiddenLive.With("a live scheduler does not show its filters and scores; only the pods were compared")
		return table.Cell{Text: table.None, Accepts: table.Anything}
	case short.Text == table.None:
		return orElse(short, func(stated string) bool { return stated == "" })
	case column == reasonColumn:
		short, long = table.EitherMessage(possible), table.EitherMessage(listed)
	}
	switch {
	case placement.Folded:
		return short
	case len(listed) > maxListedOutcomes:
		return orElse(short, long.Holds)
	}
	return orElse(long, short.Holds)
}

// orElse returns a cell that accepts more.
func orElse(cell table.Cell, accepts func(string) bool) table.Cell {
	before := cell
	cell.Accepts = func(stated string) bool { return before.Holds(stated) || accepts(stated) }
	return cell
}

// byValue orders numbers by size, and words by their letters.
func byValue(a, b string) int {
	first, _ := strconv.Atoi(a)
	second, _ := strconv.Atoi(b)
	return cmp.Or(first-second, strings.Compare(a, b))
}

// rangeOf writes sorted values like "0 to 2, 5".
func rangeOf(values []string) string {
	var parts []string
	for start := 0; start < len(values); {
		end := start
		low, err := strconv.Atoi(values[start])
		for err == nil && end+1 < len(values) && values[end+1] == strconv.Itoa(low+end+1-start) {
			end++
		}
		parts, start = append(parts, strings.Join(slices.Compact([]string{values[start], values[end]}), " to ")), end+1
	}
	return strings.Join(parts, ", ")
}

// offers reports whether a tie, written in either way, has a count among its values.
func offers(stated, count string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(stated, " or ", ", "), ", ") {
		var low, high int
		if _, err := fmt.Sscanf(part, "%d to %d", &low, &high); part == count ||
			err == nil && byValue(strconv.Itoa(low), count) <= 0 && byValue(count, strconv.Itoa(high)) <= 0 {
			return true
		}
	}
	return false
}

func nodeText(column table.Column, node string, verdict engine.NodeVerdict, pods int, spread engine.Spread) string {
	if node == check.Pending {
		verdict, pods = engine.NodeVerdict{Reason: spread.PendingReason}, spread.Pending
	}
	switch {
	case column == table.Authors:
		return ""
	case column == nodeColumn:
		return node
	case column == podsColumn:
		return strconv.Itoa(pods)
	case column == reasonColumn:
		return cmp.Or(verdict.Reason, table.None)
	case column == eligibleColumn && node != check.Pending:
		return check.YesOrNo(verdict.Eligible)
	case !verdict.Eligible:
		return table.None
	case column == weightColumn:
		return strconv.FormatInt(verdict.Weight, 10)
	case column == scoreColumn:
		return strconv.FormatInt(verdict.Score, 10)
	}
	return strconv.FormatInt(verdict.Total, 10)
}
