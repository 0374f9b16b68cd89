package claim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

var (
	replicasColumn = column{name: "replicas"}
	stepColumn     = column{name: "step"}
	outcomeColumn  = column{name: "outcome"}
	policyColumn   = column{name: "policy"}
	groupColumn    = column{name: "group"}
)

const scheduled = "scheduled"

func (t *trial) placement(ctx context.Context) error {
	staged, workload, err := t.forKarmada(ctx)
	if err != nil {
		return err
	}
	var clusters []column
	for _, cluster := range staged.Where(engine.Ref.IsCluster) {
		clusters = append(clusters, column{name: cluster.Name, place: true})
	}
	known := slices.Concat([]column{replicasColumn, stepColumn}, clusters, []column{outcomeColumn, policyColumn, groupColumn})
	s, err := t.newSheet(known, clusters, func(c column) bool { return c != replicasColumn && c != stepColumn && c != authors })
	if err != nil {
		return err
	}
	counts, err := s.counts(workload)
	if err != nil {
		return err
	}
	t.Split, err = propagate(ctx, staged, workload.Ref, counts)
	if len(counts) > 0 && (isObstacle(err) || err == nil && !t.Split.Counted) {
		// Counts mean nothing to a kind with no replicas. That is a fault unless they are only a default.
		if plain, plainErr := propagate(ctx, staged, workload.Ref, nil); plainErr == nil && !plain.Counted && !errors.Is(err, context.Canceled) {
			if t.Arguments.Own("replicas") || len(t.Arguments.Replicas) == 0 {
				return example.Lacks("Karmada reads no replicas from %s", workload.Ref).
					WithHelp("drop `replicas`, and write yes or no for each cluster")
			}
			t.Split, counts, err = plain, nil, nil
		}
	}
	if err != nil {
		return err
	}
	s.fillPlacement(counts)
	s.judge()
	if t.ForSite {
		return t.illustrate(ctx, staged, counts)
	}
	return nil
}

// counts returns the replicas to schedule: the argument's, else the table's own. None means the workload's.
func (s *sheet) counts(workload *example.Member) ([]int32, error) {
	rows := s.statedRows()
	switch {
	case len(rows) > engine.MaxRows:
		s.note(diag.Newf(diag.Limit, rows[engine.MaxRows].Span, "the table has more than %d rows", engine.MaxRows))
		return nil, errNoted
	case len(s.Arguments.Steps) > 0 && (workload.Origin != example.Assumed || len(s.Arguments.Replicas) > 0):
		return s.oneCount()
	case len(s.Arguments.Replicas) > 0 || !s.states(replicasColumn):
		return s.Arguments.Replicas, nil
	case len(s.Arguments.Steps) > 0:
		// A stand-in starts with the count of the first row.
		rows = rows[:min(len(rows), 1)]
	}
	if len(rows) == 1 && s.cell(rows[0], replicasColumn).Text == none {
		return nil, nil
	}
	var (
		counts []int32
		failed error
	)
	for _, row := range rows {
		cell := s.cell(row, replicasColumn)
		count, err := example.ParseCount(cell.Text)
		if obstacle, ok := errors.AsType[*example.Obstacle](err); ok {
			note, _ := obstacle.Note(cell.Span)
			s.note(note)
			failed = errNoted
		}
		counts = append(counts, count)
	}
	return counts, failed
}

func (s *sheet) fillPlacement(counts []int32) {
	split, hasSteps := s.Split, len(s.Arguments.Steps) > 0
	if s.table == nil && len(s.Arguments.Columns) == 0 {
		s.columns = split.freshColumns(hasSteps)
	}
	var stated []string
	for _, c := range s.columns {
		if c.place {
			stated = append(stated, c.name)
		}
	}
	split.order(stated)
	for i, place := range split.Places {
		if split.any(func(outcome Outcome) bool { return outcome.Shares[i] > 0 }) {
			s.require(column{name: place, place: true}, fmt.Sprintf("%s receives %s, and has no column", place, s.Subject))
		}
	}
	if split.any(func(outcome Outcome) bool { return outcome.Failure != "" }) {
		s.require(outcomeColumn, "")
	}

	paired := s.pairRows(counts, len(split.Rows))
	for i, row := range split.Rows {
		truth := sheetRow{about: "the workload as written", stated: paired[i], cells: split.cells(row, s.columns)}
		truth.tie = len(row.Outcomes) > 1
		if hasSteps {
			truth.about = fmt.Sprintf("step %d (%s)", i, row.Label)
			if i == 0 {
				truth.about = "the start"
			}
		} else if split.Counted {
			truth.about = replicasInWords(row.Replicas)
		}
		if truth.stated != nil && s.states(stepColumn) {
			split.Rows[i].Label = s.cell(truth.stated, stepColumn).Text
		}
		if !s.states(outcomeColumn) {
			truth.untold = row.Outcomes[len(row.Outcomes)-1].Failure
		}
		s.rows = append(s.rows, truth)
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
func (s *sheet) pairRows(counts []int32, results int) []*page.Row {
	paired, free := make([]*page.Row, results), s.statedRows()
	for i := 0; i < len(counts) && len(s.Arguments.Steps) == 0 && s.states(replicasColumn); i++ {
		wanted := strconv.Itoa(int(counts[i]))
		if at := slices.IndexFunc(free, func(row *page.Row) bool { return s.cell(row, replicasColumn).Text == wanted }); at >= 0 {
			paired[i] = free[at]
			free = slices.Delete(free, at, at+1)
		}
	}
	for i := range paired {
		if paired[i] == nil && len(free) > 0 {
			paired[i], free = free[0], free[1:]
		}
	}
	s.surplus = free
	return paired
}

func (s *Split) any(test func(Outcome) bool) bool {
	return slices.ContainsFunc(s.Rows, func(row SplitRow) bool { return slices.ContainsFunc(row.Outcomes, test) })
}

// freshColumns are those of a table that docproof writes from nothing.
func (s *Split) freshColumns(hasSteps bool) []column {
	var columns []column
	if hasSteps {
		columns = append(columns, stepColumn)
	} else if s.Counted {
		columns = append(columns, replicasColumn)
	}
	for _, place := range s.Places {
		columns = append(columns, column{name: place, place: true})
	}
	if s.any(func(outcome Outcome) bool { return outcome.Failure != "" || outcome.Idle != "" }) {
		columns = append(columns, outcomeColumn)
	}
	return columns
}

// cells words a row. Outcomes that look alike in these columns count as one.
func (s *Split) cells(row SplitRow, columns []column) map[column]cell {
	var visible [][]string
	for _, outcome := range row.Outcomes {
		var texts []string
		for _, c := range columns {
			texts = append(texts, s.text(row, outcome, c))
		}
		if !slices.ContainsFunc(visible, func(other []string) bool { return slices.Equal(other, texts) }) {
			visible = append(visible, texts)
		}
	}
	cells := map[column]cell{}
	for i, c := range columns {
		var values []string
		for _, texts := range visible {
			values = append(values, texts[i])
		}
		truth := cell{text: either(values)}
		switch c {
		case stepColumn:
			truth.accepts = anything
		case outcomeColumn:
			truth = eitherMessage(values)
		case policyColumn:
			truth.accepts = func(stated string) bool { return namesPolicy(stated, truth.text, row.Outcomes[0].PolicyKind) }
		}
		cells[c] = truth
	}
	return cells
}

// namesPolicy accepts a policy's name with its kind, and a word for no policy.
func namesPolicy(stated, name, kind string) bool {
	return stated == kind+"/"+name || name == none && strings.EqualFold(stated, "none")
}

func (s *Split) text(row SplitRow, outcome Outcome, c column) string {
	switch {
	case c.place && s.Counted && !row.Whole:
		return strconv.Itoa(outcome.Shares[slices.Index(s.Places, c.name)])
	case c.place:
		return yesOrNo(outcome.Shares[slices.Index(s.Places, c.name)] > 0)
	case c == stepColumn:
		return row.Label
	case c == replicasColumn && s.Counted && !row.Whole && !row.Unread:
		return strconv.Itoa(row.Replicas)
	case c == outcomeColumn:
		return cmp.Or(outcome.Failure, outcome.Idle, scheduled)
	case c == policyColumn:
		return cmp.Or(outcome.Policy, none)
	case c == groupColumn:
		return cmp.Or(outcome.Group, none)
	case c == authors:
		return ""
	}
	return none
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// Table words a split that has a row for each replica count.
func (s *Split) Table() Table {
	fresh := sheet{columns: s.freshColumns(false)}
	for _, row := range s.Rows {
		fresh.rows = append(fresh.rows, sheetRow{cells: s.cells(row, fresh.columns)})
	}
	return fresh.actual()
}

// Compute records where a policy with no directive sends a workload.
func Compute(ctx context.Context, staged *example.Example, workload engine.Ref, forSite bool) (Proof, error) {
	proof := Proof{Status: Computed, Subject: workload, Settings: staged.Arguments.Settings}
	split, err := propagate(ctx, staged, workload, nil)
	if err != nil {
		return proof, err
	}
	if proof.Split, proof.Actual = split, split.Table(); forSite {
		err = proof.illustrate(ctx, staged, nil)
	}
	return proof, err
}
