// Package since checks only what a change can affect, and finds what the change does to each example's result.
package since

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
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

// Check is driver.Check for the files that the change since ref can affect: those that changed, and those whose
// `use` files, CRDs or configuration did. With compare it also runs their examples as they were.
func Check(ctx context.Context, options driver.Options, ref string, compare bool) (*driver.Report, *Outcome, error) {
	c, err := findChange(ctx, options.Project.WorkDir, ref)
	if err != nil {
		return nil, nil, fmt.Errorf("--since: %w", err)
	}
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

	options.Only = affected
	if compare {
		options.Keep = driver.KeepEvidence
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
	project := options.Project
	affected := map[string]bool{}
	for _, file := range all.Files {
		old, known := before[c.name(file.Absolute)]
		switch {
		case c.touches(file.Absolute) || slices.ContainsFunc(file.Reads, c.touches):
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
		var proofs []check.Result
		if old, ok := before[c.formerName(file.Absolute)]; ok {
			proofs = old.Results
		}
		examples = append(examples, behaviour.Compare(file.Path, proofs, file.Results)...)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !formers[name] {
			examples = append(examples, behaviour.Compare(before[name].Path, before[name].Results, nil)...)
		}
	}
	return examples, nil
}
