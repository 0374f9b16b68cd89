// Package since checks only what a change can affect, and finds what the change does to each example's result.
package since

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/docproof/docproof/gen/internal/command/unverified"

	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/interrupt"
)

// Narrowing describes the change that a report was narrowed to.
type Narrowing struct {
	// Ref is as the user gave it, and Base is the commit at which HEAD's history left it.
	Ref  string `json:"ref"`
	Base string `json:"base"`
	// Unaffected counts the files that were left out.
	Unaffected int `json:"unaffected"`
	// Others holds their outcomes, which a baseline must also serve.
	Others []*driver.File `json:"-"`
	// Compared is set if Examples was asked for: those of the affected pages, before and after.
	Compared bool                `json:"-"`
	Examples []behaviour.Example `json:"-"`
	// Gaps lists what is unchecked now and was not before, and Gone counts the findings that the files no longer have.
	Gaps []driver.Unchecked `json:"-"`
	Gone int                `json:"-"`
	// Unreadable says why the docs at Base could not be checked, if so.
	Unreadable string `json:"unreadable,omitempty"`
}

// Options say which change to check.
type Options struct {
	Ref string
	// Compare asks for Narrowing.Examples.
	Compare bool
	// Baseline is the absolute path of the baseline in use, or empty.
	Baseline string
}

// Check is driver.Check for the files that a change can affect. It checks them all, since only that shows what each
// reads, and leaves out those whose trace of reads gets the same answers at the base commit. It also
// reports the results that the change has left unverified.
func Check(ctx context.Context, options driver.Options, change Options) (*driver.Report, *Narrowing, error) {
	c, err := findChange(ctx, options.Project.WorkDir, change.Ref)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	options.LastRun = cmp.Or(options.LastRun, &driver.LastRun{})
	all, err := driver.Check(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	dir, err := interrupt.MkdirTemp("", "docproof-since-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	then, err := export(ctx, c, options, dir)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	affected, err := affectedFiles(ctx, all, options.LastRun, then, change.Baseline)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}

	outcome := &Narrowing{Ref: change.Ref, Base: c.base, Compared: change.Compare}
	for _, isAffected := range affected {
		if !isAffected {
			outcome.Unaffected++
		}
	}
	wanted := options.Only
	options.Only = func(path string) bool { return affected[path] && (wanted == nil || wanted(path)) }
	options.Keep = driver.KeepResults
	if change.Compare {
		options.Keep = driver.KeepEvidence
	}
	options.LastRun = nil
	checked, err := driver.Check(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	outcome.Others = notIn(checked, all)
	before, err := then.outcomesOf(ctx, checked, options.Keep)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	if then.unreadable != nil {
		outcome.Unreadable = then.unreadable.Error()
		return checked, outcome, nil
	}
	for _, file := range checked.Files {
		old, existed := before[then.former(file.Absolute)]
		if existed {
			outcome.Gone += markEarlier(old, file)
			file.Add(options.Project.Scope(file.Absolute), options.Strict, unverified.Find(old, file)...)
		}
		outcome.Gaps = append(outcome.Gaps, newGaps(cmp.Or(old, &driver.File{}), file)...)
	}
	if change.Compare {
		outcome.Examples = examples(checked, before, then)
	}
	return checked, outcome, nil
}

// affectedFiles picks from a report of the whole project. Its keys are absolute paths.
func affectedFiles(ctx context.Context, all *driver.Report, traces *driver.LastRun, then *past, baseline string) (map[string]bool, error) {
	unaffected := then.unaffected(traces)
	affected := map[string]bool{}
	var rest []*driver.File
	for _, file := range all.Files {
		// A file that is only included has no trace. Its findings come with the pages that include it.
		same, isTraced := unaffected[file.Absolute]
		if isTraced || unaffected == nil {
			affected[file.Absolute] = !same
		}
		if same || !isTraced {
			rest = append(rest, file)
		}
	}
	if unaffected == nil {
		return affected, nil
	}
	exposed, err := then.exposed(ctx, rest, baseline)
	for _, file := range rest {
		showsExposed := slices.ContainsFunc(file.Includes, func(included plan.Included) bool {
			return slices.ContainsFunc(included.Files, func(path string) bool { return exposed[path] })
		})
		if unaffected[file.Absolute] && (exposed[file.Absolute] || showsExposed) {
			affected[file.Absolute] = true
		}
	}
	return affected, err
}

// notIn returns the files of a whole report that a part of it lacks.
func notIn(part, whole *driver.Report) []*driver.File {
	shown := map[string]bool{}
	for _, file := range part.Files {
		shown[file.Absolute] = true
	}
	return slices.DeleteFunc(slices.Clone(whole.Files), func(file *driver.File) bool { return shown[file.Absolute] })
}

// examples compares the pages of a report with their former selves, and adds those of deleted pages.
func examples(checked *driver.Report, before map[string]*driver.File, then *past) []behaviour.Example {
	formers := then.formersOf(checked)
	var examples []behaviour.Example
	for _, file := range checked.Files {
		old := cmp.Or(before[then.former(file.Absolute)], &driver.File{})
		examples = append(examples, behaviour.OfEdit(old, file)...)
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if !formers[path] {
			examples = append(examples, behaviour.OfEdit(before[path], &driver.File{Path: before[path].Path})...)
		}
	}
	return examples
}
