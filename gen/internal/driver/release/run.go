package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Log is what records have had to do with a file.
type Log struct {
	// Entries are what a record would hold of the file.
	Entries []Entry
	// Unanswered are the cases that no engine or record is of the release for.
	Unanswered []diag.Span
	// Records lists those that have answered for the file.
	Records []engine.Versions
}

// Entry is how a case came out, as it goes into the record of the engine that gave it.
type Entry struct {
	Versions engine.Versions
	Key      string
	record.Entry
}

// Run gives a case the results of the release that it describes.
func (f *File) Run(pass *check.Pass, c check.Case) ([]check.Result, error) {
	// A case that is at fault may name a release that could not be chosen.
	b := cmp.Or(f.chosen[c.Release], f.chosen[""])
	results, err := f.answer(pass, c, b)
	if err != nil {
		return nil, err
	}
	stamp(results, b.Engine.Versions())
	if c.Finish != nil {
		return c.Finish(pass, results)
	}
	return results, nil
}

func stamp(results []check.Result, versions engine.Versions) {
	for i := range results {
		results[i].Versions = cmp.Or(results[i].Versions, versions)
	}
}

func (f *File) answer(pass *check.Pass, c check.Case, b *backend) ([]check.Result, error) {
	if c.Key == nil {
		return c.Run(pass)
	}
	// The usual page pays nothing for keys.
	if b.record == nil && !b.keeps {
		return f.runIfAble(pass, c, b)
	}
	key, err := c.Key()
	if err != nil {
		return nil, err
	}
	in := frame{Recording: c.Recording, anchor: c.Span, lines: pass.Page.Lines(), severities: pass.Page.Project.Severities}
	var before record.Entry
	var isRecorded bool
	if b.record != nil {
		before, isRecorded = b.record.Examples[key]
	}
	if isRecorded && !b.Runs {
		if !slices.Contains(f.Records, b.record.Versions()) {
			f.Records = append(f.Records, b.record.Versions())
		}
		return in.resultsOf(before, b.record.Versions()), nil
	}
	results, err := f.runIfAble(pass, c, b)
	switch {
	case err != nil || !b.Runs:
	case b.keeps:
		f.Entries = append(f.Entries, Entry{b.Engine.Versions(), key, in.entryOf(results)})
	case isRecorded:
		verify(pass.Page, b, key, c.Span, in.entryOf(in.resultsOf(before, b.record.Versions())), in.entryOf(results))
	}
	return results, err
}

// runIfAble leaves a case unchecked if it needs an engine of its own release, and there is none.
func (f *File) runIfAble(pass *check.Pass, c check.Case, b *backend) ([]check.Result, error) {
	if !b.Runs {
		f.Unanswered = append(f.Unanswered, c.Span)
	}
	if b.Runs || c.Recording.Estimates {
		return c.Run(pass)
	}
	return []check.Result{{Status: check.Unchecked, Reason: b.Unanswered, Unanswered: true}}, nil
}

// verify reports a recorded entry that is not what the engine has now given.
func verify(p *plan.Page, b *backend, key string, at diag.Span, before, now record.Entry) {
	recorded, actual := gistOf(p, before), gistOf(p, now)
	if before.Status == string(check.Unchecked) || now.Status == string(check.Unchecked) || recorded == actual {
		return
	}
	p.Report(diag.Diagnostic{
		Rule: diag.StaleRecord, Span: at, Detail: key,
		Message: fmt.Sprintf("Karmada %s does not give what %s has for this %s", b.Engine.Versions().Karmada, p.Project.Display(p.Project.RecordFile(b.Release)), now.About),
		Actual:  actual, Help: "the record has\n" + recorded + "\nrun `docproof record` with the same --live folder",
	})
}

// gistOf is the part of an entry that two runs must agree on. It leaves out docproof's wording and its warnings.
func gistOf(p *plan.Page, entry record.Entry) string {
	lines := []string{cmp.Or(entry.Status, string(check.Failed))}
	// How much of a result is judged is docproof's choice, and may have changed since.
	if entry.Status == string(check.Partial) && entry.Counts == (record.Counts{}) {
		lines[0] = string(check.Verified)
	}
	for _, finding := range entry.Findings {
		if p.IsError(diag.Diagnostic{Rule: diag.Rule(finding.Rule), Uncertain: finding.Uncertain}) {
			lines[0] += ", " + finding.Rule
		}
	}
	for _, result := range entry.Results {
		for _, row := range result.Table {
			lines = append(lines, strings.Join(row, " | "))
		}
		if result.Text != "" {
			lines = append(lines, result.Text)
		}
	}
	return strings.Join(lines, "\n")
}
