package release

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

// frame translates between results and the entries of a record, for one copy of a case.
type frame struct {
	check.Recording
	// anchor stands for any place that is not in the case's texts, nor in what it states.
	anchor     diag.Span
	lines      *diag.Lines
	severities project.Severities
}

// entryOf takes the result of a case as a whole, and then any computed ones.
func (f frame) entryOf(results []check.Result) record.Entry {
	whole, counts := results[0], results[0].Counts
	entry := record.Entry{
		About: f.About, Status: string(whole.Status), Reason: whole.Reason.Text, Code: string(whole.Reason.Code), Findings: f.findingsOf(whole.Diagnostics),
		Counts: record.Counts{
			Objects: counts.Objects, Admitted: counts.Admitted, Partial: counts.Partial, WithoutCRD: counts.WithoutCRD,
			Policies: counts.Policies, PoliciesRun: counts.PoliciesRun,
		},
	}
	for _, gap := range whole.Gaps {
		entry.Unchecked = append(entry.Unchecked, record.Gap{At: f.placeOf(0, gap.Span), Reason: gap.Reason.Text, Code: string(gap.Reason.Code)})
	}
	if len(whole.Actual.Rows) > 0 {
		entry.Results = append(entry.Results, recordedResult(whole))
	}
	for _, computed := range results[1:] {
		made := recordedResult(computed)
		made.At = f.placeOf(0, computed.Span)
		entry.Results = append(entry.Results, made)
	}
	return entry
}

// resultsOf is the inverse of entryOf.
func (f frame) resultsOf(entry record.Entry, versions engine.Versions) []check.Result {
	whole := check.Result{Versions: versions}
	var computed []check.Result
	for _, recorded := range entry.Results {
		result := replayedResult(recorded, versions)
		if recorded.At == (record.Place{}) {
			whole = result
			continue
		}
		result.Status = check.Computed
		_, result.Span = f.spanOf(recorded.At)
		computed = append(computed, result)
	}
	whole.Status, whole.Reason = statusOf(entry)
	whole.Diagnostics = f.diagnosticsOf(entry.Findings, versions)
	counts := entry.Counts
	whole.Counts = check.Counts{
		Objects: counts.Objects, Admitted: counts.Admitted, Partial: counts.Partial, WithoutCRD: counts.WithoutCRD,
		Policies: counts.Policies, PoliciesRun: counts.PoliciesRun,
	}
	for _, gap := range entry.Unchecked {
		_, span := f.spanOf(gap.At)
		whole.Gaps = append(whole.Gaps, plan.Gap{Span: span, Reason: reasonOf(gap.Code, gap.Reason)})
	}
	if f.Trim != nil {
		whole = f.Trim(whole)
	}
	return append([]check.Result{whole}, computed...)
}

// statusOf leaves an entry unchecked if it has a status that this docproof does not know, or has failed with no finding.
func statusOf(entry record.Entry) (check.Status, reason.Reason) {
	status := check.Status(entry.Status)
	switch {
	case status == check.Verified || status == check.Admitted:
		return status, reason.Reason{}
	case (status == check.Failed || status == "") && len(entry.Findings) > 0:
		return status, reason.Reason{}
	case status != check.Partial:
		status = check.Unchecked
	}
	return status, reasonOf(entry.Code, cmp.Or(entry.Reason, "it was not verified when it was recorded"))
}

func reasonOf(code, text string) reason.Reason {
	return reason.Reason{Code: cmp.Or(reason.Code(code), reason.Recorded), Text: text}
}

func (f frame) placeOf(in diag.TextID, span diag.Span) record.Place {
	if i := slices.Index(f.Texts, in); i >= 0 {
		return record.Place{Text: uint16(i + 1), From: uint32(span.Start), To: uint32(span.End)}
	}
	if in != 0 || !f.Stated.Contains(span.Start) {
		return record.Place{}
	}
	place := record.Place{Line: uint32(f.lines.Number(span.Start) - f.lines.Number(f.Stated.Start) + 1)}
	place.Cell = uint16(slices.IndexFunc(f.cellsOf(place), func(cell page.Cell) bool { return cell.Span == span }) + 1)
	return place
}

func (f frame) cellsOf(place record.Place) []page.Cell {
	if f.Table != nil {
		if rows := append([]page.Row{f.Table.Header, f.Table.Delimiter}, f.Table.Rows...); int(place.Line) <= len(rows) {
			return rows[place.Line-1].Cells
		}
	}
	return nil
}

func (f frame) spanOf(place record.Place) (diag.TextID, diag.Span) {
	switch {
	case place.Text > 0 && int(place.Text) <= len(f.Texts):
		return f.Texts[place.Text-1], diag.Span{Start: int(place.From), End: int(max(place.From, place.To))}
	case place.Line == 0 || f.Stated == diag.Span{}:
		return 0, f.anchor
	case place.Cell > 0 && int(place.Cell) <= len(f.cellsOf(place)):
		return 0, f.cellsOf(place)[place.Cell-1].Span
	}
	line := f.lines.Span(min(f.lines.Number(f.Stated.Start)+int(place.Line)-1, f.lines.Number(f.Stated.End)))
	return 0, diag.Span{Start: max(line.Start, f.Stated.Start), End: min(line.End, f.Stated.End)}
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
		if _, known := f.severities[found.Rule]; !known {
			found.Rule, found.Uncertain = diag.Diverged, true // a later docproof made the record
		}
		found.In, found.Span = f.spanOf(finding.At)
		diagnostics = append(diagnostics, found)
	}
	return diagnostics
}
