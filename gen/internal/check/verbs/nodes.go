package verbs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var nodes = &check.Verb{
	Name: "nodes", Title: "Nodes for %s", Anchor: check.BeforeTable,
	Args:  args.InputsAnd(args.Replicas, args.Columns),
	Reads: []string{"replicas", "parallelism", "resources", "nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints", "taints", "allocatable"},
	Run:   run((*claim).nodes),
}

var (
	nodeColumn     = table.Column{Name: "node", Input: true}
	eligibleColumn = table.Column{Name: "eligible"}
	weightColumn   = table.Column{Name: "weight", Numeric: true}
	scoreColumn    = table.Column{Name: "score", Numeric: true}
	totalColumn    = table.Column{Name: "total", Numeric: true}
	podsColumn     = table.Column{Name: "pods", Numeric: true}
	reasonColumn   = table.Column{Name: "reason", Free: true}
)

const pending = "(pending)"

func (c *claim) nodes() error {
	placement, err := c.placePods()
	if err != nil {
		return err
	}
	diff, err := table.Read(c.table(),
		[]table.Column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, totalColumn, podsColumn, reasonColumn},
		[]table.Column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, podsColumn})
	if err != nil {
		return err
	}
	if !diff.Has(nodeColumn) || len(diff.StatedRows()) > 0 && !diff.States(nodeColumn) {
		return diag.Invalidf("the table has no `node` column")
	}
	c.Split = splitOfPods(placement)
	if err := c.listNodes(diff); err != nil {
		return err
	}
	var listed []string
	for _, row := range diff.Rows {
		listed = append(listed, row.About)
	}
	c.Split.Order(listed)
	c.fillNodes(diff, placement)
	c.compare(diff)
	return nil
}

func (c *claim) placePods() (*engine.PodPlacement, error) {
	written, err := c.Assemble()
	if err != nil {
		return nil, err
	}
	counts, err := c.oneCount()
	if err != nil {
		return nil, err
	}
	evidence, err := written.PlacePods(c.Context, counts)
	if err != nil {
		return nil, err
	}
	if c.Subject = evidence.Request.PlacePods.Workload; c.ForSite {
		c.Evidence = evidence
	}
	return evidence.Result.Pods, nil
}

func splitOfPods(placement *engine.PodPlacement) *check.Split {
	split := &check.Split{Counted: true, Rows: []check.SplitRow{{}}}
	for _, verdict := range placement.Nodes {
		split.Places = append(split.Places, verdict.Node)
	}
	anyPending := slices.ContainsFunc(placement.Spreads, func(spread engine.Spread) bool { return spread.Pending > 0 })
	if anyPending {
		split.Places = append(split.Places, pending)
	}
	row := &split.Rows[0]
	for _, spread := range placement.Spreads {
		outcome := check.Outcome{Shares: slices.Clone(spread.Pods)}
		if anyPending {
			outcome.Shares = append(outcome.Shares, spread.Pending)
		}
		row.Outcomes, row.Replicas = append(row.Outcomes, outcome), spread.Uncreated
		for _, share := range outcome.Shares {
			row.Replicas += share
		}
	}
	row.Label = strconv.Itoa(row.Replicas)
	return split
}

// listNodes makes the rows: those stated, and then those that cannot be left out. Pending pods come last.
func (c *claim) listNodes(diff *table.Diff) error {
	names := append(slices.Clone(c.Split.Places), pending)
	stated := map[string]*page.Row{}
	for _, row := range diff.StatedRows() {
		cell := diff.Cell(row, nodeColumn)
		at := slices.IndexFunc(names, func(name string) bool {
			return strings.EqualFold(name, cell.Text) || strings.EqualFold(name, table.Value(cell))
		})
		switch {
		case at < 0:
			diff.Report(diag.Newf(diag.Directive, cell.Span, "the example has no node %q", cell.Text).WithHelp(spelling.Hint(cell.Text, slices.Compact(names))))
			return diag.ErrReported
		case stated[names[at]] != nil:
			diff.Report(diag.Newf(diag.Directive, cell.Span, "the table has two rows for %s", cell.Text))
			return diag.ErrReported
		}
		if stated[names[at]] = row; names[at] != pending {
			diff.Rows = append(diff.Rows, table.Row{About: names[at], Stated: row})
		}
	}
	for i, name := range c.Split.Places {
		receives := c.Split.Any(func(outcome check.Outcome) bool { return outcome.Shares[i] > 0 })
		if name != pending && stated[name] == nil && (receives || len(stated) == 0) {
			diff.Rows = append(diff.Rows, table.Row{About: name})
		}
	}
	if stated[pending] != nil || slices.Contains(c.Split.Places, pending) {
		diff.Rows = append(diff.Rows, table.Row{About: pending, Stated: stated[pending]})
	}
	return nil
}

func (c *claim) fillNodes(diff *table.Diff, placement *engine.PodPlacement) {
	index := map[string]int{}
	for i, verdict := range placement.Nodes {
		index[verdict.Node] = i
	}
	podsOf := func(spread engine.Spread) []int {
		var pods []int
		for _, row := range diff.Rows {
			if row.About != pending {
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
		verdicts := placement.Nodes
		if spread.Nodes != nil {
			verdicts = spread.Nodes
		}
		var texts []string
		for _, row := range diff.Rows {
			for _, column := range diff.Columns {
				texts = append(texts, nodeText(column, row.About, verdicts[index[row.About]], spread.Pods[index[row.About]], spread))
			}
		}
		if key := strings.Join(texts, "\n"); !seen[key] {
			seen[key] = true
			for i, text := range texts {
				values[i] = append(values[i], text)
			}
		}
	}
	for i := range diff.Rows {
		diff.Rows[i].Tie, diff.Rows[i].Cells = len(seen) > 1, map[table.Column]table.Cell{}
		for j, column := range diff.Columns {
			truth := c.nodeCell(column, values[i*len(diff.Columns)+j], placement)
			if column == reasonColumn && diff.Rows[i].About == pending && truth.Accepts == nil {
				// The nodes' own rows give the reasons, so this one need not.
				truth.Accepts = func(stated string) bool { return stated == table.None || stated == "" }
			}
			diff.Rows[i].Cells[column] = truth
		}
	}
}

func (c *claim) nodeCell(column table.Column, values []string, placement *engine.PodPlacement) table.Cell {
	truth := table.Cell{Text: table.Either(values)}
	switch {
	case column == nodeColumn || column == table.Authors:
	case column == podsColumn && placement.Sampled:
		c.Reason = "a live scheduler shows only some outcomes of a tie; those seen were compared"
		truth.Accepts = func(stated string) bool {
			return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(strings.Split(stated, " or "), value) })
		}
	case column != podsColumn && !placement.Scored:
		c.Reason = "a live scheduler does not show its filters and scores; only the pods were compared"
		truth = table.Cell{Text: table.None, Accepts: table.Anything}
	case column == reasonColumn && truth.Text != table.None:
		truth = table.EitherMessage(values)
	case truth.Text == table.None:
		truth.Accepts = func(stated string) bool { return stated == "" }
	}
	return truth
}

func nodeText(column table.Column, node string, verdict engine.NodeVerdict, pods int, spread engine.Spread) string {
	if node == pending {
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
	case column == eligibleColumn && node != pending:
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
