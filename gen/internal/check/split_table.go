package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/table"
)

// The columns of a split's table, beside one for each place.
var (
	ReplicasColumn = table.Column{Name: "replicas", Numeric: true, Input: true}
	StepColumn     = table.Column{Name: "step", Input: true, Free: true}
	OutcomeColumn  = table.Column{Name: "outcome", Free: true, Message: true}
	PolicyColumn   = table.Column{Name: "policy"}
	GroupColumn    = table.Column{Name: "group"}
)

const suspendedTo = "scheduled, but dispatching is suspended to "

// Any reports whether some outcome of some row passes a test.
func (s *Split) Any(test func(SplitBranch) bool) bool {
	return slices.ContainsFunc(s.Rows, func(row SplitRow) bool { return slices.ContainsFunc(row.Outcomes, test) })
}

// FreshColumns are those of a table that docproof writes from nothing.
func (s *Split) FreshColumns(hasSteps bool) []table.Column {
	var columns []table.Column
	if hasSteps {
		columns = append(columns, StepColumn)
	} else if s.Counted {
		columns = append(columns, ReplicasColumn)
	}
	for _, place := range s.Places {
		columns = append(columns, table.Column{Name: place, Place: true})
	}
	if s.Any(func(outcome SplitBranch) bool {
		return outcome.Failure != "" || outcome.Idle != "" || outcome.Suspended != nil
	}) {
		columns = append(columns, OutcomeColumn)
	}
	return columns
}

// Cells words a row. Outcomes that look alike in these columns count as one.
func (s *Split) Cells(row SplitRow, columns []table.Column) map[table.Column]table.Cell {
	var visible [][]string
	for _, outcome := range row.Outcomes {
		var texts []string
		for _, column := range columns {
			texts = append(texts, s.text(row, outcome, column))
		}
		if !slices.ContainsFunc(visible, func(other []string) bool { return slices.Equal(other, texts) }) {
			visible = append(visible, texts)
		}
	}
	cells := map[table.Column]table.Cell{}
	for i, column := range columns {
		var values []string
		for _, texts := range visible {
			values = append(values, texts[i])
		}
		truth := table.Cell{Text: table.Either(values)}
		switch column {
		case StepColumn:
			truth.Accepts = table.Anything
		case OutcomeColumn:
			truth = table.EitherMessage(values)
			if !slices.ContainsFunc(values, func(text string) bool { return !strings.HasPrefix(text, suspendedTo) && text != table.Scheduled }) {
				// That is true too, and the rule no-effect asks for the rest.
				truth = truth.Or(table.Scheduled)
			}
		case PolicyColumn:
			truth.Accepts = func(stated string) bool { return NamesPolicy(stated, truth.Text, row.Outcomes[0].PolicyKind) }
		}
		cells[column] = truth
	}
	return cells
}

// NamesPolicy accepts a policy's name with its kind, and a word for no policy.
func NamesPolicy(stated, name, kind string) bool {
	return stated == kind+"/"+name || name == table.None && strings.EqualFold(stated, "none")
}

func (s *Split) text(row SplitRow, outcome SplitBranch, column table.Column) string {
	switch {
	case column.Place && s.Counted && !row.Whole:
		return strconv.Itoa(outcome.Shares[slices.Index(s.Places, column.Name)])
	case column.Place:
		return YesOrNo(outcome.Shares[slices.Index(s.Places, column.Name)] > 0)
	case column == StepColumn:
		return row.Label
	case column == ReplicasColumn && s.Counted && !row.Whole && !row.Unread:
		return strconv.Itoa(row.Replicas)
	case column == OutcomeColumn:
		if outcome.Suspended != nil && outcome.Failure == "" {
			return suspendedTo + strings.Join(outcome.Suspended, ", ")
		}
		return cmp.Or(outcome.Failure, outcome.Idle, table.Scheduled)
	case column == PolicyColumn:
		return cmp.Or(outcome.Policy, table.None)
	case column == GroupColumn:
		return cmp.Or(outcome.Group, table.None)
	case column == table.Authors:
		return ""
	}
	return table.None
}

// YesOrNo words a cell of a kind with no replicas.
func YesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// Table words a split that has a row for each replica count.
func (s *Split) Table() table.Text { return s.TableOf(s.FreshColumns(false)) }

// TableOf words a split in some columns.
func (s *Split) TableOf(columns []table.Column) table.Text {
	fresh := table.Diff{Columns: columns}
	for _, row := range s.Rows {
		fresh.Rows = append(fresh.Rows, table.Row{Cells: s.Cells(row, fresh.Columns)})
	}
	return fresh.Actual()
}
