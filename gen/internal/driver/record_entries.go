package driver

import (
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// frame translates between spans and the places of a record, for one copy of an example.
type frame struct {
	// texts are the example's blocks and files.
	texts []diag.TextID
	// stated is what the page states, table is set if that is one, and anchor stands for anything else.
	stated, anchor diag.Span
	table          *page.Table
	lines          *diag.Lines
}

func (f frame) placeOf(in diag.TextID, span diag.Span) record.Place {
	if i := slices.Index(f.texts, in); i >= 0 {
		return record.Place{Text: uint16(i + 1), From: uint32(span.Start), To: uint32(span.End)}
	}
	if in != 0 || !f.stated.Contains(span.Start) {
		return record.Place{}
	}
	place := record.Place{Line: uint32(f.lines.Number(span.Start) - f.lines.Number(f.stated.Start) + 1)}
	place.Cell = uint16(slices.IndexFunc(f.cellsOf(place), func(cell page.Cell) bool { return cell.Span == span }) + 1)
	return place
}

func (f frame) cellsOf(place record.Place) []page.Cell {
	if f.table != nil {
		if rows := append([]page.Row{f.table.Header, f.table.Delimiter}, f.table.Rows...); int(place.Line) <= len(rows) {
			return rows[place.Line-1].Cells
		}
	}
	return nil
}

func (f frame) spanOf(place record.Place) (diag.TextID, diag.Span) {
	switch {
	case place.Text > 0 && int(place.Text) <= len(f.texts):
		return f.texts[place.Text-1], diag.Span{Start: int(place.From), End: int(max(place.From, place.To))}
	case place.Line == 0 || f.lines == nil:
		return 0, f.anchor
	case place.Cell > 0 && int(place.Cell) <= len(f.cellsOf(place)):
		return 0, f.cellsOf(place)[place.Cell-1].Span
	}
	line := f.lines.Span(min(f.lines.Number(f.stated.Start)+int(place.Line)-1, f.lines.Number(f.stated.End)))
	return 0, diag.Span{Start: max(line.Start, f.stated.Start), End: min(line.End, f.stated.End)}
}

// findingsOf keeps no fixes: only a release's own programs may rewrite its pages.
func (f frame) findingsOf(diagnostics []diag.Diagnostic) (findings []record.Finding) {
	for _, found := range diagnostics {
		finding := record.Finding{
			Rule: string(found.Rule), At: f.placeOf(found.In, found.Span), Message: found.Message,
			Stated: found.Stated, Actual: found.Actual, Help: found.Help, Uncertain: found.Uncertain, Detail: found.Detail,
		}
		if finding.At.Text > 0 {
			finding.About = found.About
		}
		if found.In != diag.Nowhere && !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (f frame) diagnosticsOf(findings []record.Finding, versions engine.Versions) (diagnostics []diag.Diagnostic) {
	for _, finding := range findings {
		found := diag.Diagnostic{
			Rule: diag.Rule(finding.Rule), Message: finding.Message + " (recorded with " + versions.Karmada + ")", Stated: finding.Stated,
			Actual: finding.Actual, Help: finding.Help, Uncertain: finding.Uncertain, About: finding.About, Detail: finding.Detail,
		}
		if _, known := Severities[found.Rule]; !known {
			found.Rule, found.Uncertain = diag.Diverged, true // a later docproof made the record
		}
		found.In, found.Span = f.spanOf(finding.At)
		diagnostics = append(diagnostics, found)
	}
	return diagnostics
}

func recordedResult(result check.Result) record.Result {
	made := record.Result{Subject: record.ObjectOf(result.Subject), Message: result.Message}
	if actual := result.Actual; len(actual.Header) > 0 {
		made.Table = append([][]string{actual.Header}, actual.Rows...)
	} else if len(actual.Rows) > 0 {
		made.Text = actual.Rows[0][0]
	}
	for _, input := range result.Inputs {
		made.Inputs = append(made.Inputs, record.Input{Object: record.ObjectOf(input.Ref), Origin: string(input.Origin), Traits: input.Traits})
	}
	if result.Split == nil {
		return made
	}
	made.Split = &record.Split{Places: result.Split.Places, Whole: !result.Split.Counted}
	for _, row := range result.Split.Rows {
		kept := record.Row{Replicas: row.Replicas}
		if row.Label != strconv.Itoa(row.Replicas) {
			kept.Step = row.Label
		}
		for _, o := range row.Outcomes {
			kept.Outcomes = append(kept.Outcomes, record.Branch{Shares: o.Shares, Policy: o.Policy, Group: o.Group, Failure: o.Failure, Idle: o.Idle})
		}
		made.Split.Rows = append(made.Split.Rows, kept)
	}
	return made
}

func replayedResult(recorded record.Result, versions engine.Versions) check.Result {
	result := check.Result{Subject: recorded.Subject.Ref(), Message: recorded.Message, Versions: versions}
	if len(recorded.Table) > 0 {
		result.Actual = table.Text{Header: recorded.Table[0], Rows: recorded.Table[1:]}
	} else if recorded.Text != "" {
		result.Actual = table.Text{Rows: [][]string{{recorded.Text}}}
	}
	for _, input := range recorded.Inputs {
		result.Inputs = append(result.Inputs, scenario.Input{Object: engine.Object{Ref: input.Object.Ref()}, Origin: scenario.Origin(input.Origin), Traits: input.Traits})
	}
	if len(result.Inputs) > 0 {
		result.Evidence = &scenario.Evidence{Inputs: result.Inputs}
	}
	if recorded.Split == nil {
		return result
	}
	result.Split = &check.Split{Places: recorded.Split.Places, Counted: !recorded.Split.Whole}
	for _, kept := range recorded.Split.Rows {
		row := check.SplitRow{Label: kept.Step, Replicas: kept.Replicas, Whole: recorded.Split.Whole}
		if row.Label == "" {
			row.Label = strconv.Itoa(kept.Replicas)
		}
		for _, o := range kept.Outcomes {
			row.Outcomes = append(row.Outcomes, check.SplitBranch{Shares: o.Shares, Policy: o.Policy, Group: o.Group, Failure: o.Failure, Idle: o.Idle})
		}
		result.Split.Rows = append(result.Split.Rows, row)
	}
	return result
}
