// Package update rewrites the results that pages state wrongly.
package update

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// Change is the new content of one file.
type Change struct {
	// Path is as findings name the file, and Absolute is the path to open.
	Path, Absolute string
	Before, After  []byte
}

// Write replaces the file, unless someone else has changed it since it was checked.
func (c Change) Write() error { return safefile.Replace(c.Absolute, c.Before, c.After) }

// Plan is what an update would do.
type Plan struct {
	// Changes are sorted by path.
	Changes []Change
	// Withheld says which pages would go past a limit with their results, and which results do not settle.
	Withheld []string
	// Left is the report on the pages as they would then be.
	Left *driver.Report
}

// Prepare works out the changes, and writes nothing. With prose it also changes values in sentences.
func Prepare(ctx context.Context, options driver.Options, prose bool) (*Plan, error) {
	return prepare(ctx, driver.Check, options, prose)
}

type checker func(context.Context, driver.Options) (*driver.Report, error)

func prepare(ctx context.Context, check checker, options driver.Options, prose bool) (*Plan, error) {
	drafts, withheld, err := correct(ctx, check, options, prose)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Withheld: withheld}
	options.Overlay, options.Captions = map[string][]byte{}, false
	for _, d := range drafts {
		if !bytes.Equal(d.Before, d.After) {
			plan.Changes, options.Overlay[d.Absolute] = append(plan.Changes, d.Change), d.After
		}
	}
	slices.SortFunc(plan.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	plan.Left, err = check(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, file := range plan.Left.Files {
		d, drafted := drafts[file.Absolute]
		if !drafted {
			continue
		}
		for _, found := range d.explain(file) {
			plan.Withheld = append(plan.Withheld, fmt.Sprintf("%s:%d: %s", found.File, found.Line, found.Help))
		}
	}
	plan.Withheld = slices.Compact(plan.Withheld)
	return plan, nil
}

// correct checks and fixes the pages in memory until no fix is left.
func correct(ctx context.Context, check checker, options driver.Options, prose bool) (drafts map[string]*draft, withheld []string, _ error) {
	// A result is fixed even where its rule is turned off.
	options.Project = options.Project.WithDefaultSeverities()
	options.Overlay, drafts = map[string][]byte{}, map[string]*draft{}
	for {
		checked, err := check(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		edited := map[string]bool{}
		for _, file := range checked.Files {
			past := slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool { return found.Rule != diag.Limit })
			fixes, d := fixesOf(file, prose), drafts[file.Absolute]
			switch {
			case d == nil && len(fixes) == 0:
				continue
			case d == nil:
				d = &draft{Change: Change{Path: file.Path, Absolute: file.Absolute, Before: file.Source}, limits: len(past)}
				d.startOver()
				drafts[file.Absolute] = d
			case len(past) > d.limits:
				withheld = append(withheld, fmt.Sprintf("%s is left alone, since with its results it would be past a limit: %s", file.Path, past[0].Message))
				d.startOver()
				continue
			}
			if d.advance(fixes) {
				options.Overlay[file.Absolute], edited[file.Absolute] = d.After, true
			}
		}
		if len(edited) == 0 {
			return drafts, withheld, nil
		}
		options.Only = func(absolute string) bool { return edited[absolute] }
	}
}

func fixesOf(file *driver.File, prose bool) (fixes []*diag.Fix) {
	for _, found := range file.Findings {
		fix := found.Fix
		if fix != nil && len(fix.Edits) > 0 && (fix.Kind == diag.FixResult || prose && fix.Kind == diag.FixProse) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
