// Package update rewrites the results that pages state wrongly.
package update

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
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
	// Notes say what an author should look at: why a count was wrong, a command that fails, an output that was not filled in,
	// and the copies that were left alone.
	Notes []string
	// Left is the report on the pages as they would then be.
	Left *driver.Report
}

// Prepare works out the changes, and writes nothing. With prose it also changes values in sentences.
func Prepare(ctx context.Context, options driver.Options, prose bool) (*Plan, error) {
	return prepare(ctx, driver.Check, options, prose)
}

type checker func(context.Context, driver.Options) (*driver.Report, error)

func prepare(ctx context.Context, check checker, options driver.Options, prose bool) (*Plan, error) {
	plan := &Plan{}
	drafts, _, err := plan.correct(ctx, check, options, func(_ *driver.File, found diag.Finding) bool { return isApplied(found, prose) })
	if err != nil {
		return nil, err
	}
	options.Captions = false
	options.Fill = false
	err = plan.carry(ctx, check, options, drafts)
	if err != nil {
		return nil, err
	}
	options.Overlay = map[string][]byte{}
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
	for _, absolute := range slices.Sorted(maps.Keys(drafts)) {
		plan.Notes = append(plan.Notes, drafts[absolute].notes()...)
	}
	return plan, nil
}

// correct checks and fixes the pages in memory until no fix is left. It also returns the report on them as they were.
func (p *Plan) correct(ctx context.Context, check checker, options driver.Options, applies func(*driver.File, diag.Finding) bool) (map[string]*draft, *driver.Report, error) {
	// A result is fixed even where its rule is turned off.
	options.Project = options.Project.WithDefaultSeverities()
	options.Overlay = map[string][]byte{}
	drafts := map[string]*draft{}
	var first *driver.Report
	for {
		checked, err := check(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		first = cmp.Or(first, checked)
		edited := map[string]bool{}
		for _, file := range checked.Files {
			past := slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool { return found.Rule != diag.Limit })
			fixable := slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool { return !hasEdits(found) || !applies(file, found) })
			d := drafts[file.Absolute]
			switch {
			case d == nil && len(fixable)+len(file.Blanks) == 0:
				continue
			case d == nil:
				d = &draft{Change: Change{Path: file.Path, Absolute: file.Absolute, Before: file.Source}, limits: len(past)}
				d.startOver()
				drafts[file.Absolute] = d
			case len(past) > d.limits:
				p.Withheld = append(p.Withheld, fmt.Sprintf("%s is left alone, since with its results it would be past a limit: %s", file.Path, past[0].Message))
				d.startOver()
				continue
			}
			if d.advance(fixable, file.Blanks) {
				options.Overlay[file.Absolute], edited[file.Absolute] = d.After, true
			}
		}
		if len(edited) == 0 {
			return drafts, first, nil
		}
		options.Only = func(absolute string) bool { return edited[absolute] }
	}
}

func hasEdits(found diag.Finding) bool { return found.Fix != nil && len(found.Fix.Edits) > 0 }

func isApplied(found diag.Finding, prose bool) bool {
	return found.Fix.Kind == diag.FixResult || prose && found.Fix.Kind == diag.FixProse
}
