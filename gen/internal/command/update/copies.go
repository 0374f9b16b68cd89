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
)

// This file carries corrections to the versions and translations of a page that the command line does not name. Each copy is
// run by itself, so it gets no answer but its own.

// carry adds the drafts of the copies.
func (p *Plan) carry(ctx context.Context, check checker, options driver.Options, drafts map[string]*draft) error {
	project := options.Project
	corrected := map[string][]diag.Finding{}
	for _, absolute := range slices.Sorted(maps.Keys(drafts)) {
		for _, found := range drafts[absolute].corrected {
			corrected[project.PageOf(absolute)] = append(corrected[project.PageOf(absolute)], found)
		}
	}
	if len(options.Paths) == 0 || len(corrected) == 0 {
		return nil
	}
	named, err := driver.Sources(options)
	if err != nil {
		return err
	}
	options.Paths = nil
	all, err := driver.Sources(options)
	if err != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("no versions or translations were looked for: %v", err))
		return nil
	}
	copies := slices.DeleteFunc(all, func(absolute string) bool {
		return corrected[project.PageOf(absolute)] == nil || slices.Contains(named, absolute)
	})
	if len(copies) == 0 {
		return nil
	}
	own, err := options.Engine("")
	if err != nil {
		return err
	}
	// With no `release`, nothing but its folder tells that a copy is of another.
	isFrozen := func(file *driver.File) bool {
		_, isOther := project.FolderOfOtherRelease(file.Absolute, own.Versions())
		return isOther && project.Scope(file.Absolute).Defaults["release"] == nil || len(file.Unanswered)+len(file.Records) > 0
	}
	options.Only = func(absolute string) bool { return slices.Contains(copies, absolute) }
	options.Keep = driver.KeepResults
	carried, before, err := p.correct(ctx, check, options, func(file *driver.File, found diag.Finding) bool {
		return !isFrozen(file) && slices.ContainsFunc(corrected[project.PageOf(file.Absolute)], func(other diag.Finding) bool { return isSameError(found, other) })
	})
	if err != nil {
		return err
	}
	for absolute, d := range carried {
		d.remarks = nil // the page that was named has them
		drafts[absolute] = d
	}
	p.noteFrozen(slices.DeleteFunc(before.Files, func(file *driver.File) bool {
		hasLine := func(found diag.Finding) bool {
			return bytes.Contains(file.Source, []byte(strings.TrimSpace(found.Source)))
		}
		return !isFrozen(file) || !slices.ContainsFunc(corrected[project.PageOf(file.Absolute)], hasLine)
	}))
	return nil
}

// isSameError leaves out the line's own text, since a translation may have been pasted from another run.
func isSameError(a, b diag.Finding) bool {
	return a.Rule == b.Rule && a.Message == b.Message && a.Fix.Kind == b.Fix.Kind && (a.Stated == b.Stated || a.Actual == "")
}

// maxNamed bounds the copies that a note names.
const maxNamed = 3

func (p *Plan) noteFrozen(copies []*driver.File) {
	var paths []string
	for _, file := range copies {
		paths = append(paths, file.Path)
	}
	if len(paths) > maxNamed {
		paths = append(paths[:maxNamed], fmt.Sprintf("and %d more", len(paths)-maxNamed))
	}
	if len(paths) > 0 {
		p.Notes = append(p.Notes, "Copies of other releases have the same text, and are left alone: "+strings.Join(paths, ", "))
	}
}
