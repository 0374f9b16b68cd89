package claim

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

var (
	nodeColumn     = column{name: "node"}
	eligibleColumn = column{name: "eligible"}
	weightColumn   = column{name: "weight"}
	scoreColumn    = column{name: "score"}
	totalColumn    = column{name: "total"}
	podsColumn     = column{name: "pods"}
	reasonColumn   = column{name: "reason"}
)

const pending = "(pending)"

func (t *trial) nodes(ctx context.Context) error {
	placement, err := t.placePods(ctx)
	if err != nil {
		return err
	}
	s, err := t.newSheet(
		[]column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, totalColumn, podsColumn, reasonColumn},
		[]column{nodeColumn, eligibleColumn, weightColumn, scoreColumn, podsColumn},
		func(c column) bool { return c != nodeColumn && c != authors })
	if err != nil {
		return err
	}
	if !s.has(nodeColumn) || len(s.statedRows()) > 0 && !s.states(nodeColumn) {
		return example.Lacks("the table has no `node` column")
	}
	t.Split = splitOfPods(placement)
	if err := s.listNodes(); err != nil {
		return err
	}
	var listed []string
	for _, row := range s.rows {
		listed = append(listed, row.about)
	}
	t.Split.order(listed)
	s.fillNodes(placement)
	s.judge()
	return nil
}

func (t *trial) placePods(ctx context.Context) (*engine.PodPlacement, error) {
	written, err := t.assemble(ctx)
	if err != nil {
		return nil, err
	}
	staged, err := written.ForScheduler()
	if err != nil {
		return nil, err
	}
	workload, err := staged.Pick("workload", engine.Ref.IsTemplate)
	if err != nil {
		return nil, err
	}
	counts, err := t.oneCount()
	if err != nil {
		return nil, err
	}
	question := engine.PlacePods{Workload: workload.Ref}
	if len(counts) == 1 && (t.Arguments.Own("replicas") || workload.Kind != "Pod") {
		question.Replicas = &counts[0]
	}
	evidence, err := staged.PlacePods(ctx, question)
	if err != nil {
		return nil, err
	}
	if t.Subject = workload.Ref; t.ForSite {
		t.Evidence = evidence
	}
	return evidence.Result.Pods, nil
}

func splitOfPods(placement *engine.PodPlacement) *Split {
	split := &Split{Counted: true, Rows: []SplitRow{{}}}
	for _, verdict := range placement.Nodes {
		split.Places = append(split.Places, verdict.Node)
	}
	anyPending := slices.ContainsFunc(placement.Spreads, func(spread engine.Spread) bool { return spread.Pending > 0 })
	if anyPending {
		split.Places = append(split.Places, pending)
	}
	row := &split.Rows[0]
	for _, spread := range placement.Spreads {
		outcome := Outcome{Shares: slices.Clone(spread.Pods)}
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
func (s *sheet) listNodes() error {
	names := append(slices.Clone(s.Split.Places), pending)
	stated := map[string]*page.Row{}
	for _, row := range s.statedRows() {
		cell := s.cell(row, nodeColumn)
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, cell.Text) })
		switch {
		case at < 0:
			s.note(diag.Newf(diag.Directive, cell.Span, "the example has no node %q", cell.Text).WithHelp(spelling.Hint(cell.Text, slices.Compact(names))))
			return errNoted
		case stated[names[at]] != nil:
			s.note(diag.Newf(diag.Directive, cell.Span, "the table has two rows for %s", cell.Text))
			return errNoted
		}
		if stated[names[at]] = row; names[at] != pending {
			s.rows = append(s.rows, sheetRow{about: names[at], stated: row})
		}
	}
	for i, name := range s.Split.Places {
		receives := s.Split.any(func(outcome Outcome) bool { return outcome.Shares[i] > 0 })
		if name != pending && stated[name] == nil && (receives || len(stated) == 0) {
			s.rows = append(s.rows, sheetRow{about: name})
		}
	}
	if stated[pending] != nil || slices.Contains(s.Split.Places, pending) {
		s.rows = append(s.rows, sheetRow{about: pending, stated: stated[pending]})
	}
	return nil
}

func (s *sheet) fillNodes(placement *engine.PodPlacement) {
	index := map[string]int{}
	for i, verdict := range placement.Nodes {
		index[verdict.Node] = i
	}
	podsOf := func(spread engine.Spread) []int {
		var pods []int
		for _, row := range s.rows {
			if row.about != pending {
				pods = append(pods, spread.Pods[index[row.about]])
			}
		}
		return pods
	}
	spreads := slices.Clone(placement.Spreads)
	slices.SortStableFunc(spreads, func(a, b engine.Spread) int { return slices.Compare(podsOf(b), podsOf(a)) })

	// values holds, for each row and column, its text in each outcome that the table can tell apart.
	values := make([][]string, len(s.rows)*len(s.columns))
	seen := map[string]bool{}
	for _, spread := range spreads {
		verdicts := placement.Nodes
		if spread.Nodes != nil {
			verdicts = spread.Nodes
		}
		var texts []string
		for _, row := range s.rows {
			for _, c := range s.columns {
				texts = append(texts, nodeText(c, row.about, verdicts[index[row.about]], spread.Pods[index[row.about]], spread))
			}
		}
		if key := strings.Join(texts, "\n"); !seen[key] {
			seen[key] = true
			for i, text := range texts {
				values[i] = append(values[i], text)
			}
		}
	}
	for i := range s.rows {
		s.rows[i].tie, s.rows[i].cells = len(seen) > 1, map[column]cell{}
		for j, c := range s.columns {
			truth := s.nodeCell(c, values[i*len(s.columns)+j], placement)
			if c == reasonColumn && s.rows[i].about == pending && truth.accepts == nil {
				// The nodes' own rows give the reasons, so this one need not.
				truth.accepts = func(stated string) bool { return stated == none || stated == "" }
			}
			s.rows[i].cells[c] = truth
		}
	}
}

func (s *sheet) nodeCell(c column, values []string, placement *engine.PodPlacement) cell {
	truth := cell{text: either(values)}
	switch {
	case c == nodeColumn || c == authors:
	case c == podsColumn && placement.Sampled:
		s.Reason = "a live scheduler shows only some outcomes of a tie; those seen were compared"
		truth.accepts = func(stated string) bool {
			return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(strings.Split(stated, " or "), value) })
		}
	case c != podsColumn && !placement.Scored:
		s.Reason = "a live scheduler does not show its filters and scores; only the pods were compared"
		truth = cell{text: none, accepts: anything}
	case c == reasonColumn && truth.text != none:
		truth = eitherMessage(values)
	case truth.text == none:
		truth.accepts = func(stated string) bool { return stated == "" }
	}
	return truth
}

func nodeText(c column, node string, verdict engine.NodeVerdict, pods int, spread engine.Spread) string {
	if node == pending {
		verdict, pods = engine.NodeVerdict{Reason: spread.PendingReason}, spread.Pending
	}
	switch {
	case c == authors:
		return ""
	case c == nodeColumn:
		return node
	case c == podsColumn:
		return strconv.Itoa(pods)
	case c == reasonColumn:
		return cmp.Or(verdict.Reason, none)
	case c == eligibleColumn && node != pending:
		return yesOrNo(verdict.Eligible)
	case !verdict.Eligible:
		return none
	case c == weightColumn:
		return strconv.FormatInt(verdict.Weight, 10)
	case c == scoreColumn:
		return strconv.FormatInt(verdict.Score, 10)
	}
	return strconv.FormatInt(verdict.Total, 10)
}
