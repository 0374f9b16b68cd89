// Package compare runs the same pages on two releases, and finds the examples that an upgrade changes.
package compare

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Side is an engine, or a record with the linked engine to read the pages.
type Side struct {
	Engine engine.Engine
	Record *record.File
}

// Versions names what answers for the side.
func (s Side) Versions() engine.Versions {
	if s.Record != nil {
		return s.Record.Versions()
	}
	return s.Engine.Versions()
}

// Differences is what differs between two sides.
type Differences struct {
	Old, New engine.Versions
	// Changed are the examples whose results differ, and Same counts those whose results do not.
	Changed []behaviour.Example
	Same    int
	// Rejected are the faults that only the new side finds, and Accepted those that only the old side does.
	Rejected, Accepted []diag.Finding
	// Uncompared are the examples that a side has no result for.
	Uncompared []driver.Unchecked
}

// Differs reports whether the upgrade changes anything.
func (o *Differences) Differs() bool { return len(o.Changed)+len(o.Rejected)+len(o.Accepted) > 0 }

// Run compares every example, whichever release its page describes. With explain, results keep what explains them.
func Run(ctx context.Context, options driver.Options, older, newer Side, explain bool) (*Differences, error) {
	before, err := older.check(ctx, options, explain)
	if err != nil {
		return nil, err
	}
	after, err := newer.check(ctx, options, explain)
	if err != nil {
		return nil, err
	}
	outcome := &Differences{Old: older.Versions(), New: newer.Versions()}
	files := map[string]*driver.File{}
	for _, file := range before.Files {
		files[file.Path] = file
	}
	for _, file := range after.Files {
		if old := files[file.Path]; old != nil {
			outcome.addResults(old, file)
			outcome.Rejected = append(outcome.Rejected, faultsOnlyIn(file, old)...)
			outcome.Accepted = append(outcome.Accepted, faultsOnlyIn(old, file)...)
		}
	}
	return outcome, nil
}

func (s Side) check(ctx context.Context, options driver.Options, explain bool) (*driver.Report, error) {
	options.Project, options.Cache, options.Strict = options.Project.WithDefaultSeverities(), nil, false
	options.Engine = func(string) (engine.Engine, error) { return s.Engine, nil }
	options.AnyRelease, options.Replay, options.Keep = true, s.Record, driver.KeepResults
	// Only the linked engine sees into the scheduler, and evidence would cost a live one many more runs.
	if versions := s.Versions(); explain && !versions.Live && !versions.Recorded {
		options.Keep = driver.KeepEvidence
	}
	return driver.Check(ctx, options)
}

// addResults pairs results by their places, which are the same on both sides.
func (o *Differences) addResults(before, after *driver.File) {
	earlier := before.Marked(check.CardMark)
	for _, result := range after.Marked(check.CardMark) {
		example := behaviour.Example{File: after.Path, After: &result}
		if at := slices.IndexFunc(earlier, func(other check.Result) bool {
			return other.Line == result.Line && other.Span == result.Span && other.Verb == result.Verb
		}); at >= 0 {
			example.Before = new(earlier[at])
			earlier = slices.Delete(earlier, at, at+1)
		}
		o.add(example)
	}
	for _, result := range earlier {
		o.add(behaviour.Example{File: before.Path, Before: &result})
	}
}

func (o *Differences) add(example behaviour.Example) {
	// A directive that expects a finding has docproof's words for its result, and not Karmada's.
	latest := example.Latest()
	if latest.Status == check.Skipped || slices.ContainsFunc(registry.Verbs, func(verb *check.Verb) bool { return verb.Name == latest.Verb && verb.Role == plan.Expect }) {
		return
	}
	for i, result := range []*check.Result{example.Before, example.After} {
		if result != nil && len(result.Actual.Rows) > 0 && result.Status != check.Unchecked {
			continue
		}
		lead := []engine.Versions{o.Old, o.New}[i].Karmada + " gives no result"
		why := reason.FaultyExample.With(lead)
		if result != nil && !result.Reason.IsZero() {
			why = result.Reason.After(lead + ": ")
		}
		o.Uncompared = append(o.Uncompared, driver.UncheckedAt(example.File, latest.Line, why))
		return
	}
	// Where the page holds on both sides, only the wording around a quoted message can differ.
	if example.Same() || example.Before.Status == check.Verified && example.After.Status == check.Verified {
		o.Same++
	} else {
		o.Changed = append(o.Changed, example)
	}
}

// releaseRules are those by which a release turns down an object, a gate or a flag.
var releaseRules = []diag.Rule{diag.UnknownField, diag.Invalid, diag.RemovedAPI, diag.Directive}

// faultsOnlyIn leaves out the parts of a page that a record does not have.
func faultsOnlyIn(file, other *driver.File) []diag.Finding {
	lines := diag.NewLines(file.Source)
	return slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool {
		return !slices.Contains(releaseRules, found.Rule) ||
			slices.ContainsFunc(other.Findings, func(theirs diag.Finding) bool { return theirs.Line == found.Line && theirs.Rule == found.Rule }) ||
			slices.ContainsFunc(slices.Concat(file.Unanswered, other.Unanswered), func(span diag.Span) bool {
				return lines.Number(span.Start) <= found.Line && found.Line <= lines.Number(span.End)
			})
	})
}
