package verbs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

var placement = &check.Verb{
	Verb: plan.Verb{
		Name: "placement", Anchor: plan.BeforeTable, ShowsPlacement: true,
		Args:  args.InputsAnd(args.Replicas, args.Steps, args.Columns),
		Reads: karmadaReads,
	},
	Title: check.PlacementTitle,
	Run:   run((*claim).placement),
}

// karmadaReads lists the keys of the fields that decide where Karmada sends an object.
var karmadaReads = []string{"resourceSelectors", "placement", "priority", "preemption", "replicas", "parallelism", "resources", "taints", "resourceSummary"}

func (c *claim) placement() error {
	var overridden []string
	if c.table().Includes(check.ReplicasColumn) {
		overridden = []string{"replicas", "parallelism"}
	}
	staged, workload, err := c.forKarmada(overridden...)
	if err != nil {
		return err
	}
	var clusters []table.Column
	for _, cluster := range staged.Where(engine.Ref.IsCluster) {
		clusters = append(clusters, table.Column{Name: cluster.Name, Place: true})
	}
	known := slices.Concat([]table.Column{check.ReplicasColumn, check.StepColumn}, clusters, []table.Column{check.OutcomeColumn, check.PolicyColumn, check.GroupColumn})
	diff, err := table.Read(c.table(), known, clusters)
	if err != nil {
		return err
	}
	counts, err := c.counts(diff, workload)
	if err != nil {
		return err
	}
	c.Split, err = check.SplitOf(c.Context, staged, workload.Ref, counts)
	if len(counts) > 0 && (diag.IsInputError(err) || err == nil && !c.Split.Counted) {
		// Counts mean nothing to a kind with no replicas. That is a fault unless they are only a default.
		if plain, plainErr := check.SplitOf(c.Context, staged, workload.Ref, nil); plainErr == nil && !plain.Counted && !errors.Is(err, context.Canceled) {
			if c.Args.Own(args.Replicas) || len(c.Args.Replicas) == 0 {
				return diag.Invalidf("Karmada reads no replicas from %s", workload.Ref).
					WithHelp("drop `replicas`, and write yes or no for each cluster")
			}
			c.Split, counts, err = plain, nil, nil
		}
	}
	if err != nil {
		return err
	}
	c.fillPlacement(diff, counts)
	c.compare(diff)
	if c.ForSite {
		return c.Illustrate(c.Context, staged, counts)
	}
	return nil
}

// counts returns the replicas to schedule: the argument's, else the table's own. None means the workload's.
func (c *claim) counts(diff *table.Diff, workload *scenario.Object) ([]int32, error) {
	rows := diff.StatedRows()
	switch {
	case len(rows) > engine.MaxRows:
		diff.Report(diag.Newf(diag.Limit, rows[engine.MaxRows].Span, "the table has more than %d rows", engine.MaxRows))
		return nil, diag.ErrReported
	case len(c.Args.Steps) > 0 && (workload.Origin != scenario.Assumed || len(c.Args.Replicas) > 0):
		return c.oneCount()
	case len(c.Args.Replicas) > 0 || !diff.States(check.ReplicasColumn):
		return c.Args.Replicas, nil
	case len(c.Args.Steps) > 0:
		// A stand-in starts with the count of the first row.
		rows = rows[:min(len(rows), 1)]
	}
	if len(rows) == 1 && table.Value(diff.Cell(rows[0], check.ReplicasColumn)) == table.None {
		return nil, nil
	}
	var (
		counts []int32
		failed error
	)
	for _, row := range rows {
		cell := diff.Cell(row, check.ReplicasColumn)
		count, err := args.ParseCount(table.Value(cell))
		if invalid, ok := errors.AsType[*diag.InputError](err); ok {
			diff.Report(invalid.At(cell.Span))
			failed = diag.ErrReported
		}
		counts = append(counts, count)
	}
	return counts, failed
}

func (c *claim) fillPlacement(diff *table.Diff, counts []int32) {
	split, hasSteps := c.Split, len(c.Args.Steps) > 0
	if c.Directive.Table == nil && len(c.Args.Columns) == 0 {
		diff.Columns = split.FreshColumns(hasSteps)
	}
	var stated []string
	for _, column := range diff.Columns {
		if column.Place {
			stated = append(stated, column.Name)
		}
	}
	split.Order(stated)
	for i, place := range split.Places {
		if split.Any(func(outcome check.SplitBranch) bool { return outcome.Shares[i] > 0 }) {
			diff.Require(table.Column{Name: place, Place: true}, fmt.Sprintf("%s receives %s, and has no column", place, c.Subject))
		}
	}
	if split.Any(func(outcome check.SplitBranch) bool { return outcome.Failure != "" }) {
		diff.Require(check.OutcomeColumn, "")
	}

	paired := c.pairRows(diff, counts, len(split.Rows))
	for i, row := range split.Rows {
		truth := table.Row{About: "the workload as written", Stated: paired[i], Cells: split.Cells(row, diff.Columns)}
		truth.Tie = len(row.Outcomes) > 1
		if hasSteps {
			truth.About = fmt.Sprintf("step %d (%s)", i, row.Label)
			if i == 0 {
				truth.About = "the start"
			}
		} else if split.Counted {
			truth.About = replicasInWords(row.Replicas)
		}
		if truth.Stated != nil && diff.States(check.StepColumn) {
			split.Rows[i].Label = diff.Cell(truth.Stated, check.StepColumn).Text
		}
		if !diff.States(check.OutcomeColumn) {
			truth.Untold = row.Outcomes[len(row.Outcomes)-1].Failure
		}
		diff.Rows = append(diff.Rows, truth)
	}
}

func replicasInWords(count int) string {
	if count == 1 {
		return "1 replica"
	}
	return fmt.Sprintf("%d replicas", count)
}

// pairRows finds the stated row for each result: by its count where the table has them, else by position.
// A row with a count that was not asked for is rewritten if a result lacks a row, and otherwise removed.
func (c *claim) pairRows(diff *table.Diff, counts []int32, results int) []*page.Row {
	paired, free := make([]*page.Row, results), diff.StatedRows()
	byCount := len(counts) > 0 && len(c.Args.Steps) == 0 && diff.States(check.ReplicasColumn)
	for i := 0; byCount && i < len(counts); i++ {
		wanted := strconv.Itoa(int(counts[i]))
		if at := slices.IndexFunc(free, func(row *page.Row) bool { return table.Value(diff.Cell(row, check.ReplicasColumn)) == wanted }); at >= 0 {
			paired[i] = free[at]
			free = slices.Delete(free, at, at+1)
		}
	}
	for i := range paired {
		at := slices.IndexFunc(free, func(row *page.Row) bool {
			_, annotated := diff.OwnText(row)
			return !annotated || !byCount // an author's note is about the count that it stands by
		})
		if paired[i] == nil && at >= 0 {
			paired[i] = free[at]
			free = slices.Delete(free, at, at+1)
		}
	}
	diff.Surplus = free
	return paired
}
