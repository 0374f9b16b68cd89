// Package update rewrites the results that pages state wrongly.
package update

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// maxRounds bounds the checks of one page. A fix can uncover another, as a new column uncovers its cells.
const maxRounds = 8

// Change is the new content of one file.
type Change struct {
	// Path is as findings name the file, and Absolute is the path to open.
	Path, Absolute string
	Before, After  []byte
}

// Write replaces the file, unless someone else has changed it since it was checked.
func (c Change) Write() error { return safefile.Replace(c.Absolute, c.Before, c.After) }

// Plan works out the changes, sorted by path, and writes nothing. With prose it also changes values in sentences.
// Withheld says which pages are left alone because their results would take them past a limit.
func Plan(ctx context.Context, options driver.Options, prose bool) (changes []Change, withheld []string, err error) {
	return plan(ctx, driver.Check, options, prose)
}

type checker func(context.Context, driver.Options) (*driver.Report, error)

func plan(ctx context.Context, check checker, options driver.Options, prose bool) (_ []Change, withheld []string, _ error) {
	// A result is fixed even where its rule is turned off.
	options.Project = options.Project.WithDefaultSeverities()
	options.Overlay = map[string][]byte{}
	changes, limits := map[string]Change{}, map[string]int{}
	for round := 1; ; round++ {
		checked, err := check(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		edited := map[string]bool{}
		for _, file := range checked.Files {
			past := slices.DeleteFunc(slices.Clone(file.Findings), func(found diag.Finding) bool { return found.Rule != diag.Limit })
			if round == 1 {
				limits[file.Absolute] = len(past)
			} else if len(past) > limits[file.Absolute] {
				withheld = append(withheld, fmt.Sprintf("%s is left alone, since with its results it would be past a limit: %s", file.Path, past[0].Message))
				delete(changes, file.Absolute)
				continue
			}
			after := diag.Apply(file.Source, edits(file, prose))
			if bytes.Equal(after, file.Source) {
				continue
			}
			if round == maxRounds {
				return nil, nil, fmt.Errorf("%s: internal error, please report it with this file: its results do not settle, so no page was changed", file.Path)
			}
			change, known := changes[file.Absolute]
			if !known {
				change = Change{Path: file.Path, Absolute: file.Absolute, Before: file.Source}
			}
			change.After = after
			changes[file.Absolute], options.Overlay[file.Absolute], edited[file.Absolute] = change, after, true
		}
		if len(edited) == 0 {
			break
		}
		options.Only = func(absolute string) bool { return edited[absolute] }
	}
	maps.DeleteFunc(changes, func(_ string, c Change) bool { return bytes.Equal(c.Before, c.After) })
	return slices.SortedFunc(maps.Values(changes), func(a, b Change) int { return strings.Compare(a.Path, b.Path) }), withheld, nil
}

func edits(file *driver.File, prose bool) []diag.Edit {
	var edits []diag.Edit
	for _, found := range file.Findings {
		if fix := found.Fix; fix != nil && (fix.Kind == diag.FixResult || prose && fix.Kind == diag.FixProse) {
			edits = append(edits, fix.Edits...)
		}
	}
	return edits
}

// Overlay gives the changed files' content in the form that driver.Options takes.
func Overlay(changes []Change) map[string][]byte {
	overlay := map[string][]byte{}
	for _, change := range changes {
		overlay[change.Absolute] = change.After
	}
	return overlay
}
