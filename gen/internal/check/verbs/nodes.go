package verbs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var nodes = &check.Verb{
	Verb: plan.Verb{
		Name: "nodes", Anchor: plan.BeforeTable,
		Args: args.InputsAnd(args.Replicas, args.Columns),
		Reads: []string{
			"replicas", "parallelism", "completions", "minReplicas", "maxReplicas", "resources", "hard", "default", "defaultRequest", "priorityClassName",
			"nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints", "taints", "allocatable", "allowedTopologies", "nodeAffinity",
		},
	},
	Title: "Nodes for %s",
	Run:   run((*claim).nodes),
}

var (
	nodeColumn     = table.Column{Name: "node", Input: true}
	eligibleColumn = table.Column{Name: "eligible"}
	weightColumn   = table.Column{Name: "weight", Numeric: true}
	scoreColumn    = table.Column{Name: "score", Numeric: true}
	totalColumn    = table.Column{Name: "total", Numeric: true}
	podsColumn     = table.Column{Name: "pods", Numeric: true}
	reasonColumn   = table.Column{Name: "reason", Free: true, Message: true}
)

func (c *claim) nodes() error {
	diff, err := table.Read(c.table(),
		[]table.Column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, totalColumn, podsColumn, reasonColumn},
		[]table.Column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, podsColumn})
	if err != nil {
		return err
	}
	if !diff.Has(nodeColumn) || len(diff.StatedRows()) > 0 && !diff.States(nodeColumn) {
		return diag.Invalidf("the table has no `node` column")
	}
	placement, err := c.placePods(diff.Has(totalColumn))
	if err != nil {
		return err
	}
	c.Split = splitOfPods(placement)
	if err := c.listNodes(diff, placement); err != nil {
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

func (c *claim) placePods(exactTotals bool) (*engine.PodPlacement, error) {
	written, err := c.Assemble()
	if err != nil {
		return nil, err
	}
	counts, err := c.oneCount()
	if err != nil {
		return nil, err
	}
	evidence, err := written.PlacePods(c.Context, counts, exactTotals)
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
		split.Places = append(split.Places, check.Pending)
	}
	row := &split.Rows[0]
	for _, spread := range placement.Spreads {
		outcome := check.SplitBranch{Shares: slices.Clone(spread.Pods)}
		if anyPending {
			outcome.Shares = append(outcome.Shares, spread.Pending)
		}
		row.Outcomes, row.Replicas = append(row.Outcomes, outcome), spread.Uncreated
		for _, share := range outcome.Shares {
			row.Replicas += share
		}
	}
	if row.Label = strconv.Itoa(row.Replicas); placement.Folded {
		row.Label += ", on any like nodes"
	}
	return split
}

// listNodes makes the rows: those stated, and then those that cannot be left out. Pending pods come last.
func (c *claim) listNodes(diff *table.Diff, placement *engine.PodPlacement) error {
	names := append(slices.Clone(c.Split.Places), check.Pending)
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
		if stated[names[at]] = row; names[at] != check.Pending {
			diff.Rows = append(diff.Rows, table.Row{About: names[at], Stated: row})
		}
	}
	for i, name := range c.Split.Places {
		receives := c.Split.Any(func(outcome check.SplitBranch) bool {
			return slices.ContainsFunc(placement.Alike(i), func(node int) bool { return outcome.Shares[node] > 0 })
		})
		if name != check.Pending && stated[name] == nil && (receives || len(stated) == 0) {
			diff.Rows = append(diff.Rows, table.Row{About: name})
		}
	}
	if stated[check.Pending] != nil || slices.Contains(c.Split.Places, check.Pending) {
		diff.Rows = append(diff.Rows, table.Row{About: check.Pending, Stated: stated[check.Pending]})
	}
	return nil
}
