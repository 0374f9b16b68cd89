// Package since checks only what a change can affect, and finds what the change does to each example's result.
package since

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/driver"
)

// Outcome describes the change that a report was narrowed to.
type Outcome struct {
	// Ref is as the user gave it, and Base is the commit at which HEAD's history left it.
	Ref  string `json:"ref"`
	Base string `json:"base"`
	// Unaffected counts the files that were left out.
	Unaffected int `json:"unaffected"`
	// Compared is set if Examples was asked for: those of the affected pages, before and after.
	Compared bool                `json:"-"`
	Examples []behaviour.Example `json:"-"`
	// Unreadable says why the docs at Base could not be checked, if so.
	Unreadable string `json:"unreadable,omitempty"`
}

// Options say which change to check.
type Options struct {
	Ref string
	// Compare asks for Outcome.Examples.
	Compare bool
	// Baseline is the absolute path of the baseline in use, or empty.
	Baseline string
}

// Check is driver.Check for the files that a change can affect: those that changed, and those whose `use` files, CRDs,
// configuration or baseline entries did.
func Check(ctx context.Context, options driver.Options, change Options) (*driver.Report, *Outcome, error) {
	ref, compare := change.Ref, change.Compare
	c, err := findChange(ctx, options.Project.WorkDir, ref)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
	c.baseline = change.Baseline
	sources, err := driver.Sources(options)
	if err != nil {
		return nil, nil, err
	}

	var then *past
	if compare || c.reachesOthers() {
		dir, err := os.MkdirTemp("", "docproof-since-")
		if err != nil {
			return nil, nil, err
		}
		defer os.RemoveAll(dir)
		if then, err = export(ctx, c, options, dir); err != nil {
			return nil, nil, fmt.Errorf("--since: %w", err)
		}
	}
	affected := c.touches
	if c.reachesOthers() {
		if affected, err = dependants(ctx, c, options, then); err != nil {
			return nil, nil, err
		}
	}

	if wanted := options.Only; wanted != nil {
		sources = slices.DeleteFunc(sources, func(path string) bool { return !wanted(path) })
		options.Only = func(path string) bool { return wanted(path) && affected(path) }
	} else {
		options.Only = affected
	}
	if compare {
		options.Keep, options.LastRun = driver.KeepEvidence, nil
	}
	checked, err := driver.Check(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	outcome := &Outcome{Ref: ref, Base: c.base, Unaffected: len(slices.DeleteFunc(sources, affected)), Compared: compare}
	if compare {
		outcome.Examples, err = examples(ctx, c, checked, then)
	}
	if then != nil && then.unreadable != nil {
		outcome.Unreadable = then.unreadable.Error()
	}
	return checked, outcome, err
}

// dependants runs the project as it is and as it was, since only a run shows which files a page reads.
func dependants(ctx context.Context, c change, options driver.Options, then *past) (func(absolute string) bool, error) {
	all, err := driver.Check(ctx, options)
	if err != nil {
		return nil, err
	}
	before, err := then.check(ctx, driver.KeepFindings, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	project, exposed := options.Project, c.lostEntries(options.Project, then)
	affected := map[string]bool{}
	for _, file := range all.Files {
		old, known := before[c.name(file.Absolute)]
		switch {
		case c.touches(file.Absolute) || exposed(file) || slices.ContainsFunc(file.Reads, c.touches):
			affected[file.Absolute] = true
		case !known:
			// Only the configuration can bring an unchanged file in. If the past cannot be read, there is no telling.
			affected[file.Absolute] = then.unreadable != nil || c.touchesConfig()
		default:
			affected[file.Absolute] = !slices.Equal(names(file.Reads, c.name), names(old.Reads, then.name)) && c.touchesConfig() ||
				slices.ContainsFunc(names(old.Reads, then.name), c.touchesName) ||
				!project.Scope(file.Absolute).Equal(then.options.Project.Scope(old.Absolute))
		}
	}
	return func(absolute string) bool { return affected[absolute] }, nil
}

func names(paths []string, name func(string) string) []string {
	var names []string
	for _, path := range paths {
		names = append(names, name(path))
	}
	slices.Sort(names)
	return names
}

// examples compares the pages of a report with their former selves, and adds those of deleted pages.
func examples(ctx context.Context, c change, checked *driver.Report, then *past) ([]behaviour.Example, error) {
	formers := map[string]bool{}
	for _, file := range checked.Files {
		formers[c.formerName(file.Absolute)] = true
	}
	before, err := then.check(ctx, driver.KeepEvidence, func(name string) bool { return formers[name] || c.deletes(name) })
	if err != nil || then.unreadable != nil {
		return nil, err
	}
	var examples []behaviour.Example
	for _, file := range checked.Files {
		old := cmp.Or(before[c.formerName(file.Absolute)], &driver.File{})
		examples = append(examples, behaviour.OfEdit(old, file)...)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !formers[name] {
			examples = append(examples, behaviour.Compare(before[name].Path, before[name].Results, nil)...)
		}
	}
	return examples, nil
}
